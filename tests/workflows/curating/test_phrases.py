"""Curating and freezing a lexicon from Python."""

import pytest

from cuebook import workflows
from cuebook.corpus import CuebookError
from cuebook.lexicon import Store, starter_snapshot


def statuses(store):
    return {each.pattern: each.status for each in workflows.list_phrases(store, "cues")}


def test_phrases_are_added_edited_decided_and_frozen_in_silence(store, capsys):
    added = workflows.add_phrase(store, "cues", "we argue", quality=2, class_="solu")
    assert (added.outcome, added.phrase.class_, added.caveats) == ("added", "SOLU", ())
    wider = workflows.add_phrase(store, "cues", "we ~argue", quality=1)
    assert wider.near_duplicates == ("we argue",)
    assert "near-duplicate" in wider.caveats[0]

    edited = workflows.edit_phrases(store, "cues", "we argue", quality=3, note="strong")
    assert [(each.quality, each.note) for each in edited.phrases] == [(3, "strong")]
    assert workflows.list_phrases(store, "cues", quality=3) == list(edited.phrases)
    workflows.reject_phrases(store, "cues", wider.phrase)
    assert statuses(store) == {"we argue": "accepted", "we ~argue": "rejected"}
    first = workflows.create_snapshot(store, "cues", tag="strict")

    workflows.accept_phrases(
        store, "cues", workflows.list_phrases(store, "cues", status="rejected")
    )
    workflows.remove_phrases(store, "cues", ["we argue"])
    assert statuses(store) == {"we ~argue": "accepted"}
    frozen = workflows.resolve_snapshot(store, "cues@strict")
    assert (first.ref, [each.pattern for each in frozen.phrases]) == ("cues@1", ["we argue"])
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("change", [workflows.reject_phrases, workflows.remove_phrases])
def test_an_empty_list_selects_no_phrase(tmp_path, change):
    store = Store(tmp_path / "cuebook.db")
    workflows.add_phrase(store, "cues", "we argue", quality=2)
    result = change(store, "cues", [])
    assert (result.phrases, result.changes.number) == ((), None)
    assert result.notes == ("no phrase meets these conditions",)
    assert statuses(store) == {"we argue": "accepted"}


@pytest.mark.parametrize("values", [{"quality": 7}, {"quality": 1, "class_": "NONE-SUCH"}])
def test_a_bad_first_phrase_leaves_no_store_behind(tmp_path, values):
    with pytest.raises(CuebookError, match=r"is no (quality|class)"):
        workflows.add_phrase(Store(tmp_path / "cuebook.db"), "cues", "we argue", **values)
    assert list(tmp_path.iterdir()) == []


def test_the_starter_resolves_without_a_store(tmp_path):
    store = Store(tmp_path / "cuebook.db")
    assert workflows.resolve_snapshot(store, "starter@latest") == starter_snapshot()
    with pytest.raises(CuebookError, match="no store"):
        workflows.resolve_snapshot(store, "cues@latest")
