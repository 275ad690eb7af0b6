"""What a file's labels did to stored sentences, as text and as JSON."""

from dataclasses import asdict
from textwrap import shorten
from typing import Any

from cuebook.cli.render.output import say, tell
from cuebook.corpus.labels.decisions import label_text
from cuebook.corpus.labels.updates import LabelUpdates
from cuebook.workflows.results import counted

_LISTED, _TEXT_WIDTH = 10, 70


def updates_json(updates: LabelUpdates, *, replace_labels: bool) -> dict[str, Any]:
    return {
        "saved": len(updates.new) + len(updates.overruling(replace_labels=replace_labels)),
        "unchanged": updates.unchanged,
        "conflicts": [
            {
                "document": each.given.document,
                "sentence": each.given.sentence + 1,
                "text": each.given.text,
                **{
                    side: {"roles": label["roles"], "gold": label["gold"]}
                    for side, label in asdict(each).items()
                },
            }
            for each in updates.conflicts
        ],
        "unplaced": [{"document": name, "text": text} for name, text in updates.unplaced],
    }


def print_updates(updates: LabelUpdates, *, replace_labels: bool, dry_run: bool) -> None:
    saved = len(updates.new) + len(updates.overruling(replace_labels=replace_labels))
    if not saved and not updates.conflicts:
        return
    parts = [
        f"{'Would save' if dry_run else 'Saved'} {counted(saved, 'label')} on stored sentences"
    ]
    if updates.conflicts:
        fate = "replaced" if replace_labels else "left as stored"
        parts.append(f"{len(updates.conflicts):,} in conflict and {fate}")
    if updates.unchanged:
        parts.append(f"{updates.unchanged:,} stored already")
    say("; ".join(parts))


def tell_conflicts(updates: LabelUpdates, *, replace_labels: bool, in_full: bool) -> None:
    """List on stderr the labels that differ from stored ones, and those that have no sentence."""
    limit = None if in_full else _LISTED
    for each in updates.conflicts[:limit]:
        old, new = each.stored, each.given
        tell(
            f"conflict: {new.document}, sentence {new.sentence + 1}: stored as "
            f"{label_text(old.roles, old.gold)}, but the file has {label_text(new.roles, new.gold)}"
            f": {shorten(new.text, _TEXT_WIDTH, placeholder='...')}"
        )
    for name, text in updates.unplaced[:limit]:
        start = shorten(text, _TEXT_WIDTH, placeholder="...")
        tell(f"label not saved: {name} has a row that is not exactly one stored sentence: {start}")
    unlisted = sum(max(len(each) - _LISTED, 0) for each in (updates.conflicts, updates.unplaced))
    if unlisted and not in_full:
        tell(f"and {unlisted:,} more; --json lists them all")
    if updates.conflicts and not replace_labels:
        tell("note: stored labels stay as they are; --replace-labels lets the file overrule them")
