from collections import Counter
from dataclasses import replace

import pytest

from cuebook.classifier.labelling.guessing import Guesser
from cuebook.corpus.documents import Document, Sentence
from support.planted import planted_corpus, without_gold

CORPUS = without_gold(planted_corpus())
TRAINING, HELD_OUT = CORPUS.part("train"), CORPUS.part("test")
# Names that the starter does not know.
NAMES = {"BACK": "plain", "PU/PR": "red", "SOLU": "blue", "RESU": "green"}
ROLES = list(NAMES.values())


def truth(corpus, rows=None):
    roles = [(NAMES[s.roles[0]],) for d in corpus.documents for s in d.sentences]
    return {row: roles[row] for row in (range(len(roles)) if rows is None else rows)}


@pytest.fixture(scope="module")
def guesser():
    return Guesser(TRAINING, HELD_OUT)


def test_a_guess_names_the_wording_behind_it(guesser):
    guesses = guesser.fit(truth(TRAINING, range(108)), ROLES)
    unread = [row for row, roles in truth(TRAINING, range(108, 216)).items() if roles == ("red",)]
    for row in unread:
        guess = guesses.guess(row)
        assert guess.role == "red"
        assert "red door" in guess.phrases[0]


@pytest.mark.parametrize(
    ("answers", "roles"), [({}, []), ({}, ROLES), ({0: ()}, ROLES), ({0: ("red",)}, ["red"])]
)
def test_with_nothing_to_go_by_there_is_no_guess_but_a_queue(guesser, answers, roles):
    guesses = guesser.fit(answers, roles)
    assert guesses.guess(5) is None
    assert len(set(guesses.next_rows(10))) == 10


def test_the_starter_guesses_first_where_it_knows_the_roles():
    texts = ["Parsing has long been studied.", "Our results show an accuracy of 91 %."]
    corpus = TRAINING.with_documents([Document("one", tuple(map(Sentence, texts)))])
    roles = ["background", "method", "result"]
    assert Guesser(corpus).fit({}, roles).guess(0).role == "background"
    assert Guesser(replace(corpus, language="de")).fit({}, roles).guess(0) is None


def test_labels_from_phrases_teach_too(guesser):
    guesses = guesser.fit({}, ROLES, from_phrases=truth(TRAINING, range(108)))
    assert guesses.guess(200) is not None


def test_the_queue_has_every_open_row_once(guesser):
    rows = guesser.fit(truth(TRAINING, range(30)), ROLES).next_rows(1000, exclude={40, 41})
    assert sorted(rows) == [row for row in range(30, 216) if row not in (40, 41)]


def test_the_queue_is_seeded_and_spread_over_documents(guesser):
    rows = guesser.fit({}, ROLES).next_rows(48)
    assert rows == Guesser(TRAINING).fit({}, ROLES).next_rows(48)
    assert rows != Guesser(TRAINING, seed=1).fit({}, ROLES).next_rows(48)
    by_document = Counter(row // 9 for row in rows)
    assert len(by_document) >= 22
    assert max(by_document.values()) <= 4


def test_the_queue_seeks_out_a_rare_role():
    def sentence(row):
        return Sentence(f"The {'red door' if row % 50 == 0 else 'old list'} has number {row}.")

    rows = (range(start, start + 97) for start in range(0, 1940, 97))
    documents = (Document(f"d{each[0]}", tuple(map(sentence, each))) for each in rows)
    answers = {row: ("plain" if row % 50 else "red",) for row in range(300)}
    guesses = Guesser(TRAINING.with_documents(documents)).fit(answers, ["plain", "red"])
    # Chance would find one.
    assert sum(row % 50 == 0 for row in guesses.next_rows(50)) >= 6


def test_held_out_documents_change_no_guess(guesser):
    answers = truth(TRAINING, range(50))
    alone = Guesser(TRAINING).fit(answers, ROLES).probabilities
    assert guesser.fit(answers, ROLES).probabilities[:216] == pytest.approx(alone, abs=1e-3)


def test_the_curve_rises_and_ends_with_all_answers(guesser):
    points = guesser.curve(truth(TRAINING, range(160)), truth(HELD_OUT), ROLES)
    assert [point.labels for point in points] == [10, 20, 40, 80, 160]
    assert points[0].macro_f1 < points[-1].macro_f1
    assert 0.9 < points[-1].low <= points[-1].accuracy <= points[-1].high
    assert guesser.curve(truth(TRAINING), {0: ()}, ROLES) == []


@pytest.mark.parametrize("texts", [[], ["."], ["One.", "One."]])
def test_a_tiny_corpus_is_no_error(texts):
    documents = [Document("one", tuple(map(Sentence, texts)))] if texts else []
    guesses = Guesser(TRAINING.with_documents(documents)).fit({}, ROLES)
    assert sorted(guesses.next_rows(5)) == list(range(len(texts)))


def test_no_role_is_guessed_where_most_answers_are_that(guesser):
    def sparse(rows):
        return {row: () if r == ("plain",) else r for row, r in truth(TRAINING, rows).items()}

    guesses = guesser.fit(sparse(range(108)), ROLES[1:])
    for row, roles in sparse(range(108, 135)).items():
        assert (guesses.guess(row).role,) == (roles or ("none",))


def test_where_roles_come_in_runs_a_guess_follows_the_answers_nearby():
    same = (Sentence("It went on."),) * 40
    corpus = TRAINING.with_documents(Document(f"d{number}", same) for number in range(8))
    answers = {row: (ROLES[row // 40 % 2],) for row in range(0, 320, 2)}
    guesses = Guesser(corpus).fit(answers, ROLES)
    assert [guesses.guess(row).role for row in (21, 61)] == ROLES[:2]
    assert guesses.guess(21).probability > 0.9
