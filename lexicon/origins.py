"""Phrases of unknown origin: those that a plain table added, graded or decided on.

A table does not say which documents its author read. A phrase that it adds has the origin
"imported". For one that it changes, a marker joins the lexicon's seen documents, since that record
follows the lexicon everywhere, and also outlasts a rejected phrase, which no snapshot holds.
"""

import hashlib
from collections.abc import Iterable

from cuebook.corpus.fingerprints import Fingerprint
from cuebook.lexicon.phrases import Phrase

# No text has a digest that starts like this.
MARKER = "0" * 32


def table_marker(pattern: str) -> Fingerprint:
    """The entry among the seen documents which says that a table changed this phrase."""
    digest = hashlib.sha256(pattern.encode(errors="surrogatepass")).hexdigest()
    return Fingerprint(MARKER + digest[len(MARKER) :], b"")


def without_markers(seen: Iterable[Fingerprint]) -> tuple[Fingerprint, ...]:
    """The real documents in a record of seen documents."""
    return tuple(each for each in seen if not each.digest.startswith(MARKER))


def count_unknown(phrases: Iterable[Phrase], seen: Iterable[Fingerprint]) -> int:
    """How many phrases a table added, graded, accepted or rejected."""
    changed = {each.digest for each in seen if each.digest.startswith(MARKER)}
    added = {table_marker(p.pattern).digest for p in phrases if p.origin == "imported"}
    return len(changed | added)
