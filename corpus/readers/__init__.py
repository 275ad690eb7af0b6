"""Readers that turn files into documents. Start at `detection`, which picks one for a file."""
