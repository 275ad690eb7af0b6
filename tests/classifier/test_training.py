import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from cuebook.acquisition.pipeline import acquire, snapshot_of
from cuebook.classifier.features.grades import Regrading
from cuebook.classifier.features.position import ZONES, header_groups
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.options import PAPER_FEATURES, Options
from cuebook.classifier.scoring.crossvalidation import cross_validate
from cuebook.classifier.scoring.measures import evaluate
from cuebook.classifier.serialise import dump_model, parse_model
from cuebook.classifier.training import train
from cuebook.corpus.documents import Document, Section, Sentence
from cuebook.corpus.errors import InputError, RefusedError
from cuebook.corpus.importing import import_corpus
from cuebook.lexicon.phrases import Phrase
from support.planted import planted_corpus as neutral_corpus
from support.samples import planted_corpus, sample_corpus, staged_corpus

CUES = {"In this paper we propose": "SOLU", "Little is known about": "PU/PR"}
BOTH = pytest.mark.parametrize("classifier", ["linear", "bayes"])


@cache
def planted():
    corpus = planted_corpus(CUES)
    return snapshot_of(acquire(corpus)), corpus, planted_corpus(CUES, 10, seed=1)


@cache
def sample():
    corpus = sample_corpus()
    return snapshot_of(acquire(corpus.part("train"))), corpus.part("train"), corpus.part("test")


def regraded(snapshot, pattern, **values):
    assert pattern in [phrase.pattern for phrase in snapshot.phrases]
    phrases = (replace(p, **values) if p.pattern == pattern else p for p in snapshot.phrases)
    return replace(snapshot, phrases=tuple(phrases))


def shuffled(corpus):
    """The corpus with the labels dealt afresh among each document's sentences."""
    rng, documents = random.Random(0), []
    for document in corpus.documents:
        donors = rng.sample(document.sentences, len(document.sentences))
        sentences = (
            replace(s, roles=d.roles, chosen=d.chosen, aligned=d.aligned)
            for s, d in zip(document.sentences, donors, strict=True)
        )
        documents.append(replace(document, sentences=tuple(sentences), alignments=()))
    return corpus.with_documents(documents)


@BOTH
def test_the_lexicon_is_what_the_classifier_learns_from(classifier):
    # Nothing but the phrases tells these sentences apart: not their length, grammar or place.
    corpus = neutral_corpus()
    training, held_out = corpus.part("train"), corpus.part("test")
    snapshot = snapshot_of(acquire(training))
    found = evaluate(train(snapshot, training, Options(classifier)), held_out)
    assert (found.extraction.score, found.roles.accuracy) == (1, 1)
    empty = evaluate(train(replace(snapshot, phrases=()), training, Options(classifier)), held_out)
    assert max(empty.extraction.score, empty.roles.accuracy) < 0.6


@pytest.mark.parametrize("features", [["phrases"], ["quality", "rhetorics"]])
def test_phrases_act_both_by_their_own_weights_and_by_their_grades(features):
    corpus = neutral_corpus()
    snapshot = snapshot_of(acquire(corpus.part("train")))
    model = train(snapshot, corpus.part("train"), Options("linear", features, features))
    found = evaluate(model, corpus.part("test"))
    assert (found.extraction.score, found.roles.accuracy) == (1, 1)
    for step in (model.extraction_step, model.role_step):
        assert step.phrase_weights.any() == ("phrases" in features)


@BOTH
def test_a_document_without_gold_teaches_extraction_nothing(classifier):
    snapshot, training, held_out = planted()
    unmarked = (
        replace(d, sentences=tuple(Sentence(s.text) for s in d.sentences))
        for d in held_out.documents
    )
    more = training.with_documents([*training.documents, *unmarked])
    options, fixed = Options(classifier, ["quality"]), replace(snapshot, seen=())
    before, after = (train(fixed, each, options).extraction_step for each in (training, more))
    assert (before.weights == after.weights).all()


def test_a_phrase_of_one_document_earns_no_trust_for_its_grade():
    _, training, _ = planted()
    luck = tuple(Sentence(f"By luck {n}.", ("RESU",), chosen=True) for n in range(9))
    first, *others = training.documents
    corpus = PreparedCorpus.of(training.with_documents([replace(first, sentences=luck), *others]))
    phrase = Phrase("by luck", 3, "RESU", quality_by="run", class_by="run")

    def weight(seen):
        lexicon = replace(planted()[0], phrases=(phrase,), seen=seen)
        step = train(lexicon, corpus, Options("linear", ["quality"])).extraction_step
        return step.weights[step.features.index("quality:sentence=3"), 0]

    assert weight(seen=corpus.fingerprints) == 0 < weight(seen=())


