"""A lexicon's entries as people are shown them and name them: by headword, under their roles.

Runs of release 0.1.0 named no entries, and clustered patterns however much their reach differed.
Here a far wider pattern of such a cluster is an entry of its own. The store keeps the cluster as it
was until a person edits one of its entries.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from cuebook.corpus.documents import Setter
from cuebook.corpus.labels.schemes import ZERO
from cuebook.lexicon.edits import EntryEdit
from cuebook.lexicon.entries import Wording, likeliest_role
from cuebook.lexicon.matching.plain_words import headword_for
from cuebook.lexicon.phrases import Evidence, Phrase
from cuebook.lexicon.store import entries as stored_entries
from cuebook.lexicon.store.clusters import StoredCluster, add_clusters, list_clusters
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.lexicons import Lexicon, load_word_classes
from cuebook.lexicon.store.phrases import StoredPhrase, phrases_by_id
from cuebook.lexicon.store.runs import list_runs, phrase_evidence

# A pattern is far wider than its head if it has over twice the sentences, and over this many more.
_MORE_SENTENCES = 4


@dataclass(frozen=True, slots=True, kw_only=True)
class ListedEntry:
    """An entry by the ids of its phrases, head first. `wider` is one of them that covers the rest.

    Unless `is_named`, the headword is made from the head's pattern. `wordings` and `evidence` are
    as a run counted them. `roles` is `ZERO` alone for an entry that signals no role. `regroups`
    names the stored cluster that the entry comes from, if it has other members than that.
    """

    phrases: tuple[int, ...]
    headword: str
    roles: tuple[str, ...]
    is_named: bool = False
    headword_by: Setter = "run"
    function: str = ""
    is_cue: bool = False
    wordings: tuple[Wording, ...] = ()
    evidence: Evidence | None = None
    wider: int | None = None
    regroups: int | None = None
    by_corpus: Mapping[str, Evidence] = field(default_factory=dict)


@dataclass(frozen=True)
class Listing:
    """Entries, most useful first and before the cues, and all of their phrases by id."""

    entries: tuple[ListedEntry, ...]
    phrases: Mapping[int, StoredPhrase]

    def by_phrase(self) -> dict[int, ListedEntry]:
        return {id_: entry for entry in self.entries for id_ in entry.phrases}

    def patterns(self, entry: ListedEntry) -> list[str]:
        return [self.phrases[id_].phrase.pattern for id_ in entry.phrases]


def is_open(phrase: Phrase) -> bool:
    """Whether no person has accepted or rejected the phrase."""
    return phrase.status == "candidate" or phrase.status_by == "run"


def load_listing(db: Transaction, lexicon: Lexicon, ids: Collection[int] | None = None) -> Listing:
    """All entries, or those that hold these phrases and those of the same clusters."""
    mined = {each.id: each for each in list_clusters(db, lexicon) if each.run is not None}
    if ids is not None:
        ids = set(ids)
        for cluster in mined.values():
            if cluster.proposal and not ids.isdisjoint((cluster.proposal, *cluster.members)):
                ids.update((cluster.proposal, cluster.members[0]))
    stored = stored_entries.list_entries(db, lexicon, ids)
    phrases = phrases_by_id(db, (id_ for each in stored for id_ in each.phrases))
    counts = phrase_evidence(db, (id_ for id_, each in phrases.items() if each.run))
    totals = {run.id: run.totals for run in list_runs(db, lexicon)}
    word_classes = load_word_classes(db, lexicon)

    def roles(head: int) -> tuple[str, ...]:
        overall = totals.get(phrases[head].run or 0)
        return _roles(lexicon, phrases[head].phrase, counts.get(head), overall)

    entries = {
        each.phrases[0]: ListedEntry(
            phrases=each.phrases,
            headword=each.headword,
            roles=roles(each.phrases[0]),
            is_named=each.named,
            headword_by=each.entry.headword_by,
            function=each.entry.function,
            is_cue=each.entry.is_cue,
            wordings=each.entry.wordings,
            evidence=each.entry.evidence or counts.get(each.phrases[0]),
            by_corpus=each.entry.by_corpus,
            wider=each.proposal if each.proposal in each.phrases[1:] else None,
        )
        for each in stored
    }
    unnamed = [each for each in stored if each.cluster in mined and not each.named]
    rows = stored_entries.entry_rows(db, lexicon, [each.phrases[0] for each in unnamed])
    for each in unnamed:
        if rows.get(each.phrases[0], {}).get("proposed"):
            # A later run made this entry, which lost its headword when its head was reworded.
            continue
        head, *rest = each.phrases
        wide = _far_wider(each.phrases, counts)
        kept = [head, *(id_ for id_ in rest if id_ not in wide)]
        proposal = entries.get(each.proposal or 0)
        if proposal and _is_loose(proposal) and not _far_wider((head, *proposal.phrases), counts):
            kept += entries.pop(proposal.phrases[0]).phrases
        regroups = each.cluster if tuple(kept) != each.phrases else None
        entries[head] = replace(
            entries[head],
            phrases=tuple(kept),
            evidence=counts.get(head),
            wider=each.proposal if each.proposal in kept[1:] else None,
            regroups=regroups,
        )
        for id_ in wide:
            entries[id_] = ListedEntry(
                phrases=(id_,),
                headword=headword_for(phrases[id_].phrase.pattern, word_classes, lexicon.language),
                roles=roles(id_),
                evidence=counts[id_],
                regroups=regroups,
            )

    places = {id_: at for at, each in enumerate(stored) for id_ in each.phrases}

    def rank(entry: ListedEntry) -> tuple[bool, bool, float, int]:
        scores = [score for id_ in entry.phrases if (score := phrases[id_].score) is not None]
        return entry.is_cue, not scores, -max(scores, default=0), places[entry.phrases[0]]

    return Listing(tuple(sorted(entries.values(), key=rank)), phrases)


def _is_loose(entry: ListedEntry) -> bool:
    """Whether it is a single phrase that nobody has made an entry of its own."""
    return len(entry.phrases) == 1 and not (entry.is_named or entry.function or entry.is_cue)


def _far_wider(ids: Sequence[int], counts: Mapping[int, Evidence]) -> list[int]:
    """Those far wider than the first. A reworded head has no counts, so the narrowest stands in."""
    sizes = {id_: counts[id_].sentences for id_ in ids if id_ in counts}
    head = sizes.get(ids[0], min(sizes.values(), default=0))
    return [id_ for id_, size in sizes.items() if size - head > max(head, _MORE_SENTENCES)]


def _roles(
    lexicon: Lexicon, head: Phrase, evidence: Evidence | None, totals: Evidence | None
) -> tuple[str, ...]:
    """The roles of the head's class, or else the one that its counts point to."""
    if roles := lexicon.scheme.classes.get(head.class_):
        return roles
    if not evidence or not totals or head.class_by == "person" or head.quality < 0:
        return (ZERO,)
    return (likeliest_role(evidence, totals) or ZERO,)


