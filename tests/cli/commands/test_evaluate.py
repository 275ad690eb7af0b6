import pytest

from support.samples import SAMPLE


@pytest.fixture
def cues(cuebook):
    cuebook("corpus", "add", "papers", SAMPLE)
    cuebook("acquire", "papers", "--into", "cues", "--accept")
    cuebook("snapshot", "create", "cues")
    return cuebook


def test_training_is_stored_once_and_evaluation_uses_it(database, cues):
    model = cues.json("train", "cues@1", "--corpus", "papers")["model"]
    assert cues.json("train", "cues@latest", "--corpus", "papers")["model"] == model
    found = cues.json("evaluate", "cues@1", "--corpus", "papers")
    assert (found["model"], found["seen"]) == (model, False)
    assert {"score", "low", "high", "baseline"} <= found["extraction"].keys()
    assert {"accuracy", "low", "high", "macro_f1", "kappa", "baseline"} <= found["roles"].keys()
    assert cues.json("evaluate", "cues@1", "--corpus", "papers", "--model", model) == found
    assert len(cues.json("model", "list")) == 1


def test_seen_documents_are_refused_or_marked(cues):
    arguments = ("evaluate", "cues@1", "--corpus", "papers", "--split", "train")
    assert "fed cues@1" in cues(*arguments, status=1).err
    assert "Score (seen)" in cues(*arguments, "--allow-seen").out
    assert cues.json(*arguments, "--allow-seen")["seen"]


def test_a_wrong_feature_is_wrong_usage(cues):
    refused = cues("train", "cues@1", "--corpus", "papers", "--role-features", "colour", status=2)
    assert "'colour' is no feature" in refused.err


def test_crossval_shows_what_the_grades_mean(cues):
    shown = cues("crossval", "papers", "--folds", "3", "--classifier", "bayes").out
    assert "Gold %" in shown
    assert "The class feature alone scores" in shown
    assert "only 30" in cues("crossval", "papers", "--folds", "31", status=1).err
