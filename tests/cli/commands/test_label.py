from pathlib import Path

import pytest

from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.lexicon.store.db.database import Store
from cuebook.workflows.labelling.roles import set_roles
from cuebook.workflows.measuring.evaluate import evaluate_snapshot
from support.unlabelled import (
    OPENINGS,
    answer,
    fill,
    give,
    labelled,
    read_rows,
    stored,
    true_role,
    write_rows,
)

ROLES = ",".join(OPENINGS)


@pytest.fixture
def local(cuebook, tmp_path):
    return fill(Store(tmp_path / "cuebook.db"))


def export(cuebook, limit, *options):
    cuebook("label", "cases", "--export", "q.csv", "--limit", limit, *options)
    return read_rows("q.csv")


def label_some(cuebook, limit, *options):
    export(cuebook, limit, *options)
    answer("q.csv")
    return cuebook.json("label", "cases", "--import", "q.csv")


def test_a_sheet_comes_back_sorted_and_saved_another_way(cuebook, local):
    rows = export(cuebook, 8, "--roles", ROLES)
    assert len(rows) == 8 and not any(row["label"] for row in rows)
    for row, label in zip(
        rows, ["facts", "Ruling; Facts", "Facts, Argument", "None"], strict=False
    ):
        row["label"] = label
    rows[4] |= {"guess": "Ruling", "label": "ok", "gold": "1"}
    write_rows("q.csv", sorted(rows, key=lambda row: row["text"]), ";", "utf-16")
    assert "not saved" in cuebook("label", "cases", "--export", "q.csv", status=1).err
    assert cuebook.json("label", "cases", "--import", "q.csv", "--dry-run")["labelled"] == 5
    assert not labelled(local)

    done = cuebook.json("label", "cases", "--import", "q.csv")
    saved = [labelled(local).get(row["text"]) for row in rows[:6]]
    assert [s and (s.roles, s.gold) for s in saved] == [
        (("Facts",), False),
        (("Ruling", "Facts"), False),
        (("Facts", "Argument"), False),
        ((), False),
        (("Ruling",), True),
        None,
    ]
    again = cuebook.json("label", "cases", "--import", "q.csv")
    assert (again["labelled"], again["unchanged"], again["change"]) == (0, 5, None)
    assert not {row["text"] for row in export(cuebook, 200)} & set(labelled(local))

    assert "cases: 5 sentences labelled" in cuebook("log").out
    assert len(cuebook.json("log", "--change", done["change"])["labels"]) == 5
    undone = cuebook.json("undo", "--change", done["change"])
    assert not labelled(local)
    cuebook("undo", "--change", undone["change"])
    assert len(labelled(local)) == 5
    cuebook("label", "cases", "--undo")
    assert not labelled(local)


def test_bad_rows_are_named_and_nothing_is_saved(cuebook, local):
    rows = [{**row, "label": "Facts"} for row in export(cuebook, 5, "--roles", ROLES)]
    rows[0]["label"], rows[1]["text"], rows[2]["ref"] = "Fcats", rows[4]["text"], "q-0-1"
    write_rows("q.csv", rows)
    error = cuebook("label", "cases", "--import", "q.csv", status=1).err
    assert all(words in error for words in ("'Fcats' is no role", "sort all", "is no ref"))
    assert not labelled(local)
    assert cuebook.json("label", "cases", "--import", "q.csv", "--skip-invalid")["labelled"] == 2


def test_sheets_name_the_roles_where_nobody_has(cuebook, local):
    assert set(label_some(cuebook, 24, "--held-out")["new_roles"]) == set(OPENINGS)
    first, second = export(cuebook, 2)
    write_rows("q.csv", [{**first, "label": "Statute"}, {**second, "label": "Arguments"}])
    done = cuebook.json("label", "cases", "--import", "q.csv", "--skip-invalid")
    assert (done["new_roles"], done["skipped"]) == (["Statute"], 1)


