"""Alembic's environment. The store hands in a connection with its transaction already open."""

from alembic import context

from cuebook.lexicon.store.db.tables import VERSION_TABLE, metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    version_table=VERSION_TABLE,
    transactional_ddl=True,
)
context.run_migrations()
