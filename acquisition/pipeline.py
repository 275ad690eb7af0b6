"""One acquisition, from labelled documents to a run. Start reading here.

1. `mining` counts every frequent pattern.
2. `selection.contrast`, or the baseline `selection.frequency`, chooses the best, and groups them
   into `entries`. For a pool of corpora, `selection.pooling` says what they choose from.
3. `selection.candidates` counts their evidence, and gives each pattern a quality and a class.

Text without spaces goes to `selection.unspaced` in step 2, and documents without labels to
`unlabelled`.
"""

from functools import partial

from cuebook.acquisition.selection.candidates import corpus_grader, graded_run
from cuebook.acquisition.selection.contrast import contrast_entries
from cuebook.acquisition.selection.frequency import frequent_entries
from cuebook.acquisition.selection.grading import Grader
from cuebook.acquisition.selection.pooling import Breadth, pooled_entries
from cuebook.acquisition.settings import Settings
from cuebook.acquisition.shards.source import Source
from cuebook.acquisition.unlabelled import unlabelled_run
from cuebook.corpus.documents import Corpus
from cuebook.corpus.errors import InputError
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.entries import Entry
from cuebook.lexicon.phrases import Phrase, WordClasses
from cuebook.lexicon.runs import Run, RunRecord
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.word_classes import default_word_classes

_DEFAULTS = Settings()
_MAX_PHRASES = 700


def acquire(
    corpus: Corpus | Source,
    settings: Settings = _DEFAULTS,
    word_classes: WordClasses | None = None,
    progress: Progress = silent,
) -> Run:
    """Find entries and cues in labelled documents, and give each pattern a quality and a class.

    Every document given is read, so pass the training split: `corpus.part("train")`. Patterns may
    use `word_classes`, which default to those shipped for the corpus's language. Nothing is stored.
    Documents with neither gold nor roles give their formulaic phrases, ungraded.
    Raises `InputError` if there are no documents.
    """
    source = Source.of(corpus) if isinstance(corpus, Corpus) else corpus
    return _run(source, settings, word_classes=word_classes, progress=progress, wordings=True)


def acquire_for_training(source: Source, settings: Settings) -> Snapshot:
    """The phrases that `acquire` gives, without the wordings that only people read."""
    return snapshot_of(_run(source, settings, word_classes=None, progress=silent, wordings=False))


def _run(
    source: Source,
    settings: Settings,
    *,
    word_classes: WordClasses | None,
    progress: Progress,
    wordings: bool,
) -> Run:
    if word_classes is None:
        word_classes = default_word_classes(source.language)
    grader = checked_grader(source, needs_labels=False)
    limit = settings.max_phrases or _MAX_PHRASES
    record = RunRecord(method=settings.method, max_phrases=limit)
    if not _has_labels(grader):
        return unlabelled_run(
            source, grader, word_classes=word_classes, record=record, limit=limit, progress=progress
        )

    def choose(part: Source, limit: int, breadth: Breadth | None = None) -> list[Entry]:
        own = grader if part is source else corpus_grader(part)
        method = (
            frequent_entries
            if settings.method == "frequency"
            else partial(contrast_entries, breadth=breadth)
        )
        return method(part, own, word_classes=word_classes, limit=limit, progress=progress)

    if source.members:
        entries = pooled_entries(source, choose, word_classes=word_classes, limit=limit)
    else:
        entries = choose(source, limit)
    return graded_run(
        source,
        grader,
        entries,
        word_classes=word_classes,
        record=record,
        progress=progress,
        wordings=wordings,
    )


def checked_grader(source: Source, *, needs_labels: bool = True) -> Grader:
    """The grader for `source`. Raises `InputError` if there is nothing to acquire from."""
    grader = corpus_grader(source)
    if not grader.totals.sentences[0]:
        raise InputError(
            f"the corpus {source.name!r} has no training documents to acquire from; add some "
            "with `cuebook corpus add --split train`"
        )
    if needs_labels and not _has_labels(grader):
        raise InputError(
            f"the training documents of {source.name!r} have no gold and no roles; if they have "
            "abstracts, `cuebook corpus align` derives gold from them"
        )
    return grader


def _has_labels(grader: Grader) -> bool:
    return bool(grader.totals.gold[0] or grader.totals.roles.any())


def snapshot_of(run: Run, lexicon: str = "acquired") -> Snapshot:
    """A snapshot of all the run's candidates, as if they had been accepted into a new lexicon.

    It is named `lexicon`, has the number 0, and is not stored.
    """
    phrases = tuple(
        Phrase(
            candidate.pattern,
            quality=candidate.quality,
            class_=candidate.class_,
            status="accepted",
            origin=candidate.origin,
            quality_by="run",
            class_by="run",
            status_by="run",
        )
        for candidate in sorted(run.candidates, key=lambda candidate: candidate.pattern)
    )
    return Snapshot(
        lexicon=lexicon,
        number=0,
        phrases=phrases,
        word_classes=run.word_classes,
        scheme=run.scheme,
        language=run.language,
        quality_meaning=run.quality_meaning,
        seen=run.seen,
        entries=run.entries,
    )
