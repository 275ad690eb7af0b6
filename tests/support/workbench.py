"""A tiny corpus whose counts can be checked by eye, and a lexicon of candidates for it."""

from dataclasses import replace

from cuebook.corpus.documents import Corpus, Document, Sentence
from cuebook.corpus.labels.schemes import default_scheme
from cuebook.lexicon.entries import Entry, Wording
from cuebook.lexicon.phrases import Evidence
from cuebook.lexicon.runs import Cluster
from cuebook.lexicon.store.documents.corpora import save_documents
from cuebook.lexicon.store.lexicons import get_lexicon, lexicon_seen
from cuebook.lexicon.store.phrases import list_phrases
from cuebook.lexicon.store.runs import save_run
from cuebook.workflows.curating.phrases import list_entries
from support.runs import EVIDENCE, make_run

TOPICS = "moss bees tides glaze peat choirs coins craters eels ledgers maps sourdough".split()
WIDER = "we (show|demonstrate)"


def gold(text, *roles):
    return Sentence(text, roles, chosen=True)


def paper(number, topic):
    """Ten sentences, three of them gold."""
    verb = "show" if number % 2 else "demonstrate"
    sentences = (
        gold(f"In this paper we study {topic}.", "TOPI"),
        Sentence(f"For example, {topic} vary."),
        gold(f"Finally, we {verb} that {topic} matter.", "CO/CL"),
        Sentence(f"For example, some {topic} are old."),
        gold(f"Our method counts {topic}.", "SOLU", "PU/PR"),
        Sentence(f"Our method needs {topic} and time."),
        *(Sentence(f"See {topic} on page {page}, for example.") for page in range(4)),
    )
    return Document(f"doc{number:02}", sentences, split="train")


def small_corpus(name="papers"):
    held_out = Document("secret", (gold("We show a heldout marvel.", "RESU"),), split="test")
    documents = [paper(number, topic) for number, topic in enumerate(TOPICS)]
    return Corpus(name, (*documents, held_out), default_scheme())


def fill(store):
    """`cues` has four entries: a cluster of two with a wider pattern, then three lone phrases."""
    patterns = ("we show", "in this paper", "we demonstrate", "for example", WIDER, "our method")
    cluster = Cluster(("we show", "we demonstrate"), EVIDENCE, WIDER)
    with store.writing("acquire") as db:
        save_documents(db, small_corpus())
        save_run(db, "cues", replace(make_run(*patterns), clusters=(cluster,)))


def fill_entries(store):
    """`cues` has two named entries, of CO/CL and TOPI, and two cues, which score higher."""
    classes = {"@METHOD": "SOLU", "page": "SOLU", "we show": "CO/CL", "we demonstrate": "CO/CL"}
    run = make_run(*classes, "in this paper", clusters=[("we show", "we demonstrate")])
    wordings = (Wording("we demonstrate", 6), Wording("we show", 6))
    run = replace(
        run,
        word_classes={"METHOD": ("method", "approach")},
        candidates=tuple(replace(c, class_=classes.get(c.pattern, "TOPI")) for c in run.candidates),
        entries=(
            Entry(
                patterns=("we show", "we demonstrate"), headword="we show that", wordings=wordings
            ),
            Entry(patterns=("in this paper",), headword="in this paper we"),
            Entry(patterns=("@METHOD",), headword="method", is_cue=True),
            Entry(patterns=("page",), headword="page", is_cue=True),
        ),
    )
    with store.writing("acquire") as db:
        save_documents(db, small_corpus())
        save_run(db, "cues", run)


def fill_released(store):
    """`cues` has a cluster as release 0.1.0 made them, with a far wider member and proposal."""
    sizes = {"our method ~count": 12, "method counts": 12, "moss": 40, "(method|moss)": 60}
    run = make_run(*sizes)
    counted = (replace(c, evidence=Evidence(sizes[c.pattern], 12, 12)) for c in run.candidates)
    cluster = Cluster(tuple(sizes)[:3], Evidence(60, 12, 12), "(method|moss)")
    with store.writing("acquire") as db:
        save_documents(db, small_corpus())
        save_run(db, "cues", replace(run, candidates=tuple(counted), clusters=(cluster,)))


def entries(store):
    return {entry.headword: entry for entry in list_entries(store, "cues")}


def phrases(store, name="cues"):
    with store.reading() as db:
        return {s.phrase.pattern: s.phrase for s in list_phrases(db, get_lexicon(db, name))}


def statuses(store):
    """The phrases that are no longer candidates."""
    return {pattern: p.status for pattern, p in phrases(store).items() if p.status != "candidate"}


def seen_names(store, name="cues"):
    with store.reading() as db:
        return {each.name for each in lexicon_seen(db, get_lexicon(db, name))}
