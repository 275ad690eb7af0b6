"""A paper with what a model makes of each of its sentences."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np

from cuebook.classifier.features.prepared import PreparedCorpus
from cuebook.classifier.model import Model
from cuebook.classifier.starter import starter_model
from cuebook.corpus.arrays import Floats
from cuebook.corpus.documents import Corpus, Document, Sentence
from cuebook.corpus.errors import InputError
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.readers.detection import read_file
from cuebook.corpus.readers.formats import ReadOptions
from cuebook.corpus.text.tokens import tokenize
from cuebook.lexicon.matching.find import Occurrence

_MOST_PHRASES = 4
_MOST_MATCHES = 200
# A phrase that is this weak beside the sentence's strongest is not shown.
_FAINTEST = 0.25


@dataclass(frozen=True)
class AnnotatedSentence:
    """A sentence with what the model predicts for it.

    `role` is its likeliest role, or None if the model has no role step.
    `index` counts the body's sentences from 0, and `roles` has each role's probability.
    `probability` is that of being worth extracting, or that of `role` if the model has no
    extraction step. `phrases` are those that spoke for it, with offsets into `text`.
    """

    index: int
    text: str
    section: str
    role: str | None
    probability: float
    roles: Mapping[str, float]
    phrases: tuple[Occurrence, ...] = ()


@dataclass(frozen=True)
class AnnotatedPaper:
    """A document with the model's predictions for every sentence of its body.

    `roles` are the model's, in the order of its scheme. `caveats` are reasons to doubt the
    predictions, such as that the paper lacks headers which the model relies on.
    """

    document: Document
    sentences: tuple[AnnotatedSentence, ...]
    roles: tuple[str, ...]
    language: str = "en"
    caveats: tuple[str, ...] = ()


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
    snapshot = model.snapshot
    # Labels in the file are in the terms of some other scheme, and say nothing to the model.
    bare = tuple(
        Sentence(s.text, section=s.section, paragraph=s.paragraph, marks=s.marks)
        for s in paper.sentences
    )
    document = Document(paper.name, bare, paper.title, paper.abstract, paper.sections)
    prepared = PreparedCorpus.of(
        Corpus(paper.name, (document,), snapshot.scheme, snapshot.language)
    )
    predicted = model.predict(prepared)
    matches: defaultdict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for index, start, end, phrase in snapshot.matcher.find(prepared.shard.tokens):
        matches[index].append((start, end, phrase))

    roles = model.roles if predicted.roles is not None else ()
    support = _support(model)
    sentences = []
    for index, sentence in enumerate(bare):
        shares = np.zeros(0) if predicted.roles is None else predicted.roles[index]
        best = int(shares.argmax()) if roles else 0
        sentences.append(
            AnnotatedSentence(
                index,
                sentence.text,
                "" if sentence.section is None else paper.sections[sentence.section].header,
                roles[best] if roles else None,
                float(shares[best] if predicted.gold is None else predicted.gold[index]),
                dict(zip(roles, shares.tolist(), strict=True)),
                _telling(sentence, matches[index], support[:, best], model),
            )
        )
    return AnnotatedPaper(
        paper, tuple(sentences), roles, snapshot.language, model.caveats(prepared)
    )


def _support(model: Model) -> Floats:
    """Phrases by roles: how much each speaks for extracting a sentence and giving it that role.

    Grades count beside weights, since phrases that training never met act through them alone.
    """
    snapshot = model.snapshot
    roles = model.roles if model.role_step else ("",)
    support = np.zeros((len(snapshot.phrases), len(roles)))
    for row, phrase in enumerate(snapshot.phrases):
        signalled = snapshot.scheme.classes[phrase.class_]
        agreement = [(role in signalled) - 0.5 * bool(signalled) for role in roles]
        support[row] = 0.25 * phrase.quality + np.array(agreement) * bool(model.role_step)
    if model.extraction_step:
        support += model.extraction_step.phrase_weights
    if step := model.role_step:
        support += step.phrase_weights - step.phrase_weights.mean(axis=1, keepdims=True)
    return support


def _telling(
    sentence: Sentence, matches: Sequence[tuple[int, int, int]], support: Floats, model: Model
) -> tuple[Occurrence, ...]:
    """The few strongest matches that do not overlap. Of nested ones, the longest reads best."""
    useful = [match for match in matches if support[match[2]] > 0][:_MOST_MATCHES]
    if not useful:
        return ()
    # A match is as strong as all that lie within it.
    strength = {
        (first, last): sum(support[p] for start, end, p in useful if first <= start and end <= last)
        for first, last, _ in useful
    }
    useful.sort(key=lambda match: (-strength[match[:2]], -support[match[2]]))
    least = _FAINTEST * max(strength.values())
    tokens = tokenize(sentence.text, sentence.marks)
    kept: list[Occurrence] = []
    for first, last, phrase in (match for match in useful if strength[match[:2]] >= least):
        start, end = tokens[first].start, tokens[last - 1].end
        if all(end <= other.start or other.end <= start for other in kept):
            text = sentence.text[start:end]
            kept.append(Occurrence(start, end, text, model.snapshot.phrases[phrase]))
    return tuple(sorted(kept[:_MOST_PHRASES], key=lambda occurrence: occurrence.start))
