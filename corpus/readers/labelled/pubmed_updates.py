"""Which PubMed records are revised or deleted further on, as they are in PubMed's update files."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from cuebook.corpus.io.files import is_pipe, open_binary

# Parsing the XML would take ten times as long. Other PMIDs, such as those of comments, are nested.
_MENTION = re.compile(
    rb"<(?:MedlineCitation|BookDocument)\b[^<>]*>\s*<PMID\b[^<>]*>\s*(\d{1,9})\s*<"
    rb"|<Delete(?:Citation|Document)>(.*?)</Delete",
    re.S,
)
_PMID = re.compile(rb">\s*(\d{1,9})\s*</PMID")
_RECORD_END = b"</Pubmed"
_MAX_PENDING_BYTES = 32 * 2**20


@dataclass(frozen=True)
class Outdated:
    """How many of a file's first records under each PMID are outdated, and which are deleted.

    `unmatched` counts the file's deletions of records that none of the files holds.
    """

    records: Counter[str] = field(default_factory=Counter)
    deleted: set[str] = field(default_factory=set)
    unmatched: int = 0


def outdated_records(paths: Sequence[Path]) -> list[Outdated]:
    """What is outdated in each of the files, which are given oldest first."""
    import numpy as np

    # A row for each record and each deletion: its PMID, its file, and whether it deletes.
    rows = np.fromiter(
        ((pmid, file, deletes) for file, p in enumerate(paths) for pmid, deletes in _mentions(p)),
        np.dtype((np.int32, 3)),
    )
    pmids, files, deletions = rows[np.argsort(rows[:, 0], kind="stable")].T
    first, last = (np.searchsorted(pmids, pmids, side) for side in ("left", "right"))
    at = np.arange(len(pmids))
    unmatched = np.bincount(files[(deletions > 0) & (at == first)], minlength=len(paths))
    found = [Outdated(unmatched=count) for count in unmatched.tolist()]
    for row in np.flatnonzero((deletions == 0) & (at < last - 1)):
        found[files[row]].records[str(pmids[row])] += 1
        if deletions[last[row] - 1]:
            found[files[row]].deleted.add(str(pmids[row]))
    return found


def _mentions(path: Path) -> Iterator[tuple[int, bool]]:
    """The PMID of each record and each deletion, in order, and whether it is a deletion."""
    if is_pipe(path):
        return
    pending = b""
    with open_binary(path) as stream:
        # The reader refuses a file with a longer record, and says why.
        while len(pending) < _MAX_PENDING_BYTES and (piece := stream.read(2**20)):
            # Without its zero bytes, the markup of UTF-16 is that of UTF-8.
            whole, _, pending = (pending + piece.replace(b"\0", b"")).rpartition(_RECORD_END)
            for record, deleted in _MENTION.findall(whole):
                pmids = [record] if record else _PMID.findall(deleted)
                yield from ((int(pmid), not record) for pmid in pmids)
