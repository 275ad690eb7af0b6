"""Naming the roles of a corpus that is being labelled."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from cuebook.corpus.documents import NO_ROLE
from cuebook.corpus.errors import InputError
from cuebook.corpus.labels.scheme_files import MAX_ROLES, load_scheme
from cuebook.corpus.labels.schemes import ZERO, Scheme, default_scheme, label_key
from cuebook.lexicon.store.db.database import Store
from cuebook.lexicon.store.db.transactions import Transaction
from cuebook.lexicon.store.documents import labels
from cuebook.lexicon.store.log import history

_LONGEST_NAME = 60


def set_roles(
    store: Store,
    corpus: str,
    roles: Iterable[str] = (),
    *,
    scheme: str | Path | None = None,
    drop: Iterable[str] = (),
) -> Scheme:
    """Give a corpus the `roles` that it lacks, and return its scheme.

    The first roles to be named replace the default scheme of a corpus without labels. `scheme` is
    a shipped scheme or a TOML file to start from. Roles that no sentence has can be dropped.
    """
    chosen = None if scheme is None else load_scheme(str(scheme)).scheme
    names = list(roles)
    with store.writing("label", create=False) as db:
        old, unnamed = labels.corpus_scheme(db, corpus), awaits_roles(db, corpus)
        new = with_new_roles(chosen or (Scheme(corpus, ()) if unnamed and names else old), names)
        for role in map(new.parse_role, drop):
            new = _without(new, role)
        if not new.roles:
            raise InputError(f"{corpus} needs at least one role")
        if new != old or unnamed:
            labels.set_scheme(db, corpus, new)
    return new


def split_names(text: str) -> list[str]:
    """The names in a list that is written with commas or semicolons."""
    return [name for part in re.split("[,;]", text) if (name := " ".join(part.split()))]


def awaits_roles(db: Transaction, corpus: str) -> bool:
    """Whether the corpus has the default scheme only because nobody has chosen one."""
    return (
        labels.corpus_scheme(db, corpus) == default_scheme()
        and not history.list_events(db, labels.ROLES_SET, corpus)
        and not labels.roles_in_use(db, corpus)
    )


def roles_are_inferred(db: Transaction, corpus: str) -> bool:
    """Whether the roles came from labels in sheets, and no person has named any."""
    events = history.list_events(db, labels.ROLES_SET, corpus)
    return bool(events) and all(event.details["inferred"] for event in events)


def with_new_roles(scheme: Scheme, names: Iterable[str]) -> Scheme:
    """`scheme` with those of `names` that it does not know, in the order given."""
    for name in names:
        if scheme.find_role(name):
            continue
        if label_key(name) in (label_key(ZERO), NO_ROLE) or name in scheme.classes:
            raise InputError(f"{name!r} has another meaning here; give the role another name")
        if not name.strip() or not name.isprintable() or re.search("[;|]", name):
            raise InputError(f"{name!r} cannot name a role; use plain text without ; or |")
        if len(name) > _LONGEST_NAME:
            raise InputError(f"a role's name has at most {_LONGEST_NAME} characters: {name[:80]!r}")
        scheme = replace(scheme, roles=(*scheme.roles, name))
    if len(scheme.roles) > MAX_ROLES:
        raise InputError(f"a scheme holds at most {MAX_ROLES} roles")
    return scheme


def _without(scheme: Scheme, role: str) -> Scheme:
    return replace(
        scheme,
        roles=tuple(each for each in scheme.roles if each != role),
        pairs=tuple(pair for pair in scheme.pairs if role not in pair),
        aliases={alias: each for alias, each in scheme.aliases.items() if each != role},
    )
