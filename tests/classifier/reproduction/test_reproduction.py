from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.folds import document_folds, map_folds
from cuebook.classifier.options import Options
from cuebook.classifier.reproduction.experiments import System, run_systems
from cuebook.classifier.reproduction.runner import TITLES, reproduce
from cuebook.classifier.scoring import crossvalidation
from cuebook.classifier.scoring.crossvalidation import cross_validate
from cuebook.classifier.scoring.outcomes import Outcomes
from cuebook.classifier.training import train
from cuebook.corpus.errors import InputError, RefusedError
from cuebook.corpus.importing import import_corpus
from cuebook.corpus.readers.formats import ReadOptions
from support.planted import cue_phrases, planted_corpus, snapshot, without_gold

SAMPLE = Path(__file__).parents[3] / "data" / "sample"
CUES = snapshot(cue_phrases())


@pytest.fixture(scope="module")
def sample():
    return PreparedCorpus.of(import_corpus("sample", [SAMPLE], ReadOptions()).corpus)


@pytest.fixture(scope="module")
def planted():
    return PreparedCorpus.of(planted_corpus(8, 4))


def tables(found):
    return {figure.name: dict(figure.table.rows) for figure in found.figures if figure.table}


def test_the_figures_agree_with_crossval_and_with_each_other(sample, monkeypatch):
    calls, acquire = [], crossvalidation.acquire_for_training
    monkeypatch.setattr(
        crossvalidation, "acquire_for_training", lambda *a: calls.append(a) or acquire(*a)
    )
    whole = reproduce(sample, folds=3, seed=1)
    assert sorted(settings.method for _, settings in calls) == ["contrast"] * 3 + ["frequency"] * 3
    assert [figure.name for figure in whole.figures if figure.seen] == ["17"]

    found, plain = tables(whole), cross_validate(sample, 3, 1, options=Options("bayes"))
    extraction, roles = plain.evaluation.extraction, plain.evaluation.roles
    assert list(found) == list(TITLES)
    best = found["10"]["thematic"][1]
    assert (best.value, best.low, best.high) == (extraction.score, extraction.low, extraction.high)
    assert found["10"]["quality"][0].value == plain.quality_alone
    assert found["10"]["baseline"][0].value == extraction.baseline
    assert found["11"]["A and B"][2] == best == found["methods"]["contrast"][1]
    assert found["12"]["title"][1].value == roles.of_extracted == found["13"]["Total"][-1].value
    assert found["12"]["title"][3].value == roles.accuracy
    assert found["12"]["rhetorics"][2].value == plain.class_alone
    assert found["12"]["baseline"][2].value == roles.baseline
    assert found["13"]["Total"][-2] == extraction.hits
    assert found["15"]["gold, with a right role"][0].value == roles.overall
    assert sum(cells[1].value for cells in found["15"].values()) == pytest.approx(1)
    assert found["17"]["extraction: quality"][1] == found["10"]["quality"][0]
    assert found["methods"]["none"][0] == 0 < found["methods"]["frequency"][0]


def test_one_training_of_naive_bayes_stands_for_one_on_each_set_of_features(sample):
    sets = [
        Options("bayes", ["title"], ["length", "header"]),
        Options("bayes", ["rhetorics", "location"], ["quality"], gold="aligned"),
    ]
    fixed = snapshot([replace(each, pattern=each.pattern.split()[1]) for each in cue_phrases()])
    found = run_systems(sample, [System("s", each) for each in sets], {"s": fixed}, 2)
    for options in sets:
        splits = document_folds(sample.fingerprints, folds=2, seed=0)
        folds = map_folds(lambda *sides: sides, sample, splits)
        naive = Outcomes.joined([Outcomes.of(train(fixed, a, options), b) for a, b in folds])
        fast = found.outcomes[System("s", options)]
        assert np.allclose(fast.gold, naive.gold) and (fast.role == naive.role).all()
    assert (found.scored.labels.gold == naive.labels.gold).all()


def test_counts_are_those_of_the_labels(planted):
    found = tables(reproduce(planted, ["11", "13", "14"], CUES, folds=None))
    assert [cell.total for cell in found["11"]["A (aligned)"]] == [12, 36, 36]
    assert found["13"]["SOLU"][:8] == [0, 0, 0, 0, 12, 0, 0, 12]
    assert found["14"]["PU/PR"] == [0, 3, 0, None, None, None]


def test_a_snapshot_that_has_seen_documents_is_refused_or_marked(planted):
    leaky = replace(CUES, seen=planted.fingerprints[:5])
    with pytest.raises(RefusedError, match="5 of the 12 documents"):
        reproduce(planted, ["10"], leaky)
    found = reproduce(planted, ["10", "14", "17"], leaky, folds=None, allow_seen=True)
    assert (found.folds, found.seen) == (12, 5)
    assert [figure.seen for figure in found.figures] == [True, False, True]
    assert [cell.total for cell in tables(found)["17"]["extraction: quality"]] == [15, 21]
    clean = reproduce(planted, ["17"], CUES, folds=2)
    assert not clean.figures[0].seen and tables(clean)["17"]["extraction: quality"][0] is None


def test_a_figure_that_the_labels_do_not_allow_is_left_out(planted):
    corpus = without_gold(planted.corpus)
    found = reproduce(corpus, lexicon=CUES, folds=2)
    assert [figure.name for figure in found.figures if figure.lacking] == ["10", "11", "15"]
    assert len(tables(found)["12"]["rhetorics"]) == 2
    assert all(name.startswith("roles") for name in tables(found)["17"])
    assert list(tables(found)["methods"]) == ["none", "frequency", "contrast", "snapshot"]
    with pytest.raises(InputError, match="needs sentences singled out as gold"):
        reproduce(corpus, ["10"])
    with pytest.raises(InputError, match="names no figure"):
        reproduce(corpus, ["16"])
