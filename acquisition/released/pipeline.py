"""Acquisition as in release 0.1.0. It shares the stages that have not changed since."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from cuebook.acquisition.pipeline import checked_grader
from cuebook.acquisition.released.contrast import contrast_patterns
from cuebook.acquisition.released.proposals import propose
from cuebook.acquisition.released.ranking import with_phrases_first
from cuebook.acquisition.selection.frequency import frequent_patterns
from cuebook.acquisition.settings import Settings
from cuebook.acquisition.shards.source import Shard, Shards, Source, T
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.phrases import WordClasses
from cuebook.lexicon.runs import Run, RunRecord

_MAX_PHRASES = 2000


@dataclass(frozen=True)
class _Unsplit:
    """Shards as that release tokenised them, with each run of unspaced letters whole."""

    shards: Shards

    def map(self, job: Callable[[Shard], T]) -> Iterator[T]:
        return self.shards.map(partial(_on_unsplit, job))


def _on_unsplit(job: Callable[[Shard], T], shard: Shard) -> T:
    return job(replace(shard, tokens=shard.tokens.whole))


def acquire_as_released(
    source: Source,
    settings: Settings,
    word_classes: WordClasses | None,
    progress: Progress = silent,
) -> Run:
    """The run that release 0.1.0 makes. A stored run has the `word_classes` that it used."""
    source = replace(source, shards=_Unsplit(source.shards))
    grader, limit = checked_grader(source), settings.max_phrases or _MAX_PHRASES
    word_classes = word_classes or {}
    if settings.method == "frequency":
        scores = frequent_patterns(source, grader, limit=limit, progress=progress)
    else:
        scores = contrast_patterns(
            source, grader, word_classes=word_classes, limit=limit, progress=progress
        )
    run = propose(
        source,
        grader,
        scores,
        word_classes=word_classes,
        record=RunRecord(method=settings.method, max_phrases=limit),
        limit=limit,
        progress=progress,
    )
    return with_phrases_first(run) if settings.method == "contrast" else run
