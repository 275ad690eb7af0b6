"""Phrases as tables and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cuebook.cli.render.output import print_table

if TYPE_CHECKING:
    from cuebook.lexicon.phrases import Phrase
    from cuebook.lexicon.store.phrases import StoredPhrase


def phrase_json(phrase: Phrase) -> dict[str, Any]:
    return {
        "pattern": phrase.pattern,
        "quality": phrase.quality,
        "class": phrase.class_,
        "status": phrase.status,
        "note": phrase.note,
        "origin": phrase.origin,
        "quality_by": phrase.quality_by,
        "class_by": phrase.class_by,
        "status_by": phrase.status_by,
    }


def stored_phrase_json(stored: StoredPhrase) -> dict[str, Any]:
    return {
        **phrase_json(stored.phrase),
        "version": stored.version,
        "run": stored.run,
        "score": stored.score,
        "cluster": stored.cluster,
    }


def print_phrases(phrases: Sequence[Phrase]) -> None:
    """A table of phrases, with a column for notes if any has one."""
    headers = ["Pattern", "Quality", "Class", "Status", "Origin", "Note"]
    width = len(headers) if any(phrase.note for phrase in phrases) else -1
    rows = ((p.pattern, p.quality, p.class_, p.status, p.origin, p.note)[:width] for p in phrases)
    print_table(headers[:width], rows)
