"""Evaluations as tables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from cuebook.cli.context import stamp_json
from cuebook.cli.render.output import percent, print_table, say

if TYPE_CHECKING:
    from cuebook.classifier.scoring.measures import Evaluation, RoleScores
    from cuebook.lexicon.store.documents.disclosures import Disclosure


def span(low: float, high: float) -> str:
    return f"{percent(low)} to {percent(high)}"


def print_headline_scores(evaluation: Evaluation) -> None:
    rows: list[list[object]] = []
    if found := evaluation.extraction:
        figures = [percent(found.score), span(found.low, found.high), percent(found.baseline)]
        rows.append(["Extraction", *figures, found.gold])
    if roles := evaluation.roles:
        figures = [percent(roles.accuracy), span(roles.low, roles.high), percent(roles.baseline)]
        rows.append(["Roles", *figures, roles.sentences])
        if roles.overall is not None:
            rows.append(
                ["Roles of the correctly extracted", percent(roles.of_extracted), "", "", ""]
            )
            rows.append(["Both steps right", percent(roles.overall), "", "", ""])
    score = "Score (seen)" if evaluation.seen else "Score"
    print_table(["Measure", score, "95% interval", "Baseline", "Sentences"], rows)
    if roles:
        say(f"Over roles, macro-F1 is {percent(roles.macro_f1)} and kappa {roles.kappa:.2f}.")


def print_evaluation(evaluation: Evaluation) -> None:
    print_headline_scores(evaluation)
    if evaluation.roles:
        say()
        _print_roles(evaluation.roles)
    say()
    share = "Gold %" if evaluation.extraction else "Class right %"
    rows = ([each.quality, each.sentences, percent(each.share)] for each in evaluation.qualities)
    print_table(["Quality", "Sentences", share], rows)


def _print_roles(scores: RoleScores) -> None:
    print_table(
        ["Role", "Sentences", "Precision", "Recall", "F1"],
        (
            [each.role, each.sentences, *map(percent, (each.precision, each.recall, each.f1))]
            for each in scores.per_role
        ),
    )
    say()
    roles = [each.role for each in scores.per_role]
    headers = roles
    if sum(map(len, roles)) > 50:
        headers = [str(number) for number in range(1, len(roles) + 1)]
        roles = [f"{number} {role}" for number, role in zip(headers, roles, strict=True)]
    rows = ([role, *row] for role, row in zip(roles, scores.confusion, strict=True))
    print_table(["True \\ predicted", *headers], rows)


def shown_json(shown: Sequence[Disclosure]) -> dict[str, Any]:
    each = [
        {**stamp_json(one.stamp), "sentences": one.sentences, "documents": one.documents}
        for one in shown
    ]
    return {"sentences_shown": each}
