"""Pools: several corpora that are learnt from as one, and the weight that each has."""

from collections.abc import Sequence
from dataclasses import replace

from cuebook.corpus.documents import Corpus, Document, LeftOut
from cuebook.corpus.errors import InputError, RefusedError
from cuebook.corpus.fingerprints import Fingerprint, fingerprint
from cuebook.corpus.labels.schemes import Scheme
from cuebook.corpus.splits import find_leaks

# A pool is named by its corpora, as in `papers+abstracts`.
JOINER = "+"
# No sentence of a small corpus counts more often than this.
_MOST_WEIGHT = 4.0


def pool_name(names: Sequence[str]) -> str:
    """The name of the pool of these corpora, whatever their order."""
    return JOINER.join(sorted(set(names)))


def pool_corpora(corpora: Sequence[Corpus]) -> Corpus:
    """Join corpora into one that `acquire` and `train` learn from evenly.

    Each document keeps its split and records its `corpus`. One that shares text with a test
    document of another corpus is left out of training, and one that several corpora have counts
    once. The corpora that have roles must have the same ones, and all must be in one language;
    otherwise `RefusedError` is raised.
    """
    prints = [[fingerprint(document) for document in each.documents] for each in corpora]
    return pool_with_fingerprints(corpora, prints)[0]


def pool_with_fingerprints(
    corpora: Sequence[Corpus], prints: Sequence[Sequence[Fingerprint]]
) -> tuple[Corpus, tuple[Fingerprint, ...]]:
    """As `pool_corpora`, given each corpus's fingerprints. It also returns those of the pool."""
    names = [corpus.name for corpus in corpora]
    if len(names) < 2 or len(set(names)) < len(names):
        raise InputError("a pool needs two or more corpora, each with a name of its own")
    members = sorted(zip(corpora, prints, strict=True), key=lambda member: member[0].name)
    corpora = [corpus for corpus, _ in members]
    scheme, language = _shared_scheme(corpora), _shared_language(corpora)
    documents, known = [], []
    for corpus, own in members:
        for document, each in zip(corpus.documents, own, strict=True):
            name = f"{corpus.name}/{document.name}"
            documents.append(replace(document, name=name, corpus=corpus.name))
            known.append(replace(each, name=name))
    leaks = find_leaks([document.split for document in documents], known)
    repeats = _repeats(documents, known)
    kept = [at for at in range(len(documents)) if at not in leaks and at not in repeats]
    pool = Corpus(
        name=pool_name(names),
        documents=tuple(documents[at] for at in kept),
        scheme=scheme,
        language=language,
        left_out=tuple(
            LeftOut(replace(documents[at], split=None), documents[tested].name)
            for at, tested in sorted(leaks.items())
        ),
    )
    return pool, tuple(known[at] for at in kept)


def _repeats(documents: Sequence[Document], known: Sequence[Fingerprint]) -> set[int]:
    """The documents that an earlier corpus of the pool has in the same split.

    A test document counts once, since scores take documents to be independent. A training
    document counts again if it has other labels.
    """
    first: dict[object, str] = {}
    repeats = set()
    for at, (document, each) in enumerate(zip(documents, known, strict=True)):
        labels = tuple((s.roles, s.gold) for s in document.sentences)
        key = (each.digest, document.split, labels if document.split == "train" else ())
        if first.setdefault(key, document.corpus) != document.corpus:
            repeats.add(at)
    return repeats


def member_names(documents: Sequence[Document]) -> list[str]:
    """The corpora that pooled documents come from, sorted. Empty unless there are several."""
    names = sorted({document.corpus for document in documents})
    return names if len(names) > 1 else []


def corpus_weights(sizes: Sequence[float]) -> list[float]:
    """How often a sentence of each corpus counts, given their numbers of labelled sentences.

    Each corpus weighs as much as the geometric mean of the sizes, unless its sentences would then
    count more than `_MOST_WEIGHT` times. A corpus without labels has the weight 0.
    """
    from statistics import geometric_mean

    typical = geometric_mean([size for size in sizes if size] or [1])
    return [round(min(typical / size, _MOST_WEIGHT), 6) if size else 0.0 for size in sizes]


def _shared_scheme(corpora: Sequence[Corpus]) -> Scheme:
    first, *others = [corpus for corpus in corpora if corpus.has_roles] or corpora[:1]
    for other in others:
        if set(other.scheme.roles) != set(first.scheme.roles):
            raise RefusedError(
                f"the corpus {first.name!r} has the roles {', '.join(first.scheme.roles)}, but "
                f"{other.name!r} has {', '.join(other.scheme.roles)}; map their labels onto one "
                "scheme, with `cuebook corpus add --scheme FILE`"
            )
    return first.scheme


def _shared_language(corpora: Sequence[Corpus]) -> str:
    first, *others = corpora
    for other in others:
        if other.language != first.language:
            raise RefusedError(
                f"the corpus {first.name!r} is in {first.language}, but {other.name!r} is in "
                f"{other.language}; pool only corpora of one language"
            )
    return first.language
