"""Running the experiments of Teufel and Moens (1999) on any corpus."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from cuebook.acquisition.pipeline import acquire, snapshot_of
from cuebook.acquisition.settings import Method, Settings
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.reproduction import figures
from cuebook.classifier.reproduction.experiments import Results, run_systems
from cuebook.classifier.reproduction.figures import GIVEN, SEEN, Cell, Plan, Table
from cuebook.classifier.scoring.held_out import check_held_out
from cuebook.corpus.arrays import Bools
from cuebook.corpus.documents import Corpus
from cuebook.corpus.errors import InputError
from cuebook.corpus.fingerprints import copy_groups, find_copies
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.matching.rates import Rate
from cuebook.lexicon.snapshots import Snapshot

TITLES = {
    "10": "Figure 10: extraction by each feature",
    "11": "Figure 11: extraction by the gold that was trained on",
    "12": "Figure 12: roles by each feature",
    "13": "Figure 13: confusion of roles",
    "14": "Figure 14: sentences that have two roles together",
    "15": "Figure 15: both steps together",
    "17": "Figure 17: documents that the lexicon has seen, and has not",
    "methods": "Acquisition by frequency and by contrast",
}
_GOLD, _ROLES, _EITHER = "sentences singled out as gold", "roles", "gold or roles"
_STANDARDS = "both aligned and chosen gold, each in several documents"
_NEEDS = {"10": [_GOLD], "11": [_GOLD, _STANDARDS], "15": [_GOLD, _ROLES]} | {
    name: [_ROLES] for name in ("12", "13", "14")
}


@dataclass(frozen=True)
class Figure:
    """Without a `table`, `lacking` says what the corpus would need.

    `seen` says that a figure in it comes from documents that fed the lexicon.
    """

    name: str
    title: str
    table: Table | None
    seen: bool = False
    lacking: str | None = None

    def to_json(self) -> dict[str, Any]:
        table = self.table or Table("", [], [])
        rows = [{"name": name, "cells": [*map(_cell_json, cells)]} for name, cells in table.rows]
        about = {"figure": self.name, "title": self.title, "seen": self.seen}
        return {**about, "lacking": self.lacking, "columns": list(table.columns), "rows": rows}


@dataclass(frozen=True)
class Reproduction:
    """`seen` counts those of the `documents` that fed the given snapshot."""

    figures: tuple[Figure, ...]
    documents: int
    folds: int
    seen: int


def reproduce(
    corpus: Corpus | PreparedCorpus,
    names: Sequence[str] = tuple(TITLES),
    lexicon: Snapshot | Method = "contrast",
    folds: int | None = 10,
    seed: int = 0,
    allow_seen: bool = False,
    progress: Progress = silent,
) -> Reproduction:
    """Cross-validate on every document given; with `folds` None, leaving out one at a time.

    A snapshot is used in every fold. Otherwise each fold acquires by the method.
    """
    prepared = PreparedCorpus.of(corpus)
    if unknown := [name for name in names if name not in TITLES]:
        raise InputError(f"{unknown[0]!r} names no figure; use some of {', '.join(TITLES)}")
    lacking = {name: _lacking(name, prepared) for name in TITLES if name in names}
    if all(lacking.values()):
        wanted = dict.fromkeys(filter(None, lacking.values()))
        needs = _EITHER if _EITHER in wanted else " or ".join(wanted)
        raise InputError(f"this needs {needs}, which the corpus {prepared.corpus.name!r} lacks")
    key = GIVEN if isinstance(lexicon, Snapshot) else lexicon
    plans = {name: _plan(name, lexicon)(key) for name, lack in lacking.items() if not lack}
    systems = [system for plan in plans.values() for system in plan.systems]
    used = {system.lexicon for system in systems}

    fixed, seen = {}, 0
    if isinstance(lexicon, Snapshot) and GIVEN in used:
        fixed[GIVEN] = lexicon
        seen = check_held_out(prepared.fingerprints, lexicon.seen, lexicon.ref, allow_seen)
    if isinstance(lexicon, str) and SEEN in used:
        fixed[SEEN] = snapshot_of(acquire(prepared.source, Settings(lexicon), None, progress))
    folds = folds or len(copy_groups(prepared.fingerprints))
    results = Results(prepared, {}, {})
    if systems:
        results = run_systems(prepared, systems, fixed, folds, seed, progress)

    def figure(name: str) -> Figure:
        if name not in plans:
            return Figure(name, TITLES[name], None, lacking=lacking[name])
        own = {system.lexicon for system in plans[name].systems}
        was_seen = SEEN in own or (GIVEN in own and seen > 0)
        return Figure(name, TITLES[name], plans[name].table(results), was_seen)

    return Reproduction(tuple(map(figure, lacking)), prepared.labels.documents, folds, seen)


def _plan(name: str, lexicon: Snapshot | Method) -> Callable[[str], Plan]:
    def fed(results: Results) -> Bools:
        scored, known = results.scored, lexicon.seen if isinstance(lexicon, Snapshot) else ()
        return np.isin(scored.labels.document, list(find_copies(scored.fingerprints, known)))

    plans: dict[str, Callable[[str], Plan]] = {
        "10": figures.extraction_features,
        "11": figures.gold_standards,
        "12": figures.role_features,
        "13": figures.confusion,
        "14": figures.roles_together,
        "15": figures.overall,
        "17": partial(figures.seen_and_unseen, fed=fed),
        "methods": figures.methods,
    }
    return plans[name]


def _lacking(name: str, prepared: PreparedCorpus) -> str | None:
    labels, documents = prepared.labels, prepared.corpus.documents
    aligned = sum(any(s.aligned for s in each.sentences) for each in documents)
    chosen = sum(any(s.chosen for s in each.sentences) for each in documents)
    has = {
        _GOLD: 0 < labels.gold.sum() < len(labels.gold),
        _ROLES: labels.labelled.any(),
        _STANDARDS: min(aligned, chosen) > 1,
    }
    if name not in _NEEDS:
        return None if has[_GOLD] or has[_ROLES] else _EITHER
    return next((need for need in _NEEDS[name] if not has[need]), None)


def _cell_json(cell: Cell) -> object:
    if isinstance(cell, Rate):
        return {"value": cell.value, "low": cell.low, "high": cell.high, "of": cell.total}
    return cell
