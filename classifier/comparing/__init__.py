"""How snapshots differ, and which phrases matter. Start at `comparison`."""
