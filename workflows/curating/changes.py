"""Describing the changes that a transaction made, as the log has them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cuebook.corpus.labels.schemes import Scheme
from cuebook.lexicon.diffs import Action
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.entries import list_entries
from cuebook.lexicon.store.entry_rows import BLANK, row_entry
from cuebook.lexicon.store.lexicons import list_lexicons
from cuebook.lexicon.store.log.change_kinds import Kind, Values
from cuebook.lexicon.store.log.changes import Change
from cuebook.lexicon.store.log.history import (
    LoggedChange,
    last_patterns,
    list_changes,
    tally_changes,
)
from cuebook.lexicon.store.seen import count_seen

_ENTRY_VALUES = ("headword", "headword_by", "function", "is_cue", "is_cue_by")


@dataclass(frozen=True, kw_only=True)
class Changes:
    """What one transaction changed.

    `number` is its place in the log, or None if nothing was saved. `tally` counts the changes by
    kind and action. `listed` describes each, and is None if there were too many.
    """

    number: int | None
    dry_run: bool
    tally: Mapping[tuple[Kind, Action], int]
    listed: tuple[dict[str, Any], ...] | None


def changes_so_far(db: Transaction, *, dry_run: bool, list_up_to: int | None = None) -> Changes:
    """The changes of an open transaction. They are listed unless they exceed `list_up_to`."""
    number = db.recorded or 0
    tally, listed = tally_changes(db, number), None
    if list_up_to is None or sum(tally.values()) <= list_up_to:
        listed = tuple(changes_json(db, list_changes(db, changeset=number)))
    saved = number if tally and not dry_run else None
    return Changes(number=saved, dry_run=dry_run, tally=tally, listed=listed)


def changes_json(db: Transaction, logged: Sequence[LoggedChange]) -> list[dict[str, Any]]:
    """Changes with patterns and counts in the place of the store's ids, and today's headwords."""
    changes = [each.change for each in logged]
    states = (s for c in changes if c.kind == "cluster" for s in (c.old, c.new) if s)
    ids = [id_ for s in states for id_ in (*s["members"], s["proposal_id"]) if id_]
    patterns = last_patterns(db, ids + [int(c.subject) for c in changes if c.kind == "entry"])
    listed = [_change_json(db, change, patterns) for change in changes]
    changed = {int(change.subject) for change in changes if change.kind == "phrase"}
    owners = {each.lexicon_id for each in logged}
    headwords = {
        str(id_): stored.entry.headword
        for lexicon in (list_lexicons(db) if changed else ())
        if lexicon.id in owners
        for stored in list_entries(db, lexicon, changed)
        for id_ in stored.phrases
    }
    for change, each in zip(changes, listed, strict=True):
        if change.kind == "phrase" and headwords.get(change.subject):
            each["headword"] = headwords[change.subject]
    return listed


def _change_json(db: Transaction, change: Change, patterns: Mapping[int, str]) -> dict[str, Any]:
    if change.kind == "entry":
        sides = {"old": _entry_json(change.old), "new": _entry_json(change.new)}
        return {
            "kind": "entry",
            "name": patterns[int(change.subject)],
            "action": "changed",
            **sides,
        }
    old, new = (
        state and _state_json(db, change.kind, state, patterns)
        for state in (change.old, change.new)
    )
    held = new or old or {}
    name = change.subject
    if change.kind in ("phrase", "lexicon"):
        name = held.get("pattern") or held["name"]
    elif change.kind == "cluster":
        name = held["members"][0]
    action = "added" if old is None else "removed" if new is None else "changed"
    return {"kind": change.kind, "name": name, "action": action, "old": old, "new": new}


def _entry_json(row: Values | None) -> Values:
    entry = row_entry(row, tuple(((row or BLANK)["proposed"] or {"patterns": [""]})["patterns"]))
    return {
        **{name: getattr(entry, name) for name in _ENTRY_VALUES},
        "sentences": entry.evidence.sentences if entry.evidence else None,
    }


def _state_json(db: Transaction, kind: Kind, state: Values, patterns: Mapping[int, str]) -> Values:

    if kind == "phrase":
        return {name.removesuffix("_id"): value for name, value in state.items()}
    if kind == "cluster":
        return {
            "members": [patterns[member] for member in state["members"]],
            "proposal": patterns.get(state["proposal_id"]),
            "set_by": state["set_by"],
        }
    if kind == "lexicon":
        return {
            "name": state["name"],
            "classes": list(Scheme.from_json(state["scheme"]).classes),
            "language": state["language"],
            "quality_meaning": state["quality_meaning"],
            "seen_documents": count_seen(db, state["seen_id"]),
            "parent": state["parent_ref"],
            "merged": [ref for ref, _ in state["merged"]],
        }
    return state
