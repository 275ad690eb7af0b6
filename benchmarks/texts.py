"""The benchmarks' text: the public corpora as one, and generated corpora many times that size.

All are written as JSON Lines of `sentences` and `labels`.
"""

import json
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain, count, islice, pairwise, product
from pathlib import Path

import numpy as np
from measuring import Bench, apart

from cuebook.corpus.arrays import Ints, offsets
from cuebook.corpus.documents import Corpus, Document, Sentence
from cuebook.corpus.labels.schemes import Scheme

_CORPORA = ("art", "az", "csabstruct", "gum", "legal-india", "nicta")
_FILE_SENTENCES = 20_000
# The chance that a generated sentence follows the real one for another word.
_FOLLOW = 0.3
# A word with at most so many uses is rare, and with this chance is replaced by a new word.
_RARE, _COIN = 5, 0.35
_SUFFIXES = ("ax", "el", "im", "ob", "un", "ar", "eth", "ic", "ov")

Record = dict[str, list]


@cache
def real_text(bench: Bench) -> Path:
    return _made(bench.scratch / "real", _write_real, bench.corpora)


@cache
def tenfold_text(bench: Bench) -> Path:
    return multiplied_text(bench, 10)


def multiplied_text(bench: Bench, times: int) -> Path:
    write = partial(_write_multiplied, times)
    return _made(
        bench.scratch / ("tenfold" if times == 10 else f"{times}fold"), write, real_text(bench)
    )


@cache
def tokenised_text(bench: Bench) -> Path:
    """The real text as Cuebook's tokens with spaces between, so that peers can agree with it."""
    return _made(bench.scratch / "tokenised", _write_tokenised, real_text(bench))


def load(folder: Path) -> Corpus:
    documents = [
        Document(str(number), tuple(map(Sentence, r["sentences"], map(tuple, r["labels"]))))
        for number, r in enumerate(records(folder))
    ]
    roles = sorted({role for d in documents for s in d.sentences for role in s.roles})
    return Corpus(folder.name, tuple(documents), Scheme("joined", tuple(roles)))


def records(folder: Path) -> Iterator[Record]:
    for path in sorted(folder.iterdir()):
        with path.open() as lines:
            yield from map(json.loads, lines)


def sentences_of(folder: Path) -> list[str]:
    return [sentence for record in records(folder) for sentence in record["sentences"]]


def _made(folder: Path, write, source: Path) -> Path:
    if not folder.exists():
        (unfinished := folder.with_suffix(".part")).mkdir(exist_ok=True)
        apart(write, source, unfinished)
        unfinished.rename(folder)
    return folder


def _write_real(corpora: Path, folder: Path) -> None:
    from cuebook.corpus.importing import import_corpus

    found = [
        {
            "sentences": [s.text for s in document.sentences],
            "labels": [[role.upper() for role in s.roles] for s in document.sentences],
        }
        for path in filter(Path.is_dir, (corpora / name for name in _CORPORA))
        for document in import_corpus(path.name, [path], split="train").corpus.documents
    ]
    _write(found, folder, 0)


def _write_tokenised(real: Path, folder: Path) -> None:
    from cuebook.corpus.text.tokens import tokenize

    found = list(records(real))
    for record in found:
        record["sentences"] = [" ".join(t.text for t in tokenize(s)) for s in record["sentences"]]
    _write(found, folder, 0)


def _write_multiplied(times: int, real: Path, folder: Path) -> None:
    """The real text, and rounds of as much again from a Markov chain over each role's words.

    Each round coins its own new words, so the vocabulary keeps growing, and most longer n-grams
    are new, as they are in more real text. Documents keep the real ones' sequences of roles.
    """
    found = list(records(real))
    _write(found, folder, 0)
    split = [sentence.split() for record in found for sentence in record["sentences"]]
    words, ids = np.unique(np.array(list(chain(*split)), object), return_inverse=True)
    bounds = offsets(np.array([len(sentence) for sentence in split]))
    labels = ["".join(roles[:1]) for record in found for roles in record["labels"]]
    role = np.repeat(np.unique(labels, return_inverse=True)[1], np.diff(bounds))
    rare = (np.bincount(ids) <= _RARE) & np.array([w.isalpha() for w in words])
    walk = _Chain(ids * (role.max() + 1) + role, bounds).walk
    suffixes = ("".join(parts) for n in count(1) for parts in product(_SUFFIXES, repeat=n))
    for round_, suffix in enumerate(islice(suffixes, times - 1), 1):
        random = np.random.default_rng(round_)
        places, ends = walk(random)
        written = words[ids[places]]
        written[rare[ids[places]] & (random.random(len(places)) < _COIN)] += suffix
        listed = written.tolist()
        texts = (" ".join(listed[a:b]) for a, b in pairwise(ends.tolist()))
        made = [{**r, "sentences": [next(texts) for _ in r["sentences"]]} for r in found]
        _write(made, folder, round_)


class _Chain:
    """Walks that jump among the places that have the same state. `bounds` divide the sentences."""

    def __init__(self, states: Ints, bounds: Ints) -> None:
        self._bounds, self._order = bounds, np.argsort(states, kind="stable")
        ordered = states[self._order]
        self._first, self._last = (np.searchsorted(ordered, states, s) for s in ("left", "right"))
        self._closes = np.zeros(len(states), bool)
        self._closes[bounds[1:] - 1] = True

    def walk(self, random: np.random.Generator) -> tuple[Ints, Ints]:
        """The places of a walk from each sentence's start, and the bounds of the walks."""
        sentence = np.diff(self._bounds).nonzero()[0]
        at, steps = self._bounds[sentence], []
        while len(at):
            steps.append((sentence, at))
            jumped = self._order[random.integers(self._first[at], self._last[at])]
            at = np.where(random.random(len(at)) < _FOLLOW, at, jumped)
            going = ~self._closes[at]
            sentence, at = sentence[going], at[going] + 1
        sentence, at = map(np.concatenate, zip(*steps, strict=True))
        lengths = np.bincount(sentence, minlength=len(self._bounds) - 1)
        return at[np.argsort(sentence, kind="stable")], offsets(lengths)


def _write(found: Sequence[Record], folder: Path, round_: int) -> None:
    files = np.cumsum([len(record["sentences"]) for record in found]) // _FILE_SENTENCES
    for file in np.unique(files):
        lines = (json.dumps(found[i]) + "\n" for i in np.flatnonzero(files == file))
        (folder / f"part-{round_}-{file:02}.jsonl").write_text("".join(lines))
