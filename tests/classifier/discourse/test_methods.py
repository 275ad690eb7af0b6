import json
from dataclasses import replace
from itertools import pairwise, product
from math import sqrt

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from cuebook.acquisition.pipeline import acquire, snapshot_of
from cuebook.classifier.discourse.bayes import PositionBayes
from cuebook.classifier.discourse.decision_tree import (
    DecisionTree,
    Rule,
    gold_actions,
    node_features,
)
from cuebook.classifier.discourse.features import TreeSample
from cuebook.classifier.discourse.gaussians import observations
from cuebook.classifier.discourse.hmm import STATES, MarkovChain, gold_path
from cuebook.classifier.discourse.methods import METHODS, Summarizer, train_summarizer
from cuebook.classifier.discourse.serialise import as_stored, from_stored
from cuebook.corpus.discourse.gold import tree_of, with_extracts
from cuebook.corpus.documents import Corpus, Sentence
from cuebook.corpus.errors import InputError, RefusedError
from cuebook.corpus.importing import import_corpus
from cuebook.corpus.labels.schemes import default_scheme
from cuebook.lexicon.phrases import Phrase
from support.trees import CUE, random_document


def corpus_of(documents):
    return Corpus("trees", tuple(documents), default_scheme())


@pytest.fixture(scope="module")
def reservoir(cases):
    return import_corpus("case", [cases / "reservoir.rs3"]).corpus.documents[0]


@pytest.fixture(scope="module")
def corpus():
    return corpus_of(map(random_document, range(20)))


@pytest.fixture(scope="module")
def snapshot(corpus):
    return snapshot_of(acquire(corpus))


def test_the_worked_example_is_ranked_as_stated(reservoir):
    ono, marcu = (Summarizer(method).rank(reservoir) for method in ("ono", "marcu"))
    depths, promoted = observations(tree_of(reservoir)).T.tolist()
    assert ono.scores.tolist() == [1, 2, 0, 1, 1, 0, 1, 2, 2]
    assert depths == [2, 2, 4, 4, 4, 4, 3, 4, 4]
    assert promoted == [1, 2, 0, 4, 4, 0, 2, 3, 3]
    assert marcu.ranks.tolist() == [2, 3, 1, 5, 5, 1, 3, 4, 4]
    assert marcu.scores.tolist() == [4, 3, 5, 1, 1, 5, 3, 2, 2]
    assert [edu + 1 for edu in ono.best(5)] == [1, 3, 4, 5, 6]
    assert [edu + 1 for edu in marcu.best(5)] == [1, 2, 3, 6, 7]


def test_the_worked_example_has_the_stated_decision_cases(reservoir):
    tree, cases = tree_of(reservoir), {}
    for node, action in gold_actions(with_extracts(reservoir, {"a": [2, 5, 6]})).items():
        cases.setdefault(action, []).append((tree.spans[node].first + 1, tree.spans[node].last + 1))
    assert cases == {
        "GoIn": [(1, 9), (3, 9), (3, 6), (3, 4), (5, 6), (7, 9)],
        "Select": [(3, 3), (6, 6), (7, 7)],
        "GiveUp": [(1, 2), (4, 4), (5, 5), (8, 9)],
    }
    (described,) = (f for f, s in zip(node_features(tree), tree.spans, strict=True) if s.size == 3)
    statuses, relations = ("satellite", "nucleus", "none"), ("justify", "span", "none")
    assert described == (2, 2, False, 3, 4, 0, *statuses, *relations)


def test_the_chain_has_the_papers_shape(corpus):
    assert gold_path([0, 1, 1, 0, 1, 1, 0, 1]).tolist() == [0, 1, 3, 4, 5, 5, 6, 5]
    chain = MarkovChain.fit(corpus.documents)
    moves = [np.flatnonzero(row).tolist() for row in chain.transitions]
    assert moves == [[0, 1], [2, 3], [2, 3], [4, 5], [4, 5], [5, 6], [5, 6]]
    assert np.flatnonzero(chain.start).tolist() == [0, 1]
    assert chain.start[1] == pytest.approx(
        (sum(d.sentences[0].gold for d in corpus.documents) + 1) / 22
    )


@pytest.mark.parametrize("edus", [1, 2, 3, 4, 5, 6])
def test_posteriors_match_enumeration_of_all_paths(edus):
    chain = MarkovChain.fit([random_document(seed, gold="nuclei") for seed in range(10)])
    document, normals = random_document(edus, edus), chain.gaussians
    densities = [
        [multivariate_normal.pdf(point, mean, normals.covariance) for mean in normals.means]
        for point in observations(tree_of(document))
    ]
    paths = np.array(list(product(range(STATES), repeat=edus)))
    weights = chain.start[paths[:, 0]] * np.array(densities)[np.arange(edus), paths].prod(axis=1)
    for before, after in pairwise(paths.T):
        weights *= chain.transitions[before, after]
    assert chain.probabilities(document) == pytest.approx(weights @ (paths % 2) / weights.sum())


