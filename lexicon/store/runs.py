"""Runs: keeping what they proposed, and letting it into a lexicon without overruling people."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any

from sqlalchemy import select

from cuebook.corpus.errors import NotFoundError, RefusedError
from cuebook.corpus.labels.schemes import ZERO, Scheme, default_scheme
from cuebook.lexicon.entries import entry_from_json, entry_json
from cuebook.lexicon.phrases import Evidence, Phrase, evidence_json
from cuebook.lexicon.runs import Candidate, Cluster, Run
from cuebook.lexicon.store.db.tables import (
    candidates,
    changesets,
    lexicons,
    phrases,
    runs,
    seen_sets,
)
from cuebook.lexicon.store.db.transactions import (
    STAMP_COLUMNS,
    Stamp,
    Transaction,
    batches,
)
from cuebook.lexicon.store.lexicons import (
    Lexicon,
    add_seen,
    create_lexicon,
    find_lexicon,
    set_word_classes,
    update_lexicon,
    with_pairs,
)
from cuebook.lexicon.store.log.change_kinds import stored_key
from cuebook.lexicon.store.log.changes import Change, apply_changes, log_changes
from cuebook.lexicon.store.phrases import check_phrase, phrase_state, phrases_by_key, tally_phrases
from cuebook.lexicon.store.proposals import propose_entries
from cuebook.lexicon.store.seen import load_seen, save_seen
from cuebook.lexicon.store.unlabelled import (
    GUESS_NOTE,
    adopt_scheme,
    is_provisional,
    without_guess_note,
)


@dataclass(frozen=True, slots=True)
class SavedRun:
    """Of the run's candidates, `added` were new and `rejected` had been, and stay, rejected."""

    id: int
    added: int
    rejected: int


@dataclass(frozen=True)
class RunInfo:
    """`accepted` says that the run was told to accept; `version` is Cuebook's at the time."""

    id: int
    lexicon: str
    corpus: str
    settings: Mapping[str, Any]
    version: str
    documents: int
    candidates: int
    accepted: bool
    withdrawn: bool
    totals: Evidence
    stamp: Stamp


def save_run(db: Transaction, name: str, run: Run, accept: bool = False) -> SavedRun:
    """Record `run` and propose its candidates to the lexicon `name`, creating that if need be.

    Values that an earlier run set are brought up to date; a person's values, word classes, clusters
    and entries, and rejected phrases, stay as they are. `accept` accepts undecided candidates.
    """
    before = find_lexicon(db, name) or create_lexicon(
        db, name, run.scheme, run.language, run.quality_meaning
    )
    provisional, as_made = is_provisional(db, before), run
    # Without labels, a corpus has the default scheme or the starter's unless somebody chose one.
    chose_roles = run.has_labels or not (run.record.guessed_by or run.scheme == default_scheme())
    adopts = provisional and chose_roles and set(before.scheme.roles) != set(run.scheme.roles)
    lexicon = replace(before, scheme=run.scheme) if adopts else before
    if not run.has_labels:
        run = replace(run.under(lexicon.scheme), quality_meaning=lexicon.quality_meaning)
    lexicon = _fitted(db, lexicon, run, provisional=provisional)
    keys = {candidate.pattern: stored_key(candidate.pattern) for candidate in run.candidates}
    # Of two spellings of one phrase, the better ranked stands.
    best: dict[str, Candidate] = {}
    for candidate in run.candidates:
        best.setdefault(keys[candidate.pattern], candidate)
    proposed = {key: check_phrase(lexicon, _proposal(c, run, accept)) for key, c in best.items()}

    run_id = _record(db, lexicon, as_made, keys, accept)
    if adopts:
        adopt_scheme(db, before, lexicon.scheme, run_id)
    update_lexicon(db, lexicon, run_id)
    add_seen(db, lexicon, run.seen, run_id)
    set_word_classes(db, lexicon, run.word_classes, run_id)

    known = phrases_by_key(db, lexicon, best)
    new = [key for key in best if key not in known]
    ids = dict(zip(new, db.new_ids(phrases, len(new)), strict=True))
    changes = []
    for key, phrase in proposed.items():
        old = None
        if stored := known.get(key):
            ids[key] = stored.id
            if stored.phrase.status == "rejected":
                continue
            regrades = run.has_labels or provisional
            old, phrase = stored.state, _updated(stored.phrase, phrase, regrades=regrades)
        state = phrase_state(phrase, run_id, float(best[key].score))
        changes.append(Change("phrase", str(ids[key]), old, state))
    apply_changes(db, lexicon.id, changes, run_id)
    by_pattern = {pattern: ids[key] for pattern, key in keys.items()}
    propose_entries(db, lexicon, run, run_id=run_id, ids=by_pattern, logged_as=run_id)
    return SavedRun(run_id, len(new), len(best) - len(changes))


