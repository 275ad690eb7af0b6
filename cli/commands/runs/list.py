"""`cuebook runs list`, `runs show` and `runs withdraw`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuebook.cli.app import example, group
from cuebook.cli.context import lexicon_listing, reading, stamp_json, stamp_time
from cuebook.cli.options.common import JsonFlag
from cuebook.cli.render.changes import DryRunFlag, changing
from cuebook.cli.render.output import print_json, print_table, say, tell
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.lexicon.store.runs import RunInfo

runs_app = group("runs", "List, repeat and withdraw past acquisitions.")

RunArgument = Annotated[int, typer.Argument(metavar="RUN", min=1, help="A run's number.")]


def run_json(run: RunInfo) -> dict[str, Any]:
    return {
        "run": run.id,
        "lexicon": run.lexicon,
        "corpus": run.corpus,
        "documents": run.documents,
        "candidates": run.candidates,
        "settings": run.settings,
        "cuebook_version": run.version,
        "state": _state(run),
        "change": run.stamp.changeset,
        **stamp_json(run.stamp),
    }


def print_runs(runs: Sequence[RunInfo]) -> None:
    print_table(
        ["Run", "Lexicon", "Corpus", "Documents", "Candidates", "When", "By", "State"],
        (
            (
                *(run.id, run.lexicon, run.corpus, run.documents, run.candidates),
                *(stamp_time(run.stamp), run.stamp.author, _state(run)),
            )
            for run in runs
        ),
    )


def _state(run: RunInfo) -> str:
    return "withdrawn" if run.withdrawn else "accepted" if run.accepted else "proposed"


@runs_app.command("list", epilog=example("cuebook runs list papers"))
def list_runs(
    context: typer.Context,
    name: Annotated[
        str | None, typer.Argument(metavar="[LEXICON]", help="Only this lexicon's.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """List runs, oldest first."""
    from cuebook.lexicon.store import runs

    found = lexicon_listing(context, name, runs.list_runs)
    if as_json:
        print_json([run_json(run) for run in found])
    else:
        print_runs(found)


@runs_app.command("show", epilog=example("cuebook runs show 1"))
def show_run(context: typer.Context, number: RunArgument, as_json: JsonFlag = False) -> None:
    """Show a run's settings and documents, and what has become of its candidates."""
    from cuebook.lexicon.store import lexicons, phrases, runs

    with reading(context) as db:
        run = runs.get_run(db, number)
        seen = runs.load_run(db, number).seen
        lexicon = lexicons.get_lexicon(db, run.lexicon)
        statuses = phrases.tally_phrases(db, lexicon, "status", phrases.PhraseFilter(run=number))
    if as_json:
        fingerprints = [{"name": each.name, "digest": each.digest} for each in seen]
        print_json({**run_json(run), "statuses": statuses, "fingerprints": fingerprints})
        return
    say(f"Run {run.id} into {run.lexicon}, {_state(run)}")
    say(f"By {run.stamp.author} at {stamp_time(run.stamp)}, with Cuebook {run.version}")
    say(f"Read {counted(run.documents, 'document')} of {run.corpus}")
    now = ", ".join(f"{count:,} {status}" for status, count in statuses.items())
    say(f"Proposed {counted(run.candidates, 'phrase')}; now {now or 'none is in the lexicon'}")
    say()
    settings = ((name, str(value)) for name, value in run.settings.items() if value is not None)
    print_table(["Setting", "Value"], settings)


@runs_app.command("withdraw", epilog=example("cuebook runs withdraw 2 --dry-run"))
def withdraw_run(
    context: typer.Context,
    number: RunArgument,
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Take a run back, and keep people's decisions.

    Phrases that only this run proposed are removed, unless a person has worked on them. Values
    that it replaced go back. Snapshots do not change.
    """
    from cuebook.lexicon.curation import withdraw

    with changing(context, as_json, dry_run) as (db, details):
        done = withdraw.withdraw_run(db, number)
        details.update(kept=done.kept, still_seen=done.still_seen)
    if done.kept:
        tell(f"kept {counted(done.kept, 'phrase')} of this run that people have worked on")
    if done.still_seen:
        tell(
            f"still counted as seen: {counted(done.still_seen, 'document')} of this run, "
            "which another run read or which may have guided a person"
        )
