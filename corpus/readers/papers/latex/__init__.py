"""The LaTeX reader. Start at `reader`."""
