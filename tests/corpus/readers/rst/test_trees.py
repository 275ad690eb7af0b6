import contextlib
import gzip
import json
import random
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuebook.corpus.discourse.trees import Branch, Discourse, TreeBuilder
from cuebook.corpus.documents import Document, Sentence
from cuebook.corpus.errors import InputError
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.readers.detection import read_file
from cuebook.corpus.readers.formats import ReadOptions
from cuebook.corpus.readers.rst import builder
from support.trees import WRITERS, group, random_document, rs3, segment


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trees")

    def read(name, content, repairs=None):
        path = folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_path(path, repairs)

    return read


def read_path(path, repairs=None):
    (document,) = read_file(path, ReadOptions(), repairs or Repairs())
    return document


def shape(document):
    tree = document.discourse.tree
    return " ".join(
        f"{'N' if node.nucleus else 'S'}{span.first + 1}-{span.last + 1}"
        for node, span in zip(tree.nodes, tree.spans, strict=True)
    )


def rsd(*rows):
    return "".join(f"{i}\tunit {i}\t0\t_\t_\t_\t{head}\t{rel}\t_\t_\n" for i, head, rel in rows)


def leaf(number, kind="Nucleus", relation="span"):
    return f"( {kind} (leaf {number}) (rel2par {relation}) (text _!unit {number}_!) )\n"


def test_the_worked_example(cases):
    assert shape(read_path(cases / "reservoir.rs3")) == (
        "N1-9 S1-2 N1-1 S2-2 N3-9 N3-6 N3-4 N3-3 S4-4 N5-6 S5-5 N6-6 S7-9 N7-7 S8-9 N8-8 N9-9"
    )


def test_a_relation_without_a_type_is_a_schema(read):
    document = read(
        "schema.rs3",
        '<rst><header><relations><rel name="cause" type="rst"/><rel name="title"/>'
        '<rel name="text"/></relations></header><body>'
        '<segment id="1" parent="5" relname="title">Moss</segment>'
        '<segment id="2" parent="4" relname="span">Moss grew</segment>'
        '<segment id="3" parent="2" relname="cause">because it rained.</segment>'
        '<group id="4" type="span" parent="5" relname="text"/><group id="5" type="span"/>'
        "</body></rst>",
    )
    assert shape(document) == "N1-3 N1-1 N2-3 N2-2 S3-3"


def test_all_formats_agree_on_the_official_trees(shared):
    gum = shared / "corpora" / "gum"
    official = sorted((gum / "dis").iterdir())
    assert len(official) == 20
    for path in official:
        assert read_path(gum / "rs4" / f"{path.stem}.rs4") == read_path(path)
        assert read_path(gum / "rsd" / f"{path.stem}.rsd") == read_path(path)


@given(st.integers(0, 10**6), st.integers(1, 30), st.sampled_from(sorted(WRITERS)))
def test_any_tree_is_read_as_written(read, seed, edus, suffix):
    document = random_document(seed, edus)
    found = read(f"a{suffix}", WRITERS[suffix](document))
    assert found.discourse == document.discourse
    assert [s.text for s in found.sentences] == [s.text for s in document.sentences]


