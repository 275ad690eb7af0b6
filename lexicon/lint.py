"""Faults that show in a lexicon's phrases alone. `acquisition.lint` holds them against a corpus."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from itertools import product
from math import prod
from typing import Literal

from cuebook.corpus.labels.schemes import Scheme
from cuebook.corpus.text.languages import ENGLISH, stemmer
from cuebook.corpus.text.placeholders import NUM
from cuebook.corpus.text.sentences import split_sentences
from cuebook.corpus.text.tokens import UNSPLIT_RULES, tokenize, tokenize_all
from cuebook.lexicon.matching.matcher import Matcher, inflections
from cuebook.lexicon.patterns import (
    ClassName,
    Gap,
    Pattern,
    PatternError,
    Step,
    Word,
    parse_pattern,
    syntax_hints,
)
from cuebook.lexicon.phrases import Phrase, WordClasses
from cuebook.lexicon.variants.index import Block, VariantIndex, agree, block
from cuebook.lexicon.variants.spelling import real_words
from cuebook.lexicon.word_classes import member_words

# A code keeps its meaning for ever, and a retired one is never used again.
CODES = {
    "L001": "duplicate",
    "L002": "cannot match",
    "L003": "undefined word class",
    "L004": "conflicting classes",
    "L005": "quality contradicted",
    "L006": "class contradicted",
    "L007": "absent from the corpus",
    "L008": "foreign syntax",
}
# Patterns that allow more wordings than this are compared slot by slot instead.
_MOST_SPELT_OUT = 200
_WITNESSES = 50


@dataclass(frozen=True, slots=True)
class Finding:
    """Only a `fault` fails a check. `patterns` are the phrases concerned."""

    code: str
    level: Literal["fault", "advice"]
    patterns: tuple[str, ...]
    message: str


def finding(code: str, phrases: Sequence[Phrase], message: str, grave: bool = True) -> Finding:
    """What is wrong with a candidate reaches no snapshot, and so is only advice."""
    fault = grave and all(phrase.status == "accepted" for phrase in phrases)
    return Finding(code, "fault" if fault else "advice", tuple(p.pattern for p in phrases), message)


def lint_phrases(
    phrases: Sequence[Phrase], word_classes: WordClasses, scheme: Scheme, language: str
) -> list[Finding]:
    """The findings that need no corpus. Rejected phrases are passed over."""
    findings, sound = list[Finding](), []
    for phrase in phrases:
        if phrase.status == "rejected":
            continue
        undefined = sorted(parse_pattern(phrase.pattern).class_names() - word_classes.keys())
        for name in undefined:
            close = "".join(
                f"; did you mean @{c}?" for c in get_close_matches(name, word_classes, 1)
            )
            findings.append(finding("L003", [phrase], f"@{name} is not defined{close}"))
        if not undefined and (why := _why_unmatchable(phrase.pattern, word_classes, language)):
            findings.append(finding("L002", [phrase], why))
        elif not undefined:
            sound.append(phrase)
        for hint in syntax_hints(phrase.pattern):
            findings.append(finding("L008", [phrase], hint, grave=False))
    # Accepted phrases come first, so that a clash among them is not hidden behind a candidate.
    sound.sort(key=lambda phrase: phrase.status != "accepted")
    findings += _duplicates(sound, word_classes, language)
    return findings + list(_conflicts(sound, word_classes, scheme, language))


def _duplicates(phrases: list[Phrase], word_classes: WordClasses, language: str) -> list[Finding]:
    @cache
    def spellings(step: Step) -> frozenset[tuple[str, ...]]:
        if isinstance(step, ClassName):
            members = map(member_words, word_classes[step.name])
            return frozenset().union(*map(spelt_out, members))
        if isinstance(step, Word) and len(pieces := step.pieces()) > 1:
            return frozenset(spelt_out(pieces))
        if isinstance(step, Word) and step.inflected:
            if language == ENGLISH:
                # The rules also give forms that no text has, such as "showns".
                forms = inflections(step.text)
                return frozenset((form,) for form in forms & real_words(ENGLISH) or forms)
            return frozenset({("~" + stemmer(language)(step.text),)})
        return frozenset({(str(step),)})

    def spelt_out(steps: Sequence[Step]) -> set[tuple[str, ...]]:
        return {sum(choice, ()) for choice in product(*map(spellings, steps))}

    def reach(pattern: Pattern) -> Hashable:
        """A value that patterns share only if they match the same."""
        wordings = pattern.wordings()
        slots = frozenset(tuple(map(spellings, steps)) for steps in wordings)
        few = sum(prod(map(len, each)) for each in slots) <= _MOST_SPELT_OUT
        conditions = frozenset((each.side, reach(each.context)) for each in pattern.conditions)
        return frozenset().union(*map(spelt_out, wordings)) if few else slots, conditions

    first: dict[Hashable, Phrase] = {}
    findings = []
    for phrase in phrases:
        key = reach(parse_pattern(phrase.pattern))
        if (other := first.setdefault(key, phrase)) is not phrase:
            message = f'it matches exactly what "{other.pattern}" does; keep one of them'
            findings.append(finding("L001", [phrase, other], message))
    return findings


def _why_unmatchable(pattern: str, word_classes: WordClasses, language: str) -> str | None:
    """Write out texts that the pattern asks for, and see whether it matches any of them."""
    parsed = parse_pattern(pattern)
    if all(isinstance(step, Word) and step.text.isalpha() for step in parsed.elements):
        return None
    witnesses = [_witness(steps, word_classes) for steps in parsed.wordings()[:_WITNESSES]]
    whole = [words for words in witnesses if not _spans_sentences(words, language)]
    if not whole:
        return "it runs over the end of a sentence, and patterns match within one"
    texts = [" ".join(words) for words in whole]
    retokenised = [token.text for token in tokenize(texts[0], rules=UNSPLIT_RULES)]
    used = {name: word_classes[name] for name in parsed.class_names()}
    if retokenised == whole[0] and not any(" " in m for each in used.values() for m in each):
        return None
    try:
        if len(Matcher([pattern], used, language).find(tokenize_all(texts))):
            return None
    except PatternError:
        return "with its word classes it allows too many wordings; split it"
    return f'the text "{texts[0]}" is read as "{" ".join(retokenised)}"'


def _witness(steps: Sequence[Step], word_classes: WordClasses) -> list[str]:
    words = []
    for step in steps:
        if isinstance(step, Word):
            words.append("7" if step.text == NUM else step.text + "s" * step.prefix)
        elif isinstance(step, ClassName):
            words += _witness(member_words(word_classes[step.name][0]), word_classes)
        elif isinstance(step, Gap):
            words.append("some")
    return words


def _spans_sentences(words: list[str], language: str) -> bool:
    """A short word before a stop may be an abbreviation, whatever follows it."""
    return any(
        stop in ".?!"
        and len(before) > 3
        and after.isalpha()
        and len(split_sentences(f"It {before}{stop} {after.capitalize()} it.", language)) > 1
        for before, stop, after in zip(words, words[1:], words[2:], strict=False)
    )


def _conflicts(
    phrases: list[Phrase], word_classes: WordClasses, scheme: Scheme, language: str
) -> Iterator[Finding]:
    """Classes conflict when they share no role."""
    classed = [phrase for phrase in phrases if scheme.classes[phrase.class_]]
    meanings = VariantIndex([p.pattern for p in classed], word_classes, language).meanings
    blocks: defaultdict[Block, list[int]] = defaultdict(list)
    for index, meaning in enumerate(meanings):
        blocks[block(meaning)].append(index)
    for members in blocks.values():
        # What a person has classed comes first: it is the graver, and the one to be named.
        members.sort(key=lambda i: (classed[i].status != "accepted", classed[i].class_by == "run"))
        while members:
            i, *members = members
            roles = set(scheme.classes[classed[i].class_])
            clashing = [
                j
                for j in members
                if roles.isdisjoint(scheme.classes[classed[j].class_])
                and agree(meanings[i], meanings[j], language)
            ]
            if clashing:
                yield _conflict(classed[i], [classed[j] for j in clashing])


def _conflict(phrase: Phrase, others: list[Phrase]) -> Finding:
    others = [other for other in others if other.status == "accepted"] or others
    more = f" (and {len(others) - 1:,} more differ)" * (len(others) > 1)
    variant = f'its near-variant "{others[0].pattern}" is {others[0].class_}{more}'
    # Where a run set both classes, the counts do differ.
    grave = phrase.class_by == "person"
    return finding("L004", [phrase, *others], f"it is {phrase.class_}, but {variant}", grave)
