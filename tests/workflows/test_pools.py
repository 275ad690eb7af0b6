import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from cuebook import workflows
from cuebook.acquisition.pipeline import acquire, snapshot_of
from cuebook.classifier.options import Options
from cuebook.classifier.serialise import dump_model, parse_model
from cuebook.classifier.training import train
from cuebook.corpus.documents import Corpus, Document, Sentence
from cuebook.corpus.errors import InputError, RefusedError
from cuebook.corpus.labels.scheme_files import load_scheme
from cuebook.corpus.labels.schemes import Scheme, default_scheme
from cuebook.corpus.pools import corpus_weights, pool_corpora
from cuebook.lexicon import Store
from support.samples import SAMPLE

OPENINGS = {
    "BACK": "It is well known that",
    "SOLU": "We measured",
    "RESU": "We found that",
    "CO/CL": "These results suggest that",
}
ROLES = default_scheme().roles


def words(rng):
    return " ".join("".join(rng.choices("bdgklmnprstaeiou", k=7)) for _ in range(6))


def corpus(name, count, *, openings=OPENINGS, repeats=1, roles=lambda role: (role,), gold=None):
    """Documents whose sentences come in a random order, so that only phrases tell the roles."""
    rng, documents = random.Random(name), []
    for number in range(count):
        order = rng.sample(list(openings) * repeats, len(openings) * repeats)
        sentences = (
            Sentence(f"{openings[role]} {words(rng)}.", roles(role), chosen=role == gold)
            for role in order
        )
        documents.append(Document(f"{name}{number}", tuple(sentences), split="train"))
    return Corpus(name, tuple(documents), default_scheme())


def fitted(*corpora, **options):
    pool = pool_corpora(corpora)
    return train(snapshot_of(acquire(pool)), pool, Options(**options))


def shares(model, *texts):
    document = Document("new", tuple(map(Sentence, texts)))
    found = model.predict(Corpus("new", (document,), default_scheme())).roles
    return [dict(zip(ROLES, row, strict=True)) for row in found]


def test_corpora_weigh_alike_unless_one_is_tiny():
    assert corpus_weights([100, 400, 0]) == [2, 0.5, 0]
    assert corpus_weights([1, 10_000]) == [4, 0.01]


@pytest.mark.parametrize("classifier", ["linear", "bayes"])
def test_a_large_corpus_does_not_outvote_two_small_ones(classifier):
    swapped = {**OPENINGS, "RESU": OPENINGS["CO/CL"], "CO/CL": OPENINGS["RESU"]}
    large = corpus("large", 150, openings=swapped)
    model = fitted(large, corpus("a", 25), corpus("b", 25), classifier=classifier)
    [found] = shares(model, "We found that eels swim.")
    assert found["RESU"] > found["CO/CL"]


def test_a_label_with_several_roles_takes_the_one_that_other_corpora_show():
    either = corpus("vague", 60, roles=lambda r: ("RESU", "CO/CL") if r in "RESU CO/CL" else (r,))
    [found] = shares(fitted(either, corpus("exact", 60)), "We found that eels swim.")
    # Counting half for each role would leave a quarter to the other.
    assert found["RESU"] > 6 * found["CO/CL"]


def test_an_entry_must_hold_across_corpora_and_has_evidence_from_each():
    local = corpus("c", 60, openings={**OPENINGS, "PU/PR": "The aim of this study was to"})
    run = acquire(pool_corpora([corpus("a", 60), corpus("b", 40), local]))
    entries = [entry for entry in run.entries if not entry.is_cue]
    assert not any("aim" in entry.headword for entry in entries)
    assert any("aim" in entry.headword for entry in acquire(local).entries if not entry.is_cue)
    [found] = [entry for entry in entries if "found" in entry.headword]
    assert {name: each.sentences for name, each in found.by_corpus.items()} == {
        "a": 60,
        "b": 40,
        "c": 60,
    }
    assert found.evidence.sentences == 160


def test_sentences_of_a_corpus_without_gold_do_not_count_as_not_gold():
    papers = corpus("papers", 12, repeats=11, roles=lambda role: (), gold="RESU")
    pool = pool_corpora([papers, corpus("abstracts", 300)])
    run = acquire(pool)
    assert {c.quality for c in run.candidates if "found" in c.pattern.lower()} == {3}
    gold = train(snapshot_of(run), pool).predict(papers).gold
    assert gold[[s.gold for d in papers.documents for s in d.sentences]].mean() > 0.8


def test_a_model_is_the_same_in_any_order_and_after_saving():
    short, long = corpus("short", 30), corpus("long", 4, repeats=11)
    model = fitted(short, long)
    text = dump_model(model)
    assert text == dump_model(fitted(long, short.with_documents(reversed(short.documents))))
    assert model.role_step.short is not None
    again = parse_model(text, model.snapshot, model.seen)
    for each in (short, long):
        assert np.array_equal(again.predict(each).roles, model.predict(each).roles)


def test_place_counts_in_abstracts_and_not_in_papers_where_it_says_nothing():
    plain = corpus("short", 80, openings=dict.fromkeys(OPENINGS, "So"))
    ordered = plain.with_documents(
        replace(d, sentences=tuple(sorted(d.sentences, key=lambda s: ROLES.index(s.roles[0]))))
        for d in plain.documents
    )
    model = fitted(ordered, corpus("long", 10, repeats=11, openings=dict.fromkeys(OPENINGS, "So")))
    assert shares(model, *["So eels swim."] * 4)[0]["BACK"] > 0.7
    assert shares(model, *["So eels swim."] * 44)[0]["BACK"] < 0.5


