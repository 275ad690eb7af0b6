"""How much of a paper the PDF reader recovers, against GROBID's reading of the same file.

    python benchmarks/pdf_recovery.py [FOLDER]

FOLDER (default ../shared/documents) holds pdf/NAME.pdf and tei/NAME.tei.xml. A sentence of the
TEI body is recovered when some sentence from the PDF has a RapidFuzz ratio of 90 or more with it.
The peer is PDFium's own page text, cut by the same sentence splitter.
"""

import sys
import time
from pathlib import Path

import pypdfium2
from rapidfuzz import fuzz, process

from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.readers.formats import ReadOptions
from cuebook.corpus.readers.papers.pdf.reader import read_pdf
from cuebook.corpus.readers.papers.tei import read_tei
from cuebook.corpus.text.sentences import split_sentences

SIMILARITY = 90
TARGET = 0.85


def found(wanted: list[str], among: list[str]) -> float:
    matches = (
        process.extractOne(s, among, scorer=fuzz.ratio, score_cutoff=SIMILARITY) for s in wanted
    )
    return sum(match is not None for match in matches) / len(wanted)


def cuebook_sentences(path: Path) -> list[str]:
    return [sentence.text for sentence in read_pdf(path, ReadOptions(), Repairs())[0].sentences]


def page_text_sentences(path: Path) -> list[str]:
    with pypdfium2.PdfDocument(path) as pdf:
        text = " ".join(page.get_textpage().get_text_range() for page in pdf)
    text = " ".join(text.replace("\ufffe", "").split())
    return [text[start:end] for start, end in split_sentences(text)]


def main(folder: Path) -> int:
    papers = sorted(folder.glob("pdf/*.pdf"))
    if not papers:
        sys.exit(f"{folder}: holds no pdf/*.pdf")
    print(
        f"{'paper':10} {'reader':10} {'TEI':>4} {'read':>5} {'recovered':>9} {'in TEI':>7} seconds"
    )
    met = True
    for path in papers:
        [paper] = read_tei(folder / "tei" / f"{path.stem}.tei.xml", ReadOptions(), Repairs())
        wanted = [sentence.text for sentence in paper.sentences]
        for name, read in (("cuebook", cuebook_sentences), ("page text", page_text_sentences)):
            started = time.perf_counter()
            got = read(path)
            seconds = time.perf_counter() - started
            recovered = found(wanted, got)
            met &= name != "cuebook" or recovered >= TARGET
            print(
                f"{path.stem[:8]:10} {name:10} {len(wanted):4} {len(got):5} "
                f"{recovered:9.1%} {found(got, wanted):7.1%} {seconds:7.2f}"
            )
    return 0 if met else 1


if __name__ == "__main__":
    default = Path(__file__).resolve().parents[2] / "shared" / "documents"
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else default))
