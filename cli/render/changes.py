"""Showing logged changes, and the one report that every editing command gives."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuebook.cli.context import writing
from cuebook.cli.render.output import print_json, say
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.lexicon.diffs import Action
    from cuebook.lexicon.store.db.transactions import Transaction
    from cuebook.lexicon.store.log.change_kinds import Kind
    from cuebook.workflows.curating.changes import Changes

    Tally = Mapping[tuple[Kind, Action], int]

DryRunFlag = Annotated[
    bool, typer.Option("--dry-run", help="List what would change, and save nothing.")
]

ACTIONS: tuple[Action, ...] = ("added", "changed", "removed")
SIGNS = {"added": "+", "changed": "~", "removed": "-"}
_KINDS: tuple[Kind, ...] = ("run", "snapshot", "phrase", "cluster", "entry", "word_class", "tag")
_PLURALS = {"word_class": "word classes", "entry": "entries"}
_LINES_SHOWN = 12


@contextmanager
def changing(
    context: typer.Context, as_json: bool, dry_run: bool = False, create: bool = False
) -> Iterator[tuple[Transaction, dict[str, Any]]]:
    """The command's transaction, whose changes are reported once it is saved.

    What the command puts in the dictionary joins the JSON report.
    """
    from cuebook.workflows.curating.changes import changes_so_far

    details: dict[str, Any] = {}
    with writing(context, create, dry_run) as db:
        yield db, details
        changes = changes_so_far(db, dry_run=dry_run, list_up_to=most_listed(as_json, dry_run))
    print_changes(changes, details, as_json=as_json)


def most_listed(as_json: bool, dry_run: bool) -> int | None:
    """How many changes are still listed one by one. None means any number."""
    return None if as_json or dry_run else _LINES_SHOWN


def print_changes(changes: Changes, details: Mapping[str, Any], *, as_json: bool) -> None:
    """Report a command's changes. `details` are further keys for the JSON."""
    tally, number = changes.tally, changes.number
    if as_json:
        counts: dict[str, int] = {action: tally.get(("phrase", action), 0) for action in ACTIONS}
        about = {"change": number, "dry_run": changes.dry_run}
        print_json({**about, **counts, **details, "changes": changes.listed})
        return
    for each in changes.listed or ():
        say(change_line(each))
    if not tally:
        say("Nothing to change")
    elif changes.dry_run:
        say(f"Dry run, not saved: {summary(tally)}")
    else:
        rest = f"; `cuebook log --change {number}` lists them" if changes.listed is None else ""
        say(f"Change {number}: {summary(tally)}{rest}")


def summary(tally: Tally) -> str:
    """Such as `3 phrases added, 1 changed; 1 cluster removed`."""
    parts = ["lexicon created"] if ("lexicon", "added") in tally else []
    for kind in _KINDS:
        done = [(tally[kind, action], action) for action in ACTIONS if (kind, action) in tally]
        if done:
            noun = kind.replace("_", " ")
            first = counted(done[0][0], noun, _PLURALS.get(kind, ""))
            rest = (f"{count:,} {action}" for count, action in done[1:])
            parts.append(", ".join([f"{first} {done[0][1]}", *rest]))
    text = "; ".join(parts).replace("run removed", "run withdrawn")
    # A run or a fork sets the values of entries that are new, which "changed" would belie.
    text = text.replace("entry changed", "entry updated").replace(
        "entries changed", "entries updated"
    )
    return text or ("settings or seen documents changed" if tally else "")


def change_line(change: Mapping[str, Any]) -> str:
    """One of `changes_json` in words."""
    kind, name, old, new = change["kind"], change["name"], change["old"], change["new"]
    start = f"{SIGNS[change['action']]} {kind.replace('_', ' ')} {name}"
    if kind == "phrase":
        return phrase_line(old, new, change.get("headword"))
    if kind == "word_class":
        return word_class_line(name, old and old["members"], new and new["members"])
    if kind == "entry":
        return entry_line(name, old, new)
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


def phrase_line(
    old: Mapping[str, Any] | None, new: Mapping[str, Any] | None, headword: str | None = None
) -> str:
    if old and new:
        return f"~ {titled(old['pattern'], headword)}: {_altered(old, new)}"
    held = new or old or {}
    status = f"{held['status']}, " if "status" in held else ""
    values = f"{status}quality {held['quality']}, {held['class']}"
    return f"{'+' if new else '-'} {titled(held['pattern'], headword)}: {values}"


def entry_line(head: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> str:
    """How the values of the entry with this head pattern changed, headword first."""
    parts = []
    for name in ("headword", "function"):
        before, after = (f'"{side[name]}"' if side[name] else "none" for side in (old, new))
        if before != after:
            parts.append(f"{name} {before} -> {after}")
        elif old.get(f"{name}_by") != new.get(f"{name}_by"):
            parts.append(f"{name} now set by a {new[f'{name}_by']}")
    if (old["is_cue"], old.get("is_cue_by")) != (new["is_cue"], new.get("is_cue_by")):
        verb = "still" if old["is_cue"] == new["is_cue"] else "now"
        parts.append(f"{verb} {'a cue' if new['is_cue'] else 'an entry'}")
    if old.get("patterns") != new.get("patterns"):
        parts.append(f"now holds {some_of(new['patterns'], 5)}")
    if not parts and old.get("sentences") != new.get("sentences"):
        parts.append("counts of sentences")
    title = titled(head, new["headword"] or old["headword"])
    return f"~ entry {title}: {'; '.join(parts) or 'provenance'}"


def titled(pattern: str, headword: str | None) -> str:
    """A pattern in quotes, after its entry's headword if that says something else."""
    return f'"{pattern}"' if headword in (None, "", pattern) else f'{headword} ("{pattern}")'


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
