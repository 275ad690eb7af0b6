"""How quickly oversized input is refused, under a cap on memory and time. Needs Linux.

python benchmarks/refusals.py
"""

import gzip
import os
import resource
import subprocess
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from pathlib import Path

from cuebook.corpus.io.table_writing import write_table

MB = 2**20
MEMORY_CAP, SECONDS_CAP = 1024 * MB, 20
ADD, PHRASES, BUNDLE = "corpus add c", "phrase import main", "snapshot import"
BOMB = b'<!DOCTYPE x [<!ENTITY e0 "aaaaaaaaaa">%s]>' % b"".join(
    b'<!ENTITY e%d "%s">' % (n, b"&e%d;" % (n - 1) * 10) for n in range(1, 11)
)
CORESC = b'<PAPER><s><annotationART type="Obs">'
PUBMED = b"<PubmedArticleSet><PubmedArticle>"
HEADER = b'{"format": "cuebook-bundle", "x": '


def packed(start: bytes, unit: bytes, megabytes: int) -> bytes:
    """Gzip members may follow one another, so one is packed and repeated."""
    return gzip.compress(start) + gzip.compress(unit * (MB // len(unit))) * megabytes


def workbook(folder: Path, rows: Iterable[bytes], doctype: bytes = b"") -> bytes:
    plain, changed, sheet = folder / "plain.xlsx", folder / "new.xlsx", "xl/worksheets/sheet1.xml"
    write_table(plain, ["phrase"], [])
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            pieces: Iterable[bytes] = [old.read(name)]
            if name == sheet:
                start, tag, end = old.read(name).partition(b"</sheetData>")
                pieces = chain([doctype, start], rows, [tag, end])
            with new.open(name, "w") as member:
                member.writelines(pieces)
    return changed.read_bytes()


def cases(folder: Path) -> Iterator[tuple[str, str, bytes]]:
    yield ADD, "gzip-bomb.jsonl", packed(b'{"sentences": ["', b"a", 4096)
    yield ADD, "gzip-bomb.xml", packed(b"<PAPER><S>", b"a", 4096)
    yield ADD, "lines.csv", packed(b"text,label\n", b"a,b\n", 64)
    yield ADD, "tags.xml", packed(CORESC, b"<a/>", 100)
    yield ADD, "long-sentence.txt", b"###1\nfact\t" + b"word " * 4 * MB
    yield ADD, "nested.jsonl", b'{"sentences": ["a"], "x": ' + b"[" * MB
    yield ADD, "nested-scixml.xml", b"<PAPER>" + b"<DIV>" * MB
    yield ADD, "open-quotes-scixml.xml", b"<PAPER>" + b"<S a='" * (MB // 4)
    yield ADD, "open-tag-scixml.xml", b"<PAPER><S " + b"a = " * MB
    yield ADD, "nested-coresc.xml", CORESC + b"<a>" * MB
    yield ADD, "entities-coresc.xml", BOMB + CORESC + b"&e10;</annotationART></s></PAPER>"
    yield ADD, "entities-pubmed.xml", BOMB + PUBMED + b"&e10;</PubmedArticle></PubmedArticleSet>"
    yield ADD, "record-pubmed.xml", packed(PUBMED, b"<a>some words of text here</a>", 4096)
    yield "extract", "gzip-bomb.md", packed(b"# a", b"word ", 4096)
    yield "extract", "tags.html", packed(b"<html>", b"<i>a</i>", 45)
    yield "extract", "entities.nxml", BOMB + b"<article><body><p>&e10;</p></body></article>"
    doubling = (b"\\def\\%s{\\%sx\\%sx}" % ((b"x" * n,) * 3) for n in range(1, 40))
    yield "extract", "macro-bomb.tex", b"".join(doubling) + b"\\x"
    yield "extract", "zip-bomb.pdf", b"%PDF-1.4\nstream\n" + zlib.compress(bytes(300 * MB))
    yield ADD, "gzip-bomb.dis", packed(b"( Root", b" ", 4096)
    yield ADD, "nested.dis", b"( Root " + b"( Nucleus " * MB
    yield ADD, "ampersands.rs3", b"<rst>" + b"&" * 30 * MB
    yield ADD, "edus.rsd", b"".join(b"%d\ta\t0\t_\t_\t_\t0\tROOT\n" % n for n in range(1, MB))
    yield PHRASES, "zip-bomb.xlsx", workbook(folder, repeat(b" " * MB, 300))
    far = (b'<row r="%d"><c r="XFD%d"><v>1</v></c></row>' % (n, n) for n in range(2, 100_000))
    yield PHRASES, "wide.xlsx", workbook(folder, far)
    cell = b'<row r="2"><c t="inlineStr"><is><t>&e10;</t></is></c></row>'
    yield PHRASES, "entities.xlsx", workbook(folder, [cell], BOMB)
    yield PHRASES, "long-pattern.csv", b"phrase,quality\n" + b"(a|b) " * MB + b",1\n"
    yield BUNDLE, "gzip-bomb.bundle", packed(HEADER, b" ", 4096)
    yield BUNDLE, "long-line.bundle", packed(HEADER + b"[", b"[],", 100)
    yield BUNDLE, "nested.bundle", HEADER + b"[" * (MB // 2)
    yield "scheme show", "large.toml", b"roles = [" + b'"a",' * MB


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_CAP, SECONDS_CAP))


def main() -> None:
    failed = False
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "CUEBOOK_DB": "cuebook.db"}
    with tempfile.TemporaryDirectory() as folder:
        for command, name, data in cases(Path(folder)):
            Path(folder, name).write_bytes(data)
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            done = subprocess.run(
                [sys.executable, "-m", "cuebook.cli", *command.split(), name],
                cwd=folder,
                env=environment,
                preexec_fn=cap,
                capture_output=True,
                text=True,
            )
            seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])
            message = (done.stderr.splitlines() or [""])[-1]
            refused = done.returncode == 1 and message.startswith("error: ")
            failed |= not refused
            print(f"{name:24}{seconds:5.1f} s  {'' if refused else 'NOT REFUSED '}{message[:130]}")
    sys.exit(failed)


if __name__ == "__main__":
    main()
