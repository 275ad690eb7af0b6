import signal
import subprocess
import sys
import threading

import pytest

from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.documents.labels import list_decisions
from cuebook.lexicon.store.integrity import check_store
from cuebook.workflows.labelling.queues import Learner
from cuebook.workflows.labelling.roles import set_roles
from cuebook.workflows.labelling.session import LabelSession
from support.unlabelled import OPENINGS, fill, give, labelled, true_role

# Saves five decisions, and is killed in the sixth: after its rows are written, before the commit.
KILLED = """
import os, signal, sys
from cuebook.lexicon.store.db.database import Store
from cuebook.workflows.labelling.session import LabelSession
from cuebook.workflows.labelling.state import LabelState

session = LabelSession(Store(sys.argv[1]), "cases")
for number in range(6):
    text = session.state.sentence(session.place).text
    if number == 5:
        LabelState.refreshed = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
    session.decide(["Facts"])
    print(text, flush=True)
"""


@pytest.fixture
def local(tmp_path):
    store = fill(Store(tmp_path / "cuebook.db"))
    set_roles(store, "cases", OPENINGS)
    return store


def answer(session):
    session.decide([true_role(session.state.sentence(session.place).text)])


def test_a_kill_loses_no_saved_decision_and_leaves_no_half_of_one(store, database):
    set_roles(fill(store), "cases", OPENINGS)
    killed = subprocess.run(
        [sys.executable, "-P", "-c", KILLED, database], capture_output=True, text=True, check=False
    )
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    saved = killed.stdout.splitlines()
    assert len(saved) == 5 and set(labelled(store)) == set(saved)
    with store.reading() as db:
        assert [each.label.text for each in list_decisions(db, "cases")] == saved
        assert not check_store(db)


def test_guesses_are_learnt_from_training_documents(local):
    session = LabelSession(local, "cases")
    for _ in range(15):
        answer(session)
        session.learner.wait()
    session.skip()
    assert {session.state.split(place) for place in session.trail} == {"train"}
    assert session.guess.role == true_role(session.state.sentence(session.place).text)


def test_nobody_waits_for_the_learner_or_is_stopped_by_its_failure(local, monkeypatch):
    released = threading.Event()

    def slow(*_):
        released.wait(60)
        raise MemoryError("too large")

    monkeypatch.setattr(Learner, "__init__", slow)
    session = LabelSession(local, "cases", limit=3)
    answer(session)
    answer(session)
    assert session.learner.failure is None
    released.set()
    session.learner.wait()
    answer(session)
    assert str(session.learner.failure) == "too large"
    assert session.place is None and len(labelled(local)) == 3


def test_held_out_sentences_have_no_guess_and_an_order_that_labels_do_not_change(local):
    first = LabelSession(local, "cases", task="held-out").place
    give(local, "ann", "Facts")
    give(local, "ann", "Ruling", at=(0, 2))
    session = LabelSession(local, "cases", task="held-out")
    assert session.place == first
    while session.place:
        session.learner.wait()
        assert session.guess is None
        answer(session)
    assert sorted(session.trail) == sorted(session.state.places("test")) != session.trail


def test_a_sentence_that_a_colleague_has_just_labelled_is_passed_over(local, monkeypatch):
    mine = LabelSession(local, "cases", task="held-out")
    monkeypatch.setenv("CUEBOOK_USER", "bob")
    theirs = LabelSession(local, "cases", task="held-out")
    for _ in range(3):
        answer(theirs)
    answer(mine)
    assert mine.place == theirs.place and len(labelled(local)) == 3
