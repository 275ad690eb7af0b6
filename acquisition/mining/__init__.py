"""Exact counting of every pattern with enough support. Start at `miner`."""
