"""Reading the dictionaries of LIWC and quanteda: words and wildcards, listed under categories."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from cuebook.corpus.errors import InputError
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.io.tables import Row, Table
from cuebook.corpus.labels.scheme_files import MAX_ROLES
from cuebook.lexicon.patterns import PatternError, escape, pattern_key

MAX_DICTIONARY_CHARACTERS = 2**24
MAX_YAML_DEPTH = 20
# Between the categories of one phrase, in its `class` cell.
CATEGORY_SEPARATOR = "\n"

_LIWC_START = re.compile(r"(?:\s*(?:#|//)[^\r\n]*[\r\n])*\s*%[ \t,;]*[\r\n]\s*\d+[ \t]+\S")
_LIWC_CATEGORY = re.compile(r"(?P<indent>\s*)(?P<number>\d{1,9})\s+(?P<name>\S.*)")
# What LIWC 2007 and 2015 write for a category that depends on the words around.
_LIWC_CONTEXT = re.compile(r"<\w+>|\(\w[\w ]*\)")
_QUALITY_KEY = re.compile(r"quality (-1|[0-3])")


class _Term(NamedTuple):
    line: int
    text: str
    categories: tuple[str, ...]
    quality: str = ""
    fault: str = ""


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that hold anything, numbered from 1."""
    lines = (line.strip("\ufeff\x1a") for line in re.split(r"\r*\n|\r", text))
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def is_liwc(text: str) -> bool:
    return _LIWC_START.match(text[:10_000]) is not None


def read_liwc(text: str, path: Path, repairs: Repairs) -> Table:
    """A `.dic` file: numbered categories between two lines of `%`, then words with their numbers.

    An indented category lies within the one above it, and a word keeps only its innermost ones.
    """
    _check_size(text, path)
    lines = list(numbered_lines(text))
    marks = [at for at, (_, line) in enumerate(lines) if line.strip(" \t,;") == "%"]
    if len(marks) < 2:
        raise InputError(f"{path}: a LIWC dictionary lists its categories between two lines of %")
    names, outer = _liwc_categories(lines[marks[0] + 1 : marks[1]], path)
    terms = []
    for number, line in lines[marks[1] + 1 :]:
        word, numbers = _liwc_cells(line)
        if not numbers and word.startswith(("#", "//")):
            repairs.note("comment line skipped", f"{path}, line {number}")
            continue
        fault = ""
        if _LIWC_CONTEXT.search(line):
            fault = "LIWC's rules about neighbouring words are not read; write a pattern instead"
        elif unknown := [each for each in numbers if each not in names]:
            fault = f"the category {unknown[0]} is not listed at the top of the file"
        elif not numbers:
            fault = f"{word[:60]!r} has no category number after it"
        around = set[int]().union(*(outer.get(each, ()) for each in numbers))
        inner = tuple(names[each] for each in numbers if each in names and each not in around)
        terms.append(_Term(number, word, inner, fault=fault))
    return _table(terms, path, repairs, wildcards="*")


def read_liwc_table(table: Table, path: Path, repairs: Repairs) -> Table:
    """LIWC-22's `.dicx`: a column of terms, and for each category a column of marks."""
    terms = []
    for row, item in zip(table.rows, table.items(), strict=True):
        marked = (name for name, cell in item.record.items() if name and cell)
        categories = tuple(name for name in marked if name != table.columns["pattern"])
        terms.append(_Term(row.line, row["pattern"], categories, fault=row.fault))
    return _table(terms, path, repairs, wildcards="*")


def read_quanteda(text: str, path: Path, repairs: Repairs) -> Table:
    """A YAML dictionary. Nested keys make one category, `outer.inner`, as they do in quanteda."""
    import yaml

    _check_size(text, path)
    try:
        # Events leave every value as text, so that "no" stays a word, and build no objects.
        terms = list(_yaml_terms(yaml.parse(text, yaml.BaseLoader), path))
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(
            f"{path}{line}: not valid YAML ({error.problem}); "
            "indent with spaces, and put a value that begins with * in quotes"
        ) from None
    except (yaml.YAMLError, ValueError, OverflowError):
        raise InputError(f"{path}: not valid YAML, for it holds a forbidden character") from None
    return _table(terms, path, repairs, wildcards="*?")


def _check_size(text: str, path: Path) -> None:
    if len(text) > MAX_DICTIONARY_CHARACTERS:
        raise InputError(
            f"{path}: a dictionary may have {MAX_DICTIONARY_CHARACTERS:,} characters; split it"
        )


