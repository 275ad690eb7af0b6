"""Labelling the sentences of a stored corpus."""
