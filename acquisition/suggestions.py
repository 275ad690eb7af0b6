"""Gold sentences that a lexicon misses, and phrases that would cover them.

This is the manual cycle of Teufel and Moens (1999): read what is still missed, add a phrase for it.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from cuebook.acquisition.corpus_lint import lexicon_grader
from cuebook.acquisition.mining.alphabet import general_alphabet
from cuebook.acquisition.mining.miner import LONGEST, RAREST, Support, mine
from cuebook.acquisition.mining.vocabulary import count_vocabulary
from cuebook.acquisition.selection.grading import Grader
from cuebook.acquisition.selection.phrasing import is_phrase, legibility
from cuebook.acquisition.shards.source import HeldShards, Shard
from cuebook.corpus.arrays import Bools, Floats, Ints
from cuebook.corpus.documents import Sentence
from cuebook.corpus.errors import RefusedError
from cuebook.corpus.labels.schemes import Scheme
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.matching.concordance import Concordance
from cuebook.lexicon.matching.tally import Tally, tally
from cuebook.lexicon.patterns import pattern_key
from cuebook.lexicon.phrases import Evidence, Phrase

_SUBJECT_MATTER = 0.5
# Less support than a run asks for, since a person reads each suggestion beside its sentence.
_FEWEST_SENTENCES = 2
_POOL = 20_000
_PER_SENTENCE = 3


@dataclass(frozen=True, slots=True)
class Suggestion:
    """`covers` counts the missed sentences that it would cover. It may be a `candidate` already."""

    pattern: str
    quality: int
    class_: str
    evidence: Evidence
    covers: int
    candidate: bool


@dataclass(frozen=True, slots=True)
class Miss:
    """The `number`th sentence of `document`, with the best phrases for it first."""

    document: str
    number: int
    sentence: Sentence
    suggestions: tuple[Suggestion, ...]


@dataclass(frozen=True)
class Coverage:
    """Of the `wanted` sentences, which are the gold or else the labelled ones, `missed` are."""

    wanted: int
    missed: int
    misses: tuple[Miss, ...]


def suggest(
    phrases: Sequence[Phrase],
    concordance: Concordance,
    scheme: Scheme,
    limit: int | None = None,
    min_quality: int = 1,
    progress: Progress = silent,
) -> Coverage:
    """The sentences that no accepted phrase of `min_quality` or more covers, up to `limit`.

    Each sentence listed is the one whose best phrase adds most to those listed before it. Where
    quality grades the class, a phrase covers only sentences with a role of its class.
    """
    grader, labels = lexicon_grader(concordance, scheme), concordance.labels
    name = concordance.corpus.name
    if grader is None:
        raise RefusedError(f"the corpus {name!r} has other roles than the lexicon; name another")
    wanted = labels.gold if grader.meaning == "gold" else labels.labelled
    if not wanted.any():
        raise RefusedError(f"the training documents of {name!r} have no gold and no roles to cover")
    accepted = [p for p in phrases if p.status == "accepted" and p.quality >= min_quality]
    matches = concordance.matrix([phrase.pattern for phrase in accepted])
    covers = _covers(matches, [phrase.class_ for phrase in accepted], concordance, grader)
    missed = np.flatnonzero(wanted & (covers.sum(axis=1) == 0))
    if not len(missed):
        return Coverage(int(wanted.sum()), 0, ())

    held = {pattern_key(phrase.pattern): phrase for phrase in phrases}
    mined = _mined(concordance, grader, int(wanted.sum()), min_quality, progress)
    patterns = list(mined)
    matches = concordance.matrix(patterns)
    counts = tally(matches, labels)
    grades = grader.grade(counts)
    covers = _covers(matches, [class_ for _, class_ in grades], concordance, grader)[missed]
    fresh = ~_repeats(matches, [p for p in phrases if p.status != "candidate"], concordance)
    worth = _reliability(counts, grader) ** 2 * np.array(list(mined.values())) * fresh
    gains = covers.sum(axis=0)
    merit = worth * np.sqrt(gains)

    def suggestion(column: int) -> Suggestion:
        known = held.get(pattern_key(patterns[column]))
        values = (known.quality, known.class_) if known else grades[column]
        evidence = counts.evidence(column, grader.scheme.roles)
        return Suggestion(patterns[column], *values, evidence, int(gains[column]), bool(known))

    misses = []
    for row, first in _most_useful_first(covers, worth, limit):
        columns = covers.indices[covers.indptr[row] : covers.indptr[row + 1]]
        ranked = columns[np.lexsort((columns, -merit[columns], columns != first))]
        best = _unlike([int(column) for column in ranked if worth[column]], patterns)
        sentence = int(missed[row])
        place = concordance.place(sentence)
        misses.append(Miss(*place, concordance.sentences[sentence], tuple(map(suggestion, best))))
    return Coverage(int(wanted.sum()), len(missed), tuple(misses))


def _mined(
    concordance: Concordance, grader: Grader, wanted: int, min_quality: int, progress: Progress
) -> dict[str, float]:
    """Patterns of `min_quality` or more from at least two documents, each with its legibility."""
    language = concordance.corpus.language
    shards = HeldShards([Shard(concordance.tokens, concordance.labels)])
    vocabulary = count_vocabulary(shards, language)
    least = max(_FEWEST_SENTENCES, wanted // RAREST)
    topics = vocabulary.subject_matter(_SUBJECT_MATTER)
    alphabet = general_alphabet(
        vocabulary,
        left_out=topics,
        word_classes=concordance.word_classes,
        language=language,
        min_count=least,
    )
    # Sentences that are not wanted lend no support.
    support = Support(marked=least, plain=least * len(concordance.sentences))
    trie, counts = mine(
        shards, alphabet, support, longest=LONGEST, generalise=True, progress=progress
    )
    good = grader.qualities(counts, grader.classes(counts)) >= min_quality
    nodes = np.flatnonzero(good & (counts.documents >= min(2, concordance.labels.documents)))
    strength = _reliability(counts[nodes], grader) * np.sqrt(counts.documents[nodes])
    found: dict[str, float] = {}
    for node in nodes[np.argsort(-strength, kind="stable")].tolist():
        anchored, steps = trie.path(node)
        if steps and len(found) < _POOL and is_phrase(anchored, steps, language):
            found[trie.pattern(node)] = legibility(steps)
    return found


def _reliability(counts: Tally, grader: Grader) -> Floats:
    """From 0 to 1: how surely a match is gold, or has the class."""
    if grader.meaning == "gold":
        odds = grader.gold_odds(counts)
        return np.round(odds / (odds + 10), 6)
    return np.round(np.maximum(grader.reliability(counts, grader.classes(counts)), 0), 6)


def _covers(
    matches: sparse.csr_array, classes: list[str], concordance: Concordance, grader: Grader
) -> sparse.csr_array:
    if grader.meaning == "gold":
        return matches
    names, cells = list(grader.scheme.classes), matches.tocoo()
    fits = concordance.labels.has_role @ grader.members.T > 0
    kept = fits[cells.row, np.array([names.index(name) for name in classes], np.int64)[cells.col]]
    return sparse.csr_array((cells.data[kept], (cells.row[kept], cells.col[kept])), matches.shape)


def _repeats(matches: sparse.csr_array, decided: list[Phrase], concordance: Concordance) -> Bools:
    """Which patterns match just the sentences of a decided phrase, and so are it in disguise."""

    def columns(matrix: sparse.csr_array) -> list[tuple[int, ...]]:
        by_pattern = sparse.csc_array(matrix).sorted_indices()
        pieces = np.split(by_pattern.indices, by_pattern.indptr[1:])[:-1]
        return [tuple(piece.tolist()) for piece in pieces]

    known = set(columns(concordance.matrix([phrase.pattern for phrase in decided])))
    return np.array([column in known for column in columns(matches)], bool)


def _most_useful_first(
    covers: sparse.csr_array, worth: Floats, limit: int | None
) -> list[tuple[int, int]]:
    """Rows, each with the column that it was chosen for (greedy set cover), then the other rows."""
    by_pattern = sparse.csr_array(covers.T)
    uncovered = np.ones(covers.shape[0])
    chosen: dict[int, int] = {}
    while len(worth) and (limit is None or len(chosen) < limit):
        # The root keeps a common, weak word from outranking every telling phrase.
        gains = worth * np.sqrt(by_pattern @ uncovered)
        if not gains[column := int(gains.argmax())]:
            break
        rows: Ints = by_pattern.indices[by_pattern.indptr[column] : by_pattern.indptr[column + 1]]
        chosen[int(rows[uncovered[rows] > 0].min())] = column
        uncovered[rows] = 0
    rest = [(row, -1) for row in range(covers.shape[0]) if row not in chosen]
    return [*chosen.items(), *rest][:limit]


def _unlike(ranked: list[int], patterns: list[str]) -> list[int]:
    """The best few that are different phrases, not one phrase at several lengths."""
    kept: list[int] = []
    used: set[str] = set()
    for column in ranked:
        words = {word.lstrip("~@").lower() for word in patterns[column].split()} - {"^", "*"}
        if 2 * len(words & used) < len(words) and len(kept) < _PER_SENTENCE:
            kept.append(column)
            used |= words
    return kept
