from pathlib import Path

TEXTS = ["The appeal was filed late.", "Counsel says that it rained.", "It is dismissed."]


def write(*labels):
    rows = [f"one,{text},{label}" for text, label in zip(TEXTS, labels, strict=True)]
    Path("rows.csv").write_text("\n".join(["document,text,label", *rows]), encoding="utf-8")


def roles(cuebook):
    counts = cuebook.json("corpus", "show", "cases")["roles"]
    return {role: count for role, count in counts.items() if count}


def test_labels_are_saved_and_conflicts_listed(cuebook, database):
    write("", "", "")
    cuebook("corpus", "add", "cases", "rows.csv", "--split", "train")
    write("fact", "", "")
    tried = cuebook.json("corpus", "add", "cases", "rows.csv", "--dry-run")
    assert roles(cuebook) == {}
    saved = cuebook.json("corpus", "add", "cases", "rows.csv")
    assert saved == tried | {"dry_run": False}
    assert (saved["labels"]["saved"], saved["gold"], roles(cuebook)) == (1, 0, {"fact": 1})

    write("ruling", "", "ruling")
    told = cuebook("corpus", "add", "cases", "rows.csv")
    assert "conflict: one, sentence 1: stored as fact, but the file has ruling" in told.err
    assert roles(cuebook) == {"fact": 1, "ruling": 1}
    cuebook("corpus", "add", "cases", "rows.csv", "--replace-labels")
    assert roles(cuebook) == {"ruling": 2}


def test_a_dry_run_creates_no_store(cuebook):
    write("fact", "", "")
    assert "Would add 1 document" in cuebook("corpus", "add", "c", "rows.csv", "--dry-run").out
    assert not Path("cuebook.db").exists()
