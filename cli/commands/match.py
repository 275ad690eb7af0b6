"""`cuebook match`: a snapshot's phrases in a text."""

from __future__ import annotations

import re
from bisect import bisect_right
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import app, example
from cuebook.cli.context import resolve_snapshot
from cuebook.cli.options.common import JsonFlag, SnapshotArgument
from cuebook.cli.render.output import print_json, print_table, tell, warn

if TYPE_CHECKING:
    from cuebook.lexicon.matching.find import Occurrence


@app.command(
    epilog=example("cuebook match cues@latest paper.txt", "cuebook match cues@2 scan.txt --fuzzy")
)
def match(
    context: typer.Context,
    ref: SnapshotArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Plain text; - is stdin.")],
    overlapping: Annotated[
        bool, typer.Option("--all", help="List every match, not only the leftmost-longest.")
    ] = False,
    fuzzy: Annotated[
        bool, typer.Option("--fuzzy", help="Also find misspelt and OCR-damaged phrases.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Find a snapshot's phrases in a text."""
    from cuebook.corpus.errors import InputError
    from cuebook.corpus.io.files import decode, read_bytes
    from cuebook.corpus.io.repairs import Repairs
    from cuebook.lexicon.matching.find import spot_phrases

    snapshot = resolve_snapshot(context, ref)
    repairs = Repairs()
    data = read_bytes(file)
    if data.startswith(b"%PDF-"):
        raise InputError(f"{file}: this is a PDF; match reads plain text, and extract reads papers")
    text = decode(data, file, repairs)
    for line in repairs.lines():
        warn(line)
    found = spot_phrases(snapshot, text, overlapping=overlapping, fuzzy=fuzzy)
    rows = [_occurrence_json(each, fuzzy) for each in found]
    if as_json:
        print_json(rows)
    elif not rows:
        tell(f"no phrase of {snapshot.ref} occurs in the text")
    else:
        line_starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]
        print_table(
            ["line", *(key.replace("_", " ") for key in rows[0])],
            (
                [bisect_right(line_starts, each.start), *row.values()]
                for each, row in zip(found, rows, strict=True)
            ),
        )


def _occurrence_json(occurrence: Occurrence, fuzzy: bool) -> dict[str, object]:
    return {
        "start": occurrence.start,
        "end": occurrence.end,
        "text": occurrence.text,
        "pattern": occurrence.phrase.pattern,
        "quality": occurrence.phrase.quality,
        "class": occurrence.phrase.class_,
        **({"read_as": occurrence.read_as} if fuzzy else {}),
    }
