"""A model leans on no structure that its training lacked, and bears the loss of what it had."""

import json
import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from cuebook.acquisition.pipeline import acquire, snapshot_of
from cuebook.classifier import Options, abstract, extract, train, training
from cuebook.classifier.discourse.methods import train_summarizer
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.features.structure import DIVISIONS, KINDS, stripped
from cuebook.classifier.serialise import dump_model, parse_model
from cuebook.classifier.starter import starter_model
from cuebook.corpus.documents import Mark, Section, Sentence
from cuebook.corpus.errors import InputError
from cuebook.workflows import training_keys
from support.samples import SAMPLE, planted_corpus, sample_corpus, staged_corpus
from support.trees import random_document

BOTH = pytest.mark.parametrize("classifier", ["linear", "bayes"])
HEADERS = ["Introduction", "Methods", "Moths", "Results", "Conclusion", "Appendix"]
CUES = {"In this paper we propose": "SOLU", "Little is known about": "PU/PR"}


@cache
def sample():
    corpus = sample_corpus()
    snapshot = snapshot_of(acquire(corpus.part("train")))
    uncited = tuple(phrase for phrase in snapshot.phrases if "[REF]" not in phrase.pattern)
    return replace(snapshot, phrases=uncited[:150]), corpus.part("train"), corpus.part("test")


def without(corpus, kinds):
    return corpus.with_documents(stripped(document, kinds) for document in corpus.documents)


