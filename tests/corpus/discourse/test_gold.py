import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuebook.corpus.discourse.gold import derive_extract, extracts_of, genre_of, gold_trees
from cuebook.corpus.errors import InputError, NotFoundError
from cuebook.corpus.importing import import_corpus
from cuebook.corpus.readers.formats import ReadOptions
from cuebook.corpus.readers.labelled.native import write_corpus
from support.trees import as_dis


@pytest.fixture
def imported(tmp_path, cases):
    folder = tmp_path / "trees"
    folder.mkdir()
    shutil.copy(cases / "reservoir.rs3", folder)

    def imported(**tables):
        for name, text in tables.items():
            (folder / name.replace("_", ".")).write_text(text)
        return import_corpus("trees", [folder])

    return imported


@pytest.mark.parametrize(
    "table",
    [
        "document,edu\nreservoir,3\nreservoir,6\nreservoir,7\n",
        'File;EDUs\ntrees\\reservoir.rs3;"3, 6 - 7"\n',
        "document,edu,gold\nreservoir,2,no\n,3,yes\n,6.0,1\n,7,x\n,8,\n",
        "document,annotator,edu\nreservoir,gold,3\nreservoir,Gold.,6\nreservoir,GOLD,7\n",
        '[{"document": "reservoir", "edus": [3, 6, 7]}]',
    ],
)
def test_ways_to_write_an_extract(imported, table):
    (document,) = imported(extracts_csv=table).corpus.documents
    assert extracts_of(document) == {"gold": {2, 5, 6}}
    assert [i for i, s in enumerate(document.sentences) if s.gold] == [2, 5, 6]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("document,edu\nreservoir,10", "line 2: .*no EDU 10; .* 1 to 9"),
        ("document,edu\nreservoir,0", "no EDU 0"),
        ("document,edu\nreservoir,1-999999999", "no EDU 999999999"),
        ("document,edu\nreservoir,3-Jun", "'3-Jun' is not"),
        ("document,edu\nreservoir,5-3", "'5-3' is not"),
        ("document,edu\n,3", "names no document"),
        ("document,annotator,edu\nreservoir,,3", "names no annotator"),
        ("document,annotator,edu\nreservoir,abstract,3", "derived extracts"),
        ("document,edu,ann\nreservoir,1,0\nreservoir,2,1", "'ann' seems to mark"),
        ("document,abstract\nreservoir,One.\nreservoir,Two.", "line 3: .*another abstract"),
    ],
)
def test_a_fault_in_a_table_is_named(imported, table, message):
    with pytest.raises(InputError, match=message):
        imported(extracts_csv=table)


def test_a_column_of_marks_is_noticed_in_a_named_encoding(cases, tmp_path):
    table = tmp_path / "extracts.csv"
    table.write_text("document,edu,выбор\nreservoir,1,0\nreservoir,2,1", "cp1251")
    with pytest.raises(InputError, match="'выбор' seems to mark"):
        import_corpus("trees", [cases / "reservoir.rs3", table], ReadOptions(encoding="cp1251"))


def test_annotators_abstracts_and_genres_survive_an_export(imported, tmp_path):
    result = imported(
        extracts_csv="document,annotator,edus\nreservoir,b,3 6\nreservoir,a,1 3\nlost,a,1",
        about_tsv="document\tgenre\tsummary\nreservoir\tnews\tGarden hoses face a ban.",
    )
    (document,) = result.corpus.documents
    assert extracts_of(document) == {"a": {0, 2}, "b": {2, 5}, "abstract": {5}}
    assert genre_of(document) == "news"
    assert result.repairs.counts == {"table entry without a tree skipped": 1}
    (by_a,) = gold_trees(result.corpus, "a").documents
    assert [i for i, s in enumerate(by_a.sentences) if s.gold] == [0, 2]
    with pytest.raises(NotFoundError, match="it has a, abstract, b"):
        gold_trees(result.corpus, "c")
    write_corpus(result.corpus, tmp_path / "out.jsonl")
    assert import_corpus("trees", [tmp_path / "out.jsonl"]).corpus == result.corpus


def test_a_note_beside_trees_is_skipped(imported):
    result = imported(notes_txt="These trees were drawn in the spring.")
    assert [document.name for document in result.corpus.documents] == ["reservoir"]
    assert list(result.repairs.counts) == ["unlabelled text beside labelled files skipped"]


def test_a_tree_in_two_formats_is_read_once(imported):
    before = imported().corpus
    after = imported(reservoir_dis=as_dis(before.documents[0]))
    assert after.corpus == before
    assert list(after.repairs.counts) == ["tree of the same name in a second format skipped"]


_WORDS = st.sets(st.sampled_from(["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen"]))


@given(st.lists(_WORDS, min_size=1, max_size=8), _WORDS.filter(bool))
def test_derived_extracts_match_a_plain_greedy_search(units, wanted):
    def f1(edus):
        union = set().union(*(units[edu] for edu in edus))
        return 2 * len(union & wanted) / (len(union) + len(wanted))

    chosen = []
    while f1([*chosen, best := max(range(len(units)), key=lambda e: f1([*chosen, e]))]) > f1(
        chosen
    ):
        chosen.append(best)
    assert derive_extract([" ".join(unit) for unit in units], " ".join(wanted)) == sorted(chosen)


def test_extracts_are_derived_in_other_scripts():
    assert derive_extract(["шёл дождь", "плотина рухнула"], "Плотины рухнули.", "ru") == [1]