def parse_roles(lexicon: Lexicon, labels: Iterable[str]) -> set[str]:
    """The roles that `labels` name. `ZERO` stands for the entries without one."""
    return {ZERO if x.strip().upper() == ZERO else lexicon.scheme.parse_role(x) for x in labels}


def functions_in_use(entries: Iterable[ListedEntry], first: Collection[str] = ()) -> list[str]:
    """The commonest first, and those used in the roles `first` before all others."""
    filed = [entry for entry in entries if entry.function]
    uses = Counter(entry.function for entry in filed)
    near = {entry.function for entry in filed if not set(first).isdisjoint(entry.roles)}
    return sorted(uses, key=lambda name: (name not in near, -uses[name], name))


def label_entries(db: Transaction, lexicon: Lexicon, edits: Mapping[int, EntryEdit]) -> None:
    """Edit the entries that hold these phrases. They are first stored as they are listed."""
    listing = load_listing(db, lexicon, edits.keys())
    holders = listing.by_phrase()
    clusters = {holders[id_].regroups for id_ in edits} - {None}
    if parts := [entry for entry in listing.entries if entry.regroups in clusters]:
        add_clusters(db, lexicon, [StoredCluster(entry.phrases) for entry in parts])
    tidied = {
        id_: replace(edit, headword=_spaced(edit.headword), function=_spaced(edit.function))
        for id_, edit in edits.items()
    }
    stored_entries.edit_entries(db, lexicon, tidied)


def _spaced(text: str | None) -> str | None:
    return text and " ".join(text.split())
