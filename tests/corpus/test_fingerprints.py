import hashlib
import random
import string
from dataclasses import astuple, replace

import pytest

from cuebook.corpus.documents import Corpus, Document, LeftOut, Sentence
from cuebook.corpus.errors import InputError
from cuebook.corpus.fingerprints import (
    _letters,
    _shingle_hashes,
    copy_groups,
    find_copies,
    fingerprint,
    joined_seen,
    pack_details,
    unpack_details,
)
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.labels.schemes import default_scheme
from cuebook.corpus.readers.detection import read_files
from cuebook.corpus.readers.formats import ReadOptions
from cuebook.corpus.splits import fold_numbers, place_documents, recorded_splits

TEMPLATES = [
    "In this paper we propose a new method for {} {}.",
    "Our results show that the {} clearly improves the {}.",
    "Much recent work has been devoted to the study of {} and {}.",
    "We conclude that {} is of great importance for {}.",
]


def prose(seed, sentences=8):
    draw = random.Random(seed)
    return [
        " ".join("".join(draw.choices(string.ascii_lowercase, k=6)) for _ in range(18)) + "."
        for _ in range(sentences)
    ]


def damaged(texts, rate, seed=0):
    draw = random.Random(seed)
    return ["".join("x" if draw.random() < rate else c for c in text) for text in texts]


def document(texts, name="d", split=None):
    return Document(name, tuple(Sentence(text) for text in texts), split=split)


def groups(*texts):
    return copy_groups([fingerprint(document(t)) for t in texts])


def test_layout_and_labels_do_not_change_a_fingerprint():
    plain = document(["We argue that the naïve filter fails.", "It isn't new."])
    other = Document(
        "d", (Sentence("WE ar- gue that the naive ﬁlter fails . It is n't new", ("A",)),)
    )
    assert fingerprint(plain) == fingerprint(other)


def released(texts, name="d"):
    """The fingerprint that release 0.1.0 made: the 96 lowest hashes, in text order."""
    hashes = list(dict.fromkeys(_shingle_hashes(_letters(" ".join(texts))).tolist()))
    cutoff = sorted(hashes)[:96][-1]
    sketch = b"".join(each.to_bytes(4, "little") for each in hashes if each <= cutoff)
    return replace(fingerprint(document(texts, name)), sketch=sketch)


def seen(candidates, known):
    prints = ([fingerprint(document(texts)) for texts in side] for side in (candidates, known))
    return sorted(find_copies(*prints))


def test_stored_fingerprints_stay_valid():
    texts = [f"Sentence {n} says {n * n}, süß." for n in range(200)]
    found = fingerprint(document(texts))
    assert found.digest[:16] == "109aa4e9bc68c499"
    assert hashlib.sha256(released(texts).sketch).hexdigest()[:16] == "e66ab5ea45ff2e33"
    assert len(found.sketch) == 580


def test_released_fingerprints_find_copies_and_excerpts():
    known = [released(prose(0, 8), "short"), released(prose(1, 150), "long")]
    asked = [damaged(prose(0, 8), 0.01), damaged(prose(1, 150), 0.02), prose(1, 150)[40:70]]
    copies = find_copies([fingerprint(document(texts)) for texts in (*asked, prose(2))], known)
    assert {i: c.original.name for i, c in copies.items()} == {0: "short", 1: "long", 2: "long"}
    new = fingerprint(document(prose(0, 8)))
    assert joined_seen([new], known[:1]) == (replace(new, name="short"),)


def test_a_released_fingerprint_of_a_whole_file_finds_its_documents():
    text = prose(0, 400)
    asked = [fingerprint(document(text[at : at + 4])) for at in range(0, 400, 16)]
    other = [fingerprint(document(prose(n, 4))) for n in range(1, 9)]
    found = find_copies(asked + other, [released(text)])
    assert len(found) >= 10
    assert max(found) < len(asked)


@pytest.mark.parametrize(("ours", "theirs"), [(8, 400), (400, 8), (10, 7), (40, 25)])
def test_text_that_is_cut_differently_is_seen(ours, theirs):
    text = prose(0, 400)
    asked, known = ([text[at : at + n] for at in range(0, 400, n)] for n in (ours, theirs))
    assert seen([*asked, prose(1, ours)], known) == list(range(len(asked)))


def test_sentences_that_are_dealt_out_anew_are_seen():
    text = prose(0, 200)
    known = [text[at : at + 20] for at in range(0, 200, 20)]
    assert seen([text[at::10] for at in range(10)], known) == list(range(10))


def test_a_quotation_makes_no_copy():
    assert seen([prose(0, 40) + prose(1, 40)[:4]], [prose(1, 40)]) == []


def test_a_document_is_seen_if_its_labelled_sentences_are():
    texts = [prose(n, 150) for n in range(5)]
    rows = [fingerprint(document([s for text in texts for s in text[::12]]))]

    def labelled(text, first):
        sentences = (Sentence(s, ("A",) * (at % 12 == first)) for at, s in enumerate(text))
        return fingerprint(Document("d", tuple(sentences)))

    assert len(find_copies([labelled(text, 0) for text in texts], rows)) == 5
    assert find_copies([labelled(text, 1) for text in texts], rows) == {}
    whole = replace(labelled(texts[0], 0), distinct_from=("ab" * 32,))
    assert astuple(unpack_details(whole.digest, pack_details(whole), "d")) == astuple(whole)


@pytest.mark.parametrize("count", [5, 300])
def test_any_number_of_versions_are_one_group(count):
    edited = ([*prose(0), f"This is version {n} of the text."] for n in range(count))
    scanned = (damaged(prose(1), 0.008, seed) for seed in range(count))
    assert list(map(len, groups(*edited, *scanned))) == [count, count]


