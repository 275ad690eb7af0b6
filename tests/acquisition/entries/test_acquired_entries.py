"""What a lexicographer is given, on documents whose only recurring words are planted."""

import random
import tomllib
from dataclasses import replace
from importlib.resources import files

import pytest

from cuebook.acquisition.pipeline import acquire, acquire_for_training, snapshot_of
from cuebook.acquisition.settings import Settings
from cuebook.acquisition.shards.source import HeldShards, Shard, Source
from cuebook.corpus.documents import Corpus, Document, Sentence
from cuebook.corpus.labels.schemes import Scheme
from support.samples import sample_corpus

EVERY = range(30)


def corpus_of(*planted, language="en"):
    """Each planted item is an opening, its role, and the documents that have it."""
    rng, documents = random.Random(0), []
    for number in EVERY:
        rows = [(text, role) for text, role, where in planted if number in where]
        sentences = (
            Sentence(f"{text} {''.join(rng.choices('bcdfghjklmnp', k=9))}", (role,))
            for text, role in [*rows, *[("", "other")] * 12]
        )
        documents.append(Document(f"d{number}", tuple(sentences)))
    roles = (*dict.fromkeys(role for _, role, _ in planted), "other")
    return replace(Corpus("c", tuple(documents), Scheme("s", roles)), language=language)


def entries(*planted, language="en"):
    run = acquire(corpus_of(*planted, language=language))
    return {entry.headword: entry for entry in run.entries if not entry.is_cue}


def test_variants_that_share_no_sentence_are_one_entry_under_a_complete_headword():
    found = entries(
        ("The aim of this study was to", "goal", range(18)),
        ("The purpose of this paper is to", "goal", range(18, 30)),
    )
    assert list(found) == ["the aim of this study was to"]
    assert found["the aim of this study was to"].evidence.sentences == 30


def test_a_headword_gains_its_auxiliary_and_stops_before_a_number():
    found = entries(
        ("was carried out", "method", range(20)),
        ("were carried out", "method", range(20, 30)),
        ("was found to be 6.1", "result", EVERY),
    )
    assert set(found) == {"was carried out", "was found to be"}


def test_a_denial_is_not_a_restatement():
    found = entries(("is consistent with", "a", EVERY), ("is not consistent with", "a", range(15)))
    assert set(found) == {"is consistent with", "is not consistent with"}


def test_a_term_or_a_bare_word_is_a_cue():
    run = acquire(corpus_of(("red door", "a", EVERY), ("significantly", "b", EVERY)))
    assert {"significantly"} < {entry.headword for entry in run.entries}
    assert all(entry.is_cue for entry in run.entries)


def test_a_rare_role_gets_its_entry_within_a_small_limit():
    verbs = ("heated", "stirred", "washed", "dried", "filtered", "cooled", "mixed", "poured")
    common = [(f"was {verb}", "method", EVERY) for verb in verbs]
    run = acquire(
        corpus_of(*common, ("To our knowledge", "gap", range(12))), Settings("contrast", 12)
    )
    assert "to our knowledge" in [entry.headword for entry in run.entries if not entry.is_cue]


def test_a_stock_sentence_is_one_entry():
    stock = "We declare that nobody was harmed while it was carried out"
    assert len(entries((stock, "legal", EVERY))) == 1


def test_another_language_has_entries():
    found = entries(("Wir zeigen dass", "a", EVERY), language="de")
    assert list(found) == ["wir zeigen dass"]
    assert list(entries(("Selon l'arrêt", "a", EVERY), language="fr")) == ["selon l'arrêt"]


@pytest.mark.parametrize("method", ["contrast", "frequency"])
def test_entries_hold_each_candidate_once_in_order_whatever_the_shards(method):
    corpus = sample_corpus()
    run = acquire(corpus, Settings(method))
    by_score = sorted(run.candidates, key=lambda candidate: -candidate.score)
    assert [c.pattern for c in by_score] == [p for entry in run.entries for p in entry.patterns]
    assert [e.is_cue for e in run.entries] == sorted(e.is_cue for e in run.entries)
    assert [c.members for c in run.clusters] == [e.patterns for e in run.entries if e.patterns[1:]]
    sentences = {candidate.pattern: candidate.evidence.sentences for candidate in run.candidates}
    for entry in run.entries:
        assert entry.wordings
        assert not set(entry.headword) & set("@~*^|[")
        assert entry.evidence.sentences <= 2.5 * sentences[entry.patterns[0]]
    assert snapshot_of(run).entries == run.entries
    in_pieces = replace(Source.of(corpus), shards=HeldShards.of(corpus, sentences=150))
    assert acquire(in_pieces, Settings(method)) == run
    assert acquire_for_training(in_pieces, Settings(method)).hash == snapshot_of(run).hash


def test_matching_stock_sentences_once_changes_nothing(monkeypatch):
    corpus, rng = sample_corpus().part("train"), random.Random(0)
    names = ["Ames", "Berg", "results", "we", *(f"Name{letter}" for letter in "bcdfghjklmnp")]
    documents = []
    for document in corpus.documents:
        stock = [
            Sentence(text, tuple(rng.sample(corpus.scheme.roles, rng.randrange(3))))
            for text in (
                f"We thank {rng.choice(names)} for comments that improved this paper.",
                f"This work was supported by grant {rng.randrange(99)} and we show that it was.",
                *["The authors declare that they have no competing interests."] * rng.randrange(9),
            )
        ]
        documents.append(replace(document, sentences=(*document.sentences, *stock)))
    corpus = corpus.with_documents(documents)
    assert Shard.of(corpus).is_repetitive
    run = acquire(corpus)
    monkeypatch.setattr(Shard, "is_repetitive", False)
    assert acquire(corpus) == run


def test_synonyms_that_no_word_class_joins_are_one_entry():
    found = entries(
        ("It is evident that the", "claim", range(18)),
        ("It is obvious that the", "claim", range(18, 30)),
    )
    assert [wording.text for wording in found.pop("it is evident that").wordings] == [
        "it is evident that",
        "it is obvious that",
    ]
    assert not found


def test_a_signal_word_stands_in_one_set():
    source = files("cuebook.data") / "words" / "signals.toml"
    words = tomllib.loads(source.read_text(encoding="utf-8"))["en"].split()
    assert len(set(words)) == len(words)


def test_a_phrase_of_argument_comes_before_a_commoner_phrase_of_other_words():
    found = entries(("was rinsed with", "a", EVERY), ("was attributed to", "a", range(20)))
    assert list(found) == ["was attributed to", "was rinsed with"]


def test_a_date_or_a_phrase_cut_off_before_its_noun_is_no_headword():
    assert not {"on march", "we have a novel"} & set(
        entries(("On March", "a", EVERY), ("We have a novel", "b", EVERY))
    )
