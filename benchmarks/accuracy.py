"""The accuracy tables of docs/results.md, with TF-IDF logistic regression as the peer.

python benchmarks/accuracy.py corpora [az] [zones] [domains] [languages] [release]
"""

import csv
import sys
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from tables import table

from cuebook.acquisition import Settings, acquire, snapshot_of
from cuebook.acquisition.released.pipeline import acquire_as_released
from cuebook.classifier import Options, evaluate, train
from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.folds import document_folds, map_folds
from cuebook.classifier.scoring.measures import Evaluation, confusion_matrix, macro_f1, measure
from cuebook.classifier.scoring.outcomes import Outcomes
from cuebook.corpus import Corpus, ReadOptions, import_corpus
from cuebook.lexicon.word_classes import default_word_classes

SEEDS = (0, 1, 2)
# Each row: its options, and whether the lexicon is used.
SYSTEMS = {
    "`linear`": (Options(), True),
    "`linear`, empty lexicon": (Options(), False),
    "`linear --abstract`": (Options(abstract=True), True),
    "`bayes`": (Options("bayes"), True),
    "`bayes`, empty lexicon": (Options("bayes"), False),
    "Quality alone; class alone": (Options("bayes", ["quality"], ["rhetorics"]), True),
}


def averaged(rates: list[float]) -> str:
    return f"{100 * np.mean(rates):.1f} ({', '.join(f'{100 * rate:.1f}' for rate in rates)})"


def cross_validated(
    corpus: Corpus, systems: dict[str, tuple[Options, bool]]
) -> dict[str, list[Evaluation]]:
    """What `crossval` gives for each system and seed, with one acquisition a fold for all."""
    prepared = PreparedCorpus.of(corpus)
    found: dict[str, list[Evaluation]] = {name: [] for name in systems}

    def score(training: PreparedCorpus, held_out: PreparedCorpus) -> dict[str, Outcomes]:
        whole = snapshot_of(acquire(training.source))
        empty = replace(whole, phrases=())
        return {
            name: Outcomes.of(train(whole if with_phrases else empty, training, options), held_out)
            for name, (options, with_phrases) in systems.items()
        }

    for seed in SEEDS:
        folds = document_folds(prepared.fingerprints, folds=10, seed=seed)
        outcomes = map_folds(score, prepared, folds)
        for name in systems:
            found[name].append(measure(Outcomes.joined([each[name] for each in outcomes])))
    return found


def az(corpora: Path) -> None:
    found = cross_validated(import_corpus("az", [corpora / "az"]).corpus, SYSTEMS)
    first = found["`linear`"][0]
    baselines = (first.extraction.baseline, first.roles.baseline)
    rows = [["First sentences; commonest role", *(f"{100 * rate:.1f}" for rate in baselines)]]
    for name, each in found.items():
        extraction, roles = [e.extraction.score for e in each], [e.roles.accuracy for e in each]
        rows.append([name, averaged(extraction), averaged(roles)])
    table(["System", "Extraction", "Roles"], rows)
    table(
        ["Quality of a held-out sentence", *(str(each.quality) for each in first.qualities)],
        [
            ["Sentences", *(f"{each.sentences:,}" for each in first.qualities)],
            ["Gold, %", *(f"{100 * each.share:.1f}" for each in first.qualities)],
        ],
    )


def zones(corpora: Path) -> None:
    corpus = import_corpus("az", [corpora / "az"], ReadOptions(labels="az")).corpus
    found = [e.roles for e in cross_validated(corpus, {"": (Options(), True)})[""]]
    measures = [averaged([getattr(e, n) for e in found]) for n in ("accuracy", "macro_f1", "kappa")]
    table(["System", "Accuracy", "Macro-F1", "Kappa × 100"], [["`linear`", *measures]])


def tf_idf(training: PreparedCorpus, held_out: PreparedCorpus) -> tuple[float, float]:
    return rates(tf_idf_confusion(training, held_out))


def rates(confusion: np.ndarray) -> tuple[float, float]:
    return confusion.trace() / confusion.sum(), macro_f1(confusion)


def tf_idf_confusion(training: PreparedCorpus, held_out: PreparedCorpus) -> np.ndarray:
    """Words and word pairs, and a sentence's tenth of its document and place at either end."""
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)

    def features(prepared: PreparedCorpus, vectorise) -> sparse.csr_matrix:
        texts = [s.text for document in prepared.corpus.documents for s in document.sentences]
        place = prepared.layout.in_document
        position = [np.eye(10)[(place.share * 10).astype(int)], place.before == 0, place.after == 0]
        return sparse.hstack([vectorise(texts), np.column_stack(position)], format="csr")

    labels = training.labels
    design = features(training, words.fit_transform)[labels.labelled]
    model = LogisticRegression(C=4, max_iter=500).fit(
        design, labels.has_role[labels.labelled].argmax(1)
    )
    guessed = model.predict(features(held_out, words.transform))
    return confusion_matrix(held_out.labels, guessed)


