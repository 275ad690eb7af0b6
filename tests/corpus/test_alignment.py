from dataclasses import replace

import pytest

from cuebook.corpus.alignment import (
    align_corpus,
    align_document,
    automatic_gold,
    correct_alignment,
    similarities,
    without_labels,
)
from cuebook.corpus.documents import Alignment, Corpus, Document, Sentence
from cuebook.corpus.errors import InputError
from cuebook.corpus.labels.schemes import default_scheme

BODY = (
    "Drains overflow in summer.",
    "We showed that thin moss retains half the rain.",
    "The mats were weighed daily.",
    "We showed that thin moss retains half the rain.",
)
ABSTRACT = ("Old buildings are weak.", "We show that moss retains rain.")
PAPER = Document(
    "moss", tuple(map(Sentence, BODY)), abstract=tuple(map(Sentence, ABSTRACT)), split="train"
)


def gold(document):
    return [i for i, sentence in enumerate(document.sentences) if sentence.gold]


def corpus_of(*documents):
    return Corpus("c", documents, default_scheme())


def test_similarity_is_the_common_subsequence_of_stems_over_the_mean_length():
    assert similarities(PAPER)[1].tolist() == [0, 2 * 6 / (6 + 9), 0, 2 * 6 / (6 + 9)]


def test_function_words_alone_make_no_likeness():
    frame = Document(
        "d", (Sentence("It is in the box."),), abstract=(Sentence("It is in the sea."),)
    )
    assert similarities(frame).tolist() == [[0]]


def test_the_earlier_of_two_equals_is_aligned_and_a_weak_match_is_not():
    aligned = align_document(PAPER)
    assert aligned.alignments == (Alignment(0, None, "run", 0), Alignment(1, 1, "run", 0.8))
    assert gold(aligned) == [1]
    assert align_document(aligned) == aligned
    assert gold(align_document(aligned, threshold=0.9)) == []


@pytest.mark.parametrize("body", [(), (Sentence(""),), (Sentence("?!"),)])
def test_a_body_without_words_has_no_match(body):
    aligned = align_document(replace(PAPER, sentences=body))
    assert [link.sentence for link in aligned.alignments] == [None, None]


@pytest.mark.parametrize("sentences", [[], [2], [0, 3]])
def test_a_correction_survives_a_later_run(sentences):
    corrected = correct_alignment(align_document(PAPER), 1, sentences)
    [again] = align_corpus(corpus_of(corrected), 0.1).corpus.documents
    assert gold(again) == sentences
    assert automatic_gold([again]) == 0
    assert correct_alignment(again, 1, None) == align_document(PAPER)


def test_a_run_does_the_rest_of_a_document_that_was_corrected_first():
    [aligned] = align_corpus(corpus_of(correct_alignment(PAPER, 0, [0]))).corpus.documents
    assert gold(aligned) == [0, 1]
    assert automatic_gold([aligned]) == 1


def test_human_gold_is_left_alone_and_its_test_split_gets_no_automatic_gold():
    chosen = (Sentence(BODY[0], chosen=True), *PAPER.sentences[1:])
    labelled = replace(PAPER, name="labelled", sentences=chosen, split="test")
    others = replace(PAPER, name="bare", split="test"), replace(PAPER, name="plain", abstract=())
    done = align_corpus(corpus_of(labelled, *others, PAPER))
    assert done.corpus.documents == (labelled, *others, align_document(PAPER))
    assert done.outcomes == {"human_gold": 1, "held_out": 1, "no_abstract": 1, "aligned": 1}
    with pytest.raises(InputError, match="takes no automatic gold"):
        correct_alignment(labelled, 1, None)
    assert without_labels(labelled) == replace(PAPER, name="labelled", split="test")


def test_a_missing_sentence_is_named():
    with pytest.raises(InputError, match="has sentences 1 to 4, and no sentence 5"):
        correct_alignment(PAPER, 0, [4])
