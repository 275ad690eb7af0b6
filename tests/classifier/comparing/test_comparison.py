from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from cuebook.acquisition.pipeline import acquire, snapshot_of
from cuebook.classifier.comparing.comparison import compare
from cuebook.classifier.comparing.indirect_effects import Spillover
from cuebook.classifier.comparing.pruning import pruned_snapshot, rank_phrases, worth_keeping
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.options import Options
from cuebook.classifier.scoring.measures import evaluate
from cuebook.classifier.training import train
from cuebook.corpus.errors import InputError, RefusedError
from cuebook.corpus.importing import import_corpus
from cuebook.corpus.readers.formats import ReadOptions
from cuebook.lexicon.phrases import Phrase
from support.planted import CUES, cue_phrases, planted_corpus, snapshot, without_gold

SAMPLE = Path(__file__).parents[3] / "data" / "sample"
FULL = snapshot(cue_phrases())


def sides(corpus):
    return PreparedCorpus.of(corpus.part("train")), PreparedCorpus.of(corpus.part("test"))


@pytest.fixture(scope="module")
def planted():
    return sides(planted_corpus())


def mined(pattern, quality=3, class_="ZERO"):
    return Phrase(pattern, quality, class_, "accepted", "", "mined", "run", "run", "run")


def assert_adds_up(found):
    for task, score in found.scores.items():
        kinds = sum(blame.effects[task].delta for blame in found.kinds.values())
        edits = sum(blame.effects[task].delta for blame in found.causes.values())
        assert kinds == pytest.approx(score.delta) == pytest.approx(score.b - score.a)
        assert edits + found.kinds["retraining"].effects[task].delta == pytest.approx(score.delta)


@pytest.mark.parametrize("classifier", ["linear", "bayes"])
def test_a_loss_is_found_and_traced_to_the_removed_phrases(planted, classifier):
    options = Options(classifier)
    a = snapshot([*cue_phrases(), Phrase("never there", 1)])
    b = snapshot(cue_phrases("red door"), 2)
    found = compare(a, b, *planted, options)
    assert found.worse == ["extraction", "roles"]
    assert_adds_up(found)
    *guilty, innocent = found.causes.items()
    assert {cause.name for cause, _ in guilty} == {"blue lamp", "green chair"}
    assert all(e.delta < 0 for _, blame in guilty for e in blame.effects.values())
    assert (innocent[0].name, innocent[1].size) == ("never there", 0)
    assert found.kinds["removed"].edits == 3

    own = evaluate(train(b, planted[0], options), planted[1])
    assert (found.scores["extraction"].b, found.scores["roles"].b) == (
        own.extraction.score,
        own.roles.accuracy,
    )
    back = compare(b, a, *planted, options)
    assert [score.verdict for score in back.scores.values()] == ["better", "better"]
    assert back.kinds["added"].size == pytest.approx(found.kinds["removed"].size)


def test_the_phrases_alone_show_a_loss_that_other_features_hide(planted):
    found = compare(FULL, snapshot([], 2), *planted, Options("linear", ["length"], ["length"]))
    assert [score.verdict for score in found.scores.values()] == ["same", "same"]
    assert [score.verdict for score in found.alone.values()] == ["worse", "worse"]


def test_a_regraded_phrase_takes_the_blame(planted):
    # Naive Bayes sees nothing but the grades, so here the cue and the decoy become alike.
    shared = [*cue_phrases("red door", "green chair"), Phrase("old list", -1)]
    a = snapshot([*shared, *cue_phrases("blue lamp")])
    b = snapshot([*shared, Phrase("blue lamp", 0, "SOLU")], 2)
    found = compare(a, b, *planted, Options("bayes"))
    [(cause, blame)] = found.causes.items()
    assert (cause.kind, cause.old.quality, cause.new.quality) == ("regraded", 3, 0)
    assert blame.effects["extraction"].delta < 0 and found.worse == ["extraction"]
    assert_adds_up(found)


