import csv
from dataclasses import replace
from pathlib import Path

import pytest

from cuebook.corpus.documents import Document, Sentence
from cuebook.corpus.fingerprints import find_copies, fingerprint
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.store import lexicons, phrases, snapshots
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.log.history import list_changesets

BY_RUN = {"origin": "mined", "quality_by": "run", "class_by": "run", "status_by": "run"}
PHRASES = [
    Phrase("= in sum", 0, note="=1+1"),
    Phrase("@PAPER ~show", 3, "SOLU-PU/PR", note='a "café",\tin\ntwo lines; NA'),
    Phrase("- thanks", -1, status="rejected", note="NA"),
    Phrase("we find", 2, "RESU", "candidate", **BY_RUN),
    Phrase("we argue", 1, "CO/CL", note="good"),
]
SEEN = fingerprint(Document("moss", (Sentence("Moss grows on the roofs of most old cafés."),)))


def fill(store):
    with store.writing("test") as db:
        lexicon = lexicons.create_lexicon(db, "main")
        phrases.add_phrases(db, lexicon, PHRASES)
        lexicons.add_seen(db, lexicon, [SEEN])
        lexicons.set_word_classes(db, lexicon, {"PLANT": ["moss", "tree fern"]})
    return store


@pytest.fixture
def filled(store):
    return fill(store)


@pytest.fixture
def local(cuebook):
    return fill(Store("cuebook.db"))


def held(store, name="main"):
    with store.reading() as db:
        found = phrases.list_phrases(db, lexicons.get_lexicon(db, name))
    return {stored.phrase.pattern: stored.phrase for stored in found}


def change(store, pattern, **values):
    with store.writing("test") as db:
        lexicon = lexicons.get_lexicon(db, "main")
        stored = phrases.get_phrase(db, lexicon, pattern)
        phrases.update_phrases(db, lexicon, [(stored, replace(stored.phrase, **values))])


