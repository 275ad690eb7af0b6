"""Reversing a changeset, as a changeset of its own."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from cuebook.corpus.errors import NotFoundError, RefusedError
from cuebook.corpus.fingerprints import joined_seen
from cuebook.lexicon.curation.evidence import CONSULTED, consulted_documents
from cuebook.lexicon.store.db.errors import StaleError
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.entry_rows import BLANK, personal_values, unless_blank
from cuebook.lexicon.store.lexicons import Lexicon
from cuebook.lexicon.store.log.change_kinds import KEEPERS, Values
from cuebook.lexicon.store.log.changes import Change, apply_changes, current_state
from cuebook.lexicon.store.log.history import (
    Changeset,
    LoggedChange,
    changed_kinds,
    get_changeset,
    list_changes,
    list_changesets,
    list_events,
    mark_as_undo,
    seen_id_before,
    undone_changesets,
)
from cuebook.lexicon.store.seen import load_seen, save_seen

# Values that go back together or not at all.
_LINKED = (
    ("quality", "quality_by"),
    ("class", "class_by"),
    ("status", "status_by"),
    ("run_id", "score"),
    ("proposed", "proposed_cue"),
)


def last_undoable(db: Transaction, lexicon: Lexicon) -> Changeset:
    """The latest change to `lexicon`, by this transaction's author, that still stands.

    Undos are passed over, so that each call goes one step further back, and so is all that
    cannot be undone, such as a snapshot.
    """
    undone = undone_changesets(db)
    for each in list_changesets(db, lexicon.id, author=db.author):
        number = each.stamp.changeset
        if each.undoes is None and number not in undone and _is_edit(db, lexicon.id, number):
            return each
    raise NotFoundError(
        f"{db.author} has no change left to undo in {lexicon.name}; for a colleague's, give its "
        f"number from `cuebook log {lexicon.name}`"
    )


def undo(db: Transaction, changeset: int) -> Changeset:
    """Reverse `changeset`, and return it. Reversing an undo is a redo.

    Later changes to other values, even of the same phrase, stay. If a value that would go back
    has changed since, `StaleError` is raised. Use one transaction for each undo.
    """
    target = get_changeset(db, changeset)
    if by := undone_changesets(db).get(changeset):
        raise RefusedError(f"change {changeset} has been undone; to redo it, undo change {by}")
    made = [each for each in list_changes(db, changeset=changeset) if each.change.reversible]
    if not _undoable(db, made):
        raise RefusedError(
            f"change {changeset} ({target.command}) cannot be undone: only edits of a lexicon "
            "can. A lexicon, a snapshot and the record of what people were shown all stay"
        )
    for lexicon_id in sorted({each.lexicon_id for each in made}):
        own = [each for each in made if each.lexicon_id == lexicon_id]
        seen_id = _seen_after(db, lexicon_id, own[0])
        apply_changes(db, lexicon_id, _reversals(db, lexicon_id, own))
        settings = current_state(db, lexicon_id, "lexicon") or {}
        seen = Change("lexicon", "", settings, {**settings, "seen_id": seen_id})
        apply_changes(db, lexicon_id, [seen])
    mark_as_undo(db, changeset)
    return target


def _is_edit(db: Transaction, lexicon_id: int, changeset: int) -> bool:
    kinds = changed_kinds(db, lexicon_id, changeset)
    if kinds == {"lexicon"}:
        return _undoable(db, list_changes(db, lexicon_id, changeset=changeset))
    return kinds - {"tag"} != {"snapshot"}


def _undoable(db: Transaction, made: Sequence[LoggedChange]) -> bool:
    """Not if it only recorded what a person was shown: what was read cannot be unread."""
    changes = [each.change for each in made if each.change.reversible]
    if not changes:
        return False
    if any(c.kind != "lexicon" or _differing(c.old or {}, c.new or {}) for c in changes):
        return True
    return made[0].stamp not in (event.stamp for event in list_events(db, CONSULTED))


def _differing(old: Values, new: Values) -> set[str]:
    return {name for name in old if old[name] != new[name]} - {"seen_id"}


def _reversals(db: Transaction, lexicon_id: int, made: Sequence[LoggedChange]) -> list[Change]:
    reversals = []
    net = sorted(_net(each.change for each in made), key=lambda change: change.kind)
    for kind, group in groupby(net, key=lambda change: change.kind):
        changes = list(group)
        held = KEEPERS[kind].read(db, lexicon_id, [change.subject for change in changes])
        for change in changes:
            reversal = _reversal(change, held.get(change.subject))
            if reversal is None:
                raise _overtaken(db, lexicon_id, change, made)
            reversals.append(reversal)
    # To remove a phrase would also remove what a person has since said of its entry.
    removed = [each.subject for each in reversals if each.kind == "phrase" and each.new is None]
    rows = dict(KEEPERS["entry"].read(db, lexicon_id, removed))
    rows |= {c.subject: c.new for c in reversals if c.kind == "entry" and c.subject in rows}
    for head, row in rows.items():
        if personal_values(row):
            raise _overtaken(db, lexicon_id, Change("entry", head, None, row), made)
    return reversals


def _net(changes: Iterable[Change]) -> list[Change]:
    net: dict[tuple[str, str], Change] = {}
    for change in changes:
        first = net.get((change.kind, change.subject), change)
        net[change.kind, change.subject] = Change(first.kind, first.subject, first.old, change.new)
    return [change for change in net.values() if change.old != change.new]


def _reversal(change: Change, now: Values | None) -> Change | None:
    """What takes `change` back from the state `now`; None if that would overwrite later work."""
    old, new = change.old, change.new
    if now == new:
        return change.reversed()
    if change.kind == "entry":
        row = _reverted(old or BLANK, new or BLANK, now or BLANK)
        return None if row is None else Change("entry", change.subject, now, unless_blank(row))
    if change.kind not in ("phrase", "lexicon") or old is None or new is None or now is None:
        return None
    state = _reverted(old, new, now)
    return None if state is None else Change(change.kind, change.subject, now, state)


def _reverted(old: Values, new: Values, now: Values) -> Values | None:
    """`now` with the old values that `new` replaced; None if any of those has changed again."""
    names = _differing(old, new)
    names.update(name for linked in _LINKED if names.intersection(linked) for name in linked)
    names.intersection_update(now)
    if any(now[name] != new[name] for name in names):
        return None
    return {**now, **{name: old[name] for name in names}}


def _overtaken(
    db: Transaction, lexicon_id: int, change: Change, made: Sequence[LoggedChange]
) -> StaleError:
    last = list_changes(db, lexicon_id, kind=change.kind, subject=change.subject)[-1].stamp
    remedy = "undo that first, or edit by hand"
    if runs := [e.change.subject for e in made if e.change.kind == "run" and e.change.new]:
        remedy = f"`cuebook runs withdraw {runs[0]}` takes the run back and keeps later work"
    return StaleError(
        f"change {made[0].stamp.changeset} was not undone, since {last.author} has changed "
        f"{change.label} in change {last.changeset}; {remedy}"
    )


def _seen_after(db: Transaction, lexicon_id: int, first: LoggedChange) -> str:
    """The documents seen before the undone change; with later work standing, today's as well.

    That work may rest on documents that the undone change brought in. What people were shown
    stays in either case.
    """
    before = seen_id_before(db, lexicon_id, first.id)
    now: str = (current_state(db, lexicon_id, "lexicon") or {})["seen_id"]
    if before == now:
        return before
    last = _is_last(db, lexicon_id, first.stamp.changeset)
    kept = consulted_documents(db, lexicon_id) if last else load_seen(db, now)
    return save_seen(db, joined_seen(load_seen(db, before), kept))


def _is_last(db: Transaction, lexicon_id: int, changeset: int) -> bool:
    """Whether all that came after `changeset` has been undone again."""
    cancelled = set()
    for later in list_changesets(db, lexicon_id):
        number = later.stamp.changeset
        if number <= changeset:
            break
        if number in cancelled:
            continue
        if later.undoes is not None and later.undoes > changeset:
            cancelled.add(later.undoes)
        elif changed_kinds(db, lexicon_id, number) - {"snapshot", "tag"}:
            return False
    return True
