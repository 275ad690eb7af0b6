"""Corpora in a store: their documents, labels and pools, and what people were shown."""
