"""`cuebook snapshot import`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import example, snapshot_app
from cuebook.cli.context import (
    writing,
)
from cuebook.cli.options.common import JsonFlag
from cuebook.cli.render.lexicons import bundle_json, bundle_summary
from cuebook.cli.render.output import print_json, say

if TYPE_CHECKING:
    pass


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
        print_json({**bundle_json(snapshot), "imported": added})
    else:
        done = f"Imported {bundled.ref} as" if added else "Already had it as"
        say(f"{done} {snapshot.ref}: {bundle_summary(snapshot)}")
