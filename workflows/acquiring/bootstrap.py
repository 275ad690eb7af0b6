"""Proposing phrases from documents that a model has labelled in place of people."""

from dataclasses import dataclass, replace

from cuebook.classifier.bootstrapping import bootstrap
from cuebook.classifier.starter import shipped_model
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.lexicons import find_lexicon
from cuebook.lexicon.store.names import check_name
from cuebook.lexicon.store.phrases import list_phrases
from cuebook.workflows.acquiring.acquire import AcquireResult, store_run
from cuebook.workflows.models import load_prepared, named_model, newest_model, snapshot_for
from cuebook.workflows.snapshots import rules_caveats


@dataclass(frozen=True, kw_only=True)
class BootstrapResult:
    """A stored run over so many `documents`.

    `model` names the stored model that labelled them, if one did. `labelled_by` says in words
    what labelled them.
    """

    acquired: AcquireResult
    documents: int
    model: str | None
    labelled_by: str


def bootstrap_phrases(
    store: Store,
    ref: str,
    *,
    corpus: str,
    into: str,
    model: str | None = None,
    max_phrases: int,
    accept: bool = False,
    progress: Progress = silent,
) -> BootstrapResult:
    """Label a corpus's training split with a snapshot's model, and acquire from those labels."""
    check_name("lexicon", into)
    with store.reading() as db:
        snapshot, training = snapshot_for(db, ref, model), load_prepared(db, corpus, "train")
        stored = named_model(db, model, snapshot) if model else newest_model(db, snapshot)
        lexicon = find_lexicon(db, into)
        phrases = [each.phrase for each in list_phrases(db, lexicon)] if lexicon else []
    # Guesses must not regrade what the lexicon has from labels or from people.
    held = [phrase.pattern for phrase in phrases if phrase.origin != "bootstrapped"]
    name, teacher = (stored.name, stored.model) if stored else (None, shipped_model(snapshot))
    run = bootstrap(
        snapshot, training, teacher=teacher, max_phrases=max_phrases, progress=progress, held=held
    )
    run = run.recording(replace(run.record, model=name))
    with store.writing("bootstrap", create=False) as db:
        acquired = store_run(db, run, into=into, inherited=snapshot, accept=accept)
    return BootstrapResult(
        acquired=replace(acquired, caveats=rules_caveats(snapshot)),
        documents=training.labels.documents,
        model=name,
        labelled_by=name or f"the {'model' if teacher else 'phrases'} of {snapshot.ref}",
    )
