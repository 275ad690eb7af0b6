"""What a reader must know before trusting a held-out figure."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cuebook.cli.context import stamp_json
from cuebook.cli.render.output import counted, warn

if TYPE_CHECKING:
    from cuebook.lexicon.store.disclosures import Disclosure


def caveats(
    shown: Sequence[Disclosure] = (),
    seen: bool = False,
    unknown_origin: int = 0,
    automatic_gold: int = 0,
    documents: int | None = None,
) -> list[str]:
    """`documents` is how many were scored, where a verdict rests on their interval."""
    from cuebook.classifier.comparing.paired import FEW_DOCUMENTS

    found = []
    if seen:
        found.append(
            'these figures are "seen": documents that were scored fed the lexicon or the model'
        )
    if unknown_origin:
        found.append(
            f"{counted(unknown_origin, 'phrase is', 'phrases are')} of unknown origin, "
            "and may have been drawn from the documents that were scored"
        )
    if automatic_gold:
        found.append(
            f"these figures are against automatic gold: {counted(automatic_gold, 'gold sentence')} "
            "came from alignment with abstracts, not from people"
        )
    if shown:
        people = ", ".join(sorted({each.stamp.author for each in shown}))
        times = "" if len(shown) == 1 else f" {len(shown):,} times, first"
        found.append(
            f"`compare --show-sentences` showed sentences of the scored documents to {people}"
            f"{times} on {shown[0].stamp.time:%Y-%m-%d}; later edits may be fitted to them"
        )
    if documents is not None and documents < FEW_DOCUMENTS:
        found.append(
            f"with {counted(documents, 'document')} to score, the intervals are rough and "
            "tend to be too narrow"
        )
    return found


def warn_of(found: Sequence[str]) -> None:
    for each in found:
        warn(each)


def shown_json(shown: Sequence[Disclosure]) -> dict[str, Any]:
    each = [
        {**stamp_json(one.stamp), "sentences": one.sentences, "documents": one.documents}
        for one in shown
    ]
    return {"sentences_shown": each}
