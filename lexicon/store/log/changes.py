"""The one way in which a lexicon is changed, so that no change goes unrecorded."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import select

from cuebook.corpus.errors import RefusedError
from cuebook.lexicon.store.db import tables
from cuebook.lexicon.store.db.errors import StaleError
from cuebook.lexicon.store.db.transactions import Transaction, batches
from cuebook.lexicon.store.entry_rows import BLANK, personal_values, unless_blank
from cuebook.lexicon.store.log.change_kinds import KEEPERS, Kind, Values


@dataclass(frozen=True, slots=True)
class Change:
    """The whole state of one thing before and after; None where it does not exist.

    `subject` is the id of a phrase, cluster, run or entry's head, the name of a word class or
    tag, the number of a snapshot, and empty for the lexicon's settings.
    """

    kind: Kind
    subject: str
    old: Values | None
    new: Values | None

    @property
    def reversible(self) -> bool:
        """A lexicon or snapshot, once made, stays."""
        return self.kind != "snapshot" and (self.kind != "lexicon" or self.old is not None)

    @property
    def label(self) -> str:
        """The changed thing, in words."""
        if self.kind == "phrase":
            return f"the phrase {(self.old or self.new or {}).get('pattern')!r}"
        if self.kind == "entry":
            row = self.new or self.old or BLANK
            headword = row["headword"] or (row["proposed"] or {}).get("headword")
            return f"the entry {headword!r}" if headword else "an entry"
        return f"the {self.kind.replace('_', ' ')} {self.subject}".rstrip()

    def reversed(self) -> "Change":
        return Change(self.kind, self.subject, self.new, self.old)


def current_state(db: Transaction, lexicon_id: int, kind: Kind, subject: str = "") -> Values | None:
    return KEEPERS[kind].read(db, lexicon_id, [subject]).get(subject)


def apply_changes(
    db: Transaction, lexicon_id: int, changes: Iterable[Change], run: int | None = None
) -> None:
    """Make and log `changes`, on behalf of `run` if given.

    Raises `StaleError` unless each `old` is what the store holds at that point. A removed phrase
    leaves its cluster, and an entry's values pass to its new head. After any error the
    transaction must be abandoned.
    """
    by_kind: dict[Kind, list[Change]] = {}
    for change in changes:
        by_kind.setdefault(change.kind, []).append(change)
    if "snapshot" in by_kind:
        raise RefusedError("a snapshot never changes")
    made: list[Change] = []
    for kind, keeper in KEEPERS.items():
        if net := _net_changes(db, lexicon_id, kind, by_kind.get(kind, [])):
            keeper.write(db, lexicon_id, {change.subject: change.new for change in net})
            made += net
    log_changes(db, lexicon_id, made, run)
    if "lexicon" in by_kind:
        _check_classes(db, lexicon_id)
    removed = {int(c.subject) for c in made if c.kind == "phrase" and c.new is None}
    if handed := _hand_over(db, lexicon_id, made):
        apply_changes(db, lexicon_id, handed, run)
    if removed:
        apply_changes(db, lexicon_id, leave_clusters(db, lexicon_id, removed, removed), run)
        rows = KEEPERS["entry"].read(db, lexicon_id, [str(id_) for id_ in removed])
        gone = [Change("entry", head, rows[head], None) for head in sorted(rows, key=int)]
        apply_changes(db, lexicon_id, gone, run)


def log_changes(
    db: Transaction, lexicon_id: int, changes: Sequence[Change], run: int | None = None
) -> None:
    """Record changes that have been made."""
    if changes:
        source = (db.changeset(), lexicon_id, run)
        numbered = zip(db.new_ids(tables.changes, len(changes)), changes, strict=True)
        db.insert_rows(
            tables.changes, ((id_, *source, c.kind, c.subject, c.old, c.new) for id_, c in numbered)
        )


def leave_clusters(
    db: Transaction, lexicon_id: int, members: Collection[int], proposals: Collection[int] = ()
) -> list[Change]:
    """The changes that take phrases, by id, out of their clusters and off as their proposals."""
    held, clusters = tables.cluster_members.c, tables.clusters.c
    ids: set[int] = set()
    for batch in batches(members):
        ids.update(db.connection.scalars(select(held.cluster_id).where(held.phrase_id.in_(batch))))
    for batch in batches(proposals):
        ids.update(
            db.connection.scalars(select(clusters.id).where(clusters.proposal_id.in_(batch)))
        )
    states = KEEPERS["cluster"].read(db, lexicon_id, [str(id_) for id_ in ids])
    changes = []
    for subject in sorted(states, key=int):
        old = states[subject]
        assert old is not None
        new = dict(old, members=[member for member in old["members"] if member not in members])
        if new["members"] != old["members"]:
            new["evidence"] = None
        if old["proposal_id"] in proposals:
            new["proposal_id"] = None
        # A person's cluster of one says that the phrase stands alone, which runs respect.
        fewest = 1 if old["set_by"] == "person" else 2
        changes.append(
            Change("cluster", subject, old, new if len(new["members"]) >= fewest else None)
        )
    return changes


def _hand_over(db: Transaction, lexicon_id: int, made: Sequence[Change]) -> list[Change]:
    """The changes that move an entry's row to its new head, after clusters have changed.

    The row moves if the old head is now a mere member, or has been removed. Where entries are
    joined, the first to have a value gives it. Rows that were changed along with the clusters,
    as by an undo, are taken to be right.
    """
    regrouped = [change for change in made if change.kind == "cluster"]
    old_heads = {m: c.old["members"][0] for c in regrouped if c.old for m in c.old["members"]}
    groups = [change.new["members"] for change in regrouped if change.new]
    grouped = {member for group in groups for member in group}
    subjects = [str(id_) for id_ in grouped | old_heads.keys()]
    rows = {int(s): row for s, row in KEEPERS["entry"].read(db, lexicon_id, subjects).items()}
    if not rows:
        return []
    present = set(map(int, KEEPERS["phrase"].read(db, lexicon_id, subjects)))
    groups += [[member] for member in old_heads if member not in grouped and member in present]
    settled = {int(change.subject) for change in made if change.kind == "entry"}
    changes = []
    for group in groups:
        head = group[0]
        former = dict.fromkeys(old_heads.get(member, member) for member in group)
        sources = [s for s in former if s in rows and (s in group or s not in present)]
        if not sources or settled.intersection([head, *sources]):
            continue
        own = rows.get(head)
        base = rows.get(next(iter(former))) if sources[0] == next(iter(former)) else own
        new = {**(base or BLANK), **personal_values(own)}
        for source in reversed(sources):
            new |= personal_values(rows[source])
        changes.append(Change("entry", str(head), own, unless_blank(new)))
        for source in sources:
            row = rows[source]
            if source != head and source in present and row is not None:
                # A value that lost to another stays, and is back if the entries are split again.
                moved = {
                    n: BLANK[n] for n, value in personal_values(row).items() if new[n] == value
                }
                changes.append(Change("entry", str(source), row, unless_blank({**row, **moved})))
    return changes


def _net_changes(
    db: Transaction, lexicon_id: int, kind: Kind, changes: Sequence[Change]
) -> list[Change]:
    """One change for each subject that ends up different."""
    if not changes:
        return []
    before = KEEPERS[kind].read(db, lexicon_id, {change.subject for change in changes})
    after: dict[str, Values | None] = {}
    for change in changes:
        if change.old != after.get(change.subject, before.get(change.subject)):
            raise StaleError(f"{change.label} has changed since; look at it again and retry")
        after[change.subject] = change.new
    return [
        Change(kind, subject, before.get(subject), new)
        for subject, new in after.items()
        if new != before.get(subject)
    ]


def _check_classes(db: Transaction, lexicon_id: int) -> None:
    phrases, classes = tables.phrases.c, tables.classes.c
    known = select(classes.name).where(classes.lexicon_id == lexicon_id)
    query = select(phrases.pattern, phrases["class"]).where(
        phrases.lexicon_id == lexicon_id, phrases["class"].not_in(known)
    )
    if stray := db.connection.execute(query.limit(1)).first():
        raise RefusedError(
            f"the scheme would lose the class {stray[1]}, which {stray[0]!r} has; "
            "give that phrase another class first"
        )
