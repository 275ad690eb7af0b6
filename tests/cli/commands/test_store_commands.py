import json

import pytest

from cuebook.lexicon.store.documents.corpora import load_corpus
from cuebook.lexicon.store.log.history import list_changesets
from cuebook.lexicon.store.runs import save_run
from cuebook.workflows import add_documents
from support.runs import make_run

TEXTS = ["Bees dance at dawn.", "Rivers carve deep gorges.", "Comets shed icy tails."]


def write_abstracts(path, *texts):
    rows = ({"sentences": [text, text[::-1]], "labels": ["aim", "finding"]} for text in texts)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def add(cuebook, pattern, quality=2, *more, status=0):
    return cuebook("phrase", "add", "main", pattern, "--quality", quality, *more, status=status)


def test_phrases_are_added_listed_and_frozen(cuebook, store, monkeypatch):
    monkeypatch.setenv("CUEBOOK_USER", "ann")
    added = json.loads(add(cuebook, "we ~show", 3, "--class", "pu/pr-solu", "--json").out)
    assert (added["class"], added["status"]) == ("SOLU-PU/PR", "accepted")
    assert added.pop("near_duplicates") == []
    assert "@NOPE" in add(cuebook, "thanks @NOPE", -1, "--note", "\x1b[2J").err
    assert cuebook.json("phrase", "list", "main", "--limit", 1, "--page", 2) == [added]
    assert "\x1b" not in cuebook("phrase", "list", "main").out
    made = cuebook.json("snapshot", "create", "main", "--tag", "first")
    assert (made["ref"], made["phrases"], made["author"]) == ("main@1", 2, "ann")
    assert cuebook.json("snapshot", "list") == [made]
    shown = cuebook.json("snapshot", "show", "main@first", "--phrases")
    assert (shown["hash"], shown["qualities"]["-1"], len(shown["entries"])) == (made["hash"], 1, 2)
    assert made["hash"] in cuebook("snapshot", "show", "main@latest").out
    assert "same content as main@1" in cuebook("snapshot", "create", "main").err
    assert "first" in cuebook("snapshot", "list", "main").out
    with store.reading() as db:
        assert [c.command for c in list_changesets(db)][1:3] == ["snapshot create", "phrase add"]


def test_adding_takes_over_a_candidate_but_not_a_persons_values(cuebook, store):
    with store.writing("acquire") as db:
        save_run(db, "main", make_run("we show"))
    assert "1 candidate left out" in cuebook("snapshot", "create", "main").err
    assert "Accepted" in add(cuebook, "We Show", 1).out
    assert "Already had" in add(cuebook, "we show", 1).out
    assert "already has" in add(cuebook, "we show", 3, status=1).err
    [phrase] = cuebook.json("phrase", "list", "main")
    assert (phrase["quality"], phrase["quality_by"], phrase["origin"]) == (1, "person", "mined")
    shown = cuebook.json("lexicon", "show", "main")
    assert (shown["accepted"], shown["seen_documents"], len(shown["runs"])) == (1, 1, 1)
    assert "papers" in cuebook("lexicon", "show", "main").out


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("phrase add main (a --quality 1", 1, "(a"),
        ("phrase add main b --quality 4", 2, "--quality"),
        ("phrase add new b --quality 1 --class OTHER", 1, "no class"),
        ("phrase add main@1 b --quality 1", 1, "marks a snapshot"),
        ("phrase list mian", 1, "did you mean 'main'"),
        ("phrase list main --page 2", 2, "--limit"),
        ("snapshot show main", 1, "main@latest"),
        ("snapshot show main@1", 1, "snapshot create main"),
        ("lexicon create main", 1, "already"),
        ("corpus show none", 1, "corpus add"),
        ("corpus add c x --split test --holdout 0.5", 2, "exclude"),
    ],
)
def test_mistakes_are_explained_and_change_nothing(cuebook, arguments, status, message):
    add(cuebook, "we show")
    before = cuebook.json("lexicon", "list")
    assert message in cuebook(*arguments.split(), status=status).err
    assert cuebook.json("lexicon", "list") == before


def test_listings_and_refused_commands_create_no_store(cuebook, tmp_path):
    for kind in ("corpus", "lexicon", "snapshot"):
        assert cuebook.json(kind, "list") == []
    assert "no store" in cuebook("phrase", "list", "main", status=1).err
    cuebook("corpus", "add", "c", "missing.jsonl", status=1)
    cuebook("snapshot", "create", "main", status=1)
    add(cuebook, "we show", 1, "--class", "OTHER", status=1)
    assert list(tmp_path.iterdir()) == []


def test_a_corpus_is_added_to_and_shown(cuebook, database, tmp_path):
    train = write_abstracts(tmp_path / "train.jsonl", *TEXTS[:2])
    assert "file names set the split" in cuebook("corpus", "add", "c", train).err
    more = write_abstracts(tmp_path / "more.jsonl", *TEXTS[1:])
    added = cuebook.json("corpus", "add", "c", more, "--split", "test")
    assert [added[key] for key in ("documents", "sentences", "train", "test")] == [3, 6, 1, 2]
    shown = cuebook.json("corpus", "show", "c", "--documents")
    assert (list(shown["roles"].values()), len(shown["entries"])) == ([3, 3], 3)
    assert "Sentences" in cuebook("corpus", "show", "c", "--documents").out
    assert [corpus["documents"] for corpus in cuebook.json("corpus", "list")] == [3]
    lexicon = cuebook.json("lexicon", "create", "main", "--corpus", "c")
    assert (lexicon["scheme"], lexicon["quality_meaning"]) == (shown["scheme"], "class")


def test_an_import_sees_documents_added_while_it_was_reading(cuebook, database, store, tmp_path):
    path = write_abstracts(tmp_path / "some.jsonl", TEXTS[0])
    interruptions = [("corpus", "add", "c", path, "--split", "test")]

    def interrupt(stage, done, total):
        if interruptions:
            cuebook(*interruptions.pop())

    add_documents(store, "c", path, split="train", progress=interrupt)
    assert not interruptions
    with store.reading() as db:
        assert [document.split for document in load_corpus(db, "c").documents] == ["test"]


def test_the_papers_corpus(cuebook, shared):
    added = cuebook.json("corpus", "add", "az", shared / "corpora" / "az")
    assert (added["documents"], added["sentences"], added["gold"]) == (80, 12_464, 652)
    assert added["repairs"]
