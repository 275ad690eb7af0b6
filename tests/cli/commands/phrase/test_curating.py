"""Editing and finding phrases, clusters and word classes."""

import subprocess
import sys

import pytest

from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.runs import save_run
from support.dumps import contents
from support.runs import make_run

SHOW = ["we show", "we showed", "we have shown"]
PATTERNS = [*SHOW, "in this paper", "in this article", "of the"]


def acquire(location, **changes):
    with Store(location).writing("acquire") as db:
        save_run(db, "main", make_run(*PATTERNS, clusters=[SHOW, PATTERNS[3:5]], **changes))


@pytest.fixture
def mined(cuebook):
    acquire("cuebook.db")


def listed(cuebook, *options):
    return [each["pattern"] for each in cuebook.json("phrase", "list", "main", *options)]


def groups(cuebook):
    return [each["members"] for each in cuebook.json("clusters", "list", "main")]


def test_phrases_are_decided_singly_by_cluster_and_by_filter(cuebook, database):
    acquire(database)
    cuebook("phrase", "reject", "main", "We Showed", "--note", "past\x1b[2J")
    accepted = cuebook("phrase", "accept", "main", "--cluster", "we show", "--quality", 3)
    assert "left alone: 1 phrase" in accepted.err
    assert listed(cuebook, "--status", "accepted", "--quality", 3) == ["we show", "we have shown"]
    before = contents(database)
    bulk = (
        "phrase",
        "edit",
        "main",
        "--text",
        "IN THIS",
        "--with-class",
        "solu",
        "--class",
        "topi",
    )
    dry = cuebook.json(*bulk, "--dry-run")
    assert (dry["changed"], dry["change"], contents(database)) == (2, None, before)
    assert cuebook.json(*bulk)["changes"] == dry["changes"]
    assert cuebook.json("phrase", "reject", "main", "--all")["spared"] == 2
    assert (
        cuebook.json("phrase", "accept", "main", "--status", "rejected", "--run", 1)["changed"] == 4
    )
    assert "\x1b" not in cuebook("log", "main").out + cuebook("log", "--change", 2).out
    assert "reject" in cuebook("phrase", "remove", "main", "--cluster", "in this paper").err
    assert listed(cuebook, "--sort", "score") == [*SHOW, "of the"]
    assert groups(cuebook) == [SHOW]


def test_a_later_run_keeps_what_an_edit_set(cuebook, mined):
    confirmed = cuebook("phrase", "edit", "main", "we show", "--quality", 2)
    assert "quality 2, now set by a person" in confirmed.out
    assert "Nothing to change" in cuebook("phrase", "edit", "main", "we show", "--quality", 2).out
    acquire("cuebook.db", quality=0, class_="BACK")
    [phrase] = cuebook.json("phrase", "list", "main", "--quality", 2)
    assert (phrase["pattern"], phrase["class"], phrase["status"]) == (
        "we show",
        "BACK",
        "candidate",
    )


def test_searching_by_likeness(cuebook, mined):
    assert listed(cuebook, "--similar", "in thsi paper")[0] == "in this paper"
    assert "we have shown" in listed(cuebook, "--similar", "we show")
    assert listed(cuebook, "--similar", "(of the") == ["of the"]
    assert listed(cuebook, "--similar", "we show", "--text", "ed") == ["we showed"]
    page = ("--sort", "score", "--limit", 2, "--page", 2)
    assert listed(cuebook, "--cluster", "we show", *page) == ["we have shown"]
    assert "Version" in cuebook("phrase", "list", "main", "--long").out


def test_adding_and_rewording_point_out_near_duplicates(cuebook, mined):
    cuebook("phrase", "reject", "main", "we showed")
    added = cuebook("phrase", "add", "main", "We ~show", "--quality", 1)
    assert 'near-duplicate of "we showed" (rejected' in added.err
    assert not cuebook("phrase", "add", "main", "we do not show", "--quality", 1).err
    reworded = cuebook.json("phrase", "edit", "main", "of the", "--pattern", "in this @PAPER")
    assert set(reworded["near_duplicates"]) == {"in this paper", "in this article"}


def test_an_edit_of_a_stale_version_is_refused(cuebook, database, monkeypatch):
    acquire(database)
    [read] = cuebook.json("phrase", "list", "main", "--text", "of the")
    expected = ("main", "of the", "--if-version", read["version"])
    monkeypatch.setenv("CUEBOOK_USER", "ann")
    cuebook("phrase", "edit", *expected, "--quality", 0)
    before = contents(database)
    for verb, *more in (("edit", "--quality", 3), ("accept",), ("reject",), ("remove",)):
        refused = cuebook("phrase", verb, *expected, *more, status=1)
        assert "ann left it candidate, quality 0" in refused.err
    assert contents(database) == before