def test_a_sentence_that_is_pushed_out_is_traced_to_the_phrase_of_its_rival(planted):
    # One document's decoy is crowded with phrases that have marked gold in training.
    training, held_out = planted
    documents = []
    for each in held_out.corpus.documents:
        at = next(i for i, s in enumerate(each.sentences) if "old list" in s.text)
        loud = replace(each.sentences[at], text="Old list " + " ".join(f"w{n}" for n in range(30)))
        sentences = (*each.sentences[:at], loud, *each.sentences[at + 1 :])
        documents.append(replace(each, sentences=sentences))
    b = snapshot([*cue_phrases(), *(Phrase(f"w{n}", 3) for n in range(30))], 2)
    found = compare(FULL, b, training, held_out.corpus.with_documents(documents))
    effect = found.kinds["added"].effects["extraction"]
    assert effect.delta == pytest.approx(found.scores["extraction"].delta) and effect.delta < 0
    assert abs(effect.indirect) < abs(effect.delta) / 2


def test_a_word_class_takes_the_blame_for_the_phrases_that_use_it(planted):
    phrases = [*cue_phrases("red door"), Phrase("@CUE", 3, "SOLU")]
    a = snapshot(phrases, 1, {"CUE": ("blue lamp",), "IDLE": ("a",)})
    b = snapshot(phrases, 2, {"CUE": ("never there",), "IDLE": ("b",)})
    found = compare(a, b, *planted)
    cue, idle = found.to_json()["word_classes"]
    assert found.to_json()["phrases"] == []
    assert cue["name"] == "CUE" and cue["roles"]["delta"] < 0 and cue["extraction"]["delta"] < 0
    assert idle["roles"]["lost"] == idle["extraction"]["lost"] == 0
    assert_adds_up(found)


def test_spillover_follows_what_retraining_does_to_untouched_sentences():
    corpus = import_corpus("sample", [SAMPLE], ReadOptions()).corpus
    training, held_out = sides(corpus)
    whole = snapshot_of(acquire(training.source))
    gone = np.array([phrase.quality > 1 for phrase in whole.phrases])
    part = replace(whole, phrases=tuple(p for p in whole.phrases if p.quality <= 1))
    options = Options("linear", ["phrases", "location", "length", "header"])
    a, b = train(whole, training, options), train(part, training, options)
    before, after = a.predict(held_out), b.predict(held_out)
    spillover = Spillover.of(
        "extraction", training.matches(whole), b.predict(training), training.labels, after
    )
    rows = np.flatnonzero(before.matches @ gone == 0)
    weights = a.extraction_step.phrase_weights[:, 0] * gone
    estimated = [spillover.reach([row], [1])[0] @ weights for row in rows]
    real = np.log(after.gold / (1 - after.gold) * (1 - before.gold) / before.gold)[rows]
    assert np.corrcoef(estimated, real)[0, 1] > 0.4


def test_a_copy_in_another_order_and_of_unknown_origin_makes_no_difference(planted):
    a = snapshot([mined(cue, 3, role) for cue, role in CUES.items()], seen=planted[0].fingerprints)
    listed = [Phrase(p.pattern, p.quality, p.class_, origin="imported") for p in a.phrases]
    scheme = replace(a.scheme, pairs=a.scheme.pairs[::-1])
    b = replace(a, phrases=tuple(listed[::-1]), seen=(), number=2, scheme=scheme)
    for pair in ((a, b), (b, a)):
        found = compare(*pair, *planted)
        assert not found.causes and not found.sentences and found.unknown_origin == 3
        assert {(s.verdict, s.delta, s.low, s.high) for s in found.scores.values()} == {
            ("same", 0, 0, 0)
        }


def test_a_value_that_a_person_confirmed_is_listed(planted):
    a = snapshot([mined("red door")])
    b = snapshot([replace(a.phrases[0], quality_by="person")], 2)
    assert [cause.kind for cause in compare(a, b, *planted).causes] == ["confirmed"]


