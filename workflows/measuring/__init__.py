"""What a snapshot is worth on held-out documents. Start at `evaluate`."""
