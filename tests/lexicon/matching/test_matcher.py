import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from cuebook.corpus.labels.schemes import default_scheme
from cuebook.corpus.text.tokens import is_number, tokenize_all
from cuebook.lexicon.matching import matcher as matcher_module
from cuebook.lexicon.matching.find import spot_phrases
from cuebook.lexicon.matching.matcher import Matcher, inflections
from cuebook.lexicon.matching.transitions import Edges
from cuebook.lexicon.patterns import ClassName, Gap, Group, PatternError, Start, parse_pattern
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.snapshots import Snapshot

CASES = Path(__file__).parents[2] / "cases" / "matching.jsonl"
CLASSES = {"WE": ("i", "the auth~", "we"), "SHOW": ("fou~", "~show"), "FIG": ("chart", "table")}
WORDS = ["we", "I", "the", "authors", "show", "shown", "found", "12", ",", "[REF] x"]
ATOMS = ["we", "the", "show", "~show", "@WE", "@SHOW", "@NONE", "*", "[NUM]", ",", "[REF]", "12"]
ATOMS += ["sh~", "show~", "shown~"]


def found(pattern, text, language="en"):
    tokens = tokenize_all([text])
    matches = Matcher([pattern], CLASSES, language).find(tokens)
    return [" ".join(tokens.words(0)[start:end]) for _, start, end, _ in matches]


@pytest.mark.parametrize(
    "case", list(map(json.loads, CASES.read_text().splitlines())), ids=lambda case: case["why"]
)
def test_cases(case):
    snapshot = Snapshot("cues", 1, tuple(map(Phrase, case["patterns"])), {}, default_scheme())
    spotted = spot_phrases(snapshot, case["text"])
    listed = [{"pattern": s.phrase.pattern, "start": s.start, "end": s.end} for s in spotted]
    assert listed == case["matches"]


def ends(elements, words, at):
    """Where `elements` can end if they start at `at`: the pattern language, read off naively."""
    if not elements:
        return {at}
    first, word = elements[0], words[at] if at < len(words) else None
    if isinstance(first, Start):
        after = {0} & {at}
    elif isinstance(first, Gap):
        after = {at + width for width in (1, 2, 3) if at + width <= len(words)}
    elif isinstance(first, Group):
        after = {end for each in first.alternatives for end in ends(each, words, at)}
        after |= {at} if first.optional else set()
    elif isinstance(first, ClassName):
        members = (parse_pattern(member).elements for member in CLASSES.get(first.name, ()))
        after = {end for member in members for end in ends(member, words, at)}
    elif word and first.text == "[NUM]":
        after = {at + 1} if is_number(word) else set()
    elif first.prefix:
        after = {at + 1} if word and word.startswith(first.text) else set()
    else:
        allowed = inflections(first.text) if first.inflected else {first.text}
        after = {at + 1} if word in allowed else set()
    return {end for middle in after for end in ends(elements[1:], words, middle)}


def holds(condition, words, start, end):
    context = condition.context.elements
    if condition.side == "before":
        return not ends(context, words, end)
    return all(start not in ends(context, words, earlier) for earlier in range(start))


def sequences(elements):
    return st.lists(elements, min_size=1, max_size=3).map(" ".join)


def groups(elements):
    alternatives = st.lists(sequences(elements), min_size=1, max_size=2).map("|".join)
    return st.builds("({}){}".format, alternatives, st.sampled_from(["", "?"]))


BODIES = st.builds(
    str.__add__,
    st.sampled_from(["", "", "^ ", "(^|,) "]),
    sequences(st.recursive(st.sampled_from(ATOMS), groups, max_leaves=4)),
)
SHORT = st.sampled_from(["@WE", "sh~", "(the|,|12)", "@SHOW (*)?", "(*)? @WE", "^ @WE"])
CONDITIONS = st.builds(" | not {} {}".format, st.sampled_from(["after", "before"]), SHORT | BODIES)
PATTERNS = st.builds(str.__add__, SHORT | BODIES, st.lists(CONDITIONS, max_size=3).map("".join))
TEXTS = st.lists(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join), max_size=6)


def is_valid(pattern):
    try:
        return bool(parse_pattern(pattern))
    except PatternError:
        return False


@settings(max_examples=200)
@given(st.lists(PATTERNS, min_size=1, max_size=6), TEXTS, st.sampled_from([1, 7, 2**16]))
def test_the_matcher_agrees_with_a_naive_one(patterns, texts, batch):
    assume(patterns := list(filter(is_valid, patterns)))
    tokens = tokenize_all(texts)
    expected = [
        (sentence, start, end, index)
        for sentence in range(len(texts))
        for start in range(tokens.lengths[sentence])
        for index, pattern in enumerate(patterns)
        for end in ends(parse_pattern(pattern).elements, tokens.words(sentence), start)
        if all(
            holds(condition, tokens.words(sentence), start, end)
            for condition in parse_pattern(pattern).conditions
        )
    ]
    matcher = Matcher(patterns, CLASSES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matcher_module, "_BATCH_TOKENS", batch)
        matches, matrix = matcher.find(tokens), matcher.matrix(tokens)
    assert list(matches) == sorted(expected, key=lambda m: (m[0], m[1], -m[2], m[3]))
    assert set(zip(*matrix.nonzero(), strict=True)) == {(m[0], m[3]) for m in expected}
    assert set(matrix.data) <= {1}


