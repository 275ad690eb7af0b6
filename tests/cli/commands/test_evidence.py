from dataclasses import replace

import pytest

from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.documents.corpora import save_documents
from support.workbench import fill, seen_names, small_corpus

TRAINING = {f"doc{number:02}" for number in range(12)}


@pytest.fixture
def filled(store):
    fill(store)
    return store


def add(cuebook, pattern, quality, class_="ZERO", lexicon="mine"):
    cuebook("phrase", "add", lexicon, pattern, "--quality", quality, "--class", class_)


def test_kwic_aligns_training_lines(cuebook, filled):
    done = cuebook("kwic", "papers", "for example", "--limit", 30, "--sort", "left")
    lines = done.out.lower().splitlines()
    assert len(lines) == 30
    assert len({line.index("for example") for line in lines}) == 1
    assert {line.partition(":")[0] for line in lines} == TRAINING
    assert "30 of 72 matches" in done.err
    assert cuebook.json("kwic", "papers", "heldout") == []
    found = cuebook.json("kwic", "papers", "@OUR @METHOD", "--role", "solution", "--sort", "right")
    assert [line["text"] for line in found][:1] == ["Our method counts bees."]
    assert {line["text"][line["start"] : line["end"]] for line in found} == {"Our method"}
    assert len(cuebook.json("kwic", "papers", "method", "--not-gold")) == len(found) == 12
    assert "@NOPE" in cuebook("kwic", "papers", "@NOPE").err
    assert "never closed" in cuebook("kwic", "papers", "(we", status=1).err


@pytest.mark.parametrize(
    "command",
    [
        ("kwic", "papers", "we", "--lexicon", "mine"),
        ("phrase", "show", "mine", "no such words", "--corpus", "papers"),
        ("suggest", "mine", "--corpus", "papers"),
        ("lint", "mine", "--corpus", "papers"),
        ("review", "mine", "--corpus", "papers", "--all"),
    ],
)
def test_what_is_consulted_is_seen_once_and_for_all(cuebook, filled, command):
    add(cuebook, "no such words", 1)
    assert "12 training documents of papers recorded as seen" in cuebook(*command).err
    assert "recorded" not in cuebook(*command).err
    cuebook("undo", "mine")
    assert seen_names(filled, "mine") == TRAINING


def test_a_corpus_that_is_all_held_out_shows_nothing(cuebook, filled):
    corpus = small_corpus("hidden")
    with filled.writing("corpus add") as db:
        save_documents(
            db, corpus.with_documents(replace(d, split="test") for d in corpus.documents)
        )
    assert "no training documents" in cuebook("kwic", "hidden", "we", status=1).err


def test_show_gives_counts_variants_and_history(cuebook, filled):
    assert cuebook.json("phrase", "show", "cues", "we show")["evidence"]["run"] == 1
    add(cuebook, "we show", 3, "CO/CL", "cues")
    shown = cuebook.json("phrase", "show", "cues", "We  Show", "--corpus", "papers")
    evidence = shown["evidence"]
    assert (evidence["sentences"], evidence["documents"], evidence["roles"]) == (6, 6, {"CO/CL": 6})
    assert evidence["precision"] == {"value": 1, "low": pytest.approx(0.6097, abs=1e-4), "high": 1}
    assert [v["pattern"] for v in shown["variants"]] == ["we demonstrate", "we (show|demonstrate)"]
    assert [h["command"] for h in shown["history"]] == ["acquire", "phrase add"]
    assert "quality 2 -> 3" in cuebook("phrase", "show", "cues", "we show").out

    add(cuebook, "we @SHOW", 3, "CO/CL", "cues")
    text = cuebook("phrase", "show", "cues", "we @SHOW").out
    assert "we demonstrate (6), we show (6)" in text
    assert "Near-variants" in text
    add(cuebook, "we show", 1)
    assert cuebook.json("phrase", "show", "mine", "we show")["evidence"] is None
    assert "has no phrase" in cuebook("phrase", "show", "mine", "nope", status=1).err


def test_taking_suggestions_covers_the_gold(cuebook, filled):
    add(cuebook, "in this paper", 3)
    add(cuebook, "our method", -1)
    assert "--corpus" in cuebook("suggest", "mine", status=1).err
    found = cuebook.json("suggest", "mine", "--corpus", "papers", "--limit", 2)
    assert (found["sentences"], found["uncovered"]) == (36, 24)
    assert {tuple(miss["roles"]) for miss in found["entries"]} == {("CO/CL",), ("SOLU", "PU/PR")}
    for miss in found["entries"]:
        best = miss["phrases"][0]
        assert best["covers"] == 12
        add(cuebook, best["pattern"], best["quality"], best["class"])
    assert "leaves 0 of 36" in cuebook("suggest", "mine", "--corpus", "papers").out


def test_a_rejected_phrase_is_not_suggested_in_any_guise(cuebook, filled):
    cuebook("phrase", "reject", "cues", "in this paper")
    listed = cuebook.json("suggest", "cues", "--limit", 99)["entries"]
    assert {"TOPI": 12} not in [phrase["roles"] for miss in listed for phrase in miss["phrases"]]
    assert all(m["phrases"] for m in listed if m["roles"] == ["CO/CL"])


def test_lint_fails_on_faults_and_not_on_advice(cuebook, filled):
    add(cuebook, "in this paper", 3, "TOPI")
    add(cuebook, "never written", 3, "TOPI")
    command = ("lint", "mine", "--corpus", "papers")
    assert [(f["code"], f["level"]) for f in cuebook.json(*command)] == [("L007", "advice")]
    add(cuebook, "for example", 3)
    add(cuebook, "we @SHOW", 3, "SOLU")
    add(cuebook, "we @NOPE", 1)
    faults = {f["code"]: f["patterns"] for f in cuebook.json(*command, status=1)}
    assert faults == {
        "L003": ["we @NOPE"],
        "L005": ["for example"],
        "L006": ["we @SHOW"],
        "L007": ["never written"],
    }
    assert "0 faults" in cuebook(*command, "--ignore", "l003,L005", "--ignore", "L006").out
    assert "were not checked" in cuebook("lint", "mine", status=1).err
    cuebook("lint", "mine", "--ignore", "L999", status=2)


@pytest.mark.parametrize("back", [("undo", "mined"), ("runs", "withdraw", 2)])
@pytest.mark.parametrize("shown", [True, False])
def test_what_was_shown_outlasts_the_run_that_first_saw_it(cuebook, filled, back, shown):
    cuebook("lexicon", "create", "mined")
    cuebook("acquire", "papers", "--into", "mined")
    if shown:
        assert "recorded" not in cuebook("kwic", "papers", "we", "--lexicon", "mined").err
    cuebook(*back)
    assert seen_names(filled, "mined") == (TRAINING if shown else set())


def test_a_reader_may_consult_what_has_fed_the_lexicon(cuebook, postgres_url):
    fill(Store(postgres_url))
    reader = ("--db", f"{postgres_url}?options=-c%20default_transaction_read_only%3Don")
    cuebook("--db", postgres_url, "acquire", "papers", "--into", "mined")
    cuebook("--db", postgres_url, "lexicon", "create", "blank")
    assert cuebook(*reader, "kwic", "papers", "we", "--lexicon", "mined").out
    assert not cuebook(*reader, "kwic", "papers", "we", "--lexicon", "blank", status=1).out
