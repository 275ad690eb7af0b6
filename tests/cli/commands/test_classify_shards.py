"""`classify` on a folder of shards."""

import json
import shutil
from pathlib import Path

import pytest

from cuebook.corpus.text.tokens import tokenize
from support.samples import SAMPLE

SENTENCES = [
    "Little is known about how eels climb (Ames et al., 2001).",
    "We don't count the Straße's elvers, as Table 2 shows.",
    "We conclude that light deters 4.5% of them.",
]


def by_name(outcome):
    return {each["document"]: each | {"file": ""} for each in json.loads(outcome.out)}


@pytest.fixture
def shards(cuebook):
    Path("texts").mkdir()
    for name, sentences in (("a", SENTENCES), ("b", ["Moss grows on roofs.", "We weighed it."])):
        record = {"id": name, "sentences": sentences, "labels": ["BACK"] * len(sentences)}
        Path("texts", f"{name}.jsonl").write_text(json.dumps(record))
    cuebook("corpus", "shard", "shards", "texts", "--split", "train")
    return Path("shards")


def test_shards_give_the_results_of_their_files(cuebook):
    made = json.loads(cuebook("corpus", "shard", "shards", SAMPLE, "--json").out)
    outcome = cuebook("classify", "shards", "--json")
    found, expected = by_name(outcome), by_name(cuebook("classify", SAMPLE, "--json"))
    assert len(found) == made["train"] and "as tokens" not in outcome.err
    assert found == {name: expected[name] for name in found}


def test_shards_without_their_text_are_read_as_tokens(cuebook, shards):
    for path in shards.glob("*.json.gz"):
        path.unlink()
    outcome = cuebook("classify", shards, "--json")
    assert "shards without their text are read as tokens" in outcome.err
    found, expected = by_name(outcome), by_name(cuebook("classify", "texts", "--json"))

    def essence(sentence):
        words = [token.text for token in tokenize(sentence["text"])]
        return words, sentence["roles"], sentence["probability"], sentence["given_roles"]

    assert found.keys() == expected.keys()
    for name, document in expected.items():
        assert [*map(essence, found[name]["sentences"])] == [*map(essence, document["sentences"])]


def test_a_damaged_or_foreign_file_of_text_is_reported(cuebook, shards):
    [path] = shards.glob("*.json.gz")
    path.write_bytes(path.read_bytes()[:-20])
    assert f"{path.name}: this file is damaged" in cuebook("classify", shards, status=1).err
    cuebook("corpus", "shard", "others", "texts/b.jsonl", "--split", "train")
    shutil.copy(Path("others", path.name), path)
    assert "belongs to another shard" in cuebook("classify", shards, status=1).err
