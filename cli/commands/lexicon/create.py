"""`cuebook lexicon create`, `lexicon list` and `lexicon show`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuebook.cli.app import example, group
from cuebook.cli.commands.runs.list import print_runs, run_json
from cuebook.cli.context import listing, reading, writing
from cuebook.cli.options.common import JsonFlag, LanguageOption, LexiconArgument
from cuebook.cli.render.output import print_json, print_table, say
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.lexicon.phrases import QualityMeaning
    from cuebook.lexicon.snapshots import Snapshot
    from cuebook.lexicon.store.db.transactions import Transaction
    from cuebook.lexicon.store.lexicons import Lexicon

lexicon_app = group("lexicon", "Create, inspect, fork and merge lexicons.")

_QUALITY_MEANINGS = {
    "gold": "how likely a sentence is to be gold",
    "class": "how reliably a phrase signals its class",
}


def describe_settings(source: Lexicon | Snapshot) -> str:
    return (
        f"Scheme {source.scheme.name}, language {source.language}; "
        f"quality grades {_QUALITY_MEANINGS[source.quality_meaning]}"
    )


def lexicon_json(db: Transaction, lexicon: Lexicon) -> dict[str, Any]:
    from cuebook.lexicon.store.phrases import tally_phrases
    from cuebook.lexicon.store.snapshots import list_snapshots

    statuses = tally_phrases(db, lexicon, "status")
    return {
        "name": lexicon.name,
        "scheme": lexicon.scheme.name,
        "language": lexicon.language,
        "quality_meaning": lexicon.quality_meaning,
        "parent": lexicon.parent and lexicon.parent.ref,
        "merged": [each.ref for each in lexicon.merged],
        "phrases": sum(statuses.values()),
        "accepted": statuses.get("accepted", 0),
        "candidates": statuses.get("candidate", 0),
        "rejected": statuses.get("rejected", 0),
        "snapshots": len(list_snapshots(db, lexicon)),
    }


@lexicon_app.command(
    "create",
    epilog=example(
        "cuebook lexicon create aufsaetze --language de",
        "cuebook lexicon create rulings --corpus judgments",
    ),
)
def create_lexicon(
    context: typer.Context,
    name: LexiconArgument,
    scheme: Annotated[
        str | None,
        typer.Option("--scheme", metavar="NAME_OR_FILE", help="The scheme. Default: teufel."),
    ] = None,
    language: LanguageOption = "en",
    corpus: Annotated[
        str | None,
        typer.Option(
            "--corpus", metavar="CORPUS", help="Take the scheme and language of a corpus."
        ),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Start an empty lexicon under a scheme or language of your choice.

    For the defaults there is no need: a lexicon is created with its first phrase or run.
    """
    from cuebook.corpus.labels.scheme_files import load_scheme
    from cuebook.corpus.text.languages import check_language
    from cuebook.lexicon.store import corpora, lexicons
    from cuebook.lexicon.store.names import check_name

    language = check_language(language)
    if corpus is not None and (scheme or language != "en"):
        raise typer.BadParameter("it sets the scheme and language itself", param_hint="--corpus")
    chosen = load_scheme(scheme).scheme if scheme else None
    check_name("lexicon", name)
    with writing(context, create=corpus is None) as db:
        if corpus is None:
            lexicon = lexicons.create_lexicon(db, name, chosen, language)
        else:
            info = corpora.corpus_info(db, corpus)
            has_gold = any(document.gold for document in info.documents)
            meaning: QualityMeaning = "gold" if has_gold else "class"
            lexicon = lexicons.create_lexicon(db, name, info.scheme, info.language, meaning)
        summary = lexicon_json(db, lexicon)
    if as_json:
        print_json(summary)
    else:
        say(f"Created {name}. {describe_settings(lexicon)}")


@lexicon_app.command("list", epilog=example("cuebook lexicon list"))
def list_lexicons(context: typer.Context, as_json: JsonFlag = False) -> None:
    """List the lexicons in the store."""
    from cuebook.lexicon.store import lexicons

    found = listing(
        context, lambda db: [lexicon_json(db, each) for each in lexicons.list_lexicons(db)]
    )
    if as_json:
        print_json(found)
    else:
        keys = ("name", "scheme", "language", "accepted", "candidates", "rejected", "snapshots")
        print_table([key.title() for key in keys], ([row[key] for key in keys] for row in found))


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
        seen = len(lexicons.lexicon_seen(db, lexicon))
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
