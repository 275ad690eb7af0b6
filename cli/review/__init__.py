"""The full-screen review. Start at `screen`."""
