"""Run the examples of the manual, and check or refresh the output that they show.

    python docs/transcripts.py [--refresh] [PAGE...]

docs/contributing.md gives the rules for writing an example.
"""

import argparse
import io
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from cuebook.cli.main import main as cuebook

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
ELISION = "..."

_BLOCK = re.compile(r"^```(\w*)(?: title=\"(.+?)\")?\n(.*?)^```\n", re.MULTILINE | re.DOTALL)
_COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
_TIME = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d\S*)?")
_DECIMAL = re.compile(r"([-+]?\d+\.\d+)")
_ENVIRONMENT = {"CUEBOOK_DB": "cuebook.db", "CUEBOOK_USER": "me", "COLUMNS": "100"}
_PAPER = [
    "# 1 Introduction",
    "Little is known about how eels climb. In this paper we count them at a weir by night.",
    "Our results show that most climb after the moon has set. We conclude that light deters them.",
]


class ExampleError(Exception):
    """An example that cannot run, or whose output is not what the page shows."""


@dataclass(frozen=True)
class Output:
    """What an example printed, and the span of the page that shows it."""

    source: str
    printed: list[str]
    start: int
    end: int


def has_examples(page: Path) -> bool:
    return bool(re.search(r"^ *```(console|python)$", page.read_text("utf-8"), re.MULTILINE))


def check(page: Path) -> None:
    """Raise `ExampleError` with every example whose output differs from the page's."""
    text = page.read_text("utf-8")
    faults = [
        f"{page.name}:{len(text[: output.start].splitlines())}: {output.source}\n"
        f"--- shown\n{text[output.start : output.end]}--- printed\n" + "\n".join(output.printed)
        for output in run_page(text)
        if not matches(text[output.start : output.end].splitlines(), output.printed)
    ]
    if faults:
        remedy = f"If the new output is right, run `python docs/transcripts.py --refresh {page}`."
        raise ExampleError("\n\n".join([*faults, remedy]))


def refresh(page: Path) -> None:
    """Rewrite each output that differs, keeping its elisions."""
    text = page.read_text("utf-8")
    for output in reversed(run_page(text)):
        shown = text[output.start : output.end].splitlines()
        if not matches(shown, output.printed):
            lines = "".join(f"{line}\n" for line in refreshed(shown, output.printed))
            text = text[: output.start] + lines + text[output.end :]
    page.write_text(text, "utf-8", newline="\n")


def matches(shown: list[str], printed: list[str]) -> bool:
    """Whether `shown` is `printed`, where a line of `...` stands for any number of lines."""
    reached = {0}
    for line in shown:
        if line == ELISION:
            reached = set(range(min(reached), len(printed) + 1))
        else:
            reached = {i + 1 for i in reached if i < len(printed) and _same(line, printed[i])}
        if not reached:
            return False
    return len(printed) in reached


def refreshed(shown: list[str], printed: list[str]) -> list[str]:
    """`printed`, elided as `shown` is: each passage takes the lines that are most like it."""
    if ELISION not in shown:
        return printed
    parts = [list(lines) for _, lines in groupby(shown, key=ELISION.__eq__)]
    result, position = [], 0
    for index, part in enumerate(parts):
        if part[0] == ELISION:
            result.append(ELISION)
            continue
        last = max(position, len(printed) - len(part))
        if index == 0:
            start = 0
        elif index == len(parts) - 1:
            start = last
        else:
            likeness = {i: _likeness(part, printed[i:]) for i in range(position, last + 1)}
            start = max(likeness, key=likeness.__getitem__)
        position = start + len(part)
        result += printed[start:position]
    return result


def run_page(text: str) -> list[Output]:
    """Run a page's examples in order, in a new folder that holds sample/ and paper.pdf."""
    from support.pdfs import column, write_pdf

    if re.search(r"^ +```(console|python)$", text, re.MULTILINE):
        raise ExampleError("an indented example cannot be checked; start it at the margin")
    with TemporaryDirectory() as folder, chdir(folder), patch.dict(os.environ, _ENVIRONMENT):
        shutil.copytree(ROOT / "data" / "sample", "sample")
        write_pdf(Path("paper.pdf"), [column(_PAPER, 60, 90)])
        return list(_run_blocks(text))


def _run_blocks(text: str) -> Iterator[Output]:
    names = {"__name__": "__main__"}
    for block in _BLOCK.finditer(text):
        language, file, code = block.groups()
        if file:
            Path(file).write_text(code, "utf-8")
        elif language == "console":
            for command in _COMMAND.finditer(text, *block.span(3)):
                printed = _run_command(command[1].replace("\\\n", ""))
                if command[2]:
                    yield Output(command[1], printed, *command.span(2))
        elif language == "python":
            with redirect_stdout(io.StringIO()) as out:
                exec(compile(code, "<example>", "exec"), names)
            following = _BLOCK.match(text, block.end() + 1)
            if following and following[1] == "text" and not following[2]:
                yield Output(code, _lines(out.getvalue()), *following.span(3))
            elif out.getvalue():
                raise ExampleError(f"{code}\nprints, so a `text` block must show its output")


def _run_command(line: str) -> list[str]:
    """Run `[echo TEXT |] cuebook ... [> FILE] [# exits N]`, with both streams as one."""
    words, piped, target = shlex.split(line, comments=True), "", None
    if words[0] == "echo" and words[2:3] == ["|"]:
        piped, words = f"{words[1]}\n", words[3:]
    if words[-2:-1] == [">"]:
        *words, _, target = words
    if words[0] != "cuebook":
        raise ExampleError(f"{line}\nis no cuebook command; put it in an `sh` block")
    terminal = _stream()
    out = _stream() if target else terminal
    with (
        redirect_stdout(out),
        redirect_stderr(terminal),
        patch.object(sys, "stdin", _stream(piped)),
    ):
        try:
            cuebook(words[1:])
            status = 0
        except SystemExit as stop:
            status = stop.code or 0
    if target:
        Path(target).write_bytes(out.buffer.getvalue())
    printed = terminal.buffer.getvalue().decode().replace(f"{Path.cwd()}{os.sep}", "")
    expected = re.search(r"# exits (\d+)$", line)
    if status != (int(expected[1]) if expected else 0):
        raise ExampleError(f"{line}\nexited with status {status}:\n{printed}")
    return _lines(printed)


def _stream(text: str = "") -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", write_through=True)


def _lines(printed: str) -> list[str]:
    return [line.rstrip() for line in printed.rstrip().splitlines()]


def _same(shown: str, printed: str) -> bool:
    """Equal but for times, the widths of columns, and one step in a decimal's last digit."""
    ours, theirs = (
        _DECIMAL.split(" ".join(re.sub(r"--+", "--", _TIME.sub("TIME", line)).split()))
        for line in (shown, printed)
    )
    return ours[::2] == theirs[::2] and all(
        abs(float(a) - float(b)) < 1.5 * 10 ** -len(a.partition(".")[2])
        for a, b in zip(ours[1::2], theirs[1::2], strict=True)
    )


def _likeness(shown: list[str], printed: list[str]) -> float:
    return sum(SequenceMatcher(None, a, b).ratio() for a, b in zip(shown, printed, strict=False))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pages", nargs="*", type=Path, help="default: the whole manual")
    parser.add_argument("--refresh", action="store_true", help="rewrite the outputs that differ")
    options = parser.parse_args()
    sys.path.append(str(ROOT / "tests"))
    status = 0
    for page in filter(has_examples, options.pages or PAGES):
        try:
            (refresh if options.refresh else check)(page.resolve())
        except ExampleError as error:
            print(f"{page}: {error}\n", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
