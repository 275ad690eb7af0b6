"""`cuebook history`."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import typer

from cuebook.cli.app import app, example
from cuebook.cli.caveats import caveats, shown_json, warn_of
from cuebook.cli.context import reading, stamp_json
from cuebook.cli.options.common import AllowSeenFlag, ClassifierOption, JsonFlag, LexiconArgument
from cuebook.cli.render.output import counted, percent, print_json, print_table, progress_bar, say
from cuebook.cli.render.scores import span
from cuebook.cli.render.verdicts import signed
from cuebook.cli.trained import load_prepared, model_options
from cuebook.cli.versions import UsualCorpusOption, default_corpus, scored_versions, version_caveats

if TYPE_CHECKING:
    from cuebook.classifier.comparing.history import Version
    from cuebook.classifier.comparing.paired import Task
    from cuebook.lexicon.store.snapshots import SnapshotInfo


@app.command("history", epilog=example("cuebook history cues --corpus papers"))
def show_history(
    context: typer.Context,
    name: LexiconArgument,
    corpus: UsualCorpusOption = None,
    classifier: ClassifierOption = "linear",
    allow_seen: AllowSeenFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Score every snapshot of a lexicon, each against the one before.

    Trains the models that the store lacks, and stores them.
    """
    from cuebook.classifier.comparing.paired import TASKS
    from cuebook.corpus.alignment import automatic_gold
    from cuebook.lexicon.store.disclosures import find_disclosures
    from cuebook.lexicon.store.lexicons import get_lexicon
    from cuebook.lexicon.store.snapshots import find_snapshot, list_snapshots

    with reading(context) as db:
        infos = list_snapshots(db, get_lexicon(db, name)) or [find_snapshot(db, f"{name}@latest")]
        corpus = corpus or default_corpus(db, name)
        training, held_out = load_prepared(db, corpus, "train"), load_prepared(db, corpus, "test")
        shown = find_disclosures(db, held_out.fingerprints)
    with progress_bar() as progress:
        refs, options = [info.ref for info in infos], model_options(classifier)
        versions = scored_versions(context, refs, training, held_out, options, allow_seen, progress)

    scored = [version.evaluation for version in versions if version.evaluation]
    seen, documents = any(each.seen for each in scored), held_out.labels.documents
    unknown_origin = max((each.unknown_origin for each in scored), default=0)
    automatic = automatic_gold(held_out.corpus.documents)
    warn_of(
        [*caveats(shown, seen, unknown_origin, automatic, documents), *version_caveats(versions)]
    )
    if as_json:
        about = {"corpus": corpus, "classifier": classifier, **shown_json(shown)}
        print_json([{**_json(*pair), **about} for pair in zip(infos, versions, strict=True)])
        return
    scope = f"{counted(documents, 'held-out document')} of {corpus}"
    say(f"{name}, {classifier} classifier, on {scope}\n")
    tasks = [task for task in TASKS if any(each.rate(task) for each in versions)]
    headers = [word for task in tasks for word in (task.capitalize(), "Interval", "Difference")]
    print_table(
        ["Snapshot", "Phrases", *headers],
        (
            [
                _label(info, version),
                version.phrases,
                *(c for t in tasks for c in _cells(version, t)),
            ]
            for info, version in zip(infos, versions, strict=True)
        ),
    )


def _label(info: SnapshotInfo, version: Version) -> str:
    seen = version.evaluation is None or version.evaluation.seen
    return " ".join([info.ref, *info.tags, *(["(seen)"] if seen else [])])


def _cells(version: Version, task: Task) -> list[str]:
    rate, change = version.rate(task), version.changes.get(task)
    if rate is None:
        return ["-", "", ""]
    words = f"{signed(change.delta)} {change.verdict}" if change else ""
    return [percent(rate.value), span(rate.low, rate.high), words]


def _json(info: SnapshotInfo, version: Version) -> dict[str, Any]:
    scores = version.evaluation.to_json() if version.evaluation else {}
    return {
        "ref": info.ref,
        "hash": info.hash,
        "tags": info.tags,
        "phrases": info.phrases,
        **stamp_json(info.stamp),
        "extraction": scores.get("extraction"),
        "roles": scores.get("roles"),
        "seen": scores.get("seen", True),
        "previous": version.previous,
        "differences": {task: asdict(score) for task, score in version.changes.items()},
    }
