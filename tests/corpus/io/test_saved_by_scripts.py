"""One table, as pandas, scripts and office programs save it."""

import json

import pytest

from cuebook.corpus.errors import InputError
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.readers.detection import read_file
from cuebook.corpus.readers.formats import ReadOptions

NAMES = ["doc", "text", "label"]
ROWS = [["1", "Wir zählen größere Völker.", "A"], ["1", "Sie fallen.", "B"], ["2", "Ende.", "A"]]
RECORDS = [dict(zip(NAMES, row, strict=True)) for row in ROWS]
COLUMNS = {name: [record[name] for record in RECORDS] for name in NAMES}
BY_DOCUMENT = [[row[1:] for row in ROWS if row[0] == name] for name in "12"]
LAYOUTS = {
    "columns": {name: dict(enumerate(cells)) for name, cells in COLUMNS.items()},
    "index": dict(enumerate(RECORDS)),
    "split": {"columns": NAMES, "index": [0, 1, 2], "data": ROWS},
    "table": {"schema": {"fields": []}, "data": RECORDS},
    "lists": COLUMNS,
    "nested": [
        {"sentences": [{"id": n, "text": t, "label": r} for n, (t, r) in enumerate(rows)]}
        for rows in BY_DOCUMENT
    ],
    "parallel": [
        {"id": n, "text": [t for t, _ in rows], "labels": [r for _, r in rows]}
        for n, rows in enumerate(BY_DOCUMENT, 1)
    ],
}


def documents(path, data):
    path.write_bytes(data)
    return read_file(path, ReadOptions(), Repairs())


def rows(path, data):
    return [[d.name, s.text, *s.roles] for d in documents(path, data) for s in d.sentences]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_json_layout_reads_alike(tmp_path, layout):
    assert rows(tmp_path / "rows.json", json.dumps(LAYOUTS[layout]).encode()) == ROWS


def test_an_object_is_never_taken_for_a_sentence(tmp_path):
    with pytest.raises(InputError, match="a row per sentence"):
        rows(tmp_path / "rows.json", b'{"text": {"en": "We count."}, "label": "A"}')


def test_a_list_of_labels_that_python_printed(tmp_path):
    data = b"doc,text,labels\n1,One.,\"['A', 'B']\"\n1,Two.,[]\n1,Three.,[x]\n"
    expected = [["1", "One.", "A", "B"], ["1", "Two."], ["1", "Three.", "[x]"]]
    assert rows(tmp_path / "rows.csv", data) == expected


def test_csv_for_the_macintosh(tmp_path):
    data = "\r".join(map(",".join, [NAMES, *ROWS])).encode("mac_roman")
    assert rows(tmp_path / "rows.csv", data) == ROWS


def test_a_page_that_word_saved(tmp_path):
    page = (
        b"<html><body><p class=MsoTitle>Bees in Town</p><h1>Counting</h1><p class=MsoNormal>"
        b'Bees matter to us all <a href="#_ENREF_1">(Smith)</a>.</p></body></html>'
    )
    [paper] = documents(tmp_path / "paper.htm", page)
    assert paper.title == "Bees in Town"
    assert [[mark.kind for mark in s.marks] for s in paper.sentences] == [["REF"]]
