"""How far the review of a lexicon has come, for each role."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cuebook.corpus.labels.schemes import ZERO, Scheme
from cuebook.lexicon.curation.findings import Findings
from cuebook.lexicon.curation.listing import ListedEntry, is_open
from cuebook.lexicon.store.phrases import StoredPhrase


@dataclass(frozen=True, kw_only=True)
class RoleProgress:
    """The entries and the cues of a role, or with `role` None of the whole lexicon.

    An entry is `decided` once a person has accepted or rejected each of its phrases. `coverage` is
    the share of the role's training sentences that the accepted phrases of its entries match, and
    `possible` is that share if all but the rejected ones were accepted. Cues count towards neither.
    """

    role: str | None
    entries: int
    decided: int
    accepted: int
    cues: int
    cues_decided: int
    coverage: float | None
    possible: float | None


def lexicon_progress(
    scheme: Scheme,
    entries: Sequence[ListedEntry],
    phrases: Mapping[int, StoredPhrase],
    findings: Findings | None,
) -> list[RoleProgress]:
    """The whole lexicon, each role, and `ZERO` if some entry has no role."""
    if findings:
        # One pass over the corpus serves all roles.
        ids = (id_ for entry in entries if not entry.is_cue for id_ in entry.phrases)
        findings.sentences([phrases[id_].phrase.pattern for id_ in ids if id_ in phrases])
    roles = [None, *scheme.roles, *[ZERO] * any(ZERO in entry.roles for entry in entries)]
    return [role_progress(role, entries, phrases, findings) for role in roles]


def role_progress(
    role: str | None,
    entries: Sequence[ListedEntry],
    phrases: Mapping[int, StoredPhrase],
    findings: Findings | None,
) -> RoleProgress:
    """Without `findings` or a role, there is no coverage."""
    groups = [
        (entry.is_cue, [phrases[id_].phrase for id_ in entry.phrases if id_ in phrases])
        for entry in entries
        if role is None or role in entry.roles
    ]
    signals = [group for is_cue, group in groups if group and not is_cue]
    cues = [group for is_cue, group in groups if group and is_cue]

    def coverage(*statuses: str) -> float | None:
        if findings is None or role is None:
            return None
        patterns = [p.pattern for group in signals for p in group if p.status in statuses]
        return findings.coverage(role, patterns)

    return RoleProgress(
        role=role,
        entries=len(signals),
        decided=sum(not any(map(is_open, group)) for group in signals),
        accepted=sum(any(p.status == "accepted" for p in group) for group in signals),
        cues=len(cues),
        cues_decided=sum(not any(map(is_open, group)) for group in cues),
        possible=coverage("accepted", "candidate"),
        coverage=coverage("accepted"),
    )
