"""Reasons to doubt a model's predictions that lie in how its input is laid out."""

from collections import Counter
from collections.abc import Sequence

from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.features.structure import DIVISIONS, Structure, in_order
from cuebook.classifier.steps import Step
from cuebook.corpus.documents import Document
from cuebook.corpus.text.identification import language_name, other_language

# A longer "sentence" is most likely text that was not split.
LONGEST_SENTENCE = 2000


def lacking_structure(steps: Sequence[Step], prepared: PreparedCorpus) -> tuple[str, ...]:
    """A sentence on the structure that the steps rely on and the documents lack, if any."""
    lacks = Counter[str]()
    for shape, documents in Counter(prepared.shapes).items():
        if any(step.short and shape.is_short_text(step.structure) for step in steps):
            continue
        missed = frozenset().union(*(step.missed(shape) & step.weighed for step in steps))
        lacks.update(dict.fromkeys(missed, documents))
    if not lacks:
        return ()
    total = prepared.labels.documents
    if total == 1:
        found = f"the document has no {_listed(in_order(lacks), 'or')}"
    else:
        counts = [f"{lacks[kind]:,} without {kind}" for kind in in_order(lacks)]
        found = f"the {total:,} documents include {_listed(counts, 'and')}"
    return (f"{found}, which the model was trained with; it may do worse than its reported scores",)


def unrecorded_structure(assumed: Structure, prepared: PreparedCorpus) -> tuple[str, ...]:
    """A sentence on divisions of the documents that a model is only `assumed` to know."""
    kinds = in_order(assumed & DIVISIONS & frozenset().union(*prepared.structures))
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


def foreign_text(documents: Sequence[Document], language: str) -> tuple[str, ...]:
    """A sentence on text that is plainly not in the model's `language`, if it is."""
    if not (other := other_language(documents, language)):
        return ()
    return (
        f"the text looks like {language_name(other)}, but the model is for "
        f"{language_name(language)}; use a model trained on a corpus with --language {other}",
    )


def _listed(words: Sequence[str], conjunction: str) -> str:
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if words[1:] else words[0]
