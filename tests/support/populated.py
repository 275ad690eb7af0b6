"""A store with rows in every table, and a later schema to upgrade it to."""

import shutil
from dataclasses import replace

from cuebook.corpus.documents import Corpus, Document, Sentence
from cuebook.corpus.labels.decisions import Label
from cuebook.corpus.labels.schemes import default_scheme
from cuebook.lexicon.curation import forks
from cuebook.lexicon.curation.undo import undo
from cuebook.lexicon.phrases import Phrase
from cuebook.lexicon.store import lexicons, models, phrases
from cuebook.lexicon.store.db import tables, upgrades
from cuebook.lexicon.store.documents.corpora import save_documents
from cuebook.lexicon.store.documents.labels import save_labels
from cuebook.lexicon.store.log import history
from cuebook.lexicon.store.runs import save_run
from cuebook.lexicon.store.snapshots import create_snapshot
from support.runs import SEEN, make_run

AWKWARD = 'it\'s "odd"\r\n\0 \ud800 \\N\t; -- ü 𝔘'

REBUILDING = """
import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade():
    recreate = "always" if op.get_bind().dialect.name == "sqlite" else "auto"
    for table in ("lexicons", "classes", "phrases", "snapshots", "snapshot_phrases"):
        with op.batch_alter_table(table, recreate=recreate) as batch:
            batch.add_column(sa.Column("added_later", sa.Integer()))
"""


def populate(store):
    document = Document("one", (Sentence(f"We show {AWKWARD}", ("SOLU",)),), split="train")
    run = make_run("we show", "we showed", "our aim", "of the", clusters=[["we show", "we showed"]])
    run = replace(run, candidates=tuple(replace(c, score=c.score / 3) for c in run.candidates))
    with store.writing("acquire") as db:
        save_documents(db, Corpus("papers", (document,), default_scheme(), "en"))
        save_labels(db, "papers", [Label("one", 0, f"We show {AWKWARD}", ("RESU",))], mode="second")
        save_run(db, "main", run, accept=True)
    with store.writing("snapshot create") as db:
        phrases.add_phrases(db, lexicons.get_lexicon(db, "main"), [Phrase("odd", note=AWKWARD)])
        turned_down = Phrase("turned down", status="rejected")
        phrases.add_phrases(db, lexicons.get_lexicon(db, "main"), [turned_down])
        snapshot = create_snapshot(db, "main", "first")
        forks.fork_lexicon(db, "fork", snapshot)
        info = models.ModelInfo("model", snapshot.ref, snapshot.hash, "linear", "papers", "k", {})
        models.save_model(db, models.StoredModel(info, (SEEN,), '{"weights": [0.1]}'))
        result = models.StoredEvaluation(snapshot.ref, snapshot.hash, "model", "papers", False, {})
        models.save_evaluation(db, result)
        history.record_event(db, "consulted", "main", {"documents": 1})
    with store.writing("phrase add") as db:
        phrases.add_phrases(db, lexicons.get_lexicon(db, "main"), [Phrase("slip")])
        slip = db.changeset()
    with store.writing("undo") as db:
        undo(db, slip)


def install_later_schema(monkeypatch, folder, revision=REBUILDING):
    """Make this process a later Cuebook, whose one new revision rebuilds five tables."""
    assert tables.REVISION == "0003", "put the test revision after the newest real one"
    scripts = shutil.copytree(upgrades.SCRIPTS, folder / "migrations")
    (scripts / "versions" / "r0004_later.py").write_text(revision)
    monkeypatch.setattr(upgrades, "SCRIPTS", scripts)
    monkeypatch.setattr(tables, "REVISION", "0004")
