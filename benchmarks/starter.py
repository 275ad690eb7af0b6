"""The tables of docs/results.md on the starter.

    python benchmarks/starter.py FOLDER [fields] [layouts] [rouge] [left-out] [az]

FOLDER holds the corpora of docs/starter.md, and `nicta` and `art`. The last two parts rebuild the
starter without some of its documents, and take several minutes.
"""

import runpy
import sys
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from extracts import rouge
from tables import table

from cuebook.acquisition import acquire, snapshot_of
from cuebook.classifier import Model, evaluate, train
from cuebook.classifier.features.structure import stripped
from cuebook.classifier.scoring.intervals import ratio_interval
from cuebook.classifier.starter import starter_model
from cuebook.classifier.summaries.extracts import extract
from cuebook.corpus import import_corpus
from cuebook.corpus.alignment import align_corpus
from cuebook.corpus.documents import Corpus
from cuebook.corpus.fingerprints import find_copies, fingerprint
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.labels.arrays import Labels
from cuebook.corpus.labels.mapping import with_roles
from cuebook.corpus.labels.scheme_files import SchemeFile, load_scheme
from cuebook.corpus.labels.schemes import default_scheme

REBUILD = runpy.run_path(str(Path(__file__).resolve().parents[1] / "data/starter/rebuild.py"))
COARSE = (("BACK", "RWRK"), ("TOPI", "PU/PR"), ("SOLU",), ("RESU",), ("CO/CL",))
# Roles by coarse roles.
MERGED = np.array([[role in each for each in COARSE] for role in default_scheme().roles], float)
# The labels that are right under either of two roles. The others follow the shipped mappings.
EITHER = {
    "nicta": {"outcome": ("RESU", "CO/CL")},
    "art": {"Mot": ("BACK", "PU/PR"), "Hyp": ("PU/PR", "CO/CL")},
}
REMOVED = {
    "Nothing": (),
    "Paragraphs": ("paragraphs",),
    "Headers": ("headers",),
    "All divisions and the title": ("paragraphs", "sections", "headers", "title"),
}
# A label is common from this share of the sentences.
COMMON_LABEL = 0.15
BINS = 10


def unseen(corpus: Corpus, model: Model) -> Corpus:
    copies = find_copies([fingerprint(document) for document in corpus.documents], model.seen)
    return corpus.with_documents(d for at, d in enumerate(corpus.documents) if at not in copies)


def without(corpus: Corpus, kinds: Collection[str]) -> Corpus:
    return corpus.with_documents(stripped(document, kinds) for document in corpus.documents)


@cache
def check_corpus(folder: Path, name: str) -> Corpus:
    corpus = import_corpus(name, [folder / name], split="test").corpus
    mapping = SchemeFile(default_scheme(), load_scheme(name).labels, choices=EITHER[name])
    documents = with_roles(corpus.documents, mapping, Repairs())
    mapped = replace(corpus, documents=tuple(documents), scheme=default_scheme())
    return unseen(mapped, starter_model())


@cache
def held_out_papers(folder: Path, name: str) -> Corpus:
    papers = unseen(import_corpus(name, [folder / name]).corpus.part("test"), starter_model())
    papers = papers.with_documents(d for d in papers.documents if d.abstract and d.sentences)
    return align_corpus(papers).corpus


def commonest(corpus: Corpus) -> str:
    labels = Labels.of(corpus)
    return f"{100 * (labels.has_role @ MERGED > 0).sum(axis=0).max() / labels.labelled.sum():.1f}"


def coarse_scores(model: Model, corpus: Corpus) -> tuple[str, str]:
    """The accuracy of the likeliest role with its interval, and the expected calibration error.

    For the error, roles that a common label does not tell apart count as one.
    """
    labels, roles = Labels.of(corpus), model.predict(corpus).roles
    rows, allowed = np.arange(len(roles)), labels.has_role @ MERGED > 0
    predicted = MERGED.argmax(axis=1)[roles.argmax(axis=1)]
    right = allowed[rows, predicted]
    low, high = ratio_interval(labels.by_document(right), labels.by_document(labels.labelled))
    accuracy = f"{100 * right[labels.labelled].mean():.1f} ({100 * low:.1f} to {100 * high:.1f})"
    sets, counts = np.unique(allowed[labels.labelled], axis=0, return_counts=True)
    common = 1.0 * sets[counts >= COMMON_LABEL * counts.sum()]
    alike = (common.T @ common + np.eye(len(COARSE)) > 0)[predicted][labels.labelled]
    confidence = ((roles @ MERGED)[labels.labelled] * alike).sum(axis=1)
    return accuracy, calibration_error(confidence, (allowed[labels.labelled] & alike).any(axis=1))


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> str:
    gaps = np.bincount((confidence * BINS).astype(int), confidence - right)
    return f"{100 * np.abs(gaps).sum() / len(right):.1f}"


