"""From the categories of another tool's phrase list to the classes of a scheme."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from cuebook.corpus.errors import InputError
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.io.tables import Table
from cuebook.corpus.labels.mapping import extend_scheme
from cuebook.corpus.labels.scheme_files import MAX_PAIRS, MAX_ROLES, SchemeFile
from cuebook.corpus.labels.schemes import ZERO, Scheme, default_scheme
from cuebook.lexicon.exchange.dictionaries import CATEGORY_SEPARATOR

_LONGEST_NAME = 90


def with_classes(
    table: Table, *, name: str, scheme: Scheme | None, mapping: SchemeFile | None, repairs: Repairs
) -> tuple[Table, Scheme]:
    """The table with a class in place of each row's categories, and the scheme of those classes.

    `scheme` is that of the lexicon `name`, if it exists. A new lexicon takes the scheme of
    `mapping`, or the default if that has every category, or else one made of the categories.

    Two categories make a confusion pair where the scheme allows it. Otherwise a phrase takes its
    smallest category, and its note lists them all.
    """
    listed = [list(filter(None, row["class"].split(CATEGORY_SEPARATOR))) for row in table.rows]
    sizes = Counter(category for categories in listed for category in categories)
    scheme = scheme or (mapping.scheme if mapping else _scheme_for(sizes, name))
    takes_pairs = not scheme.pairs
    for category in sorted(sizes) if takes_pairs else ():
        if not scheme.find_role(category) and (pair := next(scheme.pairs_named(category), None)):
            scheme = _with_pair(scheme, pair)
    # What the scheme lacks stays as it is, and makes its row invalid.
    classes = {each: _class_of(each, scheme, mapping) or each for each in sizes}
    rows = []
    for row, categories in zip(table.rows, listed, strict=True):
        found = [classes[each] for each in sorted(categories, key=sizes.__getitem__)]
        found = [each for each in dict.fromkeys(found) if each != ZERO] or found[:1]
        cells = {**row.cells, "class": found[0] if found else ""}
        if unknown := [each for each in found if each not in scheme.classes]:
            cells["class"] = unknown[0]
        elif len(found) > 1:
            if takes_pairs and len(found) == 2 and set(found) <= set(scheme.roles):
                scheme = _with_pair(scheme, found)
            if pair_class := _pair_class(scheme, found):
                cells["class"] = pair_class
            else:
                cells["note"] = row["note"] or f"categories: {', '.join(categories)}"
                repairs.note("phrase of several categories given its smallest as class", row.place)
        rows.append(replace(row, cells=cells))
    return replace(table, rows=tuple(rows)), scheme


def _scheme_for(sizes: Counter[str], name: str) -> Scheme:
    if all(_class_of(category, default_scheme(), None) for category in sizes):
        return default_scheme()
    longest = max(sizes, key=len)
    if len(sizes) > MAX_ROLES or len(longest) > _LONGEST_NAME:
        raise InputError(
            f"the list has {len(sizes):,} categories, such as {longest[:60]!r}, but a scheme holds "
            f"at most {MAX_ROLES} of up to {_LONGEST_NAME} characters; "
            "check --class-column, or map them in a file given to --scheme"
        )
    every = Scheme(name, tuple(sizes))
    roles = {c: n for c, n in sizes.items() if c != ZERO and not any(every.pairs_named(c))}
    return extend_scheme(Scheme(name, ()), Counter(roles))


def _class_of(category: str, scheme: Scheme, mapping: SchemeFile | None) -> str | None:
    """A nested category, `outer.inner`, that is not known takes the class of the outer one."""
    while category:
        label = category
        with suppress(InputError):
            label = _mapped_class(category, scheme, mapping) if mapping else category
        with suppress(InputError):
            return scheme.parse_class(scheme.aliases.get(label, label)[:200])
        category = category[:200].rpartition(".")[0]
    return None


def _mapped_class(category: str, scheme: Scheme, mapping: SchemeFile) -> str:
    """The class of the roles that a category may mean, or failing that the first of them."""
    roles = mapping.roles_of(category)
    return (_pair_class(scheme, roles) or roles[0]) if roles else ZERO


def _pair_class(scheme: Scheme, roles: Sequence[str]) -> str | None:
    return next(("-".join(pair) for pair in scheme.pairs if set(pair) == set(roles)), None)


def _with_pair(scheme: Scheme, roles: Sequence[str]) -> Scheme:
    first, second = roles
    is_taken = _pair_class(scheme, roles) or f"{first}-{second}" in scheme.roles
    if is_taken or len(scheme.pairs) >= MAX_PAIRS:
        return scheme
    return replace(scheme, pairs=(*scheme.pairs, (first, second)))
