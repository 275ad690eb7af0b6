"""A corpus's counts, as a line of text and as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.lexicon.store.documents.corpora import CorpusInfo, DocumentInfo


SPLITS = ("train", "test")


def count_sizes(documents: Sequence[DocumentInfo]) -> dict[str, int]:
    return {
        "documents": len(documents),
        "sentences": sum(document.sentences for document in documents),
        "gold": sum(document.gold for document in documents),
    }


def corpus_summary(info: CorpusInfo) -> dict[str, Any]:
    return {
        "name": info.name,
        "scheme": info.scheme.name,
        "language": info.language,
        **count_sizes(info.documents),
        **{side: sum(d.split == side for d in info.documents) for side in SPLITS},
        "left_out": sum(d.resembles is not None for d in info.documents),
    }


def corpus_headline(summary: dict[str, Any]) -> str:
    left_out = f", {summary['left_out']:,} left out" if summary["left_out"] else ""
    return (
        f"{summary['name']} has {counted(summary['documents'], 'document')} "
        f"({summary['train']:,} train, {summary['test']:,} test{left_out}), "
        f"{counted(summary['sentences'], 'sentence')} and {summary['gold']:,} gold"
    )