def split(corpora: Path, name: str) -> tuple[PreparedCorpus, PreparedCorpus]:
    corpus = import_corpus(name, [corpora / name]).corpus
    if name in ("legal-india", "art"):
        by_name = {document.name: document for document in corpus.documents}
        stems = [path.stem for path in sorted((corpora / name).rglob("*")) if path.is_file()]
        in_order = [by_name[stem] for stem in dict.fromkeys(stems) if stem in by_name]
        assert len(in_order) == len(by_name)
        corpus = corpus.with_documents(
            replace(d, split="train" if i % 5 else "test") for i, d in enumerate(in_order)
        )
    return (
        PreparedCorpus.of(corpus.part("train")),
        PreparedCorpus.of(corpus.part("test")),
    )


def domains(corpora: Path) -> None:
    rows = []
    for name in ("csabstruct", "nicta", "legal-india", "art"):
        training, held_out = split(corpora, name)
        snapshot = snapshot_of(acquire(training.source))
        ours, bare = (
            evaluate(train(each, training), held_out).roles
            for each in (snapshot, replace(snapshot, phrases=()))
        )
        pairs = [tf_idf(training, held_out), *((r.accuracy, r.macro_f1) for r in (bare, ours))]
        rows.append(
            [
                f"`{name}`",
                f"{held_out.labels.documents:,}",
                *(f"{100 * accuracy:.1f} / {100 * f1:.1f}" for accuracy, f1 in pairs),
                f"{100 * ours.low:.1f} to {100 * ours.high:.1f}",
            ]
        )
    headers = ["TF-IDF and position", "Empty lexicon", "Cuebook", "Interval of accuracy"]
    table(["Corpus", "Test documents", *headers], rows)


def judgments(corpora: Path, name: str, language: str) -> PreparedCorpus:
    """The reader keeps the order of the rows, which must be the one that `Ordering` gives."""
    path, last = corpora / name / "sentences.csv", dict[str, int]()
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            assert int(row["Ordering"]) > last.get(row["Document"], -1)
            last[row["Document"]] = int(row["Ordering"])
    options = ReadOptions(language=language, label_column="Type")
    return PreparedCorpus.of(import_corpus(name, [path], options).corpus)


def languages(corpora: Path) -> None:
    """Five folds of documents, with the right language and with English left as the default."""

    def score(training: PreparedCorpus, held_out: PreparedCorpus) -> tuple[Outcomes, Outcomes]:
        whole = snapshot_of(acquire(training.source))
        snapshots = (replace(whole, phrases=(), entries=()), whole)
        return tuple(Outcomes.of(train(each, training), held_out) for each in snapshots)

    rows = []
    for language in ("fr", "it"):
        name = f"judgments-{language}"
        right, wrong = (judgments(corpora, name, each) for each in (language, "en"))
        folds = document_folds(right.fingerprints, folds=5, seed=0)
        bare, ours, _, forgotten = (
            measure(Outcomes.joined(outcomes)).roles
            for prepared in (right, wrong)
            for outcomes in zip(*map_folds(score, prepared, folds), strict=True)
        )
        peer = rates(sum(map_folds(tf_idf_confusion, right, folds)))
        pairs = [peer, *((r.accuracy, r.macro_f1) for r in (bare, forgotten, ours))]
        rows.append(
            [
                f"`{name}`",
                f"{len(right.shard.tokens):,}",
                *(f"{100 * accuracy:.1f} / {100 * f1:.1f}" for accuracy, f1 in pairs),
                f"{100 * ours.low:.1f} to {100 * ours.high:.1f}",
            ]
        )
    headers = ["TF-IDF and position", "Empty lexicon", "Read as English", "Cuebook"]
    table(["Corpus", "Sentences", *headers, "Interval of accuracy"], rows)


def release(corpora: Path) -> None:
    """Today's acquisition beside that of release 0.1.0, under the same classifier."""
    algorithms = (acquire_as_released, acquire)
    papers = PreparedCorpus.of(import_corpus("az", [corpora / "az"]).corpus)
    folds = document_folds(papers.fingerprints, folds=10, seed=0)
    splits = {"az": [(papers.select(f.training), papers.select(f.held_out)) for f in folds]}
    splits |= {n: [split(corpora, n)] for n in ("csabstruct", "nicta", "legal-india", "art")}
    rows = []
    for (name, pairs), algorithm in product(splits.items(), algorithms):
        runs = [algorithm(part.source, Settings(), default_word_classes("en")) for part, _ in pairs]
        outcomes = [
            Outcomes.of(train(snapshot_of(run), training), held_out)
            for run, (training, held_out) in zip(runs, pairs, strict=True)
        ]
        found = measure(Outcomes.joined(outcomes))
        rows.append(
            [
                f"`{name}`, {'now' if algorithm is acquire else 'release'}",
                f"{100 * found.extraction.score:.1f}" if found.extraction else "",
                f"{100 * found.roles.accuracy:.1f} / {100 * found.roles.macro_f1:.1f}",
                f"{np.mean([len(run.candidates) for run in runs]):,.0f}",
            ]
        )
    table(["Corpus", "Extraction", "Roles", "Phrases"], rows)


if __name__ == "__main__":
    parts = {
        "az": az,
        "zones": zones,
        "domains": domains,
        "languages": languages,
        "release": release,
    }
    for part in sys.argv[2:] or parts:
        parts[part](Path(sys.argv[1]))