def fields(folder: Path) -> None:
    corpora = [check_corpus(folder, name) for name in EITHER]
    header = ["Corpus", "Commonest role", "`starter@1`", "Error", "`starter@2`", "Error"]
    rows = (
        [
            f"`{each.name}`, {len(each.documents):,} documents",
            commonest(each),
            *(score for n in (1, 2) for score in coarse_scores(starter_model(n), each)),
        ]
        for each in corpora
    )
    table(header, rows)


def layouts(folder: Path) -> None:
    model, art = starter_model(), check_corpus(folder, "art")
    art, papers = art.with_documents(art.documents[::4]), held_out_papers(folder, "trials")
    rows = (
        [
            label,
            coarse_scores(model, without(art, kinds))[0],
            f"{100 * evaluate(model, without(papers, kinds)).extraction.score:.1f}",
        ]
        for label, kinds in REMOVED.items()
    )
    table(["Removed", "Roles, every fourth paper of `art`", "Extraction, `trials`"], rows)


def rouges(folder: Path) -> None:
    def scores(papers: Corpus, model: Model) -> np.ndarray:
        texts = (extract(replace(d, abstract=()), model=model).text for d in papers.documents)
        abstracts = (" ".join(s.text for s in d.abstract) for d in papers.documents)
        pairs = zip(texts, abstracts, strict=True)
        return 100 * np.array([[rouge(*pair, n) for n in (1, 2)] for pair in pairs])

    rows = []
    for name in ("trials", "plos"):
        papers = held_out_papers(folder, name)
        before, after = (scores(papers, starter_model(number)) for number in (1, 2))
        for n, (old, new) in enumerate(zip(before.T, after.T, strict=True), 1):
            low, high = ratio_interval(new - old, np.ones(len(old)))
            gain = f"{(new - old).mean():+.1f} ({low:+.1f} to {high:+.1f})"
            label = f"`{name}`, {len(old)} papers, ROUGE-{n}"
            rows.append([label, f"{old.mean():.1f}", f"{new.mean():.1f}", gain])
        gold, found = Labels.of(papers).gold, starter_model().predict(papers).gold
        print(f"{name}: calibration error of extraction {calibration_error(found, gold)}")
    table(["Held out", "`starter@1`", "`starter@2`", "Gain"], rows)


def left_out(folder: Path) -> None:
    labelled = [corpus for corpus in REBUILD["read_corpora"](folder) if corpus.has_roles]

    def thinned(corpus: Corpus) -> Corpus:
        """Every third document of the large corpora, which keeps six builds quick."""
        ordered = sorted(corpus.documents, key=lambda document: document.name)
        return corpus.with_documents(ordered[:: 3 if len(ordered) > 1000 else 1])

    def row(corpus: Corpus) -> list[str]:
        model = REBUILD["build"]([thinned(each) for each in labelled if each is not corpus])
        first = "seen" if corpus.name == "az" else coarse_scores(starter_model(1), corpus)[0]
        return [f"`{corpus.name}`", commonest(corpus), first, *coarse_scores(model, corpus)]

    header = ["Left out", "Commonest role", "`starter@1`", "Built from the other five", "Error"]
    table(header, map(row, labelled))


def az(folder: Path) -> None:
    others = [corpus for corpus in REBUILD["read_corpora"](folder) if corpus.name != "az"]
    own = import_corpus("az", [folder / "az"]).corpus
    models = {
        "`az` alone": train(snapshot_of(acquire(own.part("train"))), own.part("train")),
        "The starter's recipe": REBUILD["build"](
            [REBUILD["read_az"](folder / "az", split=None), *others]
        ),
    }
    scores = {name: evaluate(model, own.part("test")) for name, model in models.items()}
    rows = (
        [name, f"{100 * each.extraction.score:.1f}", f"{100 * each.roles.accuracy:.1f}"]
        for name, each in scores.items()
    )
    table(["Trained without the 20 held-out papers", "Extraction", "Roles"], rows)


PARTS = {"fields": fields, "layouts": layouts, "rouge": rouges, "left-out": left_out, "az": az}

if __name__ == "__main__":
    if len(sys.argv) < 2 or set(sys.argv[2:]) - PARTS.keys():
        sys.exit(__doc__)
    for part in sys.argv[2:] or PARTS:
        PARTS[part](Path(sys.argv[1]))
