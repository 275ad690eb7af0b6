"""How far spaCy and quanteda, given a snapshot's export, find what Cuebook finds.

    python benchmarks/export_agreement.py BUNDLE CORPUS_PATH...

spaCy is compared by sentence and phrase. A dictionary forgets its phrases, so quanteda, if
`Rscript` has it, is compared by sentence, class and quality. The test split is used.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import spacy
from spacy.matcher import Matcher

from cuebook.corpus.importing import import_corpus
from cuebook.corpus.text.tokens import tokenize_all
from cuebook.lexicon.exchange.bundles import read_bundle
from cuebook.lexicon.exchange.quanteda_dictionary import write_quanteda_dictionary
from cuebook.lexicon.exchange.spacy_patterns import write_spacy_patterns

Hits = set[tuple[int, str]]
LOOKUP = """
library(quanteda)
words <- tokens(readLines("texts.txt", encoding = "UTF-8"))
found <- tokens_lookup(words, dictionary(file = "d.yml"))
for (keys in as.list(found)) cat(paste(unique(keys), collapse = "\\t"), "\\n", sep = "")
"""


def report(tool: str, ours: Hits, theirs: Hits) -> None:
    both = len(ours & theirs)
    print(f"{tool} finds {both / len(ours):.1%} of Cuebook's {len(ours):,} matches;", end=" ")
    print(f"{both / len(theirs):.1%} of its own are among them")
    for kind, hits in (("missed", ours - theirs), ("extra", theirs - ours)):
        print(f"  most {kind}:", Counter(key for _, key in sorted(hits)).most_common(5))


def main(bundle: Path, paths: list[Path], folder: Path) -> None:
    snapshot = read_bundle(bundle)
    documents = import_corpus("c", paths).corpus.part("test").documents
    sentences = [sentence for document in documents for sentence in document.sentences]
    texts = [" ".join(sentence.text.split()) for sentence in sentences]
    matches = snapshot.matcher.find(tokenize_all(sentences))
    ours = {(at, snapshot.phrases[index]) for at, _, _, index in matches}

    write_spacy_patterns(snapshot, folder / "p.jsonl")
    nlp = spacy.blank(snapshot.language)
    matcher = Matcher(nlp.vocab, validate=True)
    for entry in map(json.loads, (folder / "p.jsonl").read_bytes().splitlines()):
        matcher.add(entry["id"], [entry["pattern"]])
    found = (matcher(document, as_spans=True) for document in nlp.pipe(texts))
    theirs = {(at, span.label_) for at, spans in enumerate(found) for span in spans}
    report("spaCy", {(at, phrase.pattern) for at, phrase in ours}, theirs)

    if shutil.which("Rscript"):
        write_quanteda_dictionary(snapshot, folder / "d.yml")
        (folder / "texts.txt").write_text("\n".join(texts) + "\n", encoding="utf-8")
        (folder / "lookup.R").write_text(LOOKUP)
        lines = subprocess.check_output(["Rscript", "lookup.R"], cwd=folder, text=True).splitlines()
        theirs = {(at, key) for at, line in enumerate(lines) for key in line.split("\t") if key}
        report("quanteda", {(at, f"{p.class_}.quality {p.quality}") for at, p in ours}, theirs)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]], Path(scratch))
