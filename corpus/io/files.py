"""Reading files however they were saved, and replacing them whole or not at all."""

import codecs
import gzip
import os
import shutil
import sys
import unicodedata
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from cuebook.corpus.errors import InputError
from cuebook.corpus.io.repairs import Repairs

MAX_FILE_BYTES = 512 * 2**20
MAX_LINES = 10_000_000
STDIN = Path("-")

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def file_stem(path: Path) -> str:
    """The file's name without its extension and any `.gz` after that."""
    return Path(path.name.removesuffix(".gz")).stem


def has_suffix(path: Path, *suffixes: str) -> bool:
    """Whether the file's name ends in one of these, in any case and gzipped or not."""
    return path.name.lower().removesuffix(".gz").endswith(suffixes)


def is_pipe(path: Path) -> bool:
    """Whether what is read from `path` is gone, as with `-` and a shell's `<(command)`."""
    try:
        return path == STDIN or path.is_fifo() or path.is_char_device()
    except OSError:
        return False  # Opening it says what is wrong.


def check_rereadable(path: Path, content: str) -> None:
    if is_pipe(path):
        raise InputError(f"{path}: {content} cannot be read from a pipe; save it as a file")


@contextmanager
def open_binary(path: Path) -> Iterator[BinaryIO]:
    """A stream of the file's bytes, unpacked if they are gzipped, or standard input for `-`."""
    if path == STDIN:
        yield sys.stdin.buffer
        return
    try:
        with path.open("rb") as raw:
            if raw.peek(2)[:2] == b"\x1f\x8b":
                with gzip.open(raw) as unpacked:
                    yield cast(BinaryIO, unpacked)
            else:
                yield raw
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: the gzip data is damaged or cut short ({error})") from None
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError, PermissionError) as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None


def read_bytes(path: Path, limit: int | None = None) -> bytes:
    """The whole file, or standard input for `-`. `limit` is in bytes, once unpacked."""
    limit = limit or MAX_FILE_BYTES
    # A file is measured first, so that refusing it costs no memory. A pipe can be read only once.
    if not is_pipe(path):
        for _ in _pieces(path, limit):
            pass
    return b"".join(_pieces(path, limit))


def _pieces(path: Path, limit: int) -> Iterator[bytes]:
    size = 0
    with open_binary(path) as stream:
        while piece := stream.read(2**20):
            size += len(piece)
            if size > limit:
                raise InputError(f"{path}: holds more than {limit >> 20} MB; split it")
            yield piece


def read_text(path: Path, repairs: Repairs | None = None, encoding: str | None = None) -> str:
    """The file's text, with its line ends as they are and without a byte-order mark."""
    return decode(read_bytes(path), path, repairs, encoding)


def decode(
    data: bytes, place: object, repairs: Repairs | None = None, encoding: str | None = None
) -> str:
    """Decode as `encoding`, else as UTF-8, UTF-16 or UTF-32, else as Windows-1252."""
    encoding = encoding or unicode_encoding(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        # Excel's "CSV (Macintosh)" gives itself away by ending lines with a bare CR.
        page = "Mac Roman" if b"\r" in data and b"\n" not in data else "Windows-1252"
        text = "" if encoding else _decode_western(data, page)
        if not text:
            line = data.count(b"\n", 0, error.start) + 1
            raise InputError(
                f"{place}, line {line}: this is not {encoding or 'UTF-8 or Windows-1252'} text; "
                "save the file as UTF-8"
            ) from None
        if repairs is not None:
            repairs.note(f"text that is not UTF-8 read as {page}", place)
    except (LookupError, UnicodeError):
        raise InputError(
            f"{place}: {encoding!r} is no known encoding; try utf-8 or cp1252"
        ) from None
    if "\0" in text:
        raise InputError(f"{place}: this is a binary file, not text")
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise InputError(f"{place}: has more than {MAX_LINES:,} lines; split it")
    return text.lstrip("\ufeff")


def unicode_encoding(data: bytes) -> str | None:
    """The encoding that a byte-order mark, or the zero bytes of UTF-16, give away."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[0:400:2].count(0), data[1:400:2].count(0)
    if max(even, odd) * 16 > len(data[:400]) and min(even, odd) * 8 < max(even, odd):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _decode_western(data: bytes, page: str) -> str:
    """The text in this code page, or nothing if that would garble it.

    Stray bytes in what is otherwise UTF-8 are read one by one. Words made wholly of accented
    letters betray the code page of another script.
    """
    text = data.decode("utf-8", "surrogateescape")
    try:
        strays = {0xDC00 + byte: bytes([byte]) for byte in range(128, 256)}
        table = {code: byte.decode(page) for code, byte in strays.items() if chr(code) in text}
    except UnicodeDecodeError:
        return ""
    text = text.translate(table)
    letters = [c for c in text[:100_000] if unicodedata.category(c)[0] == "L"]
    return "" if 2 * sum(not c.isascii() for c in letters) > len(letters) + 4 else text


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path that takes the place of `path` once the block has ended well."""
    target = path.resolve()
    if target.is_dir() or not target.parent.is_dir():
        cause = "it is a folder" if target.is_dir() else "its folder does not exist"
        raise InputError(f"{path}: cannot be written: {cause}")
    temporary = target.with_name(f".{uuid.uuid4().hex}{target.suffix}")
    try:
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        cause = error.strerror or str(error)
        raise InputError(f"{path}: cannot be written, and is unchanged: {cause}") from None
    finally:
        if temporary.exists():
            temporary.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(text.encode())
