"""The one tokeniser, for documents and patterns alike."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import accumulate, compress, count, groupby, islice, pairwise
from typing import TYPE_CHECKING, NamedTuple

from cuebook.corpus.documents import Mark, Sentence
from cuebook.corpus.text.placeholders import FILLER, NUM, SIGNS, mask, maskable
from cuebook.corpus.text.unspaced import has_unspaced, pieces

# NumPy is slow to import, and a command that only parses patterns has no need of it.
if TYPE_CHECKING:
    from cuebook.corpus.arrays import Ints

# Raised whenever a change here, in placeholders or in inflection alters what a pattern matches.
RULES_VERSION = 2
# Version 1 differs only in that a run of unspaced letters is one token. Whatever that cannot affect
# still records version 1, and so keeps its hash.
UNSPLIT_RULES = 1

_SOFT_HYPHEN = "\xad"
_INVISIBLE = "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_HIDDEN = re.compile(f"[{_INVISIBLE}]")
_PLAIN = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys("\u2018\u2019\u02bc`", "'")
    | dict.fromkeys("\u201c\u201d\u201e\xab\xbb", '"')
)
_RESPELT = {"''": '"', "--": "-", "---": "-"}
_LINE_BREAK = re.compile(rf"{_SOFT_HYPHEN}\s+")
_CHUNK = re.compile(r"\S+")
_NUMBER = re.compile(r"\.?\d+(?:[.,-]\d+)*")
# Applied to a chunk's shape, in which every letter is one of a-z and every digit one of 0-9.
# The first alternative is only a quick way to the commonest tokens.
_TOKEN = re.compile(
    rf"""(?!cannot) [a-z]{{2,}}+ (?![-'0-9])
    | [{"".join(SIGNS)}]{FILLER}*
    | '' | --?-?
    | (?:[a-z]\.){{2,}}
    | can(?=not\b) | [a-z]+(?=n't\b) | n't\b | '(?:s|re|ve|ll|d|m)\b
    | (?:(?<![\w.)\]])\.(?=[0-9]))? [a-z0-9]+ (?:(?:-|(?<=[0-9])[.,](?=[0-9]))[a-z0-9]+)*
    | .""",
    re.VERBOSE | re.DOTALL,
)
# Words that stand between spaces need no cutting, so a match takes any number before its token.
_WORDS_AND_TOKEN = re.compile(rf"(?>(?:[a-zA-Z0-9 ]*[ ])?) (?:{_TOKEN.pattern})?", _TOKEN.flags)
# It follows each text's words. No word has capitals, placeholders aside.
_END = "END"
_BATCH_SENTENCES = 2**15
# Below these sizes, the shortcuts for many sentences cost more than they save.
_FEW_SENTENCES, _FEW_CHARACTERS = 32, 2**14
# Unicode normalisation takes quadratic time on a long run of combining marks.
_LONGEST_NORMALISED = 1000


class Token(NamedTuple):
    """A normalised token and its half-open offsets in the text as given."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Tokens:
    """Many sentences as one array: sentence i is `ids[bounds[i]:bounds[i + 1]]`.

    `spellings` gives the usual form of the few words that case folding respells, as with ß.
    `unsplit` has the same sentences with each run of unspaced letters as one token, and is None if
    that makes no difference.
    """

    ids: Ints
    bounds: Ints
    vocabulary: tuple[str, ...]
    spellings: Mapping[str, str]
    unsplit: Unsplit | None = None

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def lengths(self) -> Ints:
        return self.bounds[1:] - self.bounds[:-1]

    @cached_property
    def sentence_of(self) -> Ints:
        """For each token, its sentence."""
        import numpy as np

        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    @property
    def whole(self) -> Tokens:
        """The same sentences by version 1 of the rules."""
        return self.unsplit.tokens if self.unsplit else self

    def words(self, sentence: int) -> list[str]:
        return [self.vocabulary[i] for i in self.ids[slice(*self.bounds[sentence : sentence + 2])]]

    def select(self, sentences: Ints) -> Tokens:
        from cuebook.corpus.arrays import offsets, ranges

        lengths = self.lengths[sentences]
        ids = self.ids[ranges(self.bounds[sentences], lengths)]
        unsplit = self.unsplit and replace(
            self.unsplit, tokens=self.unsplit.tokens.select(sentences)
        )
        return Tokens(ids, offsets(lengths), self.vocabulary, self.spellings, unsplit)

    def split_unspaced(self) -> Tokens:
        """The same sentences with each run of unspaced letters in its pieces."""
        if not has_unspaced("".join(self.vocabulary)):
            return self
        import numpy as np

        from cuebook.corpus.arrays import offsets, ranges

        words, sizes = [], np.ones(len(self.vocabulary), np.int64)
        for index, word in enumerate(self.vocabulary):
            if word.isascii():
                words.append(word)
            else:
                words += (split := pieces(word))
                sizes[index] = len(split)
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        flat = np.fromiter(map(numbers.__getitem__, words), np.int32, len(words))
        # Each token becomes its first piece, and the few that have more get them inserted.
        firsts = offsets(sizes)[:-1]
        at = (sizes > 1)[self.ids].nonzero()[0]
        more = sizes[self.ids[at]] - 1
        later = flat[ranges(firsts[self.ids[at]] + 1, more)]
        ids = np.insert(flat[firsts][self.ids], np.repeat(at + 1, more), later)
        bounds = self.bounds + offsets(more)[np.searchsorted(at, self.bounds)]
        return Tokens(ids, bounds, tuple(numbers), self.spellings, Unsplit(self, sizes))


@dataclass(frozen=True)
class Unsplit:
    """Tokens by version 1 of the rules, and for each of their words its number of pieces."""

    tokens: Tokens
    sizes: Ints

    def places(self) -> Ints:
        """Where each token's first piece is among all the pieces, and lastly their number."""
        from cuebook.corpus.arrays import offsets

        return offsets(self.sizes[self.tokens.ids])


def is_number(word: str) -> bool:
    return word == NUM or (word[-1].isdigit() and _NUMBER.fullmatch(word) is not None)


def tokenize(text: str, marks: Iterable[Mark] = (), *, rules: int = RULES_VERSION) -> list[Token]:
    """The tokens of one sentence."""
    tokens = [
        Token(word, chunk.start() + start, chunk.start() + end)
        for chunk in _CHUNK.finditer(_prepared(text, marks))
        for word, start, end in _split_recent(chunk[0])
    ]
    if rules <= UNSPLIT_RULES or text.isascii():
        return tokens
    return [piece for token in tokens for piece in _token_pieces(token, text)]


def _token_pieces(token: Token, text: str) -> list[Token]:
    words = pieces(token.text)
    if len(words) == 1:
        return [token]
    places = [at for at in range(token.start, token.end) if text[at] not in _INVISIBLE]
    places = [at for at in places if not text[at].isspace()]
    written = pieces("".join(text[at] for at in places))
    if len(written) == len(words):
        spans = list(pairwise(accumulate(map(len, written), initial=0)))
    else:
        # Normalising has made several characters of one, as of ゟ, so the pieces share the span.
        starts = [i * len(places) // len(words) for i in range(len(words) + 1)]
        spans = [(a, max(b, a + 1)) for a, b in pairwise(starts)]
    return [
        Token(word, places[a], places[b - 1] + 1) for word, (a, b) in zip(words, spans, strict=True)
    ]


def tokenize_all(sentences: Iterable[Sentence | str]) -> Tokens:
    """The tokens that `tokenize` gives, without offsets. Words are numbered as they are met."""
    import numpy as np

    vocabulary = _Vocabulary()
    ids, bounds = [np.zeros(0, np.int32)], [np.zeros(1, np.int64)]
    unread = iter(sentences)
    while texts := prepared_texts(list(islice(unread, _BATCH_SENTENCES))):
        few = sum(map(len, texts)) < _FEW_CHARACTERS
        more_ids, more_bounds = vocabulary.by_text(texts) if few else vocabulary.by_chunk(texts)
        ids.append(more_ids)
        bounds.append(more_bounds[1:] + bounds[-1][-1])
    words = tuple(vocabulary.numbers)[1:]
    whole = Tokens(np.concatenate(ids), np.concatenate(bounds), words, vocabulary.spellings)
    return whole.split_unspaced()


class _Vocabulary:
    """Turns prepared texts into the `ids` and `bounds` of `Tokens`."""

    def __init__(self) -> None:
        self.numbers: defaultdict[str, int] = defaultdict(count().__next__, {_END: -1})
        self.spellings: dict[str, str] = {}

    def by_text(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        import numpy as np

        words = []
        for is_ascii, run in groupby(texts, str.isascii):
            if is_ascii:
                words += _ascii_words(run)
                continue
            for text in run:
                for chunk in text.split():
                    words += _other_words(chunk, self.spellings)
                words.append(_END)
        numbers = np.fromiter(map(self.numbers.__getitem__, words), np.int32, len(words))
        bounds = np.zeros(len(texts) + 1, np.int64)
        bounds[1:] = (numbers < 0).nonzero()[0] - np.arange(len(texts))
        return numbers[numbers >= 0], bounds

    def by_chunk(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        """The same as `by_text`, but a chunk that repeats is tokenised only once."""
        import numpy as np

        from cuebook.corpus.arrays import offsets
        from cuebook.corpus.text.chunks import Chunks

        chunks = Chunks.of(texts)
        ids, bounds = self.by_text(chunks.spellings)
        sizes = np.diff(bounds).take(chunks.numbers)
        starts = offsets(sizes)
        places = np.repeat(bounds.take(chunks.numbers) - starts[:-1], sizes)
        places += np.arange(len(places))
        return ids.take(places), starts.take(chunks.bounds)


def _ascii_words(texts: Iterable[str]) -> list[str]:
    """The words of ASCII texts, with `_END` after each text's. ASCII is its own shape."""
    text = f" {_END} ".join([*map(str.lower, texts), ""]).replace("`", "'")
    # This word does need cutting, so no space may follow it.
    text = text.replace("cannot ", "cannot\t")
    words = " ".join(_WORDS_AND_TOKEN.findall(text)).split()
    if "--" in text or "''" in text:
        return list(map(_RESPELT.get, words, words))
    return words


def _other_words(chunk: str, spellings: dict[str, str]) -> list[str]:
    """The words that `_split` gives. Those that case folding respells are noted in `spellings`."""
    split, lower = _split_recent(chunk), chunk.lower()
    if "ß" in lower or "ς" in lower or "Σ" in chunk:
        for word, start, end in split:
            spelling = chunk[start:end].lower()
            if "ß" in spelling or "ς" in spelling:
                spellings[word] = min(spelling, spellings.get(word, spelling))
    return [word for word, _, _ in split]


def _prepared(text: str, marks: Iterable[Mark] = ()) -> str:
    """`text`, at the same length, such that no token spans white space."""
    if _SOFT_HYPHEN in text:
        text = _LINE_BREAK.sub(lambda found: _SOFT_HYPHEN * len(found[0]), text)
    return mask(text, marks)


def prepared_texts(sentences: Sequence[Sentence | str]) -> list[str]:
    """Each sentence's text at the same length, masked, and with no token spanning white space."""
    texts = [each if isinstance(each, str) else each.text for each in sentences]
    marks = [() if isinstance(each, str) else each.marks for each in sentences]
    if len(texts) < _FEW_SENTENCES:
        return list(map(_prepared, texts, marks))
    hyphenated = [index for index, text in enumerate(texts) if _SOFT_HYPHEN in text]
    for index in maskable(texts).union(compress(count(), marks), hyphenated):
        texts[index] = _prepared(texts[index], marks[index])
    return texts


class _Shapes(dict[int, str]):
    """A table for `str.translate` that classifies each character when it is first met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if character in "\u2010\u2011\u2018\u2019\u02bc`":
            shape = character.translate(_PLAIN)
        elif category == "Nd":
            shape = "0"
        elif category[0] in "LM":
            shape = character.lower() if character.isascii() else "x"
        else:
            shape = character
        self[code] = shape
        return shape


_SHAPES = _Shapes()


def _split(chunk: str) -> tuple[tuple[str, int, int], ...]:
    """The tokens of a run of text without white space."""
    if chunk.isascii() and chunk.isalpha() and (word := chunk.lower()) != "cannot":
        return ((word, 0, len(chunk)),)
    if _HIDDEN.search(chunk):
        # They must not decide where a token ends, so the rest is split and its offsets put back.
        places = [at for at, character in enumerate(chunk) if character not in _INVISIBLE]
        visible = _split(_HIDDEN.sub("", chunk))
        return tuple((word, places[a], places[b - 1] + 1) for word, a, b in visible)
    tokens, end = [], 0
    for shape in _TOKEN.findall(chunk.translate(_SHAPES)):
        start, end = end, end + len(shape)
        if word := _normalised(chunk[start:end]):
            tokens.append((word, start, end))
    return tuple(tokens)


_split_recent = lru_cache(maxsize=2**16)(_split)


@lru_cache(maxsize=2**14)
def _normalised(token: str) -> str:
    if token[0] in SIGNS:
        return SIGNS[token[0]]
    token = token.replace("`", "'") if token.isascii() else token.translate(_PLAIN)
    if token.isascii():
        return _RESPELT.get(token) or token.lower()
    if len(token) > _LONGEST_NORMALISED:
        return token.casefold()
    # Symbols are left alone: the compatibility form of one, such as ½, is often several tokens.
    is_word = token[0].translate(_SHAPES).isascii()
    folded = (unicodedata.normalize("NFKC", token) if is_word else token).casefold()
    folded = unicodedata.normalize("NFC", folded.replace("i\u0307", "i")).replace(" ", "")
    if folded in (lower := token.lower(), ""):
        return folded
    # A pattern could not name a token that reads back as others, as that of ŉ would.
    whole = folded == folded.translate(_PLAIN) and _TOKEN.fullmatch(folded.translate(_SHAPES))
    return folded if whole else lower
