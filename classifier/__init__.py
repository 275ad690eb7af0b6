"""Models trained on a snapshot, and their evaluation."""

from typing import TYPE_CHECKING

from cuebook.corpus.lazy import lazy_names

__all__ = [
    "AnnotatedPaper",
    "Comparison",
    "CrossValidation",
    "Evaluation",
    "Extract",
    "Model",
    "Options",
    "Predictions",
    "abstract",
    "annotate",
    "compare",
    "cross_validate",
    "evaluate",
    "extract",
    "train",
]

if TYPE_CHECKING:
    from cuebook.classifier.comparing.comparison import Comparison, compare
    from cuebook.classifier.model import Model, Predictions
    from cuebook.classifier.options import Options
    from cuebook.classifier.scoring.crossvalidation import CrossValidation, cross_validate
    from cuebook.classifier.scoring.measures import Evaluation, evaluate
    from cuebook.classifier.summaries.abstracts import abstract
    from cuebook.classifier.summaries.annotation import AnnotatedPaper, annotate
    from cuebook.classifier.summaries.extracts import Extract, extract
    from cuebook.classifier.training import train
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "comparing.comparison": "Comparison compare",
            "model": "Model Predictions",
            "options": "Options",
            "scoring.crossvalidation": "CrossValidation cross_validate",
            "scoring.measures": "Evaluation evaluate",
            "summaries.abstracts": "abstract",
            "summaries.annotation": "AnnotatedPaper annotate",
            "summaries.extracts": "Extract extract",
            "training": "train",
        },
    )
