"""A snapshot as one text file, with its hash and the fingerprints of the documents that fed it.

The file is JSON Lines: a header, the word classes, the phrases, the seen documents, and a checksum.
The snapshot's hash leaves out notes, provenance and seen documents; the checksum covers them too.
It is taken over values, not bytes, so a change of line ends or encoding does no harm.
"""

import gzip
import hashlib
import json
import re
from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, get_args

from cuebook.corpus.documents import Setter
from cuebook.corpus.errors import InputError
from cuebook.corpus.fingerprints import Fingerprint
from cuebook.corpus.io.files import decode, read_bytes, replacing
from cuebook.corpus.io.json_records import Shape, checked_fields, json_line
from cuebook.corpus.labels.scheme_files import checked_scheme
from cuebook.corpus.labels.schemes import Scheme
from cuebook.corpus.text.languages import check_language
from cuebook.lexicon.patterns import parse_pattern
from cuebook.lexicon.phrases import QUALITIES, Origin, Phrase, QualityMeaning, phrase_row
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.word_classes import check_word_class

FORMAT = "cuebook-bundle"
VERSION = 1
MAX_BUNDLE_BYTES = 256 * 2**20
MAX_LINE_CHARACTERS = 2**20
_MAX_SKETCH_BYTES = 4096

_HEADER: Shape = {
    "format": (str,),
    "version": (int,),
    "lexicon": (str,),
    "number": (int,),
    "hash": (str,),
    "language": (str,),
    "quality_meaning": (str,),
    "rules": (int,),
    "scheme": (dict,),
}
_WORD_CLASS: Shape = {"word_class": (str,), "members": (list,)}
# In the order of the fields of `Phrase`.
_PHRASE: Shape = {
    "pattern": (str,),
    "quality": (int,),
    **dict.fromkeys(("class", "status", "note", "origin"), (str,)),
    **dict.fromkeys(("quality_by", "class_by", "status_by"), (str,)),
}
_SEEN: Shape = dict.fromkeys(("seen", "name", "sketch"), (str,))
_CHOICES: dict[str, Sequence[object]] = {
    "quality": QUALITIES,
    "status": ("accepted",),
    "origin": get_args(Origin),
    "quality_meaning": get_args(QualityMeaning),
    **dict.fromkeys(("quality_by", "class_by", "status_by"), get_args(Setter)),
}
_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def write_bundle(snapshot: Snapshot, path: Path) -> None:
    """Replace `path` with the snapshot's bundle, gzipped if the name ends in `.gz`."""
    write_lines(bundle_lines(snapshot), path)


def bundle_lines(snapshot: Snapshot) -> list[str]:
    lines = with_checksum(list(_records(snapshot)))
    size = sum(len(line.encode()) + 1 for line in lines)
    if size > MAX_BUNDLE_BYTES or max(map(len, lines)) > MAX_LINE_CHARACTERS:
        raise InputError(
            f"{snapshot.ref} is too large for a bundle, which holds {MAX_BUNDLE_BYTES >> 20} MB "
            f"and {MAX_LINE_CHARACTERS:,} characters in a note or word class; copy the store"
        )
    return lines


def with_checksum(records: Sequence[dict[str, Any]]) -> list[str]:
    """A line for each record, and one for their checksum."""
    return [json_line(record) for record in (*records, {"checksum": checksum_of(records)})]


def checksum_of(records: Sequence[dict[str, Any]]) -> str:
    return hashlib.sha256("".join(map(_canonical, records)).encode()).hexdigest()


def write_lines(lines: Sequence[str], path: Path) -> None:
    data = "".join(f"{line}\n" for line in lines).encode()
    with replacing(path) as temporary:
        temporary.write_bytes(gzip.compress(data, mtime=0) if path.suffix == ".gz" else data)


def read_bundle(path: Path) -> Snapshot:
    """The snapshot in a bundle. One that was changed, cut short or is too new is refused."""
    return parse_bundle(numbered_lines(decode(read_bytes(path, MAX_BUNDLE_BYTES), path)), path)


def parse_bundle(lines: Iterator[tuple[int, str]], path: Path) -> Snapshot:
    """The bundle that takes up the rest of a file's `numbered_lines`."""
    number, line = next(lines, (1, ""))
    if FORMAT not in line[:MAX_LINE_CHARACTERS]:
        raise InputError(
            f"{path}: this is no snapshot bundle as `cuebook snapshot export` writes it; "
            "for a table of phrases use `cuebook phrase import`"
        )
    checksum, stated = hashlib.sha256(), None
    word_classes: dict[str, tuple[str, ...]] = {}
    phrases: dict[str, Phrase] = {}
    seen = []
    try:
        header = _header(_parsed(line))
        scheme = checked_scheme(header["scheme"])
        checksum.update(_canonical(header).encode())
        for number, line in lines:  # noqa: B007 (the message names the line)
            record = _parsed(line)
            if stated is not None:
                raise ValueError("text follows the checksum")
            if "checksum" in record:
                stated = _checked(record, {"checksum": (str,)})["checksum"]
                continue
            if "word_class" in record:
                word_classes[record["word_class"]] = _members(record)
            elif "seen" in record:
                seen.append(parse_seen(record))
            else:
                phrase = _phrase(record, scheme)
                if phrases.setdefault(phrase.pattern, phrase) is not phrase:
                    raise ValueError(f"{phrase.pattern!r} is listed twice")
            checksum.update(_canonical(record).encode())
    except _NewerError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, InputError, RecursionError) as error:
        cause = "the JSON is nested too deeply" if isinstance(error, RecursionError) else error
        raise _damaged(f"{path}, line {number}", cause) from None
    if stated is None:
        raise _damaged(path, "it is cut short before its checksum")
    snapshot = Snapshot(
        header["lexicon"],
        header["number"],
        tuple(phrases.values()),
        word_classes,
        scheme,
        header["language"],
        header["quality_meaning"],
        tuple(seen),
        header["rules"],
    )
    if snapshot.hash != header["hash"]:
        raise _damaged(path, "its content does not match its hash")
    if checksum.hexdigest() != stated:
        raise _damaged(path, "its content does not match its checksum")
    return snapshot


