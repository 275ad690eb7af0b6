from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from scipy import sparse

from cuebook.classifier.fitting import crf
from cuebook.classifier.fitting.optimiser import fit_multinomial, fit_partial_multinomial
from cuebook.classifier.options import Options
from cuebook.classifier.training import train
from cuebook.corpus.documents import Sentence
from support.planted import cue_phrases, planted_corpus, snapshot, without_gold


def test_signed_sums_give_the_marginal_likelihood_of_the_allowed_sequences():
    random = np.random.default_rng(0)
    scores, moves = random.normal(size=(4, 3)), random.normal(size=(3, 3))
    allowed = np.array([[1, 0, 0], [1, 1, 1], [0, 1, 1], [1, 1, 1]], bool)
    paths = np.array(list(product(range(3), repeat=4)))
    powers = np.exp(scores[range(4), paths].sum(1) + moves[paths[:, :-1], paths[:, 1:]].sum(1))
    kept = powers * allowed[range(4), paths].all(axis=1)
    counts = np.zeros((3, 3))
    difference = powers / powers.sum() - kept / kept.sum()
    np.add.at(counts, (paths[:, :-1], paths[:, 1:]), difference[:, None])

    both = np.vstack([scores, np.where(allowed, scores, -np.inf)])
    chains = crf.Chains(np.array([0, 4, 8]))
    _, expected, value = chains.marginals(both, moves, np.repeat([1.0, -1.0], 4))
    assert value == pytest.approx(-np.log(kept.sum() / powers.sum()))
    assert expected == pytest.approx(counts)


def test_a_cue_is_learnt_from_unlabelled_neighbours_alone():
    # In each document of three sentences, only the middle one has the cue, and it has no label.
    role = np.repeat(np.arange(60) % 2, 3)
    middle = np.arange(180) % 3 == 1
    features = sparse.csr_array(np.eye(2)[role] * middle[:, None])
    allowed = np.eye(2, dtype=bool)[role] | middle[:, None]
    weights, moves = crf.fit_partial_sequence(features, allowed, np.arange(0, 181, 3), np.ones(2))
    assert weights[0, 0] - weights[0, 1] > 1 < weights[1, 1] - weights[1, 0]
    assert moves[0, 0] > moves[0, 1] + 2


def test_roles_that_do_not_come_in_runs_are_not_smoothed():
    random = np.random.default_rng(0)
    role, unlabelled = random.integers(3, size=900), random.random(900) < 0.7
    allowed = np.eye(3, dtype=bool)[role] | unlabelled[:, None]
    features = sparse.csr_array(np.ones((900, 1)))
    _, moves = crf.fit_partial_sequence(features, allowed, np.array([0, 900]), np.ones(1))
    assert moves.diagonal().mean() - moves.mean() < 0.5


def test_chains_stay_within_reach_of_a_label_and_within_their_document():
    labelled = np.isin(np.arange(300), [2, 99, 100, *range(150, 300, 10)])
    rows, bounds = crf._near_labels(labelled, np.array([0, 100, 100, 300]))
    chains = [(rows[a], rows[b - 1]) for a, b in pairwise(bounds)]
    assert chains == [(0, 14), (87, 99), (100, 112), (138, 217), (218, 297), (298, 299)]


def test_a_label_of_one_of_two_roles_does_not_teach_the_wrong_one():
    features = sparse.csr_array(np.ones((40, 1)))
    allowed = np.array([[1, 1, 0]] * 30 + [[1, 0, 0]] * 10, bool)
    either = fit_partial_multinomial(features, allowed, np.ones(1))[0]
    both = fit_multinomial(features, allowed / allowed.sum(axis=1, keepdims=True), np.ones(1))[0]
    assert either[0] - either[1] > 2 > both[0] - both[1]


def thinned(corpus, keep):
    def document(number, each):
        kept = (s if keep(number, i) else Sentence(s.text) for i, s in enumerate(each.sentences))
        return replace(each, sentences=tuple(kept))

    return corpus.with_documents(document(*pair) for pair in enumerate(corpus.documents))


@pytest.mark.parametrize("tune", [False, True])
def test_scattered_labels_train_a_sequence_model(tune):
    corpus = without_gold(planted_corpus(train=40, test=5))
    training = thinned(corpus.part("train"), lambda number, i: (number + i) % 2)
    model = train(snapshot(cue_phrases()), training, Options(tune=tune))
    assert model.extraction_step is None
    assert model.role_step.transitions is not None
    phrases = [phrase.class_ for phrase in model.snapshot.phrases]
    assert [model.roles[i] for i in model.role_step.phrase_weights.argmax(axis=1)] == phrases


def test_roles_of_key_sentences_alone_are_no_sequence():
    model = train(snapshot(cue_phrases()), planted_corpus().part("train"))
    assert model.role_step.transitions is None


def test_a_single_label_is_enough_to_train():
    corpus = thinned(without_gold(planted_corpus(train=6, test=0)), lambda n, i: n == i == 0)
    model = train(snapshot(cue_phrases()), corpus, Options(tune=True))
    assert np.isfinite(model.predict(corpus).roles).all()
