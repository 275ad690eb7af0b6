"""Applying a model to a paper, for an extract or an abstract. Start at `annotation`."""
