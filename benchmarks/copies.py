"""How often seen text is found, and how often unseen text is taken for seen.

    python benchmarks/copies.py ABSTRACTS PAPERS

PAPERS is a corpus in which only some sentences have a label.
"""

import random
import string
import sys
from collections.abc import Iterator, Sequence

from cuebook.corpus.documents import Document, Sentence
from cuebook.corpus.fingerprints import find_copies, fingerprint
from cuebook.corpus.importing import import_corpus

Documents = Sequence[Document]
_MOST = 300


def _document(sentences: Sequence[Sentence]) -> Document:
    return Document("", tuple(sentences))


def _damaged(documents: Documents, rate: float, seed: int = 0) -> Documents:
    draw = random.Random(seed)

    def damage(sentence: Sentence) -> Sentence:
        letters = list(sentence.text)
        for _ in range(int(len(letters) * rate + draw.random())):
            letters[draw.randrange(len(letters))] = draw.choice(string.ascii_lowercase)
        return Sentence("".join(letters))

    return [_document([damage(s) for s in d.sentences]) for d in documents]


def cases(documents: Documents) -> Iterator[tuple[str, Documents, Documents]]:
    """Each case's name, the documents to score, and the seen ones."""
    ours = [_document(d.sentences) for d in documents[:_MOST]]
    text = [s for d in ours for s in d.sentences]
    size = len(text) // len(ours)

    def cut(sentences: Sequence[Sentence]) -> Documents:
        return [_document(sentences[at : at + size]) for at in range(0, len(text) - size, size)]

    for rate in (0.01, 0.02, 0.03):
        yield f"{rate:.0%} of characters wrong", _damaged(ours, rate), ours
    versions = [d for seed in range(1, 11) for d in _damaged(ours[:20], 0.01, seed)]
    yield "ten seen versions, each 1% wrong", _damaged(ours[:20], 0.01), versions
    yield "seen as one document", ours, [_document(text)]
    yield "cut at other places", cut(text), ours
    yield "sentences shuffled across documents", cut(random.sample(text, len(text))), ours
    thirds = [_document(d.sentences[len(d.sentences) // 3 :][: size // 3]) for d in ours]
    yield "a third of a seen document", thirds, ours
    yield "a third was seen", ours, thirds
    rows = [_document([s for s in d.sentences if s.roles]) for d in ours]
    if rows != ours:
        yield "labelled rows seen", ours, rows
        yield "labelled rows seen as one", ours, [_document([s for d in rows for s in d.sentences])]
    half = len(ours) // 2
    yield "UNSEEN: other documents", ours[:half], ours[half:]
    appended = [_document([*d.sentences, *text[-3 * size :]]) for d in ours[:30]]
    yield "UNSEEN: a shared appendix, three times as long", appended[:10], appended[10:]


def main(paths: Sequence[str]) -> None:
    random.seed(0)
    for path in paths:
        for name, asked, known in cases(import_corpus("c", [path]).corpus.documents):
            found = find_copies([*map(fingerprint, asked)], [*map(fingerprint, known)])
            print(f"{path} | {name} | {len(found)} of {len(asked)}")


if __name__ == "__main__":
    main(sys.argv[1:])
