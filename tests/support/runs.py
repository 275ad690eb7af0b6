"""Small hand-built runs, for tests that need a lexicon with candidates but no mining."""

from dataclasses import replace

from cuebook.corpus.fingerprints import Fingerprint
from cuebook.corpus.labels.schemes import default_scheme
from cuebook.lexicon.entries import Entry, Wording
from cuebook.lexicon.phrases import Evidence
from cuebook.lexicon.runs import Candidate, Cluster, Run

EVIDENCE = Evidence(12, 7, 5, {"SOLU": 3.5, "PU/PR": 1.5})
SEEN = Fingerprint("a" * 64, b"\0\xff\n\\\t", "first")


def make_run(*patterns, quality=2, class_="SOLU", clusters=(), **fields):
    """A run that proposes `patterns`, best first. Each cluster is a list of them."""
    run = Run(
        corpus="papers",
        settings={"method": "contrast"},
        scheme=default_scheme(),
        language="en",
        word_classes={},
        quality_meaning="gold",
        seen=(SEEN,),
        totals=Evidence(900, 10, 50, {"SOLU": 30.0, "PU/PR": 20.0}),
        candidates=tuple(
            Candidate(pattern, quality, class_, 100.0 - rank, EVIDENCE)
            for rank, pattern in enumerate(patterns)
        ),
        clusters=tuple(Cluster(tuple(members), EVIDENCE) for members in clusters),
    )
    return replace(run, **fields)


def make_entry_run(*groups, cues=(), **fields):
    """A run with an entry for each list of patterns, named "<head> said", and then its `cues`."""
    entries = tuple(
        Entry(
            patterns=tuple(group),
            headword=f"{group[0]} said",
            is_cue=group[0] in cues,
            wordings=(Wording(f"{group[0]} said", 12),),
            evidence=EVIDENCE,
        )
        for group in (*groups, *([cue] for cue in cues))
    )
    patterns = [pattern for entry in entries for pattern in entry.patterns]
    clusters = [group for group in groups if len(group) > 1]
    return make_run(*patterns, clusters=clusters, entries=entries, **{"seen": (), **fields})