def _liwc_categories(
    lines: Iterable[tuple[int, str]], path: Path
) -> tuple[dict[int, str], dict[int, set[int]]]:
    """Each category's name, and the categories that it lies within."""
    names, outer = dict[int, str](), dict[int, set[int]]()
    open_categories: list[tuple[int, int]] = []
    for line_number, line in lines:
        found = _LIWC_CATEGORY.fullmatch(line.rstrip())
        if not found or int(found["number"]) in names:
            raise InputError(
                f"{path}, line {line_number}: expected a new number and the name of a category"
            )
        number, indent = int(found["number"]), len(found["indent"])
        open_categories = [each for each in open_categories if each[0] < indent]
        # LIWC 2015 adds a description: "posemo (Positive Emotions)".
        names[number] = " ".join(found["name"].split()).partition(" (")[0]
        outer[number] = {other for _, other in open_categories}
        open_categories.append((indent, number))
    return names, outer


def _liwc_cells(line: str) -> tuple[str, list[int]]:
    """A word and its category numbers. Files edited by hand have spaces in place of tabs."""
    word, _, rest = line.strip().partition("\t")
    parts = [word, *rest.split()] if rest else word.split()
    numbers = list[int]()
    while len(parts) > 1 and parts[-1].isdecimal() and len(parts[-1]) < 10:
        numbers.append(int(parts.pop()))
    return " ".join(parts), numbers[::-1]


def _yaml_terms(events: Iterable[object], path: Path) -> Iterator[_Term]:
    import yaml

    # For each open list None, and for each open mapping its current key in a list, once read.
    nesting: list[list[str] | None] = []
    for event in events:
        if not isinstance(event, yaml.NodeEvent | yaml.CollectionEndEvent):
            continue
        line = event.start_mark.line + 1 if event.start_mark else 0
        if isinstance(event, yaml.AliasEvent):
            raise InputError(
                f"{path}, line {line}: YAML aliases are not read; "
                "put a value that begins with * in quotes"
            )
        if isinstance(event, yaml.CollectionStartEvent):
            if len(nesting) >= MAX_YAML_DEPTH or nesting[-1:] == [[]]:
                raise InputError(
                    f"{path}, line {line}: a dictionary has plain names as keys, "
                    f"nested at most {MAX_YAML_DEPTH} deep"
                )
            nesting.append([] if isinstance(event, yaml.MappingStartEvent) else None)
            continue
        if isinstance(event, yaml.ScalarEvent):
            if nesting[-1:] == [[]]:
                nesting[-1] = [" ".join(event.value.split())]
                continue
            if event.value.strip() and (event.style or event.value != "~"):
                yield _yaml_term(line, event.value, [key[0] for key in nesting if key])
        else:
            nesting.pop()
        if nesting and nesting[-1]:
            nesting[-1] = []


def _yaml_term(line: int, text: str, keys: list[str]) -> _Term:
    """Cuebook's own export has the quality as its innermost key."""
    graded = _QUALITY_KEY.fullmatch(keys[-1]) if keys else None
    category = ".".join(keys[:-1] if graded else keys)
    return _Term(line, text, (category,) if category else (), graded[1] if graded else "")


def _table(terms: Iterable[_Term], path: Path, repairs: Repairs, *, wildcards: str) -> Table:
    """A row for each distinct phrase, with all the categories that list it."""
    found: dict[object, _Term] = {}
    for term in terms:
        try:
            if not term.fault:
                term = term._replace(text=_as_pattern(term.text, wildcards))
            key: object = len(found) if term.fault else pattern_key(term.text)
        except PatternError as error:
            key, term = len(found), term._replace(fault=str(error))
        if held := found.get(key):
            if set(term.categories) <= set(held.categories):
                repairs.note("repeated phrase skipped", f"{path}, line {term.line}")
            categories = tuple(dict.fromkeys(held.categories + term.categories))
            if len(categories) > MAX_ROLES:
                raise InputError(
                    f"{path}, line {term.line}: a phrase is in over {MAX_ROLES} categories; "
                    "check that this is a dictionary"
                )
            term = held._replace(categories=categories)
        elif not term.fault and "*" in term.text.split():
            repairs.note("* for one word read as a gap of up to three", f"{path}, line {term.line}")
        found[key] = term
    rows = tuple(
        Row(
            term.line,
            f"{path}, line {term.line}",
            {
                "pattern": term.text,
                "class": CATEGORY_SEPARATOR.join(dict.fromkeys(term.categories)),
                "quality": term.quality,
            },
            fault=term.fault,
        )
        for term in found.values()
    )
    graded = {"quality": ""} if any(term.quality for term in found.values()) else {}
    return Table({"pattern": "", "class": "", **graded}, rows)


def _as_pattern(text: str, wildcards: str) -> str:
    """The pattern for a dictionary's value, in which only `wildcards` are special."""
    words = []
    for word in text.split():
        stem = word.rstrip("*")
        if not stem:
            words.append("*")
        elif any(sign in stem for sign in wildcards) and stem != "?":
            raise PatternError(
                f"{word[:60]!r} has a wildcard that is not a * at the end of a word; "
                "list the words that it stands for"
            )
        else:
            words.append(escape(stem) + "~" * (stem != word))
    return " ".join(words)
