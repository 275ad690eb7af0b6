from dataclasses import replace

import pytest

from cuebook.classifier.discourse import trials
from cuebook.classifier.discourse.evaluation import measure_groups, measure_trial
from cuebook.classifier.discourse.methods import METHODS
from cuebook.classifier.discourse.overlap import Overlap, agreement
from cuebook.classifier.discourse.trials import Design, run_trial
from cuebook.corpus.discourse.gold import with_extracts
from cuebook.corpus.documents import Corpus
from cuebook.corpus.fingerprints import fingerprint
from cuebook.corpus.importing import import_corpus
from cuebook.corpus.labels.schemes import default_scheme
from support.trees import random_document


def corpus_of(documents):
    return Corpus("trees", tuple(documents), default_scheme())


def test_scores_are_means_over_documents():
    found = Overlap.of([{0, 1, 2, 3}, set()], [{0, 9}, {5}])
    assert (found.recall, found.precision, found.length) == (0.25, 0.125, 2)
    assert (found.low, found.f, found.high) == pytest.approx((0, 1 / 6, 1 / 3))


def test_agreement_counts_the_documents_that_two_annotators_share():
    documents = [
        with_extracts(random_document(0), {"gold": [], "a": [0, 1], "b": [1, 2, 3, 4]}),
        with_extracts(random_document(1), {"gold": [], "a": [0]}),
    ]
    (row,) = agreement(documents)
    assert (row.first, row.second, row.documents) == ("a", "b", 1)
    assert (row.overlap.recall, row.overlap.precision) == (0.5, 0.25)


def test_each_method_wins_where_its_rule_holds():
    def scores(gold):
        corpus = corpus_of(random_document(seed, gold=gold) for seed in range(24))
        measured = measure_trial(run_trial(corpus, design=Design(folds=3)))
        assert tuple(m.method for m in measured.methods) == METHODS
        return {m.method: m for m in measured.methods}

    by_cue, by_nuclei = scores("cue"), scores("nuclei")
    assert by_cue.pop("combined").delta_low > 0.5
    assert all(m.score < 0.35 for m in by_cue.values())
    assert by_nuclei["ono"].score == by_nuclei["marcu"].score == by_nuclei["tree"].score == 1
    assert min(by_nuclei["bayes"].delta_low, by_nuclei["hmm"].delta_low) > 0


def test_no_fold_learns_from_what_it_ranks(monkeypatch):
    ranked, rank = [], trials.Summarizer.rank

    def checked(summarizer, document):
        assert len(summarizer.seen) == 6
        assert fingerprint(document) not in summarizer.seen
        ranked.append(document.name)
        return rank(summarizer, document)

    monkeypatch.setattr(trials.Summarizer, "rank", checked)
    run_trial(corpus_of(map(random_document, range(9))), design=Design(folds=3))
    assert len(ranked) == 9 * len(METHODS)


def test_groups_divide_the_documents_and_order_does_not_matter():
    documents = [
        replace(random_document(n, 10 + n), name=f"OWN_{'news' if n < 4 else 'blog'}_{n}")
        for n in range(9)
    ]
    trial, backwards = (
        run_trial(corpus_of(given), ["bayes"], Design(3)) for given in (documents, documents[::-1])
    )
    assert measure_trial(trial) == measure_trial(backwards)
    genres = measure_groups(trial, "genre")
    assert {name: s.edus for name, s in genres.items()} == {"blog": 16, "news": 11.5}
    assert list(measure_groups(trial, "length")) == ["10-12 EDUs", "13-15 EDUs", "16-18 EDUs"]


def test_the_reference_figures_on_gum(shared):
    corpus = import_corpus("gum", [shared / "corpora" / "gum"]).corpus
    measured = measure_trial(run_trial(corpus, ["ono", "marcu", "combined"]))
    *fixed, combined = (100 * m.score for m in measured.methods)
    assert measured.documents == 168
    assert fixed == pytest.approx([20.5, 17.5, 16.2], abs=0.05)
    assert combined >= 23
