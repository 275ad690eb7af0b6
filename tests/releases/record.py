"""Record what this release stores, for every later release to open. Run it once per release:

    python tests/releases/record.py

It writes a new folder named after the version. Never change one that has been released.
"""

import csv
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from support.dumps import dump_sqlite  # noqa: E402
from support.samples import SAMPLE  # noqa: E402

COMMANDS = [
    "corpus add papers papers --holdout 0.3",
    "acquire papers --into cues --max-phrases 30 --accept",
    "snapshot create cues --tag mined",
    "phrase add cues little --quality 1 --class PU/PR-BACK",
    "phrase add cues (thanks|grateful) --quality -1 --class ZERO",
    "phrase reject cues little",
    "word-class add cues GRANT ~grant ~award",
    "phrase add cues slip --quality 0 --class ZERO",
    "undo cues",
    "phrase add cues 'to our knowledge' --quality 2 --class PU/PR",
    "phrase add cues 'as far as we know' --quality 2 --class PU/PR",
    "clusters merge cues 'to our knowledge' 'as far as we know'",
    "phrase edit cues 'to our knowledge' --headword 'to the best of our knowledge' --function gap",
    "snapshot create cues",
    "lexicon fork cues@2 draft",
    "train cues@2 --corpus papers --name linear",
    "train cues@2 --corpus papers --name bayes --classifier bayes",
    "evaluate cues@2 --corpus papers",
    "snapshot export cues@2 cues.bundle",
    "model export linear linear.model",
    "corpus export papers papers.jsonl",
    "corpus shard shards papers --holdout 0.3",
    "corpus add notes notes.txt --split train",
    "label notes --roles Aim,Result --phrase 'we show' --as Result",
    "label notes --limit 2 --export sheet.csv",
    "lexicon create chinese --language zh",
    "phrase add chinese 本文提出 --quality 3 --class SOLU",
    "snapshot create chinese",
]
NOTES = "Eels climb weirs by night. We set out to count them. We show that light deters them.\n"
FILES = ("cues.bundle", "linear.model", "papers.jsonl")
# A later release must answer each with at least these keys and values.
QUESTIONS = [
    "corpus list",
    "lexicon list",
    "phrase list cues",
    "phrase list cues --entries",
    "word-class list cues",
    "clusters list cues",
    "snapshot list",
    "runs list",
    "model list",
    "log cues",
    "corpus show notes",
    "phrasebook cues@2 --no-examples",
    "snapshot show chinese@1 --phrases",
    "evaluate cues@2 --corpus papers --model linear",
    "evaluate cues@2 --corpus papers --model bayes",
]


def cuebook(folder: Path, line: str) -> str:
    command = [sys.executable, "-m", "cuebook.cli", "--db", "store.db", *shlex.split(line)]
    env = {**os.environ, "CUEBOOK_USER": "tests"}
    return subprocess.check_output(command, cwd=folder, env=env, text=True)


def fill_in(sheet: Path, label: str) -> None:
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = [{**row, "label": label} for row in csv.DictReader(file)]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def record(target: Path) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "papers").mkdir()
        for paper in sorted(SAMPLE.glob("*.xml"))[:10]:
            shutil.copy(paper, folder / "papers")
        (folder / "notes.txt").write_text(NOTES, encoding="utf-8")
        for line in COMMANDS:
            cuebook(folder, line)
        fill_in(folder / "sheet.csv", "Aim")
        cuebook(folder, "label notes --import sheet.csv")
        target.mkdir()
        dump_sqlite(folder / "store.db", target / "store.sql")
        for name in FILES:
            shutil.copy(folder / name, target)
        shutil.copytree(folder / "shards", target / "shards")
        answers = {line: json.loads(cuebook(folder, f"{line} --json")) for line in QUESTIONS}
    lines = (
        f"{json.dumps(question)}: {json.dumps(answer)}" for question, answer in answers.items()
    )
    (target / "answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    record(HERE / version("cuebook"))
