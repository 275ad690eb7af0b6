"""Evidence as commands fetch and show it: counts, rates and concordance lines."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuebook.cli.context import command_name, open_store
from cuebook.cli.render.output import percent, plain, tell

if TYPE_CHECKING:
    from rich.text import Text

    from cuebook.lexicon.curation.evidence import Consultation
    from cuebook.lexicon.matching.concordance import Line
    from cuebook.lexicon.matching.rates import Rate
    from cuebook.lexicon.phrases import Evidence

EvidenceOption = Annotated[
    str | None,
    typer.Option(
        "--corpus",
        metavar="CORPUS",
        help="The corpus whose training split is the evidence. Default: the latest run's.",
    ),
]


def note_seen(context: typer.Context, consultation: Consultation) -> None:
    """Record what is about to be shown as having fed the lexicon, and say so if that is new."""
    from cuebook.workflows.curating.evidence import record_consultation

    for note in record_consultation(open_store(context), consultation, command_name(context)):
        tell(note)


def counts_json(evidence: Evidence) -> dict[str, Any]:
    return {
        "sentences": evidence.sentences,
        "documents": evidence.documents,
        "gold": evidence.gold,
        "roles": dict(evidence.roles),
    }


def rate_json(rate: Rate | None) -> dict[str, float] | None:
    return None if rate is None else {"value": rate.value, "low": rate.low, "high": rate.high}


def rate_text(rate: Rate) -> str:
    return f"{percent(rate.value)}% (95% interval {percent(rate.low)} to {percent(rate.high)})"


def share(count: float) -> str:
    """A count of sentences, some of which may be divided between roles."""
    return f"{count:,.1f}".removesuffix(".0")


def one_line(text: str) -> str:
    return plain(re.sub(r"\s+", " ", text))


def line_label(line: Line, mark_gold: bool) -> str:
    """The sentence's roles, after a star if it is gold."""
    return "*" * (mark_gold and line.sentence.gold) + one_line(";".join(line.sentence.roles))


def aligned(line: Line, before: int, after: int, style: str = "bold") -> Text:
    """The line with its match starting at column `before`, and `after` columns from there on."""
    from rich.cells import cell_len
    from rich.text import Text

    left = one_line(line.left)
    if cell_len(left) > before:
        left = left[-before:] if before else ""
        while left and cell_len(left) >= before:
            left = left[1:]
        left = "…"[:before] + left
    rest = Text.assemble((one_line(line.match), style), one_line(line.right))
    rest.truncate(after, overflow="ellipsis")
    return Text.assemble(" " * (before - cell_len(left)), left, rest)
