"""Consulting a corpus for a lexicon. What a person is shown has fed it, and is recorded as seen."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cuebook.corpus.errors import RefusedError
from cuebook.corpus.fingerprints import Fingerprint
from cuebook.lexicon.store.corpora import corpus_fingerprints, corpus_names, load_corpus
from cuebook.lexicon.store.database import Store
from cuebook.lexicon.store.history import record_event
from cuebook.lexicon.store.lexicons import Lexicon, add_seen, lexicon_seen, load_word_classes
from cuebook.lexicon.store.runs import list_runs
from cuebook.lexicon.store.transactions import Transaction
from cuebook.lexicon.word_classes import default_word_classes

if TYPE_CHECKING:
    from cuebook.lexicon.concordance import Concordance


@dataclass(frozen=True)
class Consultation:
    """A training split, and those of its documents that the lexicon has not yet seen."""

    concordance: "Concordance"
    lexicon: Lexicon | None = None
    unseen: tuple[Fingerprint, ...] = ()


def usual_corpus(db: Transaction, lexicon: Lexicon) -> str | None:
    """The corpus of the lexicon's latest run, of those that the store still holds."""
    held = corpus_names(db)
    runs = [run for run in list_runs(db, lexicon) if not run.withdrawn and run.corpus in held]
    return runs[-1].corpus if runs else None


def consult(db: Transaction, name: str, lexicon: Lexicon | None = None) -> Consultation:
    """Load the training split of a corpus. Call `record_seen` before showing anything of it."""
    # SciPy is slow to import, and `phrase show` mostly has no need of it.
    from cuebook.lexicon.concordance import Concordance

    corpus = load_corpus(db, name, "train")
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
    known = {each.digest for each in lexicon_seen(db, lexicon)}
    unseen = [each for each in corpus_fingerprints(db, name, "train") if each.digest not in known]
    return Consultation(Concordance(corpus, load_word_classes(db, lexicon)), lexicon, tuple(unseen))


def record_seen(store: Store, consultation: Consultation, command: str) -> int:
    """Record the documents that are new to the lexicon, if any, and return how many they are."""
    lexicon, unseen = consultation.lexicon, consultation.unseen
    if lexicon and unseen:
        with store.writing(command, create=False) as db:
            add_seen(db, lexicon, unseen)
            details = {"corpus": consultation.concordance.corpus.name, "documents": len(unseen)}
            record_event(db, "consulted", lexicon.name, details)
    return len(unseen)