def list_runs(db: Transaction, lexicon: Lexicon | None = None) -> list[RunInfo]:
    """Oldest first, withdrawn ones too."""
    columns = runs.c["id", "corpus", "settings", "version", "candidates", "accepted", "withdrawn"]
    query = (
        select(*STAMP_COLUMNS, *columns, runs.c.totals, lexicons.c.name, seen_sets.c.documents)
        .join_from(runs, lexicons)
        .join(changesets, changesets.c.id == runs.c.changeset_id)
        .join(seen_sets, seen_sets.c.id == runs.c.seen_id)
        .order_by(runs.c.id)
    )
    if lexicon:
        query = query.where(runs.c.lexicon_id == lexicon.id)
    return [
        RunInfo(
            row.id,
            row.name,
            row.corpus,
            row.settings,
            row.version,
            row.documents,
            row.candidates,
            row.accepted,
            row.withdrawn,
            Evidence(**row.totals),
            Stamp(*row[:3]),
        )
        for row in db.connection.execute(query)
    ]


def get_run(db: Transaction, run_id: int) -> RunInfo:
    for info in list_runs(db):
        if info.id == run_id:
            return info
    raise NotFoundError(f"there is no run {run_id}; `cuebook runs list` lists them")


def load_run(db: Transaction, run_id: int) -> Run:
    """The run as it was saved, whatever has become of its phrases."""
    row = db.connection.execute(select(runs).where(runs.c.id == get_run(db, run_id).id)).one()
    columns = candidates.c["pattern", "quality", "class", "score", "evidence", "origin"]
    query = select(*columns).where(candidates.c.run_id == run_id).order_by(candidates.c.position)
    return Run(
        row.corpus,
        row.settings,
        Scheme.from_json(row.scheme),
        row.language,
        {name: tuple(members) for name, members in row.word_classes.items()},
        row.quality_meaning,
        load_seen(db, row.seen_id),
        Evidence(**row.totals),
        tuple(
            Candidate(pattern, quality, class_, score, Evidence(**evidence), origin)
            for pattern, quality, class_, score, evidence, origin in db.connection.execute(query)
        ),
        tuple(Cluster(tuple(m), Evidence(**e), proposal) for m, e, proposal in row.clusters),
        entries=tuple(map(entry_from_json, row.entries or ())),
    )


def phrase_evidence(db: Transaction, ids: Iterable[int]) -> dict[int, Evidence]:
    """By phrase id, the counts of the run that last proposed it; none for an edited pattern."""
    same = (candidates.c.key == phrases.c.key) & (candidates.c.run_id == phrases.c.run_id)
    query = select(phrases.c.id, candidates.c.evidence).join_from(phrases, candidates, same)
    query = query.order_by(candidates.c.position.desc())
    return {
        row.id: Evidence(**row.evidence)
        for batch in batches(ids)
        for row in db.connection.execute(query.where(phrases.c.id.in_(batch)))
    }


