import os
import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from cuebook.acquisition.pipeline import acquire, snapshot_of
from cuebook.acquisition.released.ranking import with_phrases_first
from cuebook.acquisition.selection.association import log_likelihood_ratio
from cuebook.acquisition.selection.grading import Grader, with_confusion_classes
from cuebook.acquisition.settings import Settings
from cuebook.acquisition.shards.source import Shard
from cuebook.corpus.errors import InputError
from cuebook.corpus.importing import import_corpus
from cuebook.corpus.labels.schemes import Scheme, default_scheme
from cuebook.corpus.text.tokens import tokenize_all
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.tally import ROLE_UNIT, Tally
from support.runs import make_run
from support.samples import SAMPLE, planted_corpus, sample_corpus, staged_corpus

CUES = {"In this paper we propose": "SOLU", "Little is known about": "PU/PR"}


def counts(*rows):
    """Each row is sentences, gold and a count for each role."""
    table = np.array(rows)
    units = np.rint(table[:, 2:] * ROLE_UNIT).astype(np.int64)
    return Tally(table[:, 0], table[:, 0], table[:, 1], units)


def matching(run, text):
    """The run's candidates that match `text`."""
    patterns = [candidate.pattern for candidate in run.candidates]
    found = Matcher(patterns, run.word_classes).matrix(tokenize_all([text]))
    return [run.candidates[i] for i in found.indices]


def test_the_log_likelihood_ratio_is_scipys_and_has_a_sign():
    expected = chi2_contingency([[9, 11], [41, 939]], False, "log-likelihood").statistic
    assert log_likelihood_ratio(9, 20, 50, 1000) == pytest.approx(expected, abs=1e-4)
    assert log_likelihood_ratio(0, 200, 50, 1000) < 0 == log_likelihood_ratio(1, 20, 50, 1000)


def test_quality_needs_both_a_high_share_of_gold_and_support():
    grader = Grader(default_scheme(), counts([10_000, 500, *[70] * 7]))
    rows = [(400, 1), (100, 5), (100, 16), (100, 26), (100, 60), (1, 1)]
    graded = grader.grade(counts(*([*row, *[0] * 7] for row in rows)))
    assert [quality for quality, _ in graded] == [-1, 0, 1, 2, 3, 0]


def test_a_class_is_a_role_or_a_pair_of_the_scheme_or_zero():
    grader = Grader(default_scheme(), counts([10_000, 700, *[100] * 7]))
    profiles = {
        "SOLU": [0, 0, 0, 1, 12, 0, 0],
        "SOLU-PU/PR": [0, 0, 0, 7, 8, 0, 0],
        "ZERO": [2, 2, 2, 2, 2, 2, 2],
    }
    graded = grader.grade(counts(*([50, 14, *roles] for roles in profiles.values())))
    assert [class_ for _, class_ in graded] == list(profiles)
    assert grader.grade(counts([5, 1, 0, 0, 0, 0, 0, 1, 0]))[0][1] == "ZERO"


def test_without_gold_quality_grades_how_reliable_the_class_is():
    grader = Grader(Scheme("s", ("a", "b", "c")), counts([900, 0, 300, 300, 300]))
    assert grader.meaning == "class"
    graded = grader.grade(counts([60, 0, 60, 0, 0], [60, 0, 33, 14, 13], [60, 0, 20, 20, 20]))
    assert graded == [(3, "a"), (1, "a"), (0, "ZERO")]


def test_a_derived_scheme_gets_the_pairs_that_phrases_confuse():
    scheme, totals = Scheme("s", ("a", "b", "c")), counts([900, 0, 300, 300, 300])
    phrases = counts(*[[40, 0, 20, 0, 20]] * 5, *[[40, 0, 0, 40, 0]] * 5)
    assert with_confusion_classes(scheme, totals, phrases).pairs == (("a", "c"),)


def test_contrast_finds_the_cues_and_negative_phrases_and_no_subject_matter():
    run = acquire(planted_corpus(CUES))
    for cue, role in CUES.items():
        best = max(matching(run, cue), key=lambda candidate: candidate.score)
        assert (best.quality, best.class_) == (3, role)
    assert {candidate.quality for candidate in matching(run, "For example")} == {-1}
    assert not any("kettle" in candidate.pattern for candidate in run.candidates)


