from dataclasses import replace

import pytest

from cuebook.corpus.documents import Corpus, Document, Sentence
from cuebook.corpus.labels.schemes import Scheme, default_scheme
from cuebook.lexicon.entries import Entry, Wording
from cuebook.lexicon.matching.concordance import Concordance
from cuebook.lexicon.phrasebook.book import compile_phrasebook
from cuebook.lexicon.phrasebook.examples import ExampleChooser
from cuebook.lexicon.phrasebook.roles import role_names
from cuebook.lexicon.phrases import Evidence, Phrase
from cuebook.lexicon.snapshots import Snapshot
from support.workbench import small_corpus

PHRASES = (
    Phrase("we show", 3, "CO/CL"),
    Phrase("we demonstrate", 2, "CO/CL"),
    Phrase("in this paper", 3, "ZERO"),
    Phrase("our method", 1, "SOLU-PU/PR"),
    Phrase("for example", -1),
    Phrase("matter", 1, "CO/CL"),
    Phrase("never written", 3, "CO/CL"),
)
ENTRIES = (
    Entry(patterns=("we show", "we demonstrate"), headword="we show that"),
    Entry(patterns=("matter",), is_cue=True),
)
SNAPSHOT = Snapshot("cues", 1, PHRASES, {}, default_scheme(), entries=ENTRIES)


def compiled(snapshot=SNAPSHOT, corpus=None):
    return compile_phrasebook(snapshot, Concordance(corpus or small_corpus(), {}))


def test_entries_are_filed_by_role_with_their_evidence():
    book = compiled()
    assert [(e.role, e.headword) for e in book.entries] == [
        ("TOPI", "in this paper"),
        ("SOLU", "our method"),
        ("CO/CL", "we show that"),
        ("CO/CL", "never written"),
        (None, "for example"),
    ]
    shown = book.entries[2]
    assert shown.wordings == (Wording("we demonstrate", 6), Wording("we show", 6))
    assert (shown.evidence.sentences, shown.evidence.documents) == (12, 12)
    assert (shown.precision.value, shown.quality, book.cues) == (1, 3, 1)
    assert book.entries[-1].precision is None


def test_examples_have_the_role_and_differ_in_document_and_wording():
    entries = {entry.headword: entry for entry in compiled().entries}
    assert all("SOLU" in each.roles for each in entries["our method"].examples)
    examples = entries["we show that"].examples
    assert len({each.document for each in examples} - {"secret"}) == 3
    assert examples[0].text[examples[0].start : examples[0].end] == "we show that"
    assert "we demonstrate" in {e.text[e.start : e.end] for e in examples}


GOOD = "We argue that the moss on the north wall grows faster in a wet year than in a dry one."


@pytest.mark.parametrize(
    "poor",
    [
        "We argue that.",
        GOOD[:-1] + ", and the moss on the wall grows" * 6 + ".",
        GOOD.lower()[:-1],
        "Thus " + GOOD,
        GOOD.replace("the moss", "f(x) = [3]"),
    ],
)
def test_a_sentence_that_reads_alone_is_preferred(poor):
    documents = [Document(name, (Sentence(text),)) for name, text in (("a", poor), ("b", GOOD))]
    concordance = Concordance(Corpus("c", tuple(documents), default_scheme()), {})
    [best] = ExampleChooser(concordance).choose(concordance.hits("we argue"), None, 1)
    assert best.text == GOOD


def test_functions_come_before_the_rest_of_their_role():
    entries = (*ENTRIES, Entry(patterns=("never written",), function="claiming"))
    book = compiled(replace(SNAPSHOT, entries=entries))
    assert [e.function for e in book.entries if e.role == "CO/CL"] == ["claiming", ""]


def test_without_a_corpus_the_stored_counts_serve():
    evidence = Evidence(10, 4, 0, {"CO/CL": 8, "RESU": 2})
    stored = replace(ENTRIES[0], wordings=(Wording("we show", 10),), evidence=evidence)
    book = compile_phrasebook(replace(SNAPSHOT, entries=(stored,)))
    [entry] = [each for each in book.entries if each.evidence]
    assert (entry.precision.value, entry.wordings, entry.examples) == (0.8, stored.wordings, ())


def test_mined_phrases_without_entries_are_grouped_and_their_cues_left_out():
    patterns = ["we show", "we show that", "finally , we", "matter", "we * that", "the method"]
    by_run = {"origin": "mined", "quality_by": "run", "class_by": "run"}
    phrases = [Phrase(pattern, 2, "CO/CL", **by_run) for pattern in patterns]
    book = compiled(replace(SNAPSHOT, phrases=(*phrases, Phrase("vary")), entries=()))
    assert [e.patterns for e in book.entries] == [
        ("finally , we", "we show", "we show that"),
        ("vary",),
    ]
    assert book.cues == 3


def test_roles_of_another_scheme_are_no_evidence_for_a_class():
    snapshot = replace(SNAPSHOT, phrases=(Phrase("we show", 1, "A"),), scheme=Scheme("s", ("A",)))
    [entry] = compiled(snapshot).entries
    assert (entry.role, entry.precision_roles, len(entry.examples)) == ("A", (), 3)


@pytest.mark.parametrize(
    ("scheme", "names"),
    [
        (Scheme("art", ("Con", "Bac", "New")), ["Background", "Conclusion", "New"]),
        (Scheme("debate", ("Con", "Pro")), ["Con", "Pro"]),
        (
            Scheme("s", ("RELATED_WORK", "RatioOfCase", "RCT")),
            ["Related work", "Ratio of case", "RCT"],
        ),
        (Scheme("s", ("MET",), aliases={"METHODS": "MET", "PROCEDURES": "MET"}), ["Methods"]),
    ],
)
def test_roles_have_plain_names(scheme, names):
    assert list(role_names(scheme).values()) == names
