import gzip
import json
import unicodedata

import pytest
from openpyxl import Workbook

from cuebook.corpus.errors import InputError
from cuebook.corpus.importing import import_corpus
from cuebook.corpus.io import workbooks
from cuebook.corpus.labels.scheme_files import load_scheme
from cuebook.corpus.readers.formats import ReadOptions
from cuebook.corpus.readers.labelled import pubmed

RECORD = (
    "<PubmedArticle><MedlineCitation><PMID>{0}</PMID><Abstract><AbstractText Label='AIMS'>"
    "We count {0} ferns.</AbstractText></Abstract></MedlineCitation></PubmedArticle>\n"
)


@pytest.fixture
def read(tmp_path):
    def read(name, data, **options):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return import_corpus("c", [tmp_path / name], ReadOptions(**options))

    return read


def rows(imported):
    return [(s.text, *s.roles) for d in imported.corpus.documents for s in d.sentences]


@pytest.mark.parametrize(
    "text",
    [
        '"Moss is ""dry"" here."\t"fact"\n"Ferns are not."\t"fact"\n',
        '"###1"\n"fact"\t"Moss is ""dry"" here."\n"fact"\t"Ferns are not."\n',
    ],
)
def test_quotes_round_every_cell_are_no_part_of_it(read, text):
    assert rows(read("a.txt", text)) == [
        ('Moss is "dry" here.', "fact"),
        ("Ferns are not.", "fact"),
    ]


def test_a_quoted_sentence_keeps_its_quotes(read):
    assert rows(read("a.txt", '"Moss is dry."\tfact\n')) == [('"Moss is dry."', "fact")]


def test_spellings_that_only_a_computer_tells_apart_are_one_role(read):
    labels = ["été", "été", unicodedata.normalize("NFD", "été"), "éｔé", "Été."]
    record = {"sentences": [f"Sentence {n}." for n in range(5)], "labels": labels}
    assert read("a.jsonl", json.dumps(record)).corpus.scheme.roles == ("été",)


def test_json_lists_take_several_labels_none_and_another_layer(read):
    record = {"id": 7, "sentences": ["A.", "B.", " "], "labels": [["x", "y"], None, "x"]}
    text = json.dumps({**record, "moves": [1, 2, 3]})
    assert rows(read("a.jsonl", text)) == [("A.", "x", "y"), ("B.",)]
    assert rows(read("a.jsonl", text, labels="moves")) == [("A.", "1"), ("B.", "2")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonl", '// exported\n{"sentences": ["A."]}\n', "line 1, column 1: not valid JSON"),
        ("a.tsv", "document\tlabel\tgold\nd1\tfact\t1\n", "no column is headed 'text'"),
        ("a.jsonl", '{"sentences": ["A."], "x": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=range(3),
)
def test_data_never_passes_for_prose(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(name, text)


def test_prose_and_an_idle_option_are_reported(read):
    assert "read as prose" in read("a.txt", "Moss grows on roofs.;fact\n").notices[0]
    repairs = read("a.txt", "Moss grows on roofs.\tfact\n", labels="az").repairs
    assert "--labels ignored" in repairs.lines()[0]


def test_a_table_groups_rows_into_documents_sections_and_splits(read):
    text = (
        "doc,section,text,gold,split\na,Intro,A.,x,dev\n,Intro,B.,,\nb,,C.,0,test\na,End,D.,１,\n"
    )
    first, second = read("a.csv", text).corpus.documents
    assert [(s.section, s.gold) for s in first.sentences] == [(0, True), (0, False), (1, True)]
    assert (first.split, second.split) == ("train", "test")


def test_a_workbook_may_not_span_too_many_cells(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_WORKBOOK_CELLS", 20_000)
    book = Workbook()
    for row in (1, 2):
        book.active.cell(row, 16_384, "text")
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="more than 20,000 cells"):
        import_corpus("c", [tmp_path / "a.xlsx"])


def test_pubmed_is_streamed_and_a_long_damaged_file_is_not_read_again(read, monkeypatch):
    monkeypatch.setattr(pubmed, "read_xml", None)
    monkeypatch.setattr(pubmed, "_MOST_RECORDS_REREAD", 10)
    text = "<PubmedArticleSet>" + "".join(map(RECORD.format, range(20)))
    assert len(read("a.xml.gz", gzip.compress(f"{text}</PubmedArticleSet>".encode())).added) == 20
    with pytest.raises(InputError, match="not well-formed"):
        read("a.xml", text)
    monkeypatch.setattr(pubmed, "MAX_RECORD_BYTES", 1000)
    with pytest.raises(InputError, match="a record of more"):
        read("a.xml", text)


@pytest.mark.parametrize(
    ("text", "message"),
    [(f"roles = {list(map(str, range(201)))}", "at most 200"), ("name = " + "9" * 5000, "TOML")],
    ids=range(2),
)
def test_an_oversized_scheme_is_refused(tmp_path, text, message):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_scheme(str(tmp_path / "a.toml"))
