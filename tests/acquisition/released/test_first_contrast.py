"""Each stage of the released contrast method, by what it does to the run."""

import random

from cuebook.acquisition.released.pipeline import acquire_as_released
from cuebook.acquisition.settings import Settings
from cuebook.acquisition.shards.source import Source
from cuebook.corpus.documents import Corpus, Document, Sentence
from cuebook.corpus.labels.schemes import default_scheme
from cuebook.lexicon.word_classes import default_word_classes

DOCUMENTS = 30


def acquired(*openings):
    """The patterns, best first, of documents whose only recurring words are these openings.

    Each is its text, whether it is gold, and the documents that have it, with repeats.
    """
    rng, documents = random.Random(0), []
    for number in range(DOCUMENTS):
        planted = [(text, gold) for text, gold, where in openings for n in where if n == number]
        sentences = (
            Sentence(f"{text} {''.join(rng.choices('bcdfghjklmnp', k=9))}", chosen=gold)
            for text, gold in [*planted, *[("", False)] * 20]
        )
        documents.append(Document(f"d{number}", tuple(sentences)))
    source = Source.of(Corpus("c", tuple(documents), default_scheme()))
    run = acquire_as_released(source, Settings(), default_word_classes("en"))
    return [candidate.pattern for candidate in run.candidates]


def test_a_phrase_of_rhetoric_is_reviewed_before_a_string_with_a_higher_g2():
    found = acquired(("red door", True, range(30)), ("we conclude", True, range(15)))
    assert found == ["we conclude", "red door"]


def test_a_bare_word_is_reviewed_after_a_weaker_phrase():
    found = acquired(("conclude", True, range(30)), ("red door", True, range(16)))
    assert found == ["red door", "conclude"]


def test_a_phrase_is_reviewed_late_if_a_better_one_finds_its_sentences():
    found = acquired(
        ("so we conclude", True, range(15)),
        ("yet we conclude", True, range(15, 30)),
        ("red door", True, range(12)),
    )
    assert found == ["we conclude", "red door", "^ yet we conclude"]


def test_a_narrower_pattern_that_signals_nothing_more_is_dropped():
    found = acquired(("we conclude", True, range(30)), ("we conclude door", True, range(12)))
    assert "we conclude" in found
    assert "we conclude door" not in found


def test_a_phrase_needs_several_documents():
    common = ("we conclude", True, range(30))
    assert "our aim" in acquired(common, ("our aim", True, [0, 1, 2] * 2))
    assert "our aim" not in acquired(common, ("our aim", True, [0, 1] * 3))


def test_a_phrase_that_is_gold_as_often_as_any_sentence_is_no_candidate():
    found = acquired(
        ("we conclude", True, range(30)),
        ("red door", True, range(3)),
        ("red door", False, [*range(30)] * 2),
    )
    assert found == ["we conclude"]


def test_a_pattern_does_not_begin_in_mid_phrase():
    found = acquired(
        ("so and we conclude", True, range(15)), ("to and we conclude", True, range(15, 30))
    )
    assert found == ["we conclude"]
