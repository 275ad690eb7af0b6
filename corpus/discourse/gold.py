"""Gold for discourse trees: annotators' extracts, and those derived from abstracts."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from cuebook.corpus.discourse.trees import Discourse, Extract, Tree
from cuebook.corpus.documents import Corpus, Document
from cuebook.corpus.errors import InputError, NotFoundError
from cuebook.corpus.text.languages import stop_words

# Stands in for an annotator's name where the extract is derived from the abstract.
DERIVED = "abstract"
# Likewise, where a table names no annotator.
UNNAMED = "gold"

_STEM_LENGTH = 5


def discourse_of(document: Document) -> Discourse:
    if document.discourse is None:
        raise InputError(
            f"{document.name!r} has no discourse tree; give an .rs3, .rs4, .dis or .rsd file "
            "from an annotation tool or a parser"
        )
    return document.discourse


def tree_of(document: Document) -> Tree:
    return discourse_of(document).tree


def genre_of(document: Document) -> str:
    """The stated genre, or else the middle of a name such as `GUM_news_nasa`."""
    named = re.fullmatch(r"[A-Z]+_([a-z]+)_.+", document.name)
    return discourse_of(document).genre or (named[1] if named else "")


def extracts_of(document: Document) -> dict[str, frozenset[int]]:
    """Each extract that is not empty, by annotator."""
    found = {name: frozenset(edus) for name, edus in discourse_of(document).extracts}
    if not found:
        found[UNNAMED] = frozenset(i for i, s in enumerate(document.sentences) if s.chosen)
    found[DERIVED] = frozenset(i for i, s in enumerate(document.sentences) if s.aligned)
    return {name: edus for name, edus in found.items() if edus}


def annotators(corpus: Corpus) -> list[str]:
    return sorted({name for d in corpus.documents if d.discourse for name in extracts_of(d)})


def gold_trees(corpus: Corpus, annotator: str | None = None) -> Corpus:
    """The documents that have a tree and gold: that of one annotator, or else of any."""
    trees = [document for document in corpus.documents if document.discourse]
    if annotator is None:
        return corpus.with_documents(d for d in trees if any(s.gold for s in d.sentences))
    if annotator not in (known := annotators(corpus)):
        raise NotFoundError(
            f"{corpus.name!r} has no extracts by {annotator!r}; it has {', '.join(known) or 'none'}"
        )
    kept = []
    for document in trees:
        if edus := extracts_of(document).get(annotator):
            marked = enumerate(document.sentences)
            sentences = tuple(replace(s, chosen=i in edus, aligned=False) for i, s in marked)
            kept.append(replace(document, sentences=sentences))
    return corpus.with_documents(kept)


def with_extracts(document: Document, extracts: Mapping[str, Collection[int]]) -> Document:
    """The document with these extracts in place of the same annotators' earlier ones."""
    discourse = discourse_of(document)
    earlier = {name: edus for name, edus in extracts_of(document).items() if name != DERIVED}
    merged = sorted({**earlier, **extracts}.items())
    kept = tuple(Extract(name, tuple(sorted(edus))) for name, edus in merged if edus)
    chosen = {edu for extract in kept for edu in extract.edus}
    sentences = tuple(replace(s, chosen=i in chosen) for i, s in enumerate(document.sentences))
    return replace(document, sentences=sentences, discourse=replace(discourse, extracts=kept))


def with_derived_extract(document: Document, language: str = "en") -> Document:
    """The document with `aligned` on the EDUs that best cover its abstract."""
    abstract = " ".join(sentence.text for sentence in document.abstract)
    edus = set(derive_extract([s.text for s in document.sentences], abstract, language))
    sentences = tuple(replace(s, aligned=i in edus) for i, s in enumerate(document.sentences))
    return replace(document, sentences=sentences, alignments=())


def derive_extract(texts: Sequence[str], abstract: str, language: str = "en") -> list[int]:
    """Keep adding the EDU that most raises the F1 between the chosen stems and the abstract's.

    The earlier EDU wins a tie. The search ends when no EDU raises the F1.
    """
    if language == "en":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        ignored, word = frozenset(ENGLISH_STOP_WORDS), re.compile(r"[a-z0-9]{2,}")
    else:
        ignored, word = stop_words(language), re.compile(r"[^\W_]{2,}")

    def stems(text: str) -> set[str]:
        return {w[:_STEM_LENGTH] for w in word.findall(text.lower()) if w not in ignored}

    wanted, units = stems(abstract), [stems(text) for text in texts]
    holders: dict[str, list[int]] = {}
    for edu, unit in enumerate(units):
        for stem in unit:
            holders.setdefault(stem, []).append(edu)
    # What the hits and the size of the union would be, with each EDU added.
    hits = np.array([len(unit & wanted) for unit in units])
    sizes = np.array([len(unit) for unit in units])
    chosen: list[int] = []
    best = 0.0
    while wanted and units:
        scores = 2 * hits / (sizes + len(wanted))
        edu = int(scores.argmax())
        if scores[edu] <= best:
            break
        best = float(scores[edu])
        chosen.append(edu)
        for stem in units[edu] & holders.keys():
            gain = np.ones(len(units), int)
            gain[holders.pop(stem)] = 0
            sizes += gain
            hits += gain * (stem in wanted)
    return sorted(chosen)
