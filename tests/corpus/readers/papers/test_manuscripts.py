"""Papers as authors and services really save them. The files in `cases/` are model-written."""

from pathlib import Path

import pytest

from cuebook.corpus.importing import import_corpus
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.readers.detection import read_file
from cuebook.corpus.readers.formats import ReadOptions

CASES = Path(__file__).parent / "cases"
HEDGES, MOSS = "Beetles in old and new hedges", "Moss on walls"


def read(path, repairs=None, **options):
    return read_file(path, ReadOptions(**options), repairs or Repairs())


def texts(sentences):
    return [sentence.text for sentence in sentences]


def marks(paper):
    return [(s.text[m.start : m.end], m.kind) for s in paper.sentences for m in s.marks]


@pytest.mark.parametrize(
    ("name", "title", "abstract", "headers", "sentences"),
    [
        ("line-numbers.pdf", "Beetles in Old and New Hedges", 2, 2, 9),
        ("manuscript.docx", HEDGES, 0, 2, 6),
        ("pandoc.tex", HEDGES, 0, 2, 3),
        ("papaja.Rmd", HEDGES, 2, 3, 4),
        ("oai.xml", MOSS, 1, 1, 2),
        ("structured.tei.xml", MOSS, 4, 2, 7),
    ],
)
def test_the_parts_of_a_paper_are_found(name, title, abstract, headers, sentences):
    [paper] = read(CASES / name)
    sizes = len(paper.abstract), len(paper.sections), len(paper.sentences)
    assert (paper.title, *sizes) == (title, abstract, headers, sentences)


def test_no_line_number_or_repeated_title_is_left_in_a_pdf():
    [paper] = read(CASES / "line-numbers.pdf")
    assert paper.sentences[0].text.startswith("Hedgerows shelter")
    assert not any(map(str.isdigit, "".join(texts((*paper.abstract, *paper.sentences)))))


def test_a_character_beyond_the_basic_plane_is_one_character():
    [paper] = read(CASES / "math.pdf")
    assert "growth rate \U0001d45f is higher" in paper.sentences[1].text


def test_plain_text_loses_its_line_numbers_but_not_its_other_numbers(tmp_path):
    lines = ["Eels at a weir", "", "Introduction", "Eels climb weirs by night, and we counted"]
    lines += ["40 of them in one week at the old mill on", "the river. Most climbed after the moon"]
    lines += ["had set, and none before dusk.", "", "Results", "We saw that light deters them."]
    (tmp_path / "plain.txt").write_text("\n".join(lines))
    numbered = (f"{number:>3} {line}" for number, line in enumerate(lines, 95))
    (tmp_path / "numbered.txt").write_text("\n".join(numbered))
    [plain], [paper] = read(tmp_path / "plain.txt"), read(tmp_path / "numbered.txt")
    assert "counted 40 of them" in plain.sentences[0].text
    assert (paper.title, paper.sentences) == (plain.title, plain.sentences)


def test_pandocs_latex_gives_citations_and_no_reference_list(tmp_path):
    (tmp_path / "a.tex").write_text(
        r"""\documentclass{article}\begin{document}\subtitle{A survey}
        Eels climb (\citeproc{ref-lee}{Lee 2001}), as \protect\hyperlink{ref-wu}{Wu} saw.
        \begin{Shaded}\begin{Highlighting}[]\NormalTok{n = 4}\end{Highlighting}\end{Shaded}
        \hypertarget{refs}{}\begin{CSLReferences}{1}{0}Lee wrote a book.\end{CSLReferences}
        \end{document}"""
    )
    [paper] = read(tmp_path / "a.tex")
    assert texts(paper.sentences) == ["Eels climb (Lee 2001), as Wu saw."]
    assert marks(paper) == [("Lee 2001", "REF"), ("Wu", "REF")]


def test_computed_values_and_raw_latex_in_markdown_are_no_text(tmp_path):
    (tmp_path / "a.qmd").write_text(
        "# Results\n\n```{r}\nx <- d$a $$ 2\n```\n\nWe saw `{r} n` eels \\citep{lee} in "
        "\\emph{one} week (@Fig-eels).\n\n{{< pagebreak >}}\n\n{{< include more.qmd >}}\n\n"
        "(ref:eels) Eels by the hour.\n\n\\begin{table}\nIt is a cell.\n\\end{table}\n\n"
        "The rate is\n\\begin{equation}\nr = 2 x\n\\end{equation}\nat most $$y$$.\n\n\\clearpage\n"
    )
    repairs = Repairs()
    [paper] = read(tmp_path / "a.qmd", repairs)
    assert texts(paper.sentences) == [
        "We saw (value) eels (lee) in one week (eels).",
        "The rate is r = 2 x at most y.",
    ]
    assert [kind for _, kind in marks(paper)] == ["EQN", "REF", "CREF", "EQN", "EQN"]
    assert repairs.counts["included file left out"] == 1


def test_an_article_without_text_does_not_spoil_its_set():
    repairs = Repairs()
    assert len(read(CASES / "set-one-empty.xml", repairs)) == 2
    assert repairs.counts == {"article without text skipped": 1}


def test_the_main_abstract_outranks_a_teaser():
    [paper] = read(CASES / "typed-abstracts.xml")
    assert texts(paper.abstract) == ["We measured moss on forty walls."]


def test_the_headings_of_a_jats_abstract_can_serve_as_roles(tmp_path):
    parts = {"Aim": "We count eels. We ask why.", "Results": "Many climb.", "Funding": "None."}
    sections = "".join(f"<sec><title>{h}</title><p>{text}</p></sec>" for h, text in parts.items())
    (tmp_path / "a.nxml").write_text(
        f"<article><front><article-meta><abstract>{sections}</abstract></article-meta></front>"
        "<body><p>This is the body.</p></body></article>"
    )
    options = ReadOptions(labels="headings")
    [paper] = import_corpus("a", [tmp_path / "a.nxml"], options, scheme="pubmed").corpus.documents
    assert [s.roles for s in paper.sentences] == [("PU/PR",), ("PU/PR",), ("RESU",), ()]
    assert {(s.section, s.paragraph) for s in paper.sentences} == {(None, 0)}
