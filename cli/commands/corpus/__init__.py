"""`cuebook corpus ...`."""
