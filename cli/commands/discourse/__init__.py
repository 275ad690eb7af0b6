"""`cuebook discourse ...`."""