class _NewerError(Exception):
    """A bundle that is sound for all we know, in a format that came after this one."""


def _damaged(place: object, cause: object) -> InputError:
    return InputError(
        f"{place}: the bundle was damaged or changed after it was written ({cause}); "
        "export the snapshot again"
    )


def _records(snapshot: Snapshot) -> Iterator[dict[str, Any]]:
    yield {
        "format": FORMAT,
        "version": VERSION,
        "lexicon": snapshot.lexicon,
        "number": snapshot.number,
        "hash": snapshot.hash,
        "language": snapshot.language,
        "quality_meaning": snapshot.quality_meaning,
        "rules": snapshot.rules,
        "scheme": snapshot.scheme.to_json(),
    }
    for name, members in sorted(snapshot.word_classes.items()):
        yield {"word_class": name, "members": list(members)}
    for phrase in sorted(snapshot.phrases, key=lambda phrase: phrase.pattern):
        yield dict(zip(_PHRASE, phrase_row(phrase), strict=True))
    yield from seen_records(snapshot.seen)


def seen_records(seen: Sequence[Fingerprint]) -> Iterator[dict[str, Any]]:
    for digest, sketch, name in sorted({(f.digest, f.sketch, f.name) for f in seen}):
        yield {"seen": digest, "name": name, "sketch": b64encode(sketch).decode()}


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that hold anything, with their numbers."""
    number, counted = 1, 0
    for found in re.finditer(r"[^\s\x1a\ufeff][^\r\n]*", text):
        number += text.count("\n", counted, found.start())
        counted = found.start()
        yield number, found[0]


def _parsed(line: str) -> dict[str, Any]:
    if len(line) > MAX_LINE_CHARACTERS:
        raise ValueError(f"the line has more than {MAX_LINE_CHARACTERS:,} characters")
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON at column {error.colno}") from None
    if not isinstance(record, dict):
        raise ValueError("expected a JSON object")
    return record


def _checked(record: dict[str, Any], shape: Shape) -> dict[str, Any]:
    checked_fields(record, shape, *shape, least=-1 if "quality" in shape else 0)
    for key, value in record.items():
        if key in _CHOICES and value not in _CHOICES[key]:
            raise ValueError(f"{key!r} cannot be {json.dumps(value)[:60]}")
    return record


def _header(record: dict[str, Any]) -> dict[str, Any]:
    version = record.get("version")
    if type(version) is int and version > VERSION:
        raise _NewerError(
            f"this is version {version} of the bundle format, and this Cuebook reads version "
            f"{VERSION}; upgrade Cuebook"
        )
    _checked(record, _HEADER)
    if (record["format"], version) != (FORMAT, VERSION):
        raise ValueError("the header names no known format and version")
    if check_language(record["language"]) != record["language"]:
        raise ValueError(f"{record['language'][:60]!r} is no bare language code")
    return record


def _members(record: dict[str, Any]) -> tuple[str, ...]:
    name, members = (_checked(record, _WORD_CLASS)[key] for key in _WORD_CLASS)
    if not all(isinstance(member, str) for member in members):
        raise ValueError("the members of a word class must be text")
    if check_word_class(name, members)[0] != name:
        raise ValueError(f"{name[:60]!r} is not how a word class is named")
    return tuple(members)


def _phrase(record: dict[str, Any], scheme: Scheme) -> Phrase:
    _checked(record, _PHRASE)
    parse_pattern(record["pattern"])
    if record["class"] not in scheme.classes:
        raise ValueError(f"{record['class'][:60]!r} is no class of its scheme")
    return Phrase(*(record[key] for key in _PHRASE))


def parse_seen(record: dict[str, Any]) -> Fingerprint:
    sketch = b64decode(_checked(record, _SEEN)["sketch"], validate=True)
    whole = len(sketch) % 4 == 0 and len(sketch) <= _MAX_SKETCH_BYTES
    if not whole or not re.fullmatch("[0-9a-f]{64}", record["seen"]):
        raise ValueError("this is no document's fingerprint")
    return Fingerprint(record["seen"], sketch, record["name"])
