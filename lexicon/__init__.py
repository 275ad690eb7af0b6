"""Patterns, the matcher, phrases, snapshots and their store."""
