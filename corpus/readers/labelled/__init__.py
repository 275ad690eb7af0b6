"""Readers of the formats that carry labels. Start at `table`."""
