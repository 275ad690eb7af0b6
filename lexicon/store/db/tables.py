"""The schema as queries see it. Only the revisions in `cuebook.migrations` create or alter it."""

from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    UniqueConstraint,
)

from cuebook.lexicon.store.db.columns import AnyText, Json, Moment

REVISION = "0003"
# Not Alembic's default name, so that another program's database is never taken for a store.
VERSION_TABLE = "cuebook_version"

metadata = MetaData()


def _required(name: str, *details: Any) -> Column[Any]:
    return Column(name, *details, nullable=False)


def _key(name: str, *details: Any) -> Column[Any]:
    return Column(name, *details, primary_key=True, autoincrement=False)


def _deferred(target: str) -> ForeignKey:
    return ForeignKey(target, deferrable=True, initially="DEFERRED")


def _phrase_columns() -> list[Column[Any]]:
    """The fields of `Phrase`, in its order."""
    texts = ("class", "status", "note", "origin", "quality_by", "class_by", "status_by")
    first = [_required("pattern", AnyText), _required("quality", Integer)]
    return [*first, *(_required(name, AnyText) for name in texts)]


# The last id given out for each table. Ids are never used twice, since the log refers to them.
counters = Table("counters", metadata, _key("name", AnyText), _required("value", Integer))

changesets = Table(
    "changesets",
    metadata,
    _key("id", Integer),
    _required("author", AnyText),
    _required("time", Moment),
    _required("command", AnyText),
    Column("undoes", Integer, ForeignKey("changesets.id")),
)

corpora = Table(
    "corpora",
    metadata,
    _key("id", Integer),
    _required("name", AnyText),
    _required("scheme", Json),
    _required("language", AnyText),
    UniqueConstraint("name"),
)

documents = Table(
    "documents",
    metadata,
    _key("id", Integer),
    _required("corpus_id", Integer, ForeignKey("corpora.id")),
    _required("name", AnyText),
    _required("title", AnyText),
    Column("split", AnyText),
    _required("digest", AnyText),
    _required("sentences", Integer),
    _required("gold", Integer),
    _required("roles", Json),
    _required("sketch", LargeBinary),
    _required("content", Json),
    Index("documents_by_digest", "corpus_id", "digest"),
)

# People's decisions on sentences. `imported` is what the sentence had before any of them.
labels = Table(
    "labels",
    metadata,
    _key("id", Integer),
    _required("changeset_id", Integer, ForeignKey("changesets.id")),
    _required("corpus_id", Integer, ForeignKey("corpora.id")),
    _required("document", AnyText),
    _required("sentence", Integer),
    _required("text", AnyText),
    _required("roles", Json),
    _required("gold", Boolean),
    _required("mode", AnyText),
    _required("imported", Json),
    Index("labels_by_changeset", "changeset_id"),
    Index("labels_by_document", "corpus_id", "document"),
)

# Sets of fingerprints, named by their hash and shared by lexicons, runs, snapshots and models.
seen_sets = Table(
    "seen_sets",
    metadata,
    _key("id", AnyText),
    _required("documents", Integer),
)

seen_documents = Table(
    "seen_documents",
    metadata,
    _key("seen_id", AnyText, _deferred("seen_sets.id")),
    _key("position", Integer),
    _required("digest", AnyText),
    _required("sketch", LargeBinary),
    _required("name", AnyText),
)

lexicons = Table(
    "lexicons",
    metadata,
    _key("id", Integer),
    _required("name", AnyText),
    _required("scheme", Json),
    _required("language", AnyText),
    _required("quality_meaning", AnyText),
    _required("seen_id", AnyText, ForeignKey("seen_sets.id")),
    Column("parent_ref", AnyText),
    Column("parent_hash", AnyText),
    # The ref and hash of each snapshot that has been merged in.
    _required("merged", Json),
    UniqueConstraint("name"),
)

# The classes of each lexicon's scheme, against which the database checks phrases.
classes = Table(
    "classes",
    metadata,
    _key("lexicon_id", Integer, ForeignKey("lexicons.id")),
    _key("name", AnyText),
)

word_classes = Table(
    "word_classes",
    metadata,
    _key("lexicon_id", Integer, ForeignKey("lexicons.id")),
    _key("name", AnyText),
    _required("members", Json),
    _required("set_by", AnyText),
)

runs = Table(
    "runs",
    metadata,
    _key("id", Integer),
    _required("lexicon_id", Integer, ForeignKey("lexicons.id")),
    _required("changeset_id", Integer, ForeignKey("changesets.id")),
    _required("corpus", AnyText),
    _required("settings", Json),
    _required("version", AnyText),
    _required("scheme", Json),
    _required("language", AnyText),
    _required("word_classes", Json),
    _required("quality_meaning", AnyText),
    _required("seen_id", AnyText, ForeignKey("seen_sets.id")),
    _required("totals", Json),
    _required("candidates", Integer),
    _required("accepted", Boolean),
    _required("withdrawn", Boolean),
    _required("clusters", Json),
    Column("entries", Json),
)

candidates = Table(
    "candidates",
    metadata,
    _key("run_id", Integer, ForeignKey("runs.id")),
    _key("position", Integer),
    _required("key", AnyText),
    _required("pattern", AnyText),
    _required("quality", Integer),
    _required("class", AnyText),
    _required("score", Double),
    _required("origin", AnyText),
    _required("evidence", Json),
    Index("candidates_by_key", "key", "run_id"),
)

