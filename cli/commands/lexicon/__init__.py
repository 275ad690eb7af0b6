"""`cuebook lexicon ...`."""
