"""The options by which commands choose a model's settings and the corpus to score on."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.corpus.errors import InputError

if TYPE_CHECKING:
    from cuebook.classifier.options import GoldStandard, Kind, Options

UsualCorpusOption = Annotated[
    str | None,
    typer.Option(
        "--corpus",
        metavar="CORPUS",
        help="A corpus in the store. Default: that of the lexicon's latest run, or the only one.",
    ),
]


@contextmanager
def usual_corpus() -> Iterator[None]:
    """Treat a `--corpus` that was left out, and cannot be inferred, as wrong usage."""
    from cuebook.workflows.measuring.history import WhichCorpusError

    try:
        yield
    except WhichCorpusError as error:
        names = ", ".join(error.names)
        raise typer.BadParameter(f"name one of {names}", param_hint="--corpus") from None


def model_options(
    classifier: Kind,
    *,
    extraction_features: str | None = None,
    role_features: str | None = None,
    abstract: bool = False,
    gold: GoldStandard = "both",
    tune: bool = False,
) -> Options:
    from cuebook.classifier.options import Options

    try:
        return Options(
            classifier=classifier,
            extraction_features=_listed(extraction_features),
            role_features=_listed(role_features),
            abstract=abstract,
            gold=gold,
            tune=tune,
        )
    except InputError as error:
        raise typer.BadParameter(str(error)) from None


def _listed(features: str | None) -> list[str] | None:
    return None if features is None else features.lower().replace(",", " ").split()