def test_a_copy_is_found_among_documents_with_one_appendix():
    texts = [prose(n, 6 + n % 5) + prose("appendix", 40) for n in range(20)]
    found = groups(*texts, damaged(texts[3], 0.003))
    assert [group for group in found if len(group) > 1] == [[3, 20]]


@pytest.mark.parametrize("length", [8, 200])
def test_damaged_cut_and_extended_copies_are_found(length):
    known = [fingerprint(document(prose(n, length), f"d{n}")) for n in range(20)]
    candidates = [
        prose(0, length),
        damaged(prose(1, length), 0.015),
        prose(2, length)[: length * 3 // 4],
        prose(3, length) + prose(99, 2),
        prose(98, length),
    ]
    copies = find_copies([fingerprint(document(texts)) for texts in candidates], known)
    assert {i: (c.original.name, c.exact) for i, c in copies.items()} == {
        0: ("d0", True),
        1: ("d1", False),
        2: ("d2", False),
        3: ("d3", False),
    }


def test_many_versions_and_a_rearranged_one_of_a_long_document_are_found():
    text = prose(0, 100)
    assert len(groups(text, *(damaged(text, 0.01, seed) for seed in range(10)))) == 1
    assert len(groups(text, text[50:] + text[25:50] + text[:25])) == 1


@pytest.mark.parametrize("count", [2, 50])
def test_shared_boilerplate_makes_no_copy(count):
    assert len(groups(*(prose(n, 6) + prose("licence", 6) for n in range(count)))) == count


@pytest.mark.parametrize(("count", "length"), [(3, 10), (60, 10), (10, 150)])
def test_shared_templates_make_no_copy(count, length):
    draw = random.Random(0)
    words = prose(0, 1)[0].split()
    texts = [
        [draw.choice(TEMPLATES).format(*draw.sample(words, 2)) for _ in range(length)]
        for _ in range(count)
    ]
    assert len(groups(*texts)) == count


def test_tiny_documents_are_copies_only_when_equal():
    assert groups([], ["Yes."], ["yes"], ["No."], ["?"], ["!"]) == [[0], [1, 2], [3], [4], [5]]


def test_scanned_papers_are_known_again(shared):
    def prints(folder):
        read = read_files([shared / folder], ReadOptions(), Repairs())
        return [fingerprint(d) for _, _, documents in read for d in documents]

    scans = prints("documents/ocr-text")
    copies = find_copies(scans, prints("corpora/az"))
    assert [copies[i].original.name for i in range(4)] == [scan.name for scan in scans]
    assert len(find_copies(prints("documents/pdf"), prints("documents/tei"))) == 2


def test_adding_documents_moves_none():
    documents = [document(prose(n, 2), f"d{n}") for n in range(300)]
    few, many = place_documents(documents[:100]).added, place_documents(documents).added
    assert few == many[:100]
    assert 40 < sum(d.split == "test" for d in many) < 80


def test_a_new_copy_joins_the_side_of_the_old_document():
    old = [document(prose(n), f"d{n}", "train") for n in range(30)]
    placed = place_documents([document(damaged(prose(n), 0.01)) for n in range(30)], old, 0.9)
    assert placed.kept == tuple(old)
    assert [d.split for d in placed.added] == ["train"] * 30


def test_a_document_on_both_sides_stays_in_test_alone():
    old = [document(prose(0), "old", "train"), document(prose(1), "other", "train")]
    scan = document(damaged(prose(0), 0.01), "scan", "test")
    placed = place_documents([scan, replace(old[0], name="again")], old)
    assert (placed.kept, placed.added) == ((old[1],), (scan,))
    assert [copy.name for copy, _ in placed.leaked] == ["old"]
    assert placed.left_out == ((replace(old[0], split=None), "scan"),)


def test_only_the_training_documents_that_hold_test_text_are_left_out():
    text = prose(0, 40)
    parts = [document(text[n * 10 : n * 10 + 10], f"p{n}", "train") for n in range(4)]
    parts[0] = replace(parts[0], split="test")
    placed = place_documents([document(text, "whole", "train"), *parts])
    assert placed.added == tuple(parts)
    assert [(d.name, resembles) for d, resembles in placed.left_out] == [("whole", "p0")]


def test_the_split_that_a_run_recorded_can_be_restored():
    train, test, out, new = (document(prose(n), f"d{n}", "train") for n in range(4))
    documents = (train, replace(test, split="test"), new)
    corpus = Corpus("c", documents, default_scheme(), left_out=(LeftOut(out, "d1"),))
    restored = recorded_splits(corpus, [fingerprint(train), fingerprint(out)])
    assert restored.documents == (*documents[:2], out)


def folds(documents, n, seed):
    numbers = fold_numbers(list(map(fingerprint, documents)), n, seed)
    numbered = list(zip(documents, numbers, strict=True))
    return [{d.name for d, number in numbered if number == fold} for fold in range(n)]


def test_folds_are_balanced_keep_copies_together_and_ignore_order():
    documents = [document(prose(n), f"d{n}") for n in range(21)]
    documents += [document(damaged(prose(n), 0.01), f"d{n}-scan") for n in range(5)]
    parts = folds(documents, 4, seed=1)
    assert sorted(map(len, parts)) == [6, 6, 7, 7]
    assert sum(len({name.removesuffix("-scan") for name in part}) for part in parts) == 21
    assert folds(documents[::-1], 4, seed=1) == parts != folds(documents, 4, seed=2)
    with pytest.raises(InputError, match="only 21"):
        folds(documents, 22, seed=0)
