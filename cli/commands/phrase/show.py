"""`cuebook phrase show`: all that is known of one phrase and its entry."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuebook.cli.app import example, phrase_app
from cuebook.cli.context import reading, stamp_json, stamp_time
from cuebook.cli.options.common import JsonFlag, LexiconArgument
from cuebook.cli.render.evidence import counts_json, note_seen, rate_json, rate_text, share
from cuebook.cli.render.output import percent, print_json, print_table, say, say_wrapped
from cuebook.cli.render.phrases import (
    label_json,
    marked_headword,
    phrase_json,
    print_phrases,
    spelt_out,
    stored_phrase_json,
    word_class_lines,
    wordings_json,
    wordings_text,
)
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.corpus.labels.schemes import Scheme
    from cuebook.lexicon.curation.phrase_details import Counts, Dossier, Revision
    from cuebook.lexicon.phrases import Evidence

_WORDINGS_SHOWN, _ROLES_SHOWN = 12, 3


@phrase_app.command("show", epilog=example('cuebook phrase show cues "in this paper"'))
def show_phrase(
    context: typer.Context,
    name: LexiconArgument,
    pattern: Annotated[
        str, typer.Argument(metavar="PATTERN", help="A pattern or headword, in quotes.")
    ],
    corpus: Annotated[
        str | None,
        typer.Option(
            "--corpus",
            metavar="CORPUS",
            help="Count afresh in this corpus's training split. Default: the run's counts.",
        ),
    ] = None,
    word_classes: Annotated[
        bool, typer.Option("--word-classes", help="Spell out the word classes that are used.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Show a phrase's entry, wordings, counts, precision, provenance and history."""
    from cuebook.lexicon.curation.evidence import consult, usual_corpus
    from cuebook.lexicon.curation.phrase_details import Counts, load_dossier
    from cuebook.lexicon.store.lexicons import get_lexicon, load_word_classes

    with reading(context) as db:
        lexicon = get_lexicon(db, name)
        dossier = load_dossier(db, lexicon, pattern)
        counts = dossier.counts
        corpus = corpus or (None if counts else usual_corpus(db, lexicon))
        consultation = consult(db, corpus, lexicon) if corpus else None
        defined = load_word_classes(db, lexicon)
    patterns = [stored.phrase.pattern for stored in dossier.members]
    if consultation:
        from cuebook.lexicon.curation.findings import Findings

        findings = Findings(consultation.concordance)
        counts = Counts.of(findings, dossier.stored.phrase.pattern)
        [entry] = findings.named([dossier.entry], {each.id: each for each in dossier.members})
        [wordings] = findings.wordings([patterns])
        dossier = replace(dossier, entry=replace(entry, wordings=wordings))
        note_seen(context, consultation)
    if as_json:
        spelt = {"word_classes": spelt_out(patterns, defined)} if word_classes else {}
        print_json(_dossier_json(dossier, counts, lexicon.scheme) | spelt)
        return
    _print_values(dossier)
    for line in word_class_lines(patterns, defined) if word_classes else ():
        say_wrapped(line, indent=2, hanging=4)
    say()
    if counts:
        _print_counts(counts, dossier.stored.phrase.class_, lexicon.scheme)
    elif not dossier.entry.by_corpus:
        say("No counts; name a corpus with --corpus.")
    if dossier.entry.by_corpus:
        say("\n" * bool(counts) + "The entry in each corpus that it was acquired from")
        _print_by_corpus(dossier.entry.by_corpus)
    apart = [stored for stored in dossier.variants if stored not in dossier.members]
    if len(dossier.members) > 1:
        say("\nPatterns of the entry")
        print_phrases([stored.phrase for stored in dossier.members])
    if apart:
        say("\nNear-variants in other entries")
        print_phrases([stored.phrase for stored in apart])
    say("\nHistory")
    print_table(
        ["Change", "Time", "Author", "Command", "What"],
        (
            (str(r.stamp.changeset), stamp_time(r.stamp), r.stamp.author, r.command, _what(r))
            for r in dossier.history
        ),
    )


def _print_values(dossier: Dossier) -> None:
    phrase, run, entry = dossier.stored.phrase, dossier.run, dossier.entry
    say(marked_headword(entry))
    say(f"  pattern  {phrase.pattern}")
    if entry.function:
        say(f"  function {entry.function}")
    say(f"  quality  {phrase.quality}, set by a {phrase.quality_by}")
    say(f"  class    {phrase.class_}, set by a {phrase.class_by}")
    say(f"  status   {phrase.status}, set by a {phrase.status_by}")
    proposed = f"; last proposed by run {run.id}, from {run.corpus}" if run else ""
    say(f"  origin   {phrase.origin}{proposed}")
    if phrase.note:
        say(f"  note     {phrase.note}")
    if entry.wordings:
        listed = wordings_text(entry.wordings, _WORDINGS_SHOWN)
        say_wrapped(f"wordings {listed}", indent=2, hanging=11)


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
            say_wrapped(
                f"{name:<8} {share(rate.hits)} of {rate.total:,}: {rate_text(rate)}; "
                f"base {percent(usual.value)}%",
                indent=2,
                hanging=11,
            )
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


def _print_by_corpus(by_corpus: Mapping[str, Evidence]) -> None:
    def commonest(roles: Mapping[str, float]) -> str:
        best = sorted(roles, key=lambda role: (-roles[role], role))[:_ROLES_SHOWN]
        return ", ".join(f"{role} {roles[role] / sum(roles.values()):.0%}" for role in best)

    print_table(
        ["Corpus", "Sentences", "Documents", "Gold", "Commonest roles"],
        (
            (name, f"{e.sentences:,}", f"{e.documents:,}", f"{e.gold:,}", commonest(e.roles))
            for name, e in sorted(by_corpus.items())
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
            "wordings": wordings_json(counts.wordings),
        }
    return {
        **label_json(dossier.entry),
        **stored_phrase_json(dossier.stored),
        "patterns": [stored.phrase.pattern for stored in dossier.members],
        "wordings": wordings_json(dossier.entry.wordings),
        "head": dossier.head,
        "evidence": evidence,
        "by_corpus": {name: counts_json(e) for name, e in sorted(dossier.entry.by_corpus.items())},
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
