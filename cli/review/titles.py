"""The headings of the review screen: where the reviewer is, and how far the work has come."""

from rich.text import Text

from cuebook.cli.render.evidence import one_line
from cuebook.cli.review.cursor import Cursor
from cuebook.lexicon.curation.review import ReviewSession

_BAR = 10


def screen_title(session: ReviewSession, width: int) -> Text:
    """The lexicon and corpus, and how much of the lexicon is decided."""
    whole = session.progress_of(None)
    filled = _BAR * whole.decided // max(whole.entries, 1)
    right = Text.assemble(
        ("━" * filled, "green"),
        ("━" * (_BAR - filled), "dim"),
        f" {whole.decided:,} of {whole.entries:,} decided",
        f"; cues {whole.cues_decided:,} of {whole.cues:,}" * bool(whole.cues),
    )
    room = max(width - right.cell_len - 1, 0)
    left = Text.assemble((one_line(session.lexicon.name), "bold"))
    if session.findings:
        corpus = one_line(session.findings.concordance.corpus.name)
        for part in (f"  {corpus}", ", training split"):
            if left.cell_len + len(part) > room:
                break
            left.append(part)
    left.truncate(room, overflow="ellipsis", pad=True)
    return Text.assemble(left, " ", right)


def queue_title(session: ReviewSession, cursor: Cursor) -> str:
    """The place in the queue, and the progress of the role shown or else of the entry's."""
    role = cursor.role or cursor.entry.roles[0]
    progress = session.progress_of(role)
    covered = "" if progress.coverage is None else f", {progress.coverage:.0%} covered"
    done = f"{progress.decided:,} of {progress.entries:,} decided{covered}"
    place = f"{cursor.position + 1:,} of {len(cursor.shown):,}"
    return f"{role} only, {place} · {done}" if cursor.role else f"Queue {place} · {role}: {done}"


def entry_title(cursor: Cursor, quoted: int) -> str:
    """The headword, and the number of the head's sentences that have those very words."""
    kind = "Cue" if cursor.entry.is_cue else "Entry"
    title = f"{kind if cursor.member is None else 'A pattern of'}: {cursor.entry.headword}"
    return title + f" · {quoted:,} in these words" * bool(quoted)
