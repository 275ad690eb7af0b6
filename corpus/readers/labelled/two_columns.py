"""Lines of a sentence and a label, saved with another delimiter or the other way round."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_LABEL = re.compile(r"\w[\w/&+-]{0,39}(?:[ |][\w/&+-]{1,20}){0,3}")
QUOTED = re.compile(r'"(?>[^"]|"")*+"')
_LEAST_SHARE = 0.8
_MOST_UNREPEATED = 7


def unquoted(cell: str) -> str:
    """What a cell holds, if it is wholly in quotes; else the cell as it is."""
    return cell[1:-1].replace('""', '"') if QUOTED.fullmatch(cell) else cell


@dataclass(frozen=True)
class Layout:
    delimiter: str
    label_first: bool

    def split(self, line: str) -> tuple[str, str]:
        """The label and the sentence. A line with one cell is a sentence."""
        whole = line.strip(" ")
        if self.delimiter not in line or QUOTED.fullmatch(whole):
            return "", unquoted(whole)
        # A quoted label may hold the delimiter, as in "aim;method".
        if self.label_first:
            found = re.match(rf'("[^"]*"|[^{self.delimiter}]*){self.delimiter}', whole)
            label, text = (found[1], whole[found.end() :]) if found else ("", whole)
        else:
            at = whole.rfind('"', 0, -1) - 1 if whole.endswith('"') else -1
            if at < 0 or whole[at] != self.delimiter:
                at = whole.rindex(self.delimiter)
            label, text = whole[at + 1 :], whole[:at]
        return unquoted(label), unquoted(text)

    def fits(self, lines: Sequence[str]) -> bool:
        cells = [self.split(line) for line in lines if self.delimiter in line]
        labels = [label for label, text in cells if _is_label(label, text)]
        blank = sum(not label.strip() for label, _ in cells)
        # Prose has a space after its commas.
        spaced = sum((text if self.label_first else label).startswith(" ") for label, text in cells)
        # Numbered paragraphs and identifiers never repeat.
        numbering = len(set(labels)) == len(labels) and (
            len(labels) > _MOST_UNREPEATED or bool(re.search(r"\d", "".join(labels)))
        )
        return (
            len(labels) > 1
            and len(labels) + blank - spaced >= _LEAST_SHARE * len(lines)
            and not numbering
        )


def find_layout(lines: Sequence[str]) -> Layout | None:
    """The layout of lines that each hold a label and a sentence, if they do."""
    delimiters = "\t" if 2 * sum("\t" in line for line in lines) > len(lines) else ";,"
    layouts = (Layout(delimiter, first) for delimiter in delimiters for first in (False, True))
    return next((layout for layout in layouts if layout.fits(lines)), None)


def has_more_columns(layout: Layout, lines: Sequence[str]) -> bool:
    """Whether what would be the sentences still begin or end with a cell of their own."""
    cell = re.compile(rf"^[^ ]{{0,60}}{layout.delimiter}\S|\S{layout.delimiter}[^ ]{{0,60}}$")
    found = sum(bool(cell.search(layout.split(line)[1])) for line in lines)
    return found >= _LEAST_SHARE * len(lines)


def _is_label(label: str, text: str) -> bool:
    return bool(_LABEL.fullmatch(label.replace(";", "|").strip())) and text.count(" ") > 1
