"""Entries in a lexicon: what runs propose, what people say, and what outlasts what."""

from dataclasses import replace

import pytest

from cuebook.corpus.errors import CuebookError
from cuebook.lexicon.entries import entries_of
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.store import entries, phrases, runs, snapshots
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.db.errors import StaleError
from cuebook.lexicon.store.maintenance import copy_store
from support.entries import Desk
from support.runs import make_entry_run

RUN = make_entry_run(["we aim", "our aim", "the aim"], ["in sum"], cues=["was"])


@pytest.fixture
def desk(tmp_path):
    desk = Desk(Store(tmp_path / "entries.db"))
    desk.run(RUN)
    yield desk
    assert desk.problems() == []


def test_entries_are_stored_filtered_frozen_and_copied(store, tmp_path):
    desk = Desk(store)
    run_id = desk.run(RUN)
    assert desk.do(lambda db, _: runs.load_run(db, run_id)).entries == RUN.entries
    assert tuple(desk.entries()) == RUN.entries
    desk.do(phrases.add_phrases, [Phrase("(to|for) ~show")])
    assert [e.headword for e in desk.do(entries.list_entries)][2:] == ["to show", "was said"]
    desk.edit("the aim", function="stating\nan aim\0")
    desk.edit("in sum", is_cue=True)
    desk.edit_phrase("was", status="rejected")

    def found(**where):
        return set(desk.do(phrases.list_patterns, phrases.PhraseFilter(**where)).values())

    assert found(functions=["stating an aim\0"]) == {"we aim", "our aim", "the aim"}
    assert found(cue=True) == {"in sum", "was"}
    assert found(cue=False, functions=[""]) == {"(to|for) ~show"}
    frozen = desk.freeze()
    assert [e.headword for e in entries_of(frozen)] == ["we aim said", "to show", "in sum said"]
    assert [phrase.pattern for phrase in frozen.rejected] == ["was"]
    assert frozen.hash == replace(frozen, entries=(), rejected=()).hash
    for table in ("snapshot_entries", "snapshot_rejections"):
        for statement in (
            f"DELETE FROM {table}",
            f"UPDATE {table} SET position = position + 9",
            f"INSERT INTO {table} SELECT * FROM {table} WHERE position = 0",
        ):
            with pytest.raises(CuebookError), store.writing("test") as db:
                db.connection.exec_driver_sql(statement)
    with pytest.raises(CuebookError, match="never change"), store.writing("test") as db:
        db.connection.exec_driver_sql("INSERT INTO snapshot_entries VALUES (1, 99, '{}')")
    fork = desk.fork("fork", frozen)
    for limit in (None, 4):
        listed = fork.do(phrases.list_phrases, order="score", limit=limit)
        assert [each.phrase.pattern for each in listed[:4]] == [*RUN.entries[0].patterns, "in sum"]
    copy = Desk(Store(tmp_path / "copy.db"))
    copy_store(store, copy.store)
    assert copy.entries() == desk.entries()
    assert copy.do(lambda db, _: snapshots.load_snapshot(db, "main@1")) == frozen


def test_a_check_finds_entries_changed_behind_the_log(tmp_path):
    desk = Desk(Store(tmp_path / "entries.db"))
    desk.run(RUN)
    desk.freeze()
    with desk.store.writing("test") as db:
        db.connection.exec_driver_sql("UPDATE entries SET function = 'x' WHERE phrase_id = 1")
        db.connection.exec_driver_sql("DROP TRIGGER snapshot_entries_guard_delete")
        db.connection.exec_driver_sql("DELETE FROM snapshot_entries WHERE position = 2")
    assert [problem.check for problem in desk.problems()] == ["guards", "snapshots", "log"]


def test_a_later_run_goes_round_a_persons_entry(desk):
    desk.edit("our aim", headword="the aim is to")
    desk.edit("was", is_cue=False)
    named = desk.entry("we aim")
    desk.run(make_entry_run(["in sum", "our aim", "in all"], ["we aim"], cues=["was"]))
    assert desk.entry("we aim") == named and named.wordings
    assert not desk.entry("was").is_cue
    rest = desk.entry("in sum")
    assert (rest.patterns, rest.wordings, rest.evidence) == (("in sum", "in all"), (), None)
    desk.edit("we aim", headword="")
    assert desk.entry("we aim") == RUN.entries[0]


def test_a_later_run_regroups_what_nobody_touched_until_it_is_withdrawn(desk):
    later = make_entry_run(["our aim", "in sum"], cues=["we aim"])
    run_id = desk.run(later)
    assert [desk.entry(each.patterns[0]) for each in later.entries] == list(later.entries)
    desk.withdraw(run_id)
    assert tuple(desk.entries()) == RUN.entries


def test_withdrawing_keeps_a_named_entry_whole(desk):
    desk.edit("the aim", function="stating an aim")
    assert desk.withdraw(1).kept == 3
    assert desk.entries() == [replace(RUN.entries[0], function="stating an aim")]


def test_counts_and_a_runs_headword_last_while_they_are_true(desk):
    desk.head("our aim")
    assert (desk.entry("we aim").headword, bool(desk.entry("we aim").wordings)) == ("", True)
    desk.head("we aim")
    assert desk.entry("we aim").headword == "we aim said"
    desk.edit_phrase("the aim", status="rejected")
    frozen = desk.working().entries[0]
    assert (frozen.headword, frozen.wordings, frozen.evidence) == ("we aim said", (), None)
    desk.edit_phrase("in sum", pattern="in brief")
    edited = desk.entry("in brief")
    assert (edited.headword, edited.wordings, edited.evidence) == ("", (), None)
    desk.undo()
    assert desk.entry("in sum") == RUN.entries[1]


def test_peoples_values_follow_the_entry(desk):
    def values(pattern):
        return desk.entry(pattern).headword, desk.entry(pattern).function

    desk.edit("we aim", headword="aim", function="aiming")
    desk.edit("in sum", headword="sum")
    desk.head("the aim")
    assert values("we aim") == ("aim", "aiming")
    desk.join("in sum", "we aim")
    assert values("we aim") == ("sum", "aiming")
    desk.split("the aim", "we aim", "our aim")
    assert (values("we aim"), values("in sum")) == (("aim", "aiming"), ("sum", "aiming"))
    desk.remove("the aim")
    desk.remove("we aim")
    assert values("our aim") == ("aim", "aiming")


def test_undo_spares_later_work_on_the_entry(desk):
    desk.edit("we aim", headword="aim")
    renaming = desk.last
    desk.edit("we aim", function="aiming")
    desk.undo(renaming)
    assert desk.entry("we aim") == replace(RUN.entries[0], function="aiming")
    with pytest.raises(StaleError, match="runs withdraw 1"):
        desk.undo(1)
    desk.do(phrases.add_phrases, [Phrase("by hand")])
    adding = desk.last
    desk.edit("by hand", headword="manually")
    with pytest.raises(StaleError, match="the entry 'manually'"):
        desk.undo(adding)
