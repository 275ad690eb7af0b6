"""How `status`, `snapshot diff`, `log` and imports treat changes to entries."""

import pytest

from cuebook.lexicon.store.db.database import Store
from support.entries import Desk
from support.runs import make_entry_run


@pytest.fixture
def renamed(cuebook, tmp_path):
    """A lexicon whose first entry was renamed and filed after its first snapshot."""
    desk = Desk(Store(tmp_path / "cuebook.db"))
    desk.run(make_entry_run(["@WE aim", "our aim"], ["in sum"]))
    desk.freeze()
    desk.edit("our aim", headword="we aim to", function="stating an aim")
    return desk


def test_changes_are_told_headword_first(cuebook, renamed):
    line = (
        '~ entry we aim to ("@WE aim"): headword "@WE aim said" -> "we aim to"; '
        'function none -> "stating an aim"'
    )
    assert cuebook.json("log", "main")[0]["summary"] == line
    assert cuebook("status", "main").out.splitlines()[1:] == [line, "Since main@1: 1 entry changed"]
    cuebook("snapshot", "diff", "main@1", "main", "--check", status=1)
    renamed.edit_phrase("our aim", quality=3)
    assert '~ we aim to ("our aim"): quality 2 -> 3' in cuebook("status", "main").out
    cuebook("snapshot", "restore", "main@1")
    cuebook("snapshot", "diff", "main@1", "main", "--check")


def test_a_bundle_with_the_same_hash_and_other_headwords_is_another_snapshot(cuebook, renamed):
    renamed.freeze()
    for number in (1, 2):
        cuebook("snapshot", "export", f"main@{number}", f"{number}.bundle")
    assert cuebook.json("snapshot", "import", "2.bundle")["ref"] == "main@2"
    cuebook("snapshot", "import", "1.bundle", "--into", "copy")
    cuebook("snapshot", "import", "2.bundle", "--into", "copy", status=1)
