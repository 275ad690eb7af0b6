"""Compiling a phrase book from a snapshot, with a corpus or with the counts that it stores."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import log1p, sqrt

from cuebook.corpus.labels.schemes import Scheme
from cuebook.lexicon.entries import Entry, Wording
from cuebook.lexicon.matching.concordance import Concordance, Hit
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.plain_words import headword_for
from cuebook.lexicon.matching.rates import Rate, gold_rate, rate, singles_out_gold
from cuebook.lexicon.matching.wordings import WordingCounter
from cuebook.lexicon.phrasebook.examples import Example, ExampleChooser
from cuebook.lexicon.phrasebook.grouping import quotable_entries
from cuebook.lexicon.phrasebook.roles import main_role, role_names
from cuebook.lexicon.phrases import Evidence, Phrase, QualityMeaning
from cuebook.lexicon.snapshots import Snapshot

EXAMPLES = 3
NO_ROLE = "General phrases"


@dataclass(frozen=True, kw_only=True)
class PhrasebookEntry:
    """One entry of a phrase book. Its quality and class are those of its first pattern.

    `role` is the role that it is filed under, or None. `precision` is the share of its labelled
    sentences that have one of `precision_roles`: the roles of its class, or else `role`. Where
    sentences have no roles, it is the share that is gold. `evidence` is None if nothing was
    counted.
    """

    headword: str
    role: str | None
    function: str
    class_: str
    quality: int
    patterns: tuple[str, ...]
    wordings: tuple[Wording, ...]
    evidence: Evidence | None
    by_corpus: Mapping[str, Evidence]
    precision: Rate | None
    precision_roles: tuple[str, ...]
    examples: tuple[Example, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Phrasebook:
    """The entries of a snapshot by role and then by function, the most useful first.

    `corpus` and `totals` describe the training split that was counted, and are None where the
    counts are those stored in the snapshot. `cues` is the number of phrases left out, and
    `model_written` the number of entries whose first pattern a language model wrote.
    """

    ref: str
    language: str
    quality_meaning: QualityMeaning
    role_names: Mapping[str, str]
    entries: tuple[PhrasebookEntry, ...]
    corpus: str | None
    totals: Evidence | None
    cues: int
    model_written: int = 0

    def role_name(self, role: str | None) -> str:
        """A role's name in plain words, or a heading for the entries that have no role."""
        return NO_ROLE if role is None else self.role_names.get(role, role)

    def by_role(self) -> Iterator[tuple[str | None, list[PhrasebookEntry]]]:
        """Each role that has entries, with those entries."""
        return ((role, list(each)) for role, each in groupby(self.entries, lambda e: e.role))


def shares_roles(scheme: Scheme, other: Scheme) -> bool:
    """Whether labels under one scheme can be evidence for the classes of the other."""
    ours, theirs = set(scheme.roles), set(other.roles)
    return ours <= theirs or theirs <= ours


def compile_phrasebook(
    snapshot: Snapshot, concordance: Concordance | None = None, *, examples: bool = True
) -> Phrasebook:
    """The phrase book of a snapshot. `concordance` must have the snapshot's word classes."""
    entries = quotable_entries(snapshot, concordance)
    totals: Evidence | None
    if concordance:
        hits = _hits(entries, concordance)
        totals = _comparable(concordance.totals, concordance, snapshot)
        entries = _recounted(entries, hits, concordance, snapshot)
    else:
        hits, totals = [[] for _ in entries], _stand_in_totals(entries)
    phrases = {phrase.pattern: phrase for phrase in snapshot.phrases}
    filed = [_filed(entry, phrases[entry.patterns[0]], snapshot, totals) for entry in entries]
    filed = _by_function(filed, snapshot.scheme)
    order = sorted(range(len(filed)), key=lambda at: -_usefulness(filed[at], totals))
    chooser = ExampleChooser(concordance) if concordance and examples else None
    if chooser:
        for at in order:
            role = filed[at].role if totals and totals.roles else None
            chosen = chooser.choose(hits[at], role, EXAMPLES, headword=filed[at].headword)
            filed[at] = replace(filed[at], examples=chosen)
    names = role_names(snapshot.scheme)
    return Phrasebook(
        ref=snapshot.ref,
        language=snapshot.language,
        quality_meaning=snapshot.quality_meaning,
        role_names=names,
        entries=_in_sections([filed[at] for at in order], list(names)),
        corpus=concordance.corpus.name if concordance else None,
        totals=totals if concordance else None,
        cues=len(phrases) - sum(len(entry.patterns) for entry in entries),
        model_written=sum(phrases[each.patterns[0]].origin == "model-written" for each in entries),
    )


def _hits(entries: Sequence[Entry], concordance: Concordance) -> list[list[Hit]]:
    """For each entry, its longest match in each sentence."""
    owners = [at for at, entry in enumerate(entries) for _ in entry.patterns]
    patterns = [pattern for entry in entries for pattern in entry.patterns]
    matcher = Matcher(patterns, concordance.word_classes, concordance.corpus.language)
    longest: list[dict[int, Hit]] = [{} for _ in entries]
    for sentence, start, end, pattern in matcher.find(concordance.tokens):
        held = longest[owners[pattern]].get(sentence)
        if held is None or end - start > held.end - held.start:
            longest[owners[pattern]][sentence] = Hit(sentence, start, end)
    return [list(each.values()) for each in longest]


