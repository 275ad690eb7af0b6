"""Ranking a snapshot's phrases by what they contribute, and keeping the best."""

from dataclasses import dataclass

from cuebook.classifier.comparing.pruning import (
    Contribution,
    pruned_snapshot,
    rank_phrases,
    worth_keeping,
)
from cuebook.corpus.errors import RefusedError
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.curation.evidence import consult
from cuebook.lexicon.curation.forks import fork_part
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.lexicons import find_lexicon
from cuebook.lexicon.store.names import check_name
from cuebook.lexicon.store.snapshots import create_snapshot
from cuebook.workflows.curating.evidence import record_consultation
from cuebook.workflows.measuring.history import default_corpus
from cuebook.workflows.models import load_prepared
from cuebook.workflows.results import Result
from cuebook.workflows.snapshots import rules_caveats, snapshot_in


@dataclass(frozen=True, kw_only=True)
class PruneResult(Result):
    """The phrases of `snapshot`, `ranked` best first on so many training `documents`.

    `saved` is the reference of the snapshot that holds those `kept`, if one was asked for.
    """

    snapshot: Snapshot
    corpus: str
    documents: int
    ranked: tuple[Contribution, ...]
    kept: tuple[Contribution, ...]
    saved: str | None


def prune_snapshot(
    store: Store,
    ref: str,
    *,
    corpus: str | None = None,
    keep: int | None = None,
    into: str | None = None,
    folds: int = 5,
    seed: int = 0,
    progress: Progress = silent,
) -> PruneResult:
    """Propose the best `keep` phrases, or all that help, and save them as the lexicon `into`."""
    with store.reading() as db:
        snapshot = snapshot_in(db, ref)
        corpus = corpus or default_corpus(db, snapshot.lexicon)
        if into is not None:
            check_name("lexicon", into)
            if find_lexicon(db, into):
                raise RefusedError(f"there is already a lexicon {into!r}; choose another name")
        consultation = consult(db, corpus, find_lexicon(db, snapshot.lexicon))
        training = load_prepared(db, corpus, "train")
    ranked = rank_phrases(snapshot, training, folds=folds, seed=seed, progress=progress)
    kept = worth_keeping(ranked, keep)
    pruned, saved = pruned_snapshot(snapshot, kept, training), None
    notes = record_consultation(store, consultation, "prune")
    if into is not None:
        with store.writing("prune", create=False) as db:
            fork_part(db, into, snapshot, pruned)
            saved = create_snapshot(db, into).ref
    return PruneResult(
        snapshot=snapshot,
        corpus=corpus,
        documents=training.labels.documents,
        ranked=tuple(ranked),
        kept=tuple(kept),
        saved=saved,
        notes=notes,
        caveats=rules_caveats(snapshot),
    )
