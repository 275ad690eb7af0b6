"""What users do with a store, as functions that print nothing.

Each takes a `cuebook.lexicon.Store`, and names corpora, lexicons, snapshots and models as the
commands do. Those that change or measure something return a `Result` with notes and caveats.
Long ones take `progress`, a function that is called with a stage's name, the steps done and the
steps in all. Start at `run_recipe`, which does the whole loop.
"""

from typing import TYPE_CHECKING

from cuebook.corpus.lazy import lazy_names

__all__ = [
    "AcquireResult",
    "AddResult",
    "CompareResult",
    "EditResult",
    "EvaluateResult",
    "ImportResult",
    "ImportedLabels",
    "LabelProgress",
    "LabelSheet",
    "PhrasebookResult",
    "ProgressResult",
    "RankResult",
    "Recipe",
    "Result",
    "RunResult",
    "SaveResult",
    "SnapshotResult",
    "TrainResult",
    "accept_phrases",
    "acquire_phrases",
    "add_documents",
    "add_phrase",
    "classify",
    "compare_snapshots",
    "create_snapshot",
    "edit_phrases",
    "evaluate_snapshot",
    "export_labels",
    "import_labels",
    "label_progress",
    "list_entries",
    "list_phrases",
    "load_model",
    "make_phrasebook",
    "rank_snapshots",
    "reject_phrases",
    "remove_phrases",
    "resolve_snapshot",
    "review_progress",
    "run_recipe",
    "save_model",
    "set_roles",
    "train_model",
]

if TYPE_CHECKING:
    from cuebook.workflows.acquiring.acquire import AcquireResult, acquire_phrases
    from cuebook.workflows.acquiring.recipes import Recipe
    from cuebook.workflows.acquiring.run import RunResult, run_recipe
    from cuebook.workflows.classifying import classify
    from cuebook.workflows.curating.phrases import (
        AddResult,
        EditResult,
        accept_phrases,
        add_phrase,
        edit_phrases,
        list_entries,
        list_phrases,
        reject_phrases,
        remove_phrases,
    )
    from cuebook.workflows.curating.progress import ProgressResult, review_progress
    from cuebook.workflows.documents import ImportResult, add_documents
    from cuebook.workflows.labelling.progress import LabelProgress, label_progress
    from cuebook.workflows.labelling.roles import set_roles
    from cuebook.workflows.labelling.sheets import (
        ImportedLabels,
        LabelSheet,
        export_labels,
        import_labels,
    )
    from cuebook.workflows.measuring.compare import CompareResult, compare_snapshots
    from cuebook.workflows.measuring.evaluate import EvaluateResult, evaluate_snapshot
    from cuebook.workflows.measuring.rank import RankResult, rank_snapshots
    from cuebook.workflows.model_export import SaveResult, load_model, save_model
    from cuebook.workflows.models import TrainResult, train_model
    from cuebook.workflows.phrasebook import PhrasebookResult, make_phrasebook
    from cuebook.workflows.results import Result
    from cuebook.workflows.snapshots import SnapshotResult, create_snapshot, resolve_snapshot
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "acquiring.acquire": "AcquireResult acquire_phrases",
            "acquiring.recipes": "Recipe",
            "acquiring.run": "RunResult run_recipe",
            "curating.phrases": "AddResult EditResult accept_phrases add_phrase edit_phrases "
            "list_phrases reject_phrases remove_phrases"
            " list_entries",
            "documents": "ImportResult add_documents",
            "measuring.compare": "CompareResult compare_snapshots",
            "measuring.evaluate": "EvaluateResult evaluate_snapshot",
            "model_export": "SaveResult load_model save_model",
            "models": "TrainResult train_model",
            "results": "Result",
            "snapshots": "SnapshotResult create_snapshot resolve_snapshot",
            "measuring.rank": "RankResult rank_snapshots",
            "phrasebook": "PhrasebookResult make_phrasebook",
            "curating.progress": "ProgressResult review_progress",
            "classifying": "classify",
            "labelling.sheets": "ImportedLabels LabelSheet export_labels import_labels",
            "labelling.progress": "LabelProgress label_progress",
            "labelling.roles": "set_roles",
        },
    )
