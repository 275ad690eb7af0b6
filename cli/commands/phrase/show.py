"""`cuebook phrase show`: all that is known of one phrase."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuebook.cli.app import example, phrase_app
from cuebook.cli.context import reading, stamp_json, stamp_time
from cuebook.cli.options.common import JsonFlag, LexiconArgument
from cuebook.cli.render.evidence import counts_json, note_seen, rate_json, rate_text, share
from cuebook.cli.render.output import percent, print_json, print_table, say
from cuebook.cli.render.phrases import phrase_json, print_phrases, stored_phrase_json
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.corpus.labels.schemes import Scheme
    from cuebook.lexicon.curation.phrase_details import Counts, Dossier, Revision

_WORDINGS_SHOWN = 8


@phrase_app.command("show", epilog=example('cuebook phrase show cues "in this paper"'))
def show_phrase(
    context: typer.Context,
    name: LexiconArgument,
    pattern: Annotated[str, typer.Argument(metavar="PATTERN", help="The phrase, in quotes.")],
    corpus: Annotated[
        str | None,
        typer.Option(
            "--corpus",
            metavar="CORPUS",
            help="Count afresh in this corpus's training split. Default: the run's counts.",
        ),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a phrase's counts, precision, variants, provenance and history."""
    from cuebook.lexicon.curation.evidence import consult, usual_corpus
    from cuebook.lexicon.curation.phrase_details import Counts, load_dossier
    from cuebook.lexicon.store.lexicons import get_lexicon

    with reading(context) as db:
        lexicon = get_lexicon(db, name)
        dossier = load_dossier(db, lexicon, pattern)
        counts = dossier.counts
        corpus = corpus or (None if counts else usual_corpus(db, lexicon))
        consultation = consult(db, corpus, lexicon) if corpus else None
    if consultation:
        counts = Counts.of(consultation.concordance, dossier.stored.phrase.pattern)
        note_seen(context, consultation)
    if as_json:
        print_json(_dossier_json(dossier, counts, lexicon.scheme))
        return
    _print_values(dossier)
    say()
    if counts:
        _print_counts(counts, dossier.stored.phrase.class_, lexicon.scheme)
    else:
        say("No counts; name a corpus with --corpus.")
    if dossier.variants:
        say("\nNear-variants")
        print_phrases([stored.phrase for stored in dossier.variants])
    say("\nHistory")
    print_table(
        ["Change", "Time", "Author", "Command", "What"],
        (
            (str(r.stamp.changeset), stamp_time(r.stamp), r.stamp.author, r.command, _what(r))
            for r in dossier.history
        ),
    )


def _print_values(dossier: Dossier) -> None:
    phrase, run = dossier.stored.phrase, dossier.run
    say(phrase.pattern)
    say(f"  quality  {phrase.quality}, set by a {phrase.quality_by}")
    say(f"  class    {phrase.class_}, set by a {phrase.class_by}")
    say(f"  status   {phrase.status}, set by a {phrase.status_by}")
    proposed = f"; last proposed by run {run.id}, from {run.corpus}" if run else ""
    say(f"  origin   {phrase.origin}{proposed}")
    if dossier.head:
        say(f'  cluster  headed by "{dossier.head}"')
    if phrase.note:
        say(f"  note     {phrase.note}")


def _print_counts(counts: Counts, class_: str, scheme: Scheme) -> None:
    from cuebook.lexicon.matching.rates import class_rate, gold_rate, singles_out_gold

    evidence, totals = counts.evidence, counts.totals
    say(
        f"{counted(evidence.sentences, 'sentence')} in {evidence.documents:,} of "
        f"{counted(totals.documents, 'training document')} of {counts.corpus}"
        + (f", as run {counts.run} counted" if counts.run else "")
    )
    rates = []
    if singles_out_gold(totals):
        rates.append(("gold", gold_rate(evidence), gold_rate(totals)))
    rates.append((class_, class_rate(evidence, class_, scheme), class_rate(totals, class_, scheme)))
    for name, rate, usual in rates:
        if rate and usual and usual.hits:
            say(
                f"  {name:<8} {share(rate.hits)} of {rate.total:,}: {rate_text(rate)}; "
                f"base {percent(usual.value)}%"
            )
    if len(counts.wordings) > 1:
        shown = (f"{text} ({count:,})" for text, count in counts.wordings[:_WORDINGS_SHOWN])
        say(f"  wordings {', '.join(shown)}" + ", ..." * (len(counts.wordings) > _WORDINGS_SHOWN))
    if evidence.roles:
        own, overall = sum(evidence.roles.values()), sum(totals.roles.values())
        say()
        print_table(
            ["Role", "Sentences", "%", "Base %"],
            (
                (role, share(count), percent(count / own), percent(totals.roles[role] / overall))
                for role, count in sorted(evidence.roles.items(), key=lambda item: -item[1])
            ),
        )


def _what(revision: Revision) -> str:
    old, new = (phrase and phrase_json(phrase) for phrase in (revision.old, revision.new))
    if not new:
        return "removed"
    if not old:
        return f"{new['status']}, quality {new['quality']}, {new['class']}"
    changes = []
    for key in ("pattern", "quality", "class", "status", "note"):
        if old[key] != new[key]:
            quote = '"' * (key in ("pattern", "note"))
            changes.append(f"{key} {quote}{old[key]}{quote} -> {quote}{new[key]}{quote}")
        elif old.get(f"{key}_by") != new.get(f"{key}_by"):
            changes.append(f"{key} now a {new[f'{key}_by']}'s")
    return ", ".join(changes) or "scored again"


def _dossier_json(dossier: Dossier, counts: Counts | None, scheme: Scheme) -> dict[str, Any]:
    from cuebook.lexicon.matching.rates import class_rate, gold_rate, singles_out_gold

    evidence = None
    if counts:
        gold = gold_rate(counts.evidence) if singles_out_gold(counts.totals) else None
        right = class_rate(counts.evidence, dossier.stored.phrase.class_, scheme)
        evidence = {
            "corpus": counts.corpus,
            "run": counts.run,
            **counts_json(counts.evidence),
            "precision": rate_json(gold),
            "class_precision": rate_json(right),
            "totals": counts_json(counts.totals),
            "wordings": [{"text": text, "count": count} for text, count in counts.wordings],
        }
    return {
        **stored_phrase_json(dossier.stored),
        "head": dossier.head,
        "evidence": evidence,
        "variants": [phrase_json(stored.phrase) for stored in dossier.variants],
        "history": [
            {
                "change": revision.stamp.changeset,
                **stamp_json(revision.stamp),
                "command": revision.command,
                "old": revision.old and phrase_json(revision.old),
                "new": revision.new and phrase_json(revision.new),
            }
            for revision in dossier.history
        ],
    }
