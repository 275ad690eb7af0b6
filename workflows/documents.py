"""Adding documents to a corpus in the store, and saying how their alignment went."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cuebook.corpus.alignment import Aligned, automatic_gold
from cuebook.corpus.documents import Corpus, Split
from cuebook.corpus.errors import InputError
from cuebook.corpus.importing import Imported, import_corpus
from cuebook.corpus.progress import Progress, silent
from cuebook.corpus.readers.formats import ReadOptions
from cuebook.lexicon.store import corpora
from cuebook.lexicon.store.corpora import CorpusInfo
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.db.errors import NoStoreError
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.names import check_name
from cuebook.workflows.results import Result, counted

_DEFAULT_OPTIONS = ReadOptions()
_PASSED_OVER = {
    "no_match": "with no sentence like one of the abstract",
    "no_abstract": "without an abstract",
    "human_gold": "left alone for the gold that people gave",
    "held_out": "left alone, since people labelled the test split",
}


@dataclass(frozen=True, kw_only=True)
class ImportResult(Result):
    """Documents that were added to a corpus.

    `imported` has the corpus, its new documents and what the readers repaired. `info` has the
    counts of each document in the corpus.
    """

    imported: Imported
    info: CorpusInfo


def add_documents(
    store: Store,
    corpus: str,
    paths: str | Path | Iterable[str | Path],
    *,
    options: ReadOptions = _DEFAULT_OPTIONS,
    format: str | None = None,
    split: Split | None = None,
    holdout: float | None = None,
    scheme: str | Path | None = None,
    progress: Progress = silent,
) -> ImportResult:
    """Import files and folders into a corpus, which is created if need be.

    `split` puts every document on one side, and `holdout` is the share to hold out. With neither,
    files named train, dev and test set the split, or else a fifth of the documents is held out.
    The `format` and the label `scheme` are by default inferred from the files.
    """
    files = as_paths(paths)

    def read(existing: Corpus | None) -> Imported:
        return import_corpus(
            corpus,
            files,
            options,
            format=format,
            split=split,
            holdout=holdout,
            scheme=None if scheme is None else str(scheme),
            existing=existing,
            progress=progress,
        )

    check_name("corpus", corpus)
    before = existing = None
    with suppress(NoStoreError), store.reading() as db:
        if before := _find_info(db, corpus):
            existing = corpora.load_corpus(db, corpus)
    # Reading is slow, so it is done without the write lock, and again if the corpus has changed.
    imported = read(existing)
    with store.writing("corpus add") as db:
        if (now := _find_info(db, corpus)) != before:
            imported = read(corpora.load_corpus(db, corpus) if now else None)
        corpora.save_documents(db, imported.corpus.with_documents(imported.added), imported.removed)
        info = corpora.corpus_info(db, corpus)
    return ImportResult(imported=imported, info=info, notes=imported.notices)


def alignment_headline(done: Aligned) -> str:
    """How many documents were aligned with their abstracts, and why the others were not."""
    gold = counted(automatic_gold(done.corpus.documents), "sentence")
    others = "".join(
        f"; {count:,} {_PASSED_OVER[key]}"
        for key, count in sorted(done.outcomes.items())
        if key != "aligned"
    )
    aligned = counted(done.outcomes["aligned"], "document")
    return f"Aligned {aligned}, with {gold} of automatic gold{others}."


def as_paths(paths: str | Path | Iterable[str | Path]) -> tuple[Path, ...]:
    """One path or several, as a tuple. None at all is refused."""
    found = (Path(paths),) if isinstance(paths, str | Path) else tuple(map(Path, paths))
    if not found:
        raise InputError("no path is given; name at least one file or folder")
    return found


def _find_info(db: Transaction, corpus: str) -> CorpusInfo | None:
    return corpora.corpus_info(db, corpus) if corpus in corpora.corpus_names(db) else None
