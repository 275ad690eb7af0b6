"""Bringing a snapshot, from the store or not, into a lexicon: fork, restore and merge.

The snapshot's seen documents and entries always come with it. A fork or a merge also takes its
rejected phrases, so that no run revives them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from cuebook.corpus.errors import RefusedError
from cuebook.lexicon.edits import Edit
from cuebook.lexicon.entries import (
    Entry,
    covering_entries,
    held_entries,
    uses_word_classes,
    with_patterns,
    without_counts,
)
from cuebook.lexicon.entry_merging import merge_entries, restored_entries
from cuebook.lexicon.merging import (
    Conflict,
    Side,
    merge_phrase,
    merge_rejection,
    merge_word_classes,
)
from cuebook.lexicon.phrases import Phrase, WordClasses
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.entries import drop_counts, edited_phrases, list_entries, put_entries
from cuebook.lexicon.store.lexicons import (
    Lexicon,
    Parent,
    add_seen,
    create_lexicon,
    find_lexicon,
    load_word_classes,
    set_word_classes,
    update_lexicon,
    with_pairs,
)
from cuebook.lexicon.store.log.change_kinds import stored_key
from cuebook.lexicon.store.phrases import (
    PhraseFilter,
    StoredPhrase,
    add_phrases,
    check_phrase,
    list_patterns,
    list_phrases,
    remove_phrases,
    update_phrases,
)
from cuebook.lexicon.store.snapshots import list_snapshots, rejected_at
from cuebook.lexicon.word_classes import default_word_classes


def fork_lexicon(db: Transaction, name: str, snapshot: Snapshot) -> Lexicon:
    """A new lexicon that holds what `snapshot` does, and knows it as its parent."""
    empty = create_lexicon(db, name, snapshot.scheme, snapshot.language, snapshot.quality_meaning)
    # Not part of the creation, so that an undo takes the parent away with the phrases.
    lexicon = replace(empty, parent=Parent(snapshot.ref, snapshot.hash))
    update_lexicon(db, lexicon)
    add_phrases(db, lexicon, (*snapshot.phrases, *_rejected(db, snapshot)))
    entries = held_entries(snapshot)
    _write_entries(db, lexicon, entries, ranked=entries)
    _replace_word_classes(db, lexicon, snapshot.word_classes)
    add_seen(db, lexicon, snapshot.seen)
    return lexicon


def fork_part(db: Transaction, name: str, whole: Snapshot, part: Snapshot) -> Lexicon:
    """A fork of `whole` that keeps only the phrases of `part`, and knows what fed either."""
    lexicon, wanted = fork_lexicon(db, name, whole), set(part.phrases)
    held = list_phrases(db, lexicon, PhraseFilter(statuses=["accepted"]))
    remove_phrases(db, lexicon, [each for each in held if each.phrase not in wanted])
    add_seen(db, lexicon, part.seen)
    return lexicon


def inherit(db: Transaction, name: str, snapshot: Snapshot) -> bool:
    """Start the lexicon `name` from a snapshot, and return whether it took the phrases.

    A new lexicon is a fork. One that exists merges the snapshot, and keeps its own values. One
    that already descends from the snapshot takes only its seen documents.
    """
    lexicon = find_lexicon(db, name)
    if lexicon is None:
        fork_lexicon(db, name, snapshot)
    elif snapshot.lexicon == name or any(
        parent and parent.ref == snapshot.ref for parent in (lexicon.parent, *lexicon.merged)
    ):
        # Merging again would bring back what has been removed since.
        add_seen(db, lexicon, snapshot.seen)
        return False
    else:
        merge_snapshot(db, lexicon, snapshot, [], prefer="ours")
    return True


def restore_snapshot(db: Transaction, lexicon: Lexicon, snapshot: Snapshot) -> None:
    """Give the lexicon the snapshot's accepted phrases, entries and word classes.

    Nothing is deleted: other accepted phrases become candidates, and later notes stay. So does a
    confusion pair that the snapshot lacks, while a phrase has it.
    """
    _check_fit(lexicon, snapshot)
    wide = _widened(db, lexicon, snapshot)
    held = _held(db, wide)
    wanted = _keyed(wide, snapshot.phrases, held)
    result = {}
    for key, stored in held.items():
        result[key] = stored.phrase
        if stored.phrase.status == "accepted":
            result[key] = Edit(status="candidate").applied_to(stored.phrase)
    for key, phrase in wanted.items():
        result[key] = replace(phrase, note=result.get(key, phrase).note or phrase.note)
    _write(db, wide, held, result)
    drop_counts(db, wide, _differing(load_word_classes(db, wide), snapshot.word_classes))
    if snapshot.entries or edited_phrases(db, wide):
        theirs = _respelt_entries(snapshot, result)
        ours = [stored.entry for stored in list_entries(db, wide)]
        # A snapshot with no entries may be from before snapshots held them.
        entries = restored_entries(ours, theirs, regroup=bool(snapshot.entries))
        _write_entries(db, wide, entries, ranked=theirs[: len(snapshot.entries)])
    used = {wide.scheme.classes[phrase.class_] for phrase in result.values()}
    scheme = with_pairs(snapshot.scheme, (pair for pair in wide.scheme.pairs if pair in used))
    if used <= set(scheme.classes.values()):
        wide = replace(wide, scheme=scheme)
    update_lexicon(db, replace(wide, quality_meaning=snapshot.quality_meaning))
    _replace_word_classes(db, wide, snapshot.word_classes)
    add_seen(db, wide, snapshot.seen)


def merge_bases(db: Transaction, lexicon: Lexicon, theirs: Snapshot) -> list[Parent]:
    """The latest snapshots from which both descend: one as a rule, and none if unrelated."""
    parents: dict[Parent, list[Parent]] = {}
    latest: dict[str, list[Parent]] = {}
    for info in list_snapshots(db):
        node = Parent(info.ref, info.hash)
        parents[node] = [*latest.get(info.lexicon, ()), *filter(None, [info.parent]), *info.merged]
        latest[info.lexicon] = [node]

    def ancestry(starts: Iterable[Parent]) -> set[Parent]:
        found: set[Parent] = set()
        waiting = list(starts)
        while waiting:
            if (node := waiting.pop()) not in found:
                found.add(node)
                waiting += parents.get(node, ())
        return found

    ours = [*latest.get(lexicon.name, ()), *filter(None, [lexicon.parent]), *lexicon.merged]
    common = ancestry(ours) & ancestry([Parent(theirs.ref, theirs.hash)])
    return sorted(common - ancestry(each for node in common for each in parents.get(node, ())))


def merge_snapshot(
    db: Transaction,
    lexicon: Lexicon,
    theirs: Snapshot,
    bases: Sequence[Snapshot],
    prefer: Side | None = None,
) -> list[Conflict]:
    """Bring in what `theirs` has changed since `bases`, and return the conflicts.

    If there are any, nothing is changed, unless `prefer` says which side settles them.
    """
    for snapshot in (theirs, *bases):
        _check_fit(lexicon, snapshot)
    held = _held(db, lexicon)
    wide = lexicon
    for snapshot in (theirs, *bases):
        wide = replace(wide, scheme=with_pairs(wide.scheme, snapshot.scheme.pairs))
    other, *before = (
        _keyed(wide, (*each.phrases, *_rejected(db, each)), held) for each in (theirs, *bases)
    )
    # A lexicon's meaning of quality is only a default until a run has graded something by it.
    meaning = lexicon.quality_meaning
    if meaning != theirs.quality_meaning and any(p.quality_by == "run" for p in theirs.phrases):
        if any(stored.phrase.quality_by == "run" for stored in held.values()):
            raise RefusedError(
                f"{lexicon.name} grades quality by {meaning} and {theirs.ref} by "
                f"{theirs.quality_meaning}, so they cannot be merged"
            )
        meaning = theirs.quality_meaning

    result, conflicts = {}, []
    for key in {**held, **other}:
        ours = held[key].phrase if key in held else None
        earlier, wanted = [base.get(key) for base in before], other.get(key)
        if wanted and wanted.status == "rejected":
            phrase, found = merge_rejection(earlier, ours, wanted, prefer or "ours")
        else:
            phrase, found = merge_phrase(earlier, ours, wanted, prefer or "ours")
        conflicts += found
        if phrase:
            result[key] = phrase
    our_classes = load_word_classes(db, lexicon)
    word_classes, class_conflicts = merge_word_classes(
        [base.word_classes for base in bases] or [default_word_classes(lexicon.language)],
        our_classes,
        theirs.word_classes,
        prefer or "ours",
    )
    changed_for_us = _differing(our_classes, word_classes)
    entries: list[Entry] = []
    their_entries: list[Entry] = []
    if any(each.entries for each in (theirs, *bases)):
        spellings = {stored.phrase.pattern: result[key].pattern for key, stored in held.items()}
        our_entries = [_respelt(stored.entry, spellings) for stored in list_entries(db, lexicon)]
        their_entries = _respelt_entries(theirs, result)
        entries, found = merge_entries(
            [_respelt_entries(base, result) for base in bases],
            _without_stale_counts(our_entries, changed_for_us),
            _without_stale_counts(their_entries, _differing(theirs.word_classes, word_classes)),
            prefer or "ours",
        )
        conflicts += found
    conflicts += class_conflicts
    if conflicts and prefer is None:
        return conflicts

    source = Parent(theirs.ref, theirs.hash)
    known = source in (*lexicon.merged, *(Parent(base.ref, base.hash) for base in bases))
    wide = replace(wide, quality_meaning=meaning, merged=lexicon.merged + (source,) * (not known))
    update_lexicon(db, wide)
    _write(db, wide, held, result)
    drop_counts(db, wide, changed_for_us)
    _write_entries(db, wide, entries, ranked=their_entries[: len(held_entries(theirs))])
    _replace_word_classes(db, wide, word_classes)
    add_seen(db, wide, theirs.seen)
    return conflicts


def _check_fit(lexicon: Lexicon, snapshot: Snapshot) -> None:
    for what, ours, theirs in (
        ("language", [lexicon.language], [snapshot.language]),
        ("roles", lexicon.scheme.roles, snapshot.scheme.roles),
    ):
        if set(ours) != set(theirs):
            raise RefusedError(
                f"{lexicon.name} has the {what} {', '.join(ours)}, but {snapshot.ref} has "
                f"{', '.join(theirs)}; fork that into a lexicon of its own instead"
            )


def _widened(db: Transaction, lexicon: Lexicon, snapshot: Snapshot) -> Lexicon:
    wide = replace(lexicon, scheme=with_pairs(lexicon.scheme, snapshot.scheme.pairs))
    update_lexicon(db, wide)
    return wide


def _held(db: Transaction, lexicon: Lexicon) -> dict[str, StoredPhrase]:
    return {stored_key(stored.phrase.pattern): stored for stored in list_phrases(db, lexicon)}


def _keyed(
    lexicon: Lexicon, phrases: Iterable[Phrase], held: Mapping[str, StoredPhrase]
) -> dict[str, Phrase]:
    """By key, with classes spelt as the lexicon has them. A known pattern is not parsed again."""
    keys = {stored.phrase.pattern: key for key, stored in held.items()}
    return {keys.get(p.pattern) or stored_key(p.pattern): check_phrase(lexicon, p) for p in phrases}


def _write(
    db: Transaction,
    lexicon: Lexicon,
    held: Mapping[str, StoredPhrase],
    result: Mapping[str, Phrase],
) -> None:
    edits = [(held[k], p) for k, p in result.items() if k in held and held[k].phrase != p]
    update_phrases(db, lexicon, edits)
    add_phrases(db, lexicon, (phrase for key, phrase in result.items() if key not in held))


def _rejected(db: Transaction, snapshot: Snapshot) -> list[Phrase]:
    """The snapshot's rejected phrases, but for any that has since been given to it as accepted."""
    accepted = {phrase.pattern for phrase in snapshot.phrases}
    return [phrase for phrase in rejected_at(db, snapshot) if phrase.pattern not in accepted]


