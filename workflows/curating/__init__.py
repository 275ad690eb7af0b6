"""A person's changes to a lexicon. Start at `phrases`."""
