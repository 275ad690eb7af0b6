"""Comparing two snapshots on the same held-out documents."""

from dataclasses import dataclass, replace

from cuebook.classifier.comparing.comparison import Comparison, compare
from cuebook.classifier.options import Options
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.disclosures import Disclosure, find_disclosures, record_disclosure
from cuebook.workflows.measuring.caveats import Caveats
from cuebook.workflows.models import DEFAULT_OPTIONS, load_prepared
from cuebook.workflows.results import Result
from cuebook.workflows.snapshots import rules_caveats, snapshot_in


@dataclass(frozen=True, kw_only=True)
class CompareResult(Result):
    """A comparison of two snapshots.

    `shown` lists the earlier times that scored sentences were shown to someone. `disclosed` is the
    number of held-out sentences that this comparison holds, and recorded as shown.
    """

    comparison: Comparison
    shown: tuple[Disclosure, ...]
    disclosed: int


def compare_snapshots(
    store: Store,
    a: str,
    b: str,
    *,
    corpus: str,
    options: Options = DEFAULT_OPTIONS,
    allow_seen: bool = False,
    show_sentences: bool = False,
    progress: Progress = silent,
) -> CompareResult:
    """Tell whether snapshot `b` is better than `a`, and which edits made it so.

    Both are trained on the corpus's training split and scored on its held-out documents. The
    comparison holds the sentences whose predictions changed only with `show_sentences`. That is
    recorded in the store, and later results on those documents carry a caveat.
    """
    with store.reading() as db:
        old, new = snapshot_in(db, a), snapshot_in(db, b)
        training, held_out = load_prepared(db, corpus, "train"), load_prepared(db, corpus, "test")
        shown = tuple(find_disclosures(db, held_out.fingerprints))
    found = compare(
        old, new, training, held_out, options=options, allow_seen=allow_seen, progress=progress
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
        documents=found.documents,
    )
    return CompareResult(
        comparison=found,
        shown=shown,
        disclosed=disclosed,
        notes=found.notes,
        caveats=rules_caveats(old, new) + caveats.lines(),
    )
