"""`cuebook runs withdraw`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import typer

from cuebook.cli.app import example, runs_app
from cuebook.cli.options.common import JsonFlag, RunArgument
from cuebook.cli.render.changes import DryRunFlag, changing
from cuebook.cli.render.output import tell
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    pass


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
