"""Roles in a phrase book: their plain names, their order, and the one that an entry goes under."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from cuebook.corpus.labels.schemes import Scheme
from cuebook.lexicon.entries import likeliest_role
from cuebook.lexicon.phrases import Evidence


def role_names(scheme: Scheme) -> dict[str, str]:
    """Each role's name in plain words. A known scheme's roles come in the order of a paper."""
    known = max(_known_names(), key=lambda names: len(names.keys() & set(scheme.roles)))
    named = {role: name for role, name in known.items() if role in scheme.roles}
    if len(named) < 2 or 2 * len(named) <= len(scheme.roles):
        named = {}
    return named | {role: _spelt_out(role, scheme) for role in scheme.roles if role not in named}


def main_role(
    class_roles: Sequence[str], evidence: Evidence | None, totals: Evidence | None
) -> str | None:
    """The role that an entry signals, or None.

    It is the commoner role of the entry's class, or else the one that its counts point to.
    """
    counts = evidence.roles if evidence else {}
    if class_roles:
        return max(class_roles, key=lambda role: counts.get(role, 0))
    return likeliest_role(evidence, totals) if evidence and totals else None


def _spelt_out(role: str, scheme: Scheme) -> str:
    """The role, or a longer alias that it abbreviates, as the start of a sentence."""
    aliases = (alias for alias, meant in sorted(scheme.aliases.items()) if meant == role)
    longer = [alias for alias in aliases if alias.casefold().startswith(role.casefold())]
    name = max([role, *longer], key=len).replace("_", " ")
    # Short capitals are likely to be initials.
    if name.isupper() and len(name) > 3:
        name = name.lower()
    name = re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda found: f" {found[0].lower()}", name)
    return name[:1].upper() + name[1:]


@cache
def _known_names() -> list[dict[str, str]]:
    source = files("cuebook.data") / "words" / "role-names.toml"
    return list(tomllib.loads(source.read_text(encoding="utf-8")).values())
