"""Revisions of the store's schema. A released one is never edited."""
