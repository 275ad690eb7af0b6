"""Record what this release stores, for every later release to open. Run it once per release:

    python tests/releases/record.py

It writes a new folder named after the version. Never change one that has been released.
"""

import json
import os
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
    "snapshot create cues",
    "lexicon fork cues@2 draft",
    "train cues@2 --corpus papers --name linear",
    "train cues@2 --corpus papers --name bayes --classifier bayes",
    "evaluate cues@2 --corpus papers",
    "snapshot export cues@2 cues.bundle",
    "model export linear linear.model",
]
# A later release must answer each with at least these keys and values.
QUESTIONS = [
    "corpus list",
    "lexicon list",
    "phrase list cues",
    "word-class list cues",
    "clusters list cues",
    "snapshot list",
    "runs list",
    "model list",
    "log cues",
    "evaluate cues@2 --corpus papers --model linear",
    "evaluate cues@2 --corpus papers --model bayes",
]


def cuebook(folder: Path, line: str) -> str:
    command = [sys.executable, "-m", "cuebook.cli", "--db", "store.db", *line.split()]
    env = {**os.environ, "CUEBOOK_USER": "tests"}
    return subprocess.check_output(command, cwd=folder, env=env, text=True)


def record(target: Path) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "papers").mkdir()
        for paper in sorted(SAMPLE.glob("*.xml"))[:10]:
            shutil.copy(paper, folder / "papers")
        for line in COMMANDS:
            cuebook(folder, line)
        target.mkdir()
        dump_sqlite(folder / "store.db", target / "store.sql")
        for name in ("cues.bundle", "linear.model"):
            shutil.copy(folder / name, target)
        answers = {line: json.loads(cuebook(folder, f"{line} --json")) for line in QUESTIONS}
    lines = (
        f"{json.dumps(question)}: {json.dumps(answer)}" for question, answer in answers.items()
    )
    (target / "answers.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    record(HERE / version("cuebook"))
