"""Making the phrase book of a snapshot."""

from dataclasses import dataclass, replace

from cuebook.corpus.errors import RefusedError
from cuebook.lexicon.curation.evidence import Consultation, consult, usual_corpus
from cuebook.lexicon.matching.concordance import Concordance
from cuebook.lexicon.phrasebook.book import Phrasebook, compile_phrasebook, shares_roles
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.lexicons import find_lexicon
from cuebook.workflows.curating.evidence import record_consultation
from cuebook.workflows.results import Result, counted
from cuebook.workflows.snapshots import resolve_snapshot, rules_caveats


@dataclass(frozen=True, kw_only=True)
class PhrasebookResult(Result):
    """A phrase book. Its entries are in `book.entries`, in the order in which they are printed."""

    book: Phrasebook


def make_phrasebook(
    store: Store, snapshot: str, *, corpus: str | None = None, examples: bool = True
) -> PhrasebookResult:
    """Compile the entries of a snapshot by role, with their wordings, counts and examples.

    Counts and examples come from the training split of `corpus`, by default that of the lexicon's
    latest run, whose documents are then recorded as seen by the lexicon. Without a corpus, the
    counts are those that the snapshot stores, and there are no examples.
    """
    frozen = resolve_snapshot(store, snapshot)
    consultation = _consultation(store, frozen, corpus)
    concordance = consultation.concordance if consultation else None
    book = compile_phrasebook(frozen, concordance, examples=examples)

    notes, caveats = list[str](), list(rules_caveats(frozen))
    if consultation:
        notes += record_consultation(store, consultation, "phrasebook")
    else:
        lacks = "examples" if any(each.evidence for each in book.entries) else "counts or examples"
        notes.append(f"without a corpus the book has no {lacks}; name one with --corpus")
    if concordance and not shares_roles(frozen.scheme, concordance.corpus.scheme):
        caveats.append(
            f"{book.corpus} has other roles than {book.ref}, so the examples may be of any role "
            "and no precision for a role is given"
        )
    if book.cues:
        notes.append(f"{counted(book.cues, 'cue')} left out, since nobody would quote one")
    if not book.entries:
        caveats.append(f"{book.ref} has no entries, so the book is empty")
    return PhrasebookResult(book=book, notes=tuple(notes), caveats=tuple(caveats))


def _consultation(store: Store, snapshot: Snapshot, corpus: str | None) -> Consultation | None:
    if corpus is None and not store.exists():
        return None
    with store.reading() as db:
        lexicon = find_lexicon(db, snapshot.lexicon)
        if corpus is None and lexicon:
            corpus = usual_corpus(db, lexicon)
        if corpus is None:
            return None
        consultation = consult(db, corpus, lexicon)
    text = consultation.concordance.corpus
    if text.language != snapshot.language:
        raise RefusedError(
            f"{snapshot.ref} is in {snapshot.language}, but the corpus {corpus!r} is in "
            f"{text.language}; name another with --corpus"
        )
    # The lexicon's word classes may have changed since the snapshot.
    return replace(consultation, concordance=Concordance(text, snapshot.word_classes))
