"""`cuebook word-class list`, `add` and `remove`."""

from typing import Annotated

import typer

from cuebook.cli.app import example, group
from cuebook.cli.context import reading
from cuebook.cli.options.common import JsonFlag, LexiconArgument
from cuebook.cli.render.changes import DryRunFlag, changing
from cuebook.cli.render.output import print_json, print_table

word_class_app = group("word-class", "List and edit the sets of words behind @NAME.")

NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="With or without its @.")]


@word_class_app.command("list", epilog=example("cuebook word-class list papers PAPER"))
def list_word_classes(
    context: typer.Context,
    name: LexiconArgument,
    only: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Only this class.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """List a lexicon's word classes, with how many accepted or candidate phrases use each."""
    from cuebook.lexicon.curation import word_classes
    from cuebook.lexicon.store import lexicons

    with reading(context) as db:
        lexicon = lexicons.get_lexicon(db, name)
        if only is None:
            held = lexicons.load_word_classes(db, lexicon)
        else:
            held = dict([word_classes.get_word_class(db, lexicon, only)])
        uses = word_classes.word_class_uses(db, lexicon)
    found = [(each, len(uses.get(each, ())), members) for each, members in held.items()]
    if as_json:
        print_json([{"name": n, "phrases": count, "members": m} for n, count, m in found])
    else:
        rows = ((f"@{each}", count, ", ".join(members)) for each, count, members in found)
        print_table(["Name", "Phrases", "Members"], rows)


@word_class_app.command(
    "add", epilog=example('cuebook word-class add papers PAPER memo "technical note" "~draft"')
)
def add_members(
    context: typer.Context,
    name: LexiconArgument,
    word_class: NameArgument,
    members: Annotated[
        list[str], typer.Argument(metavar="MEMBER...", help="Words, ~words or short phrases.")
    ],
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Add members to a word class, defining it if need be."""
    from cuebook.lexicon.curation import word_classes
    from cuebook.lexicon.store import lexicons

    with changing(context, as_json, dry_run) as (db, _):
        word_classes.add_members(db, lexicons.get_lexicon(db, name), word_class, members)


@word_class_app.command("remove", epilog=example("cuebook word-class remove papers PAPER memo"))
def remove_members(
    context: typer.Context,
    name: LexiconArgument,
    word_class: NameArgument,
    members: Annotated[
        list[str] | None, typer.Argument(metavar="[MEMBER]...", help="Default: the whole class.")
    ] = None,
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Remove members from a word class, or a class that no phrase uses."""
    from cuebook.lexicon.curation import word_classes
    from cuebook.lexicon.store import lexicons

    with changing(context, as_json, dry_run) as (db, _):
        word_classes.remove_members(db, lexicons.get_lexicon(db, name), word_class, members or ())
