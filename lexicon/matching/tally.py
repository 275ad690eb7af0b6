"""Counting the sentences that patterns match, by gold and by role."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cuebook.corpus.arrays import Floats, Ints, offsets
from cuebook.corpus.labels.arrays import Labels
from cuebook.lexicon.phrases import Evidence

# Role counts are whole numbers of this fraction of a sentence, so that sums are exact in any
# order. It is divisible by every number of roles up to 16.
ROLE_UNIT = 720_720


@dataclass(frozen=True)
class Tally:
    """Evidence for many patterns, a row each. Tallies of different documents add up exactly."""

    sentences: Ints
    documents: Ints
    gold: Ints
    role_units: Ints

    def __len__(self) -> int:
        return len(self.sentences)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(a + b for a, b in zip(self._columns, other._columns, strict=True)))

    def __sub__(self, other: "Tally") -> "Tally":
        return Tally(*(a - b for a, b in zip(self._columns, other._columns, strict=True)))

    def __getitem__(self, rows: Ints) -> "Tally":
        return Tally(*(column[rows] for column in self._columns))

    @classmethod
    def joined(cls, tallies: Sequence["Tally"]) -> "Tally":
        return cls(*map(np.concatenate, zip(*(t._columns for t in tallies), strict=True)))

    @property
    def roles(self) -> Floats:
        """Patterns by roles."""
        return self.role_units / ROLE_UNIT

    def evidence(self, row: int, roles: Sequence[str]) -> Evidence:
        units = zip(roles, self.role_units[row].tolist(), strict=True)
        return Evidence(
            int(self.sentences[row]),
            int(self.documents[row]),
            int(self.gold[row]),
            {role: count / ROLE_UNIT for role, count in units if count},
        )

    @property
    def _columns(self) -> tuple[Ints, ...]:
        return self.sentences, self.documents, self.gold, self.role_units


def tally(matrix: sparse.sparray, labels: Labels) -> Tally:
    """Count the sentences, documents, gold and roles that each pattern matches.

    `matrix` is sentences by patterns, and holds how often each sentence is to count.
    """
    by_pattern = sparse.csr_array(matrix.T, dtype=np.int64)
    by_pattern.sort_indices()
    document = labels.document[by_pattern.indices]
    fresh = np.ones(len(document) + 1, bool)
    fresh[1:-1] = document[1:] != document[:-1]
    fresh[by_pattern.indptr] = True
    return Tally(
        by_pattern @ np.ones(len(labels.gold), np.int64),
        np.diff(np.cumsum(fresh)[by_pattern.indptr]),
        by_pattern @ labels.gold.astype(np.int64),
        (by_pattern @ _role_units(labels)).toarray(),
    )


def _role_units(labels: Labels) -> sparse.csr_array:
    """Sentences by roles. It is sparse because a scheme may have dozens, and a sentence has one."""
    sentence, role = np.divmod(np.flatnonzero(labels.has_role), max(labels.has_role.shape[1], 1))
    roles = np.bincount(sentence, minlength=len(labels.gold))
    units = np.rint(ROLE_UNIT / roles[sentence]).astype(np.int64)
    return sparse.csr_array((units, role, offsets(roles)), shape=labels.has_role.shape)


def totals(labels: Labels) -> Tally:
    """One row that counts every sentence."""
    return tally(sparse.csr_array(np.ones((len(labels.gold), 1))), labels)
