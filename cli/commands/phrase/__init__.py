"""`cuebook phrase ...`."""
