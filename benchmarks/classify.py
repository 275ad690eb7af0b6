"""The speed and memory of classifying, beside a scikit-learn TF-IDF pipeline.

    python benchmarks/classify.py [FOLDER]

FOLDER (default ../shared/corpora/csabstruct) holds a corpus with train and test files. Both
classifiers learn from the training split, and label all its sentences, which are already in memory.
Rates are by CPU time. Peak memory is that of `cuebook classify` on folders of one-abstract files.
"""

import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import SGDClassifier
from sklearn.pipeline import make_pipeline

from cuebook.classifier import Model
from cuebook.corpus import Corpus, import_corpus
from cuebook.workflows.classifying import classify
from cuebook.workflows.model_export import load_model

FILES = (1000, 4000)


def compare_speed(corpus: Corpus, model: Model) -> None:
    labelled = [s for d in corpus.part("train").documents for s in d.sentences if s.roles]
    peer = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), SGDClassifier(loss="log_loss"))
    peer.fit([s.text for s in labelled], [s.roles[0] for s in labelled])
    texts = [s.text for document in corpus.documents for s in document.sentences]
    runs: dict[str, Callable[[], object]] = {
        "TF-IDF of words and pairs": lambda: peer.predict_proba(texts),
        "Model.predict": lambda: model.predict(corpus),
        "classify, with phrases": lambda: deque(classify(corpus.documents, model), 0),
    }
    for name, run in runs.items():
        started = time.process_time()
        run()
        print(f"{name}: {len(texts) / (time.process_time() - started):,.0f} sentences a second")


def measure_memory(corpus: Corpus, model: Path, folder: Path) -> None:
    for count in FILES:
        files = folder / str(count)
        files.mkdir()
        for number, document in enumerate(islice(cycle(corpus.documents), count)):
            lines = "\n".join(sentence.text for sentence in document.sentences)
            (files / f"{number}.txt").write_text(lines, "utf-8")
        command = [sys.executable, "-c", _PEAK, "classify", files, "--lines", "--jsonl"]
        done = subprocess.run(
            [*command, "--model", model], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        done.check_returncode()
        print(f"{count:,} files: {int(done.stderr.split()[-2]) // 1024} MB at the peak")


# A child's own count of its peak starts from its parent's, so Linux is asked instead.
_PEAK = (
    "import atexit, sys; from cuebook.cli.main import main;"
    "peak = lambda: [x for x in open('/proc/self/status') if 'VmHWM' in x][0];"
    "atexit.register(lambda: print(peak(), file=sys.stderr)); main()"
)


def main(source: Path) -> None:
    corpus = import_corpus("corpus", [source]).corpus
    with TemporaryDirectory() as name:
        folder, file = Path(name), Path(name, "corpus.model")
        for arguments in (
            ["corpus", "add", "corpus", source],
            ["acquire", "corpus", "--into", "cues", "--accept"],
            ["snapshot", "create", "cues"],
            ["train", "cues@1", "--corpus", "corpus", "--name", "model"],
            ["model", "export", "model", file],
        ):
            command = [sys.executable, "-m", "cuebook.cli", "--db", folder / "cuebook.db"]
            subprocess.run([*command, *arguments], check=True, capture_output=True)
        compare_speed(corpus, load_model(file))
        measure_memory(corpus, file, folder)


if __name__ == "__main__":
    default = Path(__file__).resolve().parents[2] / "shared" / "corpora" / "csabstruct"
    main(Path(sys.argv[1]) if sys.argv[1:] else default)