phrases = Table(
    "phrases",
    metadata,
    _key("id", Integer),
    _required("lexicon_id", Integer, ForeignKey("lexicons.id")),
    # A hash of `pattern_key`, since PostgreSQL cannot index long text.
    _required("key", AnyText),
    # The pattern without case, for sorting and searching.
    _required("folded", AnyText),
    # The changeset that last changed the phrase.
    _required("version", Integer),
    *_phrase_columns(),
    Column("run_id", Integer, ForeignKey("runs.id")),
    Column("score", Double),
    UniqueConstraint("lexicon_id", "key"),
    # Through this a lexicon is read in stored order, and not at random as by its hashed keys.
    Index("phrases_by_lexicon", "lexicon_id"),
    ForeignKeyConstraint(
        ["lexicon_id", "class"],
        ["classes.lexicon_id", "classes.name"],
        deferrable=True,
        initially="DEFERRED",
    ),
)

clusters = Table(
    "clusters",
    metadata,
    _key("id", Integer),
    _required("lexicon_id", Integer, ForeignKey("lexicons.id")),
    Column("proposal_id", Integer, _deferred("phrases.id")),
    Column("evidence", Json),
    Column("run_id", Integer, ForeignKey("runs.id")),
    _required("set_by", AnyText),
    Index("clusters_by_proposal", "proposal_id"),
)

# The member at position 0 is the head.
cluster_members = Table(
    "cluster_members",
    metadata,
    _key("phrase_id", Integer, _deferred("phrases.id")),
    _required("cluster_id", Integer, ForeignKey("clusters.id")),
    _required("position", Integer),
    UniqueConstraint("cluster_id", "position"),
)

# Under the id of an entry's head. `entry_rows` explains the columns.
entries = Table(
    "entries",
    metadata,
    _key("phrase_id", Integer, _deferred("phrases.id")),
    _required("lexicon_id", Integer, ForeignKey("lexicons.id")),
    _required("headword", AnyText),
    _required("function", AnyText),
    Column("is_cue", Boolean),
    _required("proposed_cue", Boolean),
    Column("proposed", Json),
    Column("run_id", Integer, ForeignKey("runs.id")),
    Column("position", Integer),
    Index("entries_by_lexicon", "lexicon_id"),
)

changes = Table(
    "changes",
    metadata,
    _key("id", Integer),
    _required("changeset_id", Integer, ForeignKey("changesets.id")),
    _required("lexicon_id", Integer, ForeignKey("lexicons.id")),
    Column("run_id", Integer, ForeignKey("runs.id")),
    _required("kind", AnyText),
    _required("subject", AnyText),
    Column("old", Json),
    Column("new", Json),
    Index("changes_by_changeset", "changeset_id", "lexicon_id"),
    Index("changes_by_subject", "subject"),
)

snapshots = Table(
    "snapshots",
    metadata,
    _key("id", Integer),
    _required("lexicon_id", Integer, ForeignKey("lexicons.id")),
    _required("number", Integer),
    _required("changeset_id", Integer, ForeignKey("changesets.id")),
    _required("hash", AnyText),
    _required("phrases", Integer),
    _required("scheme", Json),
    _required("language", AnyText),
    _required("word_classes", Json),
    _required("quality_meaning", AnyText),
    _required("rules", Integer),
    _required("seen_id", AnyText, ForeignKey("seen_sets.id")),
    Column("parent_ref", AnyText),
    Column("parent_hash", AnyText),
    # The ref and hash of each snapshot that has been merged in.
    _required("merged", Json),
    # Of the entries and rejected phrases, which the hash leaves out. None before schema 0002.
    Column("checksum", AnyText),
    UniqueConstraint("lexicon_id", "number"),
)

# Written before their snapshot's row, which seals them: triggers refuse any that come after it.
snapshot_phrases = Table(
    "snapshot_phrases",
    metadata,
    _key("snapshot_id", Integer, _deferred("snapshots.id")),
    _key("position", Integer),
    *_phrase_columns(),
)

# These two are sealed in the same way.
snapshot_entries = Table(
    "snapshot_entries",
    metadata,
    _key("snapshot_id", Integer, _deferred("snapshots.id")),
    _key("position", Integer),
    _required("entry", Json),
)

snapshot_rejections = Table(
    "snapshot_rejections",
    metadata,
    _key("snapshot_id", Integer, _deferred("snapshots.id")),
    _key("position", Integer),
    *_phrase_columns(),
)

# The tables whose rows are written before the row that seals them.
SEALED = (seen_documents, snapshot_phrases, snapshot_entries, snapshot_rejections)

tags = Table(
    "tags",
    metadata,
    _key("lexicon_id", Integer),
    _key("name", AnyText),
    _required("number", Integer),
    ForeignKeyConstraint(["lexicon_id", "number"], ["snapshots.lexicon_id", "snapshots.number"]),
)

# Models and evaluations name their snapshot by value: it may be a shipped one, outside the store.
models = Table(
    "models",
    metadata,
    _key("id", Integer),
    _required("changeset_id", Integer, ForeignKey("changesets.id")),
    _required("name", AnyText),
    _required("snapshot_ref", AnyText),
    _required("snapshot_hash", AnyText),
    _required("kind", AnyText),
    _required("corpus", AnyText),
    _required("key", AnyText),
    _required("settings", Json),
    _required("seen_id", AnyText, ForeignKey("seen_sets.id")),
    _required("payload", AnyText),
    UniqueConstraint("name"),
)

evaluations = Table(
    "evaluations",
    metadata,
    _key("id", Integer),
    _required("changeset_id", Integer, ForeignKey("changesets.id")),
    _required("snapshot_ref", AnyText),
    _required("snapshot_hash", AnyText),
    _required("model", AnyText),
    _required("corpus", AnyText),
    _required("seen", Boolean),
    _required("result", Json),
)

events = Table(
    "events",
    metadata,
    _key("id", Integer),
    _required("changeset_id", Integer, ForeignKey("changesets.id")),
    _required("kind", AnyText),
    _required("subject", AnyText),
    _required("details", Json),
)
