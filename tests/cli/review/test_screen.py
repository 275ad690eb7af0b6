import asyncio
from dataclasses import replace

import pytest
from textual import events

from cuebook.cli.review.screen import ReviewApp
from cuebook.lexicon.curation.evidence import consult
from cuebook.lexicon.curation.review import ReviewSession, review_queue
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.lexicons import get_lexicon
from cuebook.lexicon.store.log.history import list_changesets
from cuebook.lexicon.store.phrases import get_phrase, remove_phrases, update_phrases
from cuebook.workflows import edit_phrases
from support.workbench import WIDER, entries, fill, fill_entries, fill_released, phrases, statuses

CLUSTER = ("we show", "we demonstrate", WIDER)


@pytest.fixture
def local(tmp_path):
    store = Store(tmp_path / "cuebook.db")
    fill(store)
    return store


def sit(store, *steps, size=(80, 24), corpus="papers"):
    """Type each string of keys without a pause, or call each function; return the last screen."""
    with store.reading() as db:
        lexicon = get_lexicon(db, "cues")
        queue = review_queue(db, lexicon)
        concordance = consult(db, corpus, lexicon).concordance if corpus else None
    app = ReviewApp(ReviewSession(store, lexicon, queue), concordance)

    async def drive():
        async with app.run_test(size=size) as pilot:
            for step in steps:
                if callable(step):
                    step()
                elif isinstance(step, events.Event):
                    app.post_message(step)
                else:
                    for key in step.split():
                        app.post_message(events.Key(key, " " if key == "space" else None))
                await pilot.pause()
            await pilot.pause()
            panels = [panel for panel in app.query("Panel") if panel.display]
            return "\n".join(f"{p.border_title or ''}\n{p.render().plain}" for p in panels)

    return asyncio.run(drive())


def colleague(store, pattern, **values):
    def edit():
        with store.writing("phrase edit", "maria") as db:
            lexicon = get_lexicon(db, "cues")
            stored = get_phrase(db, lexicon, pattern)
            if values:
                update_phrases(db, lexicon, [(stored, replace(stored.phrase, **values))])
            else:
                remove_phrases(db, lexicon, [stored])

    return edit


@pytest.mark.parametrize("size", [(80, 24), (160, 50)])
def test_the_first_screen_shows_members_counts_and_training_lines(local, size):
    screen = sit(local, size=size)
    for expected in (
        "Entry: we show",
        "we show +2",
        "├ we demonstrate",
        "wider",
        "6 sentences in 6 of 12 docs; all 3 patterns: 12",
        "we demonstrate 6 · we show 6",
        "*CO/CL",
    ):
        assert expected in screen
    assert "Finally, we show that bees" in screen
    assert "we demonstrate that" not in screen
    assert "heldout" not in screen


def test_each_decision_is_a_changeset_and_review_resumes(store):
    fill(store)
    sit(store, "a s r")
    assert statuses(store) == {**dict.fromkeys(CLUSTER, "accepted"), "for example": "rejected"}
    with store.reading() as db:
        lexicon = get_lexicon(db, "cues")
        assert [c.command for c in list_changesets(db, lexicon.id)].count("review") == 2
    screen = sit(store)
    assert "Queue 1 of 2" in screen
    assert screen.index("· our method") < screen.index("» in this paper")
    assert "That was the last" in sit(store, "a a")


def test_members_are_decided_singly_and_then_spared(local):
    sit(local, "right down r left 3 a")
    held = phrases(local)
    assert [(held[p].status, held[p].quality) for p in CLUSTER] == [
        ("accepted", 3),
        ("rejected", 2),
        ("accepted", 3),
    ]
    assert (held["we show"].quality_by, held["we show"].class_by) == ("person", "run")


def test_deciding_the_last_member_leaves_the_cluster(local):
    sit(local, "right a r a r")
    assert statuses(local)["in this paper"] == "rejected"


def test_the_wider_pattern_takes_the_place_of_its_members(local):
    assert "no wider pattern" in sit(local, "w w")
    assert statuses(local) == {**dict.fromkeys(CLUSTER, "rejected"), WIDER: "accepted"}


def test_keys_typed_ahead_reach_their_dialogs(local):
    sit(local, "down minus c b n r a r e enter e space w e enter a")
    phrase = phrases(local)["in this paper we"]
    assert (phrase.quality, phrase.class_, phrase.note) == (-1, "TOPI", "rare")
    assert statuses(local) == {"in this paper we": "accepted"}


def test_a_pattern_is_counted_and_checked_as_it_is_typed(local):
    before = phrases(local)
    assert "12 sentences" in sit(local, "down e", events.Paste(" we\n"), "ctrl+w ctrl+w t h i s")
    assert "never closed" in sit(local, "down e", events.Paste("("), "enter")
    assert "already has" in sit(local, "down e ctrl+u", events.Paste("We  Show"), "enter")
    sit(local, "e x escape c escape n x escape")
    assert phrases(local) == before


def test_undo_goes_back_step_by_step(store):
    fill(store)
    before = phrases(store)
    screen = sit(store, "3 a s c a e x enter r", "u u u u u u u")
    assert phrases(store) == before
    assert "Queue 1 of 4" in screen
    assert "Nothing to undo" in screen
    assert "»" not in sit(store)


