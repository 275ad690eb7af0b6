"""Running the Alembic revisions that ship with the package."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection

from cuebook import migrations
from cuebook.lexicon.store.db.errors import StoreError

SCRIPTS = Path(migrations.__file__).parent


def upgrade(connection: Connection) -> None:
    """Bring the schema up to date, inside the transaction that `connection` has open.

    A SQLite store that holds rows must have been opened with its foreign keys off: Alembic alters
    a table by dropping it, which would delete or orphan the rows that refer to it.
    """
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(SCRIPTS).replace("%", "%%"))
    try:
        with _triggers_set_aside(connection):
            command.upgrade(config, "head")
    except CommandError as error:
        raise StoreError(f"the store cannot be upgraded, and is unchanged ({error})") from None


@contextmanager
def _triggers_set_aside(connection: Connection) -> Iterator[None]:
    """SQLite drops a rebuilt table's triggers, and trips over those of others that mention it.

    A revision changes a trigger by creating one of the same name.
    """
    if connection.dialect.name != "sqlite":
        yield
        return
    listing = "SELECT name, tbl_name, sql FROM sqlite_master WHERE type = 'trigger'"
    triggers = connection.exec_driver_sql(listing).all()
    for name, _, _ in triggers:
        connection.exec_driver_sql(
            f"DROP TRIGGER {connection.dialect.identifier_preparer.quote(name)}"
        )
    yield
    present = set(connection.exec_driver_sql("SELECT name FROM sqlite_master").scalars())
    for name, table, definition in triggers:
        if table in present and name not in present:
            connection.exec_driver_sql(definition)
