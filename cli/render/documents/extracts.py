"""Extracts and abstracts for the terminal, and as JSON, Markdown and CSV."""

import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from cuebook.classifier.summaries.annotation import AnnotatedSentence
from cuebook.classifier.summaries.extracts import Extract
from cuebook.cli.render.documents.matches import occurrence_json
from cuebook.cli.render.documents.streams import csv_lines, print_csv
from cuebook.cli.render.output import plain, print_table, say

Extracts = Sequence[Extract]

# The terminal's own colours, which suit its background, in the order of the default scheme.
_COLOURS = ("bright_black", "cyan", "yellow", "red", "blue", "green", "magenta")
_WIDEST = 100
_NARROWEST_CELL = 28
_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<>|~#$]|&(?=#?\w+;)")


def pieces(sentence: AnnotatedSentence) -> Iterator[tuple[str, str | None]]:
    """The text in stretches, each with the headword of the phrase that it matched, if any."""
    done = 0
    for found, headword in zip(sentence.phrases, sentence.headwords, strict=True):
        yield sentence.text[done : found.start], None
        yield found.text, headword
        done = found.end
    yield sentence.text[done:], None


def sentence_json(sentence: AnnotatedSentence) -> dict[str, Any]:
    return {
        "text": sentence.text,
        "role": sentence.role,
        "probability": round(sentence.probability, 4),
        "phrases": [
            occurrence_json(found) | {"headword": headword}
            for found, headword in zip(sentence.phrases, sentence.headwords, strict=True)
        ],
        "roles": {role: round(share, 4) for role, share in sentence.roles.items()},
        "section": sentence.section,
        "sentence": sentence.index + 1,
    }


def extract_json(extract: Extract) -> dict[str, Any]:
    sentences = [sentence_json(sentence) for sentence in extract.sentences]
    return {"file": extract.paper.file, "title": extract.title, "sentences": sentences}


def print_extracts(extracts: Extracts, with_evidence: bool = True) -> None:
    """Each sentence beside its role. Text is wrapped and coloured in a terminal alone."""
    for number, extract in enumerate(extracts):
        if number:
            say()
        _show("", [(extract.title, "bold")])
        if len(extracts) > 1:
            _show("", [(extract.paper.file, "dim")])
        roles = extract.paper.roles
        width = max((len(sentence.role or "") for sentence in extract.sentences), default=0)
        for sentence in extract.sentences:
            colour = _COLOURS[roles.index(sentence.role) % len(_COLOURS)] if sentence.role else ""
            label = f"{sentence.role or '':{width}}  " * bool(width)
            label += f"{sentence.probability:.2f}  " * with_evidence
            marked = [
                (text, "underline" * bool(cue and with_evidence)) for text, cue in pieces(sentence)
            ]
            say()
            _show(label, marked, f"bold {colour}")
            if with_evidence and sentence.phrases:
                cues = ", ".join(f'"{found.text}"' for found in sentence.phrases)
                _show(" " * len(label), [(cues, "dim")])


def _show(label: str, styled: Sequence[tuple[str, str]], label_style: str = "") -> None:
    if not sys.stdout.isatty():
        say(label + _one_line("".join(text for text, _ in styled)))
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    text = Text.assemble(*((plain(re.sub(r"\s", " ", text)), style) for text, style in styled))
    for number, line in enumerate(
        text.wrap(console, max(min(console.width, _WIDEST) - len(label), 20))
    ):
        line.rstrip()
        console.print(
            Text.assemble((" " * len(label) if number else plain(label), label_style), line)
        )


def print_extracts_markdown(extracts: Extracts) -> None:
    for number, extract in enumerate(extracts):
        say("\n" * bool(number) + f"## {_markdown(extract.title)}\n")
        for sentence in extract.sentences:
            text = "".join(_emphasised(text, cue) for text, cue in pieces(sentence))
            role = f"**{_markdown(sentence.role)}** " if sentence.role else ""
            say(f"- {role}({sentence.probability:.2f}) {text}")


def print_extracts_csv(extracts: Extracts) -> None:
    headers = ("file", "title", "sentence", "section", "role", "probability", "text", "phrases")
    rows = (
        (
            extract.paper.file,
            extract.title,
            sentence.index + 1,
            sentence.section,
            sentence.role or "",
            round(sentence.probability, 4),
            sentence.text,
            "; ".join(found.text for found in sentence.phrases),
        )
        for extract in extracts
        for sentence in extract.sentences
    )
    print_csv(headers, [csv_lines(rows)])


def print_abstracts(extracts: Extracts, slots: Sequence[str]) -> None:
    """One table of papers by role, unless there is one paper or the terminal is too narrow."""
    filled = _filled(extracts, slots)
    room = shutil.get_terminal_size().columns / (len(filled) + 1)
    if len(extracts) < 2 or (sys.stdout.isatty() and room < _NARROWEST_CELL):
        print_extracts(extracts, with_evidence=False)
    else:
        print_table(["Paper", *filled], ([e.title, *_by_role(e, filled)] for e in extracts))


def print_abstracts_markdown(extracts: Extracts, slots: Sequence[str]) -> None:
    filled = _filled(extracts, slots)
    if len(extracts) == 1:
        [extract] = extracts
        say(f"## {_markdown(extract.title)}")
        for role, text in zip(filled, _by_role(extract, filled), strict=True):
            say(f"\n**{_markdown(role)}** {_markdown(text)}")
    elif extracts:
        rows = [[extract.title, *_by_role(extract, filled)] for extract in extracts]
        for row in (["Paper", *filled], ["---"] * (len(filled) + 1), *rows):
            say(f"| {' | '.join(map(_markdown, row))} |")


def print_abstracts_csv(extracts: Extracts, slots: Sequence[str]) -> None:
    rows = ((extract.paper.file, extract.title, *_by_role(extract, slots)) for extract in extracts)
    print_csv(("file", "title", *slots), [csv_lines(rows)])


def _filled(extracts: Extracts, slots: Sequence[str]) -> list[str]:
    used = {sentence.role for extract in extracts for sentence in extract.sentences}
    return [role for role in slots if role in used]


def _by_role(extract: Extract, slots: Sequence[str]) -> list[str]:
    return [" ".join(s.text for s in extract.sentences if s.role == role) for role in slots]


def _one_line(text: str) -> str:
    return re.sub(r"\s+", " ", text)


def _markdown(text: str) -> str:
    return _MARKDOWN_SIGN.sub(r"\\\g<0>", _one_line(text))


def _emphasised(text: str, headword: str | None) -> str:
    """Markdown sees no emphasis that starts or ends with a sign, so those stay outside it."""
    words = re.search(r"\w(?:.*\w)?", text, re.S) if headword else None
    if not words:
        return _markdown(text)
    return "*".join(map(_markdown, (text[: words.start()], words[0], text[words.end() :])))
