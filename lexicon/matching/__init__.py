"""Finding patterns in text, and counting what they match. Start at `matcher`."""
