"""Mining, clustering and grading of candidate phrases."""
