"""Building the trie that all a matcher's patterns share."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from itertools import count

from cuebook.corpus.text.placeholders import CREF, NUM, POINTER_WORD
from cuebook.lexicon.patterns import (
    MAX_LENGTH,
    MAX_WORDINGS,
    ClassName,
    Element,
    Gap,
    Group,
    PatternError,
    Start,
    Step,
    Word,
    parse_pattern,
)
from cuebook.lexicon.phrases import WordClasses
from cuebook.lexicon.word_classes import member_words

# The two roots.
ANYWHERE, AT_START = 0, 1
# The symbol of a gap.
GAP = 0
# An edge's key is its symbol, shifted by so many bits, plus the node that it leaves.
NODE_BITS = 32

_NUMBER = Word(NUM)
_NUMBER_OR_CROSS_REFERENCE = Group(((_NUMBER,), (Word(CREF),)))


class Trie:
    """A path for each wording of each pattern. An edge's symbol stands for one step.

    `edges` gives the node that each key leads to. A class's symbol stands for its members of one
    word, and longer members are spelt out. With `splits`, so are runs of unspaced letters.
    """

    def __init__(self, word_classes: WordClasses, *, splits: bool) -> None:
        self.symbols: defaultdict[Step, int] = defaultdict(count(GAP + 1).__next__, {Gap(): GAP})
        self.edges: defaultdict[int, int] = defaultdict(count(AT_START + 1).__next__)
        self._splits = splits
        self._plain_symbols: dict[str, int] = {}
        self._members = {
            name: [_member_tokens(member, splits) for member in members]
            for name, members in word_classes.items()
        }
        self._long_members = {
            name: [words for words in members if len(words) > 1]
            for name, members in self._members.items()
        }

    def __len__(self) -> int:
        return len(self.edges) + AT_START + 1

    def add(self, pattern: str) -> set[int]:
        """The nodes at which the pattern's wordings end. Its conditions are left aside."""
        if words := _plain_words(pattern):
            node = ANYWHERE
            for word in words:
                if word not in self._plain_symbols:
                    self._plain_symbols[word] = self.symbols[Word(word)]
                node = self.edges[self._plain_symbols[word] << NODE_BITS | node]
            return {node}
        parsed = parse_pattern(pattern)
        has_number = "[" in pattern and _NUMBER in parsed.steps()
        has_many = "@" in pattern and self._count_paths(parsed.elements) > MAX_WORDINGS
        if not has_number and not has_many:
            return set(self._extend([ANYWHERE], parsed.elements))
        # A number's meaning depends on the step before it, and a wording spelt twice counts once.
        wordings = {each: list(self._with_cross_references(each)) for each in parsed.wordings()}
        varied = (path for steps, path in wordings.items() if "@" in pattern or _NUMBER in steps)
        if sum(map(self._count_paths, varied)) > MAX_WORDINGS:
            raise PatternError(
                f'cannot use the pattern "{pattern}": with its word classes it allows over '
                f"{MAX_WORDINGS:,} wordings; split it"
            )
        return {node for path in wordings.values() for node in self._extend([ANYWHERE], path)}

    def words(self, step: Step) -> list[Word]:
        """The words that a step's symbol stands for."""
        if isinstance(step, ClassName):
            return [word for word, *more in self._members.get(step.name, []) if not more]
        return [step] if isinstance(step, Word) else []

    def _extend(self, nodes: list[int], elements: Sequence[Element]) -> list[int]:
        """Add `elements` after each of the nodes, and give the nodes at which they end."""
        for element in elements:
            if isinstance(element, Word):
                for word in _tokens(element, self._splits):
                    nodes = self._follow(nodes, word)
            elif isinstance(element, Group):
                ends = nodes * element.optional
                for alternative in element.alternatives:
                    ends += self._extend(nodes, alternative)
                nodes = ends
            elif isinstance(element, Start):
                nodes = [AT_START]
            else:
                ends = self._follow(nodes, element)
                if isinstance(element, ClassName):
                    for member in self._long_members.get(element.name, ()):
                        ends += reduce(self._follow, member, nodes)
                nodes = ends
        return nodes

    def _follow(self, nodes: list[int], step: Step) -> list[int]:
        symbol, edges = self.symbols[step] << NODE_BITS, self.edges
        return [edges[symbol | node] for node in nodes]

    def _with_cross_references(self, wording: Sequence[Step]) -> Iterator[Element]:
        """In text, the number after "table" is a cross-reference, so `table [NUM]` means one."""
        before: list[Word] = []
        for step in wording:
            points = step == _NUMBER and any(POINTER_WORD.fullmatch(word.text) for word in before)
            yield _NUMBER_OR_CROSS_REFERENCE if points else step
            if isinstance(step, ClassName):
                before = [member[-1] for member in self._members.get(step.name, [])]
            else:
                before = [_tokens(step, self._splits)[-1]] if isinstance(step, Word) else []

    def _count_paths(self, elements: Sequence[Element]) -> int:
        paths = 1
        for element in elements:
            if isinstance(element, Group):
                paths *= sum(map(self._count_paths, element.alternatives)) + element.optional
            elif isinstance(element, ClassName):
                paths *= 1 + len(self._long_members.get(element.name, ()))
        return paths


def _tokens(word: Word, splits: bool) -> tuple[Word, ...]:
    """A word for each token that `word` matches."""
    return word.pieces() if splits and not word.text.isascii() else (word,)


@lru_cache(maxsize=2**14)
def _member_tokens(member: str, splits: bool) -> tuple[Word, ...]:
    return tuple(token for word in member_words(member) for token in _tokens(word, splits))


def _plain_words(pattern: str) -> list[str]:
    """The words of a pattern that is nothing but ASCII letters and spaces, without parsing it."""
    if pattern.isascii() and pattern.replace(" ", "").isalpha() and len(pattern) <= MAX_LENGTH:
        # It is the only run of letters that makes two tokens.
        return [] if "cannot" in (words := pattern.lower().split()) else words
    return []