def laid_out(document, kinds, rng):
    """The document with each of these kinds of structure made up at random."""
    sentences, size = document.sentences, len(document.sentences)
    if "paragraphs" in kinds:
        every = rng.randint(1, 4)
        sentences = [replace(s, paragraph=i // every) for i, s in enumerate(sentences)]
    if "sections" in kinds:
        count = rng.randint(1, 5)
        sentences = [replace(s, section=i * count // size) for i, s in enumerate(sentences)]
        document = replace(document, sections=(Section(""),) * count)
    if "headers" in kinds:
        sections = (replace(each, header=rng.choice(HEADERS)) for each in document.sections)
        document = replace(document, sections=tuple(sections))
    if "citations" in kinds:
        sentences = [replace(s, marks=(Mark(0, rng.randint(1, 9), "REF"),)) for s in sentences]
    if "title" in kinds:
        document = replace(document, title=rng.choice(sentences).text)
    if "abstract" in kinds:
        document = replace(document, abstract=(Sentence(rng.choice(sentences).text),))
    return replace(document, sentences=tuple(sentences))


def relaid(corpus, kinds, seed=0):
    rng = random.Random(seed)
    return corpus.with_documents(laid_out(document, kinds, rng) for document in corpus.documents)


def predicted(model, corpus):
    found = model.predict(corpus)
    return np.column_stack([each for each in (found.gold, found.roles) if each is not None])


def as_released(model):
    """The model as release 0.1.0 stored it, with no record of structure."""
    value = json.loads(dump_model(model)) | {"version": 1}
    del value["structure_known"]
    for step in filter(None, (value["extraction"], value["role"])):
        for key in ("structure", "expected", "means", "fallbacks"):
            del step[key]
    return parse_model(json.dumps(value), model.snapshot, model.seen)


@BOTH
@pytest.mark.parametrize("seed", range(4))
def test_structure_that_training_lacked_has_no_effect(classifier, seed):
    snapshot, papers, held_out = sample()
    lacked = set(random.Random(seed).sample(["paragraphs", "sections", "headers", "title"], 2))
    lacked |= {"abstract", "headers"} if "sections" in lacked else {"abstract"}
    model = train(snapshot, without(papers, lacked), Options(classifier))
    assert model.structure == set(KINDS) - lacked
    plain = without(held_out, lacked)
    assert predicted(model, relaid(plain, lacked, seed)) == pytest.approx(predicted(model, plain))


@BOTH
@pytest.mark.parametrize("corpus", [staged_corpus(), planted_corpus(CUES)], ids=["roles", "gold"])
def test_a_model_of_plain_text_overlooks_all_structure_even_if_released(classifier, corpus):
    model = train(snapshot_of(acquire(corpus)), corpus, Options(classifier))
    assert not model.structure
    few = corpus.with_documents(corpus.documents[:6])
    expected = pytest.approx(predicted(model, few))
    assert predicted(model, relaid(few, KINDS)) == expected
    assert predicted(as_released(model), relaid(few, set(KINDS) - {"citations"})) == expected
    assert not as_released(model).caveats(relaid(few, KINDS))


def test_structure_in_a_few_training_documents_is_not_learnt():
    corpus = staged_corpus()
    snapshot = snapshot_of(acquire(corpus))
    few = relaid(corpus.with_documents(corpus.documents[:3]), [*DIVISIONS, "title"]).documents
    mixed = corpus.with_documents([*few, *corpus.documents[3:]])
    assert dump_model(train(snapshot, mixed)) == dump_model(train(snapshot, corpus))


def test_each_step_knows_the_structure_of_the_documents_that_taught_it():
    snapshot, papers, held_out = sample()

    def relabelled(document, **labels):
        return replace(document, sentences=tuple(replace(s, **labels) for s in document.sentences))

    for_gold = [relabelled(d, roles=()) for d in papers.documents[:11]]
    for_roles = [relabelled(d, chosen=False, aligned=False) for d in papers.documents[11:]]
    both = papers.with_documents([*for_gold, *(stripped(d, DIVISIONS) for d in for_roles)])
    model = train(snapshot, both)
    whole, bare = model.predict(held_out), model.predict(without(held_out, DIVISIONS))
    assert whole.roles == pytest.approx(bare.roles)
    assert whole.gold != pytest.approx(bare.gold)
    scores = np.exp([sum(dict(model.explain(whole, 3, role)).values()) for role in model.roles])
    assert scores / scores.sum() == pytest.approx(whole.roles[3])


def test_short_plain_texts_among_papers_are_scored_as_they_were_in_training():
    snapshot, papers, held_out = sample()

    def opening(document):
        return stripped(replace(document, sentences=document.sentences[:20]), KINDS)

    mixed = papers.with_documents([*map(opening, papers.documents[:12]), *papers.documents[12:]])
    model = train(snapshot, mixed)
    steps = [replace(step, fallbacks={}) for step in model.steps]
    unaided = replace(model, extraction_step=steps[0], role_step=steps[1])
    short = opening(held_out.documents[0])
    for document, falls_back in (
        (short, False),
        (replace(short, sentences=short.sentences * 3), True),
    ):
        corpus = held_out.with_documents([document])
        assert (predicted(model, corpus) != predicted(unaided, corpus)).any() == falls_back
        assert bool(model.caveats(corpus)) == falls_back


def log_loss(model, corpus):
    found, labels = model.predict(corpus), PreparedCorpus.of(corpus).labels
    for_gold = np.where(labels.gold, found.gold, 1 - found.gold)
    return -np.log(for_gold).sum() - (labels.shares * np.log(found.roles)).sum()


@BOTH
def test_lacking_structure_costs_about_what_training_without_it_does(classifier):
    snapshot, papers, held_out = sample()
    model = train(snapshot, papers, Options(classifier))
    stored = parse_model(dump_model(model), snapshot, model.seen)
    for lacked in (["paragraphs", "title"], ["headers"], DIVISIONS):
        poorer = without(held_out, lacked)
        specialist = train(snapshot, without(papers, lacked), Options(classifier))
        assert log_loss(model, poorer) < 1.1 * log_loss(specialist, poorer)
        assert predicted(stored, poorer) == pytest.approx(predicted(model, poorer))
    found = model.predict(poorer)
    odds = sum(dict(model.explain(found, 0)).values())
    assert 1 / (1 + np.exp(-odds)) == pytest.approx(found.gold[0])


def test_paragraphs_count_in_a_tree_only_if_training_had_them():
    trees = sample_corpus().with_documents(random_document(seed) for seed in range(12))
    snapshot, tree = sample()[0], random_document(50, edus=40)
    divided = replace(
        tree, sentences=tuple(replace(s, paragraph=i // 3) for i, s in enumerate(tree.sentences))
    )
    plain = train_summarizer(trees, "combined", snapshot)
    assert plain.rank(divided).scores == pytest.approx(plain.rank(tree).scores)
    laid = train_summarizer(relaid(trees, ["paragraphs"]), "combined", snapshot)
    assert laid.rank(divided).scores != pytest.approx(laid.rank(tree).scores)
    assert not laid.caveats(divided)
    assert "has no paragraphs" in laid.caveats(tree)[0]


def test_a_released_model_is_mended_by_its_own_corpus_alone():
    snapshot, papers, held_out = sample()
    model, poorer = train(snapshot, papers), without(held_out, DIVISIONS)
    released = as_released(model)
    assert "no record of the structure" in released.caveats(held_out)[-1]
    assert log_loss(released, poorer) > log_loss(model, poorer)
    assert training.with_structure(released, PreparedCorpus.of(held_out)) is released
    mended = training.with_structure(released, PreparedCorpus.of(papers))
    assert not mended.caveats(held_out)
    assert log_loss(mended, poorer) == pytest.approx(log_loss(model, poorer), rel=0.01)


@BOTH
@pytest.mark.parametrize("lacking", [set(), {"headers", "title"}, DIVISIONS])
def test_a_model_for_given_documents_predicts_for_them_what_the_whole_one_does(classifier, lacking):
    snapshot, learnt, held_out = sample()
    learnt, scored = PreparedCorpus.of(learnt), PreparedCorpus.of(without(held_out, lacking))
    whole = train(snapshot, learnt, Options(classifier))
    lean = training.train_for(scored, snapshot, learnt, Options(classifier))
    assert len(lean.extraction_step.fallbacks) == bool(lacking)
    assert len(whole.extraction_step.fallbacks) > 1
    assert np.array_equal(lean.predict(scored).gold, whole.predict(scored).gold)
    assert np.array_equal(lean.predict(scored).roles, whole.predict(scored).roles)


def test_any_change_to_a_training_document_gives_another_key():
    corpus = staged_corpus(3)
    first, *others = corpus.documents
    changes = [
        {"text": "Other words."},
        {"roles": ()},
        {"chosen": not first.sentences[0].chosen},
        {"paragraph": 9},
        {"marks": (Mark(0, 1, "REF"),)},
        {"basis": "read"},
    ]
    variants = [first, replace(first, title="Eels"), replace(first, abstract=first.sentences[:1])]
    for change in changes:
        sentences = (replace(first.sentences[0], **change), *first.sentences[1:])
        variants.append(replace(first, sentences=sentences))

    def key(documents):
        prepared = PreparedCorpus.of(corpus.with_documents(documents))
        return training_keys.training_key(prepared, Options())

    assert len({key([each, *others]) for each in variants}) == len(variants)
    assert key([*others, replace(first, split="test")]) == key(corpus.documents)


def test_a_stored_model_of_an_older_format_is_not_taken_for_a_new_training(monkeypatch):
    prepared = PreparedCorpus.of(staged_corpus(3))
    key = training_keys.training_key(prepared, Options())
    monkeypatch.setattr(training_keys, "FORMAT_VERSION", 1)
    assert training_keys.training_key(prepared, Options()) != key


def test_an_unknown_kind_of_structure_is_damage():
    model = starter_model()
    with pytest.raises(InputError, match="damaged"):
        parse_model(dump_model(model).replace('"paragraphs"', '"pages"'), model.snapshot, ())


def test_extracts_and_abstracts_say_what_the_paper_lacks():
    paper = sample_corpus().documents[0]
    assert not extract(paper).caveats
    for summarise in (extract, abstract):
        [caveat] = summarise(stripped(paper, ["headers", "title"])).caveats
        assert caveat.startswith("the document has no headers or title")
    unsplit = replace(paper.sentences[1], text="And so on " * 300, marks=())
    [caveat] = extract(replace(paper, sentences=(unsplit, *paper.sentences))).caveats
    assert caveat.startswith("sentence 1 has 3,000 characters")


def test_the_commands_tell_of_structure(cuebook, tmp_path):
    text = " ".join(s.text for d in sample_corpus().documents[:2] for s in d.sentences)
    for name in ("a.txt", "b.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert (
        "(and 1 more): the document has no paragraphs" in cuebook("extract", "a.txt", "b.txt").err
    )
    cuebook("corpus", "add", "papers", SAMPLE)
    cuebook("train", "starter@latest", "--corpus", "papers", "--name", "mine")
    assert "Structure: paragraphs, sections, headers, title" in cuebook("model", "show", "mine").out
    rows = [f"d,{'SOLU' if i else 'BACK'},Moth {i} flew off." for i in range(4)]
    (tmp_path / "flat.csv").write_text("\n".join(["document,label,text", *rows]), encoding="utf-8")
    cuebook("corpus", "add", "flat", "flat.csv", "--split", "test")
    assert "has no paragraphs" in cuebook("evaluate", "starter@latest", "--corpus", "flat").err
