"""Acquisition without labels: the phrases that many documents use, and none dwells on.

A phrase's merit grows with its documents, with how evenly it is spread over them, and with how
much more often its words come together than chance would have them.
"""

from collections import Counter
from dataclasses import replace
from math import ceil

import numpy as np

from cuebook.acquisition.entries.grouping import Grouper
from cuebook.acquisition.entries.headwords import find_headwords
from cuebook.acquisition.entries.strings import (
    MIN_EVENNESS,
    evenness,
    grouped,
    quotable,
    string_entry,
)
from cuebook.acquisition.entries.words import WordKinds
from cuebook.acquisition.mining.alphabet import general_alphabet
from cuebook.acquisition.mining.miner import RAREST, Support, mine
from cuebook.acquisition.mining.strings import is_unspaced, mine_strings
from cuebook.acquisition.mining.trie import ANYWHERE, AT_START, Trie
from cuebook.acquisition.mining.vocabulary import Vocabulary, count_vocabulary
from cuebook.acquisition.selection.associated import Mined
from cuebook.acquisition.selection.gain import count_overlaps
from cuebook.acquisition.selection.grading import Grader
from cuebook.acquisition.selection.phrasing import is_phrase
from cuebook.acquisition.selection.signals import Signals
from cuebook.acquisition.shards.source import Source
from cuebook.corpus.arrays import Floats
from cuebook.corpus.progress import Progress
from cuebook.lexicon.entries import Entry
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.matching.plain_words import readable
from cuebook.lexicon.matching.tally import Tally
from cuebook.lexicon.phrases import WordClasses

MIN_DOCUMENTS = 3
# A phrase must also be in this share of the documents, or in so many if that is fewer.
_DOCUMENT_SHARE, _ENOUGH_DOCUMENTS = 0.1, 8
_LONGEST, _SHORTLIST, _VARIANTS = 4, 2500, 4
# Beyond this many bits of pointwise mutual information, a phrase is no more of a formula.
_FULL_COHESION = 10.0


