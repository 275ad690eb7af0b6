"""The two sentences that no summary should lack: the stated aim and the main finding."""

from collections.abc import Sequence

from cuebook.classifier.summaries.annotation import AnnotatedPaper, AnnotatedSentence
from cuebook.classifier.summaries.roles import CONCLUSION, PURPOSE, RESULT, meaning

# The model has found an aim or a finding if it gives that reading this probability,
_LIKELY = 0.5
# and the sentence's score is this share of the highest probability in the paper.
_STRONG = 0.25


def aim_and_finding(
    paper: AnnotatedPaper, candidates: Sequence[AnnotatedSentence]
) -> list[AnnotatedSentence]:
    """Those of the two that the model has found among `candidates`, the stronger first.

    A sentence's score is its probability times that of being an aim, or of being a result or a
    conclusion. A scheme that has no such roles gives neither.
    """
    least = _STRONG * max((sentence.probability for sentence in paper.sentences), default=0)
    found = []
    for meanings in ((PURPOSE,), (RESULT, CONCLUSION)):
        roles = [role for role in paper.roles if meaning(role) in meanings]
        scored = [
            (share * sentence.probability, sentence)
            for sentence in candidates
            if sentence.role in roles
            and (share := sum(sentence.roles[role] for role in roles)) >= _LIKELY
        ]
        if scored and (best := max(scored, key=lambda pair: pair[0]))[0] >= least:
            found.append(best)
    return [sentence for _, sentence in sorted(found, key=lambda pair: -pair[0])]
