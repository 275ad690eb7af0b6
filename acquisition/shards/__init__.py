"""Documents in pieces whose counts add up. Start at `source`."""
