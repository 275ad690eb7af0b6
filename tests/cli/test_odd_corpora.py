"""Corpora that are small, in other languages, or hold text that could steer a terminal."""

import csv
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from cuebook.acquisition.released.proposals import _cover

CUES = (
    ("Bekanntlich ließ sich", "Bekanntlich ließe sich"),
    ("Gemäß dieser Arbeit schließen wir", "Gemäß dieser Studie schließen wir"),
)


def write_corpus(labels, path="corpus.csv"):
    chance = random.Random(0)
    words = ["".join(chance.choices("abdegiklmnoptu", k=7)) for _ in range(2000)]
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["document", "text", "label"])
        for row in range(120):
            text = " ".join([chance.choice(CUES[row % 2]), *chance.sample(words, 8)])
            writer.writerow([f"d{row // 6}", f"{text}.", labels[row % 2]])
    return path


@pytest.mark.parametrize("command", [("evaluate", "c@1", "--corpus"), ("crossval", "--folds", 2)])
def test_a_label_in_a_table_header_stays_text(cuebook, command):
    cuebook("run", write_corpus(["a\x1b[31m", "b"]), "--name", "c", "--folds", 2)
    shown = cuebook(*command, "c").out
    assert "a\\x1b[31m" in shown
    assert "\x1b" not in shown


def test_mined_patterns_keep_their_sharp_s(cuebook):
    cuebook("corpus", "add", "c", write_corpus("ab"), "--language", "de")
    cuebook("acquire", "c", "--into", "cues")
    patterns = [each["pattern"] for each in cuebook.json("phrase", "list", "cues")]
    assert any("ließ" in pattern for pattern in patterns)
    assert any("gemäß" in pattern or "schließen" in pattern for pattern in patterns)
    assert not [pattern for pattern in patterns if "ss" in pattern]


def test_a_withdrawal_is_logged_in_one_order_on_both_databases(cuebook, postgres_url):
    logged = []
    for db in (("--db", "cuebook.db"), ("--db", postgres_url)):
        cuebook(*db, "corpus", "add", "c", write_corpus("ab"))
        cuebook(*db, "acquire", "c", "--into", "cues", "--method", "frequency")
        logged.append(cuebook.json(*db, "runs", "withdraw", 1)["changes"])
    assert len(logged[0]) > 10
    assert logged[0] == logged[1]


def test_a_proposal_keeps_its_members_sharp_s():
    members = ["dieser arbeit schließen wir", "dieser studie schließen wir"]
    assert _cover(members, {}, "de") == "dieser (arbeit|studie) schließen wir"


def test_a_review_sheet_on_standard_output_stays_text(cuebook):
    cuebook("corpus", "add", "c", write_corpus(["a\x1b[31m", "b"]))
    cuebook("acquire", "c", "--into", "cues")
    assert "a\\x1b[31m" in cuebook("review", "cues").out


@pytest.mark.parametrize("closed", [None, 0, 1, 2])
def test_data_is_utf_8_whichever_stream_is_closed(tmp_path, closed):
    done = subprocess.run(
        [sys.executable, "-m", "cuebook.cli", "cluster", "-"],
        input="σκοπός της\n".encode(),
        capture_output=True,
        cwd=tmp_path,
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
        preexec_fn=None if closed is None else lambda: os.close(closed),
        check=False,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.decode().strip() == ("" if closed in (0, 1) else "σκοπός της")
