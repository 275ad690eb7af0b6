from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from cuebook.corpus.errors import InputError
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.io.table_writing import write_table
from cuebook.lexicon.exchange import dictionaries
from cuebook.lexicon.exchange.categories import with_classes
from cuebook.lexicon.exchange.phrase_lists import read_phrase_list
from cuebook.lexicon.exchange.phrase_tables import parse_rows


def saved(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def imported(cuebook, file, *options, status=0):
    """Each phrase's class, and what was said on stderr."""
    told = cuebook("phrase", "import", "main", file, "--quality", 1, *options, status=status).err
    listed = [] if status else cuebook.json("phrase", "list", "main")
    return {each["pattern"]: each["class"] for each in listed}, told


def unclassed(*patterns):
    return dict.fromkeys(patterns, "ZERO")


HEDGES = {"perhaps": "Hedge", "clearly": "Booster"}
CASES = {
    "commented-list.txt": unclassed("it may be that", "to some extent", "appears to"),
    "ngram-export.csv": unclassed("in the light of", "with a view to", "it follows that"),
    "headerless-list.txt": {
        "we argue that": "AIM",
        "unlike earlier work": "CONTRAST",
        "in conclusion": "RESULT",
    },
    "liwc.dic": {**HEDGES, "suggest~": "Hedge", "kind of": "Hedge", "rather": "Booster-Hedge"},
    "quanteda.yml": {**HEDGES, "to some extent": "Hedge", "no doubt": "Booster"},
}


@pytest.mark.parametrize("name", CASES)
def test_cases(cuebook, cases, name):
    found, told = imported(cuebook, cases / "phrase-lists" / name)
    assert found == CASES[name]
    assert ("comment line skipped: 5" in told) == (name == "commented-list.txt")
    again = cuebook.json("phrase", "import", "main", cases / "phrase-lists" / name, "--quality", 1)
    assert again["unchanged"] == len(found)


def test_wildcards_match_what_their_authors_meant(cuebook, cases):
    imported(cuebook, cases / "phrase-lists" / "wildcard-list.txt")
    cuebook("snapshot", "create", "main")
    matches = cuebook.json("match", "main@1", cases / "phrase-lists" / "wildcard-text.txt")
    expected = ["suggests", "We hypothesised", "It is possible that", "suggest"]
    assert [match["text"] for match in matches] == expected


@pytest.mark.parametrize("file", ["out.csv", "out.xlsx", "out.jsonl"])
def test_an_export_keeps_its_gaps_and_what_looks_like_a_comment(cuebook, file):
    patterns = {"we* that", "we * show", "# of", "% of", "posit~ | not after not"}
    for pattern in patterns:
        cuebook("phrase", "add", "first", pattern, "--quality", 2)
    cuebook("phrase", "export", "first", file)
    assert imported(cuebook, file)[0].keys() == patterns


def test_a_quanteda_export_comes_back_with_classes_and_qualities(cuebook):
    cuebook("phrase", "add", "first", "we suggest~", "--quality", 3, "--class", "CO/CL-RESU")
    cuebook("phrase", "add", "first", "no", "--quality", -1)
    cuebook("phrase", "export", "first", "d.yml")
    cuebook("phrase", "import", "main", "d.yml")
    listed = cuebook.json("phrase", "list", "main")
    assert {(p["pattern"], p["quality"], p["class"]) for p in listed} == {
        ("we suggest~", 3, "CO/CL-RESU"),
        ("no", -1, "ZERO"),
    }


@pytest.mark.parametrize(
    ("name", "text", "options", "expected"),
    [
        ("a.txt", "# Phrases\nso, we\n\\% of\nword\n", [], unclassed("so, we", "\\% of", "word")),
        ("a.txt", "(a|possib*) * b\nself-*\n", [], unclassed("(a|possib~) * b", "self-~")),
        ("a.csv", "phrase,quality\n# a, b, c\nwe argu*,2\n", [], unclassed("we argu~")),
        ("a.csv", 'we show,Aim\n"so, we",Aim\n', [], {"we show": "Aim", "so, we": "Aim"}),
        ("a.txt", '"we show"\t"A"\n', [], {"we show": "A"}),
        ("a.tsv", "we show\t41\nword\t17\n", [], unclassed("we show", "word")),
        ("a.csv", "we show\nthus\n", ["--phrase-column", 1], unclassed("we show", "thus")),
        ("a.csv", "A;we show\n", ["--phrase-column", 2], {"we show": "A"}),
        (
            "a.csv",
            "Wendung,n\nwir zeigen,4\n",
            ["--phrase-column", "wendung"],
            unclassed("wir zeigen"),
        ),
        ("a.csv", "phrase,move\nthus,Step 1\n", ["--class-column", "move"], {"thus": "Step 1"}),
        ("a.csv", "word,sentiment\ngood,positive\n", [], {"good": "positive"}),
        ("a.dicx", "DicTerm,A,B\nhop*,X,\n:),,X\n", [], {"hop~": "A", ":\\)": "B"}),
        ("a.txt", "%\n01 A\n%\nkind of 01\n", [], {"kind of": "A"}),
        (
            "a.dic",
            "%\n1\tall (All)\n\t2\tpos (Good)\n%\nglad\t1\t2\n24 7\t1\n",
            [],
            {"glad": "pos", "24 7": "all"},
        ),
        (
            "a.yml",
            "A:\n  x: [no, 1.0]\n  y:\nB: ~\nC: it's\n",
            [],
            {"no": "A.x", "1.0": "A.x", "it's": "C"},
        ),
        ("a.yml", "- A:\n  - x: [up]\n  - so\n", [], {"up": "A.x", "so": "A"}),
        (
            "a.yml",
            "Method: [we use]\nResult: [we find]\n",
            [],
            {"we use": "SOLU", "we find": "RESU"},
        ),
    ],
)
def test_layouts(cuebook, name, text, options, expected):
    assert imported(cuebook, saved(name, text), *options)[0] == expected


def test_columns_of_a_workbook_by_number(cuebook):
    write_table(Path("a.xlsx"), ["we show", "3"], [["thus", 0]])
    cuebook("phrase", "import", "main", "a.xlsx", "--quality-column", 2)
    listed = cuebook.json("phrase", "list", "main")
    assert {p["pattern"]: p["quality"] for p in listed} == {"we show": 3, "thus": 0}


def test_a_mapping_fits_categories_to_an_existing_lexicon(cuebook):
    cuebook("phrase", "add", "main", "we show", "--quality", 2)
    file = saved("a.yml", "Hedge: {weak: [may, rather]}\nBooster: [rather]\nFiller: [well]\n")
    assert "--scheme" in imported(cuebook, file, status=1)[1]
    saved("m.toml", 'base = "teufel"\n[labels]\nHedge = "CO/CL"\nBooster = "RESU"\nFiller = ""\n')
    found, _ = imported(cuebook, file, "--scheme", "m.toml")
    assert found == {**unclassed("we show", "well"), "may": "CO/CL", "rather": "CO/CL-RESU"}


def test_a_phrase_of_three_categories_keeps_them_in_its_note(cuebook):
    found, told = imported(cuebook, saved("a.yml", "A: [x, y]\nB: [x]\nC: [x, z]\n"))
    assert found["x"] == "B" and "several categories" in told
    assert "categories: A, B, C" in [p["note"] for p in cuebook.json("phrase", "list", "main")]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "Wendung,n\nwir zeigen,4\n", "--phrase-column"),
        ("a.txt", "Wendung\tn\nwir zeigen\t4\n", "--phrase-column"),
        ("a.dic", "3\nword/AB\n", "two lines of %"),
        ("a.dic", "%\n1\tA\n1\tB\n%\n", "line 3: expected a new number"),
        ("a.dic", "%\n1\tA\n%\nso\t7\n", "line 4: the category 7"),
        ("a.dic", "%\n1\tA\n%\nso\n", "line 4: 'so' has no category"),
        ("a.dic", "%\n1\tA\n%\nkind\t<of>1/1\n", "line 4: LIWC's rules"),
        ("a.yml", "A: [ok, '*ceit*']", "'*ceit*' has a wildcard"),
        ("a.yml", "A: ['wom?n']", "'wom?n' has a wildcard"),
        ("a.yml", "A: &a [x]\nB: *a", "line 2: YAML aliases"),
        ("a.yml", "A: [x\nB: y", "line 2: not valid YAML"),
        ("a.yml", "A: " + "[" * 50, "at most 20 deep"),
        ("a.yml", "".join(f"c{n}: [w{n}]\n" for n in range(201)), "201 categories"),
        ("a.yml", "".join(f"c{n}: [w]\n" for n in range(300)), "line 201: a phrase is in over"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_named_and_nothing_is_written(cuebook, name, text, cause):
    assert cause in imported(cuebook, saved(name, text), status=1)[1]
    assert not Path("cuebook.db").exists()


def test_a_dictionary_has_a_size_limit(cuebook, monkeypatch):
    monkeypatch.setattr(dictionaries, "MAX_DICTIONARY_CHARACTERS", 5)
    assert "split it" in imported(cuebook, saved("a.yml", "A: [we show]"), status=1)[1]


PIECES = [*"%#*?~|()[]{}:,;-'\"\\&!\t\n\n \r²\x85", "1", "2", "we", "A", "term", "ZERO", "- ", ": "]
OPENINGS = {
    "a.dic": "%\n1\tA\n2\tB\n%\n",
    "a.yml": "A:\n",
    "a.txt": "",
    "a.csv": "",
    "a.dicx": "DicTerm,A\n",
}


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(sorted(OPENINGS)), st.booleans(), st.lists(st.sampled_from(PIECES)))
def test_any_text_is_read_or_refused(tmp_path, name, opened, pieces):
    path, repairs = tmp_path / name, Repairs()
    path.write_text(OPENINGS[name] * opened + "".join(pieces), encoding="utf-8")
    try:
        table = read_phrase_list(path, repairs, needs_quality=False).table
        table, scheme = with_classes(table, name="x", scheme=None, mapping=None, repairs=repairs)
    except InputError:
        return
    good, bad = parse_rows(table, scheme, repairs, needs_quality=False)
    assert len(good) + len(bad) <= len(table.rows)
    assert all(row.values.get("class_", "ZERO") in scheme.classes for row in good)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.txt", "```text\nwe argue\nin sum\n```\n"),
        ("list.txt", "~~~\nwe argue\nin sum\n~~~\n"),
        ("list.csv", "```csv\nphrase,note\nwe argue,\nin sum,\n```\n"),
    ],
)
def test_a_markdown_fence_is_no_phrase(cuebook, name, text):
    classes, told = imported(cuebook, saved(name, text))
    assert classes == unclassed("we argue", "in sum")
    assert "Markdown fence skipped" in told
