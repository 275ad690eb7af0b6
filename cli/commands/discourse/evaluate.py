"""`cuebook discourse evaluate`, `compare` and `agreement`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, Literal, cast, get_args

import typer

from cuebook.cli.app import example
from cuebook.cli.context import resolve_snapshot
from cuebook.cli.options.common import AllowSeenFlag, CorpusOption, JsonFlag, SeedOption
from cuebook.cli.options.discourse import (
    AnnotatorOption,
    FeaturesOption,
    MethodName,
    ModelOption,
    SnapshotOption,
    TreesArgument,
    discourse_app,
    find_summarizer,
    load_trees,
    tell_left_out,
)
from cuebook.cli.options.training import model_options
from cuebook.cli.render.output import (
    percent,
    print_json,
    print_table,
    progress_bar,
    say,
    warn,
    warn_of,
)
from cuebook.cli.render.scores import span
from cuebook.cli.render.verdicts import signed
from cuebook.corpus.errors import InputError
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.classifier.discourse.evaluation import Scores
    from cuebook.classifier.discourse.overlap import Agreement, Overlap

_FOLDS = 10


class Grouping(StrEnum):
    GENRE = "genre"
    LENGTH = "length"


ByOption = Annotated[
    list[Grouping] | None, typer.Option("--by", help="Also report by this. May be repeated.")
]


@discourse_app.command(
    "evaluate",
    epilog=example(
        "cuebook discourse evaluate trees/ --by genre --by length",
        "cuebook discourse evaluate news --snapshot cues@2 --method combined",
    ),
)
def evaluate_methods(
    context: typer.Context,
    sources: TreesArgument,
    methods: Annotated[
        list[str] | None,
        typer.Option(
            "--method", metavar="METHOD", help="Score only this, and position. May be repeated."
        ),
    ] = None,
    folds: Annotated[
        int | None,
        typer.Option(
            "--folds",
            metavar="N",
            min=2,
            help="Default: 10; with --snapshot, the test split is scored instead.",
        ),
    ] = None,
    seed: SeedOption = 0,
    snapshot: SnapshotOption = None,
    model: ModelOption = None,
    split: Annotated[
        Literal["test", "train", "all"] | None,
        typer.Option("--split", help="The documents to use. Default: all; with --model, test."),
    ] = None,
    annotator: AnnotatorOption = None,
    by: ByOption = None,
    features: FeaturesOption = None,
    allow_seen: AllowSeenFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Measure the methods on unseen trees, against each annotator. Nothing is stored.

    Without --snapshot, combined acquires its phrases afresh in each fold.
    """
    from cuebook.classifier.discourse.evaluation import measure_groups, measure_trial
    from cuebook.classifier.discourse.overlap import agreement
    from cuebook.classifier.discourse.trials import Design, gold_standards, model_trial, run_trial
    from cuebook.workflows.measuring.caveats import Caveats

    wanted = _methods(methods)
    if model and (methods or folds or snapshot or features):
        raise typer.BadParameter("--model is already trained, and takes no options for training")
    if (snapshot or features) and "combined" not in wanted:
        raise typer.BadParameter("--snapshot and --extraction-features are for --method combined")
    folds = folds or (None if snapshot or model else _FOLDS)
    if split and not folds and not model:
        raise typer.BadParameter("--snapshot scores the test split; with --split, give --folds")
    options = model_options("linear", extraction_features=features)
    summarizer = find_summarizer(context, None, model) if model else None
    phrases = resolve_snapshot(context, snapshot) if snapshot else None
    corpus = load_trees(context, sources)
    if (split := split or ("test" if model else "all")) != "all":
        corpus = corpus.part(split)

    results = []
    names, too_few = ([annotator], []) if annotator else gold_standards(corpus, folds or 1)
    for rare in too_few:
        warn(f"{rare} has too few extracts for {folds or 1} folds, and is left out")
    for name in names:
        if summarizer:
            trial = model_trial(summarizer, corpus, annotator=name, allow_seen=allow_seen)
        else:
            design = Design(folds, seed, name, options, allow_seen)
            with progress_bar() as progress:
                trial = run_trial(corpus, wanted, design, phrases, progress)
        offered = corpus if folds or model else corpus.part("test")
        tell_left_out(len(offered.documents), len(trial.documents))
        scored = len(trial.documents)
        warn_of(
            Caveats(seen=trial.seen, unknown_origin=trial.unknown_origin, documents=scored).lines()
        )
        groups = {str(each): measure_groups(trial, each) for each in by or ()}
        results.append((name, trial.seen, measure_trial(trial), groups))
    agreed = agreement(corpus.documents)

    if as_json:
        listed = [
            {"annotator": name, "seen": seen, **asdict(scores), "by": _groups_json(groups)}
            for name, seen, scores, groups in results
        ]
        about = {"corpus": corpus.name, "folds": folds, "seed": seed, "model": model}
        found = {"results": listed, "agreement": _agreement_json(agreed)}
        print_json({**about, "snapshot": phrases and phrases.ref, **found})
        return
    for number, (name, seen, scores, groups) in enumerate(results):
        how = f"in {folds} folds" if folds else f"for {model}" if model else "of the test split"
        documents = counted(scores.documents, "document")
        mark = " (seen)" if seen else ""
        say("\n" * bool(number) + f"{corpus.name}: {documents} {how}{mark}, {_gold_of(name)}")
        _print_scores(scores)
        for heading, parts in groups.items():
            say(f"\nF at the gold's length, by {heading}")
            _print_groups(heading, parts)
    if agreed:
        say("\nAgreement between annotators")
        _print_agreement(agreed)


