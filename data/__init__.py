"""Schemes, word lists, the starter lexicon and a sample corpus."""
