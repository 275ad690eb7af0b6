"""The formats in which unlabelled papers come, in the order in which they are detected."""

from pathlib import Path

from cuebook.corpus.documents import Document, Sentence
from cuebook.corpus.files import read_text
from cuebook.corpus.readers.formats import Format, ReadOptions
from cuebook.corpus.repairs import Repairs
from cuebook.corpus.sentences import split_sentences


def _read_text(path: Path, options: ReadOptions, repairs: Repairs) -> list[Document]:
    text = read_text(path, repairs, options.encoding)
    spans = split_sentences(text, options.language)
    return [Document(path.stem, tuple(Sentence(" ".join(text[a:b].split())) for a, b in spans))]


PAPER_FORMATS: tuple[Format, ...] = (Format("text", lambda path, start: True, _read_text),)
