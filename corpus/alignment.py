"""Gold without labels: the body sentences that say what the abstract says.

This is gold standard A of Teufel and Moens (1999). An automatic run leaves an `Alignment` for each
sentence of the abstract, matched or not, and so a document that it has handled can be told from
one that people labelled.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist

from cuebook.corpus.arrays import Floats
from cuebook.corpus.discourse.gold import with_derived_extract
from cuebook.corpus.documents import Alignment, Corpus, Document, Sentence
from cuebook.corpus.errors import InputError
from cuebook.corpus.progress import Progress, silent
from cuebook.corpus.text.languages import stemmer, stop_words
from cuebook.corpus.text.tokens import tokenize_all

THRESHOLD = 0.35
# Sentences that share fewer content words are alike in their grammar alone.
_SHARED_WORDS = 2

Outcome = Literal["aligned", "no_match", "no_abstract", "human_gold", "held_out"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)


@dataclass(frozen=True)
class Aligned:
    """The whole corpus afterwards, and how many documents had each outcome.

    `held_out` ones were passed over so that automatic gold is not mixed into a test split that
    people labelled.
    """

    corpus: Corpus
    outcomes: Counter[Outcome]


def similarities(document: Document, language: str = "en") -> Floats:
    """Abstract by body: twice the longest common subsequence of stems, over the sum of lengths.

    Function words count, since authors reuse a sentence's frame as well as its terms.
    """
    tokens, size = tokenize_all((*document.abstract, *document.sentences)), len(document.abstract)
    stem, ignored = stemmer(language), stop_words(language)
    stems = {word: stem(word) for word in tokens.vocabulary if word[0].isalnum()}
    words = [[word for word in tokens.words(i) if word in stems] for i in range(len(tokens))]
    texts = [[stems[word] for word in each] for each in words]
    content = [{stems[word] for word in each if word not in ignored} for each in words]
    found = cdist(texts[:size], texts[size:], scorer=Indel.normalized_similarity, dtype=np.float64)
    related = [[len(a & b) >= _SHARED_WORDS for b in content[size:]] for a in content[:size]]
    return np.asarray(found * np.array(related, bool).reshape(found.shape)).round(4)


def align_document(
    document: Document, language: str = "en", threshold: float = THRESHOLD
) -> Document:
    """Link each sentence of the abstract to its likest in the body, unless a person has decided."""
    if document.discourse:
        return with_derived_extract(document, language)
    kept = [link for link in document.alignments if link.set_by == "person"]
    decided = {link.abstract for link in kept}
    rows = enumerate(similarities(document, language))
    found = [_best(index, row, threshold) for index, row in rows if index not in decided]
    return _linked(document, [*kept, *found])


def align_corpus(
    corpus: Corpus, threshold: float = THRESHOLD, progress: Progress = silent
) -> Aligned:
    """Align each document that has an abstract and no gold from people."""
    if not 0 < threshold <= 1:
        raise InputError(f"the threshold is a similarity above 0 and up to 1, not {threshold}")
    human_test = any(has_human_gold(d) for d in corpus.documents if d.split == "test")
    documents, outcomes = [], Counter[Outcome]()
    for done, document in enumerate(corpus.documents):
        progress("Aligning", done, len(corpus.documents))
        if has_human_gold(document):
            outcomes["human_gold"] += 1
        elif not document.abstract:
            outcomes["no_abstract"] += 1
        elif human_test and document.split == "test" and not _handled(document):
            outcomes["held_out"] += 1
        else:
            document = align_document(document, corpus.language, threshold)
            outcomes["aligned" if any(s.aligned for s in document.sentences) else "no_match"] += 1
        documents.append(document)
    return Aligned(corpus.with_documents(documents), outcomes)


def correct_alignment(
    document: Document, abstract: int, sentences: Collection[int] | None, language: str = "en"
) -> Document:
    """The document with a person's links for one sentence of the abstract, all by index.

    No `sentences` say that nothing in the body matches. None leaves the choice to a run again.
    """
    if document.discourse:
        raise InputError(
            f"{document.name!r} has a discourse tree, whose extract is derived from the abstract "
            "as a whole"
        )
    _check_index(document, "abstract", abstract, document.abstract)
    for sentence in sentences or ():
        _check_index(document, "body", sentence, document.sentences)
    row = similarities(document, language)[abstract]
    links = [link for link in document.alignments if link.abstract != abstract]
    if not document.alignments and not has_human_gold(document):
        # One correction does not make a labelled document: a run may still do the rest.
        others = set(range(len(document.abstract))) - {abstract}
        links = [Alignment(index, None, "run") for index in others]
    if sentences is None:
        # A document in which a person corrected every link is still one that a run may align.
        whole = len({link.abstract for link in document.alignments}) == len(document.abstract)
        if has_human_gold(document) and (not whole or any(s.chosen for s in document.sentences)):
            raise InputError(f"people labelled {document.name!r}, so it takes no automatic gold")
        links.append(_best(abstract, row, THRESHOLD))
    elif sentences:
        links += [Alignment(abstract, i, "person", float(row[i])) for i in set(sentences)]
    else:
        links.append(Alignment(abstract, None))
    return _linked(document, links)


def has_human_gold(document: Document) -> bool:
    """Whether people chose or aligned the document's gold, and no run had a part in it."""
    if document.discourse:
        return any(s.chosen for s in document.sentences)
    labelled = document.alignments or any(s.gold for s in document.sentences)
    return bool(labelled) and not _handled(document)


def automatic_gold(documents: Iterable[Document]) -> int:
    """How many gold sentences rest on automatic alignment alone."""
    total = 0
    for document in documents:
        by_run = {link.sentence for link in document.alignments if link.set_by == "run"}
        by_run -= {link.sentence for link in document.alignments if link.set_by == "person"}
        total += sum(
            s.aligned and not s.chosen and (i in by_run or document.discourse is not None)
            for i, s in enumerate(document.sentences)
        )
    return total


def without_labels(document: Document) -> Document:
    """The document as if nobody had labelled or aligned it."""

    def bare(sentences: Sequence[Sentence]) -> tuple[Sentence, ...]:
        return tuple(replace(s, roles=(), chosen=False, aligned=False) for s in sentences)

    return replace(
        document,
        sentences=bare(document.sentences),
        abstract=bare(document.abstract),
        alignments=(),
        discourse=document.discourse and replace(document.discourse, extracts=()),
    )


def _handled(document: Document) -> bool:
    return any(link.set_by == "run" for link in document.alignments)


def _best(abstract: int, row: Floats, threshold: float) -> Alignment:
    """The earlier sentence wins a tie."""
    similarity = float(row.max(initial=0))
    return Alignment(
        abstract, int(row.argmax()) if similarity >= threshold else None, "run", similarity
    )


def _linked(document: Document, links: Sequence[Alignment]) -> Document:
    """Only sentences that gain or lose a link change: a file may mark gold that it never links."""
    touched = {link.sentence for link in set(links) ^ set(document.alignments)}
    linked = {link.sentence for link in links}
    sentences = tuple(
        replace(s, aligned=i in linked) if i in touched else s
        for i, s in enumerate(document.sentences)
    )
    ordered = sorted(links, key=lambda link: (link.abstract, link.sentence or 0))
    return replace(document, sentences=sentences, alignments=tuple(ordered))


def _check_index(document: Document, part: str, index: int, sentences: Sequence[Sentence]) -> None:
    if not 0 <= index < len(sentences):
        has = f"sentences 1 to {len(sentences):,}" if sentences else "no sentences"
        raise InputError(f"the {part} of {document.name!r} has {has}, and no sentence {index + 1}")
