"""`cuebook corpus distinct`."""

from typing import Annotated

import typer

from cuebook.cli.app import corpus_app, example
from cuebook.cli.context import open_store
from cuebook.cli.options.common import CorpusArgument, JsonFlag
from cuebook.cli.render.output import print_json, say


@corpus_app.command(
    "distinct",
    epilog=example(
        "cuebook corpus distinct trials follow-up",
        "cuebook corpus distinct trials follow-up --reset",
    ),
)
def distinct(
    context: typer.Context,
    name: CorpusArgument,
    documents: Annotated[list[str], typer.Argument(metavar="DOCUMENT...", help="Their names.")],
    reset: Annotated[bool, typer.Option("--reset", help="Let Cuebook judge them again.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Declare that documents which were taken for copies are different texts.

    One that was left out returns to training. The store records who decided it.
    """
    from cuebook.workflows.documents import declare_distinct

    done = declare_distinct(open_store(context), name, documents, reset=reset)
    if as_json:
        print_json({"changed": done.changed, "returned": done.returned, "left_out": done.left_out})
        return
    say("Recorded." if done.changed else "Nothing changed.")
    if done.returned:
        say(f"Back in training: {', '.join(done.returned)}")
    if done.left_out:
        say(f"Left out of training: {', '.join(done.left_out)}")
