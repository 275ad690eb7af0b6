import csv
import random
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuebook.acquisition.selection.clustering import cluster_patterns, covering_pattern
from cuebook.corpus.text.tokens import tokenize_all
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.variants.index import are_variants
from cuebook.lexicon.word_classes import default_word_classes

CLASSES = default_word_classes("en")


@pytest.fixture
def known_pairs(cases):
    with (cases / "near-variants.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return [(row["a"], row["b"], row["same_cluster"] == "yes") for row in rows]


def test_known_pairs_one_by_one(known_pairs):
    for a, b, same in known_pairs:
        assert cluster_patterns([a, b], CLASSES, "en") == ([[0, 1]] if same else [[0], [1]]), (a, b)


@pytest.mark.parametrize("seed", range(8))
def test_known_pairs_in_one_list_in_any_order(known_pairs, seed):
    patterns = sorted({pattern for *pair, _ in known_pairs for pattern in pair})
    random.Random(seed).shuffle(patterns)
    clusters = cluster_patterns(patterns, CLASSES, "en")
    assert sorted(i for members in clusters for i in members) == list(range(len(patterns)))
    assert clusters == sorted(map(sorted, clusters))
    home = {patterns[i]: members[0] for members in clusters for i in members}
    assert [(a, b, home[a] == home[b]) for a, b, _ in known_pairs] == known_pairs


def test_a_variant_of_two_opposites_does_not_chain_them():
    patterns = ["is studied in", "has been studied in", "will be studied in"]
    assert are_variants(patterns[0], patterns[2], CLASSES, "en")
    assert cluster_patterns(patterns, CLASSES, "en") == [[0, 1], [2]]


@pytest.mark.parametrize(
    ("profiles", "expected"),
    [
        ([[30, 2], [12, 3]], [[0, 1]]),
        ([[30, 2], [1, 12]], [[0], [1]]),
        ([[30, 2], [0, 1]], [[0, 1]]),
        ([[30, 2], [0, 0]], [[0, 1]]),
        ([[0, 0], [0, 9]], [[0, 1]]),
    ],
)
def test_roles_part_variants_only_on_evidence(profiles, expected):
    assert cluster_patterns(["we show", "we have shown"], CLASSES, "en", profiles) == expected


def test_a_head_without_evidence_does_not_chain_roles():
    patterns, profiles = ["we show", "we showed", "i show"], [[0, 0], [20, 0], [0, 20]]
    assert cluster_patterns(patterns, CLASSES, "en", profiles) == [[0, 1], [2]]


def test_nothing_to_cluster():
    assert cluster_patterns([], CLASSES, "en", []) == []
    assert covering_pattern([]) is None


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        (
            ["in this paper we argue", "in this article we argue"],
            "in this (paper|article) we argue",
        ),
        (["to our knowledge", "to the best of our knowledge"], "to (the best of)? our knowledge"),
        (["we show", "we have shown"], "we (have)? ~show"),
        (["we have shown it", "we * shown it"], "we * shown it"),
        (["^ we show", "^ we showed"], "^ we ~show"),
        (["^ we show", "we show"], "we show"),
        (["this @PAPER presents", "this article presents"], "this @PAPER presents"),
        (["in this paper we argue", "we argue in this paper"], None),
        (["we argue", "little is known"], None),
    ],
)
def test_covering_patterns(patterns, expected):
    assert covering_pattern(patterns, CLASSES) == expected


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        (["our @SMALL", "our @LARGE"], "our @LARGE"),
        (["our @SMALL", "our @LARGE", "our @LARGE is"], "our @LARGE (is)?"),
        (["we @SMALL show", "we * show"], "we * show"),
        (["we * @SMALL", "we now @SMALL"], "we * @SMALL"),
    ],
)
def test_no_alternative_is_covered_by_another(patterns, expected):
    classes = {"SMALL": ("~aim",), "LARGE": ("~aim", "~goal")}
    assert covering_pattern(patterns, classes) == expected


def test_english_inflection_is_not_applied_to_other_languages():
    assert covering_pattern(["la cause", "la causes"], {}, "fr") == "la (cause|causes)"


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["", "here", "in this paper", "in this paper ,"]),
            st.sampled_from(["we", "i", "we have", "we do n't"]),
            st.sampled_from(["show", "shown", "found", "find", "founded", "left", "leaves"]),
            st.sampled_from(["", "that", "that the"]),
        ).map(" ".join),
        min_size=1,
        max_size=4,
    )
)
def test_a_covering_pattern_matches_each_member_whole(phrases):
    for members in [phrases, *combinations(phrases, 2)]:
        if pattern := covering_pattern(members):
            tokens = tokenize_all(members)
            spans = {match[:3] for match in Matcher([pattern], {}).find(tokens)}
            assert spans >= {(i, 0, length) for i, length in enumerate(tokens.lengths)}
