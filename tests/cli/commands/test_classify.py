import csv
import io
import json
import shutil
import sys
from collections import Counter
from pathlib import Path

import pytest

from cuebook.classifier import annotate
from cuebook.corpus.errors import InputError
from cuebook.workflows import load_model, papers
from cuebook.workflows.classifying import classify

SAMPLE = Path(__file__).parents[3] / "data" / "sample"
EELS, MOSS = SAMPLE / "eel-passes.xml", SAMPLE / "roof-moss.xml"
GIVEN = ["Results", "We count eels.  They climb. At night", "=1+1", "Table 1: we conclude that"]


def rows(outcome):
    return list(csv.DictReader(io.StringIO(outcome.out)))


def texts(documents):
    return [[sentence["text"] for sentence in each["sentences"]] for each in documents]


def test_every_form_has_every_sentence_and_agrees_with_extract(cuebook, tmp_path):
    documents = cuebook.json("classify", EELS, MOSS)
    sentences = [sentence for each in documents for sentence in each["sentences"]]
    assert texts(documents)[0] == [sentence.text for sentence in annotate(EELS).sentences]
    for key in cuebook.json("extract", MOSS)[0]["sentences"]:
        assert documents[1]["sentences"][key["sentence"] - 1].items() >= key.items()
    lines = map(json.loads, cuebook("classify", EELS, MOSS, "--jsonl").out.splitlines())
    table = rows(cuebook("classify", EELS, MOSS, "--csv"))
    shown = cuebook("classify", EELS, MOSS).out
    for sentence, line, row in zip(sentences, lines, table, strict=True):
        assert line.items() >= sentence.items() and sentence["text"] in shown
        assert (row["text"], row["role"]) == (sentence["text"], sentence["role"])
        assert float(row["P(RESU)"]) == sentence["roles"]["RESU"]
    assert not list(tmp_path.iterdir())
    cuebook("classify", EELS, "--jsonl", "--csv", status=2)
    cuebook("classify", status=2)


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize(
    ("name", "content", "flags"),
    [
        ("a.txt", "\r\n".join(GIVEN), ["--lines"]),
        ("a.csv", "doc,text\n" + "".join(f"d,{text}\n" for text in GIVEN), []),
        ("a.csv", "body,n\n" + "".join(f"{text},1\n" for text in GIVEN), ["--text-column", "body"]),
        ("a.jsonl", "\n".join(json.dumps({"text": text, "label": "x"}) for text in GIVEN), []),
        ("a.jsonl", json.dumps({"sentences": GIVEN}), []),
    ],
)
def test_split_sentences_stay_as_given(name, content, flags, piped, cuebook, monkeypatch):
    Path(name).write_bytes(content.encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    outcome = cuebook("classify", "-" if piped else name, *flags, "--json")
    [document] = json.loads(outcome.out)
    assert texts([document]) == [GIVEN] and "label" not in outcome.err
    assert document["sentences"][0]["given_roles"] == (["x"] if "label" in content else [])


def test_bad_inputs_do_not_stop_the_rest(cuebook):
    Path("bad.jsonl").write_text('{"sentences": ["a", 1]}')
    Path("shards").mkdir()
    Path("shards/shards.json").write_text("{}")
    outcome = cuebook("classify", "bad.jsonl", EELS, "gone", "shards", MOSS, "--json", status=1)
    assert [each["file"] for each in json.loads(outcome.out)] == [str(EELS), str(MOSS)]
    for cause in ("bad.jsonl, line 1", "gone: there is no such", "no description of shards"):
        assert cause in outcome.err
    assert cuebook("classify", "gone", "--json", status=1).out == "[]\n"


def test_neither_batches_nor_workers_change_a_byte(cuebook, monkeypatch):
    whole = cuebook("classify", SAMPLE, "--jsonl").out
    monkeypatch.setattr(papers, "_BATCH_BYTES", 1)
    monkeypatch.setattr(papers, "_BATCH_SENTENCES", 50)
    assert cuebook("classify", SAMPLE, "--jsonl", "--workers", 2).out == whole


def test_each_kind_of_caveat_is_given_once(cuebook):
    records = ({"sentences": ["We count eels.", "eel " * (600 + n)]} for n in range(3))
    Path("a.jsonl").write_text("\n".join(map(json.dumps, records)))
    warnings = cuebook("classify", "a.jsonl", "--csv").err
    assert warnings.count("may not have been split") == 1 and "a.jsonl (and 2 more)" in warnings
    assert len(set(warnings.splitlines())) == len(warnings.splitlines())


def test_a_stored_corpus(cuebook):
    added = cuebook.json("corpus", "add", "papers", SAMPLE)
    documents = cuebook.json("classify", "papers")
    assert sum(map(len, texts(documents))) == added["sentences"]
    parts = [
        cuebook.json("classify", "--corpus", "papers", "--split", s) for s in ("train", "test")
    ]
    assert all(parts) and sorted(texts(parts[0] + parts[1])) == sorted(texts(documents))
    assert "did you mean" in cuebook("classify", "--corpus", "paper", status=1).err


def test_documents_by_role(cuebook):
    [document] = cuebook.json("classify", EELS)
    [row] = rows(cuebook("classify", EELS, "--counts", "role"))
    for role, count in Counter(sentence["role"] for sentence in document["sentences"]).items():
        assert int(row[role]) == count
        rate = float(row[f"{role} per 1000 words"])
        assert rate == pytest.approx(1000 * count / int(row["words"]), abs=1e-4)


def test_matches_in_folders_and_papers_and_their_counts(cuebook):
    for pattern, class_ in (("we ~show", "RESU"), ("we conclude", "CO/CL"), ("words", "ZERO")):
        cuebook("phrase", "add", "cues", pattern, "--quality", 2, "--class", class_)
    cuebook("snapshot", "create", "cues")
    Path("in").mkdir()
    shutil.copy(EELS, "in")
    text = "We showed – twice\n\nAs we show, we conclude so. We conclnde again."
    Path("in/a.txt").write_text(text, "utf-8")
    found = cuebook.json("match", "cues@1", "in")
    in_text = [each for each in found if each["document"] == "a"]
    assert [text[m["start"] : m["end"]] for m in in_text] == ["We showed", "we show", "we conclude"]
    assert in_text[0]["headword"] == "we show"
    in_paper = cuebook.json("match", "cues@1", "in/eel-passes.xml")
    assert in_paper == found[3:] != []
    sentences = annotate(EELS).sentences
    fuzzy = cuebook.json("match", "cues@1", "in", "--fuzzy")
    assert fuzzy[3]["read_as"] == "we conclude" and len(fuzzy) > 4
    for m in (*in_paper, *fuzzy[4:]):
        assert sentences[m["sentence"] - 1].text[m["start"] : m["end"]] == m["text"]
    assert len(rows(cuebook("match", "cues@1", "in", "--csv"))) == len(found)
    assert "~" not in cuebook("match", "cues@1", "in").out

    row = rows(cuebook("match", "cues@1", "in", "--counts", "entry"))[0]
    assert (row["words"], row["we show"], row["words (2)"]) == ("12", "2", "0")
    row = cuebook.json("match", "cues@1", "in", "--counts", "class")[0]
    assert (row["counts"]["CO/CL"], row["per_1000_words"]["RESU"]) == (1, 166.6667)


def export_a_model(cuebook, label_column):
    lines = [f"document,text,{label_column}"]
    first, second = ("aim", "finding") if label_column == "label" else ("no", "yes")
    for n, word in enumerate(("why", "when", "where", "how", "who", "what")):
        lines += [f"{n},We ask {word}.,{first}", f"{n},We found {word} {word}.,{second}"]
    Path("a.csv").write_text("\n".join(lines))
    cuebook("corpus", "add", "short", "a.csv", "--split", "train")
    cuebook("acquire", "short", "--into", "own", "--accept")
    cuebook("snapshot", "create", "own")
    cuebook("train", "own@1", "--corpus", "short", "--name", "mine")
    cuebook("model", "export", "mine", "own.model")


@pytest.mark.parametrize("column", ["label", "gold"])
def test_a_model_file_with_one_step_needs_no_store(column, cuebook):
    export_a_model(cuebook, column)
    by_name = cuebook.json("classify", EELS, "--model", "mine")
    Path("cuebook.db").unlink()
    assert cuebook.json("classify", EELS, "--model", "own.model") == by_name
    assert (by_name[0]["sentences"][0]["role"] is None) == (column == "gold")
    for flags in ([], ["--csv"], ["--html", "a.html"], ["--counts", "class"]):
        cuebook("classify", EELS, "--model", "own.model", *flags)
    for command in (["abstract"], ["classify", "--counts", "role"], ["extract", "--role", "aim"]):
        cuebook(*command, EELS, "--model", "own.model", status=int(column == "gold"))
    assert cuebook.json("model", "show", "own.model")["snapshot"] == "own@1"
    assert "no model file" in cuebook("classify", EELS, "--model", "no.model", status=1).err
    other = cuebook("extract", EELS, "--model", "own.model", "--snapshot", "starter@1", status=1)
    assert "another snapshot" in other.err and not Path("cuebook.db").exists()
    [paper] = classify(EELS, load_model("own.model"))
    assert [s.role for s in paper.sentences] == [s["role"] for s in by_name[0]["sentences"]]


def test_a_model_file_is_scored_in_a_store_that_lacks_its_snapshot(cuebook):
    export_a_model(cuebook, "label")
    Path("mine").write_text("A stored model comes before a file of its name.")
    cuebook("classify", EELS, "--model", "mine")
    assert "this is no model" in cuebook("classify", EELS, "--model", "./mine", status=1).err
    Path("cuebook.db").unlink()
    Path("b.csv").write_text("document,text,label\nb,We ask for eels.,aim\nb,We found it.,finding")
    cuebook("corpus", "add", "new", "b.csv", "--split", "test")
    cuebook("corpus", "add", "old", "a.csv", "--split", "test")
    for ref in ([], ["own@1"]):
        scores = cuebook.json("evaluate", *ref, "--corpus", "new", "--model", "own.model")
        assert scores["roles"]["accuracy"] == 1
    refused = cuebook("evaluate", "--corpus", "old", "--model", "own.model", status=1)
    assert "--allow-seen" in refused.err and cuebook.json("model", "list") == []


def test_from_python():
    errors = []
    given, paper = classify([GIVEN, "gone.txt", EELS], on_error=errors.append)
    assert [sentence.text for sentence in given.sentences] == GIVEN
    assert paper.file == str(EELS) and len(errors) == 1
    with pytest.raises(InputError, match="no such file"):
        list(classify("gone.txt"))
    with pytest.raises(InputError, match="list of sentences"):
        list(classify(["We count eels."]))


def test_results_come_before_the_input_ends():
    def documents():
        yield from [["We count eels."] * 100] * (papers._BATCH_SENTENCES // 100 + 1)
        raise AssertionError("read too far")

    assert len(next(classify(documents())).sentences) == 100


def test_each_character_of_a_script_without_spaces_counts_as_a_word(cuebook):
    Path("zh.txt").write_text("实验结果表明，BERT有效。 It works.", encoding="utf-8")
    assert cuebook.json("classify", "zh.txt", "--counts", "role")[0]["words"] == 11
    assert cuebook.json("match", "starter@1", "zh.txt", "--counts", "class")[0]["words"] == 11
