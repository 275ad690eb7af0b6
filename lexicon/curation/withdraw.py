"""Taking a run back, however much has happened since, without touching people's decisions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from cuebook.corpus.errors import RefusedError
from cuebook.lexicon.curation.evidence import consulted_documents
from cuebook.lexicon.phrases import Evidence, Phrase
from cuebook.lexicon.runs import Candidate, Run
from cuebook.lexicon.store.clusters import (
    StoredCluster,
    add_clusters,
    list_clusters,
    update_clusters,
)
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.entries import edited_phrases, entry_rows, update_rows
from cuebook.lexicon.store.entry_rows import BLANK
from cuebook.lexicon.store.lexicons import (
    Lexicon,
    get_lexicon,
    set_seen,
    update_lexicon,
    with_pairs,
)
from cuebook.lexicon.store.log.change_kinds import Values, stored_key
from cuebook.lexicon.store.log.changes import Change, apply_changes, current_state
from cuebook.lexicon.store.log.history import (
    last_change_by_a_person,
    list_changes,
    list_changesets,
    seen_id_before,
    undone_changesets,
)
from cuebook.lexicon.store.phrases import (
    check_phrase,
    find_phrases,
    phrase_state,
    phrases_by_id,
    phrases_by_key,
)
from cuebook.lexicon.store.proposals import propose_entries
from cuebook.lexicon.store.runs import RunInfo, get_run, list_runs, load_run
from cuebook.lexicon.store.seen import load_seen


@dataclass(frozen=True, slots=True)
class Withdrawal:
    """`kept` phrases rest on this run alone, and stay because people have worked on them.

    `still_seen` of its documents go on counting as having fed the lexicon.
    """

    removed: int
    kept: int
    still_seen: int


@dataclass(frozen=True, slots=True)
class _Proposal:
    run: RunInfo
    candidate: Candidate


def withdraw_run(db: Transaction, run_id: int) -> Withdrawal:
    """Remove what only this run proposed, and put back the values that it replaced."""
    info = get_run(db, run_id)
    if info.withdrawn:
        raise RefusedError(f"run {run_id} has been withdrawn already")
    lexicon = get_lexicon(db, info.lexicon)
    run = load_run(db, run_id)
    others = [
        (other, load_run(db, other.id))
        for other in list_runs(db, lexicon)
        if other.id != run_id and not other.withdrawn
    ]
    # A run without labels may be from before the lexicon took its scheme.
    others = [(i, r if r.has_labels else r.under(lexicon.scheme)) for i, r in others]
    proposals: dict[str, list[_Proposal]] = {}
    for other, content in others:
        # A restore may have taken away a pair that the other run's values need.
        lexicon = replace(lexicon, scheme=with_pairs(lexicon.scheme, content.scheme.pairs))
        for key, candidate in _by_key(content).items():
            proposals.setdefault(key, []).append(_Proposal(other, candidate))
    update_lexicon(db, lexicon, run_id)
    before_runs = _before_runs(db, lexicon)
    clusters = list_clusters(db, lexicon)
    worked_on, brought_in = _peoples_work(db, lexicon)
    settled = edited_phrases(db, lexicon)
    settled.update(m for each in clusters if each.set_by == "person" for m in each.members)
    worked_on |= settled

    changes = [Change("run", str(run_id), {"corpus": run.corpus}, None)]
    removed = kept = 0
    for key, stored in phrases_by_key(db, lexicon, _by_key(run)).items():
        own = before_runs.get(str(stored.id))
        if stored.run is None:
            continue
        phrase = stored.phrase
        upheld = stored.id in brought_in or any(p.run.accepted for p in proposals.get(key, ()))
        if phrase.status_by == "run" and not upheld:
            phrase = replace(phrase, status=own["status"] if own else "candidate")
        new: Values | None = phrase_state(phrase, stored.run, stored.score)
        if stored.run == run_id and (own or key in proposals):
            new = _regraded(lexicon, phrase, proposals.get(key, ()), own)
        if key not in proposals and own is None:
            if stored.id in worked_on or _has_persons_values(phrase):
                kept += 1
            else:
                removed, new = removed + 1, None
        changes.append(Change("phrase", str(stored.id), stored.state, new))
    dissolved = [(c, None) for c in clusters if c.run == run_id and c.members[0] not in settled]
    update_clusters(db, lexicon, dissolved, run_id)
    apply_changes(db, lexicon.id, changes, run_id)
    _entries_back(db, lexicon, run_id, settled)
    _regroup(db, lexicon, others, run_id)
    apply_changes(db, lexicon.id, _word_classes_back(db, lexicon, run, others), run_id)

    # Whatever had been seen when a person last worked on the lexicon may have guided them.
    last = last_change_by_a_person(db, lexicon.id)
    guided = load_seen(db, seen_id_before(db, lexicon.id, last + 1))
    shown = consulted_documents(db, lexicon.id)
    seen = [*shown, *(each for _, content in others for each in content.seen), *guided]
    set_seen(db, lexicon, seen, run_id)
    return Withdrawal(removed, kept, len({e.digest for e in seen} & {e.digest for e in run.seen}))


def _by_key(run: Run) -> dict[str, Candidate]:
    """Of two spellings of one phrase, the better ranked stands."""
    return {stored_key(each.pattern): each for each in reversed(run.candidates)}


def _before_runs(db: Transaction, lexicon: Lexicon) -> dict[str, Values]:
    """Each phrase that the lexicon had by other means, as it was before a run proposed it too."""
    return {
        change.subject: change.old
        for run in list_runs(db, lexicon)
        for logged in list_changes(db, lexicon.id, changeset=run.stamp.changeset, run=run.id)
        if (change := logged.change).kind == "phrase" and change.old
        if change.old["run_id"] is None
    }


def _peoples_work(db: Transaction, lexicon: Lexicon) -> tuple[set[int], set[int]]:
    """The phrases that people have changed, and those that they accepted by a merge or restore."""
    undone = undone_changesets(db)
    undos = {e.stamp.changeset for e in list_changesets(db, lexicon.id) if e.undoes is not None}
    changed, accepted = set(), set()
    for logged in list_changes(db, lexicon.id, kind="phrase", by_people=True):
        number, change = logged.stamp.changeset, logged.change
        if change.new and number not in undone and number not in undos:
            changed.add(int(change.subject))
            if change.new["status"] == "accepted" != (change.old or {}).get("status"):
                accepted.add(int(change.subject))
    return changed, accepted


def _has_persons_values(phrase: Phrase) -> bool:
    return bool(phrase.note) or "person" in (phrase.quality_by, phrase.class_by, phrase.status_by)


def _regraded(
    lexicon: Lexicon, phrase: Phrase, proposals: Sequence[_Proposal], own: Values | None
) -> Values:
    """The phrase with the values of the latest other run, or else those from before any run."""
    run = score = None
    if proposals:
        last = proposals[-1].candidate
        quality, class_, run, score = last.quality, last.class_, proposals[-1].run.id, last.score
    elif own:
        quality, class_ = own["quality"], own["class"]
    if phrase.quality_by == "run":
        phrase = replace(phrase, quality=quality)
    if phrase.class_by == "run":
        phrase = replace(phrase, class_=class_)
    return phrase_state(check_phrase(lexicon, phrase), run, score)


def _entries_back(db: Transaction, lexicon: Lexicon, run_id: int, settled: set[int]) -> None:
    """Put back the entries that came from a snapshot, where runs replaced them.

    A phrase that rests on this run alone, and stays, keeps the run's headword.
    """
    inherited: dict[int, Values] = {}
    groups: dict[str, Values] = {}
    for run in list_runs(db, lexicon):
        for logged in list_changes(db, lexicon.id, changeset=run.stamp.changeset, run=run.id):
            change = logged.change
            if change.kind == "entry" and change.old and change.old["run_id"] is None:
                inherited.setdefault(int(change.subject), change.old)
            elif change.kind == "cluster" and change.old and change.old["run_id"] is None:
                groups.setdefault(change.subject, change.old)
    rows = {h: row for h, row in entry_rows(db, lexicon, None).items() if row["run_id"] == run_id}
    members = [member for state in groups.values() for member in state["members"]]
    held = phrases_by_id(db, [*members, *rows])
    current = {each.members for each in list_clusters(db, lexicon)}
    restored, taken = [], set(settled)
    for state in groups.values():
        group = tuple(m for m in state["members"] if m in held and m not in taken)
        taken.update(group)
        if len(group) > 1 and group not in current:
            counts = state["evidence"] if len(group) == len(state["members"]) else None
            evidence = Evidence(**counts) if counts else None
            restored.append(StoredCluster(group, evidence, set_by="run"))
    add_clusters(db, lexicon, restored, run_id)
    names = ("proposed", "proposed_cue", "run_id")
    values = {
        head: {name: inherited.get(head, BLANK)[name] for name in names}
        for head in rows
        if held[head].run != run_id
    }
    update_rows(db, lexicon, values, run_id)


def _regroup(
    db: Transaction, lexicon: Lexicon, others: Sequence[tuple[RunInfo, Run]], run_id: int
) -> None:
    """Bring back the other runs' clusters and entries, which this one may have replaced."""
    for other, content in others:
        found = find_phrases(db, lexicon, (each.pattern for each in content.candidates))
        held = {pattern: stored.id for pattern, stored in found.items()}
        propose_entries(db, lexicon, content, run_id=other.id, ids=held, logged_as=run_id)


def _word_classes_back(
    db: Transaction, lexicon: Lexicon, run: Run, others: Sequence[tuple[RunInfo, Run]]
) -> Iterator[Change]:
    """A class that the run redefined goes back. One that it added stays: phrases may use it."""
    earlier: dict[str, Mapping[str, object]] = {}
    for logged in list_changes(db, lexicon.id, kind="word_class"):
        if logged.run is not None and logged.change.old:
            earlier.setdefault(logged.change.subject, logged.change.old)
    for _, content in others:
        earlier |= {
            n: {"members": list(m), "set_by": "run"} for n, m in content.word_classes.items()
        }
    for name in sorted(run.word_classes.keys() & earlier.keys()):
        now = current_state(db, lexicon.id, "word_class", name)
        if now and now["set_by"] == "run":
            yield Change("word_class", name, now, earlier[name])
