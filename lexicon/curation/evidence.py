"""Consulting a corpus for a lexicon. What a person is shown has fed it, and is recorded as seen."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cuebook.corpus.errors import RefusedError
from cuebook.corpus.fingerprints import Fingerprint
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.db.errors import ReadOnlyError
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.documents.corpora import corpus_names
from cuebook.lexicon.store.documents.pools import load_documents, members_of
from cuebook.lexicon.store.lexicons import Lexicon, add_seen, lexicon_seen, load_word_classes
from cuebook.lexicon.store.log.history import list_events, record_event
from cuebook.lexicon.store.runs import list_runs
from cuebook.lexicon.store.seen import load_seen, save_seen
from cuebook.lexicon.word_classes import default_word_classes

if TYPE_CHECKING:
    from cuebook.lexicon.matching.concordance import Concordance

CONSULTED = "consulted"


@dataclass(frozen=True)
class Consultation:
    """A training split, and how many of its documents the lexicon has not yet seen.

    `unrecorded` holds its documents, unless they are on record as shown for this lexicon.
    """

    concordance: "Concordance"
    lexicon: Lexicon | None = None
    unrecorded: tuple[Fingerprint, ...] = ()
    unseen: int = 0


def usual_corpus(db: Transaction, lexicon: Lexicon) -> str | None:
    """The corpus of the lexicon's latest run, of those that the store still holds."""
    held = corpus_names(db)
    runs = [
        run
        for run in list_runs(db, lexicon)
        if not run.withdrawn and set(members_of(run.corpus, held)) <= set(held)
    ]
    return runs[-1].corpus if runs else None


def consult(db: Transaction, name: str, lexicon: Lexicon | None = None) -> Consultation:
    """Load the training split of a corpus. Call `record_seen` before showing anything of it."""
    # SciPy is slow to import, and `phrase show` mostly has no need of it.
    from cuebook.lexicon.matching.concordance import Concordance

    corpus, shown = load_documents(db, name, "train")
    if not corpus.documents:
        raise RefusedError(
            f"the corpus {name!r} has no training documents, and held-out ones are never shown; "
            "add some with `cuebook corpus add --split train`"
        )
    if lexicon is None:
        return Consultation(Concordance(corpus, default_word_classes(corpus.language)))
    if corpus.language != lexicon.language:
        raise RefusedError(
            f"the lexicon {lexicon.name!r} is in {lexicon.language}, but the corpus {name!r} is in "
            f"{corpus.language}; name another with --corpus"
        )
    concordance = Concordance(corpus, load_word_classes(db, lexicon))
    digests = {each.digest for each in shown}
    if digests <= {each.digest for each in consulted_documents(db, lexicon.id)}:
        return Consultation(concordance, lexicon)
    unseen = digests - {each.digest for each in lexicon_seen(db, lexicon)}
    return Consultation(concordance, lexicon, shown, len(unseen))


def consulted_documents(db: Transaction, lexicon_id: int) -> list[Fingerprint]:
    """What people were shown. It stays seen when a run over the same documents is taken back."""
    events = list_events(db, CONSULTED)
    sets = {e.details["seen_id"] for e in events if e.details.get("lexicon_id") == lexicon_id}
    return [each for seen_id in sorted(sets) for each in load_seen(db, seen_id)]


def record_seen(store: Store, consultation: Consultation, command: str) -> int:
    """Record the documents as shown, and return how many of them are new to the lexicon."""
    lexicon, shown = consultation.lexicon, consultation.unrecorded
    if lexicon is None or not shown:
        return 0
    try:
        with store.writing(command, create=False) as db:
            if consultation.unseen:
                add_seen(db, lexicon, shown)
            details = {
                "corpus": consultation.concordance.corpus.name,
                "lexicon_id": lexicon.id,
                "seen_id": save_seen(db, shown),
            }
            record_event(db, CONSULTED, lexicon.name, details)
    except ReadOnlyError:
        # A reader may look at what has fed the lexicon already.
        if consultation.unseen:
            raise
    return consultation.unseen
