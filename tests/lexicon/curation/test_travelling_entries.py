"""Entries and rejections in forks, merges, restores and bundles."""

import json
import random
from contextlib import suppress
from dataclasses import replace

import pytest

from cuebook.corpus.errors import InputError, NotFoundError, RefusedError
from cuebook.corpus.io.checksummed import block_lines, write_lines
from cuebook.lexicon.curation import forks, word_classes
from cuebook.lexicon.diffs import diff_snapshots
from cuebook.lexicon.entries import Entry, covering_entries
from cuebook.lexicon.exchange import bundles
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.store.db.database import Store
from support.entries import Desk
from support.runs import make_entry_run

RUN = make_entry_run(["we aim", "our aim", "the aim"], ["in sum", "in all"], ["as if"], cues=["be"])
PATTERNS = [each.pattern for each in RUN.candidates]


@pytest.fixture
def main(tmp_path):
    desk = Desk(Store(tmp_path / "entries.db"))
    desk.run(RUN)
    yield desk
    assert desk.problems() == []


def test_a_fork_has_the_entries_in_order_and_never_revives_a_rejection(main, tmp_path):
    main.edit("in sum", headword="to sum up", function="closing")
    main.edit_phrase("as if", status="rejected")
    frozen = main.freeze()
    bundles.write_bundle(frozen, tmp_path / "main.bundle")
    assert bundles.read_bundle(tmp_path / "main.bundle") == frozen
    fork = main.fork("fork", frozen)
    assert fork.working().entries == frozen.entries
    run_id = fork.run(make_entry_run(["as if"], ["our aim", "be"], ["in all"]))
    assert fork.statuses()["as if"] == "rejected"
    fork.withdraw(run_id)
    assert fork.working().entries == frozen.entries


def test_a_pruned_fork_keeps_rejections(main):
    main.edit_phrase("as if", status="rejected")
    frozen = main.freeze()
    part = replace(frozen, phrases=frozen.phrases[:1])
    main.do(lambda db, _: forks.fork_part(db, "part", frozen, part))
    assert Desk(main.store, "part").statuses() == {"as if": "rejected", "be": "accepted"}


def test_a_merge_takes_each_sides_values_and_reports_conflicts(main):
    base = main.freeze()
    fork = main.fork("fork", base)
    main.edit("we aim", function="aiming")
    main.edit("in sum", headword="ours")
    main.join("as if", "be")
    fork.edit("we aim", headword="the aim is")
    fork.split("the aim")
    fork.edit("in sum", headword="theirs")
    fork.join("be", "in all")
    theirs, before = fork.freeze(), main.entries()
    conflicts = main.merge(theirs, base)
    assert {(c.kind, c.field) for c in conflicts} == {("entry", "patterns"), ("entry", "headword")}
    assert main.entries() == before
    main.merge(theirs, base, prefer="ours")
    assert (main.entry("we aim").headword, main.entry("we aim").function) == (
        "the aim is",
        "aiming",
    )
    assert (main.entry("the aim").patterns, main.entry("the aim").function) == (
        ("the aim",),
        "aiming",
    )
    assert (main.entry("in sum").headword, main.entry("be").patterns) == ("ours", ("as if", "be"))
    main.undo()
    assert main.entries() == before
    main.merge(theirs, base, prefer="theirs")
    assert (main.entry("be").headword, main.entry("as if").patterns) == ("theirs", ("as if",))


def test_a_merge_brings_rejections_and_their_reversal(main):
    main.edit_phrase("be", status="rejected")
    base = main.freeze()
    fork = main.fork("fork", base)
    fork.run(make_entry_run(["brand new"]))
    for pattern in ("as if", "in all", "brand new"):
        fork.edit_phrase(pattern, status="rejected")
    fork.edit_phrase("be", status="accepted")
    main.edit_phrase("in all", quality=3)
    [conflict] = main.merge(fork.freeze(), base, prefer="ours")
    assert (conflict.name, conflict.theirs) == ("in all", "rejected")
    rejected = {pattern for pattern, status in main.statuses().items() if status == "rejected"}
    assert rejected == {"as if", "brand new"}


def test_a_headword_cleared_along_with_its_head_is_merged(main):
    main.edit("we aim", headword="ours")
    base = main.freeze()
    fork = main.fork("fork", base)
    fork.edit("we aim", headword="")
    fork.remove("we aim")
    assert main.merge(fork.freeze(), base) == []
    assert main.entry("our aim").headword_by == "run"


