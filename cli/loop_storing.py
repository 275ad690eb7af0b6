"""How `cuebook run` uses the store: it adds to it, and overwrites nothing."""

from dataclasses import dataclass, replace
from itertools import takewhile

from cuebook.classifier.training import train, training_key
from cuebook.cli.inheriting import inherit
from cuebook.cli.trained import Trained, numbered_names
from cuebook.corpus.documents import Corpus
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.store.corpora import corpus_names, load_corpus, save_documents
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.history import CORRECTED, list_events
from cuebook.lexicon.store.lexicons import find_lexicon
from cuebook.lexicon.store.runs import save_run
from cuebook.lexicon.store.snapshots import create_snapshot, working_snapshot
from cuebook.workflows.loop import Corrections, Loop, text_key


@dataclass(frozen=True)
class StoredLoop:
    """What the corpus, run, snapshot and model are called in the store."""

    corpus: str
    run: int | None = None
    snapshot: Snapshot | None = None
    model: str | None = None


def earlier_corrections(db: Transaction, stem: str) -> Corrections:
    """What people have corrected in the corpora that earlier runs of this name stored."""
    held = set(corpus_names(db))
    names = set(takewhile(held.__contains__, numbered_names(stem)))
    events = [event for event in list_events(db, CORRECTED) if event.subject in names]
    documents = {
        (name, document.name): document
        for name in {event.subject for event in events}
        for document in load_corpus(db, name).documents
    }
    latest = {
        (text_key(document), event.details["abstract"] - 1): event.details["new"]
        for event in events
        if (document := documents.get((event.subject, event.details["document"])))
    }
    found: dict[str, list[tuple[int, list[int]]]] = {}
    for (key, abstract), new in sorted(latest.items()):
        if new["set_by"] == "person":
            sentences = [link["sentence"] - 1 for link in new["sentences"]]
            found.setdefault(key, []).append((abstract, sentences))
    return found


def save_loop(db: Transaction, corpus: Corpus, loop: Loop) -> StoredLoop:
    name = _save_corpus(db, corpus)
    if loop.run is None or loop.model is None:
        return StoredLoop(name)
    lexicon = _lexicon_for(db, loop.model.snapshot, corpus.name)
    if loop.inherited:
        inherit(db, lexicon, loop.inherited)
    saved = save_run(db, lexicon, replace(loop.run, corpus=name), accept=True)
    snapshot = create_snapshot(db, lexicon)
    stored, used = ([p.pattern for p in each.phrases] for each in (snapshot, loop.model.snapshot))
    # A model's weights go by the order and number of its snapshot's phrases.
    model = loop.model if stored == used else train(snapshot, loop.training, loop.model.options)
    model = replace(model, snapshot=snapshot, corpus=name)
    trained = Trained(model, training_key(loop.training, model.options))
    called = trained.save_with(db, name, loop.evaluation) if loop.evaluation else trained.save(db)
    return StoredLoop(name, saved.id, snapshot, called)


def _save_corpus(db: Transaction, corpus: Corpus) -> str:
    """Store the corpus, unless the very same is there, and return the name that it has."""
    held, names = corpus_names(db), numbered_names(corpus.name)
    while (name := next(names)) in held:
        stored = load_corpus(db, name)
        same_kind = (stored.scheme, stored.language) == (corpus.scheme, corpus.language)
        if same_kind and set(stored.documents) == set(corpus.documents):
            return name
    save_documents(db, replace(corpus, name=name))
    return name


def _lexicon_for(db: Transaction, wanted: Snapshot, stem: str) -> str:
    """A new lexicon's name, or that of one which holds just what the same run gave before."""

    def content(snapshot: Snapshot) -> object:
        setters = {(p.pattern, p.quality_by, p.class_by) for p in snapshot.phrases}
        return snapshot.hash, setters, {each.digest for each in snapshot.seen}

    names = numbered_names(stem)
    while lexicon := find_lexicon(db, name := next(names)):
        if content(working_snapshot(db, lexicon)) == content(wanted):
            break
    return name
