import runpy
from collections import Counter
from pathlib import Path

import numpy as np

from cuebook.classifier.serialise import parse_model
from cuebook.classifier.starter import adapted_starter, starter_model
from cuebook.classifier.summaries.annotation import annotate
from cuebook.corpus.text.tokens import UNSPLIT_RULES
from cuebook.lexicon.lint import lint_phrases
from cuebook.lexicon.phrases import QUALITIES
from cuebook.lexicon.starter import starter_snapshot

ROOT = Path(__file__).parents[2]
MOSS = ROOT / "tests" / "corpus" / "readers" / "papers" / "moss" / "moss.tex"


def test_what_it_holds():
    starter = starter_snapshot()
    assert 1_650 < len(starter.phrases) < 1_800 and len(starter.seen) == 80
    assert starter.rules == UNSPLIT_RULES
    assert {phrase.quality for phrase in starter.phrases} == set(QUALITIES)
    classes = Counter(phrase.class_ for phrase in starter.phrases)
    assert len(classes) == 16 and min(classes.values()) >= 10
    assert {phrase.origin for phrase in starter.phrases} == {"mined", "model-written"}
    assert not lint_phrases(starter.phrases, starter.word_classes, starter.scheme, "en")


def test_it_works_without_a_store(cuebook, tmp_path):
    (tmp_path / "a.txt").write_text("The authors declare no competing interests.")
    assert {found["quality"] for found in cuebook.json("match", "starter@latest", "a.txt")} == {-1}
    assert cuebook.json("snapshot", "show", "starter@1")["hash"] == starter_snapshot().hash
    assert (
        cuebook("extract", MOSS, "--snapshot", "starter@latest").out == cuebook("extract", MOSS).out
    )
    cuebook("snapshot", "show", "starter@2", status=1)
    assert not (tmp_path / "cuebook.db").exists()


def test_it_can_be_trained_and_evaluated(cuebook):
    cuebook("corpus", "add", "papers", ROOT / "data" / "sample")
    scores = cuebook.json("evaluate", "starter@latest", "--corpus", "papers")
    assert scores["extraction"]["score"] > scores["extraction"]["baseline"]
    assert (
        cuebook("extract", MOSS, "--snapshot", "starter@latest").out != cuebook("extract", MOSS).out
    )


def test_a_change_to_a_fork_reaches_the_extract_without_training(cuebook):
    def first_sentence(*options):
        return cuebook.json("extract", MOSS, *options)[0]["sentences"][0]

    cuebook("lexicon", "fork", "starter@latest", "mine")
    assert cuebook.json("snapshot", "create", "mine")["hash"] == starter_snapshot().hash
    cuebook("phrase", "add", "mine", "overheat in", "--quality", 3, "--class", "RESU")
    cuebook("snapshot", "create", "mine")
    before, after = first_sentence(), first_sentence("--snapshot", "mine@2")
    assert after["probability"] > before["probability"]
    assert after["roles"]["RESU"] > 5 * before["roles"]["RESU"]
    assert annotate(MOSS, adapted_starter(starter_snapshot())) == annotate(MOSS)


def test_a_stores_own_snapshot_of_that_name_comes_first(cuebook):
    cuebook("phrase", "add", "starter", "we argue", "--quality", 2, "--class", "CO/CL")
    cuebook("snapshot", "create", "starter")
    assert cuebook.json("snapshot", "show", "starter@latest")["phrases"] == 1


def test_its_corpus_is_seen_and_gives_no_fault(cuebook, shared):
    cuebook("corpus", "add", "az", shared / "corpora" / "az")
    assert "--allow-seen" in cuebook("evaluate", "starter@latest", "--corpus", "az", status=1).err
    cuebook("corpus", "add", "whole", shared / "corpora" / "az", "--split", "train")
    cuebook("lexicon", "fork", "starter@latest", "mine")
    cuebook("lint", "mine", "--corpus", "whole")


def test_the_shipped_model_is_what_the_script_builds(shared):
    text = runpy.run_path(ROOT / "data" / "starter" / "rebuild.py")["model_text"](
        shared / "corpora" / "az"
    )
    built, shipped = parse_model(text, starter_snapshot(), ()), starter_model()
    for step in ("extraction_step", "role_step"):
        new, old = getattr(built, step), getattr(shipped, step)
        assert new.features == old.features, "run data/starter/rebuild.py"
        assert np.allclose(new.weights, old.weights, atol=0.01), "run data/starter/rebuild.py"
        assert np.allclose(new.phrase_weights, old.phrase_weights, atol=0.01)
