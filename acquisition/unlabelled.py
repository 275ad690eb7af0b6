"""A run on documents that have no labels: formulaic phrases, for a person to class."""

from dataclasses import replace

from cuebook.acquisition.selection.candidates import gather_evidence, graded_run
from cuebook.acquisition.selection.formulaic import formulaic_entries
from cuebook.acquisition.selection.grading import Grader
from cuebook.acquisition.shards.source import Source
from cuebook.corpus.labels.schemes import ZERO, default_scheme
from cuebook.corpus.progress import Progress
from cuebook.corpus.text.languages import ENGLISH
from cuebook.corpus.text.tokens import tokenize_all
from cuebook.lexicon.matching.matcher import Matcher
from cuebook.lexicon.phrases import WordClasses
from cuebook.lexicon.runs import Run, RunRecord
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.starter import starter_snapshot

# What researchers write in any field, and judges, officials and reviewers seldom do.
_RESEARCH = (
    "(this|our|the present|the current) (study|paper|article|experiment|work)",
    "(previous|recent|prior|further|future) (studies|work|research)",
    "(results|data|findings|experiments|analyses) (~show|~suggest|~indicate|~reveal|~demonstrate)",
    "we (~propose|~investigate|~measure|~evaluate|~analyse|~analyze|~demonstrate|~use|~develop)",
    "(fig|fig .|figure|table) [CREF]",
    "(statistically|no) significant (difference|differences)?",
    "significantly (higher|lower|more|less|different)",
)
# A corpus is scientific if these are in this share of its sentences, and of its documents.
_RESEARCH_SENTENCES, _RESEARCH_DOCUMENTS = 0.02, 0.25


def unlabelled_run(
    source: Source,
    grader: Grader,
    *,
    word_classes: WordClasses,
    record: RunRecord,
    limit: int,
    progress: Progress,
) -> Run:
    """Entries of quality 0 and class `ZERO`. In research papers, the starter guesses classes."""
    entries = formulaic_entries(
        source, grader, word_classes=word_classes, limit=limit, progress=progress
    )
    run = graded_run(
        source, grader, entries, word_classes=word_classes, record=record, progress=progress
    )
    if not entries or not is_scientific(source, grader):
        return run
    starter = starter_snapshot()
    guesses = _guessed_classes([entry.headword for entry in run.entries], starter)
    class_of = {
        pattern: guess
        for entry, guess in zip(run.entries, guesses, strict=True)
        for pattern in entry.patterns
    }
    guessed = replace(
        run,
        scheme=starter.scheme,
        candidates=tuple(replace(each, class_=class_of[each.pattern]) for each in run.candidates),
    )
    # The default scheme is nobody's choice, so it gives way to the starter's.
    guessed = guessed if source.scheme == default_scheme() else guessed.under(source.scheme)
    if all(each.class_ == ZERO for each in guessed.candidates):
        return run
    return guessed.recording(replace(run.record, guessed_by=starter.ref))


def is_scientific(source: Source, grader: Grader) -> bool:
    """Whether the documents read as research in English, which is what the starter knows."""
    if source.language != ENGLISH:
        return False
    found = gather_evidence(source, Matcher(_RESEARCH, {}), [range(len(_RESEARCH))])
    return bool(
        found.sentences[-1] >= _RESEARCH_SENTENCES * grader.totals.sentences[0]
        and found.documents[-1] >= _RESEARCH_DOCUMENTS * grader.totals.documents[0]
    )


def _guessed_classes(headwords: list[str], starter: Snapshot) -> list[str]:
    """For each headword, the class of the longest starter phrase that makes up most of it."""
    tokens = tokenize_all(headwords)
    best = [(0, 0, ZERO)] * len(headwords)
    for row, start, end, index in starter.matcher.find(tokens):
        phrase, length = starter.phrases[index], end - start
        if phrase.class_ != ZERO and length > 1 and 2 * length >= tokens.lengths[row]:
            best[row] = max(best[row], (length, phrase.quality, phrase.class_))
    return [class_ for _, _, class_ in best]