def test_the_fragments_of_one_phrase_are_dropped_for_it():
    run = acquire(planted_corpus(CUES))
    nested = [e for e in run.entries if "paper" in e.headword or "propose" in e.headword]
    assert [(e.headword, len(e.patterns)) for e in nested] == [("in this paper we propose", 1)]


def test_wordings_too_rare_alone_are_pooled_by_a_word_class():
    verbs = ["propose", "develop", "devise", "offer"]
    parts = [planted_corpus({f"We {verb}": "SOLU"}, 2, seed=i) for i, verb in enumerate(verbs)]
    corpus = parts[0].with_documents(d for part in parts for d in part.documents)
    assert any("@PROPOSE" in c.pattern for c in matching(acquire(corpus), "We formulated"))


def test_phrases_are_reviewed_before_bare_words():
    run = make_run("method", "the method", "found that", "we @SHOW", quality=1)
    order = [candidate.pattern for candidate in with_phrases_first(run).candidates]
    assert order == ["found that", "we @SHOW", "method", "the method"]


def test_frequency_gives_the_strings_of_each_role_as_written():
    patterns = {c.pattern for c in acquire(planted_corpus(CUES), Settings("frequency")).candidates}
    assert {"this paper", "paper we propose", "little is known"} <= patterns
    assert "for example" not in patterns


@pytest.mark.parametrize("method", ["contrast", "frequency"])
@pytest.mark.parametrize("limit", [1, 25, None])
def test_stored_counts_are_what_the_patterns_match(method, limit):
    corpus = sample_corpus()
    run = acquire(corpus, Settings(method, limit))
    patterns = [candidate.pattern for candidate in run.candidates]
    assert 0 < len(set(patterns)) == len(patterns) <= (limit or 700)
    found = Matcher(patterns, run.word_classes).matrix(Shard.of(corpus).tokens).toarray() > 0
    gold = np.array([s.gold for d in corpus.documents for s in d.sentences])
    assert [c.evidence.sentences for c in run.candidates] == found.sum(axis=0).tolist()
    assert [c.evidence.gold for c in run.candidates] == found[gold].sum(axis=0).tolist()
    for cluster in run.clusters:
        pooled = found[:, [patterns.index(member) for member in cluster.members]].any(axis=1)
        assert cluster.evidence.sentences == pooled.sum()


def test_the_order_of_documents_does_not_matter():
    corpus = sample_corpus()
    assert acquire(corpus) == acquire(corpus.with_documents(corpus.documents[::-1]))


def test_the_hash_seed_does_not_matter():
    code = (
        "import sys, pathlib; from cuebook import acquisition as a, corpus as c; "
        "corpus = c.import_corpus('s', [pathlib.Path(sys.argv[1])]).corpus; "
        "print(a.snapshot_of(a.acquire(corpus)).hash)"
    )
    env = {**os.environ, "PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", code, SAMPLE], env=env, text=True)
    assert printed.strip() == snapshot_of(acquire(sample_corpus())).hash


def test_a_corpus_with_roles_everywhere_is_graded_by_class():
    run = acquire(staged_corpus())
    assert run.quality_meaning == "class"
    assert {(c.quality, c.class_) for c in matching(run, "Our aim is")} == {(3, "aim")}


def test_nothing_to_learn_from_is_refused_with_a_remedy():
    with pytest.raises(InputError, match="no training documents"):
        acquire(sample_corpus().with_documents([]))


def test_the_first_candidates_of_real_papers_are_whole_phrases_about_no_subject(shared):
    corpus = import_corpus("az", [shared / "corpora" / "az"]).corpus.part("train")
    first = [entry.headword for entry in acquire(corpus).entries[:100]]
    assert not {"in this", "paper we", "this paper we", ", the"} & set(first)
    assert not any(pattern.endswith((" the", " ,", " this")) for pattern in first)
    subjects = ("languag", "discours", "grammar", "pars", "semantic", "lexic", "corpus")
    assert not [pattern for pattern in first if any(subject in pattern for subject in subjects)]
