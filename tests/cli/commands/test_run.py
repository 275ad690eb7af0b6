import csv
from pathlib import Path

import pytest

from support.domains import SAMPLE, abstracts, write_abstracts, write_unlabelled


def test_unlabelled_papers_give_a_measured_lexicon_and_keep_corrections(cuebook):
    outcome = cuebook("run", write_unlabelled("papers"))
    assert "Extraction" in outcome.out
    assert "against automatic gold" in outcome.err
    link = next(e for e in cuebook.json("corpus", "alignments", "papers") if e["sentences"])
    cuebook("corpus", "realign", "papers", link["document"], link["abstract"], 2)

    again = cuebook.json("run", "papers")
    assert (again["corpus"], again["roles"]) == ("papers", None)
    assert again["automatic_gold"] == again["extraction"]["gold"]
    entries = cuebook.json("corpus", "alignments", "papers", link["document"])
    assert entries[link["abstract"] - 1]["set_by"] == "person"
    for number in (1, 2):
        assert cuebook.json("runs", "repeat", number)["same"]


def test_a_recipe_is_read_from_its_own_folder_and_options_outrank_it(cuebook, monkeypatch):
    Path("job").mkdir()
    with Path("job/rows.csv").open("w", newline="", encoding="utf-8") as out:
        rows = [(n, *row) for n, document in enumerate(abstracts("en")) for row in document]
        csv.writer(out).writerows([("Nr", "Wording", "Step"), *rows])
    Path("job/steps.toml").write_text('roles = ["result", "aim", "background"]')
    Path("job/recipe.toml").write_text(
        '\ufeffpaths = ["rows.csv"]\r\nscheme = "steps.toml"\r\nmax-phrases = 9\r\nseed = 7\r\n'
        'document_column = "Nr"\r\ntext_column = "Wording"\r\nlabel_column = "Step"\r\n',
        encoding="utf-8",
        newline="",
    )
    first = cuebook.json("run", "job/recipe.toml", "--max-phrases", 5)
    assert 0 < first["phrases"] <= 5
    assert [row["role"] for row in first["roles"]["per_role"]] == ["result", "aim", "background"]
    record = cuebook.json("runs", "show", 1)
    assert (record["settings"]["seed"], record["settings"]["recipe"]["max_phrases"]) == (7, 5)
    monkeypatch.chdir("job")
    assert cuebook.json("runs", "repeat", 1)["hash"] == first["hash"]
    columns = "--document-column", "Nr", "--text-column", "Wording", "--label-column", "Step"
    typed = cuebook.json("run", "rows.csv", *columns, "--scheme", "steps.toml", "--max-phrases", 5)
    assert (typed["hash"], typed["snapshot"]) == (first["hash"], "rows@2")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('paths = "a"\nmetod = "contrast"', "'metod' is no known key; did you mean 'method'?"),
        ('paths = "a"\n[acquire]\nx = 1', "'acquire' is no known key"),
        ('paths = "a"\nmethod = "best"', "'best' is no method"),
        ('paths = "a"\nholdout = 20', "'holdout' must be a fraction"),
        ('paths = "a"\nholdout = nan', "'holdout' must be a fraction"),
        ('paths = "a"\nseed = true', "'seed' must be a whole number"),
        ('paths = "a"\nmax_phrases = 1\nmax-phrases = 2', "given twice"),
        ("paths = []", "'paths' must be a list"),
        ("", "'paths' is missing"),
        ("paths = [a]", "not valid TOML"),
    ],
)
def test_a_faulty_recipe_is_refused(cuebook, text, message):
    Path("recipe.toml").write_text(text)
    error = cuebook("run", "recipe.toml", status=1).err
    assert "recipe.toml: " in error
    assert message in error
    assert not Path("cuebook.db").exists()


