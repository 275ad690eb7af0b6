"""Comparisons in plain words, for the terminal and the report alike."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.classifier.comparing.attribution import Cause
    from cuebook.classifier.comparing.comparison import Blame, Comparison
    from cuebook.classifier.comparing.paired import Task


def signed(rate: float) -> str:
    """A difference of rates, in points."""
    points = round(100 * rate, 1)
    return f"{points:+.1f}" if points else "0.0"


def verdict(comparison: Comparison, task: Task) -> str:
    score, name = comparison.scores[task], task.capitalize()
    if score.verdict == "same":
        return f"{name}: no difference. Both have the very same sentences right."
    moved = f"{counted(score.gained, 'sentence')} gained, {score.lost:,} lost"
    if score.verdict == "noise":
        return (
            f"{name}: within noise ({moved}). "
            f"{counted(comparison.documents, 'document')} cannot tell which is better."
        )
    return (
        f"{name}: {comparison.b} is {score.verdict} by {abs(100 * score.delta):.1f} points, "
        f"which is more than noise ({moved})."
    )


def verdict_alone(comparison: Comparison) -> list[str]:
    """A word on each step where the phrases alone show what the whole classifier does not."""
    return [
        f"By its phrases alone, {comparison.b} is {score.verdict} on {task} by "
        f"{abs(100 * score.delta):.1f} points, which is more than noise."
        for task, score in comparison.alone.items()
        if score.verdict in ("better", "worse") and score.verdict != comparison.scores[task].verdict
    ]


def kind_rows(comparison: Comparison) -> list[tuple[str, list[float]]]:
    """The kinds of cause that occur, in words, with what each adds to each step's difference."""
    rows = []
    for kind, blame in comparison.kinds.items():
        deltas = [effect.delta for effect in blame.effects.values()]
        if not blame.edits:
            rows += [("retraining, not traced to an edit", deltas)] if blame.size else []
        elif kind == "word_class":
            rows.append((f"{counted(blame.edits, 'word class', 'word classes')} changed", deltas))
        else:
            rows.append((f"{counted(blame.edits, 'phrase')} {kind}", deltas))
    edits = [blame for blame in comparison.kinds.values() if blame.edits]
    indirect = [sum(blame.effects[task].indirect for blame in edits) for task in comparison.scores]
    if any(abs(each) > 1e-9 for each in indirect):
        rows.append(("(of these, indirectly)", indirect))
    return rows


def felt_edits(comparison: Comparison) -> list[tuple[Cause, Blame]]:
    """The edits whose effect shows in a tenth of a point, greatest first."""
    return [
        (cause, blame)
        for cause, blame in comparison.causes.items()
        if any(round(100 * effect.delta, 1) for effect in blame.effects.values())
    ]


def edit_in_words(cause: Cause) -> str:
    old, new = cause.old, cause.new
    if cause.kind == "confirmed" and new:
        return "confirmed" if "person" in (new.quality_by, new.class_by) else "left to the run"
    if old and new:
        pairs = (("quality", old.quality, new.quality), ("class", old.class_, new.class_))
        changes = [f"{name} {was} to {now}" for name, was, now in pairs if was != now]
        return ", ".join(changes) or "respelt"
    return cause.kind if old or new else "members changed"
