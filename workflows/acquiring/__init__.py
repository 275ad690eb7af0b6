"""Getting phrases from documents into a lexicon. Start at `run`, the whole loop."""
