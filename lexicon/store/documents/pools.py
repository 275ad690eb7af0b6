"""Loading a stored corpus, or a pool of several, which is named as in `papers+abstracts`."""

from collections.abc import Collection

from cuebook.corpus.documents import Corpus, Split
from cuebook.corpus.fingerprints import Fingerprint
from cuebook.corpus.pools import JOINER, pool_with_fingerprints
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.documents.corpora import corpus_fingerprints, corpus_names, load_corpus


def members_of(name: str, held: Collection[str]) -> list[str]:
    """The corpora that a name stands for. One of the `held` names is a corpus, even with a plus."""
    parts = sorted({part.strip() for part in name.split(JOINER)})
    return [name] if name in held or not all(parts) else parts


def load_documents(
    db: Transaction, name: str, split: Split | None = None
) -> tuple[Corpus, tuple[Fingerprint, ...]]:
    """A corpus or a pool, or only one split of it, with the fingerprints of its documents."""
    names = members_of(name, corpus_names(db))
    if len(names) == 1:
        return load_corpus(db, names[0], split), corpus_fingerprints(db, names[0], split)
    # Both splits are needed, since a test document bars its copies in the other corpora.
    pool, prints = pool_with_fingerprints(
        [load_corpus(db, each) for each in names], [corpus_fingerprints(db, each) for each in names]
    )
    if split is None:
        return pool, prints
    pairs = zip(pool.documents, prints, strict=True)
    return pool.part(split), tuple(each for document, each in pairs if document.split == split)
