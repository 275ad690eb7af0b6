"""Readers of discourse trees (Rhetorical Structure Theory). Start at `formats`."""