def edit_cells(pattern, **cells):
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [r | cells if r["pattern"] == pattern else r for r in csv.DictReader(file)]
    with Path("out.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=",")
        writer.writeheader()
        writer.writerows(rows)


def saved(text, name="in.csv", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


def test_every_table_round_trips_all_but_the_origin(cuebook, filled):
    for kind in ("csv", "tsv", "xlsx", "jsonl", "json"):
        assert cuebook.json("phrase", "export", "main", f"a.{kind}")["phrases"] == 5
        assert cuebook.json("phrase", "import", "main", f"a.{kind}")["unchanged"] == 5
        assert cuebook.json("phrase", "import", kind, f"a.{kind}")["added"] == 5
        assert held(filled, kind) == {p.pattern: replace(p, origin="imported") for p in PHRASES}
        cuebook("phrase", "export", kind, f"b.{kind}")
        assert Path(f"a.{kind}").read_bytes() == Path(f"b.{kind}").read_bytes()
    assert held(filled) == {p.pattern: p for p in PHRASES}
    assert not any(line.startswith(tuple("=-+@")) for line in Path("a.csv").read_text().split("\n"))
    cuebook("snapshot", "create", "csv")
    assert cuebook.json("snapshot", "show", "csv@1")["unknown_origin"] == 3
    assert cuebook.json("phrase", "export", "csv@1", "c.csv")["phrases"] == 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_a_spreadsheet_saved_it(cuebook, encoding):
    text = "My list;;\r\n;;\r\nIndicator Phrase;QUALITY SCORE;Seen\r\nà propos;+2;1\r\n;;\r\n"
    file = saved(text + "we show;2,0;\r\nthanks;−1;\r\nWe  Show;2.0;\r\n", encoding=encoding)
    told = cuebook("phrase", "import", "main", file).err
    assert "column ignored: 1" in told and "repeated phrase skipped: 1" in told
    listed = cuebook.json("phrase", "list", "main")
    assert {(p["pattern"], p["quality"], p["class"], p["status"]) for p in listed} == {
        ("à propos", 2, "ZERO", "accepted"),
        ("we show", 2, "ZERO", "accepted"),
        ("thanks", -1, "ZERO", "accepted"),
    }


def test_all_bad_rows_are_listed_and_nothing_is_written(cuebook, store):
    bad = ["a,4,", "b,1.5,", "c,,", "(d,1,", ",1,", "e,1,NOPE", "f, g,1,BACK", "#NAME?,1,"]
    file = saved("\n".join(["phrase,quality,class", "good,1,back", *bad, "h,1,", "H,2,"]))
    refused = cuebook("phrase", "import", "main", file, status=1)
    assert all(f"in.csv, line {line}: " in refused.err for line in range(3, 13))
    assert not store.exists()
    done = cuebook.json("phrase", "import", "main", file, "--skip-invalid")
    assert (done["added"], [row["line"] for row in done["invalid"]]) == (1, list(range(3, 13)))
    with store.reading() as db:
        assert [changeset.command for changeset in list_changesets(db)] == ["phrase import"]


def test_a_quality_is_never_guessed(cuebook):
    headed, bare = saved("phrase,grade\nwe show,3\n"), saved("so, we\r\n\r\nthus", "in.txt")
    assert "'grade'" in cuebook("phrase", "import", "main", headed, status=1).err
    assert "--quality" in cuebook("phrase", "import", "main", bare, status=1).err
    assert cuebook.json("phrase", "import", "main", bare, "--quality", 1)["added"] == 2
    assert [p["pattern"] for p in cuebook.json("phrase", "list", "main")] == ["so, we", "thus"]


def test_a_list_replaces_a_runs_values_but_not_a_persons(cuebook, filled):
    file = saved("phrase,quality\nWe find,3\nwe argue,3\n'- thanks,-1\nnew @NOPE,1\n")
    before = held(filled)
    refused = cuebook("phrase", "import", "main", file, status=1).err
    assert 'conflict: in.csv, line 3: "we argue" has quality 1 in main and 3' in refused
    assert "@NOPE" in refused
    dry = cuebook.json("phrase", "import", "main", file, "--prefer", "ours", "--dry-run")
    assert (dry["added"], dry["changed"], dry["written"], held(filled)) == (1, 1, False, before)
    assert [kept["lexicon"] for kept in dry["kept"]] == ["rejected"]
    cuebook("phrase", "import", "main", file, "--prefer", "ours")
    assert held(filled)["we find"] == Phrase("we find", 3, "RESU", origin="mined", class_by="run")
    assert held(filled)["we argue"] == before["we argue"]
    assert "overwritten" in cuebook("phrase", "import", "main", file, "--prefer=theirs").err
    assert held(filled)["we argue"] == replace(before["we argue"], quality=3)
    assert held(filled)["- thanks"].status == "rejected"


def test_edits_to_an_export_merge_with_a_colleagues(cuebook, filled):
    cuebook("phrase", "export", "main", "out.csv")
    edit_cells("we argue", quality="3", note="")
    edit_cells("we find", quality="0")
    change(filled, "we argue", class_="SOLU")
    change(filled, "we find", status="rejected", status_by="person")
    done = cuebook.json("phrase", "import", "main", "out.csv")
    assert (done["changed"], len(done["kept"]), done["conflicts"]) == (2, 2, [])
    assert held(filled)["we argue"] == Phrase("we argue", 3, "SOLU")
    found = held(filled)["we find"]
    assert (found.quality, found.quality_by, found.status) == (0, "person", "rejected")
    change(filled, "we argue", quality=2)
    [conflict] = cuebook.json("phrase", "import", "main", "out.csv", status=1)["conflicts"]
    assert (conflict["field"], conflict["lexicon"], conflict["file"]) == ("quality", 2, 3)


def test_an_edited_cell_is_a_persons_in_a_new_lexicon_too(cuebook, local):
    cuebook("phrase", "export", "main", "out.csv")
    edit_cells("we find", quality="0")
    cuebook("phrase", "import", "other", "out.csv")
    found = held(local, "other")["we find"]
    assert (found.quality_by, found.class_by) == ("person", "run")


def test_an_old_export_does_not_undo_a_later_run(cuebook, local):
    cuebook("phrase", "export", "main", "out.csv")
    change(local, "we find", quality=3)
    assert cuebook.json("phrase", "import", "main", "out.csv")["changed"] == 0


def test_a_bundle_moves_between_stores(cuebook, store):
    source = fill(Store("source.db"))
    made = cuebook.json("--db", "source.db", "snapshot", "create", "main")
    cuebook("--db", "source.db", "snapshot", "export", "main@1", "a.bundle")
    moved = cuebook.json("snapshot", "import", "a.bundle")
    assert (moved["hash"], moved["seen_documents"], moved["imported"]) == (made["hash"], 1, True)
    with source.reading() as first, store.reading() as second:
        assert snapshots.load_snapshot(first, "main@1") == snapshots.load_snapshot(second, "main@1")
    cuebook("snapshot", "export", "main@1", "b.bundle")
    assert Path("a.bundle").read_bytes() == Path("b.bundle").read_bytes()
    assert not cuebook.json("snapshot", "import", "a.bundle")["imported"]
    assert cuebook.json("snapshot", "create", "main")["hash"] == made["hash"]
    with store.reading() as db:
        assert find_copies([SEEN], snapshots.load_snapshot(db, "main@2").seen)


def test_a_bundle_never_lands_on_another_lexicon(cuebook, local):
    cuebook("snapshot", "create", "main")
    cuebook("snapshot", "export", "main@1", "a.bundle")
    cuebook("phrase", "export", "main@1", "a.csv")
    cuebook("phrase", "import", "bare", "a.csv")
    cuebook("snapshot", "create", "bare")
    assert "--into" in cuebook("snapshot", "import", "a.bundle", "--into", "bare", status=1).err
    assert cuebook.json("snapshot", "import", "a.bundle", "--into", "copy")["ref"] == "copy@1"
    assert "phrase import" in cuebook("snapshot", "import", "a.csv", status=1).err
    assert "snapshot import" in cuebook("phrase", "import", "x", "a.bundle", status=1).err


def test_other_tools_get_accepted_phrases_and_the_store_is_no_target(cuebook, local):
    assert cuebook.json("phrase", "export", "main", "d.yml")["phrases"] == 3
    told = cuebook("phrase", "export", "main", "p.jsonl", "--format", "spacy").err
    assert "2 phrases left out" in told and "This format loses" in told
    assert "spaCy" in cuebook("phrase", "import", "x", "p.jsonl", status=1).err
    cuebook("phrase", "export", "main", "cuebook.db", "--format", "spacy", status=1)
    assert len(held(local)) == 5


def test_a_scheme_without_pairs_takes_those_of_a_table(cuebook, database):
    Path("moves.toml").write_text('name = "moves"\nroles = ["aim", "method", "result"]\n')
    cuebook("lexicon", "create", "moves", "--scheme", "moves.toml")
    rows = "we use,1,method-result\nwe test,2,Result-Method\nour aim,3,aim\n"
    Path("cues.csv").write_text(f"pattern,quality,class\n{rows}")
    cuebook("phrase", "import", "moves", "cues.csv")
    classes = [phrase["class"] for phrase in cuebook.json("phrase", "list", "moves")]
    assert classes == ["aim", "result-method", "result-method"]
    cuebook("undo", "moves")
    assert "result-method" not in cuebook.json("lexicon", "show", "moves")["classes"]
