"""A shard folder holds what an import would put in the training split, and nothing else."""

import hashlib
import json
import random
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest

from cuebook.acquisition.ngrams import count_ngrams
from cuebook.acquisition.provenance import input_digest
from cuebook.acquisition.shards.folder import ShardFolder
from cuebook.acquisition.shards.source import Source
from cuebook.acquisition.shards.writer import shard_files
from cuebook.acquisition.workers.pool import open_workers
from cuebook.corpus.importing import import_corpus
from cuebook.corpus.readers.labelled.native import write_corpus

SAMPLE = Path(str(files("cuebook.data") / "sample"))


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr("cuebook.acquisition.shards.writer._BATCH_BYTES", 20_000)
    monkeypatch.setattr("cuebook.acquisition.shards.writer.SHARD_SENTENCES", 40)


def abstract(seed, labels=("Aim", "Result", "aim"), extra=""):
    chooser = random.Random(seed)
    words = ["".join(chooser.choices("abcdefgh", k=5)) for _ in range(90)]
    sentences = [f"We show {' '.join(words[i::3])} {extra}." for i in range(3)]
    return {"sentences": sentences, "labels": list(labels)}


def write(path, records):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


def by_text(folder):
    write(folder / "a.jsonl", [abstract(n) for n in range(60)])
    write(folder / "more" / "a.jsonl", [abstract(n, extra="too") for n in range(50, 80)])
    (folder / "notes.csv").write_text("year,count\n1999,3\n2000,4\n")
    (folder / "empty.jsonl").touch()


def by_name(folder):
    write(folder / "train.jsonl", [abstract(n, extra="Strasse") for n in range(40)])
    held_out = [abstract(n, ("Only here", None, "Aim"), "Straße") for n in range(35, 45)]
    write(folder / "test.jsonl", held_out)


def few_labels(folder):
    write(folder / "a.jsonl", [abstract(n, ("PU/PR", None, None)) for n in range(60)])
    # Taken alone, this file's labels would not be a minority.
    write(folder / "b.jsonl", [abstract(n, ("solu", "BACK", None)) for n in range(60, 80)])


def exported(folder):
    folder.mkdir()
    write_corpus(import_corpus("old", [SAMPLE], holdout=0.5).corpus, folder / "old.jsonl")


@pytest.mark.parametrize(
    ("make", "options"),
    [
        (by_text, {}),
        (by_text, {"holdout": 0.6}),
        (by_name, {}),
        (by_name, {"split": "train"}),
        (few_labels, {}),
        (few_labels, {"scheme": "teufel"}),
        (exported, {}),
    ],
)
def test_shards_hold_the_training_split_of_an_import(make, options, tmp_path):
    make(tmp_path / "files")
    imported = import_corpus("shards", [tmp_path / "files"], **options)
    expected = Source.of(imported.corpus.part("train"))
    made = shard_files(tmp_path / "shards", [tmp_path / "files"], **options)
    source = ShardFolder.read(tmp_path / "shards").source()
    assert len(made.folder.files) > 1
    assert (source.scheme, source.seen) == (expected.scheme, expected.seen)
    assert input_digest(source) == input_digest(expected)
    assert list(count_ngrams(source)) == list(count_ngrams(expected))
    assert (made.imported.notices, made.imported.repairs) == (imported.notices, imported.repairs)
    assert made.held_out == len(imported.corpus.part("test").documents)


def test_the_bytes_do_not_depend_on_the_workers(tmp_path, monkeypatch):
    monkeypatch.undo()
    by_name(tmp_path / "files")
    (tmp_path / "files" / "paper.html").write_text(
        "<html><body><p>We argue here.</p></body></html>"
    )
    written = []
    for count in (1, 2):
        with open_workers(count) as workers:
            shard_files(tmp_path / str(count), [tmp_path / "files"], name="c", workers=workers)
        written.append({path.name: path.read_bytes() for path in (tmp_path / str(count)).iterdir()})
    assert written[0] == written[1]
    assert {Path(name).suffix for name in written[0]} == {".npz", ".gz", ".json"}


def test_trees_are_read_though_their_format_cannot_travel(cases, tmp_path):
    with open_workers(2) as workers:
        made = shard_files(tmp_path / "s", [cases / "reservoir.rs3"], holdout=0, workers=workers)
    assert [file.documents for file in made.folder.files] == [1]


