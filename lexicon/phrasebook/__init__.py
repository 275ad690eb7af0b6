"""Phrase books: the entries of a snapshot by role, with their evidence and examples."""
