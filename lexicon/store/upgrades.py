"""Running the Alembic revisions that ship with the package."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import Connection

from cuebook import migrations


def upgrade(connection: Connection) -> None:
    """Bring the schema up to date, inside the transaction that `connection` has open."""
    config = Config(attributes={"connection": connection})
    folder = str(Path(migrations.__file__).parent)
    config.set_main_option("script_location", folder.replace("%", "%%"))
    command.upgrade(config, "head")
