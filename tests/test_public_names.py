"""Released names are kept for ever: a name may be added to these lists, and never removed."""

import inspect
import pydoc
import re
from importlib import import_module
from importlib.util import find_spec

import pytest

PUBLIC = {
    "corpus": """
        Corpus CuebookError Document Imported ReadOptions Scheme Section Sentence import_corpus
        pool_corpora
    """,
    "lexicon": """
        Entry Occurrence Phrase Run Snapshot Store Wording load_corpus load_snapshot read_bundle
        spot_phrases starter_snapshot write_bundle
    """,
    "acquisition": """
        Ngrams Settings ShardFolder Sharded Workers acquire count_ngrams open_workers
        shard_files snapshot_of
    """,
    "classifier": """
        AnnotatedPaper Comparison CrossValidation Evaluation Extract Model Options Predictions
        abstract annotate compare cross_validate evaluate extract train
    """,
    "workflows": """
        AcquireResult AddResult CompareResult EditResult EvaluateResult ImportResult
        ImportedLabels LabelProgress LabelSheet PhrasebookResult ProgressResult RankResult
        Recipe Result RunResult SaveResult SnapshotResult TrainResult accept_phrases
        acquire_phrases add_documents add_phrase classify compare_snapshots create_snapshot
        edit_phrases evaluate_snapshot export_labels import_labels label_progress list_entries
        list_phrases load_model make_phrasebook rank_snapshots reject_phrases remove_phrases
        resolve_snapshot review_progress run_recipe save_model set_roles train_model
    """,
}


@pytest.mark.parametrize("name", PUBLIC)
def test_a_package_offers_its_public_names_and_no_others(name):
    package = import_module(f"cuebook.{name}")
    assert sorted(package.__all__) == PUBLIC[name].split()
    for public in package.__all__:
        assert getattr(package, public).__name__ == public
        # Importing a module of the same name would hide it.
        assert find_spec(f"cuebook.{name}.{public}") is None
    assert not hasattr(package, "anything_else")


@pytest.mark.parametrize("name", PUBLIC)
def test_dir_and_help_show_every_public_name_with_a_docstring(name):
    package = import_module(f"cuebook.{name}")
    assert [each for each in dir(package) if not each.startswith("__")] == PUBLIC[name].split()
    page = pydoc.plaintext.docmodule(package)
    for public in package.__all__:
        summary = getattr(package, public).__doc__.partition("\n")[0]
        # A dataclass without a docstring gets its signature as one.
        assert summary.endswith(".") and not summary.startswith(f"{public}("), public
        assert summary in page


@pytest.mark.parametrize("name", PUBLIC)
def test_the_types_that_public_functions_return_are_public(name):
    public = {each for names in PUBLIC.values() for each in names.split()}
    package = import_module(f"cuebook.{name}")
    for function in filter(inspect.isfunction, (getattr(package, n) for n in package.__all__)):
        returned = inspect.formatannotation(function.__annotations__["return"])
        types = set(re.findall(r"\b[A-Z]\w+", returned)) - {"Iterator", "None"}
        assert types <= public, function
