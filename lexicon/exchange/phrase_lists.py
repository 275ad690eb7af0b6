"""Reading a file of phrases: a table, a list without a header, or another tool's dictionary."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from cuebook.corpus.errors import InputError
from cuebook.corpus.io.delimited import delimited_lines
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.io.tables import (
    Content,
    MissingColumnError,
    Row,
    Table,
    find_table,
    read_content,
)
from cuebook.corpus.io.workbooks import Line, Workbook
from cuebook.corpus.labels.schemes import label_key
from cuebook.lexicon.exchange import dictionaries
from cuebook.lexicon.exchange.phrase_tables import COLUMNS, FORMULA_ERROR

# The headers of concordancers and word lists. They are common words, so each needs a second
# column beside it to count as a header.
_OTHER_COLUMNS = {
    **COLUMNS,
    "pattern": (
        *("DicTerm", "item", "n-gram", "cluster", "collocation", "expression"),
        *("term", "keyword", "word", "type", "feature"),
    ),
    "class": (*COLUMNS["class"], "category", "label", "sentiment"),
}
_MOST_TITLE_ROWS = 5
_COMMENT = re.compile(r"\s*(?:[#%;]|//)")
# A list that was pasted from a web page or a chat often has the fence of a Markdown code block.
_FENCE = re.compile(r"(?:`{3,}|~{3,})\s*[\w+-]*")
_NUMBER = re.compile(r"[-+−]?[\d.,]+%?")
# A * straight after a word, and before no other.
_WILDCARD = re.compile(r"(?:(?<=\w)|(?<=\w-))\*(?![\w*\\~@(\[])")


@dataclass(frozen=True)
class PhraseList:
    """The rows of a file. With `has_categories`, its classes may be the file's own invention."""

    table: Table
    has_categories: bool = False


