"""Phrases and entries as tables and as JSON."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from cuebook.cli.render.output import print_table, say_wrapped
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.lexicon.curation.listing import ListedEntry, Listing
    from cuebook.lexicon.entries import Wording
    from cuebook.lexicon.phrases import Phrase, WordClasses
    from cuebook.lexicon.store.phrases import StoredPhrase

_WORDINGS_LISTED = 4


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


def label_json(entry: ListedEntry) -> dict[str, Any]:
    return {"headword": entry.headword, "function": entry.function, "cue": entry.is_cue}


def wordings_json(wordings: Iterable[Wording]) -> list[dict[str, Any]]:
    return [{"text": wording.text, "count": wording.count} for wording in wordings]


def entry_json(entry: ListedEntry, listing: Listing) -> dict[str, Any]:
    """An entry with the values of its head. The counts are those that its run made."""
    return {
        **label_json(entry),
        **stored_phrase_json(listing.phrases[entry.phrases[0]]),
        "roles": list(entry.roles),
        "patterns": listing.patterns(entry),
        "sentences": entry.evidence and entry.evidence.sentences,
        "wordings": wordings_json(entry.wordings),
    }


def wordings_text(wordings: Sequence[Wording], most: int) -> str:
    more = f", and {len(wordings) - most:,} more" if len(wordings) > most else ""
    return ", ".join(f"{wording.text} ({wording.count:,})" for wording in wordings[:most]) + more


def print_entries(entries: Sequence[ListedEntry], listing: Listing) -> None:
    """Entries as a dictionary has them: the headword, and indented beneath it all else."""
    for entry in entries:
        phrases = [listing.phrases[id_].phrase for id_ in entry.phrases]
        head, statuses = phrases[0], Counter(phrase.status for phrase in phrases)
        status = ", ".join(f"{count} {name}" for name, count in sorted(statuses.items()))
        facts = [
            f"{head.class_}, quality {head.quality}",
            status if statuses[head.status] < len(phrases) else head.status,
        ]
        facts += [counted(entry.evidence.sentences, "sentence")] if entry.evidence else []
        facts += [entry.function] * bool(entry.function)
        more = f" +{len(phrases) - 1}" * (len(phrases) > 1)
        say_wrapped(f"{marked_headword(entry)}  [{head.pattern}{more}]", indent=0, hanging=4)
        say_wrapped("; ".join(facts), indent=2, hanging=4)
        if any(wording.text != entry.headword for wording in entry.wordings):
            say_wrapped(wordings_text(entry.wordings, _WORDINGS_LISTED), indent=2, hanging=4)


def marked_headword(entry: ListedEntry) -> str:
    return entry.headword + " (cue)" * entry.is_cue


def print_columns(columns: Mapping[str, Sequence[object]], optional: Sequence[str] = ()) -> None:
    """A table from its columns, without those in `optional` that are empty."""
    shown = {name: cells for name, cells in columns.items() if name not in optional or any(cells)}
    print_table(list(shown), zip(*shown.values(), strict=True))


def spelt_out(patterns: Iterable[str], word_classes: WordClasses) -> dict[str, list[str]]:
    """The members of each word class that the patterns use."""
    from cuebook.lexicon.patterns import parse_pattern

    names = (name for pattern in patterns for name in sorted(parse_pattern(pattern).class_names()))
    return {name: list(word_classes.get(name, ())) for name in names}


def word_class_lines(patterns: Iterable[str], word_classes: WordClasses) -> list[str]:
    classes = spelt_out(patterns, word_classes).items()
    return [f"@{name}: {', '.join(members) or 'not defined'}" for name, members in classes]
