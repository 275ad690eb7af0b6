from dataclasses import replace

import pytest

from cuebook.lexicon.edits import Edit
from cuebook.lexicon.merging import merge_phrase, merge_word_classes
from cuebook.lexicon.phrases import Phrase

MINED = Phrase("we show", 2, "SOLU", quality_by="run", class_by="run", status_by="run")
PROPOSED = replace(MINED, status="candidate")


def edited(phrase=MINED, **values):
    return Edit(**values).applied_to(phrase)


def regraded(quality, phrase=MINED):
    return replace(phrase, quality=quality)


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        (MINED, edited(quality=3), edited(class_="BACK"), edited(quality=3, class_="BACK")),
        (MINED, edited(quality=3), edited(quality=3), edited(quality=3)),
        (MINED, MINED, edited(quality=2), edited(quality=2)),
        (MINED, MINED, regraded(0), regraded(0)),
        (MINED, edited(quality=2), regraded(0), edited(quality=2)),
        (MINED, regraded(0), edited(quality=3), edited(quality=3)),
        (edited(quality=3), MINED, edited(quality=3), MINED),
        (MINED, MINED, edited(pattern="We show"), edited(pattern="We show")),
        (MINED, MINED, None, edited(status="candidate")),
        (MINED, regraded(0), None, edited(regraded(0), status="candidate")),
        (MINED, None, MINED, None),
        (MINED, edited(status="rejected"), regraded(0), edited(status="rejected")),
        (None, None, MINED, MINED),
        (None, MINED, None, MINED),
        (None, PROPOSED, regraded(0), regraded(0)),
        (None, edited(PROPOSED, quality=0), MINED, edited(quality=0)),
        (None, edited(status="rejected"), MINED, edited(status="rejected")),
        (None, MINED, edited(note="why"), edited(note="why")),
    ],
)
def test_changes_that_do_not_collide(base, ours, theirs, merged):
    for prefer in ("ours", "theirs"):
        assert merge_phrase([base], ours, theirs, prefer) == (merged, [])


@pytest.mark.parametrize(
    ("bases", "ours", "theirs", "field"),
    [
        ([MINED], edited(quality=3), edited(quality=0), "quality"),
        ([MINED], edited(quality=2), edited(quality=0), "quality"),
        ([MINED], regraded(3), regraded(0), "quality"),
        ([edited(quality=3)], edited(quality=3), MINED, "quality"),
        ([MINED], edited(note="one"), edited(note="two"), "note"),
        ([MINED], None, edited(quality=0), "status"),
        ([MINED], edited(quality=0), None, "status"),
        ([None], edited(status="rejected"), edited(status="accepted"), "status"),
        ([], edited(class_="BACK"), edited(class_="TOPI"), "class"),
        ([edited(quality=0), edited(quality=3)], edited(quality=0), edited(quality=3), "quality"),
        ([MINED, None], MINED, None, "status"),
    ],
)
def test_conflicts_and_how_they_are_settled(bases, ours, theirs, field):
    kept, [conflict] = merge_phrase(bases, ours, theirs, "ours")
    assert (kept, conflict.field) == (ours, field)
    taken, _ = merge_phrase(bases, ours, theirs, "theirs")
    assert taken == (theirs or edited(ours, status="candidate"))


def test_word_classes_merge_member_by_member():
    base = {"A": ("a", "b"), "GONE": ("g",), "FOUGHT": ("f",), "EMPTIED": ("x", "y")}
    ours = {"A": ("a", "c"), "GONE": ("g",), "FOUGHT": ("f", "h"), "EMPTIED": ("x",), "NEW": ("m",)}
    theirs = {"A": ("a", "b", "d"), "EMPTIED": ("y",), "NEW": ("n",), "THEIRS": ("t",)}
    merged, conflicts = merge_word_classes([base], ours, theirs, "theirs")
    assert [each.name for each in conflicts] == ["EMPTIED", "FOUGHT", "NEW"]
    assert merged == {**theirs, "A": ("a", "c", "d")}
