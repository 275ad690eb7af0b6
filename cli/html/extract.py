"""The page that shows each extract beside its full text (Teufel and Moens 1999, section 1.1)."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from cuebook.classifier.summaries.annotation import AnnotatedPaper, AnnotatedSentence
from cuebook.cli.html.pages import page_environment
from cuebook.cli.render.extracts import Extracts, pieces
from cuebook.corpus.documents import Section
from cuebook.corpus.errors import RefusedError
from cuebook.corpus.io.files import write_text

_LONG_NAMES = {
    "BACK": "background",
    "TOPI": "topic",
    "RWRK": "related work",
    "PU/PR": "purpose or problem",
    "SOLU": "solution or method",
    "RESU": "result",
    "CO/CL": "conclusion or claim",
}
_HUES = (30, 185, 62, 0, 220, 130, 290, 330, 95, 255, 160)


def write_extract_page(path: Path, extracts: Extracts) -> None:
    """One file that needs no other, and runs no script."""
    if path.exists() and any(paper.exists() and paper.samefile(path) for paper, _ in extracts):
        raise RefusedError(f"{path} is one of the papers; give --html another name")
    write_text(path, _page(extracts))


def _page(extracts: Extracts) -> str:
    environment = page_environment()
    roles = extracts[0][1].paper.roles
    return environment.get_template("extract.html").render(
        extracts=extracts,
        roles=roles,
        hues=[_HUES[number % len(_HUES)] for number in range(len(roles))],
        long_names=_LONG_NAMES,
        paragraphs=_paragraphs,
        pieces=pieces,
    )


def _paragraphs(
    paper: AnnotatedPaper,
) -> Iterator[tuple[tuple[Section, ...], list[AnnotatedSentence]]]:
    """Each paragraph, with the headers that stand between it and the one before."""
    document, shown = paper.document, 0
    places = [(sentence.section, sentence.paragraph) for sentence in document.sentences]
    for (section, _), sentences in groupby(paper.sentences, lambda each: places[each.index]):
        reached = shown if section is None else max(shown, section + 1)
        yield document.sections[shown:reached], list(sentences)
        shown = reached
