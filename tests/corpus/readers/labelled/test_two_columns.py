import csv

import pytest

from cuebook.corpus.errors import InputError
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.readers.detection import detect_format, read_file
from cuebook.corpus.readers.formats import ReadOptions

ROWS = [
    ("Bees are, by all accounts, in decline.", "BACKGROUND"),
    ('We call them "foragers"; they leave at dawn.', "METHOD"),
    ("Nothing is known of this one.", ""),
    ("We counted 1,200 of them.", "METHOD;RESULT"),
    ("Counts fell in the rain.", "RESULT"),
]


def read(path):
    documents = read_file(path, ReadOptions(), Repairs())
    return [(d.name, [(s.text, ";".join(s.roles)) for s in d.sentences]) for d in documents]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("marked", [True, False])
@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("delimiter", "\t,;")
def test_any_delimiter_and_order_reads_alike(tmp_path, delimiter, step, marked, quoting):
    path = tmp_path / "7.txt"
    with path.open("w", newline="") as file:
        rows = [*[("###7", "")] * marked, *(row[::step] for row in ROWS), ("", "")]
        csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(rows)
    assert read(path) == [("7", ROWS)]


def test_commas_put_in_place_of_tabs_without_quoting(tmp_path):
    path = tmp_path / "7.txt"
    path.write_text("###7\n" + "".join(f"{label},{text}\n" for text, label in ROWS))
    assert read(path) == [("7", ROWS)]


def test_a_wider_table_without_headers_is_refused(tmp_path):
    path = tmp_path / "7.txt"
    path.write_text("d1,We counted the bees.,METHOD\nd1,They fell in number.,RESULT\n")
    with pytest.raises(InputError, match="more than two columns"):
        read(path)


@pytest.mark.parametrize(
    "text",
    [
        "However, bees are in decline.\nHowever, we do not know why.\nThus, we count them all.\n",
        "1\tThe appeal is against an order.\n2\tThe facts are not disputed.\n3\tIt must fail.\n",
        "".join(f"paper_{name}\tIt is about bees.\n" for name in "abcdefgh"),
        "We counted bees, wasps\nand some of the ants, too\nin the morning sun, daily\n",
    ],
)
def test_prose_stays_prose(tmp_path, text):
    path = tmp_path / "paper.txt"
    path.write_text(text)
    assert detect_format(path).name == "text"


def test_tabs_that_an_editor_turned_into_spaces(tmp_path):
    path = tmp_path / "7.txt"
    path.write_text("###7\nMETHOD  We counted them.\nRESULT They fell.\n")
    assert read(path) == [("7", [("We counted them.", "METHOD"), ("They fell.", "RESULT")])]
