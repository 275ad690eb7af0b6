"""The tokeniser, the sentence splitter and their language data. Start at `tokens`."""
