"""Documents, tokens, label schemes, readers and splits."""

from typing import TYPE_CHECKING

from cuebook.corpus.lazy import lazy_names

__all__ = [
    "Corpus",
    "CuebookError",
    "Document",
    "Imported",
    "ReadOptions",
    "Scheme",
    "Section",
    "Sentence",
    "import_corpus",
    "pool_corpora",
]

if TYPE_CHECKING:
    from cuebook.corpus.documents import Corpus, Document, Section, Sentence
    from cuebook.corpus.errors import CuebookError
    from cuebook.corpus.importing import Imported, import_corpus
    from cuebook.corpus.labels.schemes import Scheme
    from cuebook.corpus.pools import pool_corpora
    from cuebook.corpus.readers.formats import ReadOptions
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "documents": "Corpus Document Section Sentence",
            "errors": "CuebookError",
            "importing": "Imported import_corpus",
            "labels.schemes": "Scheme",
            "readers.formats": "ReadOptions",
            "pools": "pool_corpora",
        },
    )
