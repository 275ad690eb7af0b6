"""All that a store knows of one phrase."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cuebook.lexicon.curation.listing import ListedEntry, load_listing
from cuebook.lexicon.curation.selection import Names, near_duplicates
from cuebook.lexicon.entries import Wording
from cuebook.lexicon.phrases import Evidence, Phrase
from cuebook.lexicon.store.clusters import list_clusters
from cuebook.lexicon.store.db.transactions import Stamp, Transaction
from cuebook.lexicon.store.lexicons import Lexicon
from cuebook.lexicon.store.log.change_kinds import PHRASE_FIELDS, Values
from cuebook.lexicon.store.log.history import get_changeset, list_changes
from cuebook.lexicon.store.phrases import StoredPhrase, phrases_by_id
from cuebook.lexicon.store.runs import RunInfo, get_run, phrase_evidence

if TYPE_CHECKING:
    from cuebook.lexicon.curation.findings import Findings


@dataclass(frozen=True)
class Counts:
    """A pattern's evidence in a training split. A `run` keeps its counts, but no `wordings`."""

    corpus: str
    evidence: Evidence
    totals: Evidence
    run: int | None = None
    wordings: tuple[Wording, ...] = ()

    @classmethod
    def of(cls, findings: "Findings", pattern: str) -> "Counts":
        [wordings] = findings.wordings([[pattern]])
        corpus, totals = findings.concordance.corpus.name, findings.concordance.totals
        return cls(corpus, findings.matched(pattern).evidence, totals, None, wordings)


@dataclass(frozen=True, slots=True)
class Revision:
    stamp: Stamp
    command: str
    old: Phrase | None
    new: Phrase | None


@dataclass(frozen=True)
class Dossier:
    """`variants` are the rest of its cluster, which `head` names, or else its near-duplicates.

    `members` are the phrases of its `entry`, head first.
    """

    stored: StoredPhrase
    entry: ListedEntry
    members: tuple[StoredPhrase, ...]
    run: RunInfo | None
    counts: Counts | None
    head: str | None
    variants: tuple[StoredPhrase, ...]
    history: tuple[Revision, ...]


def load_dossier(db: Transaction, lexicon: Lexicon, name: str) -> Dossier:
    """The phrase with this pattern, or the head of the entry with this headword."""
    stored = Names(db, lexicon).phrases(name)[0]
    listing = load_listing(db, lexicon, [stored.id])
    entry = listing.by_phrase()[stored.id]
    members = tuple(listing.phrases[id_] for id_ in entry.phrases)
    run = None if stored.run is None else get_run(db, stored.run)
    evidence = phrase_evidence(db, [stored.id]).get(stored.id)
    counts = Counts(run.corpus, evidence, run.totals, run.id) if run and evidence else None
    head = None
    if stored.cluster is None:
        variants = near_duplicates(db, lexicon, stored)
    else:
        [cluster] = list_clusters(db, lexicon, [stored.cluster])
        ids = dict.fromkeys(filter(None, (*cluster.members, cluster.proposal)))
        held = phrases_by_id(db, ids)
        head = held[cluster.members[0]].phrase.pattern
        variants = [held[id_] for id_ in ids if id_ != stored.id]
    history = tuple(
        Revision(
            logged.stamp,
            get_changeset(db, logged.stamp.changeset).command,
            logged_phrase(logged.change.old),
            logged_phrase(logged.change.new),
        )
        for logged in list_changes(db, lexicon.id, kind="phrase", subject=str(stored.id))
    )
    return Dossier(stored, entry, members, run, counts, head, tuple(variants), history)


def logged_phrase(state: Values | None) -> Phrase | None:
    return None if state is None else Phrase(*(state[name] for name in PHRASE_FIELDS))
