"""The progress of a review, by role, as a table and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cuebook.lexicon.curation.progress import RoleProgress

COVERAGE_NOTE = (
    "Decided and Cues: how many entries, and how many cues, people have decided.\n"
    "Covered: the role's training sentences that its accepted entries match.\n"
    "Possible: the same if its open entries were accepted too. Cues do not count."
)


def progress_table(progress: Sequence[RoleProgress]) -> list[list[str]]:
    """The headers, and then a row for each role."""
    rows = [
        [
            each.role or "All roles",
            f"{each.decided:,}/{each.entries:,}",
            f"{each.accepted:,}",
            f"{each.cues_decided:,}/{each.cues:,}",
            *("-" if rate is None else f"{rate:.0%}" for rate in (each.coverage, each.possible)),
        ]
        for each in progress
    ]
    return [["Role", "Decided", "Accepted", "Cues", "Covered", "Possible"], *rows]
