"""Flexible abstracts: a template of roles, filled to a length (Teufel and Moens 1999, 1.2)."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from cuebook.classifier.model import Model
from cuebook.classifier.summaries.annotation import (
    AnnotatedPaper,
    AnnotatedSentence,
    PaperSource,
    annotate,
)
from cuebook.classifier.summaries.essentials import aim_and_finding
from cuebook.classifier.summaries.extracts import Extract
from cuebook.classifier.summaries.roles import BACKGROUND, meaning, parse_roles
from cuebook.classifier.summaries.self_contained import dangles, is_whole, needs_context
from cuebook.corpus.errors import InputError
from cuebook.corpus.text.languages import stemmer, stop_words

Reader = Literal["novice", "expert"]

DEFAULT_WORDS = 150

_KNOWN_TO_EXPERTS = (BACKGROUND, "TOPI", "RWRK")
# A sentence may fill the slot of any role that is this probable, beside its likeliest.
_SECOND_ROLE = 0.5
# A role whose best filler is this weak, beside the best of all, has no slot unless it is asked for.
_WEAK_ROLE = 0.05
# Words that are left over are not spent on a sentence this weak, beside the best of all.
_PADDING = 0.15
# A filler that is too long gives way only to one that is nearly as good.
_SUBSTITUTE = 0.3
# Two sentences say the same when this share of the shorter's content words is in the other.
_SAME = 0.6


@dataclass(frozen=True)
class _Filler:
    """`sentence.role` is the slot. `strength` is the probability of being gold in that role."""

    sentence: AnnotatedSentence
    strength: float
    terms: frozenset[str]

    @property
    def words(self) -> int:
        return len(self.sentence.text.split())

    def repeats(self, other: "_Filler") -> bool:
        shorter = min(len(self.terms), len(other.terms))
        alike = len(self.terms & other.terms) >= _SAME * shorter > 0
        return alike or self.sentence.text == other.sentence.text


@dataclass
class _Draft:
    words: float
    sentences: float
    chosen: list[_Filler] = field(default_factory=list)

    def include(self, filler: _Filler) -> None:
        """Add a filler if it fits, even if it repeats words, as a finding repeats the aim's."""
        room = self.words - sum(other.words for other in self.chosen)
        is_new = all(filler.sentence.text != other.sentence.text for other in self.chosen)
        if is_new and filler.words <= room and len(self.chosen) < self.sentences:
            self.chosen.append(filler)

    def fill(self, fillers: Sequence[_Filler], floor: float = _SUBSTITUTE) -> None:
        """Take one of a role's `fillers`, unless the role has a sentence."""
        if all(other.sentence.role != fillers[0].sentence.role for other in self.chosen):
            self.take(fillers, floor)

    def take(self, fillers: Sequence[_Filler], floor: float = _SUBSTITUTE) -> bool:
        """Add the first of `fillers` that says something new and fits, if it is good enough."""
        if len(self.chosen) >= self.sentences:
            return False
        room = self.words - sum(filler.words for filler in self.chosen)
        best = None
        for filler in fillers:
            if any(map(filler.repeats, self.chosen)):
                continue
            best = best or filler
            if filler.strength < floor * best.strength:
                break
            if filler.words <= room:
                self.chosen.append(filler)
                return True
        return False


