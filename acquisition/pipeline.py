"""One acquisition, from labelled documents to a run."""

from cuebook.acquisition.selection.candidates import corpus_grader, propose
from cuebook.acquisition.selection.contrast import contrast_patterns
from cuebook.acquisition.selection.frequency import frequent_patterns
from cuebook.acquisition.selection.ranking import with_phrases_first
from cuebook.acquisition.settings import Settings
from cuebook.acquisition.shards.source import Source
from cuebook.corpus.documents import Corpus
from cuebook.corpus.errors import InputError
from cuebook.corpus.progress import Progress, silent
from cuebook.lexicon.phrases import Phrase, WordClasses
from cuebook.lexicon.runs import Run, RunRecord
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.word_classes import default_word_classes

_DEFAULTS = Settings()
_MAX_PHRASES = 2000


def acquire(
    corpus: Corpus | Source,
    settings: Settings = _DEFAULTS,
    word_classes: WordClasses | None = None,
    progress: Progress = silent,
) -> Run:
    """Mine, cluster and grade phrases from every document given: pass the training split."""
    source = Source.of(corpus) if isinstance(corpus, Corpus) else corpus
    if word_classes is None:
        word_classes = default_word_classes(source.language)
    grader = corpus_grader(source)
    if not grader.totals.sentences[0]:
        raise InputError(
            f"the corpus {source.name!r} has no training documents to acquire from; add some "
            "with `cuebook corpus add --split train`"
        )
    if not grader.totals.gold[0] and not grader.totals.roles.any():
        raise InputError(
            f"the training documents of {source.name!r} have no gold and no roles; if they have "
            "abstracts, `cuebook corpus align` derives gold from them"
        )
    limit = settings.max_phrases or _MAX_PHRASES
    if settings.method == "frequency":
        scores = frequent_patterns(source, grader, limit, progress)
    else:
        scores = contrast_patterns(source, grader, word_classes, limit, progress)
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


def snapshot_of(run: Run, lexicon: str = "acquired") -> Snapshot:
    """What accepting all of a run into a new lexicon would freeze. No store is involved."""
    phrases = tuple(
        Phrase(c.pattern, c.quality, c.class_, "accepted", "", c.origin, "run", "run", "run")
        for c in sorted(run.candidates, key=lambda candidate: candidate.pattern)
    )
    return Snapshot(
        lexicon,
        0,
        phrases,
        run.word_classes,
        run.scheme,
        run.language,
        run.quality_meaning,
        run.seen,
    )
