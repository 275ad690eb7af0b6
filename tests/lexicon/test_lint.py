from dataclasses import replace

import pytest
from scipy.stats import binomtest

from cuebook.acquisition.corpus_lint import lint_evidence, unchecked
from cuebook.acquisition.suggestions import suggest
from cuebook.corpus.labels.schemes import Scheme, default_scheme
from cuebook.lexicon.lint import lint_phrases
from cuebook.lexicon.matching.concordance import Concordance
from cuebook.lexicon.matching.rates import rate
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.word_classes import default_word_classes
from support.workbench import small_corpus

SCHEME = default_scheme()
CLASSES = default_word_classes("en") | {"LONG": tuple(f"a w{i}" for i in range(80))}


def codes(*phrases):
    listed = [Phrase(p) if isinstance(p, str) else p for p in phrases]
    return [(f.code, f.level) for f in lint_phrases(listed, CLASSES, SCHEME, "en")]


@pytest.mark.parametrize(
    ("code", "patterns"),
    [
        ("L001", ["this (paper|article)", "this (article|paper)"]),
        ("L001", ["we ~show", "we ~shown"]),
        ("L001", ["@WE argue", "(i|we) argue"]),
        ("L001", ["we (also)? argue", "(we argue|we also argue)"]),
        ("L001", ["@METHOD @SHOW @MODEL", "(@METHOD) @SHOW @MODEL"]),
        ("L002", ["it fails. we argue"]),
        ("L002", ["this paper? shows"]),
        ("L002", ["(table|figure) 2"]),
        ("L002", ["see ([REF]) [REF]"]),
        ("L002", ["@LONG @LONG"]),
        ("L003", ["this @PAPR"]),
    ],
)
def test_faults(code, patterns):
    assert [found for found in codes(*patterns) if found[1] == "fault"] == [(code, "fault")]


@pytest.mark.parametrize(
    "pattern",
    [
        *("table 2", "table [NUM]", "@FIGURE [NUM]", "et al. show", "e.g. the", "doesn't scale"),
        *("^ however ,", "* we *", r"\[REF\]", "future work .", "[NUM] %", "[REF] and [REF]"),
        *("@LONG", "fig. shows", r"p < 0.05 \)", "why ?"),
    ],
)
def test_sound_patterns(pattern):
    assert codes(pattern) == []


@pytest.mark.parametrize("pattern", ["propos*", "unlike [CITE]", "we? argue"])
def test_other_tools_syntax_is_advice(pattern):
    assert codes(pattern) == [("L008", "advice")]


def test_classes_conflict_only_if_they_share_no_role():
    show, shown = Phrase("we show", 2, "CO/CL"), Phrase("we have shown", 2, "BACK")
    assert codes(show, shown) == [("L004", "fault")]
    assert codes(show, replace(shown, status="candidate")) == [("L004", "advice")]
    assert codes(replace(show, class_by="run"), replace(shown, class_by="run"))[0][1] == "advice"
    assert codes(show, replace(shown, status="rejected")) == []
    assert codes(show, replace(shown, class_="CO/CL-RESU")) == []
    assert codes(show, replace(shown, class_="ZERO")) == []
    assert codes(show, replace(shown, pattern="we do not show")) == []


def test_one_misclassed_phrase_is_one_finding():
    mined = [Phrase(p, 2, "CO/CL", class_by="run") for p in ("we showed", "we have shown")]
    [found] = lint_phrases([*mined, Phrase("we show", 2, "BACK")], CLASSES, SCHEME, "en")
    assert (found.level, found.patterns) == ("fault", ("we show", "we showed", "we have shown"))


def test_a_rare_phrase_has_the_benefit_of_the_doubt():
    concordance = Concordance(small_corpus(), CLASSES)
    rare = [Phrase("study moss", -1, "BACK"), Phrase("moss vary", 3, "BACK")]
    assert lint_evidence(rare, concordance, SCHEME, "gold") == []
    [found] = lint_evidence([Phrase("we study", -1, "TOPI")], concordance, SCHEME, "gold")
    assert (found.code, found.level) == ("L005", "fault")


def test_without_gold_the_class_is_what_counts():
    corpus = small_corpus()
    labelled = [
        replace(
            d,
            sentences=tuple(
                replace(s, roles=s.roles or ("BACK",), chosen=False) for s in d.sentences
            ),
        )
        for d in corpus.documents
    ]
    concordance = Concordance(corpus.with_documents(labelled), CLASSES)
    right, wrong = Phrase("we study", 3, "TOPI"), Phrase("for example", 3, "TOPI")
    findings = lint_evidence([right, wrong], concordance, SCHEME, "class")
    assert {(f.code, *f.patterns) for f in findings} == {
        (c, "for example") for c in ("L005", "L006")
    }
    assert suggest([right, wrong], concordance, SCHEME).missed == 120 - 12
    assert "L005" in unchecked(concordance, SCHEME, "gold")[0]
    assert len(unchecked(concordance, Scheme("other", ("A", "B")), "class")) == 2


@pytest.mark.parametrize(("hits", "total"), [(0, 1), (0, 40), (3, 7), (12, 30), (9, 9)])
def test_the_interval_is_wilsons(hits, total):
    expected = binomtest(hits, total).proportion_ci(method="wilson")
    found = rate(hits, total)
    assert (found.low, found.high) == pytest.approx(tuple(expected), abs=1e-4)
