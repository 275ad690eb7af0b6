"""How good one model is on unseen documents. Start at `measures`."""
