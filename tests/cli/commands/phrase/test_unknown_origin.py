import csv
from pathlib import Path

import pytest


@pytest.fixture
def mined(cuebook):
    """The pattern of one phrase in the lexicon `lex`, which was mined from the sample."""
    cuebook("corpus", "add", "c", Path(__file__).parents[4] / "data" / "sample")
    cuebook("acquire", "c", "--into", "lex", "--accept", "--max-phrases", "20")
    return cuebook.json("phrase", "list", "lex")[0]["pattern"]


def frozen(cuebook, lexicon):
    return cuebook.json("snapshot", "show", cuebook.json("snapshot", "create", lexicon)["ref"])


def test_what_a_table_decides_is_of_unknown_origin_wherever_it_goes(cuebook, mined):
    before = frozen(cuebook, "lex")
    cuebook("lexicon", "fork", "lex@1", "sibling")
    other = cuebook.json("phrase", "list", "lex")[1]["pattern"]
    Path("t.csv").write_text(
        f'pattern,quality,status\n"{mined}",-1,accepted\n"{other}",1,rejected\n'
    )
    cuebook("phrase", "import", "lex", "t.csv")
    after = frozen(cuebook, "lex")
    assert (before["unknown_origin"], after["unknown_origin"]) == (0, 2)
    assert after["seen_documents"] == before["seen_documents"]

    cuebook("lexicon", "fork", "lex@2", "child")
    cuebook("lexicon", "merge", "sibling", "lex@2")
    cuebook("snapshot", "export", "lex@2", "lex.bundle")
    cuebook("snapshot", "import", "lex.bundle", "--into", "bundled")
    assert [frozen(cuebook, name)["unknown_origin"] for name in ("child", "sibling")] == [2, 2]
    scored = cuebook("evaluate", "bundled@1", "--corpus", "c")
    assert "2 phrases are of unknown origin" in scored.out + scored.err


def test_an_unchanged_export_an_undone_import_and_a_review_sheet_leave_no_caveat(cuebook, mined):
    cuebook("phrase", "export", "lex", "same.csv")
    cuebook("phrase", "import", "lex", "same.csv")
    Path("t.csv").write_text(f'pattern,quality\n"{mined}",-1\n')
    cuebook("phrase", "import", "lex", "t.csv")
    cuebook("undo", "lex")
    assert frozen(cuebook, "lex")["unknown_origin"] == 0

    cuebook("acquire", "c", "--into", "open", "--max-phrases", "20")
    cuebook("review", "open", "--export", "sheet.csv")
    rows = list(csv.DictReader(Path("sheet.csv").read_text("utf-8-sig").splitlines()))
    with Path("sheet.csv").open("w", newline="", encoding="utf-8") as out:
        writer = csv.DictWriter(out, list(rows[0]))
        writer.writeheader()
        writer.writerows({**row, "decision": "accept", "quality": 3} for row in rows)
    cuebook("review", "open", "--import", "sheet.csv")
    assert frozen(cuebook, "open")["unknown_origin"] == 0
