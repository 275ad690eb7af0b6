"""Scores, comparisons and rankings."""
