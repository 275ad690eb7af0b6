import pytest

from cuebook.corpus.text.tokens import tokenize_all
from cuebook.lexicon.entries import Wording
from cuebook.lexicon.matching.plain_words import headword_for
from cuebook.lexicon.matching.wordings import WordingCounter
from cuebook.lexicon.word_classes import default_word_classes

CLASSES = default_word_classes("en")
SENTENCES = [
    "Here, I show that it works, and I show why.",
    "We demonstrate it.",
    "We demonstrate nothing, and we don't know.",
    "It rose by 12 points [3].",
    "It rose by 7 points [4].",
    "We then tried to argue.",
    "We also argue.",
    "",
]
GROUPS = [["@WE @SHOW", "here , @WE @SHOW"], ["do n't know"], ["by [NUM] points [REF]"],
          ["we * argue"], ["absent"]]  # fmt: skip


def listed(counts):
    return [[(w.text, w.count) for w in counts.wordings(group)] for group in range(len(GROUPS))]


def test_a_sentence_counts_once_under_its_longest_wording():
    assert listed(WordingCounter(GROUPS, CLASSES).count(tokenize_all(SENTENCES))) == [
        [("we demonstrate", 2), ("here, I show", 1)],
        [("don't know", 1)],
        [("by N points (citation)", 2)],
        [("we … argue", 2)],
        [],
    ]


@pytest.mark.parametrize("cut", range(len(SENTENCES) + 1))
def test_counts_of_parts_add_up_to_the_whole(cut):
    count = WordingCounter(GROUPS, CLASSES).count
    parts = count(tokenize_all(SENTENCES[cut:])) + count(tokenize_all(SENTENCES[:cut]))
    assert listed(parts) == listed(count(tokenize_all(SENTENCES)))


def test_wordings_keep_the_spelling_of_their_language():
    counter = WordingCounter([["größer als"], ["l'article"]], {}, "de")
    counts = counter.count(tokenize_all(["Größer als l'article"]))
    assert [counts.wordings(i)[0].text for i in (0, 1)] == ["größer als", "l'article"]


@pytest.mark.parametrize(
    ("pattern", "headword"),
    [
        ("^ in this @PAPER , @WE ~argue", "in this paper, we argue"),
        ("to (the best of)? (our|my) knowledge", "to the best of our knowledge"),
        ("i * @UNDEFINED", "I … undefined"),
    ],
)
def test_a_pattern_is_named_without_a_corpus(pattern, headword):
    assert headword_for(pattern, CLASSES) == headword
    assert headword_for(pattern, CLASSES, wordings=[Wording("as used", 2)]) == "as used"


def test_a_cross_reference_is_spelt_out_where_nothing_leads_up_to_it():
    assert headword_for("[CREF] @SHOW", CLASSES) == "(cross-reference) show"
    assert headword_for("see table [CREF]", CLASSES) == "see table N"
