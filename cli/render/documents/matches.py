"""Matches of a snapshot's phrases, in one text or in many documents."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from cuebook.cli.render.documents.streams import csv_lines, json_lines, print_heading
from cuebook.cli.render.output import print_table
from cuebook.lexicon.matching.find import Occurrence
from cuebook.workflows.matching import MatchedDocument, PlainText

_KEYS = "file document sentence section start end text pattern quality class headword"


def occurrence_json(occurrence: Occurrence, fuzzy: bool = False) -> dict[str, Any]:
    return {
        "start": occurrence.start,
        "end": occurrence.end,
        "text": occurrence.text,
        "pattern": occurrence.phrase.pattern,
        "quality": occurrence.phrase.quality,
        "class": occurrence.phrase.class_,
        **({"read_as": occurrence.read_as} if fuzzy else {}),
    }


def print_occurrences(text: str, found: Sequence[Occurrence], fuzzy: bool) -> None:
    """The table for one text, which has a match."""
    rows, starts = [occurrence_json(each, fuzzy) for each in found], _line_starts(text)
    print_table(
        ["line", *(key.replace("_", " ") for key in rows[0])],
        ([bisect_right(starts, row["start"]), *row.values()] for row in rows),
    )


def _line_starts(text: str) -> list[int]:
    return [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]


def match_keys(fuzzy: bool) -> list[str]:
    return [*_KEYS.split(), *["read_as"] * fuzzy]


def _records(matched: MatchedDocument, fuzzy: bool) -> Iterator[dict[str, Any]]:
    document = matched.document
    for index, occurrence, headword in matched.matches:
        section = document.sentences[index].section
        yield {
            "file": matched.file,
            "document": document.name,
            "sentence": None if isinstance(document, PlainText) else index + 1,
            "section": "" if section is None else document.sections[section].header,
            **occurrence_json(occurrence, fuzzy),
            "headword": headword,
        }


def matches_json(matched: MatchedDocument, *, fuzzy: bool) -> str:
    return json_lines(_records(matched, fuzzy))


def matches_csv(matched: MatchedDocument, *, fuzzy: bool) -> str:
    keys = match_keys(fuzzy)
    return csv_lines([record[key] for key in keys] for record in _records(matched, fuzzy))


def print_matches(documents: Iterable[MatchedDocument], *, fuzzy: bool) -> bool:
    """A table for each document that has a match. Says whether there was any."""
    printed = False
    for matched in (each for each in documents if each.matches):
        document = matched.document
        is_text = isinstance(document, PlainText)
        starts = _line_starts(document.sentences[0].text)
        print_heading(matched.file, document, first=not printed)
        keys = ["text", "headword", "quality", "class", *["read_as"] * fuzzy]
        print_table(
            ["line" if is_text else "sentence", *(key.replace("_", " ") for key in keys)],
            (
                [row["sentence"] or bisect_right(starts, row["start"]), *(row[k] for k in keys)]
                for row in _records(matched, fuzzy)
            ),
        )
        printed = True
    return printed
