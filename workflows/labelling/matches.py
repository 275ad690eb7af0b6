"""Labelling all the sentences that a phrase matches."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from cuebook.corpus.errors import InputError
from cuebook.corpus.labels.decisions import Place
from cuebook.lexicon.matching.concordance import Concordance, Hit, Line
from cuebook.lexicon.patterns import parse_pattern
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.documents.labels import save_labels
from cuebook.lexicon.word_classes import default_word_classes
from cuebook.workflows.labelling.state import LabelState
from cuebook.workflows.results import Result


@dataclass(frozen=True, kw_only=True)
class LabelledMatches(Result):
    """`lines` are the matches that were given the roles. `kept` counts those already labelled."""

    lines: tuple[Line, ...]
    kept: int
    roles: tuple[str, ...]
    change: int | None


def label_matches(
    store: Store, corpus: str, pattern: str, roles: Iterable[str], *, dry_run: bool = False
) -> LabelledMatches:
    """Give `roles` to the training sentences that `pattern` matches and that nobody has read.

    Such labels are marked. Acquisition and training use them, and no score does.
    """
    with store.reading() as db:
        state = LabelState.load(db, corpus)
    given = tuple(dict.fromkeys(map(state.corpus.scheme.parse_role, roles)))
    if not given:
        raise InputError("name the role that the matches are to have")
    concordance = training_concordance(state)
    found = find_matches(concordance, pattern)
    unread = {place: hit for place, hit in found.items() if not state.is_read(place)}
    with store.writing("label", create=False, dry_run=dry_run) as db:
        new = changed_by(state, unread, given)
        save_labels(db, corpus, (state.label(place, given) for place in new), mode="phrase")
        change = None if dry_run else db.recorded
    lines = tuple(concordance.line(unread[place]) for place in new)
    return LabelledMatches(lines=lines, kept=len(found) - len(new), roles=given, change=change)


def training_concordance(state: LabelState) -> Concordance:
    return Concordance(state.corpus, default_word_classes(state.corpus.language))


def find_matches(concordance: Concordance, pattern: str) -> dict[Place, Hit]:
    """The first match in each sentence, with one from each document before a second from any."""
    if unknown := sorted(parse_pattern(pattern).class_names() - concordance.word_classes.keys()):
        raise InputError(f"@{unknown[0]} is not one of the general word classes")
    found: dict[Place, Hit] = {}
    for hit in concordance.spread(concordance.hits(pattern)):
        document, number = concordance.place(hit.sentence)
        found.setdefault(Place(document, number - 1), hit)
    return found


def changed_by(state: LabelState, places: Iterable[Place], roles: Sequence[str]) -> list[Place]:
    """Those of `places` that do not have exactly these roles yet."""
    return [place for place in places if set(state.sentence(place).roles) != set(roles)]
