"""Documents, tokens, label schemes, readers and splits."""
