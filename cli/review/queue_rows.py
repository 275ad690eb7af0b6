"""The rows of the review screen's queue: a headword, with its pattern and values beside it."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.text import Text

from cuebook.cli.render.evidence import one_line
from cuebook.cli.review.cursor import Cursor
from cuebook.lexicon.curation.listing import ListedEntry, is_open
from cuebook.lexicon.curation.review import ReviewSession
from cuebook.lexicon.phrases import Phrase

_MARKS = {"accepted": ("✓", "green"), "rejected": ("✗", "red")}
_NARROWEST_PATTERN = 10


@dataclass(frozen=True, kw_only=True)
class _Cells:
    """The parts of a row. `tag` follows the pattern."""

    mark: tuple[str, str]
    name: Text
    phrase: Phrase
    tag: str


def queue_rows(session: ReviewSession, cursor: Cursor, width: int, height: int) -> list[Text]:
    # Any role's name is shown whole. That of a pair may be cut, but is whole in the counts.
    scheme = session.lexicon.scheme
    longest_role = max([width // 5, *map(cell_len, scheme.roles)])
    class_width = min(max(map(cell_len, scheme.classes)), longest_role, width // 3)
    room = max(width - class_width - 6, 2 * _NARROWEST_PATTERN)
    window = cursor.window(height)
    cells = [_cells(session, session.entries[index], member) for index, member in window]
    # Long names take their room from the patterns.
    longest = max([room // 2, *(each.name.cell_len for each in cells if each)])
    name_width = min(longest, room - _NARROWEST_PATTERN - 2)
    rows = []
    for place, each in zip(window, cells, strict=True):
        row = Text("  (removed by a colleague)", "dim")
        if each:
            row = _row(each, name_width=name_width, room=room, class_width=class_width)
        if place == (cursor.index, cursor.member):
            row.stylize("not dim bold reverse", 2)
        rows.append(row)
    return rows


def _cells(session: ReviewSession, entry: ListedEntry, member: int | None) -> _Cells | None:
    if not (members := session.members(entry)):
        return None
    ids = members if member is None else [member]
    phrase = session.phrases[ids[0]].phrase
    if member is None:
        name = Text.assemble(one_line(entry.headword), (" (cue)" * entry.is_cue, "magenta"))
        tag = f" +{len(ids) - 1}" * (len(ids) > 1)
    else:
        name, tag = _member_name(session, phrase, is_last=member == members[-1])
        tag += " wider" * (member == entry.wider)
    return _Cells(mark=_mark(session, ids), name=name, phrase=phrase, tag=tag)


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


def _row(cells: _Cells, *, name_width: int, room: int, class_width: int) -> Text:
    """`room` is the width of the name and the pattern together."""
    cells.name.truncate(name_width, overflow="ellipsis", pad=True)
    pattern = Text(one_line(cells.phrase.pattern), "dim")
    pattern.truncate(max(room - name_width - 2 - len(cells.tag), 1), overflow="ellipsis")
    both = Text.assemble(cells.name, "  ", pattern, (cells.tag, "cyan"))
    both.truncate(room, pad=True)
    class_ = Text(one_line(cells.phrase.class_))
    class_.truncate(class_width, overflow="ellipsis", pad=True)
    return Text.assemble(cells.mark, " ", both, f" {cells.phrase.quality:>2} ", class_)
