import csv
from pathlib import Path

import pytest
from openpyxl import load_workbook

from cuebook.lexicon.store.runs import save_run
from support.runs import make_run
from support.workbench import WIDER, fill, phrases, seen_names, statuses


@pytest.fixture
def sheet(cuebook, store):
    """Exports the queue, and returns a function that fills in cells, by pattern."""
    fill(store)
    cuebook("review", "cues", "--export", "queue.csv")
    with Path("queue.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))

    def fill_in(cells, drop=(), **dialect):
        with Path("queue.csv").open("w", encoding="cp1252", newline="") as file:
            names = [name for name in rows[0] if name not in drop]
            writer = csv.DictWriter(file, names, extrasaction="ignore", **dialect)
            writer.writeheader()
            writer.writerows(row | cells.get(row["pattern"], {}) for row in reversed(rows))
        return "review", "cues", "--import", "queue.csv"

    return fill_in


def test_the_queue_goes_out_in_order_with_its_evidence(cuebook, store):
    fill(store)
    rows = cuebook.json("review", "cues")
    assert [(row["entry"], row["pattern"]) for row in rows] == [
        *((1, pattern) for pattern in ("we show", "we demonstrate", WIDER)),
        *enumerate(("in this paper", "for example", "our method"), 2),
    ]
    last = rows[-1]
    assert (last["sentences"], last["documents"], last["precision"]) == (24, 12, 0.5)
    assert last["example_1"] == "«Our method» counts moss."
    assert last["example_2"] == "«Our method» needs moss and time."
    piped = cuebook("review", "cues", "--limit", 2).out
    assert len(piped.splitlines()) == 5
    assert "heldout" not in piped
    assert "doc00" in seen_names(store)
    assert "secret" not in seen_names(store)
    assert cuebook.json("review", "cues", "--class", "back") == []


def test_decisions_come_back_as_people_save_them(cuebook, store, sheet):
    command = sheet(
        {
            "we show": {"decision": "Accept", "quality": "+3", "class": "claim"},
            "for example": {"decision": "r", "note": "=trop général"},
            "our method": {"new_pattern": "@OUR @METHOD", "quality": "2,0"},
        },
        delimiter=";",
    )
    counts = {"accepted": 1, "rejected": 1, "edited": 1, "unchanged": 3, "skipped": 0}
    assert cuebook.json(*command, "--dry-run") == {**counts, "dry_run": True}
    assert statuses(store) == {}
    assert cuebook.json(*command) == {**counts, "dry_run": False}
    held = phrases(store)
    assert (held["we show"].quality, held["we show"].class_) == (3, "CO/CL")
    assert held["for example"].note == "=trop général"
    assert held["@OUR @METHOD"].quality_by == "run"
    assert cuebook.json(*command)["unchanged"] == 6
    assert len(cuebook.json("review", "cues")) == 5
    assert len(cuebook.json("review", "cues", "--all")) == 6


def test_a_stale_row_is_refused_and_an_untouched_one_reverts_nothing(cuebook, store, sheet):
    for pattern in ("we show", "our method"):
        cuebook("phrase", "add", "cues", pattern, "--quality", 0, "--note", "mine")
    command = sheet({"we show": {"decision": "reject"}, "for example": {"decision": "reject"}})
    refusal = cuebook(*command, status=1).err
    assert "line 7: " in refusal
    assert 'has changed "we show"' in refusal
    assert "for example" not in statuses(store)
    assert cuebook.json(*command, "--skip-invalid")["skipped"] == 1
    assert statuses(store) == {
        "we show": "accepted",
        "our method": "accepted",
        "for example": "rejected",
    }
    assert (phrases(store)["our method"].quality, phrases(store)["our method"].note) == (0, "mine")


def test_a_run_that_changed_no_value_makes_no_row_stale(cuebook, store, sheet):
    with store.writing("acquire") as db:
        save_run(db, "cues", make_run("our method", "we show"))
    command = sheet({"we show": {"decision": "yes"}}, drop=("note", "class", "status"))
    assert cuebook.json(*command)["accepted"] == 1


def test_all_bad_rows_are_listed(cuebook, store, sheet):
    command = sheet(
        {
            "we show": {"decision": "maybe"},
            "we demonstrate": {"quality": "7"},
            WIDER: {"ref": "p999999999999v1"},
            "in this paper": {"pattern": "in this article"},
            "for example": {"new_pattern": "We show"},
            "our method": {"status": "accepted"},
        }
    )
    refusal = cuebook(*command, status=1).err
    for cause in ("no decision", "no quality", "no ref", "new_pattern", "twice", "only informs"):
        assert cause in refusal
    cuebook("phrase", "add", "other", "we show", "--quality", 1)
    command = sheet({"we show": {"decision": "a"}})
    assert "not from a queue" in cuebook("review", "other", *command[2:], status=1).err


def test_a_workbook_round_trips_and_is_not_overwritten(cuebook, store):
    fill(store)
    cuebook("review", "cues", "--export", "queue.xlsx")
    book = load_workbook("queue.xlsx")
    book.active["C2"], book.active["D2"] = "accept", -1
    book.save("queue.xlsx")
    assert "may hold decisions" in cuebook("review", "cues", "--export", "queue.xlsx", status=1).err
    cuebook("review", "cues", "--import", "queue.xlsx")
    assert (statuses(store), phrases(store)["we show"].quality) == ({"we show": "accepted"}, -1)


def test_a_sheet_is_not_taken_for_a_list_of_phrases(cuebook, sheet):
    sheet({"we show": {"decision": "reject"}})
    assert "--import" in cuebook("phrase", "import", "cues", "queue.csv", status=1).err
