"""`cuebook phrase import` and `export`, and `cuebook snapshot import` and `export`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from cuebook.cli.app import example, phrase_app, snapshot_app
from cuebook.cli.context import (
    open_store,
    reading,
    refuse_store,
    resolve_snapshot,
    short_hash,
    writing,
)
from cuebook.cli.options.common import JsonFlag, LexiconArgument, SnapshotArgument
from cuebook.cli.options.reading import EncodingOption, tell_repairs
from cuebook.cli.render.changes import DryRunFlag
from cuebook.cli.render.output import print_json, say, tell, warn
from cuebook.corpus.errors import RefusedError
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.lexicon.curation.importing import Difference, ImportPlan
    from cuebook.lexicon.phrases import Phrase
    from cuebook.lexicon.snapshots import Snapshot
    from cuebook.lexicon.store.db.transactions import Transaction

_KEPT_SHOWN = 10


@phrase_app.command(
    "import",
    epilog=example(
        "cuebook phrase import papers phrases.xlsx --dry-run",
        "cuebook phrase import papers one-a-line.txt --quality 1",
    ),
)
def import_phrases(
    context: typer.Context,
    name: LexiconArgument,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="CSV, TSV, XLSX or JSON Lines.")],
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
    encoding: EncodingOption = None,
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Add and update phrases from a table, creating the lexicon if need be.

    The columns are pattern (or phrase) and quality, and optionally class, status and note. No
    phrase is removed. New phrases count as of unknown origin.
    """
    from cuebook.corpus.io.repairs import Repairs
    from cuebook.lexicon.curation import importing
    from cuebook.lexicon.exchange.phrase_tables import read_phrase_table
    from cuebook.lexicon.store.lexicons import find_lexicon
    from cuebook.lexicon.store.names import check_name

    check_name("lexicon", name)
    repairs = Repairs()
    table = read_phrase_table(file, repairs, quality, encoding)

    def planned(db: Transaction | None) -> ImportPlan:
        return importing.plan_import(db, name, table, quality, prefer == "theirs")

    def refusal(plan: ImportPlan) -> str:
        reasons = []
        if plan.invalid and not skip_invalid:
            reasons.append(
                f"correct {counted(len(plan.invalid), 'bad row')} or give --skip-invalid"
            )
        if plan.conflicts and prefer is None:
            conflicts = counted(len(plan.conflicts), "conflict")
            reasons.append(
                f"settle {conflicts} with --prefer ours (the lexicon) or theirs (the file)"
            )
        return "; ".join(reasons)

    def is_due(plan: ImportPlan) -> bool:
        return not dry_run and not refusal(plan) and bool(plan.added or plan.updated)

    # Where there is no store yet, the file is checked first, so that a refusal creates none.
    plan = None if open_store(context).exists() else planned(None)
    if plan is None or is_due(plan):
        with reading(context) if dry_run else writing(context) as db:
            if plan is None or find_lexicon(db, name):
                plan = planned(db)
            if is_due(plan):
                importing.apply_import(db, name, plan)
    tell_repairs(repairs)
    tell_repairs(plan.repairs)
    _tell_plan(plan, name, prefer)
    if as_json:
        written = not dry_run and not refusal(plan)
        print_json({**_plan_json(plan), "dry_run": dry_run, "written": written})
    if refusal(plan):
        raise RefusedError(f"nothing was imported; {refusal(plan)}")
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
    def described(d: Difference) -> str:
        return (
            f'{d.place}: "{d.pattern}" has {d.field} {d.lexicon!r} in {name} '
            f"and {d.file!r} in the file"
        )

    for row in plan.invalid:
        tell(f"{row.place}: {row.message}")
    if any("is no class" in row.message for row in plan.invalid) and plan.creates:
        tell(
            f"for other classes, first run `cuebook lexicon create {name}` with a scheme or corpus"
        )
    fate = {None: "conflict", "ours": "kept", "theirs": "overwritten"}[prefer]
    for difference in plan.conflicts:
        tell(f"{fate}: {described(difference)}")
    for difference in plan.kept[:_KEPT_SHOWN]:
        tell(f"kept: {described(difference)}")
    if rest := plan.kept[_KEPT_SHOWN:]:
        tell(f"kept: {len(rest):,} more; --json lists all")
    for word_class in plan.undefined:
        warn(f"{name} does not define @{word_class}, which matches nothing until it does")


