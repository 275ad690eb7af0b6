"""The rhetorically annotated extract of Teufel and Moens (1999): key sentences with their roles."""

from collections.abc import Sequence
from dataclasses import dataclass

from cuebook.classifier.model import Model
from cuebook.classifier.summaries.annotation import (
    AnnotatedPaper,
    AnnotatedSentence,
    PaperSource,
    annotate,
)
from cuebook.classifier.summaries.essentials import aim_and_finding
from cuebook.classifier.summaries.roles import parse_roles
from cuebook.classifier.summaries.self_contained import is_whole
from cuebook.corpus.errors import InputError

# About as many as are gold in a paper of the corpus that the starter was trained on.
DEFAULT_SENTENCES = 8


@dataclass(frozen=True)
class Extract:
    """The sentences chosen from a paper by `extract` or `abstract`. `paper` has them all."""

    paper: AnnotatedPaper
    sentences: tuple[AnnotatedSentence, ...]

    @property
    def title(self) -> str:
        """The paper's title, or the name of its file if it has none."""
        return self.paper.title

    @property
    def caveats(self) -> tuple[str, ...]:
        """Reasons to doubt the choice, as sentences for people to read."""
        return self.paper.caveats

    @property
    def text(self) -> str:
        """The chosen sentences, joined by spaces."""
        return " ".join(sentence.text for sentence in self.sentences)


def extract(
    paper: PaperSource,
    sentences: int = DEFAULT_SENTENCES,
    model: Model | None = None,
    *,
    roles: Sequence[str] | None = None,
) -> Extract:
    """Choose a paper's key sentences, and give them in the order of the text.

    `sentences` says how many; `paper` and `model` are as for `annotate`. With `roles`, only
    sentences of those roles are taken. The stated aim and the main finding are chosen first, if the
    model has found them, and then the most probable sentences. A repeated sentence is taken once,
    and a fragment only when no whole sentence is left.
    """
    if sentences < 1:
        raise InputError(f"an extract needs at least one sentence, not {sentences}")
    annotated = annotate(paper, model)
    kept = None if roles is None else roles_to_keep(annotated.roles, roles)
    candidates = [s for s in annotated.sentences if kept is None or s.role in kept]
    candidates.sort(key=lambda s: -s.probability)
    whole, fragments = list[AnnotatedSentence](), list[AnnotatedSentence]()
    for sentence in candidates:
        (whole if is_whole(sentence.text) else fragments).append(sentence)
    distinct: dict[str, AnnotatedSentence] = {}
    for sentence in (*aim_and_finding(annotated, whole), *whole, *fragments):
        distinct.setdefault(sentence.text.casefold(), sentence)
        if len(distinct) == sentences:
            break
    return Extract(annotated, tuple(sorted(distinct.values(), key=lambda sentence: sentence.index)))


def roles_to_keep(known: Sequence[str], names: Sequence[str]) -> tuple[str, ...]:
    """The roles that `names` stand for, of a model whose roles are `known`."""
    if not known:
        raise InputError("the model was trained without roles, so it cannot keep some of them")
    return parse_roles(known, names)
