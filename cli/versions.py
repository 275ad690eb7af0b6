"""How `history` and `report` score a lexicon's snapshots, training only what the store lacks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.context import reading, resolve_snapshot, writing
from cuebook.cli.render.output import warn
from cuebook.cli.trained import Trained, find_or_train
from cuebook.corpus.errors import NotFoundError
from cuebook.corpus.progress import Progress

if TYPE_CHECKING:
    from cuebook.classifier.comparing.history import Version
    from cuebook.classifier.features.prepared import PreparedCorpus
    from cuebook.classifier.model import Model
    from cuebook.classifier.options import Options
    from cuebook.lexicon.snapshots import Snapshot
    from cuebook.lexicon.store.db.transactions import Transaction

UsualCorpusOption = Annotated[
    str | None,
    typer.Option(
        "--corpus",
        metavar="CORPUS",
        help="A corpus in the store. Default: that of the lexicon's latest run, or the only one.",
    ),
]


def default_corpus(db: Transaction, lexicon: str) -> str:
    """The corpus of the lexicon's latest run, or of the lexicon that it was forked from."""
    from cuebook.lexicon.curation.evidence import usual_corpus
    from cuebook.lexicon.store.corpora import corpus_names
    from cuebook.lexicon.store.lexicons import find_lexicon

    names, asked = corpus_names(db), set[str]()
    while lexicon not in asked and (found := find_lexicon(db, lexicon)):
        if usual := usual_corpus(db, found):
            return usual
        asked.add(lexicon)
        if found.parent:
            lexicon = found.parent.ref.partition("@")[0]
    if not names:
        raise NotFoundError("the store has no corpus to score on; see `cuebook corpus add`")
    if len(names) > 1:
        raise typer.BadParameter(f"name one of {', '.join(names)}", param_hint="--corpus")
    return names[0]


def scored_versions(
    context: typer.Context,
    refs: Sequence[str],
    training: PreparedCorpus,
    held_out: PreparedCorpus,
    options: Options,
    allow_seen: bool,
    progress: Progress,
) -> list[Version]:
    """Score the snapshots in turn. New models are stored, so that the next time is quick."""
    from cuebook.classifier.comparing.history import score_versions
    from cuebook.lexicon.store.db.errors import StoreError

    fresh: dict[str, Trained] = {}
    with reading(context) as db:

        def snapshots() -> Iterator[Snapshot]:
            for done, ref in enumerate(refs):
                progress("Snapshots", done, len(refs))
                yield resolve_snapshot(context, ref, db)

        def model_of(snapshot: Snapshot) -> Model:
            trained = find_or_train(db, snapshot, training, options)
            if trained.name is None:
                fresh[snapshot.ref] = trained
            return trained.model

        versions = list(score_versions(snapshots(), model_of, held_out, allow_seen))
    try:
        if fresh:
            with writing(context, create=False) as db:
                for version in versions:
                    if version.ref in fresh and version.evaluation:
                        fresh[version.ref].save_with(db, held_out.corpus.name, version.evaluation)
    except StoreError as error:
        warn(f"the new models are not stored: {error}")
    return versions


def version_caveats(versions: Sequence[Version]) -> list[str]:
    unscored = [version.ref for version in versions if version.evaluation is None]
    if not unscored:
        return []
    return [
        f"held-out documents fed {', '.join(unscored)}, so there is no score for "
        f'{"it" if len(unscored) == 1 else "those"}; --allow-seen gives figures marked "seen"'
    ]
