"""Letting a run's clusters and entries into a lexicon, without overruling people."""

from collections.abc import Mapping
from dataclasses import replace

from cuebook.lexicon.entries import Entry, with_patterns
from cuebook.lexicon.runs import Run
from cuebook.lexicon.store.clusters import (
    StoredCluster,
    add_clusters,
    list_clusters,
    update_clusters,
)
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.entries import edited_phrases, list_entries, update_rows
from cuebook.lexicon.store.entry_rows import Row, proposal_columns
from cuebook.lexicon.store.lexicons import Lexicon


def propose_entries(
    db: Transaction,
    lexicon: Lexicon,
    run: Run,
    *,
    run_id: int,
    ids: Mapping[str, int],
    logged_as: int,
) -> None:
    """A run's clusters and entries replace those of earlier runs, and go round people's.

    `ids` gives the phrase of each pattern; the log names the run `logged_as`.
    """
    held = list_clusters(db, lexicon)
    peoples = edited_phrases(db, lexicon)
    peoples.update(member for each in held if each.set_by == "person" for member in each.members)
    by_members = {frozenset(each.members): each for each in held}
    new, edits, taken = [], [], set(peoples)
    for cluster in run.clusters:
        named = dict.fromkeys(ids[pattern] for pattern in cluster.members if pattern in ids)
        members = tuple(member for member in named if member not in taken)
        if len(members) < 2:
            continue
        taken.update(members)
        evidence = cluster.evidence if len(members) == len(cluster.members) else None
        stored = StoredCluster(members, evidence, ids.get(cluster.proposal or ""), run_id, "run")
        if same := by_members.get(frozenset(members)):
            edits.append((same, stored))
        else:
            new.append(stored)
    entry_of = {
        ids[p]: entry for entry in reversed(run.entries) for p in entry.patterns if p in ids
    }
    update_clusters(db, lexicon, edits, logged_as)
    add_clusters(db, lexicon, new, logged_as, alone=entry_of.keys() - taken)

    rows: dict[int, Row] = {}
    for found in list_entries(db, lexicon, entry_of):
        head = found.phrases[0]
        if head not in entry_of:
            continue
        entry = _respelt(
            entry_of[head], ids, dict(zip(found.phrases, found.entry.patterns, strict=True))
        )
        whole = entry.patterns[0] == found.entry.patterns[0] and set(entry.patterns) == set(
            found.entry.patterns
        )
        # Counts of other patterns would displace those that are true of a person's entry.
        if whole or head not in peoples:
            columns = proposal_columns(with_patterns(entry, found.entry.patterns))
            rows[head] = {**columns, "run_id": run_id}
    update_rows(db, lexicon, rows, logged_as)


def _respelt(entry: Entry, ids: Mapping[str, int], spellings: Mapping[int, str]) -> Entry:
    """`entry` with its patterns spelt as the lexicon has them."""
    patterns = (spellings.get(ids.get(pattern, 0), pattern) for pattern in entry.patterns)
    return replace(entry, patterns=tuple(dict.fromkeys(patterns)))
