"""From counts to ranked, clustered and graded candidates. Start at `contrast`."""
