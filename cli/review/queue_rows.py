"""The rows of the review screen's queue: a headword, with its pattern and values beside it."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from cuebook.cli.render.evidence import one_line
from cuebook.cli.review.cursor import Cursor
from cuebook.lexicon.curation.listing import ListedEntry, is_open
from cuebook.lexicon.curation.review import ReviewSession
from cuebook.lexicon.phrases import Phrase

_MARKS = {"accepted": ("✓", "green"), "rejected": ("✗", "red")}
_NARROWEST_PATTERN = 10


def queue_rows(session: ReviewSession, cursor: Cursor, width: int, height: int) -> list[Text]:
    # Any role's name is shown whole. That of a pair may be cut, but is whole in the counts.
    scheme = session.lexicon.scheme
    longest_role = max([width // 5, *map(cell_len, scheme.roles)])
    class_width = min(max(map(cell_len, scheme.classes)), longest_role, width // 3)
    rows = []
    for index, member in cursor.window(height):
        entry = session.entries[index]
        members = session.members(entry)
        if not members:
            row = Text("  (removed by a colleague)", "dim")
        else:
            ids = members if member is None else [member]
            phrase = session.phrases[ids[0]].phrase
            if member is None:
                name, tag = _entry_name(entry), f" +{len(ids) - 1}" * (len(ids) > 1)
            else:
                name, tag = _member_name(session, phrase, is_last=member == members[-1])
                tag += " wider" * (member == entry.wider)
            row = Text.assemble(_mark(session, ids), " ")
            row.append_text(_columns(name, phrase, tag, width - 2, class_width))
        if (index, member) == (cursor.index, cursor.member):
            row.stylize("not dim bold reverse", 2)
        rows.append(row)
    return rows


def _entry_name(entry: ListedEntry) -> Text:
    return Text.assemble(("cue " * entry.is_cue, "magenta"), one_line(entry.headword))


def _member_name(session: ReviewSession, phrase: Phrase, *, is_last: bool) -> tuple[Text, str]:
    """A pattern's commonest wording, and the number of sentences that the pattern matches."""
    wordings = session.findings.wordings([[phrase.pattern]])[0] if session.findings else ()
    name = one_line(wordings[0].text if wordings else phrase.pattern)
    count = f" ({sum(wording.count for wording in wordings):,})" if session.findings else ""
    return Text.assemble(("└ " if is_last else "├ ", "dim"), name), count


def _mark(session: ReviewSession, ids: Sequence[int]) -> tuple[str, str]:
    phrases = [session.phrases[id_].phrase for id_ in ids]
    waiting = [id_ for id_, phrase in zip(ids, phrases, strict=True) if is_open(phrase)]
    if not waiting:
        return _MARKS[min(phrase.status for phrase in phrases)]
    if session.skipped.issuperset(waiting):
        return "»", "yellow"
    return ("·", "dim") if len(waiting) == len(ids) else ("…", "yellow")


def _columns(name: Text, phrase: Phrase, tag: str, width: int, class_width: int) -> Text:
    """A long name takes its room from the pattern."""
    room = max(width - class_width - 4, 2 * _NARROWEST_PATTERN)
    name_width = min(max(name.cell_len, room // 2), room - _NARROWEST_PATTERN - 2)
    name.truncate(name_width, overflow="ellipsis", pad=True)
    pattern = Text(one_line(phrase.pattern), "dim")
    pattern.truncate(max(room - name_width - 2 - len(tag), 1), overflow="ellipsis")
    row = Text.assemble(name, "  ", pattern, (tag, "cyan"))
    row.truncate(room, pad=True)
    class_ = Text(one_line(phrase.class_))
    class_.truncate(class_width, overflow="ellipsis", pad=True)
    return Text.assemble(row, f" {phrase.quality:>2} ", class_)
