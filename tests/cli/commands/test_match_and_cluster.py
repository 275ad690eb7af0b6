import io
import json
import sys


def freeze(cuebook, name, patterns):
    for pattern in patterns:
        cuebook("phrase", "add", name, pattern, "--quality", "2", "--class", "SOLU")
    cuebook("snapshot", "create", name)
    return f"{name}@latest"


def test_known_matches(cuebook, cases, tmp_path):
    lines = (cases / "matching.jsonl").read_text("utf-8").splitlines()
    for number, case in enumerate(map(json.loads, lines)):
        ref = freeze(cuebook, f"case{number}", case["patterns"])
        (tmp_path / "text.txt").write_bytes(case["text"].encode())
        for flags in ([], ["--fuzzy"]):
            found = cuebook.json("match", ref, "text.txt", *flags)
            spans = [{key: each[key] for key in ("pattern", "start", "end")} for each in found]
            assert spans == case["matches"], case["why"]


def test_match_reads_stdin_with_its_line_ends(cuebook, monkeypatch):
    ref = freeze(cuebook, "cues", ["we argue"])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Title\r\n\r\nWe\r\nargue.")))
    assert cuebook.json("match", ref, "-") == [
        {
            "start": 9,
            "end": 18,
            "text": "We\r\nargue",
            "pattern": "we argue",
            "quality": 2,
            "class": "SOLU",
        }
    ]


def test_match_all_and_fuzzy(cuebook, tmp_path):
    ref = freeze(cuebook, "cues", ["we argue", "we argue that"])
    (tmp_path / "text.txt").write_text("We argue that.\nWe arguc so.")
    assert len(cuebook.json("match", ref, "text.txt")) == 1
    assert len(cuebook.json("match", ref, "text.txt", "--all")) == 2
    assert cuebook.json("match", ref, "text.txt", "--fuzzy")[1]["read_as"] == "we argue"
    last_row = cuebook("match", ref, "text.txt", "--fuzzy").out.splitlines()[-1]
    assert last_row.split()[:5] == ["2", "15", "23", "We", "arguc"]


def test_match_refuses_what_is_no_text(cuebook, tmp_path):
    ref = freeze(cuebook, "cues", ["we argue"])
    (tmp_path / "paper.pdf").write_bytes(b"%PDF-1.4 we argue")
    assert "is no PDF, or is damaged" in cuebook("match", ref, "paper.pdf", status=1).err
    assert "cannot be read" in cuebook("match", ref, "absent.txt", status=1).err


def test_cluster_gives_lines_as_written(cuebook, tmp_path):
    lines = ["We show", "", "they show", "we have shown ", "We show", "(we show", "bell\a"]
    (tmp_path / "list.txt").write_bytes("\r\n".join(lines).encode("utf-16"))
    outcome = cuebook("cluster", "list.txt", "--json")
    assert json.loads(outcome.out) == [
        ["We show", "we have shown", "(we show"],
        ["they show"],
        ["bell\a"],
    ]
    assert "taken literally: 1 (first at list.txt, line 6)" in outcome.err
    assert "repeated line dropped: 1" in outcome.err
    assert cuebook("cluster", "list.txt").out.startswith("We show\n    we have shown\n")
    assert not (tmp_path / "cuebook.db").exists()


def test_cluster_in_another_language(cuebook, tmp_path):
    (tmp_path / "list.txt").write_text("wir zeigen\nwir zeigen nicht\nich zeige\n")
    assert cuebook.json("cluster", "list.txt", "--language", "de") == [
        ["wir zeigen", "ich zeige"],
        ["wir zeigen nicht"],
    ]
