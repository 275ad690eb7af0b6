"""The sample corpus, and small generated corpora whose signals are known."""

import random
from functools import cache
from pathlib import Path

from cuebook.corpus.documents import Corpus, Document, Sentence
from cuebook.corpus.importing import import_corpus
from cuebook.corpus.labels.schemes import Scheme, default_scheme

SAMPLE = Path(__file__).parents[2] / "data" / "sample"
_SUBJECTS = "kettle garden violin harbour pepper marble falcon glacier lantern saddle".split()
_FILLERS = "lies near stands beside rests under moves past waits behind turns round".split()


@cache
def sample_corpus():
    return import_corpus("sample", [SAMPLE]).corpus


def filler(rng, subject=None):
    return " ".join([subject or rng.choice(_SUBJECTS), *rng.choices(_FILLERS, k=6)])


def planted_corpus(cues, documents=30, plain=20, seed=0):
    """Each document has a gold sentence for each cue, with its role, at a random place.

    Its own subject recurs in all of its sentences, and "for example" only outside the gold.
    """
    rng, made = random.Random(seed), []
    for number in range(documents):
        subject = _SUBJECTS[number % len(_SUBJECTS)]
        sentences = [
            Sentence(f"{cue} {filler(rng, subject)}.", (role,), chosen=True)
            for cue, role in cues.items()
        ]
        openings = rng.choices(["For example", "The", "A"], k=plain)
        sentences += [Sentence(f"{opening} {filler(rng, subject)}.") for opening in openings]
        rng.shuffle(sentences)
        made.append(Document(f"d{seed}-{number}", tuple(sentences)))
    return Corpus("planted", tuple(made), default_scheme())


def staged_corpus(documents=40, seed=0):
    """Every sentence has a role. Each stage lasts a while, and only its first sentence is cued."""
    rng, made = random.Random(seed), []
    cues = {"aim": "Our aim is", "method": "We measured", "result": "We found"}
    for number in range(documents):
        sentences = [
            Sentence(f"{'The' if at else cues[role]} {filler(rng)}.", (role,))
            for role in rng.sample(sorted(cues), 3)
            for at in range(rng.randint(2, 5))
        ]
        made.append(Document(f"s{seed}-{number}", tuple(sentences)))
    return Corpus("staged", tuple(made), Scheme("staged", tuple(cues)))
