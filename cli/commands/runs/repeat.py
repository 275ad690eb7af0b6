"""`cuebook runs repeat`."""

from __future__ import annotations

from contextlib import ExitStack
from typing import TYPE_CHECKING

import typer

from cuebook.cli.app import example
from cuebook.cli.commands.runs.list import RunArgument, runs_app
from cuebook.cli.context import reading, resolve_snapshot, short_hash
from cuebook.cli.options.common import JsonFlag
from cuebook.cli.render.output import counted, print_json, progress_bar, say
from cuebook.cli.sources import training_source
from cuebook.corpus.errors import InputError, NotFoundError, RefusedError

if TYPE_CHECKING:
    from cuebook.acquisition.shards.source import Source
    from cuebook.lexicon.runs import Run
    from cuebook.lexicon.snapshots import Snapshot


@runs_app.command("repeat", epilog=example("cuebook runs repeat 1"))
def repeat_run(context: typer.Context, number: RunArgument, as_json: JsonFlag = False) -> None:
    """Do a run again from its record, and check that it gives the same hash. Nothing is written.

    The hash is that of a snapshot of the run's candidates. Exits with status 1 if the hash
    differs, or if the inputs have changed, and then says how.
    """
    from importlib.metadata import version

    from cuebook.acquisition.from_snapshot import acquire_recorded, snapshot_over
    from cuebook.acquisition.pipeline import snapshot_of
    from cuebook.acquisition.provenance import input_changes
    from cuebook.acquisition.settings import Settings
    from cuebook.lexicon.store.runs import get_run, load_run

    with reading(context) as db:
        made_with, run = get_run(db, number).version, load_run(db, number)
    now = version("cuebook")
    versions = f" (it ran under Cuebook {made_with}, and this is {now})" * (made_with != now)
    if "input" not in run.settings:
        raise RefusedError(f"run {number} has no record of its input, and cannot be repeated")
    base = _base(context, run)
    with ExitStack() as stack:
        try:
            source, changes = _source(context, run, stack)
        except (InputError, NotFoundError) as error:
            raise RefusedError(
                f"the inputs of run {number} cannot be read again: {error}"
            ) from None
        if changes := [*input_changes(run, source), *changes]:
            raise RefusedError(
                f"the inputs of run {number} have changed{versions}: {'; '.join(changes)}. "
                "Put them back, or make a new run"
            )
        with progress_bar() as progress:
            if base and run.settings["method"] == "bootstrap":
                inherited, again = None, _bootstrapped(context, run, base, source)
            else:
                settings = Settings(run.settings["method"], run.settings["max_phrases"])
                inherited, again = acquire_recorded(
                    base, source, settings, run.word_classes, progress
                )
    before, after = (
        (snapshot_over(inherited, each) if inherited else snapshot_of(each)).hash
        for each in (run, again)
    )
    if as_json:
        print_json({"run": number, "same": before == after, "hash": after, "recorded": before})
    if before != after:
        raise RefusedError(
            f"run {number} gave {short_hash(before)} and now gives {short_hash(after)}, although "
            f"its inputs are the same{versions}"
        )
    if not as_json:
        candidates = counted(len(again.candidates), "candidate")
        say(f"Run {number} gives the same {candidates} again, with the hash {after}")


def _base(context: typer.Context, run: Run) -> Snapshot | None:
    if "from" not in run.settings:
        return None
    base = resolve_snapshot(context, run.settings["from"])
    if base.hash != run.settings["from_hash"]:
        raise RefusedError(f"{base.ref} is no longer the snapshot that the run started from")
    return base


def _source(context: typer.Context, run: Run, stack: ExitStack) -> tuple[Source, list[str]]:
    """The run's training documents as they are now, and what else has changed."""
    from cuebook.acquisition.provenance import input_digest
    from cuebook.acquisition.shards.source import Source
    from cuebook.workflows.loop import prepare
    from cuebook.workflows.recipes import Recipe

    if "recipe" not in run.settings:
        place = run.settings.get("path", run.corpus)
        return stack.enter_context(training_source(context, place, None, None)), []
    recipe = Recipe.from_json(run.settings["recipe"])
    with progress_bar() as progress:
        corpus = prepare(recipe, run.settings.get("corrections", {}), progress).corpus
    same = input_digest(Source.of(corpus.part("test"))) == run.settings["held_out"]
    return Source.of(corpus.part("train")), [] if same else ["the held-out documents differ"]


def _bootstrapped(context: typer.Context, run: Run, base: Snapshot, source: Source) -> Run:
    from cuebook.classifier.bootstrapping import bootstrap, shipped_teacher
    from cuebook.cli.trained import load_prepared, named_model

    with reading(context) as db:
        name = run.settings["model"]
        teacher = named_model(context, db, name, base).model if name else shipped_teacher(base)
        sample = load_prepared(db, source.name, "train")
    held = run.settings.get("held", ())
    return bootstrap(base, sample, teacher, run.settings["max_phrases"], held=held)
