"""Labelling sentences: quick guesses, the choice of what to label next, and learning curves."""
