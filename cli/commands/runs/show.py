"""`cuebook runs show`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import typer

from cuebook.cli.app import example, runs_app
from cuebook.cli.context import reading, stamp_time
from cuebook.cli.options.common import JsonFlag, RunArgument
from cuebook.cli.render.output import print_json, print_table, say
from cuebook.cli.render.runs import run_json, state
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    pass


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
    say(f"Run {run.id} into {run.lexicon}, {state(run)}")
    say(f"By {run.stamp.author} at {stamp_time(run.stamp)}, with Cuebook {run.version}")
    say(f"Read {counted(run.documents, 'document')} of {run.corpus}")
    now = ", ".join(f"{count:,} {status}" for status, count in statuses.items())
    say(f"Proposed {counted(run.candidates, 'phrase')}; now {now or 'none is in the lexicon'}")
    say()
    settings = ((name, str(value)) for name, value in run.settings.items() if value is not None)
    print_table(["Setting", "Value"], settings)