@discourse_app.command(
    "compare", epilog=example("cuebook discourse compare cues@1 cues@2 --corpus news")
)
def compare_versions(
    context: typer.Context,
    a: Annotated[str, typer.Argument(metavar="A", help="A snapshot.")],
    b: Annotated[str, typer.Argument(metavar="B", help="Another snapshot.")],
    corpus: CorpusOption,
    folds: Annotated[
        int | None,
        typer.Option(
            "--folds", metavar="N", min=2, help="Cross-validate, if no tree fed either snapshot."
        ),
    ] = None,
    seed: SeedOption = 0,
    annotator: AnnotatorOption = None,
    features: FeaturesOption = None,
    allow_seen: AllowSeenFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Compare two snapshots by what combined scores with each, on the test split.

    Without --annotator, an EDU is gold if it is in any extract.
    """
    from cuebook.classifier.discourse.evaluation import compare_snapshots
    from cuebook.classifier.discourse.trials import Design
    from cuebook.workflows.measuring.caveats import Caveats

    design = Design(
        folds, seed, annotator, model_options("linear", extraction_features=features), allow_seen
    )
    first, second = resolve_snapshot(context, a), resolve_snapshot(context, b)
    trees = load_trees(context, [corpus])
    found = compare_snapshots(first, second, trees, design)
    warn_of(
        Caveats(
            seen=found.seen, unknown_origin=found.unknown_origin, documents=found.documents
        ).lines()
    )
    verdict = "better" if found.low > 0 else "worse" if found.high < 0 else "noise"
    if as_json:
        figures = asdict(found)
        extraction = {
            key: figures.pop(key) for key in ("a", "b", "delta", "low", "high", "baseline")
        }
        about = {"a": first.ref, "b": second.ref, "corpus": trees.name}
        print_json({"extraction": {**extraction, "verdict": verdict}, **about, **figures})
        return
    documents = counted(found.documents, "document" if found.seen else "unseen document")
    say(f"F at the gold's length, on {documents} of {trees.name}{' (seen)' * found.seen}\n")
    row = [*map(percent, (found.baseline, found.a, found.b)), signed(found.delta)]
    print_table(
        ["position", first.ref, second.ref, "Difference", "95% interval"],
        [[*row, f"{signed(found.low)} to {signed(found.high)}"]],
    )
    better = {"better": second.ref, "worse": first.ref}.get(verdict)
    say(f"\n{better} is better." if better else "\nThese documents show no clear difference.")


@discourse_app.command("agreement", epilog=example("cuebook discourse agreement news --by genre"))
def show_agreement(
    context: typer.Context, sources: TreesArgument, by: ByOption = None, as_json: JsonFlag = False
) -> None:
    """Score each annotator's extracts against each other's, and against derived ones."""
    from cuebook.classifier.discourse.overlap import agreement, document_groups

    corpus = load_trees(context, sources)
    trees = [document for document in corpus.documents if document.discourse]
    if not (agreed := agreement(trees)):
        raise InputError(
            f"no tree of {corpus.name!r} has two extracts; give a table with the columns "
            "document, annotator and edu"
        )
    groups = {
        str(each): {
            name: agreement([trees[i] for i in members])
            for name, members in document_groups(trees, each).items()
        }
        for each in by or ()
    }
    if as_json:
        grouped = {
            heading: {name: _agreement_json(rows) for name, rows in parts.items()}
            for heading, parts in groups.items()
        }
        print_json({"corpus": corpus.name, "agreement": _agreement_json(agreed), "by": grouped})
        return
    _print_agreement(agreed)
    for heading, parts in groups.items():
        say()
        labels = [name for name, rows in parts.items() for _ in rows]
        _print_agreement([row for rows in parts.values() for row in rows], heading, labels)


def _methods(names: Sequence[str] | None) -> list[MethodName]:
    known = get_args(MethodName)
    given = ",".join(names or known).replace(",", " ").split()
    for name in given:
        if name not in known:
            raise typer.BadParameter(f"{name!r} is no method; use one of {', '.join(known)}")
    return cast(list[MethodName], given)


def _gold_of(annotator: str | None) -> str:
    from cuebook.corpus.discourse.gold import DERIVED, UNNAMED

    special = {DERIVED: "gold derived from abstracts", UNNAMED: "gold as given", None: "all gold"}
    return special.get(annotator, f"gold by {annotator}")


def _overlap_cells(overlap: Overlap) -> list[str]:
    rates = map(percent, (overlap.recall, overlap.precision, overlap.f))
    return [*rates, span(overlap.low, overlap.high)]


def _print_scores(scores: Scores) -> None:
    say(f"\nAt the gold's length ({scores.gold:.1f} of {scores.edus:.1f} EDUs, on average)")
    rows: list[list[object]] = []
    for m in scores.methods:
        paired = [signed(m.delta), f"{signed(m.delta_low)} to {signed(m.delta_high)}"]
        against = [None, None] if m.method == "position" else paired
        rows.append([m.method, percent(m.score), span(m.low, m.high), *against])
    rows.append(["(random)", percent(scores.chance), None, None, None])
    print_table(["Method", "F", "95% interval", "Over position", "95% interval"], rows)
    say("\nAt the method's own length")
    own = [*((m.method, m.own_length) for m in scores.methods), ("(all EDUs)", scores.everything)]
    print_table(
        ["Method", "EDUs", "Recall", "Precision", "F", "95% interval"],
        ([name, f"{overlap.length:.1f}", *_overlap_cells(overlap)] for name, overlap in own),
    )


def _print_groups(heading: str, groups: Mapping[str, Scores]) -> None:
    methods = [m.method for m in next(iter(groups.values())).methods]
    rows = ([n, s.documents, *(percent(m.score) for m in s.methods)] for n, s in groups.items())
    print_table([heading.title(), "Documents", *methods], rows)


def _groups_json(groups: Mapping[str, Mapping[str, Scores]]) -> dict[str, Any]:
    return {by: {name: asdict(s) for name, s in parts.items()} for by, parts in groups.items()}


def _agreement_json(agreed: Sequence[Agreement]) -> list[dict[str, Any]]:
    return [
        {"first": a.first, "second": a.second, "documents": a.documents, **asdict(a.overlap)}
        for a in agreed
    ]


def _print_agreement(
    agreed: Sequence[Agreement], heading: str = "", labels: Sequence[str] = ()
) -> None:
    headers = ["As gold", "Scored", "Documents", "Recall", "Precision", "F", "95% interval"]
    rows = [[a.first, a.second, a.documents, *_overlap_cells(a.overlap)] for a in agreed]
    if heading:
        headers.insert(0, heading.title())
        rows = [[label, *row] for label, row in zip(labels, rows, strict=True)]
    print_table(headers, rows)
