"""`cuebook lexicon create`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import example, lexicon_app
from cuebook.cli.context import writing
from cuebook.cli.options.common import JsonFlag, LanguageOption, LexiconArgument
from cuebook.cli.render.lexicons import describe_settings, lexicon_json
from cuebook.cli.render.output import print_json, say

if TYPE_CHECKING:
    from cuebook.lexicon.phrases import QualityMeaning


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
    from cuebook.lexicon.store import lexicons
    from cuebook.lexicon.store.documents import corpora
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
            lexicon = lexicons.create_lexicon(
                db, name, scheme=info.scheme, language=info.language, quality_meaning=meaning
            )
        summary = lexicon_json(db, lexicon)
    if as_json:
        print_json(summary)
    else:
        say(f"Created {name}. {describe_settings(lexicon)}")
