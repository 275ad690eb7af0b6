"""Schemes, and mappings of a corpus's labels onto them, as TOML files."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from cuebook.corpus.errors import InputError, NotFoundError
from cuebook.corpus.io.files import decode, read_bytes
from cuebook.corpus.labels.schemes import ZERO, Scheme, label_key

MAX_ROLES = 200
MAX_PAIRS = 1000
MAX_SCHEME_BYTES = 2**20
_KEYS = ("name", "description", "base", "roles", "pairs", "aliases", "labels")


@dataclass(frozen=True)
class SchemeFile:
    """A scheme, with a mapping of a corpus's labels onto it.

    `labels` maps a corpus's labels to roles, or to None for no role. It outranks aliases. A label
    that means one of several roles maps to the first of them, and `choices` has them all.
    """

    scheme: Scheme
    labels: Mapping[str, str | None] = field(default_factory=dict)
    description: str = ""
    choices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def role_of(self, label: str) -> str | None:
        """Raises `InputError` for a label that is neither mapped nor a role."""
        return next(iter(self.roles_of(label)), None)

    def roles_of(self, label: str) -> tuple[str, ...]:
        """All the roles that a label may mean. Raises `InputError` as `role_of` does."""
        spelt_alike = (each for each in self.labels if label_key(each) == label_key(label))
        mapped = label if label in self.labels else next(spelt_alike, None)
        if mapped is None:
            return (self.scheme.aliases.get(label) or self.scheme.parse_role(label),)
        role = self.labels[mapped]
        return self.choices.get(mapped, (role,) if role else ())


def shipped_schemes() -> list[str]:
    names = (entry.name for entry in (files("cuebook.data") / "schemes").iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


def load_scheme(name_or_file: str) -> SchemeFile:
    """A shipped scheme or mapping by name, or else the user's own by path."""
    if (name := name_or_file.casefold()) in shipped_schemes():
        source = files("cuebook.data") / "schemes" / f"{name}.toml"
        return _parse(source.read_text(encoding="utf-8"), Path(name))
    path = Path(name_or_file)
    if not path.is_file():
        raise NotFoundError(
            f"there is no scheme or file {name_or_file!r}; "
            f"give a TOML file or one of {', '.join(shipped_schemes())}"
        )
    return _parse(decode(read_bytes(path, MAX_SCHEME_BYTES), path), path)


def checked_scheme(value: Any) -> Scheme:
    """The scheme whose `to_json` is `value`, which comes from a file; else `ValueError`."""
    try:
        scheme = Scheme.from_json(value)
        words = (scheme.name, *scheme.roles, *scheme.aliases)
        used = {*scheme.aliases.values(), *(role for pair in scheme.pairs for role in pair)}
        if (
            isinstance(value["roles"], list)
            and all(isinstance(word, str) for word in words)
            and used <= set(scheme.roles)
            and len(scheme.classes) == len(scheme.roles) + len(scheme.pairs) + 1
        ):
            return scheme
    except (KeyError, TypeError, ValueError, AttributeError):
        pass
    raise ValueError("the header's scheme is missing or damaged")


def _parse(text: str, path: Path) -> SchemeFile:
    try:
        table = tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
        if unknown := [key for key in table if key not in _KEYS]:
            raise InputError(f"{unknown[0]!r} is no known key; use {', '.join(_KEYS)}")
        scheme = _based(table) if "base" in table else _defined(table, path.stem)
        meant = _mapping(table.get("labels", {}), scheme)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return SchemeFile(
        scheme,
        labels={label: roles[0] if roles else None for label, roles in meant.items()},
        description=str(table.get("description", "")),
        choices={label: roles for label, roles in meant.items() if len(roles) > 1},
    )


def _mapping(entries: object, scheme: Scheme) -> dict[str, tuple[str, ...]]:
    """The roles that each label under [labels] may mean."""
    if not isinstance(entries, dict) or not all(
        isinstance(value, str) or _is_texts(value) for value in entries.values()
    ):
        raise InputError(
            '[labels] must hold lines such as "my label" = "ROLE", or = ["ROLE", "OTHER ROLE"]'
        )
    listed = {label: [v] if isinstance(v, str) else v for label, v in entries.items()}
    return {
        label: tuple(dict.fromkeys(scheme.parse_role(role) for role in roles if role))
        for label, roles in listed.items()
    }


def _based(table: dict[str, Any]) -> Scheme:
    if extra := [key for key in ("roles", "pairs", "aliases") if key in table]:
        raise InputError(f"'base' and {extra[0]!r} exclude each other; map labels under [labels]")
    if table["base"] not in shipped_schemes():
        raise InputError(f'the base {table["base"]!r} is no shipped scheme; try "teufel"')
    return load_scheme(table["base"]).scheme


def _defined(table: dict[str, Any], stem: str) -> Scheme:
    roles, pairs = table.get("roles"), table.get("pairs", [])
    if not roles or not _is_texts(roles):
        raise InputError('it needs roles = ["A", "B"], or base = "teufel" and a [labels] table')
    if len(roles) > MAX_ROLES or (isinstance(pairs, list) and len(pairs) > MAX_PAIRS):
        raise InputError(f"a scheme holds at most {MAX_ROLES} roles and {MAX_PAIRS:,} pairs")
    scheme = Scheme(str(table.get("name", stem)), tuple(role.strip() for role in roles))
    spellings = [ZERO.casefold(), *(role.casefold() for role in scheme.roles)]
    if repeated := [role for role in scheme.roles if spellings.count(role.casefold()) > 1]:
        raise InputError(f"the role {repeated[0]!r} is listed twice or is reserved; rename it")
    aliases = {a: scheme.parse_role(role) for a, role in _text_table(table, "aliases").items()}
    for alias, role in aliases.items():
        if scheme.find_role(alias) not in (None, role):
            raise InputError(f"the alias {alias!r} is itself a role; map it under [labels]")
    scheme = replace(scheme, aliases=aliases)
    if not isinstance(pairs, list) or not all(_is_texts(p) and len(p) == 2 for p in pairs):
        raise InputError('pairs must look like pairs = [["A", "B"], ["A", "C"]]')
    for first, second in pairs:
        pair = (scheme.parse_role(first), scheme.parse_role(second))
        if pair[0] == pair[1] or {"-".join(pair), "-".join(pair[::-1])} & scheme.classes.keys():
            raise InputError(f"the pair {first}-{second} repeats a role or a class; remove it")
        scheme = replace(scheme, pairs=(*scheme.pairs, pair))
    return scheme


def _is_texts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) and item.strip() for item in value)


def _text_table(table: dict[str, Any], key: str) -> dict[str, str]:
    entries = table.get(key, {})
    if not isinstance(entries, dict) or not all(isinstance(v, str) for v in entries.values()):
        raise InputError(f'[{key}] must hold lines such as "my label" = "ROLE"')
    return entries