def formulaic_entries(
    source: Source, grader: Grader, *, word_classes: WordClasses, limit: int, progress: Progress
) -> list[Entry]:
    """Entries in the order of review, with at most `limit` patterns in all. There are no cues."""
    documents, sentences = int(grader.totals.documents[0]), int(grader.totals.sentences[0])
    least = max(MIN_DOCUMENTS, min(ceil(_DOCUMENT_SHARE * documents), _ENOUGH_DOCUMENTS))
    least = max(least, min(sentences // RAREST, ceil(_DOCUMENT_SHARE * documents)))
    if is_unspaced(source):
        found = _of_strings(source, grader, least=least, progress=progress)
    else:
        found = _of_words(source, grader, word_classes, least=least, progress=progress)
    ends = np.cumsum([len(entry.patterns) for entry in found])
    kept = [entry for entry, end in zip(found, ends, strict=True) if end <= limit]
    return kept or [Entry(patterns=e.patterns[:limit], headword=e.headword) for e in found[:1]]


def _of_words(
    source: Source, grader: Grader, word_classes: WordClasses, *, least: int, progress: Progress
) -> list[Entry]:
    progress("Counting words", 0, 1)
    language, vocabulary = source.language, count_vocabulary(source.shards, source.language)
    # A word class joins words by their role in research papers, which nothing here could check.
    alphabet = general_alphabet(
        vocabulary,
        left_out=np.zeros(len(vocabulary.words), bool),
        word_classes={},
        language=language,
        min_count=least,
    )
    trie, counts = mine(
        source.shards,
        alphabet,
        Support(marked=least, plain=least),
        longest=_LONGEST,
        generalise=False,
        progress=progress,
    )
    progress("Choosing phrases", 0, 1)
    even = evenness(counts.sentences, counts.documents, total=int(grader.totals.documents[0]))
    merit = (counts.documents * even**2 * _cohesion(trie, counts, vocabulary)).round(5)
    widespread = (counts.documents >= least) & (even >= MIN_EVENNESS) & (merit > 0)
    best_first = np.flatnonzero(widespread)[np.argsort(-merit[widespread], kind="stable")]
    classed = general_alphabet(
        vocabulary,
        left_out=np.zeros(len(vocabulary.words), bool),
        word_classes=word_classes,
        language=language,
        min_count=least,
    )
    mined = Mined(
        vocabulary, replace(trie, alphabet=classed), counts, merit, best_first, widespread
    )
    kinds = WordKinds.of(mined, language)

    shortlist, taken = [], Counter[frozenset[str]]()
    for node in best_first.tolist():
        steps = trie.path(node)[1]
        words = [step.text.removeprefix("~") for step in steps if step]
        content = frozenset(step.concept for step in steps if step and step.is_content)
        is_fit = all(map(kinds.is_general, words)) and is_phrase(False, steps, language)
        if is_fit and taken[content] < _VARIANTS:
            taken[content] += 1
            shortlist.append(node)
            if len(shortlist) == _SHORTLIST:
                break
    progress("Naming entries", 0, 1)
    found = find_headwords(source, list(map(trie.pattern, shortlist)), kinds=kinds, word_classes={})
    named = {node: words for node, words in zip(shortlist, found, strict=True) if words}
    if not named:
        return []

    progress("Grouping", 0, 1)
    nodes, patterns = np.array(list(named)), list(map(trie.pattern, named))
    shared = count_overlaps(source.shards, Matcher(patterns, {}, language), grader).sentences
    # All have one label, and none needs evidence of going with it.
    signals = Signals(
        label=np.zeros(len(nodes), np.int64),
        association=np.full(len(nodes), np.inf),
        merit=merit[nodes],
        documents=counts.documents[nodes],
        avoids_gold=np.zeros(len(nodes), bool),
    )
    headwords = dict(enumerate(named.values()))
    return [
        Entry(
            patterns=tuple(patterns[row] for row in group.members),
            headword=readable(headwords[group.members[0]], language, kinds.spellings),
        )
        for group in Grouper(headwords, signals, shared, kinds).groups()
    ]


def _cohesion(trie: Trie, counts: Tally, vocabulary: Vocabulary) -> Floats:
    """The pointwise mutual information of each pattern's symbols, as a share of the most needed."""
    tokens, alone = vocabulary.counts.sum(), np.ones(len(trie.alphabet.symbols))
    single = np.flatnonzero(trie.parent == ANYWHERE)[AT_START + 1 :]
    alone[trie.symbol[single]] = counts.sentences[single]
    # In thousandths of a bit, since `sum_along` adds whole numbers.
    surprise = trie.sum_along(
        np.rint(1000 * np.log2(max(tokens, 1) / alone))[trie.symbol].astype(np.int64)
    )
    bits = surprise / 1000 - np.log2(max(tokens, 1) / np.maximum(counts.sentences, 1))
    cohesion: Floats = np.clip(bits.round(2) / _FULL_COHESION, 0, 1) ** 2
    return cohesion


def _of_strings(source: Source, grader: Grader, *, least: int, progress: Progress) -> list[Entry]:
    strings = mine_strings(source, Support(marked=least, plain=least), progress)
    progress("Choosing phrases", 0, 1)
    documents = strings.counts.documents
    forms = quotable(strings, documents >= least, documents=int(grader.totals.documents[0]))
    merits = {row: round(form**2 * int(documents[row]), 5) for row, form in forms.items()}
    if not (rows := sorted(merits, key=lambda row: -merits[row])[:_SHORTLIST]):
        return []
    progress("Grouping", 0, 1)
    patterns = list(map(strings.pattern, rows))
    shared = count_overlaps(source.shards, Matcher(patterns, {}, source.language), grader).sentences
    groups = grouped(
        dict(enumerate(map(merits.__getitem__, rows))), [0] * len(rows), shared, patterns
    )
    return [string_entry(strings, [rows[i] for i in group], source.language) for group in groups]
