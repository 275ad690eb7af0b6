"""How far people who labelled the same sentences agree."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from cuebook.corpus.labels.decisions import Decision, Label, by_place, opinions

# Stands for the author of the labels that came with the imported files.
IMPORTED = "(imported)"


@dataclass(frozen=True, slots=True)
class Agreement:
    """Two people, on the sentences that both labelled.

    `observed` is the share with exactly the same roles, and `kappa` is Cohen's kappa of that.
    `gold_kappa` is Cohen's kappa of gold. A kappa is None where both gave one answer throughout.
    """

    first: str
    second: str
    sentences: int
    observed: float
    kappa: float | None
    gold_kappa: float | None


def agreements(decisions: Iterable[Decision]) -> list[Agreement]:
    """The agreement of each two people who have a sentence in common."""
    shared: dict[tuple[str, str], list[tuple[Label, Label]]] = {}
    for each in by_place(decisions).values():
        labels = labels_by_author(each)
        for first, second in combinations(sorted(labels), 2):
            shared.setdefault((first, second), []).append((labels[first], labels[second]))
    found = []
    for (first, second), pairs in sorted(shared.items()):
        roles = [(frozenset(a.roles), frozenset(b.roles)) for a, b in pairs]
        found.append(
            Agreement(
                first,
                second,
                sentences=len(pairs),
                observed=sum(a == b for a, b in roles) / len(pairs),
                kappa=cohens_kappa(roles),
                gold_kappa=cohens_kappa([(a.gold, b.gold) for a, b in pairs]),
            )
        )
    return found


def labels_by_author(decisions: Sequence[Decision]) -> dict[str, Label]:
    """Everyone's label of one sentence, the imported one first."""
    labels = {author: each.label for author, each in opinions(decisions).items()}
    if decisions and (imported := decisions[-1].imported).is_label:
        label = replace(decisions[-1].label, roles=imported.roles, gold=imported.chosen)
        return {IMPORTED: label, **labels}
    return labels


def is_disputed(decisions: Sequence[Decision]) -> bool:
    """Whether the labels of one sentence differ, and nobody has given a final one."""
    answers = {(frozenset(each.roles), each.gold) for each in labels_by_author(decisions).values()}
    return len(answers) > 1 and all(each.mode != "final" for each in decisions)


def cohens_kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    """(observed - chance) / (1 - chance), with chance from each rater's own shares (Cohen 1960)."""
    firsts, seconds = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    total = len(pairs)
    chance = sum(count * seconds[answer] for answer, count in firsts.items())
    same = sum(a == b for a, b in pairs)
    return None if chance == total**2 else (same * total - chance) / (total**2 - chance)
