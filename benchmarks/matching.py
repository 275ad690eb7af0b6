"""Matching phrases, beside spaCy's PhraseMatcher and Matcher, and ahocorasick-rs.

From raw text each tool uses its own tokeniser, and its time includes compiling the phrases. The
answers are compared in a second pass, which is not timed, on Cuebook's tokens.
"""

import json
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import Bench, Clock, Row, absent, apart, check_same, digest
from texts import load, real_text, sentences_of, tokenised_text

# spaCy's Matcher tries every wording at every token, so it gets a part of the phrases and the text.
_PHRASE_STEP, _SENTENCE_STEP = 10, 200


def rows(bench: Bench) -> Iterator[Row]:
    raw, tokenised = real_text(bench), tokenised_text(bench)
    literals = apart(_literals, raw)
    some = literals[:10_000]
    ours = bench.function(_from_text, raw, some)
    yield Row(f"{len(some):,} literal phrases, from raw text", ours, f"{ours.answer[0]:,} matches")
    yield absent(name := "spaCy PhraseMatcher, from raw text", "spacy", "spacy") or _beside(
        name, ours, bench.function(_phrase_matcher, raw, tokenised, some), 10
    )

    whole, part = (bench.function(_starter, raw, thinned) for thinned in (False, True))
    phrases = len(_starter_phrases(False).phrases)
    job = f"{phrases:,} starter phrases, with classes and gaps, from raw text"
    yield Row(job, whole, f"{whole.answer[0]:,} matches")
    job = f"1 in {_PHRASE_STEP} of those, on 1 sentence in {_SENTENCE_STEP}"
    yield Row(job, part, f"{part.answer[0]:,} matches")
    yield absent(name := "spaCy Matcher on the same", "spacy", "spacy") or _beside(
        name, part, bench.function(_token_matcher, raw, tokenised), 10
    )

    costs = {n: bench.function(_from_tokens, raw, literals[:n]) for n in (1000, 10_000, 100_000)}
    per_match = {n: 1e6 * cost.seconds / max(cost.answer[0], 1) for n, cost in costs.items()}
    for n, cost in costs.items():
        job = f"{len(literals[:n]):,} literal phrases, the search alone"
        row = Row(job, cost, f"{per_match[n]:.2f} µs a match")
        met = per_match[n] <= 2 * per_match[1000]
        yield row._replace(target="2× that of 1,000", met=met) if n == 100_000 else row

    name = f"ahocorasick-rs, {len(some):,} phrases, the search alone"
    if skipped := absent(name, "ahocorasick_rs", "ahocorasick-rs"):
        yield skipped
        return
    limit = bench.function(_aho_corasick, raw, some)
    check_same(name, costs[10_000].answer, limit.answer)
    yield Row(name, limit, f"Cuebook takes {costs[10_000].seconds / limit.seconds:.1f}× as long")


def _beside(name: str, ours, theirs, target: int) -> Row:
    check_same(name, ours.answer, theirs.answer)
    speed = theirs.seconds / ours.seconds
    return Row(name, theirs, f"Cuebook is {speed:.1f}× as fast", f"{target}×", speed >= target)


def _literals(folder: Path) -> list[str]:
    """Runs of two to six plain words that occur three times, in a seeded random order."""
    from cuebook.acquisition.ngrams import count_ngrams

    texts = (ngram.text for ngram in count_ngrams(load(folder), min_n=2, max_n=6, min_count=3))
    plain = [text for text in texts if text.isascii() and text.replace(" ", "").isalpha()]
    random.Random(0).shuffle(plain)
    return plain[:100_000]


def _starter_phrases(thinned: bool):
    """The starter lexicon, less what spaCy has no way to say: placeholders and hyphens."""
    from cuebook.lexicon.starter import starter_snapshot

    starter = starter_snapshot()
    classes = {
        name: tuple(member for member in members if not {"[", "-"} & set(member))
        for name, members in starter.word_classes.items()
    }
    phrases = tuple(phrase for phrase in starter.phrases if not {"[", "-"} & set(phrase.pattern))
    return replace(
        starter, phrases=phrases[:: _PHRASE_STEP if thinned else 1], word_classes=classes
    )


