"""Every sentence of a document with its role, as a table, JSON, JSON Lines and CSV."""

from collections.abc import Iterable, Iterator, Sequence
from json.encoder import encode_basestring_ascii as _quoted

from cuebook.classifier.summaries.annotation import AnnotatedPaper
from cuebook.cli.render.documents.streams import csv_lines, heading, print_heading
from cuebook.cli.render.output import plain, print_table, table_text


def _about(paper: AnnotatedPaper) -> dict[str, str]:
    return {"file": paper.file, "document": paper.document.name, "title": paper.title}


def _sentence_members(paper: AnnotatedPaper) -> Iterator[str]:
    """Each sentence's `sentence_json` and `given_roles`, as JSON without the outer braces.

    Filling in the text is twice as fast as building the dictionaries and encoding them.
    """
    roles = ", ".join(f"{_quoted(role).replace('%', '%%')}: %r" for role in paper.roles)
    for sentence, given in zip(paper.sentences, paper.document.sentences, strict=True):
        phrases = [
            f'{{"start": {found.start}, "end": {found.end}, "text": {_quoted(found.text)}, '
            f'"pattern": {_quoted(found.phrase.pattern)}, "quality": {found.phrase.quality}, '
            f'"class": {_quoted(found.phrase.class_)}, "headword": {_quoted(headword)}}}'
            for found, headword in zip(sentence.phrases, sentence.headwords, strict=True)
        ]
        shares = tuple([round(share, 4) for share in sentence.roles.values()])
        yield (
            f'"text": {_quoted(sentence.text)}, '
            f'"role": {"null" if sentence.role is None else _quoted(sentence.role)}, '
            f'"probability": {round(sentence.probability, 4)}, "phrases": [{", ".join(phrases)}], '
            f'"roles": {{{roles % shares}}}, "section": {_quoted(sentence.section)}, '
            f'"sentence": {sentence.index + 1}, '
            f'"given_roles": [{", ".join(map(_quoted, given.roles))}]'
        )


def _about_members(paper: AnnotatedPaper) -> str:
    return ", ".join([f'"{key}": {_quoted(value)}' for key, value in _about(paper).items()])


def paper_json(paper: AnnotatedPaper) -> str:
    sentences = ", ".join([f"{{{members}}}" for members in _sentence_members(paper)])
    return f'{{{_about_members(paper)}, "sentences": [{sentences}]}}\n'


def paper_jsonl(paper: AnnotatedPaper) -> str:
    """A line for each sentence."""
    about = _about_members(paper)
    return "".join([f"{{{about}, {members}}}\n" for members in _sentence_members(paper)])


def csv_headers(roles: Sequence[str]) -> list[str]:
    shared = "file document title sentence section role probability text phrases given_roles"
    return [*shared.split(), *(f"P({role})" for role in roles)]


def paper_csv(paper: AnnotatedPaper) -> str:
    return csv_lines(
        (
            *_about(paper).values(),
            sentence.index + 1,
            sentence.section,
            sentence.role or "",
            round(sentence.probability, 4),
            sentence.text,
            "; ".join(found.text for found in sentence.phrases),
            "; ".join(given.roles),
            *(round(share, 4) for share in sentence.roles.values()),
        )
        for sentence, given in zip(paper.sentences, paper.document.sentences, strict=True)
    )


def print_papers(papers: Iterable[AnnotatedPaper], *, with_gold: bool) -> None:
    """A table for each document. `with_gold` says that the model has an extraction step."""
    for number, paper in enumerate(papers):
        print_heading(paper.file, paper.document, first=not number)
        print_table(*_table(paper, with_gold))


def paper_table(paper: AnnotatedPaper, *, with_gold: bool) -> str:
    """What `print_papers` writes to a pipe for one document."""
    return (
        f"{plain(heading(paper.file, paper.document))}\n\n{table_text(*_table(paper, with_gold))}"
    )


def _table(paper: AnnotatedPaper, with_gold: bool) -> tuple[list[str], list[list[object]]]:
    headers = ["No.", *["Role", "P(role)"] * bool(paper.roles), *["P(key)"] * with_gold]
    rows: list[list[object]] = [
        [
            sentence.index + 1,
            *([sentence.role, f"{sentence.roles[sentence.role]:.2f}"] if sentence.role else []),
            *[f"{sentence.probability:.2f}"] * with_gold,
            "; ".join([found.text for found in sentence.phrases]),
            sentence.text,
        ]
        for sentence in paper.sentences
    ]
    return [*headers, "Phrases", "Sentence"], rows
