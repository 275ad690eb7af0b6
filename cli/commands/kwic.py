"""`cuebook kwic`: concordance lines from a corpus's training split."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from cuebook.cli.app import app, example
from cuebook.cli.context import reading
from cuebook.cli.options.common import CorpusArgument, JsonFlag
from cuebook.cli.render.evidence import aligned, line_label, note_seen, one_line
from cuebook.cli.render.output import print_json, tell, warn
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.lexicon.matching.concordance import Line

_WIDEST_NAME = 24
_PIPE_WIDTH = 120
_LEAST_CONTEXT = 30


@app.command(
    epilog=example(
        'cuebook kwic papers "in this @PAPER"',
        'cuebook kwic papers "we ~show" --lexicon cues --only-gold --sort right',
    )
)
def kwic(
    context: typer.Context,
    corpus: CorpusArgument,
    pattern: Annotated[str, typer.Argument(metavar="PATTERN", help="Any pattern, in quotes.")],
    name: Annotated[
        str | None,
        typer.Option(
            "--lexicon",
            metavar="LEXICON",
            help="The lexicon that you are working on: its word classes are used, and it records "
            "the documents as seen.",
        ),
    ] = None,
    roles: Annotated[
        list[str] | None,
        typer.Option("--role", metavar="ROLE", help="Only sentences with this role."),
    ] = None,
    gold: Annotated[
        bool | None,
        typer.Option("--only-gold/--not-gold", help="Only gold sentences, or only others."),
    ] = None,
    sort: Annotated[
        Literal["text", "left", "right", "match"],
        typer.Option("--sort", help="By place in the text, or by the words on one side."),
    ] = "text",
    limit: Annotated[
        int | None,
        typer.Option("--limit", metavar="N", min=1, help="At most N lines, spread over documents."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a pattern in context, in aligned lines from the training split."""
    from cuebook.lexicon.curation.evidence import consult
    from cuebook.lexicon.matching.rates import singles_out_gold
    from cuebook.lexicon.patterns import parse_pattern
    from cuebook.lexicon.store.lexicons import get_lexicon

    used = parse_pattern(pattern).class_names()
    with reading(context) as db:
        consultation = consult(db, corpus, None if name is None else get_lexicon(db, name))
    concordance = consultation.concordance
    wanted = {concordance.corpus.scheme.parse_role(role) for role in roles or ()}
    for undefined in sorted(used - concordance.word_classes.keys()):
        remedy = f"in {name}" if name else "by default; name a lexicon that has it with --lexicon"
        warn(f"@{undefined} matches nothing, since it is not defined {remedy}")
    hits = [
        hit
        for hit in concordance.hits(pattern)
        if gold in (None, (sentence := concordance.sentences[hit.sentence]).gold)
        if not wanted or wanted.intersection(sentence.roles)
    ]
    note_seen(context, consultation)
    shown = concordance.sorted(concordance.spread(hits)[:limit], sort)
    lines = list(map(concordance.line, shown))
    marks_gold = singles_out_gold(concordance.totals)
    if as_json:
        print_json(list(map(_line_json, lines)))
    else:
        _print_lines(lines, marks_gold)
    counts, documents = concordance.evidence(hits), concordance.totals.documents
    tell(
        (f"{len(lines):,} of " if len(lines) < len(hits) else "")
        + f"{counted(len(hits), 'match', 'matches')} in {counted(counts.sentences, 'sentence')}"
        + (f" ({counts.gold:,} gold, marked *)" if marks_gold and hits else "")
        + f" in {counts.documents:,} of {counted(documents, 'training document')}"
    )


def _line_json(line: Line) -> dict[str, Any]:
    return {
        "document": line.document,
        "sentence": line.number,
        "text": line.sentence.text,
        "start": line.start,
        "end": line.end,
        "match": line.match,
        "gold": line.sentence.gold,
        "roles": line.sentence.roles,
    }


def _print_lines(lines: Sequence[Line], marks_gold: bool) -> None:
    from rich.cells import cell_len, set_cell_size
    from rich.console import Console
    from rich.text import Text

    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPE_WIDTH
    places = [f"{one_line(line.document)[-_WIDEST_NAME:]}:{line.number}" for line in lines]
    labels = [line_label(line, marks_gold) for line in lines]
    wide = [max(map(cell_len, column), default=0) for column in (places, labels)]
    wide[1] = min(wide[1], width // 6)
    room = max(width - sum(wide) - 3, _LEAST_CONTEXT)
    before = min(max((cell_len(line.left) for line in lines), default=0), 2 * room // 5)
    console = Console(soft_wrap=True)
    for line, place, label in zip(lines, places, labels, strict=True):
        row = Text.assemble(
            (set_cell_size(place, wide[0] + 1), "dim"),
            (set_cell_size(label, wide[1]) + "  ", "green"),
            aligned(line, before, room - before, "bold yellow"),
        )
        console.print(row) if console.is_terminal else print(row.plain)