def _from_text(clock: Clock, folder: Path, patterns, word_classes=None, step: int = 1) -> object:
    from cuebook.corpus.text.tokens import tokenize_all
    from cuebook.lexicon.matching.matcher import Matcher
    from cuebook.lexicon.patterns import parse_pattern

    texts = sentences_of(folder)[::step]
    parse_pattern.cache_clear()
    with clock.running():
        found = Matcher(patterns, word_classes or {}).find(tokenize_all(texts))
    return clock.answering and digest((*where, patterns[index]) for *where, index in found)


def _starter(clock: Clock, folder: Path, thinned: bool) -> object:
    starter = _starter_phrases(thinned)
    patterns = [phrase.pattern for phrase in starter.phrases]
    return _from_text(
        clock, folder, patterns, starter.word_classes, _SENTENCE_STEP if thinned else 1
    )


def _from_tokens(clock: Clock, folder: Path, patterns: list[str]) -> object:
    from cuebook.corpus.text.tokens import tokenize_all
    from cuebook.lexicon.matching.matcher import Matcher

    tokens, matcher = tokenize_all(sentences_of(folder)), Matcher(patterns, {})
    with clock.running():
        found = matcher.find(tokens)
    starts = tokens.bounds[found.sentence] + found.sentence + found.start
    return clock.answering and digest(zip(starts.tolist(), found.pattern.tolist(), strict=True))


def _aho_corasick(clock: Clock, folder: Path, patterns: list[str]) -> object:
    """Each token is one character, and a line break follows each sentence."""
    import numpy as np
    from ahocorasick_rs import AhoCorasick

    from cuebook.corpus.text.tokens import tokenize_all

    tokens = tokenize_all(sentences_of(folder))
    # The commonest words get the shortest encodings, and none gets a surrogate.
    codes = np.argsort(np.argsort(-np.bincount(tokens.ids), kind="stable")) + 32
    codes[codes >= 0xD800] += 0x800
    letters = dict(zip(tokens.vocabulary, map(chr, codes.tolist()), strict=True))
    automaton = AhoCorasick(["".join(letters[word] for word in p.split()) for p in patterns])
    text = np.insert(codes[tokens.ids], tokens.bounds[1:], 10).astype("<u4").tobytes()
    haystack = text.decode("utf-32-le")
    with clock.running():
        found = automaton.find_matches_as_indexes(haystack, overlapping=True)
    return clock.answering and digest((start, index) for index, start, _ in found)


def _phrase_matcher(clock: Clock, raw: Path, tokenised: Path, patterns: list[str]) -> object:
    import spacy
    from spacy.matcher import PhraseMatcher
    from spacy.tokens import Doc

    nlp, texts = spacy.blank("en"), sentences_of(raw)
    with clock.running():
        matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
        for pattern in patterns:
            matcher.add(pattern, [Doc(nlp.vocab, pattern.split())])
        for document in nlp.tokenizer.pipe(texts):
            matcher(document)
    return clock.answering and _spacy_answer(nlp, matcher, sentences_of(tokenised))


def _token_matcher(clock: Clock, raw: Path, tokenised: Path) -> object:
    import spacy
    from spacy.matcher import Matcher

    from cuebook.lexicon.exchange.spacy_patterns import write_spacy_patterns

    with TemporaryDirectory() as scratch:
        write_spacy_patterns(_starter_phrases(True), path := Path(scratch, "patterns.jsonl"))
        entries = list(map(json.loads, path.read_bytes().splitlines()))
    nlp, texts = spacy.blank("en"), sentences_of(raw)[::_SENTENCE_STEP]
    with clock.running():
        matcher = Matcher(nlp.vocab, validate=False)
        for entry in entries:
            matcher.add(entry["id"], [entry["pattern"]])
        for document in nlp.tokenizer.pipe(texts):
            matcher(document)
    return clock.answering and _spacy_answer(
        nlp, matcher, sentences_of(tokenised)[::_SENTENCE_STEP]
    )


def _spacy_answer(nlp, matcher, texts: list[str]) -> object:
    from spacy.tokens import Doc

    found = {
        (sentence, start, end, nlp.vocab.strings[key])
        for sentence, text in enumerate(texts)
        for key, start, end in matcher(Doc(nlp.vocab, text.split()))
    }
    return digest(found)
