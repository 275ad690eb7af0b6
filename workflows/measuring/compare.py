"""Comparing two snapshots on the same held-out documents."""

from dataclasses import dataclass, replace

from cuebook.classifier.comparing.comparison import Comparison, compare_held_out, compare_in_folds
from cuebook.classifier.comparing.trial import Trial
from cuebook.classifier.options import Options
from cuebook.corpus.errors import InputError
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.documents.disclosures import (
    Disclosure,
    find_disclosures,
    record_disclosure,
)
from cuebook.workflows.measuring.caveats import Caveats
from cuebook.workflows.measuring.history import default_corpus
from cuebook.workflows.measuring.reviews import review_of
from cuebook.workflows.measuring.stored_models import StoredModels
from cuebook.workflows.models import DEFAULT_OPTIONS, load_prepared
from cuebook.workflows.results import Result
from cuebook.workflows.snapshots import rules_caveats, snapshot_in


@dataclass(frozen=True, kw_only=True)
class CompareResult(Result):
    """A comparison of two snapshots on the documents of `corpus`.

    `shown` lists the earlier times that scored sentences were shown to someone. `disclosed` is the
    number of held-out sentences that this comparison holds, and recorded as shown.
    """

    comparison: Comparison
    corpus: str
    shown: tuple[Disclosure, ...]
    disclosed: int


def compare_snapshots(
    store: Store,
    a: str,
    b: str,
    *,
    corpus: str | None = None,
    options: Options = DEFAULT_OPTIONS,
    folds: int | None = None,
    seed: int = 0,
    phrases_alone: bool = True,
    allow_seen: bool = False,
    show_sentences: bool = False,
    progress: Progress = silent,
) -> CompareResult:
    """Tell whether snapshot `b` is better than `a`, and which edits made it so.

    Both are trained on the corpus's training split, unless the store has their models, and scored
    on its held-out documents. The corpus is by default the one that `b` was acquired from. Without
    `phrases_alone`, the comparison's `alone` is left empty, which saves training two models.

    With `folds`, the whole corpus is cross-validated instead, and `seed` assigns its documents to
    folds. Each fold acquires afresh, and people's edits are replayed on top.

    The comparison holds the sentences whose predictions changed only with `show_sentences`. That is
    recorded in the store, and later results on those documents carry a caveat.
    """
    if folds is not None and show_sentences:
        raise InputError("a cross-validated comparison shows no sentences")
    with store.reading() as db:
        old, new = snapshot_in(db, a), snapshot_in(db, b)
        corpus = corpus or default_corpus(db, new.lexicon)
        reviews = review_of(db, old), review_of(db, new)
        held_out = load_prepared(db, corpus, "test" if folds is None else None)
        training = load_prepared(db, corpus, "train") if folds is None else held_out
        shown = tuple(find_disclosures(db, held_out.fingerprints))
    models = StoredModels(store, [old, new], training=training, options=options)
    if folds is None:
        found = compare_held_out(
            *reviews,
            Trial(training, held_out, options, models),
            phrases_alone=phrases_alone,
            allow_seen=allow_seen,
            progress=progress,
        )
    else:
        found = compare_in_folds(
            *reviews, held_out, options=options, folds=folds, seed=seed, progress=progress
        )
    if not show_sentences:
        found = replace(found, sentences=())
    disclosed = len({(each.digest, each.text) for each in found.sentences})
    if disclosed:
        digests = {each.digest for each in found.sentences}
        documents = [each for each in held_out.fingerprints if each.digest in digests]
        with store.writing("compare", create=False) as db:
            record_disclosure(db, corpus, documents, disclosed)
    caveats = Caveats(
        shown=shown,
        seen=found.seen,
        unknown_origin=found.unknown_origin,
        automatic_gold=found.automatic_gold,
        compared=found.documents,
        development=folds is not None,
    )
    return CompareResult(
        comparison=found,
        corpus=corpus,
        shown=shown,
        disclosed=disclosed,
        notes=found.notes + models.save("compare"),
        caveats=rules_caveats(old, new) + models.caveats(held_out) + caveats.lines(),
    )
