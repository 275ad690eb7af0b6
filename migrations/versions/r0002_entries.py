"""Entries, and the entries and rejected phrases of snapshots.

No row is rewritten, so the log of an older store can still be undone.
"""

import sqlalchemy as sa
from alembic import op

from cuebook.migrations.versions.r0001_initial import (
    INTEGER,
    JSON,
    NEVER_CHANGES,
    TEXT,
    create,
    deferred,
    key,
    owner,
    phrase_columns,
    required,
    texts,
)

revision = "0002"
down_revision = "0001"

FROZEN = ("snapshot_entries", "snapshot_rejections")


def upgrade() -> None:
    op.add_column("runs", sa.Column("entries", JSON))
    op.add_column("snapshots", sa.Column("checksum", TEXT))
    create(
        "entries",
        key("phrase_id", INTEGER, deferred("phrases.id")),
        owner("lexicon"),
        *texts("headword function"),
        sa.Column("is_cue", sa.Boolean),
        required("proposed_cue", sa.Boolean),
        sa.Column("proposed", JSON),
        sa.Column("run_id", INTEGER, sa.ForeignKey("runs.id")),
        sa.Column("position", INTEGER),
    )
    op.create_index("entries_by_lexicon", "entries", ["lexicon_id"])
    for table, columns in zip(FROZEN, ([required("entry", JSON)], phrase_columns()), strict=True):
        snapshot = key("snapshot_id", INTEGER, deferred("snapshots.id"))
        create(table, snapshot, key("position", INTEGER), *columns, rowid=False)
    if op.get_bind().dialect.name == "postgresql":
        create_postgresql_triggers()
        copy_grants("phrases", "entries")
        for table in FROZEN:
            copy_grants("snapshot_phrases", table)
    else:
        create_sqlite_triggers()


def create_sqlite_triggers() -> None:
    sealed = "EXISTS (SELECT 1 FROM snapshots WHERE id = NEW.snapshot_id)"
    for table in FROZEN:
        for action, when in (("UPDATE", "1"), ("DELETE", "1"), ("INSERT", sealed)):
            op.execute(
                f"CREATE TRIGGER {table}_guard_{action.lower()} BEFORE {action} ON {table} "
                f"WHEN {when} BEGIN SELECT RAISE(ABORT, '{NEVER_CHANGES}'); END"
            )


def create_postgresql_triggers() -> None:
    for table in FROZEN:
        op.execute(
            f"CREATE TRIGGER {table}_guard BEFORE UPDATE OR DELETE OR TRUNCATE ON {table} "
            "FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()"
        )
        op.execute(
            f"CREATE TRIGGER {table}_guard_insert AFTER INSERT ON {table} "
            "REFERENCING NEW TABLE AS added "
            "FOR EACH STATEMENT EXECUTE FUNCTION refuse_late_snapshot_phrases()"
        )


def copy_grants(source: str, target: str) -> None:
    """Let a team use the new table as it may use the old one, whoever runs the upgrade."""
    grants = sa.text(
        "SELECT privilege_type, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END "
        "FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner))) "
        "WHERE oid = to_regclass(:source)"
    )
    for privilege, role in op.get_bind().execute(grants, {"source": source}).all():
        statement = f"GRANT {privilege} ON {target} TO {role}"
        op.execute(statement.replace(":", r"\:"))
