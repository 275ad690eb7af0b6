"""Label schemes: roles, the pairs of them that phrases confuse, and their other spellings."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Any

from cuebook.corpus.errors import InputError

ZERO = "ZERO"


@lru_cache(maxsize=1024)
def label_key(label: str) -> str:
    """What is left of a label when case, spacing and punctuation are ignored."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", label).casefold()) or label.strip()


@dataclass(frozen=True)
class Scheme:
    """A label scheme: the roles of sentences, and the classes of phrases.

    A class is a role, one of the `pairs` of roles that phrases confuse, or `ZERO`. `aliases` maps
    other spellings to roles.
    """

    name: str
    roles: tuple[str, ...]
    pairs: tuple[tuple[str, str], ...] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def classes(self) -> Mapping[str, tuple[str, ...]]:
        """Each class, in order, with the roles that it stands for."""
        single = {role: (role,) for role in self.roles}
        return {**single, **{"-".join(pair): pair for pair in self.pairs}, ZERO: ()}

    @cached_property
    def _spellings(self) -> dict[str, str]:
        spellings = {**self.aliases, **{role: role for role in self.roles}}
        return {label_key(spelling): role for spelling, role in spellings.items()}

    def find_role(self, label: str) -> str | None:
        return label if label in self.roles else self._spellings.get(label_key(label))

    def parse_role(self, label: str) -> str:
        role = self.find_role(label)
        if role is None:
            raise InputError(
                f"{label!r} is no role of the scheme {self.name!r}; "
                f"use one of {', '.join(self.roles)}"
            )
        return role

    def pairs_named(self, label: str) -> Iterator[tuple[str, str]]:
        """Each way to read `label` as two different roles with a dash between them."""
        for dash in re.finditer(r"[-\u2010-\u2015\u2212]", label):
            first, second = map(self.find_role, (label[: dash.start()], label[dash.end() :]))
            if first and second and first != second:
                yield first, second

    def parse_class(self, label: str) -> str:
        """The class that `label` names, in any case, by long names, a pair in either order."""
        if label in self.classes:
            return label
        if role := self.find_role(label):
            return role
        if label_key(label) == label_key(ZERO):
            return ZERO
        for named in self.pairs_named(label):
            for pair in self.pairs:
                if set(named) == set(pair):
                    return "-".join(pair)
        raise InputError(
            f"{label!r} is no class of the scheme {self.name!r}; "
            f"use one of {', '.join(self.classes)}"
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "roles": list(self.roles),
            "pairs": [list(pair) for pair in self.pairs],
            "aliases": dict(sorted(self.aliases.items())),
        }

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> "Scheme":
        pairs = tuple((first, second) for first, second in value.get("pairs", ()))
        return cls(value["name"], tuple(value["roles"]), pairs, dict(value.get("aliases", {})))


@cache
def default_scheme() -> Scheme:
    """`teufel`: the seven roles and eight confusion classes of Teufel and Moens (1999)."""
    source = files("cuebook.data") / "schemes" / "teufel.toml"
    return Scheme.from_json(tomllib.loads(source.read_text(encoding="utf-8")))