def test_repeating_says_how_the_inputs_have_changed(cuebook):
    documents = abstracts("en")
    write_abstracts("train.jsonl", documents[:20])
    write_abstracts("test.jsonl", documents[20:])
    cuebook("run", "train.jsonl", "test.jsonl")

    def refusal():
        return cuebook("runs", "repeat", 1, status=1).err

    write_abstracts("train.jsonl", documents[:19])
    assert "gone among the training documents: 1" in refusal()
    write_abstracts("train.jsonl", [[("Something else.", "aim")], *documents[1:20]])
    assert "edited among the training documents: 1" in refusal()
    write_abstracts("train.jsonl", documents[:20], {"aim": "result", "result": "aim"})
    assert "other labels" in refusal()
    write_abstracts("train.jsonl", documents[19::-1])
    cuebook("runs", "repeat", 1)
    write_abstracts("test.jsonl", documents[21:])
    assert "held-out documents differ" in refusal()
    Path("test.jsonl").unlink()
    assert "cannot be read again" in refusal()


def test_an_acquisition_can_be_repeated_until_its_corpus_grows(cuebook):
    cuebook("corpus", "add", "c", write_abstracts("a.jsonl", abstracts("en")))
    cuebook("acquire", "c", "--into", "cues", "--accept", "--method", "frequency")
    frozen = cuebook.json("snapshot", "create", "cues")
    assert cuebook.json("runs", "repeat", 1)["hash"] == frozen["hash"]
    cuebook("corpus", "add", "c", write_abstracts("train.jsonl", abstracts("en", 2, seed=1)))
    assert "new among the training documents: 2" in cuebook("runs", "repeat", 1, status=1).err


def one_label():
    return [write_abstracts("a.jsonl", abstracts("en"), {"aim": "result", "background": "result"})]


def no_gold():
    Path("notes.txt").write_text("Moss grows on roofs. It holds the rain.")
    return ["notes.txt"]


@pytest.mark.parametrize(
    ("arguments", "warning", "has_lexicon"),
    [
        (lambda: [SAMPLE / "roof-moss.xml"], "no document is held out", True),
        (lambda: [SAMPLE, "--holdout", 0], "no document is held out", True),
        (lambda: [SAMPLE, "--holdout", 1], "every document is held out", False),
        (one_label, "one label", False),
        (no_gold, "no labels, and no abstracts", False),
    ],
)
def test_what_cannot_be_scored_is_stored_with_a_warning(cuebook, arguments, warning, has_lexicon):
    assert warning in cuebook("run", *arguments()).err
    found = cuebook.json("run", *arguments())
    assert found["extraction"] is found["roles"] is found["scored_by"] is None
    assert bool(found["snapshot"]) == bool(found["model"]) == has_lexicon
    assert [each["name"] for each in cuebook.json("corpus", "list")] == [found["corpus"]]


def test_a_lone_document_is_trained_on_even_if_its_text_would_hold_it_out(cuebook):
    cuebook("corpus", "add", "all", SAMPLE)
    entries = cuebook.json("corpus", "show", "all", "--documents")["entries"]
    name = next(entry["name"] for entry in entries if entry["split"] == "test")
    assert cuebook.json("run", SAMPLE / f"{name}.xml")["snapshot"] == f"{name}@1"


def test_an_empty_folder_is_an_error_and_leaves_no_store(cuebook):
    Path("empty").mkdir()
    assert "there are no documents in" in cuebook("run", "empty", status=1).err
    assert not Path("cuebook.db").exists()


def test_a_small_folder_is_cross_validated(cuebook):
    found = cuebook.json("run", write_unlabelled("papers", 7))
    assert found["crossval"]["documents"] == 7
    assert found["extraction"] is not None
    started = cuebook.json("run", "papers", "--from", "starter@latest", "--folds", 2)
    assert min(started["crossval"]["phrases"]) > max(found["crossval"]["phrases"])


def test_a_snapshot_that_has_seen_the_held_out_documents_is_no_start(cuebook):
    cuebook("run", SAMPLE, "--holdout", 0, "--name", "all")
    assert "held-out documents fed all@1" in cuebook("run", SAMPLE, "--from", "all@1", status=1).err


def test_the_listing_of_a_run_marks_its_cues(cuebook):
    cuebook("corpus", "add", "few", *sorted(SAMPLE.glob("*.xml"))[:8], "--split", "train")
    listed = cuebook("acquire", "few", "--into", "cues").out.splitlines()
    marked = ["(cue)" in line for line in listed[-15:]]
    assert marked == sorted(marked) and marked[-1] and not marked[0]
