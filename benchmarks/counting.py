"""Counting 1- to 6-grams seen three times, beside scikit-learn and Colibri Core.

Cuebook starts from raw text. The peers are given its tokens for nothing, so that all must agree.
"""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measuring import Bench, Clock, Row, absent, check_same, digest
from texts import load, real_text, sentences_of, tokenised_text

_LONGEST, _LEAST = 6, 3


def rows(bench: Bench) -> Iterator[Row]:
    ours = bench.function(_cuebook, real_text(bench))
    yield Row("Cuebook, from raw text", ours, f"{ours.answer['counts'][0]:,} n-grams")

    theirs = bench.function(_count_vectorizer, tokenised_text(bench))
    check_same("CountVectorizer", ours.answer["all"], theirs.answer)
    speed, memory = theirs.seconds / ours.seconds, ours.megabytes / theirs.megabytes
    yield Row(
        "scikit-learn CountVectorizer, from tokens",
        theirs,
        f"Cuebook is {speed:.1f}× as fast, in {memory:.0%} of the memory",
        "18×, 25%",
        speed >= 18 and memory <= 0.25,
    )

    for name, job in (
        ("Colibri Core, from tokens", _colibri_indexed),
        ("Colibri Core, from tokens, without roles and documents", _colibri),
    ):
        if skipped := absent(name, "colibricore", "colibricore"):
            yield skipped
            continue
        theirs = bench.function(job, tokenised_text(bench))
        check_same(name, ours.answer["counts" if job is _colibri else "all"], theirs.answer)
        speed = theirs.seconds / ours.seconds
        yield Row(name, theirs, f"Cuebook is {speed:.1f}× as fast", "6×", speed >= 6)


def _cuebook(clock: Clock, folder: Path) -> object:
    from cuebook.acquisition.ngrams import count_ngrams
    from cuebook.corpus.text.unspaced import pieces

    corpus = load(folder)
    with clock.running():
        found = count_ngrams(corpus, max_n=_LONGEST, min_count=_LEAST)
    if not clock.answering:
        return None

    def as_tokens(text: str) -> str:
        """A listing restores a spelling such as ß, and writes Chinese without spaces."""
        return " ".join(piece for word in text.casefold().split() for piece in pieces(word))

    entries = [(as_tokens(n.text), n.count, n.documents, sorted(n.roles.items())) for n in found]
    return {"all": digest(entries), "counts": digest(entry[:2] for entry in entries)}


def _count_vectorizer(clock: Clock, folder: Path) -> object:
    from sklearn.feature_extraction.text import CountVectorizer

    corpus = load(folder)
    texts = [s.text for d in corpus.documents for s in d.sentences]
    with clock.running():
        vectorizer = CountVectorizer(
            lowercase=False, tokenizer=str.split, token_pattern=None, ngram_range=(1, _LONGEST)
        )
        matrix = vectorizer.fit_transform(texts)
        kept = np.flatnonzero(np.asarray(matrix.sum(axis=0)) >= _LEAST)
        counts = _by_label(matrix[:, kept].T, corpus)
    return clock.answering and _answer(vectorizer.get_feature_names_out()[kept], *counts, corpus)


def _colibri(clock: Clock, folder: Path) -> object:
    import colibricore

    texts = sentences_of(folder)
    with TemporaryDirectory() as scratch, clock.running():
        model = _trained(colibricore.UnindexedPatternModel(), texts, Path(scratch))
        decoder = colibricore.ClassDecoder(f"{scratch}/words")
    return digest((gram.tostring(decoder).casefold(), count) for gram, count in model.items())


def _colibri_indexed(clock: Clock, folder: Path) -> object:
    """Only the model that keeps every place can say in which documents and roles they are."""
    import colibricore
    from scipy import sparse

    corpus = load(folder)
    texts = [s.text for d in corpus.documents for s in d.sentences]
    with TemporaryDirectory() as scratch, clock.running():
        model = _trained(colibricore.IndexedPatternModel(), texts, Path(scratch))
        decoder = colibricore.ClassDecoder(f"{scratch}/words")
        grams, lines, bounds = [], [], [0]
        for gram, places in model.items():
            grams.append(gram)
            lines += [line for line, _ in places]
            bounds.append(len(lines))
        cells = np.ones(len(lines), np.int64), np.array(lines) - 1, bounds
        counts = _by_label(sparse.csr_array(cells, (len(grams), len(texts))), corpus)
    return clock.answering and _answer([gram.tostring(decoder) for gram in grams], *counts, corpus)


def _trained(model, texts: list[str], scratch: Path):
    import colibricore

    (scratch / "text").write_text("".join(f"{text}\n" for text in texts), "utf-8")
    encoder = colibricore.ClassEncoder()
    encoder.build(str(scratch / "text"))
    encoder.save(str(scratch / "words"))
    encoder.encodefile(str(scratch / "text"), str(scratch / "encoded"))
    options = colibricore.PatternModelOptions(mintokens=_LEAST, maxlength=_LONGEST, quiet=True)
    model.train(str(scratch / "encoded"), options)
    return model


def _by_label(matrix, corpus):
    """Occurrences, documents and occurrences by role, from n-grams by sentences."""
    from scipy import sparse

    from cuebook.corpus.labels.arrays import Labels

    labels = Labels.of(corpus)
    rows = np.arange(len(labels.gold))
    in_document = sparse.csr_array((np.ones(len(rows), np.int64), (rows, labels.document)))
    matrix = sparse.csr_array(matrix)
    documents = np.diff((matrix @ in_document).indptr)
    return matrix.sum(axis=1), documents, matrix @ sparse.csr_array(labels.has_role)


def _answer(texts, counts, documents, by_role, corpus) -> object:
    roles = (
        [(corpus.scheme.roles[column], int(n)) for column, n in zip(*row, strict=True)]
        for lists in [by_role.tolil()]
        for row in zip(lists.rows, lists.data, strict=True)
    )
    folded = (text.casefold() for text in texts)
    return digest(zip(folded, counts.tolist(), documents.tolist(), roles, strict=True))