def test_labels_reach_a_model_and_held_out_ones_score_it(cuebook, local):
    label_some(cuebook, 40, "--roles", ROLES)
    rows = export(cuebook, 20, "--held-out")
    assert {row["document"] for row in rows} == {"case-8", "case-9"}
    assert not any(row["guess"] or row["evidence"] for row in rows)
    label_some(cuebook, 20, "--held-out")
    progress = cuebook.json("label", "cases", "--progress")
    assert progress["labelled"] == {"training": 40, "from_phrases": 0, "held_out": 20}
    assert (progress["curve"][-1]["labels"], progress["curve"][-1]["accuracy"]) == (40, 1)
    assert "from 2 documents, so the intervals" in cuebook("label", "cases", "--progress").err

    cuebook("acquire", "cases", "--into", "cues", "--accept")
    cuebook("snapshot", "create", "cues")
    scores = cuebook.json("evaluate", "cues@1", "--corpus", "cases")
    assert scores["extraction"] is None and not scores["seen"]
    assert (scores["roles"]["accuracy"], scores["roles"]["sentences"]) == (1, 20)


def test_labels_from_a_phrase_are_never_scored(cuebook, local):
    label_some(cuebook, 30, "--roles", ROLES)
    done = cuebook.json("label", "cases", "--phrase", "counsel ~contend", "--as", "argument")
    assert done["labelled"] > 0 and done["labelled"] + done["unchanged"] == 8 * 4
    assert cuebook.json("crossval", "cases", "--folds", 2)["roles"]["sentences"] == 30

    cuebook("corpus", "export", "cases", "cases.jsonl")
    cuebook("--db", "other.db", "corpus", "add", "cases", "cases.jsonl")
    assert labelled(Store(Path("other.db"))) == labelled(local)


def test_two_people_are_both_kept_and_compared(cuebook, local, monkeypatch):
    monkeypatch.setenv("CUEBOOK_USER", "ann")
    label_some(cuebook, 12, "--roles", ROLES)
    assert not export(cuebook, 50, "--second")
    before = stored(local)
    monkeypatch.setenv("CUEBOOK_USER", "bob")
    assert not any(row["guess"] for row in export(cuebook, 50, "--second"))
    first, *others = answer("q.csv")
    write_rows("q.csv", [{**first, "label": "none"}, *others])
    assert cuebook.json("label", "cases", "--import", "q.csv")["outranked"] == 1
    assert stored(local) == before
    [pair] = cuebook.json("label", "cases", "--progress")["agreement"]
    assert (pair["first"], pair["second"], pair["observed"]) == ("ann", "bob", 11 / 12)
    assert 0.7 < pair["kappa"] < 11 / 12

    [row] = export(cuebook, 50, "--settle")
    assert row["evidence"] == f"ann: {true_role(row['text'])} / bob: none"
    write_rows("q.csv", [{**row, "label": "none"}])
    cuebook("label", "cases", "--import", "q.csv")
    assert labelled(local)[row["text"]].roles == ()
    progress = cuebook.json("label", "cases", "--progress")
    assert progress["disputed"] == 0 and progress["agreement"] == [pair]


def test_an_unlabelled_sentence_is_not_taken_to_lack_gold(cuebook, local):
    set_roles(local, "cases", OPENINGS)
    # Of each document's four rulings, the last is marked as gold and the others stay unknown.
    for document in range(10):
        mode = "held-out" if document >= 8 else "queue"
        for index, role in zip((9, 10, 11), OPENINGS, strict=True):
            give(local, "ann", role, mode=mode, at=(document, index), gold=index == 11)
    cuebook("acquire", "cases", "--into", "cues", "--accept")
    cuebook("snapshot", "create", "cues")
    result = evaluate_snapshot(local, "cues@1", corpus="cases")
    assert result.snapshot.quality_meaning == "class"
    assert (result.evaluation.extraction.score, result.evaluation.extraction.baseline) == (1, 0)
    assert any("labelled sentences alone" in caveat for caveat in result.caveats)
    # Had the unknown sentences counted as not gold, one in twelve would be expected to be.
    held_out = PreparedCorpus.of(stored(local).part("test"))
    assert result.model.predict(held_out).gold.mean() > 1.4 / 12

    cuebook("corpus", "export", "cases", "cases.csv")
    assert [row["gold"] for row in read_rows("cases.csv")[:12]] == [""] * 9 + ["0", "0", "1"]


def test_a_lexicon_gains_a_role_that_is_added_to_its_corpus(cuebook, local):
    label_some(cuebook, 30, "--roles", ROLES)
    cuebook("acquire", "cases", "--into", "cues", "--accept")
    cuebook("label", "cases", "--roles", "Order", "--phrase", "we therefore", "--as", "Order")
    cuebook("acquire", "cases", "--into", "cues", "--accept")
    cuebook("phrase", "add", "cues", "it is ordered", "--quality", 2, "--class", "Order")
    assert cuebook.json("db", "check")["ok"]