@phrase_app.command(
    "export",
    epilog=example(
        "cuebook phrase export papers phrases.xlsx",
        "cuebook phrase export papers@latest patterns.jsonl --format spacy",
    ),
)
def export_phrases(
    context: typer.Context,
    source: Annotated[str, typer.Argument(metavar="LEXICON", help="A lexicon or a snapshot.")],
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A .csv, .tsv, .xlsx, .jsonl or .yml file.")
    ],
    format: Annotated[
        Literal["table", "spacy", "quanteda"] | None,
        typer.Option("--format", help="Default: quanteda for .yml and .yaml, otherwise a table."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write phrases as a table, as spaCy patterns or as a quanteda dictionary.

    A table holds every phrase and can be imported again. The others hold the accepted phrases.
    """
    from cuebook.lexicon.exchange.phrase_tables import write_phrases
    from cuebook.lexicon.exchange.quanteda_dictionary import write_quanteda_dictionary
    from cuebook.lexicon.exchange.spacy_patterns import write_spacy_patterns

    refuse_store(context, file)
    format = format or ("quanteda" if file.suffix.lower() in (".yml", ".yaml") else "table")
    snapshot, phrases = _phrases_of(context, source)
    if format == "table":
        exported = write_phrases(phrases, file)
    else:
        write = write_spacy_patterns if format == "spacy" else write_quanteda_dictionary
        exported = write(snapshot, file)
        if undecided := len(phrases) - len(snapshot.phrases):
            tell(f"{counted(undecided, 'phrase')} left out, as not accepted")
    tell(f"This format loses {exported.always_lost}.")
    for kind, patterns in sorted(exported.losses.patterns.items()):
        warn(f'{kind}: {counted(len(patterns), "phrase")}, such as "{patterns[0]}"')
    if as_json:
        counts = {"phrases": exported.phrases, "entries": exported.entries}
        losses = dict(sorted(exported.losses.patterns.items()))
        print_json({"file": str(file), "format": format, **counts, "losses": losses})
    else:
        entries = "" if format == "table" else f" as {counted(exported.entries, 'pattern')}"
        say(f"Wrote {counted(exported.phrases, 'phrase')}{entries} to {file}")


def _phrases_of(context: typer.Context, source: str) -> tuple[Snapshot, Sequence[Phrase]]:
    """The accepted phrases as a snapshot, and all the phrases."""
    from cuebook.lexicon.store import lexicons, phrases, snapshots

    if "@" in source:
        snapshot = resolve_snapshot(context, source)
        return snapshot, snapshot.phrases
    with reading(context) as db:
        lexicon = lexicons.get_lexicon(db, source)
        stored = phrases.list_phrases(db, lexicon)
        return snapshots.working_snapshot(db, lexicon), [each.phrase for each in stored]


@snapshot_app.command("export", epilog=example("cuebook snapshot export papers@3 papers.bundle"))
def export_snapshot(
    context: typer.Context,
    ref: SnapshotArgument,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="The bundle; gzipped if it ends in .gz.")
    ],
    as_json: JsonFlag = False,
) -> None:
    """Write a snapshot as one file, with its hash and its record of seen documents."""
    from cuebook.lexicon.exchange.bundles import write_bundle

    refuse_store(context, file)
    snapshot = resolve_snapshot(context, ref)
    write_bundle(snapshot, file)
    if as_json:
        print_json({**_bundle_json(snapshot), "file": str(file)})
    else:
        say(f"Wrote {snapshot.ref} to {file}: {_bundle_summary(snapshot)}")


@snapshot_app.command(
    "import", epilog=example("cuebook snapshot import papers.bundle --into theirs")
)
def import_snapshot(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A bundle.")],
    into: Annotated[
        str | None,
        typer.Option("--into", metavar="LEXICON", help="A new lexicon. Default: its own name."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Start a lexicon from a bundle, whose snapshot keeps its hash and seen documents."""
    from cuebook.lexicon.curation import importing
    from cuebook.lexicon.exchange.bundles import read_bundle
    from cuebook.lexicon.store.names import check_name

    bundled = read_bundle(file)
    name = bundled.lexicon if into is None else into
    check_name("lexicon", name)
    with writing(context) as db:
        snapshot, added = importing.import_snapshot(db, bundled, name)
    if as_json:
        print_json({**_bundle_json(snapshot), "imported": added})
    else:
        done = f"Imported {bundled.ref} as" if added else "Already had it as"
        say(f"{done} {snapshot.ref}: {_bundle_summary(snapshot)}")


def _bundle_json(snapshot: Snapshot) -> dict[str, Any]:
    return {
        "ref": snapshot.ref,
        "hash": snapshot.hash,
        "phrases": len(snapshot.phrases),
        "seen_documents": len(snapshot.seen),
    }


def _bundle_summary(snapshot: Snapshot) -> str:
    return (
        f"{counted(len(snapshot.phrases), 'phrase')}, "
        f"{counted(len(snapshot.seen), 'seen document')}, hash {short_hash(snapshot.hash)}"
    )
