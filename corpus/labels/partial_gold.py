"""Gold that people marked on single sentences, in documents whose other sentences are unknown.

A phrase's odds of gold cannot be counted from it, since most matches are neither gold nor known
not to be. So phrases are graded without it, by their roles, and only the extraction step learns
from it. Where there are no roles to grade by, it is kept, and the other sentences serve for
comparison.
"""

from dataclasses import replace

from cuebook.corpus.documents import Corpus
from cuebook.corpus.labels.arrays import Labels


def labels_for_grading(labels: Labels) -> Labels:
    """The labels without their partial gold."""
    if labels.read is None or not labels.labelled.any():
        return labels
    partly_known = labels.by_document(~labels.gold_known) > 0
    return replace(labels, gold=labels.gold & ~partly_known[labels.document])


def corpus_for_grading(corpus: Corpus) -> Corpus:
    """The corpus without its partial gold."""
    if not any(s.basis and s.chosen for d in corpus.documents for s in d.sentences):
        return corpus
    labels = labels_for_grading(Labels.of(corpus))
    return corpus.with_documents(
        d if kept else replace(d, sentences=tuple(replace(s, chosen=False) for s in d.sentences))
        for d, kept in zip(corpus.documents, labels.by_document(labels.gold), strict=True)
    )
