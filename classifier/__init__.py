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
    from cuebook.classifier.comparing.comparison import compare
    from cuebook.classifier.model import Model
    from cuebook.classifier.options import Options
    from cuebook.classifier.scoring.crossvalidation import cross_validate
    from cuebook.classifier.scoring.measures import evaluate
    from cuebook.classifier.summaries.abstracts import abstract
    from cuebook.classifier.summaries.annotation import annotate
    from cuebook.classifier.summaries.extracts import extract
    from cuebook.classifier.training import train
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "comparing.comparison": "compare",
            "model": "Model",
            "options": "Options",
            "scoring.crossvalidation": "cross_validate",
            "scoring.measures": "evaluate",
            "summaries.abstracts": "abstract",
            "summaries.annotation": "annotate",
            "summaries.extracts": "extract",
            "training": "train",
        },
    )
