"""What every reader is given, and how it announces itself."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from cuebook.corpus.documents import Document
from cuebook.corpus.io.repairs import Repairs


@dataclass(frozen=True)
class ReadOptions:
    """Options for reading files.

    `labels` names an annotation layer. The columns apply to files with a row per sentence.
    """

    language: str = "en"
    labels: str | None = None
    encoding: str | None = None
    document_column: str | None = None
    text_column: str | None = None
    label_column: str | None = None
    section_column: str | None = None
    gold_column: str | None = None


@dataclass(frozen=True)
class Format:
    """A file format and its reader.

    `detect` sees the path and the decoded start of the file. `read` gives roles as written.
    """

    name: str
    detect: Callable[[Path, str], bool]
    read: Callable[[Path, ReadOptions, Repairs], Iterable[Document]]