def abstract(
    paper: PaperSource,
    *,
    words: int | None = None,
    sentences: int | None = None,
    reader: Reader | None = None,
    roles: Sequence[str] | None = None,
    model: Model | None = None,
) -> Extract:
    """Build an abstract from a paper's own sentences, ordered by a template of roles.

    `paper` and `model` are as for `annotate`. `words` and `sentences` limit the length.
    The stated aim and the main finding are chosen first, if the model has found them. Then each
    role gets a sentence, the strongest first, before any gets a second. So when the length is
    short, the weak roles are those that go. With neither limit, the length is 150 words. `roles`
    replaces the template; a `novice` is given background first, and an `expert` none.
    """
    if any(limit is not None and limit < 1 for limit in (words, sentences)):
        raise InputError("the length of an abstract must be at least 1")
    annotated = annotate(paper, model)
    slots = template(annotated.roles, reader, roles)
    fillers = _fillers(annotated, slots)
    by_role = {role: [f for f in fillers if f.sentence.role == role] for role in slots}
    ranked = list(dict.fromkeys(f.sentence.role or "" for f in fillers))
    wanted = [role for role in ranked if reader == "novice" and meaning(role) == BACKGROUND]
    if roles is None and ranked:
        least = _WEAK_ROLE * fillers[0].strength
        ranked = [role for role in ranked if by_role[role][0].strength >= least]

    unlimited = float("inf")
    draft = _Draft(words or (unlimited if sentences else DEFAULT_WORDS), sentences or unlimited)
    essential = _essential_fillers(annotated, slots)
    for filler in essential[:1] if wanted else essential:
        draft.include(filler)
    # Background leads only once there is something for it to lead up to.
    for role in wanted if draft.chosen else [*ranked[:1], *wanted]:
        draft.fill(by_role[role], 0 if role in wanted else _SUBSTITUTE)
    for filler in essential:
        draft.include(filler)
    for role in ranked:
        draft.fill(by_role[role])
    if sentences is None and draft.chosen:
        fillers = [f for f in fillers if f.strength >= _PADDING * fillers[0].strength]
    while True:
        used = Counter(filler.sentence.role for filler in draft.chosen)
        further = [replace(f, strength=f.strength / (1 + used[f.sentence.role])) for f in fillers]
        further.sort(key=lambda filler: -filler.strength)
        if not draft.take(further, _SUBSTITUTE if draft.chosen else 0):
            break
    chosen = [filler.sentence for filler in draft.chosen]
    chosen.sort(key=lambda sentence: (slots.index(sentence.role or ""), sentence.index))
    return Extract(annotated, tuple(chosen))


def template(
    known: Sequence[str], reader: Reader | None = None, roles: Sequence[str] | None = None
) -> tuple[str, ...]:
    """The slots of an abstract, in order, for a model whose roles are `known`."""
    if not known:
        raise InputError("an abstract needs a model that was trained on roles; use `extract`")
    if reader not in (None, *get_args(Reader)):
        raise InputError(f"{reader!r} is no reader; use novice or expert")
    if roles is None:
        return tuple(r for r in known if reader != "expert" or meaning(r) not in _KNOWN_TO_EXPERTS)
    background = [r for r in known if reader == "novice" and meaning(r) == BACKGROUND]
    chosen = parse_roles(known, roles)
    return tuple(dict.fromkeys([*(role for role in background if role not in chosen), *chosen]))


def _essential_fillers(paper: AnnotatedPaper, slots: Sequence[str]) -> list[_Filler]:
    readable = [
        sentence
        for sentence in paper.sentences
        if sentence.role in slots and is_whole(sentence.text) and not needs_context(sentence.text)
    ]
    return [
        _Filler(sentence, sentence.probability, _terms(sentence.text, paper.language))
        for sentence in aim_and_finding(paper, readable)
    ]


def _terms(text: str, language: str) -> frozenset[str]:
    stem, skipped = stemmer(language), stop_words(language)
    words = re.findall(r"[^\W\d_]{2,}", text.casefold())
    return frozenset(stem(word) for word in words if word not in skipped)


def _fillers(paper: AnnotatedPaper, slots: Sequence[str]) -> list[_Filler]:
    """Strongest first. Sentences that cannot stand alone are fillers only if there is no other."""
    standing, others = list[_Filler](), list[_Filler]()
    for sentence in paper.sentences:
        terms = _terms(sentence.text, paper.language)
        stands = is_whole(sentence.text) and not dangles(sentence.text)
        for role in slots:
            if (share := sentence.roles[role]) >= _SECOND_ROLE * max(sentence.roles.values()):
                filler = _Filler(replace(sentence, role=role), share * sentence.probability, terms)
                (standing if stands else others).append(filler)
    return sorted(standing or others, key=lambda filler: -filler.strength)