@pytest.mark.parametrize("edit", [word_classes.add_members, word_classes.remove_members])
def test_counts_go_when_a_word_class_changes_and_return_with_it(main, edit):
    main.do(word_classes.add_members, "AIM", ["aim", "goal"])
    main.run(make_entry_run(["this aim", "an @AIM"]))
    base, counted = main.freeze(), main.entry("this aim")
    uncounted = replace(counted, wordings=(), evidence=None)
    assert counted != uncounted
    fork = main.fork("fork", base)
    fork.do(edit, "AIM", ["end" if edit is word_classes.add_members else "goal"])
    assert (fork.entry("this aim"), fork.entry("we aim")) == (uncounted, main.entry("we aim"))
    main.merge(fork.freeze(), base)
    assert main.entry("this aim") == uncounted
    main.restore(base)
    assert main.entry("this aim") == counted
    fork.undo()
    assert fork.entry("this aim") == counted


def random_edit(desk, rng):
    pattern, other = rng.sample(PATTERNS, 2)
    name = f"name {rng.randrange(1000)}"
    edits = [
        lambda: desk.edit(pattern, headword=rng.choice([name, name, ""])),
        lambda: desk.edit(pattern, function=rng.choice([name, name, ""])),
        lambda: desk.edit(pattern, is_cue=rng.random() < 0.5),
        lambda: desk.join(pattern, other),
        lambda: desk.split(pattern),
        lambda: desk.head(pattern),
        lambda: desk.edit_phrase(pattern, status="rejected"),
        lambda: desk.remove(pattern),
    ]
    desk.last = None
    with suppress(RefusedError, NotFoundError):
        rng.choices(edits, [3, 3, 1, 2, 2, 2, 2, 1])[0]()
    return desk.last


def said(snapshot):
    """Each group, with what people said of it."""
    return {
        (e.patterns[0], frozenset(e.patterns)): (
            e.headword if e.headword_by == "person" else None,
            e.function,
            e.is_cue if e.is_cue_by == "person" else None,
        )
        for e in covering_entries(snapshot)
    }


@pytest.mark.parametrize("seed", range(4))
def test_any_edits_can_be_merged_restored_and_undone(main, seed):
    rng = random.Random(seed)
    for _ in range(4):
        random_edit(main, rng)
    base = main.freeze()
    fork = main.fork("fork", base)
    assert fork.working().entries == base.entries
    states = []
    for _ in range(6):
        before = fork.entries()
        if change := random_edit(fork, rng):
            states.append((change, before))
    theirs = fork.freeze()
    assert main.merge(theirs, base) == []
    assert said(main.working()) == said(theirs)
    main.restore(base)
    assert said(main.working()) == said(base)
    assert not diff_snapshots(base, main.working()).entries
    for change, before in reversed(states):
        fork.undo(change)
        assert fork.entries() == before


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"patterns": []}, "needs a pattern"),
        ({"patterns": ["unknown"]}, "no accepted phrase"),
        ({"patterns": ["be", "be"]}, "two entries"),
        ({"patterns": ["be"], "headword": 3}, "'headword' cannot be 3"),
        ({"patterns": ["be"], "headword_by": "me"}, "'headword_by' cannot be"),
        ({"patterns": ["be"], "wordings": [["be"]]}, "a text and a count"),
        ({"patterns": ["be"], "evidence": {"sentences": 1}}, "expected an object"),
        ({"patterns": ["be"], "by_corpus": {"a": 1}}, "expected an object"),
    ],
)
def test_a_bundle_with_a_faulty_entry_is_refused(tmp_path, entry, message):
    entries = (Entry(patterns=("be",), headword="is"),)
    snapshot = Snapshot("main", 1, (Phrase("be"),), {}, RUN.scheme, entries=entries)
    *records, _ = map(json.loads, bundles.bundle_lines(snapshot))
    kept = [record for record in records if "patterns" not in record]
    write_lines(block_lines([*kept, entry]), tmp_path / "bad.bundle")
    with pytest.raises(InputError, match=f"line {len(kept) + 1}: .*{message}"):
        bundles.read_bundle(tmp_path / "bad.bundle")
