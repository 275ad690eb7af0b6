"""A paper with what a model makes of each of its sentences."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np

from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.features.structure import Structure
from cuebook.classifier.input_caveats import overlong_sentences
from cuebook.classifier.model import Model
from cuebook.classifier.starter import starter_model
from cuebook.classifier.summaries.supporting_phrases import phrase_support, supporting_phrases
from cuebook.corpus.arrays import Floats
from cuebook.corpus.documents import Corpus, Document, Sentence
from cuebook.corpus.errors import InputError
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.readers.detection import read_file
from cuebook.corpus.readers.formats import ReadOptions
from cuebook.lexicon.matching.find import Occurrence
from cuebook.lexicon.matching.headwords import Headwords


@dataclass(frozen=True)
class AnnotatedSentence:
    """A sentence with what the model predicts for it.

    `role` is its likeliest role, or None if the model has no role step.
    `index` counts the body's sentences from 0, and `roles` has each role's probability.
    `probability` is that of being worth extracting, or that of `role` if the model has no
    extraction step. `phrases` are those that spoke for it, with offsets into `text`, and
    `headwords` name the entry of each.
    """

    index: int
    text: str
    section: str
    role: str | None
    probability: float
    roles: Mapping[str, float]
    phrases: tuple[Occurrence, ...] = ()
    headwords: tuple[str, ...] = ()


@dataclass(frozen=True)
class AnnotatedPaper:
    """A document with the model's predictions for every sentence of its body.

    `roles` are the model's, in the order of its scheme. `caveats` are reasons to doubt the
    predictions, such as that the paper lacks headers which the model relies on. `file` is where
    `classify` read the document.
    """

    document: Document
    sentences: tuple[AnnotatedSentence, ...]
    roles: tuple[str, ...]
    language: str = "en"
    caveats: tuple[str, ...] = ()
    file: str = ""

    @property
    def title(self) -> str:
        """The document's title, or its name if it has none."""
        return self.document.title or self.document.name


PaperSource = str | PathLike[str] | Document | AnnotatedPaper


def read_paper(
    path: str | PathLike[str], language: str = "en", repairs: Repairs | None = None
) -> Document:
    """The one paper in a file of any format. `repairs` is told what was left out or mended."""
    documents = read_file(Path(path), ReadOptions(language), repairs or Repairs())
    if len(documents) != 1:
        raise InputError(
            f"{path}: holds {len(documents):,} documents and not one paper; "
            "read them with `import_corpus` and pass each in turn"
        )
    return documents[0]


def annotate(paper: PaperSource, model: Model | None = None) -> AnnotatedPaper:
    """Give each sentence of a paper a role, a probability and the phrases behind them.

    `paper` is the path of a file in any supported format, a `Document`, or an earlier result.
    Without a `model`, the starter model that ships with Cuebook is used.
    """
    if isinstance(paper, AnnotatedPaper):
        return paper if model is None else annotate(paper.document, model)
    model = model or starter_model()
    if not isinstance(paper, Document):
        paper = read_paper(paper, model.snapshot.language)
    if not paper.sentences:
        raise InputError(f"{paper.name} has an abstract alone, and no text to extract from")
    [annotated] = Annotator(model).annotate([paper])
    return annotated


class Annotator:
    """Applies a model to batches of documents. Without `phrases`, it is quicker and gives none."""

    def __init__(self, model: Model, *, phrases: bool = True) -> None:
        self.model = model
        self.phrases = phrases
        self._headwords = Headwords(model.snapshot)
        self._known_caveats: dict[tuple[Structure, int], tuple[str, ...]] = {}

    @cached_property
    def _support(self) -> Floats:
        return phrase_support(self.model)

    def annotate(self, documents: Sequence[Document]) -> Iterator[AnnotatedPaper]:
        """Each document with its predictions, which do not depend on the others in the batch."""
        model, snapshot = self.model, self.model.snapshot
        corpus = Corpus("", tuple(map(_unlabelled, documents)), snapshot.scheme, snapshot.language)
        prepared = PreparedCorpus.of(corpus)
        predicted = model.predict(prepared)
        body = [sentence for document in documents for sentence in document.sentences]

        roles = model.roles if predicted.roles is not None else ()
        shares = np.zeros((len(body), 0)) if predicted.roles is None else predicted.roles
        best = shares.argmax(axis=1) if roles else np.zeros(len(body), np.int64)
        probabilities = shares.max(axis=1) if predicted.gold is None else predicted.gold
        phrases = {}
        if self.phrases:
            phrases = supporting_phrases(
                body, prepared.shard.tokens, model=model, support=self._support, roles=best
            )

        rows = enumerate(zip(best.tolist(), probabilities.tolist(), shares.tolist(), strict=True))
        for number, document in enumerate(documents):
            sentences = []
            for index, sentence in enumerate(document.sentences):
                row, (role, probability, by_role) = next(rows)
                found, section = phrases.get(row, ()), sentence.section
                sentences.append(
                    AnnotatedSentence(
                        index=index,
                        text=sentence.text,
                        section="" if section is None else document.sections[section].header,
                        role=roles[role] if roles else None,
                        probability=probability,
                        roles=dict(zip(roles, by_role, strict=True)),
                        phrases=found,
                        headwords=tuple([self._headwords[each.phrase.pattern] for each in found]),
                    )
                )
            caveats = self._caveats(prepared, number)
            yield AnnotatedPaper(document, tuple(sentences), roles, snapshot.language, caveats)

    def _caveats(self, prepared: PreparedCorpus, number: int) -> tuple[str, ...]:
        """Documents of one structure and length share their caveats, long sentences aside."""
        document = prepared.corpus.documents[number]
        if overlong_sentences([document]):
            return self.model.caveats(prepared.select([number]))
        key = prepared.structures[number], len(document.sentences)
        if key not in self._known_caveats:
            self._known_caveats[key] = self.model.caveats(prepared.select([number]))
        return self._known_caveats[key]


def _unlabelled(document: Document) -> Document:
    """Labels in a file are in the terms of some other scheme, and say nothing to the model."""
    sentences = tuple(
        Sentence(s.text, section=s.section, paragraph=s.paragraph, marks=s.marks)
        if s.roles or s.gold or s.basis
        else s
        for s in document.sentences
    )
    return Document(document.name, sentences, document.title, document.abstract, document.sections)
