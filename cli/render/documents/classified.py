"""Every sentence of a document with its role, as a table, JSON, JSON Lines and CSV."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from cuebook.classifier.summaries.annotation import AnnotatedPaper
from cuebook.cli.render.documents.extracts import sentence_json
from cuebook.cli.render.documents.streams import csv_lines, heading, json_lines, print_heading
from cuebook.cli.render.output import plain, print_table, table_text


def _about(paper: AnnotatedPaper) -> dict[str, str]:
    return {"file": paper.file, "document": paper.document.name, "title": paper.title}


def _sentences(paper: AnnotatedPaper) -> Iterator[dict[str, Any]]:
    for sentence, given in zip(paper.sentences, paper.document.sentences, strict=True):
        yield sentence_json(sentence) | {"given_roles": given.roles}


def paper_json(paper: AnnotatedPaper) -> str:
    return json_lines([_about(paper) | {"sentences": list(_sentences(paper))}])


def paper_jsonl(paper: AnnotatedPaper) -> str:
    """A line for each sentence."""
    about = _about(paper)
    return json_lines(about | sentence for sentence in _sentences(paper))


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
