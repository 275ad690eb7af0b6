"""What is stored about an entry, as the log holds it.

Clusters alone say which phrases form an entry. The rest is in one row, under the entry's head:
the values that people gave, and beside them what a run proposed. Runs and people never write
each other's columns. The row of a phrase that is no longer a head is kept, and counts again if
the phrase heads an entry again.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cuebook.lexicon.entries import Entry, entry_from_json, entry_json, with_patterns

Row = Mapping[str, Any]

# The values of people. Each is as in `BLANK` until somebody sets it.
PERSONAL = ("headword", "function", "is_cue")
# `position` is the entry's place in the snapshot that it came from.
BLANK: Row = {
    "headword": "",
    "function": "",
    "is_cue": None,
    "proposed_cue": False,
    "proposed": None,
    "run_id": None,
    "position": None,
}


def unless_blank(row: Row) -> Row | None:
    """A row that says nothing is not stored."""
    return None if row == BLANK else row


def personal_values(row: Row | None) -> Row:
    """Those of a row's values that a person has set."""
    return {name: row[name] for name in PERSONAL if row and row[name] != BLANK[name]}


def proposal_columns(entry: Entry) -> Row:
    """The columns that hold what no person set in `entry`."""
    headword = entry.headword if entry.headword_by == "run" else ""
    counted = replace(
        entry,
        headword=headword,
        function="",
        is_cue=False,
        headword_by="run",
        is_cue_by="run",
        patterns_by="run",
    )
    return {
        "proposed_cue": bool(entry.is_cue) and entry.is_cue_by == "run",
        "proposed": entry_json(counted) if counted != Entry(patterns=entry.patterns) else None,
    }


def personal_columns(entry: Entry) -> Row:
    """The columns that hold what people set in `entry`."""
    return {
        "headword": entry.headword if entry.headword_by == "person" else "",
        "function": entry.function,
        "is_cue": entry.is_cue if entry.is_cue_by == "person" else None,
    }


def row_entry(row: Row | None, patterns: tuple[str, ...]) -> Entry:
    """The entry of these patterns, given the row of their head. Stale counts are left out."""
    if row is None:
        return Entry(patterns=patterns)
    entry = entry_from_json(row["proposed"]) if row["proposed"] else Entry(patterns=patterns)
    values = {"function": row["function"], "is_cue": row["proposed_cue"]}
    if row["headword"]:
        values |= {"headword": row["headword"], "headword_by": "person"}
    if row["is_cue"] is not None:
        values |= {"is_cue": row["is_cue"], "is_cue_by": "person"}
    return replace(with_patterns(entry, patterns), **values)
