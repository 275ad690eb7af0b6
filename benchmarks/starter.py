"""What the model-written phrases add to the starter, in fields that it was not trained on.

    python benchmarks/starter.py [FOLDER]

FOLDER (default ../shared/corpora) holds az/, csabstruct/ and nicta/. Both models are trained on az
alone, in the same way. Every sentence of the other two that has one of the seven roles is scored.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.model import Model
from cuebook.classifier.scoring.held_out import check_held_out
from cuebook.classifier.scoring.intervals import ratio_interval
from cuebook.classifier.scoring.measures import confusion_matrix, macro_f1
from cuebook.classifier.starter import train_starter
from cuebook.corpus.importing import import_corpus
from cuebook.corpus.labels.schemes import ZERO
from cuebook.lexicon.starter import starter_snapshot


def hits(model: Model, prepared: PreparedCorpus) -> tuple[dict[str, np.ndarray], float]:
    """Whether each sentence counts for each measure, and the macro-F1 of the roles."""
    predicted = model.predict(prepared)
    classed = np.array([phrase.class_ != ZERO for phrase in model.snapshot.phrases], float)
    role = predicted.roles.argmax(axis=1)
    measures = {
        "any phrase": predicted.matches.sum(axis=1) > 0,
        "phrase with a role": predicted.matches @ classed > 0,
        "right role": prepared.labels.has_role[np.arange(len(role)), role],
    }
    return measures, macro_f1(confusion_matrix(prepared.labels, role))


def main(folder: Path) -> int:
    whole = starter_snapshot()
    mined = replace(whole, phrases=tuple(p for p in whole.phrases if p.origin == "mined"))
    az = import_corpus("az", [folder / "az"], split="train").corpus
    models = [train_starter(snapshot, az) for snapshot in (mined, whole)]
    met = True
    for name in ("csabstruct", "nicta"):
        prepared = PreparedCorpus.of(import_corpus(name, [folder / name], scheme=name).corpus)
        check_held_out(prepared.fingerprints, whole.seen, whole.ref, allow_seen=False)
        labels = prepared.labels
        totals = labels.by_document(labels.labelled.astype(float))
        commonest = labels.has_role.sum(axis=0).max() / totals.sum()
        print(f"{name}: {totals.sum():,.0f} sentences; the commonest role has {commonest:.1%}")
        print(f"  {'':20}{'mined':>6}{'all':>7}  gain (95%)")
        (before, f1_before), (after, f1_after) = (hits(model, prepared) for model in models)
        for measure in before:
            old, new = (
                labels.by_document(1.0 * h[measure] * labels.labelled) for h in (before, after)
            )
            low, high = ratio_interval(new - old, totals)
            first, second = old.sum() / totals.sum(), new.sum() / totals.sum()
            print(
                f"  {measure:20}{100 * first:6.1f}{100 * second:7.1f}  "
                f"{100 * (second - first):+.1f} ({100 * low:+.1f} to {100 * high:+.1f})"
            )
            met &= low > 0
        print(f"  {'macro-F1':20}{100 * f1_before:6.1f}{100 * f1_after:7.1f}")
    return 0 if met else 1


if __name__ == "__main__":
    default = Path(__file__).resolve().parents[2] / "shared" / "corpora"
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else default))
