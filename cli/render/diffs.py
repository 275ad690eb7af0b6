"""Showing how two versions of a lexicon differ."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from cuebook.cli.render.changes import ACTIONS, entry_line, phrase_line, word_class_line
from cuebook.cli.render.output import say
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.lexicon.diffs import Diff
    from cuebook.lexicon.entries import Entry
    from cuebook.lexicon.phrases import Phrase


def diff_json(diff: Diff) -> dict[str, Any]:
    return {
        "same": diff.same_content,
        **{str(action): diff.count(action) for action in ACTIONS},
        "documents_added": diff.documents_added,
        "documents_removed": diff.documents_removed,
        "phrases": [
            {
                "pattern": p.name,
                "action": p.action,
                "old": _content(p.old),
                "new": _content(p.new),
                "headword": diff.headwords.get(p.name),
            }
            for p in diff.phrases
        ],
        "entries": [
            {"pattern": e.name, "old": _entry(e.old), "new": _entry(e.new)} for e in diff.entries
        ],
        "word_classes": [{**asdict(each), "action": each.action} for each in diff.word_classes],
        "settings": [{**asdict(each), "action": each.action} for each in diff.settings],
    }


def print_diff(diff: Diff, title: str, limit: int | None = None) -> None:
    """`title` begins the closing line. At most `limit` entries and phrases are listed."""
    for setting in diff.settings:
        say(f"~ {setting.name.replace('_', ' ')}: {setting.old} -> {setting.new}")
    for each in diff.word_classes:
        say(word_class_line(each.name, each.old, each.new))
    lines = [entry_line(e.name, _entry(e.old), _entry(e.new)) for e in diff.entries[:limit]]
    lines += [
        phrase_line(_content(p.old), _content(p.new), diff.headwords.get(p.name))
        for p in diff.phrases[: None if limit is None else limit - len(lines)]
    ]
    if rest := len(diff.entries) + len(diff.phrases) - len(lines):
        lines.append(f"... and {rest:,} more")
    if lines:
        say("\n".join(lines))
    added, changed, removed = map(diff.count, ACTIONS)
    parts = [f"{counted(added, 'phrase')} added, {changed:,} changed, {removed:,} removed"]
    if diff.entries:
        parts = parts if diff.phrases else []
        parts.append(f"{counted(len(diff.entries), 'entry', 'entries')} changed")
    elif diff.same_content:
        parts = ["no difference in content"]
    if diff.word_classes:
        parts.append(f"{counted(len(diff.word_classes), 'word class', 'word classes')} changed")
    if diff.documents_added:
        parts.append(f"{counted(diff.documents_added, 'more document')} seen")
    if diff.documents_removed:
        parts.append(f"{counted(diff.documents_removed, 'document')} no longer seen")
    say(f"{title}: {'; '.join(parts)}")


def _content(phrase: Phrase | None) -> dict[str, Any] | None:
    if phrase is None:
        return None
    return {"pattern": phrase.pattern, "quality": phrase.quality, "class": phrase.class_}


def _entry(entry: Entry | None) -> dict[str, Any]:
    return {name: getattr(entry, name) for name in ("headword", "function", "is_cue", "patterns")}
