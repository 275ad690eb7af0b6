"""Doing a stored run again from its record, to check that it gives the same phrases."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import cast

from cuebook.acquisition.from_snapshot import acquire_recorded, snapshot_over
from cuebook.acquisition.pipeline import acquire, snapshot_of
from cuebook.acquisition.provenance import input_changes, input_digest
from cuebook.acquisition.released.pipeline import acquire_as_released
from cuebook.acquisition.selection.candidates import ALGORITHM
from cuebook.acquisition.settings import Method, Settings
from cuebook.acquisition.shards.source import Source
from cuebook.classifier.bootstrapping import MAX_PHRASES, bootstrap
from cuebook.classifier.starter import shipped_model
from cuebook.corpus.errors import InputError, NotFoundError, RefusedError
from cuebook.corpus.progress import Progress, silent
from cuebook.corpus.splits import recorded_splits
from cuebook.lexicon.runs import Run
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.runs import get_run, load_run
from cuebook.workflows.acquiring.loop import prepare
from cuebook.workflows.acquiring.recipes import Recipe
from cuebook.workflows.acquiring.sources import OnRead, training_source
from cuebook.workflows.models import load_prepared, named_model
from cuebook.workflows.results import Result
from cuebook.workflows.snapshots import resolve_snapshot, rules_caveats


@dataclass(frozen=True, kw_only=True)
class RepeatResult(Result):
    """A run done again, with the hash of its candidates now and of those on record.

    `versions` is a remark in brackets if the run was made by another version of Cuebook.
    """

    run: Run
    hash: str
    recorded_hash: str
    versions: str


def repeat_run(
    store: Store, number: int, *, on_read: OnRead | None = None, progress: Progress = silent
) -> RepeatResult:
    """Do a run again, and write nothing. A run whose inputs have changed is refused."""

    with store.reading() as db:
        made_with, run = get_run(db, number).version, load_run(db, number)
    now = version("cuebook")
    versions = f" (it ran under Cuebook {made_with}, and this is {now})" * (made_with != now)
    if run.record.input is None:
        raise RefusedError(f"run {number} has no record of its input, and cannot be repeated")
    if run.record.algorithm not in (None, ALGORITHM):
        raise RefusedError(f"run {number} was made by a newer algorithm{versions}; upgrade Cuebook")
    base = _base(store, run)
    with ExitStack() as stack:
        try:
            source, changes = _source(store, run, stack, on_read=on_read, progress=progress)
        except (InputError, NotFoundError) as error:
            raise RefusedError(
                f"the inputs of run {number} cannot be read again: {error}"
            ) from None
        if changes := [*input_changes(run, source), *changes]:
            raise RefusedError(
                f"the inputs of run {number} have changed{versions}: {'; '.join(changes)}. "
                "Put them back, or make a new run"
            )
        if base and run.record.method == "bootstrap":
            inherited, again = None, _bootstrapped(store, run, base, source)
        else:
            settings = Settings(
                method=cast(Method, run.record.method), max_phrases=run.record.max_phrases
            )
            inherited, again = acquire_recorded(
                base,
                source,
                settings,
                word_classes=run.word_classes,
                progress=progress,
                algorithm=acquire if run.record.algorithm else acquire_as_released,
            )
    before, after = (
        (snapshot_over(inherited, each) if inherited else snapshot_of(each)).hash
        for each in (run, again)
    )
    return RepeatResult(
        run=again, hash=after, recorded_hash=before, versions=versions, caveats=rules_caveats(base)
    )


def _base(store: Store, run: Run) -> Snapshot | None:
    if run.record.from_ is None:
        return None
    base = resolve_snapshot(store, run.record.from_)
    if base.hash != run.record.from_hash:
        raise RefusedError(f"{base.ref} is no longer the snapshot that the run started from")
    return base


def _source(
    store: Store, run: Run, stack: ExitStack, *, on_read: OnRead | None, progress: Progress
) -> tuple[Source, list[str]]:
    """The run's training documents as they are now, and what else has changed."""

    if run.record.recipe is None:
        place = run.record.path or run.corpus
        return stack.enter_context(
            training_source(store, place, on_read=on_read, progress=progress)
        ), []
    recipe = Recipe.from_json(run.record.recipe)
    if run.record.algorithm is None:
        # Release 0.1.0 took sparse labels as gold whatever columns a table had.
        recipe = replace(recipe, sparse_labels="gold")
    corpus = prepare(recipe, run.record.corrections or {}, progress).corpus
    if input_digest(Source.of(corpus.part("train"))) != run.record.input:
        # The release that made the run may have judged copies differently.
        recorded = recorded_splits(corpus, run.seen)
        if input_digest(Source.of(recorded.part("train"))) == run.record.input:
            corpus = recorded
    same = input_digest(Source.of(corpus.part("test"))) == run.record.held_out
    return Source.of(corpus.part("train")), [] if same else ["the held-out documents differ"]


def _bootstrapped(store: Store, run: Run, base: Snapshot, source: Source) -> Run:

    with store.reading() as db:
        name = run.record.model
        teacher = named_model(db, name, base).model if name else shipped_model(base)
        training = load_prepared(db, source.name, "train")
    held = run.record.held or ()
    return bootstrap(
        base,
        training,
        teacher=teacher,
        max_phrases=run.record.max_phrases or MAX_PHRASES,
        held=held,
        as_released=run.record.algorithm is None,
    )
