"""The last word on the order of review, once candidates have their grades."""

from dataclasses import replace

from cuebook.corpus.text.languages import stop_words
from cuebook.lexicon.patterns import ClassName, Word, parse_pattern
from cuebook.lexicon.runs import Candidate, Run

_LONE_CUE = 0.2
_SPEAKERS = frozenset("we i our my not".split())
# After these a clause follows, so that one cue is already a phrase: "found that", "shows how".
_OPENS_CLAUSE = (Word("that"), Word("how"))


def with_phrases_first(run: Run) -> Run:
    """A bare word, or a single cue of low quality, helps a classifier but tells a person little."""
    fillers = (stop_words(run.language) - _SPEAKERS) | {","}

    def ranked(candidate: Candidate) -> Candidate:
        steps = min(parse_pattern(candidate.pattern).wordings(), key=len)
        cues = sum(
            isinstance(step, ClassName) or (isinstance(step, Word) and step.text not in fillers)
            for step in steps
        )
        weak = cues == 1 and candidate.quality < 2 and steps[-1] not in _OPENS_CLAUSE
        factor = _LONE_CUE if weak or len(steps) == 1 else 1
        return replace(candidate, score=round(candidate.score * factor, 4))

    candidates = sorted(map(ranked, run.candidates), key=lambda each: (-each.score, each.pattern))
    return replace(run, candidates=tuple(candidates))