@BOTH
def test_a_persons_regrading_changes_predictions(classifier):
    snapshot, training, held_out = planted()
    texts = [s.text for document in held_out.documents for s in document.sentences]
    cued = np.array([text.startswith("In this paper") for text in texts])

    def predicted(version):
        model = train(version, training, Options(classifier))
        found = model.predict(held_out)
        return found.gold[cued], found.roles[cued, model.roles.index("PU/PR")]

    [pattern] = [phrase.pattern for phrase in snapshot.phrases if "propose" in phrase.pattern]
    gold, roles = predicted(snapshot)
    lowered, _ = predicted(regraded(snapshot, pattern, quality=-1, quality_by="person"))
    _, reclassed = predicted(regraded(snapshot, pattern, class_="PU/PR", class_by="person"))
    assert (lowered < gold - 0.1).all()
    assert (roles < 0.2).all()
    # Naive Bayes learns from the counts that the class now stands for both roles equally.
    assert (reclassed > (0.5 if classifier == "linear" else 0.4)).all()


@pytest.mark.parametrize("role", ["PU/PR", "RESU"])
def test_a_phrase_that_training_never_met_acts_through_its_grades(role):
    snapshot, training, _ = planted()
    added = replace(snapshot, phrases=(*snapshot.phrases, Phrase("it is unclear", 3, role)))
    paper = training.with_documents([Document("new", (Sentence("It is unclear where it lies."),))])
    before, after = (train(each, training).predict(paper) for each in (snapshot, added))
    column = training.scheme.roles.index(role)
    assert after.gold[0] > 2 * before.gold[0]
    assert after.roles[0, column] > before.roles[0, column] + 0.1


def test_training_regrades_a_runs_values_without_each_document_but_never_a_persons():
    snapshot, training, _ = planted()
    luck = tuple(Sentence(f"By luck {n}.", ("RESU",), chosen=True) for n in range(9))
    first, *others = training.documents
    corpus = PreparedCorpus.of(training.with_documents([replace(first, sentences=luck), *others]))

    def trained_on(setter, seen):
        phrase = Phrase("by luck", 3, "RESU", quality_by=setter, class_by=setter)
        grades = Regrading.of(replace(snapshot, phrases=(phrase,), seen=seen), corpus).of_matches
        return set(grades.quality), {list(training.scheme.classes)[i] for i in grades.class_}

    assert trained_on("run", corpus.fingerprints) == ({0}, {"ZERO"})
    assert trained_on("person", corpus.fingerprints) == ({3}, {"RESU"})
    assert trained_on("run", ()) == ({3}, {"RESU"})


def test_roles_that_only_their_neighbours_reveal_are_read_as_a_sequence():
    training, held_out = staged_corpus(), staged_corpus(15, seed=1)
    model = train(snapshot_of(acquire(training)), training)
    found = evaluate(model, held_out)
    assert found.extraction is None
    alone = replace(model, role_step=replace(model.role_step, transitions=None))
    assert evaluate(alone, held_out).roles.accuracy < found.roles.accuracy - 0.1


def test_in_a_sequence_a_rare_role_is_favoured_by_the_fourth_root_of_its_rarity():
    training = staged_corpus(10)
    model = train(snapshot_of(acquire(training)), training)
    even, skewed = (
        replace(model, role_counts=counts).predict(training).roles
        for counts in ((15, 15, 15), (15, 15, 0))
    )
    assert skewed[:, 2] / skewed[:, 0] == pytest.approx(16**0.25 * even[:, 2] / even[:, 0])


@BOTH
def test_a_stored_model_predicts_alike_and_the_order_of_documents_does_not_matter(classifier):
    snapshot, training, held_out = sample()
    model = train(snapshot, training, Options(classifier))
    backwards = training.with_documents(training.documents[::-1])
    assert dump_model(train(snapshot, backwards, Options(classifier))) == dump_model(model)
    ours, stored = model.predict(held_out), parse_model(dump_model(model), snapshot, model.seen)
    assert (stored.predict(held_out).gold == ours.gold).all()
    assert (stored.predict(held_out).roles == ours.roles).all()
    assert ours.roles.sum(axis=1) == pytest.approx(1)


@BOTH
def test_a_prediction_depends_on_its_own_documents_text_alone(classifier):
    snapshot, training, held_out = sample()
    model = train(snapshot, training, Options(classifier))
    document = held_out.documents[-1]
    bare = (replace(s, roles=(), chosen=False, aligned=False) for s in document.sentences)
    stripped = replace(document, sentences=tuple(bare), abstract=(), alignments=())
    alone = model.predict(held_out.with_documents([stripped]))
    assert alone.gold == pytest.approx(model.predict(held_out).gold[-len(alone.gold) :])


def test_the_abstract_counts_only_when_asked_for():
    snapshot, training, held_out = sample()
    model = train(snapshot, training, Options(abstract=True))
    document = held_out.documents[0]
    row = next(i for i, sentence in enumerate(document.sentences) if not sentence.gold)
    echoed = replace(document, abstract=(Sentence(document.sentences[row].text),))
    before, after = (model.predict(held_out.with_documents([d])).gold for d in (document, echoed))
    assert after[row] > 2 * before[row]


