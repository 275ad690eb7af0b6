"""Held-out means held out."""

from collections.abc import Sequence

from cuebook.corpus.errors import RefusedError
from cuebook.corpus.fingerprints import Fingerprint, find_copies

_NAMED = 3


def check_held_out(
    documents: Sequence[Fingerprint], seen: Sequence[Fingerprint], fed: str, allow_seen: bool
) -> int:
    """How many of `documents` are, or copy, one of those `seen`. Refused unless `allow_seen`.

    `fed` names the snapshot or model that saw them.
    """
    copies = find_copies(documents, seen)
    if copies and not allow_seen:
        names = [
            documents[index].name
            + ("" if copy.exact else f" (a near copy of {copy.original.name})")
            for index, copy in sorted(copies.items())[:_NAMED]
        ]
        more = " and others" if len(copies) > _NAMED else ""
        raise RefusedError(
            f"{len(copies):,} of the {len(documents):,} documents to score fed {fed}: "
            f"{', '.join(names)}{more}. Score other documents, or pass --allow-seen for figures "
            'marked "seen"'
        )
    return len(copies)