def test_a_copy_of_another_corpuss_test_document_is_left_out():
    first, second = corpus("a", 3), corpus("b", 3)
    tested = replace(first.documents[0], name="again", split="test")
    pool = pool_corpora([first, second.with_documents([*second.documents, tested])])
    assert [(each.document.name, each.resembles) for each in pool.left_out] == [("a/a0", "b/again")]
    assert len(pool.part("train").documents) == 5


def test_corpora_that_do_not_fit_together_are_refused():
    first, second = corpus("a", 2), corpus("b", 2)
    with pytest.raises(RefusedError, match="--scheme"):
        pool_corpora([first, replace(second, scheme=Scheme("four", tuple(OPENINGS)))])
    with pytest.raises(RefusedError, match="one language"):
        pool_corpora([first, replace(second, language="de")])
    with pytest.raises(InputError, match="name of its own"):
        pool_corpora([first, first])


@pytest.mark.parametrize("value", ["3", "[1]", '["RESU", "NONE"]', '[""]'])
def test_a_bad_list_of_roles_names_its_file(tmp_path, value):
    (path := tmp_path / "map.toml").write_text(f'base = "teufel"\n[labels]\nend = {value}')
    with pytest.raises(InputError, match=r"map\.toml"):
        load_scheme(str(path))


@pytest.fixture
def files(cuebook):
    """Two corpora, one of which has labels of its own, and a recipe that lists them."""
    own = {"BACK": "intro", "SOLU": "how", "RESU": "end", "CO/CL": "end"}
    for name, spelt in (("a", {}), ("b", own)):
        records = (
            {
                "sentences": [s.text for s in d.sentences],
                "labels": [spelt.get(s.roles[0], s.roles[0]) for s in d.sentences],
            }
            for d in corpus(name, 40).documents
        )
        Path(f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    Path("b.toml").write_text(
        'base = "teufel"\n[labels]\nintro = "BACK"\nhow = "SOLU"\nend = ["RESU", "CO/CL"]'
    )
    Path("both.toml").write_text(
        'holdout = 0.3\n[[corpora]]\npaths = "a.jsonl"\n'
        '[[corpora]]\npaths = "b.jsonl"\nscheme = "b.toml"'
    )


def test_the_commands_take_several_corpora(cuebook, files):
    cuebook("corpus", "add", "a", "a.jsonl")
    cuebook("corpus", "add", "b", "b.jsonl", "--scheme", "b.toml")
    assert cuebook.json("scheme", "show", "b.toml")["labels"]["end"] == ["RESU", "CO/CL"]
    cuebook("acquire", "b", "a", "--into", "both", "--accept")
    cuebook("snapshot", "create", "both")
    assert cuebook.json("runs", "repeat", 1)["same"]
    shown = cuebook.json("phrase", "show", "both", "we found that")["by_corpus"]
    assert set(shown["a"]["roles"]) == {"RESU"} and set(shown["b"]["roles"]) == {"RESU", "CO/CL"}
    assert "RESU 100%" in cuebook("phrase", "show", "both", "we found that").out
    assert all(set(e["by_corpus"]) == {"a", "b"} for e in cuebook.json("phrasebook", "both@1"))

    name = cuebook.json("train", "both@1", "--corpus", "a", "--corpus", "b")["model"]
    assert workflows.train_model(Store("cuebook.db"), "both@1", corpus=["b", "a"]).name == name
    assert cuebook.json("evaluate", "both@1", "--corpus", "a+b")["roles"]["accuracy"] > 0.95
    for each in ("a", "b"):
        cuebook(
            "corpus", "add", f"all-{each}", f"{each}.jsonl", "--holdout", 1, "--scheme", "b.toml"
        )
        refused = cuebook("evaluate", "--model", name, "--corpus", f"all-{each}", status=1)
        assert "--allow-seen" in refused.err
    assert "no corpus 'c'" in cuebook("acquire", "a", "c", "--into", "both", status=1).err


def test_a_recipe_lists_several_corpora_and_repeats(cuebook, files):
    first = cuebook.json("run", "both.toml")
    assert first["corpus"] == "a+b" and first["roles"]["accuracy"] > 0.95
    assert cuebook.json("runs", "repeat", 1)["same"]
    again = cuebook.json("evaluate", first["snapshot"], "--corpus", "a+b")
    assert (again["model"], again["roles"]) == (first["model"], first["roles"])
    Path("b.toml").write_text(Path("b.toml").read_text().replace('["RESU", "CO/CL"]', '"RESU"'))
    assert "have changed" in cuebook("runs", "repeat", 1, status=1).err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[corpora]]\npaths = "a.jsonl"', "two or more"),
        ('[[corpora]]\npaths = "a.jsonl"\n[[corpora]]\nname = "b"', "corpus 2: 'paths' is missing"),
        ('[[corpora]]\npaths = "a.jsonl"\nfolds = 2', "for the whole run"),
        ('corpora = ["a", "b"]', "[[corpora]]"),
    ],
)
def test_a_bad_list_of_corpora_is_explained(cuebook, text, message):
    Path("bad.toml").write_text(text)
    assert message in cuebook("run", "bad.toml", status=1).err


def test_a_document_that_two_corpora_have_counts_once(cuebook):
    papers = sorted(SAMPLE.glob("*.xml"))
    for name, first in (("one", 0), ("two", 2)):
        cuebook("corpus", "add", name, *papers[first : first + 6], "--split", "train")
        cuebook("corpus", "add", name, *papers[first + 10 : first + 14], "--split", "test")
    acquired = cuebook("acquire", "one", "two", "--into", "cues", "--accept").out
    assert "from 8 training documents" in acquired
    cuebook("snapshot", "create", "cues")
    assert cuebook.json("evaluate", "cues@1", "--corpus", "one+two")["documents"] == 6
