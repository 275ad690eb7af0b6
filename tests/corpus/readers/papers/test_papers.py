"""The paper readers. `papers/` holds one model-written paper in each format of text."""

import gzip
import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuebook.corpus.errors import InputError
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.readers.detection import detect_format, find_files, read_file
from cuebook.corpus.readers.formats import ReadOptions
from cuebook.corpus.readers.papers.hyphens import Hyphens
from cuebook.corpus.text.tokens import tokenize

PAPERS = Path(__file__).parent / "moss"
FORMATS = {
    "moss.nxml": "jats",
    "moss.tei.xml": "tei",
    "moss.tex": "latex",
    "moss.md": "markdown",
    "moss.html": "html",
    "moss.txt": "text",
}
each_format = pytest.mark.parametrize("name", FORMATS)


def read(path, repairs=None):
    [paper] = read_file(path, ReadOptions(), repairs or Repairs())
    return paper


def texts(sentences):
    return [sentence.text for sentence in sentences]


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


def latex(body, preamble=""):
    return f"\\documentclass{{article}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}"


@each_format
def test_each_format_gives_the_same_paper(name):
    repairs = Repairs()
    paper = read(PAPERS / name, repairs)
    assert detect_format(PAPERS / name).name == FORMATS[name]
    assert paper.title == "Moss keeps flat roofs cool"
    assert texts(paper.abstract) == ["We measured how moss cools roofs."]
    sections = [(section.header, section.depth) for section in paper.sections]
    assert sections == [("Introduction", 1), ("Results", 1), ("Midday heat", 2)]
    assert texts(paper.sentences) == [
        "Dark roofs overheat in summer [1].",
        "Little is known about the naïve remedy of letting moss grow.",
        "In this paper we compare twelve roofs.",
        f"The gap {'(formula)' if 'tei' in name else 'd'} is drawn in Figure 1.",
        "We conclude that moss keeps roofs cool.",
    ]
    places = [(sentence.section, sentence.paragraph) for sentence in paper.sentences]
    assert places == [(0, 0), (0, 0), (0, 1), (2, 2), (2, 2)]
    assert repairs.counts["reference list left out"] == 1


@each_format
def test_readable_text_is_matched_as_placeholders(name):
    first, _, _, fourth, _ = (
        " ".join(token.text for token in tokenize(sentence.text, sentence.marks))
        for sentence in read(PAPERS / name).sentences
    )
    assert first.endswith("summer [REF] .")
    assert fourth == f"the gap {'d' if 'txt' in name else '[EQN]'} is drawn in figure [CREF] ."


@each_format
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", "  \n").encode(),
        lambda text: text.replace("ï", "i\u0308").encode(),
        lambda text: f"\n\n{text}\n\n\x1a".encode(),
        lambda text: gzip.compress(text.encode()),
    ],
    ids="bom utf-16 cp1252 crlf cr spaces decomposed padded gzip".split(),
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(name, save, write):
    assert read(write(name, save((PAPERS / name).read_text("utf-8")))) == read(PAPERS / name)


@each_format
@given(data=st.data())
def test_damage_gives_a_paper_or_a_message(name, data, tmp_path_factory):
    text = (PAPERS / name).read_text("utf-8")
    junk = st.sampled_from(["", *"{}$\\<>&[]#%\n\f-", "\\input", "\\def", "\ufdd1", "\ufdd3"])
    for _ in range(3):
        start = data.draw(st.integers(0, len(text)))
        text = text[:start] + data.draw(junk) + text[start + data.draw(st.integers(0, 40)) :]
    path = tmp_path_factory.getbasetemp() / name
    path.write_text(text, "utf-8")
    with suppress(InputError):
        for sentence in read(path).sentences:
            assert not re.search("[\ufdd0-\ufdd5]", sentence.text)
            assert all(0 <= m.start < m.end <= len(sentence.text) for m in sentence.marks)


@each_format
def test_an_empty_file_is_refused_by_name(name, write):
    with pytest.raises(InputError, match=name):
        read(write(name, ""))


def test_labels_of_a_structured_abstract_are_dropped(write):
    text = "# T\n\n## Abstract\n\nAim: To count eels. Results: Few came.\n\n## Methods\n\nWe sat."
    assert texts(read(write("a.md", text)).abstract) == ["To count eels.", "Few came."]


@pytest.mark.parametrize("label", ["", "Abstract: "])
def test_only_a_leading_label_is_cut_from_an_abstract(label, write):
    text = f'<div class="abstract">{label}We write a summary. Few read it.</div><p>We sat.</p>'
    assert texts(read(write("a.html", text)).abstract) == ["We write a summary.", "Few read it."]


@pytest.mark.parametrize(("name", "pack"), [("set.xml", bytes), ("set.xml.gz", gzip.compress)])
def test_a_set_of_articles_gives_each(name, pack, write):
    article = "<article><body><p>Eels swim {}.</p></body></article>"
    text = f"<pmc-articleset>{article.format('up')}{article.format('down')}</pmc-articleset>"
    papers = read_file(write(name, pack(text.encode())), ReadOptions(), Repairs())
    assert [(p.name, *texts(p.sentences)) for p in papers] == [
        ("set-1", "Eels swim up."),
        ("set-2", "Eels swim down."),
    ]


def test_pandoc_citations_are_marked(write):
    [sentence] = read(write("a.md", "Eels swim [see @li2001; @wu2002], at $5 or $6.")).sentences
    assert sentence.text == "Eels swim (see li2001; wu2002), at $5 or $6."
    assert [mark.kind for mark in sentence.marks] == ["REF"]


