"""What one acquisition proposes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cuebook.corpus.fingerprints import Fingerprint
from cuebook.corpus.labels.schemes import Scheme
from cuebook.lexicon.phrases import Evidence, Origin, QualityMeaning, WordClasses


@dataclass(frozen=True, slots=True)
class Candidate:
    """A proposed phrase. A higher `score` is more useful."""

    pattern: str
    quality: int
    class_: str
    score: float
    evidence: Evidence
    origin: Origin = "mined"


@dataclass(frozen=True, slots=True)
class Cluster:
    """Two or more near-variant candidates, by pattern, with their head first.

    `evidence` counts the sentences that any member matches. `proposal` is one pattern that covers
    them all; where there is one, it is also among the run's candidates.
    """

    members: tuple[str, ...]
    evidence: Evidence
    proposal: str | None = None


@dataclass(frozen=True)
class Run:
    """Candidates come best first. `totals` counts every sentence of the documents in `seen`."""

    corpus: str
    settings: Mapping[str, Any]
    scheme: Scheme
    language: str
    word_classes: WordClasses
    quality_meaning: QualityMeaning
    seen: tuple[Fingerprint, ...]
    totals: Evidence
    candidates: tuple[Candidate, ...]
    clusters: tuple[Cluster, ...]