def test_bayes_follows_its_rule(corpus):
    model, document = PositionBayes.fit(corpus.documents), random_document(99, 14)
    late = [s.gold for d in corpus.documents for s in d.sentences[9:]]
    assert model.priors[9] == pytest.approx((sum(late) + 1) / (len(late) + 2))
    expected = []
    for edu, point in enumerate(observations(tree_of(document))):
        at, normals = min(edu, 9), model.gaussians
        other, gold = (
            multivariate_normal.pdf(point, mean, normals.covariance)
            for mean in normals.means[2 * at : 2 * at + 2]
        )
        prior = model.priors[at]
        expected.append(prior * gold / (prior * gold + (1 - prior) * other))
    assert model.probabilities(document) == pytest.approx(expected)


def test_the_decision_tree_learns_a_rule_and_sets_its_own_length():
    documents = [random_document(seed, gold="nuclei") for seed in range(30)]
    summarizer = train_summarizer(corpus_of(documents[:20]), "tree")
    for document in documents[20:]:
        gold = [i for i, s in enumerate(document.sentences) if s.gold]
        assert summarizer.rank(document).selected == gold


def test_a_tree_that_gives_up_still_ranks(reservoir):
    ranking = Summarizer("tree", DecisionTree((Rule(0.75),))).rank(reservoir)
    assert ranking.selected == []
    assert ranking.scores.tolist() == [0.25 ** (d + 1) for d in (2, 2, 4, 4, 4, 4, 3, 4, 4)]


def test_the_length_is_learned():
    documents = [random_document(seed, 16) for seed in range(3)]
    summarizer = train_summarizer(corpus_of(documents), "marcu")
    assert summarizer.length_factor == 3 / sqrt(16)
    assert len(summarizer.rank(random_document(9, 64)).selected) == 6


@pytest.mark.parametrize("method", METHODS)
def test_a_model_is_the_same_in_any_order_and_after_storing(corpus, snapshot, method):
    trained = train_summarizer(corpus, method, snapshot)
    stored = as_stored(trained, "m", "trees", None)
    backwards = train_summarizer(corpus_of(corpus.documents[::-1]), method, snapshot)
    assert as_stored(backwards, "m", "trees", None) == stored
    opened = from_stored(stored, {snapshot.ref: snapshot}.get)
    for document in (random_document(50), random_document(51, 1)):
        assert opened.rank(document).scores.tolist() == trained.rank(document).scores.tolist()
        assert opened.rank(document).selected == trained.rank(document).selected


@pytest.mark.parametrize("method", ["bayes", "hmm", "tree"])
def test_one_edu_is_enough_to_train_on(method):
    summarizer = train_summarizer(corpus_of([random_document(0, 1)]), method)
    scores = summarizer.rank(random_document(1, 400)).scores
    assert ((scores >= 0) & (scores <= 1)).all()


def test_damaged_and_newer_models_are_refused(corpus):
    stored = as_stored(train_summarizer(corpus, "tree"), "m", "trees", None)
    looping = {"learned": {"rules": [[0.5, "depth", 1, 0, 0]]}}
    for change in (looping, {"method": "hmm"}, {"length_factor": None}):
        with pytest.raises(InputError, match="damaged"):
            from_stored(
                replace(stored, payload=json.dumps(json.loads(stored.payload) | change)), {}
            )
    with pytest.raises(RefusedError, match="newer"):
        from_stored(replace(stored, payload='{"version": 2, "method": "tree"}'), {})


def test_features_owe_nothing_to_abstracts_gold_or_other_documents(corpus):
    def rows(documents):
        features = TreeSample.of(corpus_of(documents)).structure
        first = features.matrix.toarray()[: len(documents[0].sentences)]
        return [
            {n: round(v, 5) for n, v in zip(features.names, r, strict=True) if v} for r in first
        ]

    document = corpus.documents[0]
    bare = replace(document, sentences=tuple(Sentence(s.text) for s in document.sentences))
    summarised = replace(document, abstract=document.sentences[2:4])
    assert rows([summarised, *corpus.documents[1:]]) == rows([bare])


def test_a_persons_quality_reaches_the_ranking(corpus, snapshot):
    document = random_document(50)
    cued = [CUE in sentence.text for sentence in document.sentences]
    low, high = (
        train_summarizer(corpus, "combined", replace(snapshot, phrases=(Phrase(CUE, quality),)))
        .rank(document)
        .scores[cued]
        for quality in (-1, 3)
    )
    assert (low < high).all()