def test_a_colleagues_edit_is_not_overwritten_even_by_keys_typed_ahead(store):
    fill(store)
    reject = colleague(store, "we demonstrate", status="rejected", status_by="person")
    screen = sit(store, reject, "a a a")
    assert 'maria has changed "we demonstrate"' in screen
    assert statuses(store) == {"we demonstrate": "rejected"}


def test_after_a_refusal_the_decision_can_be_made_again(local):
    sit(local, colleague(local, "we show", quality=0, quality_by="person"), "a enter a")
    assert statuses(local) == dict.fromkeys(CLUSTER, "accepted")
    assert phrases(local)["we show"].quality == 0


def test_what_a_colleague_has_decided_or_removed_is_passed_over(local):
    reject = colleague(local, "in this paper", status="rejected", status_by="person")
    screen = sit(local, reject, colleague(local, "for example"), "r a", "up a c e n s v w 1 right")
    assert statuses(local)["in this paper"] == "rejected"
    assert statuses(local)["our method"] == "accepted"
    assert "removed by a colleague" in screen


def test_undo_leaves_a_colleagues_later_value(local):
    screen = sit(local, "down 3", colleague(local, "in this paper", quality=1), "u")
    assert "maria" in screen
    assert phrases(local)["in this paper"].quality == 1


def test_lines_page_filter_and_open_out(local):
    assert "Lines 8-14 of 24" in sit(local, "end pagedown")
    screen = sit(local, "end f f")
    assert "Our method needs" in screen
    assert "Our method counts" not in screen
    assert "doc00:5 *SOLU;PU/PR Our method counts moss." in sit(local, "end v")
    assert "Queue 3 of 4" in sit(local, "slash E X A enter")


def test_text_is_never_markup_or_control_codes(local):
    colleague(local, "we show", note="[red]x[/nope] \x1b[2J")()
    assert "[red]x[/nope] \\x1b[2J" in sit(local, "right")


@pytest.mark.parametrize("size", [(20, 6), (80, 24)])
def test_every_key_works_without_a_corpus_and_in_any_size(local, size):
    keys = ["question_mark", "down escape v f pagedown c", "down enter e", "enter right p"]
    keys += ["escape i", "escape H", "escape F", "escape C C A tab shift+tab end a"]
    sit(local, *keys, size=size, corpus=None)
    assert statuses(local) == {"our method": "accepted"}


@pytest.fixture
def named(tmp_path):
    store = Store(tmp_path / "named.db")
    fill_entries(store)
    return store


def test_a_far_wider_pattern_of_a_released_cluster_is_an_entry_of_its_own(store):
    fill_released(store)
    screen = sit(store, "down")
    assert "Entry: our method counts" in sit(store)
    assert "· moss" in screen
    sit(store, "a")
    assert statuses(store) == dict.fromkeys(("our method ~count", "method counts"), "accepted")


def test_naming_a_released_entry_leaves_the_wider_patterns_apart(store):
    fill_released(store)
    before = entries(store)
    sit(store, "H x enter", "u")
    assert entries(store) == before
    sit(store, "H x enter")
    assert entries(store)["our method countsx"].patterns == ("our method ~count", "method counts")
    assert len(entries(store)) == len(before)


def test_entries_are_renamed_filed_and_made_cues(named):
    sit(named, "H ctrl+u down enter F g a p enter down F down enter C")
    held = entries(named)
    assert (held["we demonstrate"].function, held["we demonstrate"].headword_by) == (
        "gap",
        "person",
    )
    assert (held["in this paper we"].function, held["in this paper we"].is_cue) == ("gap", True)
    assert "  gap" in sit(named, "end F")


def test_a_colleagues_headword_is_not_overwritten(named):
    def rename():
        edit_phrases(named, "cues", "we show", headword="we prove")

    assert 'renamed "we show that" to "we prove"' in sit(named, rename, "H x enter")
    assert "we prove" in entries(named)


def test_cues_come_last_and_are_decided_together(named):
    screen = sit(named, "r r")
    assert screen.index("in this paper we") < screen.index("method (cue)")
    assert "Cues follow" in screen
    decided = statuses(named)
    sit(named, "A n", "R y u")
    assert statuses(named) == decided
    sit(named, "A y")
    assert statuses(named) == decided | {"@METHOD": "accepted", "page": "accepted"}


def test_review_goes_role_by_role_with_coverage(named):
    assert "TOPI only, 1 of 1 · 0 of 1 decided, 0% covered" in sit(named, "tab")
    screen = sit(named, "tab a")
    assert "1 of 1 decided, 100% covered" in screen
    assert statuses(named) == {"in this paper": "accepted"}
    assert "CO/CL only" in sit(named, "p up enter")


def test_details_spell_out_word_classes(named):
    assert "@METHOD: method, approach" in sit(named, "slash", events.Paste("@"), "enter i")


def test_the_first_lines_have_the_very_words_of_the_headword(named):
    edit_phrases(named, "cues", "in this paper", headword="in this paper … tides")
    screen = sit(named, "down")
    assert "1 in these words" in screen
    assert screen.index("we study tides") < screen.index("we study moss")
