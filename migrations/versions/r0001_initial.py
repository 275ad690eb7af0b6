"""The first schema."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

INTEGER = sa.Integer()
# Compared by code point on both databases.
TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
JSON = TIME = sa.Text()

SETTERS = "'run', 'person'"
ALLOWED = {
    "quality": "-1, 0, 1, 2, 3",
    "status": "'candidate', 'accepted', 'rejected'",
    "split": "'train', 'test'",
    "quality_meaning": "'gold', 'class'",
    "quality_by": SETTERS,
    "class_by": SETTERS,
    "status_by": SETTERS,
    "set_by": SETTERS,
}

# Each frozen table, the table of its rows, and the column by which they refer to it.
FROZEN = (
    ("snapshots", "snapshot_phrases", "snapshot_id"),
    ("seen_sets", "seen_documents", "seen_id"),
)
NEVER_CHANGES = "a snapshot and its record of seen documents never change"


def upgrade() -> None:
    create_basics()
    create_corpora()
    create_lexicons()
    create_runs()
    create_phrases()
    create_snapshots()
    create_results()
    if op.get_bind().dialect.name == "postgresql":
        create_postgresql_triggers()
    else:
        create_sqlite_triggers()


def required(name: str, *details: Any) -> sa.Column[Any]:
    return sa.Column(name, *details, nullable=False)


def key(name: str, *details: Any) -> sa.Column[Any]:
    return sa.Column(name, *details, primary_key=True, autoincrement=False)


def deferred(target: str) -> sa.ForeignKey:
    return sa.ForeignKey(target, deferrable=True, initially="DEFERRED")


def owner(name: str) -> sa.Column[Any]:
    return required(f"{name}_id", INTEGER, sa.ForeignKey(f"{name}s.id"))


def seen() -> sa.Column[Any]:
    return required("seen_id", TEXT, sa.ForeignKey("seen_sets.id"))


def texts(names: str) -> list[sa.Column[Any]]:
    return [required(name, TEXT) for name in names.split()]


def phrase_columns() -> list[sa.Column[Any]]:
    values = texts("class status note origin quality_by class_by status_by")
    return [required("pattern", TEXT), required("quality", INTEGER), *values]


def create(name: str, *parts: Any, rowid: bool = True) -> None:
    """Create a table, with a check on each column that has a fixed set of values."""
    checks = [
        sa.CheckConstraint(f"{part.name} IN ({ALLOWED[part.name]})", name=f"{name}_{part.name}")
        for part in parts
        if isinstance(part, sa.Column) and part.name in ALLOWED
    ]
    op.create_table(name, *parts, *checks, sqlite_with_rowid=rowid)


def create_basics() -> None:
    create("counters", key("name", TEXT), required("value", INTEGER))
    create(
        "changesets",
        key("id", INTEGER),
        required("author", TEXT),
        required("time", TIME),
        required("command", TEXT),
        sa.Column("undoes", INTEGER, sa.ForeignKey("changesets.id")),
    )
    create("seen_sets", key("id", TEXT), required("documents", INTEGER), rowid=False)
    create(
        "seen_documents",
        key("seen_id", TEXT, deferred("seen_sets.id")),
        key("position", INTEGER),
        required("digest", TEXT),
        required("sketch", sa.LargeBinary),
        required("name", TEXT),
        rowid=False,
    )


def create_corpora() -> None:
    create(
        "corpora",
        key("id", INTEGER),
        required("name", TEXT),
        required("scheme", JSON),
        required("language", TEXT),
        sa.UniqueConstraint("name"),
    )
    create(
        "documents",
        key("id", INTEGER),
        required("corpus_id", INTEGER, sa.ForeignKey("corpora.id")),
        *texts("name title"),
        sa.Column("split", TEXT),
        required("digest", TEXT),
        required("sentences", INTEGER),
        required("gold", INTEGER),
        required("roles", JSON),
        required("sketch", sa.LargeBinary),
        required("content", JSON),
    )
    op.create_index("documents_by_digest", "documents", ["corpus_id", "digest"])


def create_lexicons() -> None:
    create(
        "lexicons",
        key("id", INTEGER),
        required("name", TEXT),
        required("scheme", JSON),
        *texts("language quality_meaning"),
        seen(),
        sa.Column("parent_ref", TEXT),
        sa.Column("parent_hash", TEXT),
        required("merged", JSON),
        sa.UniqueConstraint("name"),
    )
    create("classes", key("lexicon_id", INTEGER, sa.ForeignKey("lexicons.id")), key("name", TEXT))
    create(
        "word_classes",
        key("lexicon_id", INTEGER, sa.ForeignKey("lexicons.id")),
        key("name", TEXT),
        required("members", JSON),
        required("set_by", TEXT),
    )


def create_runs() -> None:
    create(
        "runs",
        key("id", INTEGER),
        owner("lexicon"),
        owner("changeset"),
        required("corpus", TEXT),
        required("settings", JSON),
        required("version", TEXT),
        required("scheme", JSON),
        required("language", TEXT),
        required("word_classes", JSON),
        required("quality_meaning", TEXT),
        seen(),
        required("totals", JSON),
        required("candidates", INTEGER),
        required("accepted", sa.Boolean),
        required("withdrawn", sa.Boolean),
        required("clusters", JSON),
    )
    create(
        "candidates",
        key("run_id", INTEGER, sa.ForeignKey("runs.id")),
        key("position", INTEGER),
        *texts("key pattern"),
        required("quality", INTEGER),
        required("class", TEXT),
        required("score", sa.Double),
        required("origin", TEXT),
        required("evidence", JSON),
    )
    op.create_index("candidates_by_key", "candidates", ["key", "run_id"])


def create_phrases() -> None:
    create(
        "phrases",
        key("id", INTEGER),
        owner("lexicon"),
        *texts("key folded"),
        required("version", INTEGER),
        *phrase_columns(),
        sa.Column("run_id", INTEGER, sa.ForeignKey("runs.id")),
        sa.Column("score", sa.Double),
        sa.UniqueConstraint("lexicon_id", "key"),
        sa.Index("phrases_by_lexicon", "lexicon_id"),
        sa.ForeignKeyConstraint(
            ["lexicon_id", "class"],
            ["classes.lexicon_id", "classes.name"],
            deferrable=True,
            initially="DEFERRED",
        ),
    )
    create(
        "clusters",
        key("id", INTEGER),
        owner("lexicon"),
        sa.Column("proposal_id", INTEGER, deferred("phrases.id")),
        sa.Column("evidence", JSON),
        sa.Column("run_id", INTEGER, sa.ForeignKey("runs.id")),
        required("set_by", TEXT),
    )
    op.create_index("clusters_by_proposal", "clusters", ["proposal_id"])
    create(
        "cluster_members",
        key("phrase_id", INTEGER, deferred("phrases.id")),
        owner("cluster"),
        required("position", INTEGER),
        sa.UniqueConstraint("cluster_id", "position"),
    )
    create(
        "changes",
        key("id", INTEGER),
        owner("changeset"),
        owner("lexicon"),
        sa.Column("run_id", INTEGER, sa.ForeignKey("runs.id")),
        *texts("kind subject"),
        sa.Column("old", JSON),
        sa.Column("new", JSON),
    )
    op.create_index("changes_by_changeset", "changes", ["changeset_id", "lexicon_id"])
    op.create_index("changes_by_subject", "changes", ["subject"])


def create_snapshots() -> None:
    create(
        "snapshots",
        key("id", INTEGER),
        owner("lexicon"),
        required("number", INTEGER),
        owner("changeset"),
        required("hash", TEXT),
        required("phrases", INTEGER),
        required("scheme", JSON),
        required("language", TEXT),
        required("word_classes", JSON),
        required("quality_meaning", TEXT),
        required("rules", INTEGER),
        seen(),
        sa.Column("parent_ref", TEXT),
        sa.Column("parent_hash", TEXT),
        required("merged", JSON),
        sa.UniqueConstraint("lexicon_id", "number"),
    )
    create(
        "snapshot_phrases",
        key("snapshot_id", INTEGER, deferred("snapshots.id")),
        key("position", INTEGER),
        *phrase_columns(),
        rowid=False,
    )
    create(
        "tags",
        key("lexicon_id", INTEGER),
        key("name", TEXT),
        required("number", INTEGER),
        sa.ForeignKeyConstraint(
            ["lexicon_id", "number"], ["snapshots.lexicon_id", "snapshots.number"]
        ),
    )


def create_results() -> None:
    create(
        "models",
        key("id", INTEGER),
        owner("changeset"),
        *texts("name snapshot_ref snapshot_hash kind corpus key"),
        required("settings", JSON),
        seen(),
        required("payload", TEXT),
        sa.UniqueConstraint("name"),
    )
    create(
        "evaluations",
        key("id", INTEGER),
        owner("changeset"),
        *texts("snapshot_ref snapshot_hash model corpus"),
        required("seen", sa.Boolean),
        required("result", JSON),
    )
    create(
        "events",
        key("id", INTEGER),
        owner("changeset"),
        *texts("kind subject"),
        required("details", JSON),
    )


def create_sqlite_triggers() -> None:
    def refuse(table: str, action: str, when: str = "1", why: str = NEVER_CHANGES) -> None:
        op.execute(
            f"CREATE TRIGGER {table}_guard_{action.lower()} BEFORE {action} ON {table} "
            f"WHEN {when} BEGIN SELECT RAISE(ABORT, '{why}'); END"
        )

    for parent, child, link in FROZEN:
        for table in (parent, child):
            refuse(table, "UPDATE")
            refuse(table, "DELETE")
        refuse(child, "INSERT", f"EXISTS (SELECT 1 FROM {parent} WHERE id = NEW.{link})")
    # INSERT OR REPLACE deletes a row without firing its DELETE trigger.
    same = "id = NEW.id OR (lexicon_id = NEW.lexicon_id AND number = NEW.number)"
    refuse("snapshots", "INSERT", f"EXISTS (SELECT 1 FROM snapshots WHERE {same})")
    refuse("seen_sets", "INSERT", "EXISTS (SELECT 1 FROM seen_sets WHERE id = NEW.id)")
    # Other programs open SQLite with foreign keys switched off.
    known = "SELECT 1 FROM classes WHERE lexicon_id = NEW.lexicon_id AND name = NEW.class"
    for action in ("INSERT", "UPDATE"):
        refuse("phrases", action, f"NOT EXISTS ({known})", "no such class in this scheme")


def create_postgresql_triggers() -> None:
    refusal = f"RAISE EXCEPTION '{NEVER_CHANGES}' USING ERRCODE = 'restrict_violation';"
    function = "RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS"
    op.execute(f"CREATE OR REPLACE FUNCTION refuse_change() {function} $$ BEGIN {refusal} END $$")
    for parent, child, link in FROZEN:
        for table in (parent, child):
            op.execute(
                f"CREATE TRIGGER {table}_guard BEFORE UPDATE OR DELETE OR TRUNCATE ON {table} "
                "FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()"
            )
        op.execute(
            f"CREATE OR REPLACE FUNCTION refuse_late_{child}() {function} $$ BEGIN "
            f"IF EXISTS (SELECT 1 FROM {parent} WHERE id IN (SELECT {link} FROM added)) "
            f"THEN {refusal} END IF; RETURN NULL; END $$"
        )
        op.execute(
            f"CREATE TRIGGER {child}_guard_insert AFTER INSERT ON {child} "
            "REFERENCING NEW TABLE AS added "
            f"FOR EACH STATEMENT EXECUTE FUNCTION refuse_late_{child}()"
        )
