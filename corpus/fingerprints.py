"""Fingerprints by which a document, or a near copy of it, is known again."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """`digest` identifies the text exactly; `sketch` recognises a near copy. Neither reveals it."""

    digest: str
    sketch: bytes
    name: str = ""
