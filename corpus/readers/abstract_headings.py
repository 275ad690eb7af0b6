"""The headings of structured abstracts, as the five categories that PubMed sorts them into."""

import re
from collections.abc import Iterable
from dataclasses import replace

from cuebook.corpus.documents import Document, Sentence
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.readers.papers.builder import split_paragraphs

CATEGORIES = ("BACKGROUND", "OBJECTIVE", "METHODS", "RESULTS", "CONCLUSIONS")


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})s?\b", re.I)


# These parts are no step of the argument, although PubMed files some of them under BACKGROUND.
_NO_ROLE = _words(
    r"funding|funder|sponsor|financial support|registration|registry|supplement\w*|key ?word"
    r"|patient (?:or|and) public|(?:plain.language|plain english|lay|patient) (?:summary|abstract)"
    r"|copyright|data availability|conflict|competing interest|abbreviation|video"
)
# The first rule that matches decides, so "SUMMARY OF BACKGROUND DATA" is not a conclusion.
_RULES = (
    ("BACKGROUND", _words(
        r"background|introduction|context|rationale|motivation|what is (?:already )?known"
        r"|statement of (?:the )?problem|^problem$|^importance$|ethnopharmacological relevance"
    )),
    ("OBJECTIVE", _words(r"objective|aim|purpose|goal|hypothes[ie]|question")),
    ("CONCLUSIONS", _words(
        r"conclusion|interpretation|discussion|implication|lesson|limitation|outlook"
        r"|recommendation|summary answer"
    )),
    ("RESULTS", _words(r"result|finding|synthesi|^outcomes?$")),
    ("METHODS", _words(
        r"method|methodology|design|setting|participant|patient|subject|population|material"
        r"|procedure|intervention|measure|measurement|outcome|end ?point|exposure|sample|source"
        r"|selection|criteria|search|collection|extraction|acquisition|analys[ie]|approach"
    )),
    ("CONCLUSIONS", _words(r"summary|significance|importance|relevance")),
)  # fmt: skip
# As in PubMed, "BACKGROUND AND AIMS" is an objective, and "METHODS AND RESULTS" gives results.
_GIVES_WAY_TO = {"BACKGROUND": "OBJECTIVE", "METHODS": "RESULTS"}
_JOINTS = re.compile(r"\s*(?:[,/&:]|\band\b)\s*", re.I)
_LEAD = re.compile(r"\s*([^:.]{2,60})[:.]\s*")


def heading_category(heading: str, stated: str = "") -> str | None:
    """The heading's category, or None. `stated` is the one that PubMed has given it, if any."""
    if _NO_ROLE.search(heading):
        return None
    if stated.upper() in CATEGORIES:
        return stated.upper()
    found = [
        category
        for part in _JOINTS.split(heading.strip())
        if (category := next((name for name, rule in _RULES if rule.search(part)), None))
    ]
    if found and _GIVES_WAY_TO.get(found[0]) in found:
        return _GIVES_WAY_TO[found[0]]
    return found[0] if found else None


def is_known_heading(heading: str) -> bool:
    return bool(heading_category(heading) or _NO_ROLE.search(heading))


def without_heading(text: str, heading: str) -> str:
    """Some publishers repeat the heading at the start of its text."""
    if lead := _LEAD.match(text):
        words = lead[1].strip()
        repeated = words.casefold() == heading.strip(": ").casefold()
        if repeated or any(rule.fullmatch(words) for _, rule in _RULES):
            return text[lead.end() :]
    return text


def abstract_document(
    name: str,
    title: str,
    parts: Iterable[tuple[str | None, str]],
    *,
    labelled: bool,
    language: str,
    place: str,
    repairs: Repairs,
) -> Document | None:
    """An abstract as a document, given the category and the marked text of each of its parts.

    If it is to be `labelled`, the categories become roles, and one without any is skipped.
    """
    sentences: list[Sentence] = []
    uncategorised = 0
    for category, text in parts:
        uncategorised += category is None
        roles = (category,) if category and labelled else ()
        # Paragraphs and sections would give away where the role changes, so there are none.
        sentences += (replace(s, roles=roles) for s in split_paragraphs([(None, text)], language))
    if not sentences:
        repairs.note("record without an abstract skipped", place)
    elif labelled and not any(sentence.roles for sentence in sentences):
        repairs.note("unstructured abstract skipped (--labels none keeps it)", place)
    else:
        repairs.note(
            "heading of no known category left unlabelled", place, uncategorised * labelled
        )
        return Document(name, tuple(sentences), title)
    return None
