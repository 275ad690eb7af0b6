"""Rebuild the starter model from the starter lexicon and the corpus that it was mined from.

    python data/starter/rebuild.py [AZ_FOLDER]

AZ_FOLDER defaults to ../shared/corpora/az. Another processor may change a weight's last digit.
"""

import sys
from pathlib import Path

from cuebook.classifier.serialise import dump_model
from cuebook.classifier.starter import train_starter
from cuebook.corpus.errors import CuebookError, RefusedError
from cuebook.corpus.importing import import_corpus
from cuebook.corpus.io.files import write_text
from cuebook.lexicon.starter import starter_snapshot

HERE = Path(__file__).resolve().parent


def model_text(folder: Path) -> str:
    snapshot = starter_snapshot()
    model = train_starter(snapshot, import_corpus("az", [folder], split="train").corpus)
    # The model ships without a list of seen documents, and takes the lexicon's for its own.
    if len(model.seen) != len(snapshot.seen):
        raise RefusedError(f"{folder} holds documents that the starter lexicon does not know")
    return dump_model(model) + "\n"


if __name__ == "__main__":
    default = HERE.parents[2] / "shared" / "corpora" / "az"
    try:
        write_text(HERE / "model.json", model_text(Path(sys.argv[1]) if sys.argv[1:] else default))
    except CuebookError as error:
        sys.exit(f"error: {error}")
