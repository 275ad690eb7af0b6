import json
from pathlib import Path

import pytest

from cuebook.corpus.checks import check_corpus
from cuebook.corpus.documents import Corpus, Document, Sentence
from cuebook.corpus.labels.schemes import Scheme


def document(name, split="train", roles=("method", "result") * 6, text=None):
    sentences = tuple(Sentence(text or f"On {name}, São Tomé.", (role,)) for role in roles)
    return Document(name, sentences, split=split)


def codes(*extra):
    documents = (document("a"), document("b", "test"), *extra)
    roles = sorted({role for d in documents for s in d.sentences for role in s.roles})
    return [f.code for f in check_corpus(Corpus("c", documents, Scheme("c", tuple(roles))))]


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        (document("c", text="Pre- and post-tests hold if a < b."), []),
        (document("c", roles=["aim"]), ["rare-label"]),
        (document("c", "test", roles=["aim"] * 10), ["test-only-label"]),
        (document("c", roles=["Methods", "reslut"] * 10), ["similar-labels"] * 2),
        (document("c", roles=["type1", "type2"] * 10), []),
        (document("a"), ["duplicate"]),
        (document("b"), ["split-leak"]),
        (Document("c", (Sentence("Bare."),), split="train"), ["no-labels"]),
        *(
            (document("c", text=text), ["damaged-text"])
            for text in (
                "cafÃ©",
                "caf\ufffd",
                "a\x1bb",
                "<i>a</i>",
                "meas- ured",
                "it is one of the " * 200,
            )
        ),
    ],
)
def test_each_fault_has_its_code(extra, expected):
    assert codes(extra) == expected


def test_check_and_export_from_the_command_line(cuebook):
    Path("t.csv").write_text("doc,text,label\n1,One.,aim\n1,Two.,Aim\n1,Three.,aim\n2,Four.,end\n")
    cuebook("corpus", "add", "c", "t.csv", "--split", "train")
    assert "'Aim' was read as 'aim'" in cuebook("corpus", "check", "c").out
    findings = cuebook.json("corpus", "check", "c", "--strict", status=1)
    assert {f["code"] for f in findings} == {"empty-split", "rare-label", "similar-labels"}

    assert cuebook.json("corpus", "export", "c", "c.jsonl")["sentences"] == 4
    assert cuebook.json("corpus", "export", "c", "c.csv", "--split", "test")["sentences"] == 0
    cuebook("--db", "other.db", "corpus", "add", "c", "c.jsonl")
    again = cuebook("--db", "other.db", "corpus", "export", "c", "-").out
    assert again == Path("c.jsonl").read_text()
    assert json.loads(again.splitlines()[0])["documents"] == 2


def test_schemes_from_the_command_line(cuebook):
    assert {"teufel", "nicta"} <= {row["name"] for row in cuebook.json("scheme", "list")}
    shown = cuebook.json("scheme", "show", "nicta")
    assert (len(shown["classes"]), shown["labels"]["other"]) == (16, None)
    assert "population, intervention" in cuebook("scheme", "show", "nicta").out
    assert "teufel" in cuebook("scheme", "show", "nothing", status=1).err
