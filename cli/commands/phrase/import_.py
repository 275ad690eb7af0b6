"""`cuebook phrase import`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from cuebook.cli.app import example, phrase_app
from cuebook.cli.context import open_store
from cuebook.cli.options.common import JsonFlag, LexiconArgument
from cuebook.cli.options.reading import EncodingOption, tell_repairs
from cuebook.cli.render.changes import DryRunFlag
from cuebook.cli.render.output import print_json, say, tell, warn
from cuebook.corpus.errors import RefusedError

if TYPE_CHECKING:
    from cuebook.lexicon.curation.importing import Difference, ImportPlan


_KEPT_SHOWN = 10


def _column_option(part: str, holds: str) -> Any:
    told = f"The header of the column with {holds}, or its number if there are no headers."
    return typer.Option(f"--{part}-column", metavar="NAME", help=told)


@phrase_app.command(
    "import",
    epilog=example(
        "cuebook phrase import papers phrases.xlsx --dry-run",
        "cuebook phrase import papers one-a-line.txt --quality 1",
        "cuebook phrase import hedges hedges.dic --quality 1",
    ),
)
def import_phrases(
    context: typer.Context,
    name: LexiconArgument,
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="A table, a plain list, a LIWC .dic or a quanteda .yml file."
        ),
    ],
    quality: Annotated[
        int | None,
        typer.Option("--quality", metavar="Q", min=-1, max=3, help="For new phrases with none."),
    ] = None,
    prefer: Annotated[
        Literal["ours", "theirs"] | None,
        typer.Option("--prefer", help="Settle every conflict for the lexicon or the file."),
    ] = None,
    skip_invalid: Annotated[
        bool, typer.Option("--skip-invalid", help="Import the good rows even if some are bad.")
    ] = False,
    phrase_column: Annotated[str | None, _column_option("phrase", "phrases")] = None,
    quality_column: Annotated[str | None, _column_option("quality", "qualities")] = None,
    class_column: Annotated[str | None, _column_option("class", "classes or categories")] = None,
    scheme: Annotated[
        str | None,
        typer.Option(
            "--scheme",
            metavar="NAME_OR_FILE",
            help="A scheme, or a mapping of the file's categories to roles.",
        ),
    ] = None,
    encoding: EncodingOption = None,
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Add and update phrases from a file, creating the lexicon if need be.

    A table has the columns pattern (or phrase) and quality, and optionally class, status and note.
    The categories of a dictionary become classes, and a wildcard such as suggest* a prefix. No
    phrase is removed. New phrases count as of unknown origin.
    """
    from cuebook.workflows.curating.importing import import_phrase_file

    named = {"pattern": phrase_column, "quality": quality_column, "class": class_column}
    result = import_phrase_file(
        open_store(context),
        name,
        file,
        quality=quality,
        prefer=prefer,
        skip_invalid=skip_invalid,
        columns={column: header for column, header in named.items() if header},
        scheme=scheme,
        encoding=encoding,
        dry_run=dry_run,
    )
    plan = result.plan
    tell_repairs(result.repairs)
    tell_repairs(plan.repairs)
    _tell_plan(plan, name, prefer)
    if as_json:
        written = not dry_run and not result.refusal
        print_json({**_plan_json(plan), "dry_run": dry_run, "written": written})
    if result.refusal:
        raise RefusedError(f"nothing was imported; {result.refusal}")
    if not as_json:
        skipped = f", {len(plan.invalid):,} skipped" if plan.invalid else ""
        say(
            f"{'Would import' if dry_run else 'Imported'} into {name}: {len(plan.added):,} added, "
            f"{len(plan.updated):,} changed, {plan.unchanged:,} unchanged{skipped}"
        )


def _plan_json(plan: ImportPlan) -> dict[str, Any]:
    def listed(rows: Sequence[Any]) -> list[dict[str, Any]]:
        return [{key: v for key, v in asdict(row).items() if key != "place"} for row in rows]

    return {
        "added": len(plan.added),
        "changed": len(plan.updated),
        "unchanged": plan.unchanged,
        "skipped": len(plan.invalid),
        "invalid": listed(plan.invalid),
        "conflicts": listed(plan.conflicts),
        "kept": listed(plan.kept),
    }


def _tell_plan(plan: ImportPlan, name: str, prefer: str | None) -> None:
    from cuebook.lexicon.patterns import syntax_hints

    def described(d: Difference) -> str:
        return (
            f'{d.place}: "{d.pattern}" has {d.field} {d.lexicon!r} in {name} '
            f"and {d.file!r} in the file"
        )

    for row in plan.invalid:
        tell(f"{row.place}: {row.message}")
    if any("is no class" in row.message for row in plan.invalid):
        tell(
            f"for other classes, first run `cuebook lexicon create {name}` with a scheme or corpus"
            if plan.creates
            else "map other classes in a file given to --scheme, or import into a new lexicon"
        )
    elif plan.creates and plan.scheme.name == name and plan.added:
        tell(f"note: the roles of {name} are {', '.join(plan.scheme.roles)}")
    fate = {None: "conflict", "ours": "kept", "theirs": "overwritten"}[prefer]
    for difference in plan.conflicts:
        tell(f"{fate}: {described(difference)}")
    for difference in plan.kept[:_KEPT_SHOWN]:
        tell(f"kept: {described(difference)}")
    if rest := plan.kept[_KEPT_SHOWN:]:
        tell(f"kept: {len(rest):,} more; --json lists all")
    hints = [(p.pattern, hint) for p in plan.added for hint in syntax_hints(p.pattern)]
    for pattern, hint in hints[:_KEPT_SHOWN]:
        warn(f'"{pattern}": {hint}')
    for word_class in plan.undefined:
        warn(f"{name} does not define @{word_class}, which matches nothing until it does")
