"""`cuebook lexicon show`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import typer

from cuebook.cli.app import example, lexicon_app
from cuebook.cli.context import reading
from cuebook.cli.options.common import JsonFlag, LexiconArgument
from cuebook.cli.render.lexicons import describe_settings, lexicon_json
from cuebook.cli.render.output import print_json, print_table, say
from cuebook.cli.render.runs import print_runs, run_json
from cuebook.lexicon.origins import without_markers
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    pass


@lexicon_app.command("show", epilog=example("cuebook lexicon show papers"))
def show_lexicon(context: typer.Context, name: LexiconArgument, as_json: JsonFlag = False) -> None:
    """Show a lexicon's settings, classes, word classes and runs."""
    from cuebook.lexicon.store import lexicons, phrases, runs

    with reading(context) as db:
        lexicon = lexicons.get_lexicon(db, name)
        summary = lexicon_json(db, lexicon)
        accepted = phrases.PhraseFilter(statuses=["accepted"])
        tally = phrases.tally_phrases(db, lexicon, "class", accepted)
        word_classes = lexicons.load_word_classes(db, lexicon)
        seen = len(without_markers(lexicons.lexicon_seen(db, lexicon)))
        made = runs.list_runs(db, lexicon)
    classes = {class_: tally.get(class_, 0) for class_ in lexicon.scheme.classes}
    if as_json:
        details = {"seen_documents": seen, "classes": classes, "word_classes": word_classes}
        print_json({**summary, **details, "runs": [run_json(run) for run in made]})
        return
    say(
        f"{name}: {summary['accepted']:,} accepted, {counted(summary['candidates'], 'candidate')}, "
        f"{summary['rejected']:,} rejected; {counted(summary['snapshots'], 'snapshot')}"
    )
    say(describe_settings(lexicon))
    say(f"Fed by {counted(seen, 'document')}")
    if lexicon.parent:
        say(f"Derived from {lexicon.parent.ref}")
    if lexicon.merged:
        say(f"Merged with {', '.join(each.ref for each in lexicon.merged)}")
    say(f"Word classes: {' '.join(f'@{each}' for each in word_classes) or 'none'}")
    say()
    print_table(["Class", "Accepted"], classes.items())
    if made:
        say()
        print_runs(made)
