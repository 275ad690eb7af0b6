"""The records of a JSON array or of JSON Lines: reading, checking and writing them."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cuebook.corpus.errors import InputError
from cuebook.corpus.io.files import read_text
from cuebook.corpus.io.repairs import Repairs

_BETWEEN = re.compile(r"[\s,\ufeff\x1a\x1e]*")
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]|\\u0000")
_NO_CHARACTER = re.compile("[\ud800-\udfff]|(?<!\\\\)\\\\u0000")
# Some tools end a line at these characters, terminals obey others, and UTF-8 holds no surrogate.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# The keys that a record may have, each with the types of its value.
Shape = dict[str, tuple[type, ...]]


def json_line(value: object) -> str:
    """`value` as JSON that every tool takes for one line."""
    return _UNSAFE.sub(lambda c: f"\\u{ord(c[0]):04x}", json.dumps(value, ensure_ascii=False))


def checked_fields(record: Any, shape: Shape, *required: str, least: int = 0) -> dict[str, Any]:
    """`record`, if it has this shape and no whole number below `least`; else `ValueError`."""
    if not isinstance(record, dict) or not all(key in record for key in required):
        raise ValueError(f"expected an object with {' and '.join(map(repr, required))}")
    for key, value in record.items():
        if key not in shape:
            raise ValueError(f"{key[:60]!r} is no known key here; use {', '.join(shape)}")
        if type(value) not in shape[key] or (type(value) is int and not least <= value < 2**31):
            raise ValueError(f"{key!r} cannot be {json.dumps(value)[:60]}")
    return record


def read_records(
    path: Path, repairs: Repairs | None = None, encoding: str | None = None
) -> Iterator[tuple[int, Any]]:
    return parse_records(read_text(path, repairs, encoding), path, repairs)


def parse_records(
    text: str, place: object, repairs: Repairs | None = None
) -> Iterator[tuple[int, Any]]:
    """The items of an array, or else each of the values that follow one another."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_without_repeats)
    start, line, counted = _skip(text, 0), 1, 0
    in_array = text.startswith("[", start)
    start = _skip(text, start + in_array)
    while start < len(text):
        line, counted = line + text.count("\n", counted, start), start
        if in_array and text[start] == "]":
            if _skip(text, start + 1) < len(text):
                raise InputError(f"{place}, line {line}: text follows the end of the JSON array")
            return
        try:
            value, end = decoder.raw_decode(text, start)
            if _SURROGATE_ESCAPE.search(text, start, end):
                mended, count = _NO_CHARACTER.subn("\ufffd", json.dumps(value, ensure_ascii=False))
                value = json.loads(mended)
                if repairs is not None:
                    repairs.note("broken character replaced", f"{place}, line {line}", count)
        except json.JSONDecodeError as error:
            raise InputError(
                f"{place}, line {error.lineno}, column {error.colno}: not valid JSON: {error.msg}"
            ) from None
        except RecursionError:
            raise InputError(f"{place}, line {line}: the JSON is nested too deeply") from None
        except ValueError as error:
            raise InputError(f"{place}, line {line}: {error}") from None
        yield line, value
        start = _skip(text, end)
    if in_array:
        raise InputError(f"{place}: the JSON array is never closed; is the file cut short?")


def _skip(text: str, start: int) -> int:
    between = _BETWEEN.match(text, start)
    return between.end() if between else start


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        for key, value in pairs:
            if value is not record[key] and value != record[key]:
                raise ValueError(f"the key {key!r} has two different values; keep one")
    return record
