"""Early releases of Python 3.11, such as Debian 12's, mismatch a possessive repeat of a group.

They keep what a failed last round had read: `(?:ab?c)*+` matches all of "aca". With an atomic
group, `(?>ab?c)*+` means the same, and is right in every release.
"""

import importlib
import pkgutil
import re
from re import _parser

import pytest

from cuebook.corpus.lazy import _LazyRegex


def has_unsafe_repeat(node):
    if not isinstance(node, tuple | list | _parser.SubPattern):
        return False
    if isinstance(node, tuple) and node[0] is _parser.POSSESSIVE_REPEAT:
        body = node[1][2]
        is_atomic = len(body) == 1 and body[0][0] is _parser.ATOMIC_GROUP
        if not is_atomic and not (len(body) == 1 and body.getwidth() == (1, 1)):
            return True
    return any(map(has_unsafe_repeat, node))


@pytest.mark.parametrize(
    ("pattern", "unsafe"), [("x|y(?:ab?c)*+", True), ("(?>ab?c)*+", False), ("[ab]++", False)]
)
def test_the_check_knows_the_form(pattern, unsafe):
    assert has_unsafe_repeat(_parser.parse(pattern)) == unsafe


@pytest.mark.parametrize("name", ["cuebook.corpus", "cuebook.lexicon", "cuebook.classifier"])
def test_a_group_that_is_repeated_possessively_is_atomic(name):
    modules = pkgutil.walk_packages(importlib.import_module(name).__path__, f"{name}.")
    patterns = {
        value
        for module in modules
        for value in vars(importlib.import_module(module.name)).values()
        if isinstance(value, re.Pattern | _LazyRegex)
    }
    assert patterns
    assert [p for p in patterns if has_unsafe_repeat(_parser.parse(p.pattern, p.flags))] == []
