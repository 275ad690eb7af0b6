"""The labels that people give to sentences. No row of an older store is rewritten."""

import sqlalchemy as sa
from alembic import op

from cuebook.migrations.versions.r0001_initial import (
    INTEGER,
    JSON,
    create,
    key,
    owner,
    required,
    texts,
)
from cuebook.migrations.versions.r0002_entries import copy_grants

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    create(
        "labels",
        key("id", INTEGER),
        owner("changeset"),
        required("corpus_id", INTEGER, sa.ForeignKey("corpora.id")),
        *texts("document"),
        required("sentence", INTEGER),
        *texts("text"),
        required("roles", JSON),
        required("gold", sa.Boolean),
        *texts("mode"),
        required("imported", JSON),
    )
    op.create_index("labels_by_changeset", "labels", ["changeset_id"])
    op.create_index("labels_by_document", "labels", ["corpus_id", "document"])
    if op.get_bind().dialect.name == "postgresql":
        copy_grants("documents", "labels")
