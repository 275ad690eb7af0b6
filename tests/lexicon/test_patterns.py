from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cuebook.acquisition.selection.clustering import cluster_patterns, covering_pattern
from cuebook.corpus.labels.schemes import default_scheme
from cuebook.corpus.text.tokens import tokenize, tokenize_all
from cuebook.lexicon.lint import lint_phrases
from cuebook.lexicon.matching.matcher import Matcher, inflections
from cuebook.lexicon.patterns import PatternError, escape, parse_pattern, pattern_key
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.word_classes import check_word_class, default_word_classes, member_words

PIECES = [
    *"()|*^~@\\?[] .,-'\n\xad\u2060ßİ中",
    *(")?", "we", "Show", "table", "@WE", "[REF]", "[num]", "n't", "e.g.", "e\u0301", " ", " "),
    *("we~", "| not after ", "|not before"),
]
STRINGS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("  In  THIS\n@paper,we ~Show", "in this @PAPER , we ~show"),
        ("^(a|b c)?d*e", "^ (a|b c)? d * e"),
        ("why? (so) ?", "why ? (so) ?"),
        ("doesn’t [ref]", "does n't [REF]"),
        (r"\(a\|b\) \* \\", r"\( a \| b \) \* \\"),
        (r"\[REF]", "[ ref ]"),
        ("(Possib~|self-~),a~b", "(possib~|self-~) , a ~b"),
        ("a|NOT  before c|not after(b)|not before c", "a | not after (b) | not before c"),
        (r"a \| not after b", r"a \| not after b"),
        # Found by fuzzing: the second backslash was taken to escape the bracket.
        (r"\\[REF]", r"\\ [REF]"),
        # Found by fuzzing: an invisible character glued the hyphen to the word.
        ("é-\xad", "é -"),
    ],
)
def test_canonical_spelling(text, key):
    assert pattern_key(text) == pattern_key(key) == key


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "is empty") for text in ("", " ", "\u200b")),
        ("(we", "never closed"),
        ("we)", r"\) at character 3 stands outside"),
        ("a|b", "outside a group"),
        *((text, "empty alternative") for text in ("()", "(a|)", "(|a)")),
        *((text, "not optional") for text in ("*", "^ *", "(a)?", "(a|*)")),
        *((text, "only come first") for text in ("we ^", "^ ^ we", "(a)? ^ b")),
        *((text, "name of a word class") for text in ("@", "@1a", "a @ b")),
        *((text, "needs a word") for text in ("~", "~ show", "~[REF]", "~(a|b)", "~~a", "a\\")),
        # Found by fuzzing: a letter that normalises to a combining mark.
        ("~\uff9e", "needs a word"),
        *((text, "control character") for text in ("a\x00", "a\x1b[0m", "a\ud800")),
        *((text, "needs a word") for text in ("a ~", ",~", "-~", "[REF]~", "(a)~", "19~")),
        ("~show~", "keep one"),
        ("a | after b", "not after"),
        ("| not after a", "word before its condition"),
        *((f"a | not after {text}", "condition at character 3") for text in ("", "*", "(b)?")),
        ("a | not before ^ b", "cannot follow"),
        ("a " * 501, "longer than 1000"),
        ("(" * 9 + "a" + ")" * 9, "nest"),
        ("(" * 999, "nest"),
        ("a" + " * a" * 9, "gaps"),
        ("(a|b) " * 13, "wordings"),
        ("(a)?" * 240 + "a", "wordings"),
    ],
)
def test_faults_are_named(text, cause):
    with pytest.raises(PatternError, match=cause):
        parse_pattern(text)


def test_patterns_at_the_limits_are_taken():
    assert len(parse_pattern("(a|b) " * 12).wordings()) == 4096
    assert len(parse_pattern("a " * 500).elements) == 500
    assert parse_pattern("(" * 8 + "a" + ")" * 8).wordings() == parse_pattern("a").wordings()


@settings(max_examples=400)
@given(STRINGS)
def test_any_string_is_refused_or_has_a_stable_spelling(text):
    try:
        pattern = parse_pattern(text)
    except PatternError:
        return
    assert parse_pattern(str(pattern)) == pattern


@settings(max_examples=200)
@given(STRINGS.filter(tokenize))
def test_escaped_text_matches_itself(text):
    matches = Matcher([escape(text)], {}).find(tokenize_all([text]))
    assert list(matches) == [(0, 0, len(tokenize(text)), 0)]


def test_word_classes_are_stored_in_one_spelling():
    stored = check_word_class(" @paper", ["Case  Study", "~Article", "case study"])
    assert stored == ("PAPER", ("case study", "~article"))


@pytest.mark.parametrize(
    ("name", "members"),
    [
        ("a b", ["x"]),
        ("A", []),
        ("A", ["@B"]),
        ("A", ["x *"]),
        ("A", ["(x|y)"]),
        ("A", ["x | not after y"]),
    ],
)
def test_bad_word_classes(name, members):
    with pytest.raises(PatternError):
        check_word_class(name, members)


def test_default_classes_are_disjoint_or_nested():
    forms = {}
    for name, members in default_word_classes("en").items():
        assert check_word_class(name, members) == (name, members)
        words = [word for (word,) in map(member_words, members)]
        forms[name] = {f for w in words for f in (inflections(w.text) if w.inflected else [w.text])}
    for first, second in combinations(forms.values(), 2):
        assert first & second in (set(), first, second)
    assert forms["PRESENT"] < forms["CONTRIBUTE"]
    assert default_word_classes("de") == {}


@pytest.mark.parametrize(
    "text", ["ŉ", "coŀlecció", "a \u1fef", r"\[1]", r"(see \[2]|so) [REF]", r"table \5", "ﬁg 5"]
)
def test_the_canonical_spelling_reads_back(text):
    assert parse_pattern(pattern_key(text)) == parse_pattern(text)


@pytest.mark.parametrize("special", ["we show | not after not", "we show~", "we sho~"])
def test_a_prefix_or_a_condition_is_not_lost_in_clustering(special):
    assert cluster_patterns([special, "we show", "we have shown"], {}, "en") == [[0], [1, 2]]
    assert covering_pattern([special, "we showed"]) is None


def test_lint_tells_conditions_apart_and_hints_at_prefixes():
    patterns = ["big", "big | not after a", "big | not after (a)", "big | not before @X", "big*"]
    findings = lint_phrases(list(map(Phrase, patterns)), {}, default_scheme(), "en")
    assert sorted((each.code, each.patterns[0]) for each in findings) == [
        ("L001", "big | not after (a)"),
        ("L003", "big | not before @X"),
        ("L008", "big*"),
    ]
    assert any("big~" in each.message for each in findings)
