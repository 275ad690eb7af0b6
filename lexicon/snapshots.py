"""A lexicon's accepted phrases, frozen."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from cuebook.corpus.fingerprints import Fingerprint
from cuebook.corpus.labels.schemes import Scheme
from cuebook.corpus.text import unspaced
from cuebook.corpus.text.tokens import RULES_VERSION, UNSPLIT_RULES
from cuebook.lexicon.entries import Entry
from cuebook.lexicon.origins import count_unknown
from cuebook.lexicon.phrases import Phrase, QualityMeaning, WordClasses

if TYPE_CHECKING:
    from cuebook.lexicon.matching.matcher import Matcher

_BY_CONTENT = -1


@dataclass(frozen=True)
class Snapshot:
    """A frozen version of a lexicon: its accepted phrases, word classes and scheme.

    `seen` holds the fingerprint of every document that fed the phrases. `number` is 0 outside a
    store. `rules` is the version of the tokenising rules under which it was made and is matched.
    By default it is the oldest that reads its phrases as today's rules do.

    `entries` groups and names the phrases, most useful first; a phrase in none is an entry of its
    own. `rejected` holds the phrases that people had rejected. The hash covers neither.
    """

    lexicon: str
    number: int
    phrases: tuple[Phrase, ...]
    word_classes: WordClasses
    scheme: Scheme
    language: str = "en"
    quality_meaning: QualityMeaning = "gold"
    seen: tuple[Fingerprint, ...] = ()
    rules: int = _BY_CONTENT
    entries: tuple[Entry, ...] = ()
    rejected: tuple[Phrase, ...] = ()

    def __post_init__(self) -> None:
        if self.rules == _BY_CONTENT:
            object.__setattr__(self, "rules", RULES_VERSION if self.is_unspaced else UNSPLIT_RULES)

    @property
    def is_unspaced(self) -> bool:
        """Whether its language, or any of its phrases or word classes, is in an unspaced script."""
        texts = chain((phrase.pattern for phrase in self.phrases), *self.word_classes.values())
        return self.language in unspaced.LANGUAGES or any(map(unspaced.has_unspaced, texts))

    @property
    def ref(self) -> str:
        """The name by which commands know it, such as `papers@3`."""
        return f"{self.lexicon}@{self.number}"

    @property
    def unknown_origin(self) -> int:
        """How many phrases a plain table added or changed, so that what fed them is not known."""
        return count_unknown(self.phrases, self.seen)

    @cached_property
    def hash(self) -> str:
        """SHA-256 of the content, whatever its order, names, notes and provenance."""
        content = {
            "phrases": sorted((p.pattern, p.quality, p.class_) for p in self.phrases),
            "word_classes": {name: sorted(words) for name, words in self.word_classes.items()},
            "roles": self.scheme.roles,
            "pairs": self.scheme.pairs,
            "language": self.language,
            "rules": self.rules,
        }
        text = json.dumps(content, sort_keys=True, separators=(",", ":"))
        return hashlib.sha256(text.encode()).hexdigest()

    @cached_property
    def matcher(self) -> "Matcher":
        """Matches `phrases`, which it refers to by index."""
        # It brings in SciPy, which takes longer to import than an edit takes to make.
        from cuebook.lexicon.matching.matcher import Matcher

        patterns = [phrase.pattern for phrase in self.phrases]
        return Matcher(patterns, self.word_classes, self.language, rules=self.rules)
