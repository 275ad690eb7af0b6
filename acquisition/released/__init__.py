"""The algorithm of release 0.1.0, kept only so that its runs repeat. Start at `pipeline`."""
