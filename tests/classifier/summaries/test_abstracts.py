import pytest

from cuebook.classifier.summaries.abstracts import abstract
from cuebook.classifier.summaries.annotation import AnnotatedPaper, AnnotatedSentence
from cuebook.classifier.summaries.extracts import extract
from cuebook.classifier.summaries.self_contained import dangles, is_whole
from cuebook.corpus.documents import Document
from cuebook.corpus.errors import InputError
from cuebook.corpus.labels.schemes import default_scheme

ROLES = default_scheme().roles
ROWS = {
    "background": ("BACK", 0.01, "Eels have declined across Europe."),
    "related": ("RWRK", 0.2, "Li built a brush ladder."),
    "conclusion": ("CO/CL", 0.7, "Cheap passes can restore migration."),
    "purpose": ("PU/PR", 0.9, "We ask whether ladders help young eels climb weirs."),
    "restated": ("PU/PR", 0.8, "We asked if young eels are helped by ladders on weirs."),
    "method": (
        "SOLU",
        0.5,
        "We counted arrivals by hand on forty nights in the spring of each year.",
    ),
    "short method": ("SOLU", 0.4, "A camera filmed it."),
    "dangling": ("RESU", 0.95, "This doubled the catch upstream."),
    "lead-in": ("RESU", 0.9, "Our three main findings are:"),
    "result": ("RESU", 0.3, "Passage rose by half."),
}
NAMES = {text: name for name, (_, _, text) in ROWS.items()}


def paper(rows=None, roles=ROLES):
    sentences = [
        AnnotatedSentence(n, text, "", role, probability, {r: float(r == role) for r in roles})
        for n, (role, probability, text) in enumerate(rows or ROWS.values())
    ]
    return AnnotatedPaper(Document("eels", ()), tuple(sentences), roles)


def names(made):
    return [NAMES[sentence.text] for sentence in made.sentences]


def test_an_extract_is_the_most_probable_sentences_in_the_order_of_the_text():
    assert names(extract(paper(), 3)) == ["purpose", "restated", "dangling"]
    assert names(extract(paper(), 99)) == list(ROWS)
    assert len(extract(paper([ROWS["result"]] * 3), 3).sentences) == 1


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"sentences": 5}, ["related", "purpose", "method", "result", "conclusion"]),
        ({"sentences": 4}, ["purpose", "method", "result", "conclusion"]),
        ({"sentences": 2}, ["purpose", "conclusion"]),
        ({"sentences": 3, "reader": "novice"}, ["background", "purpose", "conclusion"]),
        ({"sentences": 1, "reader": "novice"}, ["purpose"]),
        ({"reader": "expert"}, ["purpose", "method", "short method", "result", "conclusion"]),
        ({"words": 18}, ["purpose", "short method", "conclusion"]),
        ({"words": 18, "sentences": 1}, ["purpose"]),
        ({"words": 3}, []),
        ({"roles": ["result", "back"]}, ["result", "background"]),
        ({"roles": ["purpose"], "sentences": 2}, ["purpose"]),
    ],
    ids=str,
)
def test_filling_the_template(options, expected):
    assert names(abstract(paper(), **options)) == expected


AIM = ("PU/PR", 0.98, "Therefore, the aim of this study was to test ladders for young eels.")
FINDING = ("CO/CL", 0.4, "Taken together, these results show that ladders suit young eels.")


@pytest.mark.parametrize(
    "names", [("PU/PR", "CO/CL"), ("objective", "result"), ("Goa", "Con"), ("AIM", "RESULTS")]
)
def test_the_aim_and_the_finding_are_kept_in_any_scheme_that_has_them(names):
    methods = [("other", 0.9, f"We built {n} ramps of brush.") for n in ("two", "six", "ten")]
    rows = [(names[0], *AIM[1:]), *methods, (names[1], *FINDING[1:])]
    found = paper(rows, (*names, "other"))
    for made in (extract(found, 2), abstract(found, sentences=2), abstract(found, words=23)):
        assert made.text == f"{AIM[2]} {FINDING[2]}"
    assert extract(found, 1).text == AIM[2]
    assert extract(found, roles=["aim"]).text == AIM[2]


def test_a_faint_finding_displaces_nothing():
    faint = paper([AIM, ROWS["method"], ("CO/CL", 0.1, FINDING[2])])
    assert [sentence.role for sentence in extract(faint, 2).sentences] == ["PU/PR", "SOLU"]


def test_an_extract_keeps_only_the_roles_that_are_asked_for():
    assert names(extract(paper(), 2, roles=["method", "CO/CL"])) == ["conclusion", "method"]
    assert not extract(paper(), roles=["topic"]).sentences
    with pytest.raises(InputError, match="use one of BACK"):
        extract(paper(), roles=["moral"])


def test_spare_words_are_not_spent_on_weak_sentences():
    weak = paper([ROWS["method"], ("SOLU", 0.02, ROWS["short method"][2])])
    assert names(abstract(weak)) == ["method"]
    assert names(abstract(weak, sentences=2)) == ["method", "short method"]


def test_no_length_is_exceeded():
    for words in range(4, 60):
        assert 0 < len(abstract(paper(), words=words).text.split()) <= words


def test_a_dangling_sentence_is_the_last_resort():
    assert names(abstract(paper([ROWS["dangling"]]))) == ["dangling"]


def test_readers_apply_to_other_schemes_by_the_names_of_their_roles():
    rows = [("background", *ROWS["background"][1:]), ("outcome", *ROWS["result"][1:])]
    other = paper(rows, ("background", "outcome"))
    assert names(abstract(other, reader="novice")) == ["background", "result"]
    assert names(abstract(other, reader="expert")) == ["result"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"roles": ["moral"]}, "use one of BACK"),
        ({"words": 0}, "at least 1"),
        ({"reader": "x"}, "novice"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(InputError, match=cause):
        abstract(paper(), **options)


@pytest.mark.parametrize(
    "opening",
    "This shows|These results|It is fast and|They found|However, we|In this way|To test this,|"
    "Taken together, these data|The latter is|Such a rule|For example, we|In this section we|"
    "Both of these|Importantly, this effect".split("|"),
)
def test_dangling_openings(opening):
    assert dangles(f"{opening} ...")


@pytest.mark.parametrize(
    "opening",
    "This paper shows|In this study, we|It is well known that|Here we show|Theseus was|"
    "Items were|So-called weirs|Our results show|There is no|In conclusion, eels".split("|"),
)
def test_openings_that_stand_alone(opening):
    assert not dangles(f"{opening} ...")


def test_whole_sentences():
    assert is_whole("mRNA levels rose in all eels.[3]")
    assert not any(
        map(is_whole, ["Results.", "and so the eels swim on.", "We find the following:"])
    )
