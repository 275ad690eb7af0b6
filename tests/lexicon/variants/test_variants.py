import re
from itertools import combinations
from pathlib import Path

import pytest

from cuebook.lexicon.variants.index import VariantIndex, are_variants
from cuebook.lexicon.word_classes import default_word_classes

CLASSES = default_word_classes("en")


def pairs():
    for line in Path(__file__).with_name("variant-pairs.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            language, line = re.fullmatch(r"(?:(\w\w): )?(.*)", line).groups("en")
            head, *same = line.split(" = ")
            yield from ((language, head, other, True) for other in same)
            yield from ((language, a, b, False) for a, b in combinations(line.split(" / "), 2))


@pytest.mark.parametrize("expected", [True, False])
def test_pairs_in_either_order(expected):
    chosen = [pair[:3] for pair in pairs() if pair[3] == expected]
    wrong = [
        (a, b)
        for language, *pair in chosen
        for a, b in (pair, pair[::-1])
        if are_variants(a, b, default_word_classes(language), language) != expected
    ]
    assert len(chosen) > 100
    assert wrong == []


def test_the_index_finds_what_comparing_every_pair_finds():
    patterns = sorted({p for language, *two, _ in pairs() if language == "en" for p in two})
    patterns = [pattern for pattern in patterns if re.match("we [a-d]|in th", pattern)]
    index = VariantIndex(patterns, CLASSES, "en")
    for pattern in patterns:
        expected = {i for i, p in enumerate(patterns) if are_variants(pattern, p, CLASSES, "en")}
        found = set(index.variants_of(pattern))
        assert expected <= found
        # The list as a whole can show what a misspelt word means, where a pair alone cannot.
        assert all(re.search("papr|demonst[ar]", pattern + patterns[i]) for i in found - expected)


def test_the_closest_variant_comes_first():
    index = VariantIndex(["i have demonstrated", "they show", "we showed"], CLASSES, "en")
    assert index.variants_of("we show") == [2, 0]
    assert index.variants_of("we refute") == []


def test_a_misspelling_is_found_on_either_side():
    assert VariantIndex(["we propose"], {}, "en").variants_of("we porpose") == [0]
    assert VariantIndex(["we porpose"], {}, "en").variants_of("we propose") == [0]


def test_a_class_of_opposites_stands_for_neither():
    classes = {"MOVE": ("fall", "rise")}
    assert (
        VariantIndex(["costs fall", "costs rise"], classes, "en").variants_of("costs @MOVE") == []
    )
