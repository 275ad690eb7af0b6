"""The reader of Word files. Start at `reader`."""
