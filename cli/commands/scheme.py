"""`cuebook scheme`: the shipped schemes and mappings, and a look at the user's own."""

from typing import Annotated

import typer

from cuebook.cli.app import example, group
from cuebook.cli.options.common import JsonFlag
from cuebook.cli.render.output import print_json, print_table, say

scheme_app = group("scheme", "Inspect label schemes, and mappings of labels onto them.")


@scheme_app.command("list", epilog=example("cuebook scheme list"))
def list_schemes(as_json: JsonFlag = False) -> None:
    """List the names that --scheme takes besides a TOML file."""
    from cuebook.corpus.labels.scheme_files import load_scheme, shipped_schemes

    shipped = {name: load_scheme(name) for name in shipped_schemes()}
    rows = [
        {"name": name, "scheme": source.scheme.name, "description": source.description}
        for name, source in shipped.items()
    ]
    if as_json:
        print_json(rows)
    else:
        print_table(("name", "scheme", "description"), [list(row.values()) for row in rows])


@scheme_app.command(
    "show", epilog=example("cuebook scheme show teufel", "cuebook scheme show my-labels.toml")
)
def show_scheme(
    name: Annotated[str, typer.Argument(metavar="NAME_OR_FILE", help="A name or a TOML file.")],
    as_json: JsonFlag = False,
) -> None:
    """Check a scheme, and show its classes and the labels that map to each role."""
    from cuebook.corpus.labels.scheme_files import load_scheme

    source = load_scheme(name)
    scheme = source.scheme
    if as_json:
        extra = {"classes": list(scheme.classes), "labels": {**source.labels, **source.choices}}
        print_json({**scheme.to_json(), **extra, "description": source.description})
        return
    say(source.description or scheme.name)
    say()
    spellings = source.labels or scheme.aliases
    roles = [*scheme.roles, *([None] if None in spellings.values() else [])]
    meant = {label: source.choices.get(label, (role,)) for label, role in spellings.items()}
    print_table(
        ("role", "labels" if source.labels else "aliases"),
        [(r or "(none)", ", ".join(s for s in meant if r in meant[s])) for r in roles],
    )
    say()
    say(f"Classes of {scheme.name}: {', '.join(scheme.classes)}")
