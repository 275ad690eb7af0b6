"""`cuebook status`."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import typer

from cuebook.cli.app import app, example
from cuebook.cli.context import reading, resolve_snapshot
from cuebook.cli.options.common import JsonFlag, LexiconArgument
from cuebook.cli.render.diffs import diff_json, print_diff
from cuebook.cli.render.output import print_json, say, tell
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    pass


_STATUS_LINES = 40


@app.command("status", epilog=example("cuebook status papers"))
def status(context: typer.Context, name: LexiconArgument, as_json: JsonFlag = False) -> None:
    """Show what the next snapshot would change, and how many candidates are waiting."""
    from cuebook.lexicon.diffs import diff_snapshots
    from cuebook.lexicon.store import lexicons, phrases, snapshots

    with reading(context) as db:
        lexicon = lexicons.get_lexicon(db, name)
        now = snapshots.working_snapshot(db, lexicon)
        statuses = phrases.tally_phrases(db, lexicon, "status")
        made = snapshots.list_snapshots(db, lexicon)
        last = resolve_snapshot(context, made[-1].ref, db) if made else None
    diff = diff_snapshots(last or replace(now, phrases=(), seen=()), now)
    accepted, waiting, rejected = (
        statuses.get(each, 0) for each in ("accepted", "candidate", "rejected")
    )
    if as_json:
        counts = {"accepted": accepted, "candidates": waiting, "rejected": rejected}
        print_json({"lexicon": name, "snapshot": last and last.ref, **counts, **diff_json(diff)})
        return
    say(f"{name}: {accepted:,} accepted, {counted(waiting, 'candidate')}, {rejected:,} rejected")
    print_diff(diff, f"Since {last.ref}" if last else "No snapshot yet", _STATUS_LINES)
    if last and len(diff.phrases) + len(diff.entries) > _STATUS_LINES:
        tell(f"`cuebook snapshot diff {last.ref} {name}` lists them all")
