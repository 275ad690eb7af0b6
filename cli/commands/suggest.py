"""`cuebook suggest`: what a lexicon still misses, and phrases for it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuebook.cli.app import app, example
from cuebook.cli.context import reading
from cuebook.cli.options.common import JsonFlag, LexiconArgument
from cuebook.cli.render.evidence import EvidenceOption, counts_json, note_seen, one_line, share
from cuebook.cli.render.output import print_json, progress_bar, say, tell
from cuebook.corpus.errors import RefusedError
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.acquisition.suggestions import Miss, Suggestion
    from cuebook.corpus.labels.schemes import Scheme


@app.command(epilog=example("cuebook suggest cues", "cuebook suggest cues --min-quality 2"))
def suggest(
    context: typer.Context,
    name: LexiconArgument,
    corpus: EvidenceOption = None,
    limit: Annotated[
        int, typer.Option("--limit", metavar="N", min=1, help="The most sentences to list.")
    ] = 20,
    min_quality: Annotated[
        int,
        typer.Option(
            "--min-quality", metavar="Q", min=1, max=3, help="The least quality that covers."
        ),
    ] = 1,
    as_json: JsonFlag = False,
) -> None:
    """List gold sentences that no accepted phrase covers, with phrases that would.

    In a corpus without gold, every labelled sentence needs a phrase of its role.
    """
    from cuebook.acquisition import suggestions as suggesting
    from cuebook.lexicon.curation.evidence import consult, usual_corpus
    from cuebook.lexicon.matching.rates import singles_out_gold
    from cuebook.lexicon.store.lexicons import get_lexicon
    from cuebook.lexicon.store.phrases import list_phrases

    with reading(context) as db:
        lexicon = get_lexicon(db, name)
        if not (corpus := corpus or usual_corpus(db, lexicon)):
            raise RefusedError(f"no run has fed {name}, so name its corpus with --corpus")
        consultation = consult(db, corpus, lexicon)
        phrases = [stored.phrase for stored in list_phrases(db, lexicon)]
    concordance = consultation.concordance
    with progress_bar() as progress:
        found = suggesting.suggest(
            phrases,
            concordance,
            scheme=lexicon.scheme,
            limit=limit,
            min_quality=min_quality,
            progress=progress,
        )
    note_seen(context, consultation)
    if as_json:
        misses = list(map(_miss_json, found.misses))
        print_json({"sentences": found.wanted, "uncovered": found.missed, "entries": misses})
        return
    by_gold = singles_out_gold(concordance.totals)
    kind = "gold" if by_gold else "labelled"
    say(
        f"{name} leaves {found.missed:,} of {counted(found.wanted, f'{kind} sentence')} uncovered "
        f"in the training split of {corpus}."
    )
    for miss in found.misses:
        say()
        say(one_line(f"{miss.document}:{miss.number} {';'.join(miss.sentence.roles)}").rstrip())
        say(one_line(miss.sentence.text))
        width = max((len(each.pattern) for each in miss.suggestions), default=0)
        for each in miss.suggestions:
            say(f"  + {each.pattern:<{width}}  {_facts(each, by_gold, lexicon.scheme)}")
        if not miss.suggestions:
            say("  (no phrase in it is good enough, and recurs in another document)")
    if found.missed > len(found.misses):
        tell(f"\n{found.missed - len(found.misses):,} more; raise --limit to see them")
    if any(miss.suggestions for miss in found.misses):
        tell(f'take one with: cuebook phrase add {name} "PATTERN" --quality Q --class C')


def _facts(suggestion: Suggestion, by_gold: bool, scheme: Scheme) -> str:
    evidence = suggestion.evidence
    in_class = sum(evidence.roles.get(role, 0) for role in scheme.classes[suggestion.class_])
    right = f"{evidence.gold:,} gold" if by_gold else f"{share(in_class)} right"
    return (
        f"quality {suggestion.quality}, {suggestion.class_}; {right} of {evidence.sentences:,}; "
        f"covers {suggestion.covers:,}" + "; a candidate" * suggestion.candidate
    )


def _miss_json(miss: Miss) -> dict[str, Any]:
    return {
        "document": miss.document,
        "sentence": miss.number,
        "text": miss.sentence.text,
        "roles": miss.sentence.roles,
        "phrases": [
            {
                "pattern": each.pattern,
                "quality": each.quality,
                "class": each.class_,
                "covers": each.covers,
                "candidate": each.candidate,
                **counts_json(each.evidence),
            }
            for each in miss.suggestions
        ],
    }
