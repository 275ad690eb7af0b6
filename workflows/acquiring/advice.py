"""What to tell a user about a run that had no labels, or that found nothing."""

from cuebook.acquisition.selection.formulaic import MIN_DOCUMENTS
from cuebook.corpus.labels.schemes import ZERO
from cuebook.lexicon.runs import Run
from cuebook.workflows.results import counted

# With fewer labelled sentences than this, an empty run is no surprise.
_FEW_LABELS = 100


def unlabelled_notes(run: Run) -> tuple[str, ...]:
    """What the phrases of a run without labels are, and where any classes come from."""
    if run.has_labels or not run.candidates:
        return ()
    notes = [
        f"{run.corpus} has no labels, so these are its formulaic phrases, of quality 0, for you to "
        "class; to have them graded, label some sentences with `cuebook label`, or derive gold "
        "from abstracts with `cuebook corpus align`, and acquire again"
    ]
    if starter := run.record.guessed_by:
        classed = {each.pattern for each in run.candidates if each.class_ != ZERO}
        guesses = sum(entry.patterns[0] in classed for entry in run.entries)
        notes.append(
            f"the documents read as research, so {starter} has guessed the class of "
            f"{counted(guesses, 'entry', 'entries')}; each guess is marked in the phrase's note"
        )
    return tuple(notes)


def why_empty(run: Run) -> tuple[str, ...]:
    """A sentence on why the run has no candidates, if it has none."""
    return () if run.candidates else (f"no phrase has enough evidence: {_reason(run)}",)


def _reason(run: Run) -> str:
    totals = run.totals
    documents = counted(totals.documents, "training document")
    if not run.has_labels:
        if totals.documents < MIN_DOCUMENTS:
            return (
                f"without labels a phrase must recur in {MIN_DOCUMENTS} documents, and the corpus "
                f"has {documents}; if a table holds several, name their column with "
                "--document-column"
            )
        return (
            f"no wording is spread widely over the {documents}; add documents, or label some "
            "sentences with `cuebook label`"
        )
    if run.quality_meaning != "gold" and len(totals.roles) < 2:
        alike = f"have the role {min(totals.roles)}" if totals.roles else "are gold"
        return f"all labelled sentences {alike}, so nothing tells them apart; label others too"
    labelled = max(totals.gold, round(sum(totals.roles.values())))
    if labelled < _FEW_LABELS:
        return (
            f"only {counted(labelled, 'sentence is', 'sentences are')} labelled in {documents}, "
            "and a phrase must recur in several of each; add documents or labels"
        )
    return (
        f"no wording that recurs in several of the {documents} goes with a label more than by "
        "chance; check with `cuebook corpus show` that the right text and labels were read"
    )
