"""Each page's examples run in order, in a fresh folder that holds sample/ and paper.pdf."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from support.pdfs import column, write_pdf

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^ *```(console|python)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
PAPER = [
    "# 1 Introduction",
    "Little is known about how eels climb. In this paper we count them at a weir by night.",
    "Our results show that most climb after the moon has set. We conclude that light deters them.",
]


def text_of(page):
    return page.read_text(encoding="utf-8")


def run_line(cuebook, line):
    words = shlex.split(line, comments=True)
    target = None
    if ">" in words:
        *words, _, target = words
    outcome = cuebook(*words, status=None)
    assert outcome.status == 0, f"cuebook {line}\n{outcome.err}"
    if target:
        Path(target).write_text(outcome.out, encoding="utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(text_of(page))], ids=lambda page: page.name
)
def test_the_examples_run(page, cuebook, tmp_path):
    shutil.copytree(ROOT / "data" / "sample", tmp_path / "sample")
    write_pdf(tmp_path / "paper.pdf", [column(PAPER, 60, 90)])
    names, ran = {"__name__": "__main__"}, 0
    for language, code in BLOCK.findall(text_of(page)):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
            ran += 1
        for line in re.findall(r"^ *\$ cuebook (.*)", code.replace("\\\n", ""), re.MULTILINE):
            run_line(cuebook, line)
            ran += 1
    assert ran


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text_of(page), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings}


def test_the_readme_leads_to_every_page():
    readme = text_of(PAGES[0])
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name}" not in readme] == []