def read_phrase_list(
    path: Path,
    repairs: Repairs,
    *,
    needs_quality: bool = True,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> PhraseList:
    """The cells of a file of phrases, with the wildcards of other tools turned into prefixes.

    `columns` gives the header of the `pattern`, `quality` or `class` column, or else its number
    from 1 in a file without a header.
    """
    content = read_content(path, repairs, encoding)
    found = None if columns else _dictionary(content, path, repairs)
    found = found or _list(content, path, repairs, columns or {})
    table = found.table
    if table.rows and needs_quality and "quality" not in table.columns:
        if not table.headers:
            raise MissingColumnError(f"{path}: the list has no qualities; give --quality")
        raise MissingColumnError(
            f"{path}: no column is headed 'quality' or 'quality score' "
            f"(found {', '.join(repr(h[:30]) for h in table.headers[:12])}); "
            "name it with --quality-column, or give --quality for all new phrases"
        )
    return found


def _dictionary(content: Content, path: Path, repairs: Repairs) -> PhraseList | None:
    suffix = path.suffix.lower()
    if isinstance(content, str) and suffix in (".yml", ".yaml"):
        return PhraseList(dictionaries.read_quanteda(content, path, repairs), has_categories=True)
    if isinstance(content, str) and (suffix == ".dic" or dictionaries.is_liwc(content)):
        return PhraseList(dictionaries.read_liwc(content, path, repairs), has_categories=True)
    return None


def _list(content: Content, path: Path, repairs: Repairs, named: Mapping[str, str]) -> PhraseList:
    numbers = {
        column: int(name) for column, name in named.items() if re.fullmatch(r"\d{1,4}", name)
    }
    if numbers and (len(numbers) < len(named) or 0 in numbers.values()):
        raise InputError("give every column by its header, or every one by its number from 1")
    try:
        if numbers:
            raise MissingColumnError(f"{path}: the columns of JSON have names, not numbers")
        table = _headed_table(content, path, repairs, named)
    except MissingColumnError as error:
        lines = None if named and not numbers else _lines(content, path, repairs)
        if lines is None:
            raise
        if not numbers and _may_have_header(lines, path):
            raise MissingColumnError(
                f"{error}; name the column with --phrase-column, "
                "or give --phrase-column 1 if the file has no header"
            ) from None
        table = _headerless_table(lines, path, repairs, numbers)
        return PhraseList(_with_prefixes(table, repairs), has_categories=True)
    if label_key(table.columns.get("pattern", "")) == "dicterm":
        return PhraseList(dictionaries.read_liwc_table(table, path, repairs), has_categories=True)
    _refuse_other_exports(table, path)
    used = {label_key(header) for header in table.columns.values()}
    for header in table.headers:
        if header and label_key(header) not in used:
            repairs.note("column ignored", f"{path}, column {header[:60]!r}")
    header = label_key(table.columns.get("class", "class"))
    has_categories = "class" in named or header not in map(label_key, COLUMNS["class"])
    return PhraseList(_with_prefixes(_without_comments(table, repairs), repairs), has_categories)


def _headed_table(
    content: Content, path: Path, repairs: Repairs, named: Mapping[str, str]
) -> Table:
    def attempt(cells: Content, usual: Mapping[str, Sequence[str]]) -> tuple[Table, Repairs]:
        # Named columns come first, so that they get their header before a usual spelling does.
        columns = {column: (name,) for column, name in named.items()}
        wanted = {**columns, **{c: names for c, names in usual.items() if c not in named}}
        required, noted = list(dict.fromkeys(["pattern", *named])), Repairs()
        return find_table(cells, path, wanted, required, repairs=noted, keep_faulty=True), noted

    try:
        table, noted = attempt(content, COLUMNS)
        # A comment such as "# Phrases" is no header.
        if len(table.columns) == 1 and _COMMENT.match(table.columns["pattern"]):
            raise MissingColumnError(f"{path}: no column is headed 'pattern' or 'phrase'")
    except MissingColumnError:
        with suppress(MissingColumnError):
            table, noted = attempt(content, _OTHER_COLUMNS)
            # Far down a list without a header, "word" is more likely one of its phrases.
            is_near_top = noted.counts["row above the header skipped"] <= _MOST_TITLE_ROWS
            headers = list(filter(None, table.headers))
            is_wide = len(headers) > 1 and not any(map(_NUMBER.fullmatch, headers))
            if is_wide and is_near_top and not _COMMENT.match(headers[0]):
                repairs.add(noted)
                return table
        raise
    repairs.add(noted)
    return table


def _refuse_other_exports(table: Table, path: Path) -> None:
    if {"checksum", "rules"} <= set(table.headers):
        raise InputError(f"{path}: this is a snapshot bundle; use `cuebook snapshot import`")
    if {"decision", "ref"} <= set(map(label_key, table.headers)):
        raise InputError(
            f"{path}: this is a review sheet, whose decisions would be lost; "
            "use `cuebook review LEXICON --import FILE`"
        )
    if table.rows and table.rows[0]["pattern"].startswith('[{"'):
        raise InputError(f"{path}: spaCy patterns cannot be imported; use a table or a bundle")


def _lines(content: Content, path: Path, repairs: Repairs) -> list[Line] | None:
    """The cells of a file without its comments, or None for JSON. Only CSV splits at commas."""
    if isinstance(content, list):
        return None
    if isinstance(content, Workbook):
        titles = [t for t, rows in content.sheets.items() if rows and t not in content.hidden]
        for other in titles[1:]:
            repairs.note("other sheet skipped", f"{path}, sheet {other}")
        lines = content.sheets[titles[0]] if titles else []
    else:
        texts = list(dictionaries.numbered_lines(content))
        signs = "\t;," if path.suffix.lower() == ".csv" else "\t"
        uses = {sign: sum(sign in text.strip() for _, text in texts) for sign in signs}
        if uses["\t"] or len(signs) > 1:
            lines = delimited_lines(content, max(signs, key=uses.__getitem__), path)
        else:
            lines = [(number, [text.strip()]) for number, text in texts]
    kept = []
    for number, cells in lines:
        first = next(filter(None, cells), "")
        if _COMMENT.match(first) and not FORMULA_ERROR.fullmatch(first):
            repairs.note("comment line skipped", f"{path}, line {number}")
        elif _FENCE.fullmatch(first):
            repairs.note("Markdown fence skipped", f"{path}, line {number}")
        elif first:
            kept.append((number, cells))
    return kept


def _may_have_header(lines: Sequence[Line], path: Path) -> bool:
    """Whether the first row could be a header that was not recognised.

    It is none if it has a number, or a category that later rows have. It is one if it has a word
    above numbers. Failing both, a spreadsheet is taken to have one, and a text file to have none.
    """
    first, *others = [cells for _, cells in lines] or [[]]
    columns = [
        (top, [cells[at] for cells in others if any(cells[at : at + 1])])
        for at, top in enumerate(first)
        if at and top
    ]
    if any(_NUMBER.fullmatch(top) or top in below for top, below in columns):
        return False
    if any(below and all(map(_NUMBER.fullmatch, below)) for _, below in columns):
        return True
    return path.suffix.lower() not in (".txt", ".lst", ".list", "")


def _headerless_table(
    lines: Sequence[Line], path: Path, repairs: Repairs, numbers: Mapping[str, int]
) -> Table:
    """Unless told otherwise, the first column has phrases, and the next one of words categories."""
    filled: dict[int, list[str]] = {}
    for _, cells in lines:
        for number, cell in enumerate(cells, 1):
            if cell:
                filled.setdefault(number, []).append(cell)
    if lacking := [number for number in numbers.values() if number not in filled]:
        raise MissingColumnError(f"{path}: there is nothing in column {lacking[0]}")
    chosen = {"pattern": 1, **numbers}
    for number in sorted(filled.keys() - set(chosen.values())):
        if "class" in chosen or all(map(_NUMBER.fullmatch, filled[number])):
            repairs.note("column ignored", f"{path}, column {number}")
        else:
            chosen["class"] = number
    rows = (
        Row(n, f"{path}, line {n}", {c: "".join(cells[at - 1 : at]) for c, at in chosen.items()})
        for n, cells in lines
    )
    table = Table(dict.fromkeys(chosen, ""), tuple(rows))
    for row in table.rows:
        repairs.note("row without a category", row.place, "class" in chosen and not row["class"])
    return table


def _without_comments(table: Table, repairs: Repairs) -> Table:
    """In a table only # begins a comment. A row with a quality is never a comment or a fence."""
    rows = []
    for row in table.rows:
        first = row.source[0] if isinstance(row.source, list) and row.source else ""
        is_graded = _NUMBER.fullmatch(row["quality"]) or row["check"]
        if first.startswith("#") and not is_graded and not FORMULA_ERROR.fullmatch(first):
            repairs.note("comment line skipped", row.place)
        elif _FENCE.fullmatch(first) and not is_graded:
            repairs.note("Markdown fence skipped", row.place)
        else:
            rows.append(row)
    return replace(table, rows=tuple(rows))


def _with_prefixes(table: Table, repairs: Repairs) -> Table:
    """`stem*` as `stem~`, except in a row that Cuebook exported, where it is a word and a gap."""
    rows = []
    for row in table.rows:
        if not row["check"] and _WILDCARD.search(row["pattern"]):
            repairs.note("wildcard stem* read as the prefix stem~", row.place)
            row = replace(row, cells={**row.cells, "pattern": _WILDCARD.sub("~", row["pattern"])})
        rows.append(row)
    return replace(table, rows=tuple(rows))
