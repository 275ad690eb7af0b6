"""What a model's roles mean, whichever scheme they come from, and the names that users type."""

from collections.abc import Iterable, Sequence

from cuebook.corpus.labels.schemes import Scheme, default_scheme, label_key

BACKGROUND, PURPOSE, RESULT, CONCLUSION = "BACK", "PU/PR", "RESU", "CO/CL"

# What other schemes call these roles, beyond the aliases of the default scheme.
_OTHER_NAMES = {
    BACKGROUND: "bac bkg",
    PURPOSE: "aim aims goal goals goa objective objectives pur",
    RESULT: "results res rst finding findings outcome outcomes",
    CONCLUSION: "conclusions con cln",
}
_MEANINGS = {label_key(n): role for role, names in _OTHER_NAMES.items() for n in names.split()}


def meaning(role: str) -> str | None:
    """The role of the default scheme that goes by this name, as PU/PR does by "objective"."""
    return default_scheme().find_role(role) or _MEANINGS.get(label_key(role))


def parse_roles(known: Sequence[str], names: Iterable[str]) -> tuple[str, ...]:
    """The `known` roles that these names stand for, each once. "aim" finds PU/PR, for example."""
    scheme = Scheme("the model", tuple(known))

    def parsed(name: str) -> list[str]:
        alike = [role for role in known if meaning(role) == meaning(name) is not None]
        return alike if alike and not scheme.find_role(name) else [scheme.parse_role(name)]

    return tuple(dict.fromkeys(role for name in names for role in parsed(name)))
