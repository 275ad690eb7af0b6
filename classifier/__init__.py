"""Models trained on a snapshot, and their evaluation."""
