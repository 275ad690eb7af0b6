"""Adding documents to a stored corpus, overruling copies, and saying how alignment went."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from cuebook.corpus.alignment import Aligned, automatic_gold
from cuebook.corpus.documents import Corpus, Document, LeftOut, Split
from cuebook.corpus.errors import InputError
from cuebook.corpus.importing import Imported, import_corpus
from cuebook.corpus.labels.updates import LabelUpdates
from cuebook.corpus.progress import Progress, silent
from cuebook.corpus.readers.formats import ReadOptions
from cuebook.corpus.splits import place_documents, with_declarations
from cuebook.corpus.text.identification import language_caveats
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.db.errors import NoStoreError
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.documents import corpora
from cuebook.lexicon.store.documents.corpora import CorpusInfo, DocumentInfo
from cuebook.lexicon.store.documents.labels import save_labels
from cuebook.lexicon.store.log.history import record_event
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


@dataclass(frozen=True, kw_only=True)
class DistinctResult(Result):
    """Whether anything `changed`, and the documents `returned` to training or `left_out` of it."""

    changed: bool
    returned: tuple[str, ...]
    left_out: tuple[str, ...]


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
    replace_labels: bool = False,
    dry_run: bool = False,
    progress: Progress = silent,
) -> ImportResult:
    """Import files and folders into a corpus, which is created if need be.

    `split` puts every document on one side, and `holdout` is the share to hold out. With neither,
    files named train, dev and test set the split, or else a fifth of the documents is held out.
    The `format` and the label `scheme` are by default inferred from the files.

    Labels for documents that the corpus already holds are saved on their sentences. Where one
    differs from a stored label, it is listed in `imported.updates.conflicts`, and saved only with
    `replace_labels`. With `dry_run`, the result is the same, but nothing is written.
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
    info = None
    if not dry_run:
        with store.writing("corpus add") as db:
            if (now := _find_info(db, corpus)) != before or _relabelled(db, existing, imported):
                existing = corpora.load_corpus(db, corpus) if now else None
                imported = read(existing)
            _save_changes(db, existing, imported.corpus)
            overruling = imported.updates.overruling(replace_labels=replace_labels)
            save_labels(db, corpus, imported.updates.new, mode="file")
            save_labels(db, corpus, overruling, mode="final")
            info = corpora.corpus_info(db, corpus)
    after = imported.updates.applied(imported.corpus, replace_labels=replace_labels)
    imported, info = replace(imported, corpus=after), info or _unsaved_info(after)
    if left_out := imported.corpus.left_out:
        advice = (
            f"left-out documents kept with their labels: {len(left_out):,}; if one is no copy, "
            f"`cuebook corpus distinct {corpus} DOCUMENT` returns it to training"
        )
        imported = replace(imported, decisions=(*imported.decisions, advice))
    caveats = language_caveats(imported.added, imported.corpus.language)
    return ImportResult(imported=imported, info=info, notes=imported.notices, caveats=caveats)


def declare_distinct(
    store: Store, corpus: str, names: Iterable[str], *, reset: bool = False
) -> DistinctResult:
    """Record that each named document is no copy of those in its corpus that it resembles.

    One that was left out returns to training, and scores no longer count it as seen. `reset` takes
    earlier declarations about these documents back. The very same text is always a copy.
    """
    names = list(names)
    with store.writing("corpus distinct", create=False) as db:
        before = corpora.load_corpus(db, corpus)
        documents = [*before.documents, *(each.document for each in before.left_out)]
        places = {document.name: at for at, document in enumerate(documents)}
        if missing := [name for name in names if name not in places]:
            raise InputError(
                f"the corpus {corpus!r} has no document {missing[0]!r}; "
                f"`cuebook corpus show {corpus} --documents` lists them"
            )
        changed = with_declarations(documents, {places[name] for name in names}, reset=reset)
        count = len(before.documents)
        out = [LeftOut(document, "") for document in changed[count:]]
        placed = place_documents((), changed[:count], left_out=out)
        after = replace(before, documents=placed.kept, left_out=placed.left_out)
        was_out, now_out = ({e.document.name for e in each.left_out} for each in (before, after))
        result = DistinctResult(
            changed=changed != documents or was_out != now_out,
            returned=tuple(sorted(was_out - now_out)),
            left_out=tuple(sorted(now_out - was_out)),
        )
        if result.changed:
            _save_changes(db, before, after)
            details = {"documents": names, "old": reset, "new": not reset}
            record_event(db, "declared distinct", corpus, details)
    return result


def _save_changes(db: Transaction, before: Corpus | None, after: Corpus) -> None:
    """Store what differs, and record each stored document that enters or leaves training."""

    def by_name(corpus: Corpus) -> dict[str, Document]:
        return {d.name: d for d in (*corpus.documents, *(e.document for e in corpus.left_out))}

    old, new = by_name(before) if before else {}, by_name(after)
    changed = replace(
        after,
        documents=tuple(d for d in after.documents if old.get(d.name) != d),
        left_out=tuple(e for e in after.left_out if old.get(e.document.name) != e.document),
    )
    corpora.save_documents(db, changed, old.keys() - new.keys())
    for name, document in old.items():
        now = (new[name].split or "left out") if name in new else "replaced by its copy in test"
        if now != (was := document.split or "left out"):
            record_event(
                db, "split changed", after.name, {"document": name, "old": was, "new": now}
            )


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


def _relabelled(db: Transaction, existing: Corpus | None, imported: Imported) -> bool:
    """Whether someone has changed a stored sentence since the labels were compared with it."""
    if existing is None or imported.updates == LabelUpdates():
        return False
    return corpora.load_corpus(db, existing.name) != existing


def _unsaved_info(corpus: Corpus) -> CorpusInfo:
    """The counts that `corpus` would have in a store. Its documents have the id 0."""
    listed = (
        DocumentInfo(
            id=0,
            name=d.name,
            title=d.title,
            split=d.split,
            sentences=len(d.sentences),
            gold=sum(s.gold for s in d.sentences),
            roles=Counter(role for s in d.sentences for role in s.roles),
            resembles=resembles,
        )
        for d, resembles in (*((d, None) for d in corpus.documents), *corpus.left_out)
    )
    by_name = tuple(sorted(listed, key=lambda each: each.name))
    return CorpusInfo(corpus.name, corpus.scheme, corpus.language, by_name)


def _find_info(db: Transaction, corpus: str) -> CorpusInfo | None:
    return corpora.corpus_info(db, corpus) if corpus in corpora.corpus_names(db) else None
