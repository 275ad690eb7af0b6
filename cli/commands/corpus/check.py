"""`cuebook corpus check`."""

from dataclasses import asdict
from typing import Annotated

import typer

from cuebook.cli.app import corpus_app, example
from cuebook.cli.context import reading
from cuebook.cli.options.common import CorpusArgument, JsonFlag
from cuebook.cli.render.output import print_json, print_table, say
from cuebook.workflows.results import counted

_SHOWN_PER_CODE = 12


@corpus_app.command("check", epilog=example("cuebook corpus check papers --strict"))
def check(
    context: typer.Context,
    name: CorpusArgument,
    strict: Annotated[bool, typer.Option("--strict", help="Exit 1 on advice too.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Report rare labels, labels that look alike, duplicates and damaged text."""
    from cuebook.corpus.checks import check_corpus
    from cuebook.lexicon.store.documents.corpora import load_corpus

    with reading(context) as db:
        corpus = load_corpus(db, name)
    findings = check_corpus(corpus)
    if as_json:
        print_json([asdict(finding) for finding in findings])
    elif findings:
        rows = []
        for code in dict.fromkeys(finding.code for finding in findings):
            alike = [finding for finding in findings if finding.code == code]
            for finding in alike[:_SHOWN_PER_CODE]:
                names = ", ".join(finding.documents[:3]) + ", ..." * (len(finding.documents) > 3)
                rows.append((finding.level, code, finding.message, names))
            if rest := alike[_SHOWN_PER_CODE:]:
                rows.append((rest[0].level, code, f"{len(rest):,} more; --json lists all", ""))
        print_table(("Level", "Code", "Finding", "Documents"), rows)
    else:
        say(f"No problems in {counted(len(corpus.documents), 'document')}.")
    if any(strict or finding.level == "fault" for finding in findings):
        raise typer.Exit(1)
