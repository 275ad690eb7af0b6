import hashlib
import runpy
from dataclasses import replace
from pathlib import Path

import pytest

from cuebook.classifier.starter import adapted_starter
from cuebook.classifier.summaries.annotation import annotate, read_paper
from cuebook.corpus.documents import Document, Sentence
from cuebook.corpus.importing import import_corpus
from cuebook.lexicon.edits import EntryEdit
from cuebook.lexicon.exchange.bundles import read_bundle
from cuebook.lexicon.lint import lint_phrases
from cuebook.lexicon.phrasebook.book import compile_phrasebook
from cuebook.lexicon.phrases import QUALITIES
from cuebook.lexicon.starter import NUMBERS, starter_snapshot
from cuebook.workflows.snapshots import rules_caveats

ROOT = Path(__file__).parents[2]
MOSS = ROOT / "tests" / "corpus" / "readers" / "papers" / "moss" / "moss.tex"
CORPORA = {"astro", "az", "csabstruct", "mulms", "plos", "samd", "trial-abstracts", "trials"}


def test_what_it_holds():
    starter = starter_snapshot()
    assert starter.ref == "starter@2" and not rules_caveats(starter)
    assert {phrase.quality for phrase in starter.phrases} == set(QUALITIES)
    assert {phrase.origin for phrase in starter.phrases} == {"mined", "model-written"}
    assert not starter.unknown_origin
    assert {each.name.partition("/")[0] for each in starter.seen} == CORPORA
    entries = [entry for entry in starter.entries if not entry.is_cue]
    assert len(entries) > 200 and len({entry.headword for entry in entries}) == len(entries)
    assert all(e.function and e.wordings and set(e.by_corpus) == CORPORA for e in entries)
    findings = lint_phrases(starter.phrases, starter.word_classes, starter.scheme, "en")
    assert "fault" not in {finding.level for finding in findings}


@pytest.mark.parametrize("number", NUMBERS)
def test_a_starter_passes_the_checks_that_loading_it_skips(number):
    path = ROOT / "data" / "starter" / str(number) / "lexicon.jsonl"
    checked = read_bundle(path)
    assert starter_snapshot(number) == replace(checked, seen=starter_snapshot(number).seen)
    assert not checked.seen or checked.seen == starter_snapshot(number).seen


def test_the_first_starter_and_its_forks_stay_as_released(cuebook):
    first, model = starter_snapshot(1), ROOT / "data" / "starter" / "1" / "model.json"
    assert first.hash.startswith("fc237c95d4f8bcb2") and len(first.seen) == 80
    assert hashlib.sha256(model.read_bytes()).hexdigest().startswith("a3afd9206504c1b8")
    cuebook("lexicon", "fork", "starter@1", "old")
    cuebook("phrase", "add", "old", "never in this paper", "--quality", 1)
    cuebook("snapshot", "create", "old")
    as_released = cuebook.json("extract", MOSS, "--snapshot", "starter@1")
    assert as_released == cuebook.json("extract", MOSS, "--snapshot", "old@1")
    assert as_released != cuebook.json("extract", MOSS)


def test_it_tells_the_authors_claims_from_those_of_others():
    paper = read_paper(ROOT / "data" / "sample" / "eel-passes.xml")

    def role(text):
        sentences = list(paper.sentences)
        sentences[2] = replace(sentences[2], text=text, marks=())
        return annotate(replace(paper, sentences=tuple(sentences))).sentences[2].roles

    own = role("Our results suggest that eels avoid bright light.")
    reported = role("Smith et al. (2004) suggested that eels avoid bright light.")
    assert own["CO/CL"] + own["RESU"] > 5 * own["RWRK"]
    assert max(reported, key=reported.get) == "RWRK"


def test_it_follows_an_abstract_without_a_caveat():
    texts = {
        "BACK": "Eels are an important part of river life.",
        "PU/PR": "The aim of this study was to count them.",
        "SOLU": "Traps were placed at ten weirs, and were emptied daily.",
        "RESU": "Counts were significantly higher at night.",
        "CO/CL": "These findings suggest that passes should stay open after dark.",
    }
    paper = annotate(Document("abstract", tuple(map(Sentence, texts.values()))))
    assert [sentence.role for sentence in paper.sentences] == list(texts)
    assert not paper.caveats


