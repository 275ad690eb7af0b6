"""A corpus in which three planted phrases, and nothing else, give away gold and roles."""

import random
from dataclasses import replace

from cuebook.corpus.documents import Corpus, Document, Sentence
from cuebook.corpus.labels.schemes import default_scheme
from cuebook.lexicon.curation.forks import fork_lexicon
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.snapshots import Snapshot
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.documents.corpora import save_documents
from cuebook.lexicon.store.lexicons import get_lexicon
from cuebook.lexicon.store.snapshots import save_snapshot

# Words that no general feature of the classifier knows.
CUES = {"red door": "PU/PR", "blue lamp": "SOLU", "green chair": "RESU"}
DECOYS = ("left column", "small table", "second line", "upper part", "old list", "last page")
_FILLER = [a + b + c for a in "bdfgklmnprtvz" for b in ("al", "or", "un", "im") for c in "kmptx"]


def document(number, split):
    """Nine sentences in random order. The first cue's is aligned too, and now and then a TOPI."""
    rng = random.Random(number)
    sentences = []
    for phrase in (*CUES, *DECOYS):
        words = rng.sample(_FILLER, 8)
        text = " ".join([*words[:4], phrase, *words[4:]]).capitalize() + "."
        roles = (CUES[phrase],) if phrase in CUES else ()
        first = phrase == "red door"
        roles += ("TOPI",) if first and number % 4 == 0 else ()
        sentences.append(Sentence(text, roles, chosen=bool(roles), aligned=first))
    rng.shuffle(sentences)
    return Document(f"doc{number:02}", tuple(sentences), split=split)


def planted_corpus(train=24, test=16, name="planted"):
    documents = (document(n, "train" if n < train else "test") for n in range(train + test))
    return Corpus(name, tuple(documents), default_scheme())


def without_gold(corpus):
    """Every sentence has a role, and none is singled out."""

    def relabelled(sentence):
        return Sentence(sentence.text, sentence.roles[:1] or ("BACK",))

    return corpus.with_documents(
        replace(each, sentences=tuple(map(relabelled, each.sentences))) for each in corpus.documents
    )


def cue_phrases(*patterns):
    return [Phrase(pattern, 3, CUES[pattern]) for pattern in patterns or CUES]


def snapshot(phrases, number=1, word_classes=None, seen=(), lexicon="cues"):
    ordered = tuple(sorted(phrases, key=lambda phrase: phrase.pattern))
    return Snapshot(lexicon, number, ordered, word_classes or {}, default_scheme(), seen=seen)


def fill(location, *snapshots, corpus=None):
    """Store the corpus, and the snapshots as the versions of the first one's lexicon."""
    with Store(str(location)).writing("fill") as db:
        save_documents(db, corpus or planted_corpus())
        fork_lexicon(db, snapshots[0].lexicon, snapshots[-1])
        for each in snapshots:
            save_snapshot(db, get_lexicon(db, each.lexicon), each)
