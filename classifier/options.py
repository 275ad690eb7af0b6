"""What a user can choose about a model."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, get_args

from cuebook.corpus.errors import InputError

Kind = Literal["linear", "bayes"]
GoldStandard = Literal["both", "aligned", "chosen"]

PAPER_FEATURES = ("quality", "rhetorics", "location", "length", "thematic", "title", "header")
FEATURES: dict[Kind, tuple[str, ...]] = {
    "bayes": PAPER_FEATURES,
    "linear": ("phrases", *PAPER_FEATURES, "form", "grammar", "context"),
}
# The best sets of Teufel and Moens (1999).
_BAYES_EXTRACTION = ("quality", "location", "length", "thematic", "title", "header")
_BAYES_ROLES = ("rhetorics", "location", "title")


@dataclass(frozen=True)
class Options:
    """The choices for training a model.

    `classifier` is `linear` (logistic regression, or a conditional random field where most
    sentences have a role or the documents are partly labelled) or `bayes` (the naive Bayes of
    Teufel and Moens 1999).

    `extraction_features` and `role_features` name the groups of features that each step uses; None
    means the classifier's best set. Both classifiers have `quality`, `rhetorics`, `location`,
    `length`, `thematic`, `title` and `header`. The linear one adds `phrases`, `form`, `grammar` and
    `context`.

    `abstract` lets extraction use a sentence's similarity to its document's abstract. `gold` says
    which gold to train on: sentences `aligned` with the abstract, those `chosen` by a person, or
    `both`. `tune` chooses the linear model's penalties by cross-validation inside the training
    documents.
    """

    classifier: Kind = "linear"
    extraction_features: Sequence[str] | None = None
    role_features: Sequence[str] | None = None
    abstract: bool = False
    gold: GoldStandard = "both"
    tune: bool = False

    def __post_init__(self) -> None:
        if self.classifier not in FEATURES:
            raise InputError(f"{self.classifier!r} is no classifier; use linear or bayes")
        if self.gold not in get_args(GoldStandard):
            raise InputError(f"{self.gold!r} is no gold standard; use both, aligned or chosen")
        if self.abstract and self.classifier != "linear":
            raise InputError("likeness to the abstract is a feature of the linear classifier only")
        if self.tune and self.classifier != "linear":
            raise InputError("only the linear classifier has settings to tune")
        known = FEATURES[self.classifier]
        for field in ("extraction_features", "role_features"):
            if (given := getattr(self, field)) is None:
                continue
            for name in given:
                if name not in known:
                    raise InputError(
                        f"{name!r} is no feature of the {self.classifier} classifier; "
                        f"use some of {', '.join(known)}"
                    )
            object.__setattr__(self, field, tuple(name for name in known if name in given))

    @property
    def extraction_groups(self) -> tuple[str, ...]:
        """The groups of features that extraction uses, with the default filled in."""
        default = _BAYES_EXTRACTION if self.classifier == "bayes" else FEATURES["linear"]
        chosen = default if self.extraction_features is None else self.extraction_features
        return (*chosen, "abstract") if self.abstract else tuple(chosen)

    @property
    def role_groups(self) -> tuple[str, ...]:
        """The groups of features that the role step uses, with the default filled in."""
        default = _BAYES_ROLES if self.classifier == "bayes" else FEATURES["linear"]
        return tuple(default if self.role_features is None else self.role_features)

    def to_json(self) -> dict[str, Any]:
        """The options as plain JSON values."""
        value: dict[str, Any] = json.loads(json.dumps(asdict(self)))
        return value