def test_its_phrase_book_keeps_the_entries_of_a_function_together():
    entries = compile_phrasebook(starter_snapshot()).entries
    assert len({entry.role for entry in entries if entry.function == "stating a gap"}) == 1


def test_it_works_without_a_store(cuebook, tmp_path):
    (tmp_path / "a.txt").write_text("The authors declare no competing interests.")
    assert -1 in {found["quality"] for found in cuebook.json("match", "starter@latest", "a.txt")}
    assert cuebook.json("snapshot", "show", "starter@2")["hash"] == starter_snapshot().hash
    assert (
        cuebook("extract", MOSS, "--snapshot", "starter@latest").out == cuebook("extract", MOSS).out
    )
    cuebook("snapshot", "show", "starter@3", status=1)
    assert not (tmp_path / "cuebook.db").exists()


def test_it_can_be_trained_and_evaluated(cuebook):
    cuebook("corpus", "add", "papers", ROOT / "data" / "sample")
    scores = cuebook.json("evaluate", "starter@latest", "--corpus", "papers")
    assert scores["extraction"]["score"] > scores["extraction"]["baseline"]
    assert (
        cuebook("extract", MOSS, "--snapshot", "starter@latest").out != cuebook("extract", MOSS).out
    )


def test_a_change_to_a_fork_reaches_the_extract_without_training(cuebook):
    def first_sentence(*options):
        return cuebook.json("extract", MOSS, *options)[0]["sentences"][0]

    cuebook("lexicon", "fork", "starter@latest", "mine")
    assert cuebook.json("snapshot", "create", "mine")["hash"] == starter_snapshot().hash
    cuebook("phrase", "add", "mine", "overheat in", "--quality", 3, "--class", "RESU")
    cuebook("snapshot", "create", "mine")
    before, after = first_sentence(), first_sentence("--snapshot", "mine@2")
    assert after["probability"] > before["probability"]
    assert after["roles"]["RESU"] > 5 * before["roles"]["RESU"]
    assert annotate(MOSS, adapted_starter(starter_snapshot())) == annotate(MOSS)


def test_a_stores_own_snapshot_of_that_name_comes_first(cuebook):
    cuebook("phrase", "add", "starter", "we argue", "--quality", 2, "--class", "CO/CL")
    cuebook("snapshot", "create", "starter")
    assert cuebook.json("snapshot", "show", "starter@latest")["phrases"] == 1


def test_its_corpus_is_seen(cuebook, shared):
    cuebook("corpus", "add", "az", shared / "corpora" / "az")
    assert "--allow-seen" in cuebook("evaluate", "starter@latest", "--corpus", "az", status=1).err


def test_the_shipped_entries_are_those_that_the_script_reads():
    written = runpy.run_path(ROOT / "data" / "starter" / "rebuild.py")["written_entries"]()
    starter = starter_snapshot()
    phrases = {phrase.pattern: phrase for phrase in starter.phrases}
    shipped = {
        EntryEdit(headword=e.headword, function=e.function): [phrases[p] for p in e.patterns]
        for e in starter.entries
        if not e.is_cue
    }
    assert shipped == written, "run data/starter/rebuild.py"


def test_the_script_builds_a_model_from_any_corpora():
    build = runpy.run_path(ROOT / "data" / "starter" / "rebuild.py")["build"]
    sample = import_corpus("sample", [ROOT / "data" / "sample"], split="train").corpus
    halves = (sample.documents[:5], sample.documents[5:10])
    model = build([replace(sample, name=n, documents=d) for n, d in zip("ab", halves, strict=True)])
    assert model.pooled and len(model.seen) == len(model.snapshot.seen) == 10
    assert all(e.is_cue or set(e.by_corpus) == {"a", "b"} for e in model.snapshot.entries)
