"""`cuebook report`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import app, example
from cuebook.cli.caveats import caveats, shown_json, warn_of
from cuebook.cli.context import reading, refuse_store, resolve_snapshot
from cuebook.cli.options.common import AllowSeenFlag, ClassifierOption, JsonFlag
from cuebook.cli.render.evidence import note_seen
from cuebook.cli.render.output import print_json, progress_bar, say
from cuebook.cli.trained import load_prepared, model_options
from cuebook.cli.versions import UsualCorpusOption, default_corpus, scored_versions, version_caveats
from cuebook.corpus.errors import InputError

if TYPE_CHECKING:
    from cuebook.lexicon.snapshots import Snapshot
    from cuebook.lexicon.store.db.transactions import Transaction


@app.command(
    "report",
    epilog=example(
        "cuebook report cues", "cuebook report cues@3 --corpus papers --against cues@1 -o cues.html"
    ),
)
def write_report(
    context: typer.Context,
    ref: Annotated[
        str | None,
        typer.Argument(
            metavar="[SNAPSHOT]",
            help="A snapshot, or a lexicon for its latest. Default: the store's newest.",
        ),
    ] = None,
    corpus: UsualCorpusOption = None,
    against: Annotated[
        str | None,
        typer.Option(
            "--against", metavar="SNAPSHOT", help="Compare with this. Default: the one before."
        ),
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The page to write.")
    ] = Path("report.html"),
    classifier: ClassifierOption = "linear",
    allow_seen: AllowSeenFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Write one self-contained HTML page on a snapshot: its scores, versions, errors and phrases.

    It holds no sentence of any document.
    """
    from cuebook.classifier.comparing.comparison import compare
    from cuebook.classifier.comparing.profile import profile_snapshot
    from cuebook.classifier.scoring.held_out import check_held_out
    from cuebook.cli.html.report import Report, report_page
    from cuebook.corpus.alignment import automatic_gold
    from cuebook.corpus.io.files import write_text
    from cuebook.lexicon.curation.evidence import consult
    from cuebook.lexicon.store.disclosures import find_disclosures
    from cuebook.lexicon.store.lexicons import find_lexicon
    from cuebook.lexicon.store.snapshots import list_snapshots

    refuse_store(context, output)
    if output.is_dir() or not output.parent.is_dir():
        raise InputError(f"{output}: name a file, in a folder that exists")
    with reading(context) as db:
        snapshot = _subject(context, db, ref)
        corpus = corpus or default_corpus(db, snapshot.lexicon)
        training, held_out = load_prepared(db, corpus, "train"), load_prepared(db, corpus, "test")
        check_held_out(held_out.fingerprints, snapshot.seen, snapshot.ref, allow_seen)
        lexicon = find_lexicon(db, snapshot.lexicon)
        refs = [info.ref for info in list_snapshots(db, lexicon)] if lexicon else []
        other = resolve_snapshot(context, against, db) if against else None
        consultation = consult(db, corpus, lexicon)
        shown = find_disclosures(db, held_out.fingerprints)

    options, refs = model_options(classifier), refs if snapshot.ref in refs else [snapshot.ref]
    with progress_bar() as progress:
        given = training, held_out, options, allow_seen, progress
        versions = scored_versions(context, refs, *given)
        own = versions[refs.index(snapshot.ref)]
        if other is None and own.previous:
            other = resolve_snapshot(context, own.previous)
        comparison = compare(other, snapshot, *given) if other else None
        profile = profile_snapshot(snapshot, *given)
    assert own.evaluation
    results = [each for each in (comparison, *(v.evaluation for v in versions)) if each]
    seen, automatic = any(r.seen for r in results), automatic_gold(held_out.corpus.documents)
    unknown_origin = max(each.unknown_origin for each in results)
    notes = caveats(shown, seen, unknown_origin, automatic, held_out.labels.documents)
    notes += version_caveats(versions)
    documents = training.labels.documents
    report = Report(
        snapshot,
        corpus,
        classifier,
        documents,
        own.evaluation,
        versions,
        comparison,
        profile,
        notes,
    )
    note_seen(context, consultation)
    write_text(output, report_page(report))

    warn_of(notes)
    if as_json:
        about = {"file": str(output), "snapshot": snapshot.ref, "against": other and other.ref}
        print_json({**about, "corpus": corpus, "seen": seen, **shown_json(shown)})
    else:
        say(f"Wrote the report on {snapshot.ref} to {output}")


def _subject(context: typer.Context, db: Transaction, ref: str | None) -> Snapshot:
    from cuebook.lexicon.store.snapshots import list_snapshots

    if ref is None:
        newest = max(list_snapshots(db), key=lambda info: info.id, default=None)
        if newest is None:
            raise InputError("the store has no snapshot yet; see `cuebook snapshot create`")
        ref = newest.ref
    return resolve_snapshot(context, ref if "@" in ref else f"{ref}@latest", db)
