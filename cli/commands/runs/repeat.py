"""`cuebook runs repeat`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import typer

from cuebook.cli.app import example, runs_app
from cuebook.cli.context import open_store, short_hash
from cuebook.cli.options.common import JsonFlag, RunArgument
from cuebook.cli.options.sources import tell_read
from cuebook.cli.render.output import print_json, progress_bar, say, warn_of
from cuebook.corpus.errors import RefusedError
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    pass


@runs_app.command("repeat", epilog=example("cuebook runs repeat 1"))
def repeat_run(context: typer.Context, number: RunArgument, as_json: JsonFlag = False) -> None:
    """Do a run again from its record, and check that it gives the same hash. Nothing is written.

    The hash is that of a snapshot of the run's candidates. Exits with status 1 if the hash
    differs, or if the inputs have changed, and then says how.
    """
    from cuebook.workflows.acquiring import repeat

    with progress_bar() as progress:
        found = repeat.repeat_run(open_store(context), number, on_read=tell_read, progress=progress)
    warn_of(found.caveats)
    before, after = found.recorded_hash, found.hash
    if as_json:
        print_json({"run": number, "same": before == after, "hash": after, "recorded": before})
    if before != after:
        raise RefusedError(
            f"run {number} gave {short_hash(before)} and now gives {short_hash(after)}, although "
            f"its inputs are the same{found.versions}"
        )
    if not as_json:
        candidates = counted(len(found.run.candidates), "candidate")
        say(f"Run {number} gives the same {candidates} again, with the hash {after}")
