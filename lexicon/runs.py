"""What one acquisition proposes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from cuebook.corpus.errors import InputError
from cuebook.corpus.fingerprints import Fingerprint
from cuebook.corpus.labels.schemes import ZERO, Scheme
from cuebook.lexicon.entries import Entry
from cuebook.lexicon.phrases import Evidence, Origin, QualityMeaning, WordClasses


@dataclass(frozen=True, slots=True)
class Candidate:
    """A phrase that a run proposes, with its quality, its class and the counts behind them.

    `score` orders the candidates for review, highest first.
    """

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


@dataclass(frozen=True, kw_only=True)
class RunRecord:
    """How a run was made: enough to repeat it, and to tell whether its input has changed.

    A field that does not apply to the run is None. The fields are in the order of the stored JSON.
    """

    # The seed of the recipe's folds. Acquisition itself is not random.
    seed: int | None = None
    # `contrast`, `frequency` or `bootstrap`.
    method: str | None = None
    max_phrases: int | None = None
    # The reference and the hash of the snapshot that the run started from.
    from_: str | None = None
    from_hash: str | None = None
    # Patterns that bootstrapping passed over because the lexicon already held them.
    held: Sequence[str] | None = None
    # The digest of the held-out documents, the recipe, and people's corrections to the alignment.
    held_out: str | None = None
    recipe: Mapping[str, Any] | None = None
    corrections: Mapping[str, Sequence[tuple[int, Sequence[int]]]] | None = None
    # The digest of the training documents. A run without one cannot be repeated.
    input: str | None = None
    # The shard folder that was read, if the corpus was not in the store.
    path: str | None = None
    # The name of the model that labelled the sentences for bootstrapping.
    model: str | None = None
    # The version of the acquisition algorithm. The runs of release 0.1.0 have none.
    algorithm: int | None = None
    # The snapshot that guessed the classes, where the documents had no labels.
    guessed_by: str | None = None

    @classmethod
    def from_json(cls, settings: Mapping[str, Any]) -> "RunRecord":
        """The record that a run's `settings` hold."""
        return cls(**{each.name: settings.get(each.name.rstrip("_")) for each in fields(cls)})

    def to_json(self) -> dict[str, Any]:
        """The record as it is stored, without the fields that do not apply."""
        values = {each.name.rstrip("_"): getattr(self, each.name) for each in fields(self)}
        # A repeatable run states that it had no seed, and a bootstrapped one that it had no model.
        stated = {
            "seed": bool(self.input),
            "model": bool(self.input) and self.method == "bootstrap",
        }
        return {key: value for key, value in values.items() if value is not None or stated.get(key)}


@dataclass(frozen=True)
class Run:
    """The result of one acquisition: candidate phrases, best first, and their clusters.

    `seen` identifies the documents that were read, and `totals` counts all of their sentences.
    Each candidate belongs to one of the `entries`, which are in the order of review, cues last.
    `settings` says how the run was made, as JSON; `record` gives the same as typed fields.
    """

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
    entries: tuple[Entry, ...] = ()

    @property
    def record(self) -> RunRecord:
        """How the run was made."""
        return RunRecord.from_json(self.settings)

    @property
    def has_labels(self) -> bool:
        """Whether any of its documents had gold or roles. If not, its candidates are ungraded."""
        return bool(self.totals.gold or self.totals.roles)

    def under(self, scheme: Scheme) -> "Run":
        """The same run under another scheme. A class that the scheme lacks becomes `ZERO`."""
        classed = (replace(c, class_=class_under(c.class_, scheme)) for c in self.candidates)
        return replace(self, scheme=scheme, candidates=tuple(classed))

    def recording(self, record: RunRecord) -> "Run":
        """The same run with `record` in place of its own."""
        return replace(self, settings=record.to_json())


def class_under(class_: str, scheme: Scheme) -> str:
    """The class as `scheme` spells it, or `ZERO` if it has no such class."""
    try:
        return scheme.parse_class(class_)
    except InputError:
        return ZERO