def test_neither_side_may_have_seen_the_held_out_documents(planted):
    leaky = replace(FULL, number=2, seen=planted[1].fingerprints[:1])
    for pair in ((FULL, leaky), (leaky, FULL)):
        with pytest.raises(RefusedError, match="fed cues@2"):
            compare(*pair, *planted)
        assert compare(*pair, *planted, allow_seen=True).seen
    with pytest.raises(RefusedError, match="fed the models"):
        compare(FULL, FULL, planted[0], planted[0])
    with pytest.raises(InputError, match="no held-out documents"):
        compare(FULL, FULL, planted[0], planted_corpus(test=0).part("test"))


def test_without_gold_only_roles_are_compared():
    found = compare(FULL, snapshot([], 2), *sides(without_gold(planted_corpus())))
    assert found.worse == ["roles"] and found.to_json()["extraction"] is None
    assert_adds_up(found)


def test_phrases_are_ranked_by_what_they_contribute(planted):
    listed = [replace(phrase, origin="imported") for phrase in cue_phrases()]
    idle = [Phrase("never there", origin="imported"), Phrase("nor this")]
    whole = snapshot([*listed, *idle])
    ranked = rank_phrases(whole, planted[0], folds=3)
    assert {each.phrase.pattern for each in ranked[:3]} == set(CUES)
    assert all(e.extraction > 0 and e.roles > 0 and e.sentences == 24 for e in ranked[:3])
    assert [each.bits for each in ranked[3:]] == [0, 0]

    kept = worth_keeping(ranked)
    assert {each.phrase.pattern for each in kept} == {*CUES, "nor this"}
    assert worth_keeping(ranked, 2) == [ranked[0], kept[-1]]
    pruned = pruned_snapshot(whole, kept, planted[0])
    assert len(pruned.phrases) == 4 and set(pruned.seen) == set(planted[0].fingerprints)


def test_a_phrase_gets_no_credit_from_the_documents_that_it_was_picked_for():
    corpus = planted_corpus(test=0)

    def marked(document):
        sentences = [
            replace(s, text=f"{s.text} Zebra") if s.aligned else s for s in document.sentences
        ]
        return replace(document, sentences=tuple(sentences))

    # Too rare to be found without the fold that it is scored on, but never wrong.
    training = PreparedCorpus.of(
        corpus.with_documents([*map(marked, corpus.documents[:2]), *corpus.documents[2:]])
    )
    phrases = [mined("zebra", 1), mined("blue lamp", 3, "SOLU")]
    picked = rank_phrases(snapshot(phrases, seen=training.fingerprints), training, folds=8)
    elsewhere = rank_phrases(snapshot(phrases), training, folds=8)
    assert picked[0].phrase.pattern == "blue lamp" and picked[0].bits > 0
    assert picked[0].bits == pytest.approx(elsewhere[0].bits, rel=0.05)
    assert picked[1].bits == 0 < elsewhere[1].bits


@pytest.mark.parametrize("features", [None, ["phrases", "quality", "rhetorics"]])
def test_on_az_the_loss_of_the_best_phrases_is_found_and_attributed(shared, features):
    corpus = import_corpus("az", [shared / "corpora" / "az"], ReadOptions(), holdout=0.5).corpus
    training, held_out = sides(corpus)
    whole = snapshot_of(acquire(training.source))
    rest = replace(whole, phrases=tuple(p for p in whole.phrases if p.quality < 1))
    found = compare(whole, rest, training, held_out, Options("linear", features, features))
    assert found.worse
    assert (found.alone == found.scores) == (features is not None)
    assert_adds_up(found)
    for task in found.worse:
        assert found.kinds["removed"].effects[task].delta < 0.8 * found.scores[task].delta
    assert any("paper" in cause.name.lower() for cause in list(found.causes)[:30])