def _respelt_entries(snapshot: Snapshot, phrases: Mapping[str, Phrase]) -> list[Entry]:
    """The snapshot's entries, cut down to `phrases`, which are by key, and spelt as those are."""
    known = {phrase.pattern for phrase in phrases.values()}
    spellings = {}
    for phrase in snapshot.phrases:
        same = phrase if phrase.pattern in known else phrases.get(stored_key(phrase.pattern))
        if same:
            spellings[phrase.pattern] = same.pattern
    return [
        _respelt(with_patterns(entry, patterns), spellings)
        for entry in covering_entries(snapshot)
        if (patterns := tuple(pattern for pattern in entry.patterns if pattern in spellings))
    ]


def _respelt(entry: Entry, spellings: Mapping[str, str]) -> Entry:
    patterns = tuple(spellings[pattern] for pattern in entry.patterns)
    return entry if patterns == entry.patterns else replace(entry, patterns=patterns)


def _write_entries(
    db: Transaction, lexicon: Lexicon, entries: Sequence[Entry], ranked: Sequence[Entry]
) -> None:
    """Store entries. Those that have no rank yet take their place in `ranked`."""
    if entries:
        ids = {pattern: id_ for id_, pattern in list_patterns(db, lexicon).items()}
        positions = {p: at for at, entry in enumerate(ranked) for p in entry.patterns}
        put_entries(db, lexicon, entries, ids, positions)


def _replace_word_classes(db: Transaction, lexicon: Lexicon, wanted: WordClasses) -> None:
    names = _differing(load_word_classes(db, lexicon), wanted)
    set_word_classes(db, lexicon, {name: wanted.get(name) for name in names})


def _differing(a: WordClasses, b: WordClasses) -> set[str]:
    """The names of the word classes whose members differ."""
    return {name for name in {*a, *b} if set(a.get(name, ())) != set(b.get(name, ()))}


def _without_stale_counts(entries: Iterable[Entry], changed: set[str]) -> list[Entry]:
    """The entries, without counts where they use one of the `changed` word classes."""
    return [without_counts(e) if uses_word_classes(e, changed) else e for e in entries]