def _recounted(
    entries: Sequence[Entry],
    hits: Sequence[Sequence[Hit]],
    concordance: Concordance,
    snapshot: Snapshot,
) -> list[Entry]:
    groups = [entry.patterns for entry in entries]
    counter = WordingCounter(groups, snapshot.word_classes, snapshot.language)
    counts = counter.count(concordance.tokens)
    return [
        replace(
            entry,
            wordings=counts.wordings(at),
            evidence=_comparable(concordance.evidence(hits[at]), concordance, snapshot),
            by_corpus={
                name: _comparable(each, concordance, snapshot)
                for name, each in concordance.by_corpus(hits[at]).items()
            },
        )
        for at, entry in enumerate(entries)
    ]


def _comparable(evidence: Evidence, concordance: Concordance, snapshot: Snapshot) -> Evidence:
    """Roles of another scheme say nothing about the snapshot's classes."""
    same = shares_roles(snapshot.scheme, concordance.corpus.scheme)
    return evidence if same else replace(evidence, roles={})


def _stand_in_totals(entries: Sequence[Entry]) -> Evidence | None:
    """A snapshot does not store the totals of its corpora. The sum over its entries stands in."""
    counted = [entry.evidence for entry in entries if entry.evidence]
    names = sorted({role for each in counted for role in each.roles})
    roles = {role: sum(each.roles.get(role, 0) for each in counted) for role in names}
    sentences, gold = sum(e.sentences for e in counted), sum(e.gold for e in counted)
    return Evidence(sentences, 0, gold, roles) if counted else None


def _filed(
    entry: Entry, head: Phrase, snapshot: Snapshot, totals: Evidence | None
) -> PhrasebookEntry:
    class_roles, evidence = snapshot.scheme.classes[head.class_], entry.evidence
    role = main_role(class_roles, evidence, totals)
    precision, precision_roles = None, class_roles or ((role,) if role else ())
    if evidence and totals and not totals.roles and singles_out_gold(totals):
        precision, precision_roles = gold_rate(evidence), ()
    elif evidence and precision_roles:
        precision = _share(evidence, precision_roles)
    return PhrasebookEntry(
        headword=entry.headword
        or headword_for(head.pattern, snapshot.word_classes, snapshot.language, entry.wordings),
        role=role,
        function=entry.function,
        class_=head.class_,
        quality=head.quality,
        patterns=entry.patterns,
        wordings=entry.wordings,
        evidence=evidence,
        by_corpus=entry.by_corpus,
        precision=precision,
        precision_roles=precision_roles if precision else (),
    )


def _by_function(entries: Sequence[PhrasebookEntry], scheme: Scheme) -> list[PhrasebookEntry]:
    """Entries of one function and one confusion class go under the role that most of them have."""
    votes: defaultdict[tuple[str, str], Counter[str | None]] = defaultdict(Counter)
    for entry in entries:
        if entry.function and len(scheme.classes[entry.class_]) > 1:
            votes[entry.function, entry.class_][entry.role] += 1
    agreed = {key: roles.most_common(1)[0][0] for key, roles in votes.items()}
    return [replace(e, role=agreed.get((e.function, e.class_), e.role)) for e in entries]


def _share(evidence: Evidence, roles: Sequence[str]) -> Rate | None:
    hits = sum(evidence.roles.get(role, 0) for role in roles)
    return rate(hits, round(sum(evidence.roles.values())))


def _usefulness(entry: PhrasebookEntry, totals: Evidence | None) -> float:
    """How surely the entry signals its role, times the logarithm of how widely it is used.

    The first factor is the lower end of the 95% interval, so a few lucky sentences do not lead.
    Entries that nothing was counted for come last, by quality.
    """
    evidence = entry.evidence
    if not evidence or not totals or not evidence.sentences:
        return entry.quality - 4
    share = _share(evidence, [entry.role]) if entry.role else entry.precision
    # Where few sentences are labelled, a phrase should also be rare among the others.
    sureness = share.low * sqrt(share.total / evidence.sentences) if share else 0.001
    return round(sureness * log1p(evidence.documents) * (3 + entry.quality), 6)


def _in_sections(
    entries: Sequence[PhrasebookEntry], roles: Sequence[str]
) -> tuple[PhrasebookEntry, ...]:
    """By role, then by function in the order of each one's best entry, with no function last."""
    sections = {role: at for at, role in enumerate(roles)}
    first: dict[tuple[str | None, str], int] = {}
    for entry in entries:
        first.setdefault((entry.role, entry.function), len(first))

    def place(entry: PhrasebookEntry) -> tuple[int, bool, int]:
        section = sections.get(entry.role or "", len(roles))
        return section, not entry.function, first[entry.role, entry.function]

    return tuple(sorted(entries, key=place))
