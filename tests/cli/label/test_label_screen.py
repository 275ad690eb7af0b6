import asyncio

import pytest
from textual import events

from cuebook.cli.label.screen import LabelApp
from cuebook.lexicon.store.db.database import Store
from cuebook.workflows.labelling.roles import set_roles
from cuebook.workflows.labelling.session import LabelSession
from support.unlabelled import OPENINGS, fill, give, labelled, stored

NAMED = {" ": "space", "\n": "enter", "/": "slash", "<": "left"}


@pytest.fixture
def local(tmp_path):
    return fill(Store(tmp_path / "cuebook.db"))


def sit(store, keys, task="queue", size=(80, 24)):
    """Type the keys without a pause; return the sentences shown, as stored, and the last screen."""
    session = LabelSession(store, "cases", task=task)
    app = LabelApp(session)

    async def drive():
        async with app.run_test(size=size) as pilot:
            for key in keys:
                app.post_message(events.Key(NAMED.get(key, key), key))
            await pilot.pause()
            session.learner.wait()
            await pilot.pause()
            panels = [panel for panel in app.query("Panel") if panel.display]
            return "\n".join(f"{p.border_title or ''}\n{p.render().plain}" for p in panels)

    screen, saved = asyncio.run(drive()), labelled(store)
    return [saved.get(session.state.sentence(place).text) for place in session.trail], screen


def test_keys_name_roles_and_give_labels(local):
    shown, screen = sit(local, "Facts, [b]Law\n" + "1" + "gm12\n" + "n" + "s" + "aOrder\n3")
    assert stored(local).scheme.roles == ("Facts", "[b]Law", "Order")
    assert [s and (s.roles, s.gold) for s in shown] == [
        (("Facts",), False),
        (("Facts", "[b]Law"), True),
        ((), False),
        None,
        (("Order",), False),
        None,
    ]
    assert "2 [b]Law 1" in screen and "4 now, 4 in all" in screen


def test_labels_are_corrected_and_undone_also_in_a_later_sitting(local):
    set_roles(local, "cases", OPENINGS)
    shown, _ = sit(local, "12<<3")
    assert [s and s.roles for s in shown] == [("Ruling",), ("Argument",), None]
    _, screen = sit(local, "uu", size=(40, 12))
    assert [s.roles for s in labelled(local).values()] == [("Facts",)] and "Undone" in screen


def test_a_phrase_labels_the_matches_that_are_not_left_out(local):
    set_roles(local, "cases", OPENINGS)
    give(local, "ann", "Facts", at=(0, 1))
    sit(local, "/counsel ~contend\n 2")
    found = [(s.roles, s.basis) for s in labelled(local).values()]
    assert found.count((("Argument",), "phrase")) == 8 * 4 - 2 and (("Facts",), "read") in found


def test_a_second_labeller_sees_nothing_of_the_first(local):
    set_roles(local, "cases", OPENINGS)
    give(local, "ann", "Ruling", gold=True)
    _, screen = sit(local, "\n", task="second")
    assert screen.count("Ruling") == 1 and "★" not in screen and "no guess to confirm" in screen
    sit(local, "1", task="second")
    shown, screen = sit(local, "", task="final")
    assert "ann: Ruling, gold" in screen and shown[0].roles == ("Ruling",)
