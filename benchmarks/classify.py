"""Classifying, beside a scikit-learn pipeline of TF-IDF and logistic regression.

Both learn from the training split of CSAbstruct, and give role probabilities for the raw sentences
of the corpora of abstracts. The pipeline uses words and word pairs. `classify` also finds the
phrases of each sentence, checks each document's language, and makes an object for each sentence.

In Python, each side runs in one process, on text in memory. It labels every other document first,
so that what it loads only once is loaded, and is timed on the rest. As whole programs, each starts,
loads its model, reads a folder with one abstract in each file, and writes JSON Lines.
"""

import pickle
import shutil
from collections import deque
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from measuring import Bench, Clock, Cost, Row

from cuebook.corpus import Corpus, import_corpus

_TRAINING = "csabstruct"
_ABSTRACTS = (_TRAINING, "nicta", "trial-abstracts")
_FEW_FILES, _MANY_FILES = 2_000, 20_000

_PEER_PROGRAM = """
import json, pickle, sys
from pathlib import Path

pipeline = pickle.loads(Path(sys.argv[1]).read_bytes())
roles, paths = pipeline.classes_.tolist(), sorted(Path(sys.argv[2]).iterdir())
for start in range(0, len(paths), 1000):
    rows = [(p, s) for p in paths[start : start + 1000] for s in p.read_text("utf-8").split("\\n")]
    shares = pipeline.predict_proba([text for _, text in rows]).round(4).tolist()
    for (path, text), row in zip(rows, shares):
        role = roles[row.index(max(row))]
        record = {"file": str(path), "text": text, "role": role, "roles": dict(zip(roles, row))}
        sys.stdout.write(json.dumps(record) + "\\n")
"""

Texts = list[list[str]]


def rows(bench: Bench) -> Iterator[Row]:
    if not (bench.corpora / _TRAINING).is_dir():
        yield Row("Classifying", None, f"skipped: there is no {_TRAINING}")
        return
    shutil.rmtree(folder := bench.scratch / "classify", ignore_errors=True)
    folder.mkdir()
    sources = [bench.corpora / name for name in _ABSTRACTS if (bench.corpora / name).is_dir()]
    corpora = [import_corpus(source.name, [source]).corpus for source in sources]
    texts = [[s.text for s in d.sentences] for corpus in corpora for d in corpus.documents]
    pipeline, model = _trained_pipeline(corpora[0], folder), _trained_model(bench, folder)

    timed = sum(map(len, texts[1::2]))
    peer = bench.function(_pipeline_predicts, pipeline, texts)
    yield Row("scikit-learn TF-IDF pipeline, in Python", peer, _rate(timed, peer))
    yield _beside("`classify` in Python", bench.function(_classifies, model, texts), peer, timed)
    starter = bench.function(_classifies, None, texts)
    yield Row("The same with the starter model", starter, _rate(timed, starter))

    few, many = (_write_files(texts, count, folder) for count in (_FEW_FILES, _MANY_FILES))
    flags = ("--lines", "--jsonl", "--model", model)
    peer = bench.program("-c", _PEER_PROGRAM, pipeline, many)
    sentences = peer.answer.count("\n")
    yield Row(f"The pipeline as a program, on {_MANY_FILES:,} files", peer, _rate(sentences, peer))
    large = bench.command("classify", many, *flags)
    if large.answer.count("\n") != sentences:
        raise SystemExit("`classify` and the pipeline did not label the same number of sentences")
    yield _beside("`classify --jsonl` on the same files", large, peer, sentences)
    small, large = (bench.command("classify", each, *flags, "--workers", 1) for each in (few, many))
    yield Row("The same with `--workers 1`", large, _rate(sentences, large))
    growth = large.megabytes / small.megabytes
    result = f"ten times the files take {growth:.2f}× the memory"
    yield Row(f"The same on {_FEW_FILES:,} files", small, result, "no growth", growth < 1.15)


def _rate(sentences: int, cost: Cost) -> str:
    return f"{round(sentences / cost.seconds, -2):,.0f} sentences a second"


def _beside(job: str, ours: Cost, peer: Cost, sentences: int) -> Row:
    ratio = peer.seconds / ours.seconds
    return Row(job, ours, f"{_rate(sentences, ours)}, {ratio:.2f}× as many", "as many", ratio >= 1)


def _trained_pipeline(corpus: Corpus, folder: Path) -> Path:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import SGDClassifier
    from sklearn.pipeline import make_pipeline

    labelled = [s for d in corpus.part("train").documents for s in d.sentences if s.roles]
    regression = SGDClassifier(loss="log_loss", random_state=0)
    pipeline = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), regression)
    pipeline.fit([s.text for s in labelled], [s.roles[0] for s in labelled])
    (path := folder / "pipeline.pickle").write_bytes(pickle.dumps(pipeline))
    return path


def _trained_model(bench: Bench, folder: Path) -> Path:
    path = folder / "cues.model"
    for arguments in (
        ["corpus", "add", "corpus", bench.corpora / _TRAINING],
        ["acquire", "corpus", "--into", "cues", "--accept"],
        ["snapshot", "create", "cues"],
        ["train", "cues@1", "--corpus", "corpus", "--name", "model"],
        ["model", "export", "model", path],
    ):
        bench.output("--db", folder / "cuebook.db", *arguments)
    return path


def _pipeline_predicts(clock: Clock, path: Path, texts: Texts) -> None:
    pipeline = pickle.loads(path.read_bytes())
    first, rest = ([text for each in texts[half::2] for text in each] for half in (0, 1))
    pipeline.predict_proba(first)
    with clock.running():
        pipeline.predict_proba(rest)


def _classifies(clock: Clock, path: Path | None, texts: Texts) -> None:
    from cuebook.workflows import classify, load_model

    model = load_model(path) if path else None
    deque(classify(texts[0::2], model), maxlen=0)
    with clock.running():
        deque(classify(texts[1::2], model), maxlen=0)


def _write_files(texts: Texts, count: int, parent: Path) -> Path:
    (folder := parent / str(count)).mkdir()
    for number, sentences in enumerate(islice(cycle(texts), count)):
        lines = (" ".join(sentence.split()) for sentence in sentences)
        (folder / f"{number}.txt").write_text("\n".join(lines), "utf-8")
    return folder
