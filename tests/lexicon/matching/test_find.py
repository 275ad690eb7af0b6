import pytest

from cuebook.corpus.labels.schemes import default_scheme
from cuebook.lexicon.matching.find import spot_phrases
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.word_classes import default_word_classes


def spot(patterns, text, language="en", **options):
    phrases = tuple(map(Phrase, patterns))
    classes = default_word_classes(language)
    snapshot = Snapshot("cues", 1, phrases, classes, default_scheme(), language)
    return spot_phrases(snapshot, text, **options)


@pytest.mark.parametrize(
    ("pattern", "damaged"),
    [
        ("in this paper we argue", "In this papr we arguc"),
        ("in this paper we argue", "1n tbis paper wc argue"),
        ("in this paper", "Inthis paper"),
        ("in this paper", "Inthispaper"),
        ("in this paper", "In this pa per"),
        ("in this paper", "In this pap.er"),
        ("in this paper", "In th!s paper"),
        ("in this paper", "In thls papcr"),
        ("we propose", "We pro-\npose"),
        ("we propose", "We pro- \r\npose"),
        ("we propose", "We pro-pose"),
        ("we propose", "We pro pose"),
        ("we propose", "We prop0se"),
        ("we propose", "We porpose"),
        ("we propose", "We propse"),
        ("we propose", "We proposc"),
        ("we propose", "We pro-\nposc"),
        ("we propose", "Wepropose"),
        ("we propose", "W e propose"),
        ("we show that", "We showthat"),
        ("we ~demonstrate", "We dernonstrated"),
        ("@OUR @METHOD", "Our algoritlm"),
        ("the results show", "Teh resu1ts show"),
        ("the results show", "Tlie rcsults sliow"),
        ("the results show", "The resu|ts show"),
        ("well-known", "Well-\nknown"),
        ("^ however", "Howevr"),
        ("^ however", "How-\never"),
        ("to our knowledge", "To our knowlege"),
        ("is inconsistent with", "Is in-\nconsistent with"),
        ("is inconsistent with", "Is inconsistant with"),
        ("has not been", "Has n0t been"),
    ],
)
def test_damage_is_read_through(pattern, damaged):
    text = f"It rained. {damaged} things."
    assert spot([pattern], text) == []
    [found] = spot([pattern], text, fuzzy=True)
    assert (found.start, found.end, found.text) == (11, 11 + len(damaged), damaged)
    assert found.read_as


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("we argue", "we agree"),
        ("we argue", "we argee"),
        ("we argue", "we argued"),
        ("we argue", "he argue"),
        ("we present", "we prevent"),
        ("we present", "we represent"),
        ("we represent", "we re-present"),
        ("we have now shown", "we have not shown"),
        ("our method", "your method"),
        ("is consistent with", "is inconsistent with"),
        ("is consistent with", "is inconsistant with"),
        ("is consistent with", "is nconsistent with"),
        ("is consistent with", "is unconsistent with"),
        ("is inconsistent with", "is consistant with"),
        ("is inconsistent with", "is in consistent with"),
        ("consistent with", "in-\nconsistent with"),
        ("consistent with", "non-\nconsistent with"),
        ("consistent with", "nonconsistent with"),
        ("able to", "we are un able to"),
        ("optimal choice", "an inoptimal choice"),
        ("is typical of", "is atypicl of"),
        ("atypical case", "a typical case"),
        ("is parsable", "is unparsable"),
        ("can be shown", "cannot be shown"),
        ("has been studied", "has not been studicd"),
        ("an increase in", "an decrase in"),
        ("hypertension is", "hypotensiom is"),
        ("we propose", "So do we. Propse it."),
        ("thus", "thux"),
        ("in 1990", "in 1999"),
    ],
)
def test_one_word_is_never_read_as_another(pattern, text):
    assert spot([pattern], text, fuzzy=True) == []


def test_fuzzy_matching_keeps_exact_matches_and_marks_the_rest():
    found = spot(["we argue", "we argue that"], "We argue so. We argue tbat.", fuzzy=True)
    assert [(each.text, each.read_as) for each in found] == [
        ("We argue", None),
        ("We argue tbat", "we argue that"),
    ]


def test_without_a_dictionary_only_safe_repairs_are_made():
    patterns = ["wir untersuchen", "ist möglich", "wir zeigen", "ist konsistent"]
    text = (
        "Wir untersuhen es. Es ist moglich. Es ist unmöglich. Wir neigen dazu. Wir zei-\ngen es. "
        "Es ist inkonsistent."
    )
    found = spot(patterns, text, "de", fuzzy=True)
    assert [each.read_as for each in found] == patterns[:3]


def test_offsets_hold_across_batches():
    text = "We argue.\r\n" * 4100
    assert [each.start for each in spot(["we argue"], text)] == list(range(0, len(text), 11))


@pytest.mark.parametrize("text", ["", " \n", "-", "a-", "\u200b"])
def test_text_without_words(text):
    assert spot(["we argue"], text, fuzzy=True) == []