def test_documents_acquired_from_files_count_as_seen(cuebook):
    told = cuebook("acquire", SAMPLE, "--into", "cues", "--accept").err
    assert "without importing it" in told
    cuebook("snapshot", "create", "cues")
    assert cuebook.json("corpus", "list") == []
    cuebook("corpus", "add", "same", SAMPLE)
    assert cuebook.json("evaluate", "cues@1", "--corpus", "same")["roles"]
    cuebook("corpus", "add", "wider", SAMPLE, "--holdout", 0.6)
    assert "--allow-seen" in cuebook("evaluate", "cues@1", "--corpus", "wider", status=1).err


def test_a_stored_corpus_comes_before_a_folder_of_its_name(cuebook, tmp_path):
    cuebook("corpus", "add", "papers", SAMPLE)
    by_text(tmp_path / "papers")
    assert cuebook.json("ngrams", "papers", "--top", 3) == cuebook.json(
        "ngrams", SAMPLE, "--top", 3
    )
    assert cuebook.json("ngrams", "./papers", "--min-n", 2, "--top", 1)[0]["text"] == "we show"
    assert "did you mean 'papers'" in cuebook("ngrams", "paperz", status=1).err


def test_a_failure_leaves_nothing_behind(cuebook, tmp_path):
    by_text(tmp_path / "files")
    (tmp_path / "files" / "z.jsonl").write_text('{"sentences": ["One."]}\n{"sentences": [')
    assert "z.jsonl, line 2" in cuebook("corpus", "shard", "out", "files", status=1).err
    assert "standard input" in cuebook("corpus", "shard", "out", "-", status=1).err
    assert "does not exist" in cuebook("corpus", "shard", "no/out", SAMPLE, status=1).err
    assert "is no empty folder" in cuebook("corpus", "shard", "files", SAMPLE, status=1).err
    assert [path.name for path in tmp_path.iterdir()] == ["files"]


def test_all_documents_held_out(cuebook):
    assert cuebook.json("corpus", "shard", "out", SAMPLE, "--holdout", 1)["train"] == 0
    assert cuebook.json("ngrams", "out") == []
    assert "no training documents" in cuebook("acquire", "out", "--into", "c", status=1).err


def _edit_manifest(folder, change):
    manifest = json.loads((folder / "shards.json").read_text())
    change(manifest)
    (folder / "shards.json").write_text(json.dumps(manifest))


def _rewrite(folder, **changed):
    path = min(folder.glob("*.npz"))
    with np.load(path) as arrays:
        kept = dict(arrays)
    np.savez(path, **(kept | changed))
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    _edit_manifest(folder, lambda manifest: manifest["files"][0].update(sha256=digest))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda f: min(f.glob("*.npz")).unlink(), "cannot be read"),
        (lambda f: min(f.glob("*.npz")).write_bytes(b"PK"), "checksum"),
        (lambda f: max(f.glob("*.npz")).replace(min(f.glob("*.npz"))), "checksum"),
        (lambda f: _rewrite(f, tokens=np.array([{}], object)), "allow_pickle"),
        (lambda f: _rewrite(f, gold=np.zeros(9999, bool)), "do not fit"),
        (lambda f: (f / "shards.json").write_text("{"), "no description"),
        (lambda f: _edit_manifest(f, lambda m: m.update(rules=0)), "rules 0"),
        (lambda f: _edit_manifest(f, lambda m: m.update(files=[])), "no description"),
        (lambda f: _edit_manifest(f, lambda m: m["files"].append(m["files"][0])), "no description"),
        (lambda f: _edit_manifest(f, lambda m: m["files"][0].update(name="../a.npz")), "no descr"),
    ],
)
def test_damaged_shards_are_refused(cuebook, tmp_path, damage, message):
    cuebook("corpus", "shard", "out", SAMPLE)
    damage(tmp_path / "out")
    assert message in cuebook("ngrams", "out", status=1).err


def test_paths_may_be_strings(tmp_path):
    made = shard_files(str(tmp_path / "shards"), [str(SAMPLE)])
    assert ShardFolder.read(str(tmp_path / "shards")).files == made.folder.files
