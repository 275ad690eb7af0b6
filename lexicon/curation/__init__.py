"""What a person does to a stored lexicon: select, review, fork, undo and import."""