def _fitted(db: Transaction, lexicon: Lexicon, run: Run, *, provisional: bool) -> Lexicon:
    """`lexicon` with the run's new confusion pairs, if the two belong together at all."""

    def refuse(has: str, but: str) -> RefusedError:
        return RefusedError(
            f"the lexicon {lexicon.name!r} {has}, but the corpus {run.corpus!r} {but}; "
            "acquire into another lexicon"
        )

    scheme = lexicon.scheme
    if scheme.name == run.scheme.name:
        # A role that was added to the corpus while it was being labelled.
        added = (role for role in run.scheme.roles if not scheme.find_role(role))
        scheme = replace(scheme, roles=(*scheme.roles, *added))
    if set(scheme.roles) != set(run.scheme.roles):
        ours, theirs = (", ".join(each.roles) or "none" for each in (scheme, run.scheme))
        raise refuse(f"has the roles {ours}", f"has {theirs}")
    if lexicon.language != run.language:
        raise refuse(f"is in {lexicon.language}", f"is in {run.language}")
    # The meaning is only a default until a run has graded something by it.
    differs = lexicon.quality_meaning != run.quality_meaning and not provisional
    if differs and "run" in tally_phrases(db, lexicon, "quality_by"):
        raise refuse(
            f"grades quality by {lexicon.quality_meaning}", f"grades it by {run.quality_meaning}"
        )
    widened = with_pairs(scheme, run.scheme.pairs)
    return replace(lexicon, scheme=widened, quality_meaning=run.quality_meaning)


def _proposal(candidate: Candidate, run: Run, accept: bool) -> Phrase:
    guesser = None if run.has_labels or candidate.class_ == ZERO else run.record.guessed_by
    return Phrase(
        candidate.pattern,
        int(candidate.quality),
        candidate.class_,
        "accepted" if accept else "candidate",
        note=GUESS_NOTE + guesser if guesser else "",
        origin=candidate.origin,
        quality_by="run",
        class_by="run",
        status_by="run",
    )


def _updated(held: Phrase, proposed: Phrase, *, regrades: bool) -> Phrase:
    undecided = held.status == "candidate" and held.status_by == "run"
    if not regrades:
        return replace(held, status=proposed.status if undecided else held.status)
    if held.class_by == "run":
        held = replace(held, note=without_guess_note(held).note or proposed.note)
    return replace(
        held,
        quality=proposed.quality if held.quality_by == "run" else held.quality,
        class_=proposed.class_ if held.class_by == "run" else held.class_,
        status=proposed.status if undecided else held.status,
    )


def _record(
    db: Transaction, lexicon: Lexicon, run: Run, keys: Mapping[str, str], accept: bool
) -> int:
    run_id = db.new_id(runs)
    db.insert(
        runs,
        id=run_id,
        lexicon_id=lexicon.id,
        changeset_id=db.changeset(),
        corpus=run.corpus,
        settings=dict(run.settings),
        version=version("cuebook"),
        scheme=run.scheme.to_json(),
        language=run.language,
        word_classes=dict(run.word_classes),
        quality_meaning=run.quality_meaning,
        seen_id=save_seen(db, run.seen),
        totals=evidence_json(run.totals),
        candidates=len(run.candidates),
        accepted=accept,
        withdrawn=False,
        clusters=[(c.members, evidence_json(c.evidence), c.proposal) for c in run.clusters],
        entries=[entry_json(entry) for entry in run.entries],
    )
    db.insert_rows(
        candidates,
        (
            (
                run_id,
                at,
                keys[c.pattern],
                c.pattern,
                int(c.quality),
                c.class_,
                float(c.score),
                c.origin,
                evidence_json(c.evidence),
            )
            for at, c in enumerate(run.candidates)
        ),
    )
    log_changes(db, lexicon.id, [Change("run", str(run_id), None, {"corpus": run.corpus})], run_id)
    return run_id
