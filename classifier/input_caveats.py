"""Reasons to doubt a model's predictions that lie in how its input is laid out."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.features.structure import DIVISIONS, Shape, in_order
from cuebook.classifier.steps import Step
from cuebook.corpus.arrays import Bools
from cuebook.corpus.documents import Document
from cuebook.corpus.text.identification import (
    TELLING_SHARE,
    language_name,
    other_language,
    telling_words,
)

# A longer "sentence" is most likely text that was not split.
LONGEST_SENTENCE = 2000
FOREIGN_TEXT = "the text looks like"


def structure_caveats(
    steps: Sequence[Step], shapes: Sequence[Shape], *, known: bool
) -> tuple[str, ...]:
    """Sentences on how documents of these shapes differ from those that trained the steps.

    Unless their structure is `known`, it was only inferred from their weights.
    """
    return (*_lacking(steps, shapes), *(() if known else _unrecorded(steps, shapes)))


def _lacking(steps: Sequence[Step], shapes: Sequence[Shape]) -> tuple[str, ...]:
    """A sentence on the structure that the steps rely on and the documents lack, if any."""
    lacks = Counter[str]()
    for shape, documents in Counter(shapes).items():
        if any(step.short and shape.is_short_text(step.structure) for step in steps):
            continue
        missed = frozenset().union(*(step.missed(shape) & step.weighed for step in steps))
        lacks.update(dict.fromkeys(missed, documents))
    if not lacks:
        return ()
    total = len(shapes)
    if total == 1:
        found = f"the document has no {_listed(in_order(lacks), 'or')}"
    else:
        counts = [f"{lacks[kind]:,} without {kind}" for kind in in_order(lacks)]
        found = f"the {total:,} documents include {_listed(counts, 'and')}"
    return (f"{found}, which the model was trained with; it may do worse than its reported scores",)


def _unrecorded(steps: Sequence[Step], shapes: Sequence[Shape]) -> tuple[str, ...]:
    """A sentence on divisions of the documents that a model is only assumed to know."""
    assumed = {kind for step in steps for kind in step.structure}
    kinds = in_order(assumed & DIVISIONS & {kind for shape in shapes for kind in shape.kinds})
    if not kinds:
        return ()
    return (
        "the model has no record of the structure that it was trained with; if few of its training "
        f"documents had {_listed(kinds, 'or')}, it may do much worse here, so train it again",
    )


def overlong_sentences(documents: Sequence[Document]) -> tuple[str, ...]:
    """A sentence on "sentences" that run to thousands of characters, if there are any."""
    found = [
        (len(sentence.text), number, document.name)
        for document in documents
        for number, sentence in enumerate(document.sentences, 1)
        if len(sentence.text) >= LONGEST_SENTENCE
    ]
    if not found:
        return ()
    length, number, name = max(found)
    place = f"sentence {number:,}" + (f" of {name}" if len(documents) > 1 else "")
    others = f", and {len(found) - 1:,} more have {LONGEST_SENTENCE:,} or over" if found[1:] else ""
    return (
        f"{place} has {length:,} characters{others}; the text may not have been split into "
        "sentences, and predictions for such a stretch mean little",
    )


def evidently_in_language(prepared: PreparedCorpus) -> Bools:
    """The documents with so many function words of their language that they need no other test."""
    tokens, telling = prepared.shard.tokens, telling_words(prepared.corpus.language)
    is_telling = np.fromiter(map(telling.__contains__, tokens.vocabulary), bool)
    bounds = tokens.bounds[prepared.labels.bounds]
    counts = np.diff(np.searchsorted(np.flatnonzero(is_telling.take(tokens.ids)), bounds))
    return counts >= TELLING_SHARE * np.diff(bounds)


def foreign_text(documents: Sequence[Document], language: str) -> tuple[str, ...]:
    """A sentence on text that is plainly not in the model's `language`, if it is."""
    if not (other := other_language(documents, language)):
        return ()
    return (
        f"{FOREIGN_TEXT} {language_name(other)}, but the model is for "
        f"{language_name(language)}; use a model trained on a corpus with --language {other}",
    )


def _listed(words: Sequence[str], conjunction: str) -> str:
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if words[1:] else words[0]
