"""Near-variants: wordings that say the same. Start at `normalise`."""
