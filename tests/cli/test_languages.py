"""Unspaced scripts from the command line, and text in another language than was said."""

import csv
from pathlib import Path

import pytest
from rich.cells import cell_len

from cuebook.corpus import import_corpus
from cuebook.corpus.labels.schemes import default_scheme
from cuebook.lexicon import Phrase, Snapshot, spot_phrases
from cuebook.lexicon.store.log.change_kinds import stored_key
from cuebook.workflows.snapshots import rules_caveats
from support.languages import cues, write_table

CHINESE = Path(__file__).parent.parent / "cases" / "languages" / "chinese.csv"
CHINESE_CUES = {
    "实验结果表明": "Result",
    "以往的研究主要关注": "Background",
    "本文提出了一种新的": "Aim",
}
PHRASES = (Phrase("实验结果表明", 2, "RESU"), Phrase("the * method", 2, "RESU"))
TEXT = "实验结果表明，它有效。我们的实验结果表明它有效。\n\nWe use the 北京大学 method."


def classes(cuebook, snapshot):
    return {each["headword"]: each["class"] for each in cuebook.json("phrasebook", snapshot)}


def test_chinese_gives_its_cues_whole_even_without_its_language(cuebook, tmp_path):
    done = cuebook("run", CHINESE)
    assert "like Chinese" in done.err and "--language zh" in done.err
    assert classes(cuebook, "chinese@1") == CHINESE_CUES
    assert cuebook.json("evaluate", "chinese@1", "--corpus", "chinese")["roles"]["accuracy"] == 1
    assert "--language zh" in cuebook("corpus", "check", "chinese", status=None).out
    assert "实验结果表明" in {
        row["text"] for row in cuebook.json("ngrams", "chinese", "--max-n", 6)
    }
    lines = cuebook("kwic", "chinese", "算法").out.splitlines()
    columns = [
        {cell_len(s[:at]) for at in range(len(s)) if s.startswith("算法", at)} for s in lines
    ]
    assert len(lines) > 3 and set.intersection(*columns)


@pytest.mark.parametrize("language", ["ja", "th"])
def test_japanese_and_thai_give_their_cues_whole(cuebook, tmp_path, language):
    table = write_table(tmp_path / "papers.csv", language)
    assert "look like" not in cuebook("run", table, "--language", language).err
    assert classes(cuebook, "papers@1").items() >= cues(language).items()
    assert not cuebook.json("lint", "papers")


@pytest.mark.parametrize("method", ["contrast", "frequency"])
def test_shards_give_the_same_entries(cuebook, method):
    cuebook("corpus", "shard", "shards", CHINESE, "--language", "zh")
    cuebook("acquire", "shards", "--into", "cues", "--method", method, "--accept")
    assert {p["pattern"] for p in cuebook.json("phrase", "list", "cues")} >= CHINESE_CUES.keys()
    cuebook("runs", "repeat", 1)


def test_chinese_without_labels_gives_its_formulas(cuebook, tmp_path):
    with CHINESE.open(encoding="utf-8") as file:
        rows = [f"{document},{text}\n" for document, text, _ in csv.reader(file)]
    (tmp_path / "bare.csv").write_text("".join(rows), encoding="utf-8")
    assert "--language zh" in cuebook("corpus", "add", "bare", "bare.csv").err
    cuebook("acquire", "bare", "--into", "cues", "--max-phrases", 3)
    assert {p["pattern"] for p in cuebook.json("phrase", "list", "cues")} == CHINESE_CUES.keys()


def test_a_model_warns_of_text_in_another_language(cuebook, tmp_path):
    (tmp_path / "paper.txt").write_text(
        "本文研究温度对幼树生长的影响。结果表明暖冬推迟了发芽。" * 4
    )
    assert "looks like Chinese, but the model is for English" in cuebook("extract", "paper.txt").err


def spotted(snapshot, text=TEXT, **options):
    return [found.text for found in spot_phrases(snapshot, text, **options)]


@pytest.mark.parametrize("fuzzy", [False, True])
def test_a_released_snapshot_matches_as_it_did(fuzzy):
    released = Snapshot("old", 1, PHRASES, {}, default_scheme(), rules=1)
    assert spotted(released, fuzzy=fuzzy) == ["实验结果表明", "the 北京大学 method"]
    assert "snapshot create old" in rules_caveats(released)[0]
    today = Snapshot("new", 1, PHRASES, {}, default_scheme())
    assert spotted(today, fuzzy=fuzzy) == ["实验结果表明"] * 2
    assert today.rules == 2 and not rules_caveats(today)


def test_a_stored_phrase_keeps_the_key_that_release_0_1_0_gave_it():
    assert stored_key("实验结果表明") == "f456c88bb62c13b034be77300d0cb423"


def test_a_snapshot_in_a_spaced_script_keeps_its_rules():
    english = Snapshot("cues", 1, PHRASES[1:], {}, default_scheme())
    assert english.rules == 1 and not rules_caveats(english)
    assert spotted(english) == ["the 北京大学 method"]


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("结果@SHOW", ["结果表明", "结果显示"]),
        ("^结果(表明|显示)", ["结果表明"]),
        ("如图[NUM]所示", ["如图12所示"]),
        ("使用bert", ["使用 BERT"]),
        ("如*所示", ["如图12所示"]),
        ("显示 | not after 结果", []),
    ],
)
def test_the_pattern_language_works_by_characters(pattern, found):
    snapshot = Snapshot("zh", 1, (Phrase(pattern),), {"SHOW": ("表明", "显示")}, default_scheme())
    assert spotted(snapshot, "结果表明使用 BERT模型更好。如图12所示，结果显示差异。") == found


def test_a_chinese_paper_is_read_with_its_parts(tmp_path):
    parts = [
        "文本分类研究",
        "摘要",
        "本文提出了一种方法。它很有效。",
        "1 引言",
        "以往的研究依赖人工特征。",
    ]
    parts += ["2 结果与讨论", "实验结果表明该方法有效。", "参考文献", "[1] 张三. 综述. 学报, 2019."]
    (tmp_path / "paper.txt").write_text("\n\n".join(parts), encoding="utf-8")
    [paper] = import_corpus("zh", [tmp_path / "paper.txt"]).corpus.documents
    assert [section.header for section in paper.sections] == ["引言", "结果与讨论"]
    assert (len(paper.abstract), len(paper.sentences)) == (2, 2)
