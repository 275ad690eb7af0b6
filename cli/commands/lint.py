"""`cuebook lint`: checking a lexicon, by hand or in CI."""

from typing import Annotated

import typer

from cuebook.cli.app import app, example
from cuebook.cli.context import reading
from cuebook.cli.options.common import JsonFlag, LexiconArgument
from cuebook.cli.render.evidence import EvidenceOption, note_seen
from cuebook.cli.render.output import print_json, say, tell, warn
from cuebook.workflows.results import counted


@app.command(epilog=example("cuebook lint cues", "cuebook lint cues --corpus papers --ignore L007"))
def lint(
    context: typer.Context,
    name: LexiconArgument,
    corpus: EvidenceOption = None,
    ignore: Annotated[
        list[str] | None,
        typer.Option("--ignore", metavar="CODE", help="Leave out a code, or several with commas."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Check a lexicon. The exit status is 1 if there is a fault, and 0 for mere advice.

    \b
    L001 duplicate              L005 quality contradicted
    L002 cannot match           L006 class contradicted
    L003 undefined word class   L007 absent from the corpus (advice)
    L004 conflicting classes    L008 foreign syntax (advice)
    """
    from cuebook.acquisition.corpus_lint import EVIDENCE_CODES, lint_lexicon, unchecked
    from cuebook.lexicon.curation.evidence import consult, usual_corpus
    from cuebook.lexicon.lint import CODES
    from cuebook.lexicon.store.lexicons import get_lexicon, load_word_classes
    from cuebook.lexicon.store.phrases import list_phrases

    ignored = {code.strip().upper() for each in ignore or () for code in each.split(",")}
    if unknown := sorted(ignored - CODES.keys()):
        problem = f"{unknown[0]!r} is no code; use one of {', '.join(CODES)}"
        raise typer.BadParameter(problem, param_hint="--ignore")
    with reading(context) as db:
        lexicon = get_lexicon(db, name)
        phrases = [s.phrase for s in list_phrases(db, lexicon) if s.phrase.status != "rejected"]
        word_classes = load_word_classes(db, lexicon)
        corpus = corpus or usual_corpus(db, lexicon)
        consultation = consult(db, corpus, lexicon) if corpus else None
    concordance = consultation.concordance if consultation else None
    scheme, meaning = lexicon.scheme, lexicon.quality_meaning
    found = lint_lexicon(
        phrases,
        word_classes=word_classes,
        scheme=scheme,
        language=lexicon.language,
        meaning=meaning,
        concordance=concordance,
    )
    findings = [each for each in found if each.code not in ignored]
    if consultation:
        for reason in unchecked(consultation.concordance, scheme, meaning):
            warn(reason)
        if any(each.code in EVIDENCE_CODES for each in findings):
            note_seen(context, consultation)
    else:
        tell("no corpus, so L005 to L007 were not checked; name one with --corpus")
    faults = sum(each.level == "fault" for each in findings)
    if as_json:
        print_json(
            [
                {"code": f.code, "level": f.level, "patterns": f.patterns, "message": f.message}
                for f in findings
            ]
        )
    else:
        for each in findings:
            say(f'{each.code} {each.level:<6} "{each.patterns[0]}": {each.message}')
        advice = counted(len(findings) - faults, "piece of advice", "pieces of advice")
        say(f"{counted(len(phrases), 'phrase')} checked: {counted(faults, 'fault')}, {advice}")
    if faults:
        raise typer.Exit(1)