@pytest.mark.parametrize("suffix", WRITERS)
def test_files_as_people_save_them(read, suffix):
    document = random_document(1)
    first = Sentence('a "café" (1) & so_! on')
    text = WRITERS[suffix](replace(document, sentences=(first, *document.sentences[1:])))
    clean = read(f"a{suffix}", text)
    assert clean.sentences[0] == first
    for saved in (
        *(text.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(text.replace("\n", end) for end in ("\r\n", "\r", " \n\n")),
    ):
        assert read(f"a{suffix}", saved) == clean
    assert read(f"a{suffix}.gz", gzip.compress(text.encode())) == clean
    assert read(f"a{suffix}.txt", text) == clean


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_deep_tree(read, suffix):
    edus = 3000
    builder, part = TreeBuilder(edus), edus - 1
    for edu in reversed(range(edus - 1)):
        part = builder.join([Branch(edu, True, "span"), Branch(part, False, "aside")])
    deep = Document("a", (Sentence("more"),) * edus, discourse=Discourse(builder.finish([part])))
    found = read(f"a{suffix}", WRITERS[suffix](deep))
    assert found == deep
    assert max(found.discourse.tree.penalties) == edus - 1
    assert Discourse.from_json(found.discourse.to_json(), edus) == deep.discourse


def test_a_headline_becomes_the_title_and_roots_are_joined(read):
    units = [segment(9, text="News"), segment(1), segment(2, 1, "cause"), segment(3)]
    rows = [(1, 0, "ROOT"), (2, 0, "ROOT"), (3, 2, "cause_r"), (4, 0, "ROOT")]
    for name, text, title in (("a.rs3", rs3(*units), "News"), ("a.rsd", rsd(*rows), "unit 1")):
        repairs = Repairs()
        document = read(name, text, repairs)
        assert (document.title, shape(document)) == (title, "N1-3 N1-2 N1-1 S2-2 N3-3")
        assert len(repairs.counts) == 2
    assert shape(read("a.rs3", rs3(segment(1), segment(2)))) == "N1-2 N1-1 N2-2"


def test_a_relation_that_is_declared_both_ways(read):
    units = [segment(1, 5, "list"), segment(2, 5, "list"), segment(3, 2, "list")]
    text = rs3(*units, group(5, "multinuc"), group(6, "span"))
    text = text.replace("</relations>", '<rel name="List" type="rst"/></relations>')
    repairs = Repairs()
    assert shape(read("a.rs3", text, repairs)) == "N1-3 N1-1 N2-3 N2-2 S3-3"
    assert list(repairs.counts) == ["empty group dropped"]


def test_dependencies_without_heights_nest_from_the_head_outwards(read):
    rows = [(1, 2, "cause_r"), (2, 0, "ROOT"), (3, 2, "aside_r"), (4, 2, "list_m")]
    assert shape(read("a.rsd", rsd(*rows))) == "N1-4 S1-1 N2-4 N2-3 N2-2 S3-3 N4-4"


def test_crossing_branches_are_kept_and_counted(read):
    rows = [(1, 3, "cause_r"), (2, 0, "ROOT"), (3, 2, "aside_r")]
    repairs = Repairs()
    tree = read("a.rsd", rsd(*rows), repairs).discourse.tree
    assert [tree.penalties[node] for node in tree.leaves] == [2, 0, 1]
    assert list(repairs.counts) == ["span with a gap (crossing branches) kept"]


def test_the_habits_of_the_treebank_and_of_parsers(read):
    text = f"( Root (span 1 2)\n{leaf(1)}//TT_ERR{leaf(2, 'Satellite', 'cause')})"
    document = read("wsj_1.out.dis", text.replace("1_!", "1 <P>_!"))
    assert document.name == "wsj_1"
    assert [(s.text, s.paragraph) for s in document.sentences] == [("unit 1", 0), ("unit 2", 1)]
    bare = rs3(segment(1, text="R&D")).replace("&amp;", "&")
    assert read("a.rs3", bare).sentences[0].text == "R&D"


def test_the_pieces_of_a_unit_are_rejoined(read):
    units = [segment(1, 5, "span"), segment(2, 1, "aside"), segment(3, 6, "same-unit")]
    groups = [group(5, "span", 6, "same-unit"), group(6, "multinuc", 7, "list")]
    text = rs3(*units, segment(4, 7, "list"), *groups, group(7, "multinuc"))
    assert read("a.rs3", text).discourse.tree.whole_units() == [[0, 2], [1], [3]]


FAULTS = [
    ("a.rs3", rs3(segment(1, 2, "cause"), segment(2, 1, "cause")), "line 2: .*1 -> 2 -> 1"),
    ("a.rs3", rs3(segment(1), segment(2, 2, "cause")), "line 3: .*cycle"),
    ("a.rs3", rs3(segment(1), segment(2, 7, "cause")), "line 3: the parent '7' .* missing"),
    ("a.rs3", rs3(segment(1), segment(2, 1, "joke")), "line 3: .*'joke' is not declared"),
    ("a.rs3", rs3(segment(1), segment(2, 1, "")), "no relname"),
    ("a.rs3", rs3(segment(1), segment(1)), "used twice"),
    ("a.rs3", rs3(segment(1), segment(2, 1, "list")), "which is a segment"),
    ("a.rs3", rs3(segment(1, 2, "cause"), group(2, "span")), "no nucleus"),
    ("a.rs3", rs3(segment(1), group(2, "heap")), "not 'heap'"),
    ("a.rs3", rs3(), "no EDUs"),
    ("a.rs3", "<html/>", "not <rst>"),
    ("a.rs3", rs3(segment(1))[:-9], "not well-formed"),
    ("a.rs3", "<rst>" + "<a>" * 5000, "depth"),
    # Mending each of these once took more than 2 GB.
    ("a.rs3", rs3(segment(1)).replace("unit", "&" * 200_000), "not well-formed"),
    ("a.dis", f"( Root (span 1 2)\n{leaf(1)}{leaf(2)}", "line 1: .*never closed"),
    ("a.dis", f"( Root (span 1 2)\n{leaf(1)}{leaf(3)})", "line 3: leaf 3 .* leaf 2 is due"),
    ("a.dis", f"( Root (span 1 3)\n{leaf(1)}{leaf(2)})", "holds the leaves 1 to 2"),
    ("a.dis", f"( Root {leaf(1, 'Satellite')}{leaf(2, 'Satellite')})", "no Nucleus"),
    ("a.dis", f"( Root {leaf(1)}{leaf(2).replace('(rel2par span)', '')})", "no relation"),
    ("a.dis", f"( Root {leaf(1).replace('1_!', '1')}{leaf(2)})", "lacks its closing"),
    ("a.dis", f"( Root {leaf(1)}{leaf(2, 'Nucleuſ')})", "line 2: expected a node"),
    ("a.dis", f"( Root {leaf(1)}))", "expected \\( Root"),
    ("a.dis", "", "no EDUs"),
    ("a.rsd", rsd((1, 2, "cause_r"), (2, 1, "cause_r")), "line 1: .*cycle"),
    ("a.rsd", rsd((1, 0, "ROOT"), (2, 5, "cause_r")), "line 2: the parent '5'"),
    ("a.rsd", rsd((1, 0, "ROOT"), (2, 1, "cause")), "line 2: .*not declared"),
    ("a.rsd", rsd((1, 0, "ROOT"), (1, 0, "ROOT")), "used twice"),
    ("a.rsd", rsd((1, 0, "ROOT"), (2, "9" * 5000, "cause_r")), "line 2: columns 1, 3 and 7"),
    ("a.rsd", rsd((1, 0, "ROOT")).replace("\t", " "), "8 columns"),
]


@pytest.mark.parametrize(("name", "text", "message"), FAULTS, ids=[f[2] for f in FAULTS])
def test_a_fault_is_named(read, name, text, message):
    with pytest.raises(InputError, match=message):
        read(name, text)


def test_an_external_entity_is_not_loaded(read, tmp_path):
    (tmp_path / "private").write_text("private")
    doctype = f'<!DOCTYPE rst [<!ENTITY outside SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    text = doctype + rs3(segment(1)).replace("unit 1", "unit &outside;")
    assert read("a.rs3", text).sentences[0].text == "unit"


@pytest.mark.parametrize("suffix", WRITERS)
def test_limits(read, monkeypatch, suffix):
    text = WRITERS[suffix](random_document(0, 11))
    monkeypatch.setattr(builder, "MAX_EDUS", 10)
    with pytest.raises(InputError, match="may have 10 EDUs"):
        read(f"a{suffix}", text)
    monkeypatch.setattr(builder, "MAX_TREE_BYTES", 2**20)
    with pytest.raises(InputError, match="may take 1 MB"):
        read(f"a{suffix}.gz", gzip.compress((text + " " * 2**20).encode()))


@pytest.mark.parametrize("suffix", WRITERS)
def test_damage_gives_a_sound_tree_or_an_input_error(read, suffix):
    rng, accepted = random.Random(0), 0
    junk = ["", "0", "1", "2", "5", "(", ")", "_!", "\t", "\n", "span", "list", "multinuc", "²"]
    for seed in range(500):
        pieces = re.findall(r"\w+|\W", WRITERS[suffix](random_document(seed, 5)))
        numbers = [i for i, piece in enumerate(pieces) if piece.isdigit()]
        pieces[rng.choice(rng.choice([numbers, range(len(pieces))]))] = rng.choice(junk)
        with contextlib.suppress(InputError):
            document = read(f"a{suffix}", "".join(pieces))
            stored = json.loads(json.dumps(document.discourse.to_json()))
            assert Discourse.from_json(stored, len(document.sentences)) == document.discourse
            accepted += 1
    assert 0 < accepted < 500


@pytest.mark.parametrize(
    "change",
    [
        {"tree": 3},
        {"tree": [[-1, True, "", None], [0, True, "span", 0], [0, False, "cause", 0]]},
        {"tree": [[-1, True, "", None], [2, True, "span", 0], [0, False, "cause", 1]]},
        {"tree": [[-1, True, "", None], [0, False, "span", 0], [0, False, "cause", 1]]},
        {"tree": [[-1, True, "", 0], [0, True, "span", 1]]},
        {"tree": [[-1, True, "", 0], [-1, True, "", 1]]},
        {"extracts": {"ann": [2]}},
        {"genre": None},
        {"other": 1},
    ],
)
def test_a_damaged_stored_tree_is_refused(change):
    with pytest.raises(ValueError, match=r"'tree'|'extracts'"):
        Discourse.from_json(random_document(0, 2).discourse.to_json() | change, 2)
