"""`cuebook snapshot ...`."""