@pytest.mark.parametrize("pattern", ["table [NUM]", "~table [NUM]", "@FIG [NUM]", "table 7"])
def test_a_number_after_a_pointer_word_is_found(pattern):
    assert found(pattern, "See Table 2.") == ["table [CREF]"]


def test_a_number_that_is_no_cross_reference_is_found_too():
    assert found("@FIG [NUM]", "chart 2, table 12345") == ["chart 2", "table 12345"]


def test_other_languages_inflect_by_stem():
    assert found("wir ~zeigen", "Wir zeigen, wir zeige, wir zeichnen", "de") == [
        "wir zeigen",
        "wir zeige",
    ]


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        ("suggest~", "Suggest suggestive sugges unsuggested", ["suggest", "suggestive"]),
        ("self-~", "self-report, selfish self - made", ["self-report"]),
        ("re~", "[REF] results", ["results"]),
        ("größ~", "GRÖSSER größte", ["grösser", "grösste"]),
        ("big~ | not after not", "not big, bigger not", ["bigger"]),
        ("big~ | not after not (*)?", "not at all big but it is now bigger", ["bigger"]),
        ("big~ | not before (data|@WE)", "big data, big the authors, bigger", ["bigger"]),
        ("big~ | not after a | not after b | not before c", "a big b big big c bigs", ["bigs"]),
        ("(a|not after b)", "a not after b", ["a", "not after b"]),
    ],
)
def test_prefixes_and_conditions(pattern, text, expected):
    assert found(pattern, text) == expected


def test_a_condition_does_not_look_into_other_sentences():
    tokens = tokenize_all(["not", "", "big", "not"])
    assert list(Matcher(["big | not after not | not before not"], {}).find(tokens)) == [
        (2, 0, 1, 0)
    ]


def test_fuzzy_matching_repairs_prefixed_words_and_contexts():
    phrases = (Phrase("we hypothesi~"), Phrase("significant | not after hardly"))
    snapshot = Snapshot("cues", 1, phrases, {}, default_scheme())
    text = "We hypotehsized that it is hard ly significant. It is significant."
    spotted = spot_phrases(snapshot, text, fuzzy=True)
    assert [(s.start, s.text) for s in spotted] == [(0, "We hypotehsized"), (54, "significant")]


def test_nothing_matches_nothing():
    assert len(Matcher([], {}).find(tokenize_all(["we"]))) == 0
    assert Matcher(["we"], {}).matrix(tokenize_all([])).shape == (0, 1)


@pytest.mark.parametrize(
    "pattern",
    ["a" + " * a" * 8, "(a)? " * 12 + "a", "@RUN " * 7, "(a|~a|@RUN) " * 5, "(a|*) " * 7 + "a"],
)
def test_ambiguous_patterns_do_not_multiply_the_work(pattern, monkeypatch):
    """Each step has at most a walk for each node of the trie, start and distance gone."""
    widest, follow = [], Edges.follow

    def counting(self, keys):
        widest.append(len(keys))
        return follow(self, keys)

    monkeypatch.setattr(Edges, "follow", counting)
    matcher = Matcher([pattern], {"RUN": ("a", "a a", "a a a")})
    assert len(matcher.find(tokenize_all(["a " * 60])))
    assert max(widest) <= 60 * 10_000
    assert len(widest) <= 25


def test_word_classes_cannot_multiply_a_pattern_without_limit():
    with pytest.raises(PatternError, match="wordings"):
        Matcher(["@WE " * 20], CLASSES)


@given(st.sets(st.integers(0, 2**62), max_size=200), st.lists(st.integers(0, 2**62), max_size=20))
def test_edges_are_a_dictionary(keys, others):
    table = {key: target for target, key in enumerate(keys, 1)}
    edges = Edges(np.array(list(table), np.int64), np.array(list(table.values()), np.int64))
    asked = [*others, *keys]
    hits, targets = edges.follow(np.array(asked, np.int64))
    assert list(zip(hits, targets, strict=True)) == [
        (at, table[key]) for at, key in enumerate(asked) if key in table
    ]


def test_words_that_no_pattern_tells_apart_are_of_one_kind():
    tokens = tokenize_all(["show shown we cats dogs 7 12"])
    kinds = Matcher(["we ~show [NUM]"], {}).word_kinds(tokens).tolist()
    assert [kinds.index(kind) for kind in kinds] == [0, 0, 2, 3, 3, 5, 5]


def test_threads_can_share_a_matcher():
    matcher = Matcher(["@WE * ~show | not before ,", "^ the auth~", "[NUM] ,"], CLASSES)
    texts = [[" ".join(Random(i * j).choices(WORDS, k=9)) for j in range(300)] for i in range(1, 9)]

    def matches(sentences):
        return list(matcher.find(tokenize_all(sentences)))

    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(matches, texts))
    assert all(found)
    assert found == list(map(matches, texts))
