"""What fuzzy matching recovers in OCR text, and what it adds to clean text.

    python benchmarks/fuzzy_matching.py corpora/az OCR_TEXT_FOLDER [--list]

The phrases are the runs of two to five words that stand in five or more of the papers that have no
OCR copy. A match in a clean paper counts as found if its OCR copy has as many of that phrase.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.labels.schemes import default_scheme
from cuebook.corpus.readers.formats import ReadOptions
from cuebook.corpus.readers.labelled.scixml import SCIXML
from cuebook.corpus.text.tokens import tokenize
from cuebook.lexicon.matching.find import Occurrence, spot_phrases
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.snapshots import Snapshot


def clean_text(path: Path) -> str:
    [paper] = SCIXML.read(path, ReadOptions(), Repairs())
    return "\n\n".join(sentence.text for sentence in (*paper.abstract, *paper.sentences))


def common_phrases(texts: list[str]) -> Snapshot:
    papers = Counter[tuple[str, ...]]()
    for text in texts:
        words = [token.text for token in tokenize(text)]
        papers.update({tuple(words[i : i + n]) for n in range(2, 6) for i in range(len(words) - n)})
    runs = (run for run, count in papers.items() if count >= 5 and all(map(str.isalpha, run)))
    phrases = tuple(Phrase(" ".join(run)) for run in sorted(runs))
    return Snapshot("common", 0, phrases, {}, default_scheme())


def tally(found: list[Occurrence]) -> Counter[str]:
    return Counter(each.phrase.pattern for each in found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clean", type=Path)
    parser.add_argument("ocr", type=Path)
    parser.add_argument("--list", action="store_true", help="print the doubtful matches")
    options = parser.parse_args()
    clean = {path.stem: clean_text(path) for path in sorted(options.clean.iterdir())}
    scans = {path.stem: path.read_text("utf-8", "replace") for path in options.ocr.iterdir()}
    snapshot = common_phrases([text for name, text in clean.items() if name not in scans])

    totals, doubtful = Counter[str](), []
    for name, scan in sorted(scans.items()):
        truth = tally(spot_phrases(snapshot, clean[name], overlapping=True))
        exact = spot_phrases(snapshot, scan, overlapping=True)
        fuzzy = spot_phrases(snapshot, scan, overlapping=True, fuzzy=True)
        totals["in the clean papers"] += truth.total()
        totals["found exactly"] += (truth & tally(exact)).total()
        totals["found with --fuzzy"] += (truth & tally(fuzzy)).total()
        mended = [each for each in fuzzy if each.read_as]
        totals["mended matches"] += len(mended)
        doubtful += [each for each in mended if each.phrase.pattern not in truth]
    totals["mended, and not in the clean paper"] = len(doubtful)

    text = "\n\n".join(clean.values())
    start = time.process_time()
    found = spot_phrases(snapshot, text, overlapping=True, fuzzy=True)
    seconds = time.process_time() - start
    mended = [each for each in found if each.read_as]
    totals["matches in all clean papers"] = len(found)
    totals["mended among them"] = len(mended)
    print(f"{len(snapshot.phrases):,} phrases; {len(text.split()):,} words in {seconds:.1f} s")
    for label, count in totals.items():
        print(f"{count:>8,}  {label}")
    if options.list:
        for each in (*doubtful, *mended):
            print(f"{each.text!r} -> {each.read_as}")


if __name__ == "__main__":
    main()
