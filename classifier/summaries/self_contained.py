"""Whether a sentence can be read away from its neighbours. The wording checked is English."""

import re

from cuebook.corpus.lazy import lazy_regex

_OWN_WORK = (
    r"(?:(?:short|brief|pilot|prospective|retrospective|systematic|case|current|present) )?"
    r"(?:paper|article|study|work|research|review|report|letter|note|essay|thesis|chapter|trial"
    r"|survey|project|manuscript|investigation|communication|contribution)\b"
)
_POINTER = (
    rf"(?:this(?! {_OWN_WORK})|these|those|such|its|their|his|her|them|they|he|she"
    r"|the (?:former|latter|above|same|other))\b"
)
_PREPOSITION = "in|for|with|from|by|on|at|of|as|under|after|despite|given|using|based on|due to"
_LEAD_IN = (
    r"(?:(?:taken together|together|overall|in summary|in conclusion|here|\w+ly),? )?"
    rf"(?:(?:{_PREPOSITION}|although|while|since|when|if|because|to(?: \w+)?"
    r"|(?:all|both|each|one|some|many|most|none|because) of) )?"
)
# In "it is clear that" and "it is hard to", the pronoun stands for what follows.
_IT = r"it\b(?! (?:is|was|has|seems|appears|remains|can|may) (?:\S+ ){0,3}?(?:that|whether|to)\b)"
_CONNECTIVE = (
    "that|both|another|others|and|but|or|so|yet|still|also|then|next|instead|however|thus|hence"
    "|therefore|moreover|furthermore|further,|nevertheless|nonetheless|consequently|accordingly"
    "|similarly|likewise|conversely|additionally|otherwise|indeed|again|second(?:ly)?,|third(?:ly)?,"
    "|finally|lastly|specifically|(?:in|by) (?:addition|contrast|particular|turn|fact|doing so),"
    "|for (?:example|instance)|as a (?:result|consequence),|in other words|on the other hand"
    "|to do so|as (?:mentioned|noted|shown|discussed|described)"
)
_DANGLING = lazy_regex(rf"\W*(?:{_LEAD_IN}(?:{_POINTER}|{_IT})|(?:{_CONNECTIVE})(?![\w-]))", re.I)
_POINTING = lazy_regex(rf"\W*(?:(?:{_CONNECTIVE}),? )?{_LEAD_IN}(?:{_POINTER}|{_IT})", re.I)
_OWN_VOICE = lazy_regex(
    rf"\b(?:we|our|(?:this|the present) {_OWN_WORK}"
    r"|these (?:results|findings|data|observations|experiments|analyses))\b",
    re.I,
)
_CLOSED = lazy_regex(r"[.!?。][\"'”’)\]]*(?: ?\[[\d,–\s-]+\]|[\d,–⁰¹²³⁴-⁹]+)?$")
_FEWEST_WORDS = 4


def dangles(text: str) -> bool:
    """Whether the sentence opens by pointing back, as "This shows" and "However" do."""
    return bool(_DANGLING.match(text))


def needs_context(text: str) -> bool:
    """Whether the sentence is about something that only an earlier one names.

    This is stricter than `dangles`. "Therefore, the aim was" and "These results show that" point
    back, but go on to say their whole piece.
    """
    return bool(_POINTING.match(text)) and not _OWN_VOICE.search(text)


def is_whole(text: str) -> bool:
    """Whether this is a finished sentence, unlike a list's lead-in, an item or a run-in header."""
    resumed = re.match(r"[a-z]+[ ,)]", text)
    return (
        len(text.split(maxsplit=_FEWEST_WORDS)) >= _FEWEST_WORDS
        and not resumed
        and bool(_CLOSED.search(text[-60:]))
    )