def test_text_in_two_columns_is_read_down_each(write):
    rows = [
        ("Eels climb the weir on wet and", "the ladder when the water was"),
        ("moonless nights, as we saw in", "warm, and none of them came"),
        ("the spring, and more of them took", "back down before the autumn."),
    ]
    paper = read(write("a.txt", "\n".join(f"{left:40}{right}" for left, right in rows)))
    assert texts(paper.sentences) == [" ".join([*(r[0] for r in rows), *(r[1] for r in rows)])]


def test_colour_codes_are_no_text(write):
    assert texts(read(write("a.txt", "\x1b[32mEels swim.\x1b[0m")).sentences) == ["Eels swim."]


def test_a_wrapped_dash_is_no_bullet(write):
    text = (
        "We took the time of arrival at the weir\n- less the delay - as the measure of the\nspeed."
    )
    assert len(read(write("a.txt", text)).sentences) == 1


@pytest.mark.parametrize(
    ("broken", "elsewhere", "joined"),
    [
        ("experi-|ment", "", "experiment"),
        ("with-|out", "", "without"),
        ("hand-|picked", "hand-picked", "hand-picked"),
        ("hand-|engineered", "", "hand-engineered"),
        ("Butter-|worth", "", "Butterworth"),
        ("photo-|bleaching", "", "photobleaching"),
        ("data-|set", "a data-set", "data-set"),
        ("non-|English", "", "non-English"),
        ("short-|and long-term", "", "short- and long-term"),
    ],
)
def test_hyphens(broken, elsewhere, joined):
    lines = broken.split("|")
    assert Hyphens([*lines, elsewhere]).join(lines) == joined


def test_includes_are_followed_and_drafts_beside_them_are_no_papers(write, tmp_path):
    main = write("p/main.tex", latex("\\input{parts/one}\n\n\\include{main}"))
    write("p/parts/one.tex", "Eels swim \\input parts/two.tex")
    write("p/parts/two.tex", "upstream.")
    write("p/draft.tex", "Eels fly.")
    assert texts(read(main).sentences) == ["Eels swim upstream."]
    assert [found.path for found in find_files([tmp_path], Repairs())] == [main]


@pytest.mark.parametrize("target", ["../outside", "{folder}/outside.tex", "link", "up/outside"])
def test_includes_never_leave_the_folder(target, write, tmp_path):
    outside = write("outside.tex", "Private words.")
    main = write("p/main.tex", latex(f"Eels swim. \\input{{{target.format(folder=tmp_path)}}}"))
    (main.parent / "link.tex").symlink_to(outside)
    (main.parent / "up").symlink_to(tmp_path)
    repairs = Repairs()
    assert texts(read(main, repairs).sentences) == ["Eels swim."]
    assert "outside the paper's folder" in repairs.lines()[0]


def test_entities_are_neither_loaded_nor_expanded(write):
    private = write("private.txt", "Private words.")
    declared = f'<!ENTITY file SYSTEM "{private.as_uri()}"><!ENTITY many "{"ha" * 99}">'
    body = "<body><p>Eels &file;&many;swim &alpha;.</p></body>"
    paper = read(write("a.nxml", f"<!DOCTYPE article [{declared}]><article>{body}</article>"))
    assert texts(paper.sentences) == ["Eels swim α."]


_DOUBLING = "".join(f"\\def\\m{'a' * n}{{\\m{'a' * (n + 1)}\\m{'a' * (n + 1)}}}" for n in range(30))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.tex", latex("\\m", _DOUBLING), "macros and included files grow past"),
        ("a.tex", latex("{" * 99 + "x" + "}" * 99), "nested more than 50"),
        ("a.tex", latex("It costs $5.\n\nOr $6."), "never closed"),
        ("a.tex", latex("Eels. \\begin{table} Lost text."), "never closed"),
        ("a.md", ">" * 99 + " Eels swim.", "nested more than 40"),
        ("a.html", "<div>" * 999 + "Eels swim.", "nested more than 200"),
        ("a.nxml", f"<article>{'<sec>' * 220}{'</sec>' * 220}</article>", "nested more than 200"),
        ("a.nxml", "<article><body><p>Cut sho", "not well-formed"),
        ("a.xml", "<book><p>Eels swim.</p></book>", "no format that Cuebook knows"),
        ("a.doc", "{\\rtf1 Eels swim.}", "no format that Cuebook knows"),
        ("a.html", "<b>" * 4_000_001, "more than 4,000,000 tags"),
        ("a.txt", "eels " * 1_100_000, "more than 5,000,000 characters"),
        ("a.txt", "eels " * 30_000, "more than 100,000 characters"),
    ],
    ids=lambda value: value[:24],
)
def test_limits_and_faults_are_named(name, text, cause, write):
    with pytest.raises(InputError, match=cause):
        read(write(name, text))


def test_corpus_add_reads_papers(cuebook):
    added = cuebook.json("corpus", "add", "moss", PAPERS / "moss.tex")
    assert (added["documents"], added["sentences"]) == (1, 5)


def test_real_papers_are_clean(shared):
    folders = [shared / "documents" / name for name in ("jats", "tei", "pdf", "latex")]
    papers = [read(found.path) for found in find_files(folders, Repairs())]
    assert len(papers) == 14
    for paper in papers:
        assert len(paper.title.split()) > 3 and paper.abstract and len(paper.sections) > 5
        assert not any(s.header.lower() == "references" for s in paper.sections)
        for text in texts((*paper.abstract, *paper.sentences)):
            assert not re.search(r"\\[a-z]{2}|</?[a-z]+>|^DOI:|[\ufb00-\ufb06]", text), paper.name
