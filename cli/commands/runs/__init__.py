"""`cuebook runs ...`."""
