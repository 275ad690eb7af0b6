"""Models trained on a snapshot, and their evaluation."""

from typing import TYPE_CHECKING

from cuebook.corpus.lazy import lazy_names

__all__ = [
    "Model",
    "Options",
    "abstract",
    "annotate",
    "compare",
    "cross_validate",
    "evaluate",
    "extract",
    "train",
]

if TYPE_CHECKING:
    from cuebook.classifier.abstracts import abstract
    from cuebook.classifier.annotation import annotate
    from cuebook.classifier.comparison import compare
    from cuebook.classifier.crossvalidation import cross_validate
    from cuebook.classifier.evaluation import evaluate
    from cuebook.classifier.extracts import extract
    from cuebook.classifier.models import Model
    from cuebook.classifier.options import Options
    from cuebook.classifier.training import train
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "abstracts": "abstract",
            "annotation": "annotate",
            "comparison": "compare",
            "crossvalidation": "cross_validate",
            "evaluation": "evaluate",
            "extracts": "extract",
            "models": "Model",
            "options": "Options",
            "training": "train",
        },
    )
