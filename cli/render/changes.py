"""Showing logged changes, and the one report that every editing command gives."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuebook.cli.context import writing
from cuebook.cli.render.output import counted, print_json, say

if TYPE_CHECKING:
    from cuebook.lexicon.diffs import Action
    from cuebook.lexicon.store.change_kinds import Kind, Values
    from cuebook.lexicon.store.changes import Change
    from cuebook.lexicon.store.db.transactions import Transaction
    from cuebook.lexicon.store.history import LoggedChange

    Tally = Mapping[tuple[Kind, Action], int]

DryRunFlag = Annotated[
    bool, typer.Option("--dry-run", help="List what would change, and save nothing.")
]

ACTIONS: tuple[Action, ...] = ("added", "changed", "removed")
SIGNS = {"added": "+", "changed": "~", "removed": "-"}
_KINDS: tuple[Kind, ...] = ("run", "snapshot", "phrase", "cluster", "word_class", "tag")
_LINES_SHOWN = 12


@contextmanager
def changing(
    context: typer.Context, as_json: bool, dry_run: bool = False, create: bool = False
) -> Iterator[tuple[Transaction, dict[str, Any]]]:
    """The command's transaction, whose changes are reported once it is saved.

    What the command puts in the dictionary joins the JSON report.
    """
    from cuebook.lexicon.store.history import list_changes, tally_changes

    details: dict[str, Any] = {}
    with writing(context, create, dry_run) as db:
        yield db, details
        number = db.recorded or 0
        tally = tally_changes(db, number)
        whole = as_json or dry_run or sum(tally.values()) <= _LINES_SHOWN
        shown = changes_json(db, list_changes(db, changeset=number) if whole else [])
    if as_json:
        saved = number if tally and not dry_run else None
        counts: dict[str, int] = {action: tally.get(("phrase", action), 0) for action in ACTIONS}
        print_json({"change": saved, "dry_run": dry_run, **counts, **details, "changes": shown})
        return
    for each in shown:
        say(change_line(each))
    if not tally:
        say("Nothing to change")
    elif dry_run:
        say(f"Dry run, not saved: {summary(tally)}")
    else:
        listed = "" if whole else f"; `cuebook log --change {number}` lists them"
        say(f"Change {number}: {summary(tally)}{listed}")


def summary(tally: Tally) -> str:
    """Such as `3 phrases added, 1 changed; 1 cluster removed`."""
    parts = ["lexicon created"] if ("lexicon", "added") in tally else []
    for kind in _KINDS:
        done = [(tally[kind, action], action) for action in ACTIONS if (kind, action) in tally]
        if done:
            noun = kind.replace("_", " ")
            first = counted(done[0][0], noun, "word classes" if kind == "word_class" else "")
            rest = (f"{count:,} {action}" for count, action in done[1:])
            parts.append(", ".join([f"{first} {done[0][1]}", *rest]))
    text = "; ".join(parts).replace("run removed", "run withdrawn")
    return text or ("settings or seen documents changed" if tally else "")


def changes_json(db: Transaction, logged: Sequence[LoggedChange]) -> list[dict[str, Any]]:
    """Changes with patterns and counts in the place of the store's ids."""
    from cuebook.lexicon.store.history import last_patterns

    changes = [each.change for each in logged]
    states = (s for c in changes if c.kind == "cluster" for s in (c.old, c.new) if s)
    patterns = last_patterns(
        db, (id_ for s in states for id_ in (*s["members"], s["proposal_id"]) if id_)
    )
    return [_change_json(db, change, patterns) for change in changes]


def change_line(change: Mapping[str, Any]) -> str:
    """One of `changes_json` in words."""
    kind, name, old, new = change["kind"], change["name"], change["old"], change["new"]
    start = f"{SIGNS[change['action']]} {kind.replace('_', ' ')} {name}"
    if kind == "phrase":
        return phrase_line(old, new)
    if kind == "word_class":
        return word_class_line(name, old and old["members"], new and new["members"])
    if kind == "cluster":
        return f"{SIGNS[change['action']]} cluster: {some_of((new or old)['members'], 5)}"
    if old and new:
        return f"{start}: {_altered(old, new)}"
    if kind == "tag":
        return f"{start} on snapshot {(new or old)['number']}"
    return start


def some_of(patterns: Sequence[str], most: int) -> str:
    more = f" and {len(patterns) - most:,} more" if len(patterns) > most else ""
    return ", ".join(f'"{pattern}"' for pattern in patterns[:most]) + more


def phrase_line(old: Mapping[str, Any] | None, new: Mapping[str, Any] | None) -> str:
    if old and new:
        return f'~ "{old["pattern"]}": {_altered(old, new)}'
    held = new or old or {}
    status = f"{held['status']}, " if "status" in held else ""
    values = f"{status}quality {held['quality']}, {held['class']}"
    return f'{"+" if new else "-"} "{held["pattern"]}": {values}'


def word_class_line(name: str, old: Sequence[str] | None, new: Sequence[str] | None) -> str:
    if old and new:
        gained = [f"+{member}" for member in new if member not in old]
        lost = [f"-{member}" for member in old if member not in new]
        return f"~ @{name}: {', '.join(gained + lost) or 'confirmed'}"
    return f"{'+' if new else '-'} @{name}: {', '.join(new or old or ())}"


def _altered(old: Mapping[str, Any], new: Mapping[str, Any]) -> str:
    def shown(name: str, value: Any) -> str:
        if name in ("pattern", "note"):
            return f'"{" ".join(value.split())}"'
        text = " ".join(value) if isinstance(value, list) else value
        return "none" if text in (None, "") else str(text)

    parts = []
    for name, value in new.items():
        if name.endswith("_by") or name == "score":
            continue
        if old[name] != value:
            parts.append(
                f"{name.replace('_', ' ')} {shown(name, old[name])} -> {shown(name, value)}"
            )
        elif old.get(f"{name}_by") != (setter := new.get(f"{name}_by")):
            parts.append(f"{name} {value}, now set by a {setter}")
    return "; ".join(parts) or "provenance"


def _change_json(db: Transaction, change: Change, patterns: Mapping[int, str]) -> dict[str, Any]:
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


def _state_json(db: Transaction, kind: Kind, state: Values, patterns: Mapping[int, str]) -> Values:
    from cuebook.corpus.labels.schemes import Scheme
    from cuebook.lexicon.store.seen import count_seen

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
