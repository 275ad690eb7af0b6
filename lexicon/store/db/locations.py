"""Where a store is, and how to say so without its password."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote, urlencode

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from cuebook.corpus.errors import InputError, RefusedError

_FORMS = "give a file's path, or a URL such as postgresql://USER@HOST/DATABASE"
# A mistyped URL or a libpq string must not become the name of a file, password and all.
_MEANT_AS_URL = re.compile(r"://|^\s*postgres\w*(\+\w+)?:|\b(password|dbname)\s*=", re.IGNORECASE)
# What follows any user and password, up to the database: `host:port`, perhaps several.
_HOSTS = re.compile(r"[^:]*://(?:[^:/?]*(?::[^@]*)?@)?(?P<hosts>[^/?]*)")
_HOST_AND_PORT = re.compile(r"\[?(?P<host>.*?)\]?(?::(?P<port>\d*))?")
_SECRET_OPTION = re.compile("passw|pwd|secret|token|scram", re.IGNORECASE)


@dataclass(frozen=True)
class Location:
    """Where a store is.

    `shown` is safe to print. `path` is that of a SQLite file, and None for PostgreSQL.
    """

    shown: str
    url: URL = field(repr=False)
    path: Path | None = None

    def refuse_overwriting(self, file: Path) -> None:
        """Raise `RefusedError` if `file`, which is about to be replaced, is the store itself."""
        if self.path and self.path.exists() and file.exists() and file.samefile(self.path):
            raise RefusedError(f"{file} is the store itself; name another file")

    def without_password(self, message: str) -> str:
        """A driver's message, made safe to print."""
        for secret in filter(None, (self.url.password, *_query_secrets(self.url))):
            message = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", message)
        return message


def parse_location(given: str | Path) -> Location:
    """A path, a `sqlite:///` URL or a PostgreSQL URL. Errors never repeat a URL."""
    if isinstance(given, Path) or not _MEANT_AS_URL.search(given):
        return _file(str(given))
    if given.startswith("sqlite:///"):
        return _file(unquote(given.removeprefix("sqlite:///")))
    try:
        url = _url(given.strip())
    except (ArgumentError, ValueError):
        raise InputError(f"the store's URL cannot be read; {_FORMS}") from None
    if url.get_backend_name().lower() not in ("postgres", "postgresql"):
        raise InputError(f"a store is a SQLite file or a PostgreSQL database; {_FORMS}")
    # With a stray @, part of the password would be taken for the host, looked up and printed.
    if (url.password and given.count("@") > 1) or re.search(r"\?.*=.*@", given):
        raise InputError("the store's URL has a stray @; write one in a password or user as %40")
    return Location(_shown(url), url.set(drivername="postgresql+psycopg"))


def _url(text: str) -> URL:
    """libpq allows several hosts, or a socket's folder, where SQLAlchemy expects one host.

    Both understand those as the options `host` and `port`.
    """
    found = _HOSTS.match(text)
    if not found or not re.search("[,%]", found["hosts"]):
        return make_url(text)
    places = [_HOST_AND_PORT.fullmatch(each) for each in found["hosts"].split(",")]
    options = {
        part: ",".join(unquote(place[part] or "") for place in places if place)
        for part in ("host", "port")
    }
    url = make_url(text[: found.start("hosts")] + text[found.end("hosts") :])
    stated = {part: values for part, values in options.items() if values.strip(",")}
    return url.set(query={**stated, **url.query})


def _shown(url: URL) -> str:
    """The URL as it can be typed again, with stars for its secrets."""
    options = [
        (name, "***" if _SECRET_OPTION.search(name) else value)
        for name, values in url.normalized_query.items()
        for value in values
    ]
    start = url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)
    return f"{start}?{urlencode(options, safe='/,:*', quote_via=quote)}" if options else start


def _query_secrets(url: URL) -> list[str]:
    query = url.normalized_query
    return [value for name in query if _SECRET_OPTION.search(name) for value in query[name]]


def _file(name: str) -> Location:
    if not name.strip() or name == ":memory:" or "\0" in name:
        raise InputError(f"{name!r} cannot hold a store; {_FORMS}")
    path = Path(name).expanduser().absolute()
    return Location(name, URL.create("sqlite", database=str(path)), path)
