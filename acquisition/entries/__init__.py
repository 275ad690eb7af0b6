"""From patterns to entries: which can be quoted, their headwords, and their restatements."""