def test_clusters_are_merged_split_and_headed_and_runs_go_round(cuebook, database):
    acquire(database)
    cuebook("clusters", "head", "main", "in this article")
    cuebook("clusters", "split", "main", "we have shown")
    cuebook("clusters", "merge", "main", "of the", "we showed")
    wanted = [["of the", "we show", "we showed"], ["we have shown"], PATTERNS[4:2:-1]]
    assert groups(cuebook) == wanted
    acquire(database)
    assert groups(cuebook) == wanted
    assert "3 candidate" in cuebook("clusters", "list", "main", "--text", "of").out
    cuebook("clusters", "split", "main", *PATTERNS[3:5], "--singly")
    assert groups(cuebook)[2:] == [["in this paper"], ["in this article"]]


def test_word_classes_are_edited_and_reach_the_matcher(cuebook, mined, tmp_path):
    cuebook("word-class", "add", "main", "@memo", "Memo", "technical  note", "~draft")
    cuebook("phrase", "add", "main", "this @MEMO", "--quality", 1)
    assert "~ @MEMO: -memo" in cuebook("word-class", "remove", "main", "MEMO", "memo").out
    assert cuebook.json("word-class", "list", "main", "memo") == [
        {"name": "MEMO", "phrases": 1, "members": ["technical note", "~draft"]}
    ]
    assert "used by 'this @MEMO'" in cuebook("word-class", "remove", "main", "memo", status=1).err
    cuebook("snapshot", "create", "main")
    (tmp_path / "a.txt").write_text("See this memo, this technical note and this drafting.")
    found = cuebook.json("match", "main@1", "a.txt")
    assert [each["text"] for each in found] == ["this technical note", "this drafting"]
    cuebook("phrase", "reject", "main", "this @memo")
    cuebook("word-class", "remove", "main", "memo")
    assert "@MEMO" not in cuebook("word-class", "list", "main").out


def test_mistakes_are_explained_and_change_nothing(cuebook, mined):
    before = contents("cuebook.db")
    for line, status, message in [
        ("phrase|accept|main", 2, "say which"),
        ("phrase|accept|main|--quality|3", 2, "--with-quality"),
        ("phrase|remove|main|--text|", 2, "empty"),
        ("phrase|remove|main|of the|--all", 2, "excludes"),
        ("phrase|edit|main|of the", 2, "--quality"),
        ("phrase|list|main|--status|acepted", 2, "none of"),
        ("phrase|list|main|--run|99999999999999999999", 1, "no run"),
        ("phrase|accept|main|of the|we shwo", 1, "did you mean 'we show'"),
        ("phrase|edit|main|--all|--pattern|x", 1, "just one"),
        ("phrase|edit|main|of the|--pattern|We show", 1, "already has"),
        ("phrase|edit|main|of the|--pattern|(of", 1, "never closed"),
        ("phrase|edit|main|--text|none|--class|OTHER", 1, "no class"),
        ("clusters|merge|main|we show|we showed", 1, "nothing to merge"),
        ("clusters|split|main|of the", 1, "no cluster"),
        ("clusters|split|main|we show|in this paper", 1, "different clusters"),
        ("clusters|split|main|in this article|in this paper", 1, "whole cluster"),
        ("word-class|add|main|two words|x", 1, "cannot name"),
        ("word-class|add|main|X|a * b", 1, "cannot be in"),
        ("word-class|remove|main|PAPER|poem", 1, "no member"),
        ("word-class|remove|main|POEM", 1, "no word class"),
        ("undo", 2, "name a lexicon"),
        ("undo|--change|99999999999999999999", 1, "no change"),
        ("runs|withdraw|2", 1, "no run 2"),
        ("lexicon|fork|main@1|new", 1, "no snapshot"),
    ]:
        assert message in cuebook(*line.split("|"), status=status).err, line
    assert contents("cuebook.db") == before


RACERS = """
import os, sys
from cuebook.cli.main import main
from cuebook.lexicon.store.db import database
from cuebook.lexicon.store import lexicons
from cuebook.lexicon.store import phrases
from cuebook.lexicon.store.db import upgrades

def run(*arguments):
    try:
        main(["--db", sys.argv[1], *map(str, arguments)])
    except SystemExit as stopped:
        return stopped.code or 0

def count_up():
    with database.Store(sys.argv[1]).reading() as db:
        read = phrases.get_phrase(db, lexicons.get_lexicon(db, "main"), "shared")
    note = int(read.phrase.note or 0) + 1
    return run("phrase", "edit", "main", "shared", "--note", note, "--if-version", read.version)

children = []
for writer in range(8):
    if child := os.fork():
        children.append(child)
        continue
    status = run("phrase", "add", "main", "shared", "--quality", 1)
    status += not any(count_up() == 0 for attempt in range(8))
    status += run("word-class", "add", "main", "WRITERS", f"w{writer}")
    os._exit(status)
sys.exit(any([os.waitpid(child, 0)[1] for child in children]))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="starts its writers by forking")
def test_eight_processes_editing_the_same_things_in_a_new_store_lose_nothing(cuebook, database):
    done = subprocess.run(
        [sys.executable, "-c", RACERS, database], capture_output=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    assert [each["note"] for each in cuebook.json("phrase", "list", "main")] == ["8"]
    assert len(cuebook.json("word-class", "list", "main", "WRITERS")[0]["members"]) == 8
    cuebook("db", "check")
