"""Who does what: broad patterns of agents and actions, after Teufel and Moens (2002).

Each pools wordings that are too rare to be learnt one by one. They are English, and are fixed like
any other feature, so they use the default word classes and not a lexicon's.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from cuebook.classifier.features import Column, Features
from cuebook.classifier.layout import AFTER, ZONES
from cuebook.corpus.arrays import Floats, Ints
from cuebook.corpus.languages import ENGLISH
from cuebook.corpus.tokens import Tokens
from cuebook.lexicon.matcher import Matcher
from cuebook.lexicon.word_classes import default_word_classes

_REPORT = (
    "(@PRESENT|@PROPOSE|@SHOW|@ARGUE|@EXAMINE|@EVALUATE|@TRY|@FIND|@SUGGEST|@SOLVE|~provide|~give)"
)
_THIS_PAPER = "(this|the present|@OUR) (@PAPER|@WORK)"
_PATTERNS = {
    "authors": f"(@WE|{_THIS_PAPER})",
    "this paper": _THIS_PAPER,
    "authors report": f"(@WE|{_THIS_PAPER}) (*)? {_REPORT}",
    "our solution": "@OUR (*)? (@METHOD|@MODEL|@GOAL|@RESULT|@EXPERIMENT)",
    "report": _REPORT,
    "reported here": f"{_REPORT} (here|in this @PAPER)",
    "report something new": f"{_REPORT} (a|an|two|three)",
    "a solution": "(a|an) (*)? (@METHOD|@MODEL)",
    "the solution": "(the|this|these) (*)? (@METHOD|@MODEL)",
    "fault": "(@NOT|no|little|few|@FAIL|@HARD|@PROBLEM)",
    "merit": "(@GOOD|@IMPROVE|@ADVANTAGE|@SOLVE|@ALLOW|@NEW)",
    "refers back": "^ (it|this|these|they|such|that)",
}
_SELF_REFERENCE = {"agents:authors": 0.5, "agents:authors report": 1.0, "agents:this paper": 2.0}


def agent_columns(tokens: Tokens, zone: Ints, language: str) -> Iterator[Column]:
    if language != ENGLISH:
        return
    for name, found in zip(_PATTERNS, _matcher().matrix(tokens).toarray().T > 0, strict=True):
        yield f"agents:{name}", found
        for index, place in enumerate(ZONES[:AFTER]):
            yield f"agents:in {place}, {name}", found & (zone == index)


def self_reference(structure: Features) -> Floats:
    """How plainly each sentence speaks of its own document, from 0 to 3.5."""
    weights = np.array([_SELF_REFERENCE.get(name, 0.0) for name in structure.names])
    return np.asarray(structure.matrix @ weights)


@cache
def _matcher() -> Matcher:
    return Matcher(list(_PATTERNS.values()), default_word_classes(ENGLISH))
