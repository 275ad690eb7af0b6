"""The three-way merge of phrases and word classes.

"Ours" is the lexicon that is merged into, "theirs" the snapshot that is merged, and a base is a
snapshot from which both descend. A value that only one side changed is taken from that side. Where
both did, a person's value outranks a run's, and anything else is a conflict.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from cuebook.lexicon.edits import Edit
from cuebook.lexicon.phrases import Phrase, WordClasses

Side = Literal["ours", "theirs"]
Members = tuple[str, ...]

_SETTERS = {"quality": "quality_by", "class_": "class_by"}


@dataclass(frozen=True, slots=True)
class Conflict:
    """One value that the sides changed in different ways. `base` is None if there was none."""

    kind: Literal["phrase", "entry", "word_class"]
    name: str
    field: str
    base: Any
    ours: Any
    theirs: Any


def merge_phrase(
    bases: Sequence[Phrase | None], ours: Phrase | None, theirs: Phrase | None, prefer: Side
) -> tuple[Phrase | None, list[Conflict]]:
    """One phrase, as each base and each side has it. `prefer` settles the conflicts.

    Several bases arise when two lexicons have merged each other's snapshots. They count only where
    they agree.
    """
    if ours and theirs and bases and all(p and p.status == "rejected" for p in (ours, *bases)):
        # They have taken back a rejection, which is no conflict with our having kept it.
        merged, conflicts = _merge_values(bases, ours, theirs, prefer)
        return replace(merged, status="accepted", status_by=theirs.status_by), conflicts
    bases = [base if base and base.status == "accepted" else None for base in bases]
    if ours and theirs and ours.status == "accepted":
        return _merge_values(bases, ours, theirs, prefer)
    if theirs:
        return _merge_accepted(bases, ours, theirs, prefer)
    if ours is None or ours.status != "accepted" or not any(bases):
        return ours, []
    # They dropped it without rejecting it, so it waits among the candidates.
    dropped = Edit(status="candidate").applied_to(ours)
    if all(base and not _person_changed(base, ours) for base in bases):
        return dropped, []
    conflict = Conflict(
        kind="phrase",
        name=ours.pattern,
        field="status",
        base=_graded(bases[0]),
        ours=_graded(ours),
        theirs="dropped",
    )
    return ours if prefer == "ours" else dropped, [conflict]


def merge_rejection(
    bases: Sequence[Phrase | None], ours: Phrase | None, theirs: Phrase, prefer: Side
) -> tuple[Phrase | None, list[Conflict]]:
    """A phrase that they have rejected. A base has it as accepted, as rejected, or not at all."""
    known = bases and all(base and base.status == "rejected" for base in bases)
    if known or (ours and ours.status == "rejected"):
        return ours, []
    if ours is None:
        # If a base had it, we have removed it, and a run could bring it back.
        return theirs, []
    rejected = Edit(status="rejected", note=ours.note or theirs.note).applied_to(ours)
    if any(bases):
        contested = any(not base or _person_changed(base, ours) for base in bases)
    else:
        contested = ours.status_by == "person"
    if ours.status != "accepted" or not contested:
        return rejected, []
    conflict = Conflict(
        kind="phrase",
        name=ours.pattern,
        field="status",
        base=_graded(bases[0] if bases else None),
        ours=_graded(ours),
        theirs="rejected",
    )
    return ours if prefer == "ours" else rejected, [conflict]


def merge_word_classes(
    bases: Sequence[WordClasses], ours: WordClasses, theirs: WordClasses, prefer: Side
) -> tuple[dict[str, Members], list[Conflict]]:
    """Members that either side added or removed are added or removed. Give at least one base."""
    merged, conflicts = {}, []
    for name in sorted(ours.keys() | theirs.keys()):
        mine, other, *before = (frozenset(side.get(name, ())) for side in (ours, theirs, *bases))
        base = before[0]
        result: frozenset[str] | None = None
        if mine == other:
            result = mine
        elif len(set(before)) == 1:
            if base in (mine, other):
                result = other if base == mine else mine
            elif base and mine and other:
                result = (mine & other | (mine | other) - base) or None
        if result is None:
            sides = (tuple(sorted(side)) or None for side in (base, mine, other))
            conflicts.append(Conflict("word_class", name, "members", *sides))
            result = mine if prefer == "ours" else other
        if result:
            merged[name] = tuple(sorted(result))
    return merged, conflicts


def _merge_accepted(
    bases: Sequence[Phrase | None], ours: Phrase | None, theirs: Phrase, prefer: Side
) -> tuple[Phrase | None, list[Conflict]]:
    """They have the phrase accepted, and we do not."""
    if any(bases):
        if all(base and not _person_changed(base, theirs) for base in bases):
            return ours, []
        contested = True
    elif ours and ours.status_by == "person" and theirs.status_by == "run":
        return ours, []
    else:
        contested = ours is not None and ours.status == "rejected"
    conflicts = []
    if contested:
        base, mine = _graded(bases[0] if bases else None), ours.status if ours else "removed"
        conflicts.append(
            Conflict(
                kind="phrase",
                name=theirs.pattern,
                field="status",
                base=base,
                ours=mine,
                theirs=_graded(theirs),
            )
        )
        if prefer == "ours":
            return ours, conflicts
    if ours is None:
        return theirs, conflicts
    merged, more = _merge_values(bases, ours, theirs, prefer)
    return replace(merged, status="accepted", status_by=theirs.status_by), conflicts + more


def _merge_values(
    bases: Sequence[Phrase | None], ours: Phrase, theirs: Phrase, prefer: Side
) -> tuple[Phrase, list[Conflict]]:
    taken: dict[str, Any] = {}
    conflicts = []
    for field in ("pattern", "quality", "class_", "note"):
        setter = _SETTERS.get(field)
        side = _winner(field, bases, ours, theirs)
        if side is None:
            base = getattr(bases[0], field) if bases and bases[0] else None
            sides = (base, getattr(ours, field), getattr(theirs, field))
            conflicts.append(Conflict("phrase", ours.pattern, field.rstrip("_"), *sides))
        if (side or prefer) == "theirs":
            taken |= {name: getattr(theirs, name) for name in (field, setter) if name}
    settled = bases and all(base and base.status_by == "person" for base in bases)
    if theirs.status_by == "person" and not settled:
        taken["status_by"] = "person"
    return replace(ours, **taken), conflicts


def _winner(
    field: str, bases: Sequence[Phrase | None], ours: Phrase, theirs: Phrase
) -> Side | None:
    """The side whose value of `field` stands; None for a conflict."""
    setter = _SETTERS.get(field)

    def held(phrase: Phrase | None) -> tuple[Any, str | None]:
        # Who set a value is part of it: to confirm a run's value is a decision too.
        if phrase is None:
            return ("" if field == "note" else None), None
        return getattr(phrase, field), getattr(phrase, setter) if setter else None

    mine, other = held(ours), held(theirs)
    before = {held(base) for base in bases or [None]}
    if mine == other or before == {other}:
        return "ours"
    if before == {mine}:
        overruled = (mine[1], other[1]) == ("person", "run")
        return "theirs" if not overruled else "ours" if mine[0] == other[0] else None
    if mine[1] != other[1]:
        return "ours" if mine[1] == "person" else "theirs"
    if field == "pattern":
        # Two spellings of one phrase match the same text.
        return "ours"
    # Our run's value for a phrase that is not accepted is a mere proposal.
    return "theirs" if mine[1] == "run" and ours.status != "accepted" else None


def _person_changed(base: Phrase, phrase: Phrase) -> bool:
    """Whether someone has graded, classed, accepted or annotated the phrase since `base`."""
    return phrase.note != base.note or any(
        getattr(phrase, setter) == "person"
        and (getattr(base, setter) != "person" or getattr(base, field) != getattr(phrase, field))
        for field, setter in (*_SETTERS.items(), ("status", "status_by"))
    )


def _graded(phrase: Phrase | None) -> str | None:
    return f"{phrase.status}, quality {phrase.quality}, {phrase.class_}" if phrase else None