@BOTH
def test_an_explanation_adds_up_to_the_prediction(classifier):
    snapshot, training, held_out = sample()
    model = train(snapshot, training, Options(classifier))
    found = model.predict(held_out)
    row = int(found.gold.argmax())
    parts = dict(model.explain(found, row))
    assert 1 / (1 + np.exp(-sum(parts.values()))) == pytest.approx(found.gold[row])
    assert any(name.startswith("phrase:") for name in parts) == (classifier == "linear")
    scores = np.exp([sum(dict(model.explain(found, row, role)).values()) for role in model.roles])
    assert scores / scores.sum() == pytest.approx(found.roles[row])


@pytest.mark.parametrize("feature", PAPER_FEATURES)
def test_bayes_takes_each_feature_alone_for_each_step(feature):
    snapshot, training, _ = sample()
    model = train(snapshot, training, Options("bayes", [feature], [feature]))
    for step in (model.extraction_step, model.role_step):
        assert {name.partition(":")[0] for name in step.features} == {feature}
        assert step.weights.any()


def test_the_lexicons_features_alone_know_nothing_of_place():
    snapshot, training, held_out = sample()
    lexical = Options("linear", ["phrases", "quality", "rhetorics"])
    gold = train(replace(snapshot, phrases=()), training, lexical).predict(held_out).gold
    assert gold.min() == gold.max()


def test_tuning_chooses_weaker_penalties_where_the_signal_is_clean():
    snapshot, training, _ = planted()
    usual, tuned = (
        train(snapshot, training, Options(tune=t)).extraction_step for t in (False, True)
    )
    assert tuned.phrase_weights.max() > usual.phrase_weights.max()


def test_zones_and_header_groups():
    headers = [("1 Introduction", 1), ("Experiments", 1), ("Moths", 2), ("Summing up", 1)]
    sections = tuple(Section(*each) for each in [*headers, ("Acknowledgments", 1)])
    sentences = tuple(Sentence("Words.", section=i, paragraph=i) for i in range(len(sections)))
    paper = Document("paper", sentences, sections=sections)
    layout = PreparedCorpus.of(sample_corpus().with_documents([paper])).layout
    assert [ZONES[i] for i in layout.zone] == ["opening", "middle", "middle", "closing", "after"]
    groups = [header_groups()[i] for i in layout.header]
    assert groups == ["introduction", "evaluation", "evaluation", "other", "acknowledgements"]


def test_a_document_that_fed_the_snapshot_or_the_model_is_refused_or_marked():
    snapshot, training, held_out = sample()
    for model, scored in (
        (train(snapshot, held_out), training),
        (train(replace(snapshot, seen=()), training), training),
    ):
        with pytest.raises(RefusedError, match="--allow-seen"):
            evaluate(model, scored)
        assert evaluate(model, scored, allow_seen=True).seen
    assert not evaluate(train(snapshot, training), held_out).seen


def test_what_cannot_be_trained_is_refused_by_cause():
    snapshot, training, _ = sample()
    with pytest.raises(InputError, match="no training documents"):
        train(snapshot, training.with_documents([]))
    with pytest.raises(InputError, match="no roles"):
        train(snapshot, planted_corpus({}))
    with pytest.raises(InputError, match="'colour' is no feature"):
        Options("bayes", ["colour"])
    with pytest.raises(RefusedError, match="is in de"):
        train(replace(snapshot, language="de"), training)


def assert_chance(corpus, folds):
    sizes = [(sum(s.gold for s in d.sentences), len(d.sentences)) for d in corpus.documents]
    chance = sum(gold * gold / size for gold, size in sizes) / sum(gold for gold, _ in sizes)
    found = cross_validate(shuffled(corpus), folds).evaluation.extraction
    assert found.low <= chance <= found.high < chance + 0.15


def test_with_shuffled_labels_extraction_falls_to_chance():
    assert cross_validate(sample_corpus(), 3).evaluation.extraction.low > 0.6
    assert_chance(sample_corpus(), 3)


def test_the_papers_own_corpus(shared):
    corpus = import_corpus("az", [shared / "corpora" / "az"]).corpus
    found = cross_validate(corpus, 4)
    extraction, roles = found.evaluation.extraction, found.evaluation.roles
    assert (round(extraction.baseline, 3), round(roles.baseline, 3)) == (0.279, 0.465)
    assert extraction.score >= 0.56
    assert roles.accuracy >= 0.63
    assert found.class_alone >= 0.5
    assert max(found.phrases) <= 700
    shares = [each.share for each in found.evaluation.qualities]
    assert shares == sorted(shares)
    assert_chance(corpus, 2)
