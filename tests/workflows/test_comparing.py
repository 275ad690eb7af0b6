"""Ranking, the fair judgement of a review, and cross-validated comparisons, on the sample."""

from dataclasses import replace
from importlib.resources import files

import pytest

from cuebook import workflows
from cuebook.acquisition import acquire
from cuebook.classifier import Options
from cuebook.classifier.comparing.curation import proposals
from cuebook.classifier.comparing.replay import replay
from cuebook.corpus import CuebookError
from cuebook.lexicon import Store
from cuebook.lexicon.curation.forks import fork_lexicon
from cuebook.lexicon.patterns import pattern_key
from cuebook.lexicon.store.models import list_models
from cuebook.lexicon.store.snapshots import create_snapshot
from cuebook.workflows import models
from cuebook.workflows.measuring.compare import compare_snapshots
from cuebook.workflows.measuring.rank import rank_snapshots
from cuebook.workflows.measuring.reviews import review_of

SAMPLE = str(files("cuebook.data") / "sample")


def review(store, ref):
    snapshot = workflows.resolve_snapshot(store, ref)
    with store.reading() as db:
        return review_of(db, snapshot)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """`auto@1` has every candidate. `cues@1` has the best 5, and `cues@2` rejects all others."""
    store = Store(tmp_path_factory.mktemp("comparing") / "cuebook.db")
    workflows.add_documents(store, "papers", SAMPLE)
    workflows.acquire_phrases(store, "papers", into="auto", accept=True)
    workflows.acquire_phrases(store, "papers", into="cues")
    workflows.create_snapshot(store, "auto")
    patterns = [phrase.pattern for phrase in review(store, "auto@1").proposed.values()]
    workflows.accept_phrases(store, "cues", patterns[:5])
    workflows.create_snapshot(store, "cues")
    workflows.reject_phrases(store, "cues", patterns[5:])
    workflows.create_snapshot(store, "cues")
    workflows.edit_phrases(store, "cues", patterns[:1], quality=-1)
    workflows.add_phrase(store, "cues", "never there", quality=1, class_="SOLU")
    workflows.create_snapshot(store, "cues")
    return store


def test_unreviewed_is_told_from_rejected_as_of_the_snapshot(store):
    rest = len(workflows.resolve_snapshot(store, "auto@1").phrases) - 5
    early = compare_snapshots(store, "auto@1", "cues@1", phrases_alone=False).comparison
    found = early.curation.to_json()
    assert (found["accepted"], found["rejected"], found["unreviewed"]) == (5, 0, rest)
    assert early.verdict == "worse"
    assert found["decisions"]["verdict"] == found["same_size"]["verdict"] == "same"

    late = compare_snapshots(store, "auto@1", "cues@2", phrases_alone=False).comparison.curation
    assert (late.rejected, late.unreviewed, late.decisions) == (rest, 0, None)
    back = compare_snapshots(store, "cues@1", "auto@1", phrases_alone=False).comparison.curation
    assert (back.ref, back.awaited) == ("cues@1", rest)


def test_a_fork_carries_on_the_review_and_a_copy_from_elsewhere_has_none(store):
    whole = workflows.resolve_snapshot(store, "cues@1")
    with store.writing("fork") as db:
        for name, parent in (("forked", whole), ("foreign", replace(whole, lexicon="elsewhere"))):
            fork_lexicon(db, name, parent)
            create_snapshot(db, name)
    assert review(store, "forked@1").unreviewed == review(store, "cues@1").unreviewed != {}
    assert review(store, "foreign@1").runs == []
    with pytest.raises(CuebookError, match="cannot be repeated in each fold"):
        compare_snapshots(store, "auto@1", "foreign@1", corpus="papers", folds=2)


def test_a_second_comparison_trains_nothing_and_experiments_are_not_stored(store, monkeypatch):
    compare_snapshots(store, "auto@1", "cues@3", options=Options("bayes"))
    first = rank_snapshots(store, ["cues@3", "auto@1", "cues@1", "auto@latest"])
    monkeypatch.setattr("cuebook.classifier.training._TrainingData", None)
    assert rank_snapshots(store, ["auto@1", "cues@1", "cues@3"]).ranking == first.ranking
    assert first.ranking[0].ref == "auto@1" and len(first.ranking) == 3
    assert "cues@1 is unfinished" in first.notes[0]
    with store.reading() as db:
        assert {info.kind for info in list_models(db)} == {"linear"}


def test_a_replay_takes_nothing_mined_from_the_snapshot_but_keeps_peoples_edits(store):
    with store.reading() as db:
        training = models.load_prepared(db, "papers", "train").select(list(range(16)))
    run = acquire(training.source)
    fresh, edited = proposals([run]), review(store, "cues@3")
    whole = replay(review(store, "auto@1"), [run], training)
    assert {p.pattern for p in whole.phrases} == {p.pattern for p in fresh.values()}
    assert set(whole.seen) == set(training.fingerprints)

    kept = {pattern_key(p.pattern): p for p in replay(edited, [run], training).phrases}
    assert kept.keys() - fresh.keys() == {"never there"}
    assert not kept.keys() & (edited.proposed.keys() - edited.accepted.keys())
    regraded = kept[next(iter(edited.proposed))]
    assert (regraded.quality, regraded.quality_by) == (-1, "person")


def test_a_cross_validated_comparison_is_marked_and_judges_the_review(store):
    result = compare_snapshots(store, "auto@1", "cues@1", folds=3)
    found = result.comparison.to_json()
    assert (found["development"], found["documents"], found["verdict"]) == (True, 30, "worse")
    assert found["curation"]["decisions"]["verdict"] in ("same", "noise")
    assert '"development"' in result.caveats[0]
    ranked = rank_snapshots(store, ["cues@1", "auto@1"], folds=3)
    assert ranked.recommended == "auto@1"
    assert ranked.ranking[1].scores == result.comparison.scores
