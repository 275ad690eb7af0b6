"""What is worth knowing about a corpus before anything is learnt from it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

from rapidfuzz.distance import OSA

from cuebook.corpus.documents import Corpus
from cuebook.corpus.fingerprints import copy_groups, fingerprint
from cuebook.corpus.labels.schemes import default_scheme, label_key
from cuebook.corpus.text.identification import language_caveats

RARE_SENTENCES = 10
RARE_SHARE = 0.005
LONG_SENTENCE = 2000

# The second byte of a UTF-8 character, as Windows-1252 or Latin-1 shows it.
_TRAIL = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_DAMAGE = {
    "was decoded in the wrong encoding": re.compile(f"[ÃÂ]{_TRAIL}|â€|([ÐÑÎÏ]{_TRAIL}){{2}}"),
    "has lost characters": re.compile(r"[\ufffd\ue000-\uf8ff]|\(cid:\d+\)"),
    "holds control characters": re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]"),
    "holds markup": re.compile(r"</[a-z]\w*>|<br ?/?>|&(amp|lt|gt|quot|nbsp|#\d+|#x[\da-f]+);"),
    "has words broken at a line end": re.compile(
        r"(?<=[a-z]{2})- (?!(and|or|to|nor|but|as|vs|versus|und|oder|en|of)\b)[a-z]{2}"
    ),
    "has words run together": re.compile(r"(?<![a-z])[a-z]{45}"),
    "is a spreadsheet's error value": re.compile(r"\A#(NAME\?|REF!|VALUE!|N/A)\Z"),
}


@dataclass(frozen=True)
class Finding:
    """An error makes figures wrong; a warning may make them worse. `code` is stable."""

    code: str
    level: Literal["fault", "advice"]
    message: str
    documents: tuple[str, ...] = ()


def check_corpus(corpus: Corpus) -> list[Finding]:
    """Errors first. Findings name documents, and never quote a held-out sentence."""
    findings = [finding for check in _CHECKS for finding in check(corpus)]
    return sorted(findings, key=lambda finding: finding.level != "fault")


def _role_counts(corpus: Corpus) -> Counter[str]:
    return Counter(role for d in corpus.documents for s in d.sentences for role in s.roles)


def _splits(corpus: Corpus) -> Iterator[Finding]:
    for side in ("train", "test"):
        if not corpus.part(side).documents:
            yield Finding("empty-split", "advice", f"the {side} split has no documents")


def _unlabelled(corpus: Corpus) -> Iterator[Finding]:
    bare = [d.name for d in corpus.documents if not any(s.roles or s.gold for s in d.sentences)]
    if bare:
        message = f"documents with neither roles nor gold: {len(bare):,}"
        yield Finding("no-labels", "advice", message, tuple(bare))


def _rare_labels(corpus: Corpus) -> Iterator[Finding]:
    counts, training = _role_counts(corpus), _role_counts(corpus.part("train"))
    if len(counts) == 1:
        yield Finding("one-label", "advice", f"{min(counts)!r} is the only role in use")
    for role, count in sorted(counts.items()):
        names = tuple(d.name for d in corpus.documents if any(role in s.roles for s in d.sentences))
        if training and not training[role]:
            yield Finding("test-only-label", "advice", f"{role!r} is never in training", names)
        if count < max(RARE_SENTENCES, RARE_SHARE * counts.total()):
            message = f"{role!r} is only {count:,} of {counts.total():,} labels"
            yield Finding("rare-label", "advice", message, names)


def _similar_labels(corpus: Corpus) -> Iterator[Finding]:
    if corpus.scheme.roles == default_scheme().roles:
        return
    counts = _role_counts(corpus)
    for first, second in combinations(sorted(counts), 2):
        if _look_alike(label_key(first), label_key(second)):
            message = (
                f"{first!r} ({counts[first]:,}) and {second!r} ({counts[second]:,}) look alike; "
                "if they are one role, map them with --scheme"
            )
            yield Finding("similar-labels", "advice", message)
    for alias, role in sorted(corpus.scheme.aliases.items()):
        if label_key(alias) == label_key(role):
            yield Finding("similar-labels", "advice", f"{alias!r} was read as {role!r}")


def _look_alike(first: str, second: str) -> bool:
    shorter, longer = sorted((first, second), key=len)
    if re.findall(r"\d+", first) != re.findall(r"\d+", second):
        return False
    if longer in (shorter, f"{shorter}s") or (len(shorter) >= 4 and longer.startswith(shorter)):
        return True
    return len(shorter) >= 4 and OSA.distance(first, second) <= 1 + (len(shorter) >= 8)


def _duplicates(corpus: Corpus) -> Iterator[Finding]:
    prints = [fingerprint(document) for document in corpus.documents]
    for group in copy_groups(prints):
        if len(group) == 1:
            continue
        copies = [corpus.documents[i] for i in group]
        names = tuple(document.name for document in copies)
        exact = len({prints[i].digest for i in group}) == 1
        message = f"{len(group)} documents have {'the same' if exact else 'much of the same'} text"
        if exact and len({tuple(s.roles for s in d.sentences) for d in copies}) > 1:
            message += " and different labels"
        if len({document.split for document in copies}) > 1:
            yield Finding("split-leak", "fault", f"{message}, in both splits", names)
        else:
            yield Finding("duplicate", "advice", message, names)


def _left_out(corpus: Corpus) -> Iterator[Finding]:
    for document, resembles in corpus.left_out:
        message = "kept out of training as a copy of a test document; `corpus distinct` overrules"
        yield Finding("left-out", "advice", message, (document.name, resembles))


def _damaged_text(corpus: Corpus) -> Iterator[Finding]:
    tests: dict[str, Callable[[str], object]] = {
        **{damage: pattern.search for damage, pattern in _DAMAGE.items()},
        f"runs past {LONG_SENTENCE:,} characters": lambda text: len(text) > LONG_SENTENCE,
    }
    for damage, test in tests.items():
        hits = [
            (document.name, number)
            for document in corpus.documents
            for number, sentence in enumerate(document.sentences, 1)
            if test(sentence.text)
        ]
        if hits:
            message = f"text that {damage}: {len(hits):,}, first in sentence {hits[0][1]}"
            yield Finding("damaged-text", "advice", message, tuple(dict(hits)))


def _language(corpus: Corpus) -> Iterator[Finding]:
    for message in language_caveats(corpus.documents, corpus.language):
        yield Finding("other-language", "advice", message)


_CHECKS = (
    _language,
    _splits,
    _unlabelled,
    _rare_labels,
    _similar_labels,
    _duplicates,
    _left_out,
    _damaged_text,
)
