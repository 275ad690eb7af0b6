"""Values as terminal text and as JSON. Start at `output`."""
