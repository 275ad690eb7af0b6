"""The starter's extracts against the authors' abstracts.

    python benchmarks/extracts.py [FOLDER]

FOLDER (default ../shared/documents) holds jats/ and tei/. Each abstract is withheld from the model.
ROUGE-N F (Lin 2004) is taken over lower-case runs of letters and digits, without stemming.
"""

import re
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from cuebook.classifier.scoring.intervals import ratio_interval
from cuebook.classifier.summaries.annotation import read_paper
from cuebook.classifier.summaries.extracts import extract

SENTENCES = 5


def rouge(text: str, reference: str, n: int) -> float:
    words = (re.findall(r"[a-z0-9]+", each.lower()) for each in (text, reference))
    ours, theirs = (Counter(zip(*(w[i:] for i in range(n)), strict=False)) for w in words)
    return 2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)


def beats_the_lead(paths: list[Path]) -> bool:
    print(f"{'paper':22} {'extract R1':>10} {'R2':>5} {'first five R1':>14} {'R2':>5}")
    rows = []
    for path in paths:
        paper = read_paper(path)
        reference = " ".join(sentence.text for sentence in paper.abstract)
        ours = extract(replace(paper, abstract=()), SENTENCES).text
        lead = " ".join(sentence.text for sentence in paper.sentences[:SENTENCES])
        rows.append([100 * rouge(text, reference, n) for text in (ours, lead) for n in (1, 2)])
    scores = np.array(rows)
    for name, row in (
        *zip((p.name[:22] for p in paths), rows, strict=True),
        ("mean", scores.mean(0)),
    ):
        print(f"{name:22} {row[0]:10.1f} {row[1]:5.1f} {row[2]:14.1f} {row[3]:5.1f}")
    gains = scores[:, :2] - scores[:, 2:]
    for n, gain in enumerate(gains.T, 1):
        low, high = ratio_interval(gain, np.ones(len(gain)))
        print(
            f"ROUGE-{n} gain {gain.mean():+.1f} (95%: {low:+.1f} to {high:+.1f}), "
            f"ahead on {(gain > 0).sum()} of {len(gain)}"
        )
    return bool((gains.mean(axis=0) > 0).all())


def main(folder: Path) -> int:
    papers = sorted([*folder.glob("jats/*"), *folder.glob("tei/*")])
    if not papers:
        sys.exit(f"{folder}: needs papers in jats/ or tei/")
    return 0 if beats_the_lead(papers) else 1


if __name__ == "__main__":
    default = Path(__file__).resolve().parents[2] / "shared" / "documents"
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else default))
