from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cuebook.acquisition.mining.key_counts import HeavyHitters, KeyCounts
from cuebook.acquisition.shards.source import total


@given(st.lists(st.lists(st.integers(0, 12)), min_size=2, max_size=8), st.integers(1, 6))
def test_heavy_hitters_stay_within_their_capacity_and_their_error(shards, capacity):
    parts = (KeyCounts.of_sorted(np.array(sorted(keys), np.int64)) for keys in shards)
    heavy = total(HeavyHitters(part, capacity) for part in parts)
    true = Counter(key for keys in shards for key in keys)
    held = Counter(dict(zip(heavy.held.keys.tolist(), heavy.held.counts.tolist(), strict=True)))
    assert len(held) <= capacity
    assert heavy.error <= true.total() / capacity
    assert all(held[key] <= true[key] <= held[key] + heavy.error for key in true | held)
    frequent = {key for key in true if true[key] > heavy.error}
    assert frequent <= set(heavy.possibly_reaching(heavy.error + 1).tolist())
