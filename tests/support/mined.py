"""Mined patterns and their counts, written by hand."""

import numpy as np

from cuebook.acquisition.mining.alphabet import Symbol
from cuebook.lexicon.matching.tally import Tally

_FUNCTION_WORDS = ("the", "a", "in", "that")


def steps(pattern):
    """Each word is its own concept, and `@BROAD` is a broad class."""
    return [
        None if text == "*" else Symbol(text, text not in _FUNCTION_WORDS, text, broad_class)
        for text in pattern.split()
        for broad_class in [text if text == "@BROAD" else ""]
    ]


def tally_of(*rows):
    """Each row is sentences, documents and gold. No sentence has a role of the default scheme."""
    return Tally(*np.array(rows).T, np.zeros((len(rows), 7), np.int64))
