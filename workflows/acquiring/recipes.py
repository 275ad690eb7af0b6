"""Recipes: all that decides an unattended run, as a value and as a TOML file."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from cuebook.acquisition.settings import Method, Settings
from cuebook.classifier.options import Kind, Options
from cuebook.corpus.errors import InputError
from cuebook.corpus.io.files import STDIN, decode, read_bytes
from cuebook.corpus.labels.scheme_files import shipped_schemes
from cuebook.corpus.readers.formats import ReadOptions, SparseLabels
from cuebook.corpus.text.languages import check_language
from cuebook.workflows.documents import as_paths

_MAX_BYTES = 2**20
_READING = ("format", "holdout", "scheme", *(field.name for field in fields(ReadOptions)))
_OF_A_CORPUS = ("name", "paths", *_READING)
_WHOLE_NUMBERS = {"max_phrases": 1, "folds": 2, "seed": 0}


@dataclass(frozen=True)
class Recipe:
    """All that decides a run of the whole loop: the options of `cuebook run`.

    `paths` are the files and folders to read, and `name` is for the corpus and the lexicon.
    `from_` names a snapshot to start from. With `folds`, the loop is also cross-validated, and
    `seed` assigns the documents to folds.

    In place of `paths`, `corpora` may list several corpora to learn from at once. Each is a recipe
    with a name, paths and options for reading, and takes this one's options where it sets none.
    """

    paths: str | Path | Sequence[str | Path] = ()
    _: KW_ONLY
    name: str | None = None
    format: str | None = None
    labels: str | None = None
    holdout: float | None = None
    language: str = "en"
    scheme: str | Path | None = None
    encoding: str | None = None
    document_column: str | None = None
    text_column: str | None = None
    label_column: str | None = None
    section_column: str | None = None
    gold_column: str | None = None
    sparse_labels: SparseLabels | None = None
    from_: str | None = None
    method: Method = "contrast"
    max_phrases: int | None = None
    classifier: Kind = "linear"
    folds: int | None = None
    seed: int = 0
    corpora: "Sequence[Recipe]" = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "corpora", tuple(self.corpora))
        if self.corpora and self.paths:
            raise InputError("'paths' and 'corpora' exclude each other; give each corpus its paths")
        if len(self.corpora) == 1:
            raise InputError("'corpora' needs two or more; for one corpus, give its 'paths'")
        object.__setattr__(self, "paths", () if self.corpora else as_paths(self.paths))

    @property
    def members(self) -> "list[Recipe]":
        """Each of `corpora`, with this recipe's options for reading where it sets none."""
        return [
            replace(
                each,
                **{k: getattr(self, k) for k in _READING if getattr(each, k) == getattr(Recipe, k)},
            )
            for each in self.corpora
        ]

    @property
    def read_options(self) -> ReadOptions:
        """The options for reading the files."""
        return ReadOptions(**{f.name: getattr(self, f.name) for f in fields(ReadOptions)})

    @property
    def settings(self) -> Settings:
        """The settings for acquisition."""
        return Settings(method=self.method, max_phrases=self.max_phrases)

    @property
    def options(self) -> Options:
        """The options for training."""
        return Options(classifier=self.classifier)

    def anchored(self, folder: Path) -> "Recipe":
        """The recipe with its relative paths taken from `folder`."""
        scheme = None if self.scheme is None else str(self.scheme)
        if scheme and scheme.casefold() not in shipped_schemes():
            scheme = str(folder / scheme)
        if self.corpora:
            return replace(self, scheme=scheme, corpora=[c.anchored(folder) for c in self.corpora])
        paths = tuple(path if path == STDIN else folder / path for path in as_paths(self.paths))
        return replace(self, paths=paths, scheme=scheme)

    def to_json(self) -> dict[str, Any]:
        """What is set, under the keys of a recipe file."""
        values = {key: getattr(self, name) for key, name in KEYS.items()}
        values["paths"] = None if self.corpora else [str(path) for path in as_paths(self.paths)]
        values["corpora"] = [
            {key: value for key, value in each.to_json().items() if key in _OF_A_CORPUS}
            for each in self.corpora
        ] or None
        return {key: value for key, value in values.items() if value is not None}

    @classmethod
    def from_json(cls, table: Mapping[str, Any]) -> "Recipe":
        """Read a recipe from a table of keys. A key may be spelt with hyphens, as its option is."""
        values: dict[str, Any] = {}
        for spelt, value in table.items():
            if (key := spelt.replace("-", "_")) not in KEYS:
                close = get_close_matches(key.lower(), KEYS, n=1)
                remedy = f"did you mean {close[0]!r}?" if close else f"use {', '.join(KEYS)}"
                raise InputError(f"{spelt[:60]!r} is no known key; {remedy}")
            if KEYS[key] in values:
                raise InputError(f"{key!r} is given twice")
            values[KEYS[key]] = _checked(key, value)
        if "paths" not in values and "corpora" not in values:
            raise InputError("'paths' is missing; add a line such as paths = [\"papers\"]")
        recipe = cls(**values)
        # Each of these refuses a value that it does not know.
        _ = recipe.settings, recipe.options, recipe.read_options, check_language(recipe.language)
        return recipe


KEYS = {field.name.rstrip("_"): field.name for field in fields(Recipe)}


def is_recipe_file(path: Path) -> bool:
    return path.suffix.lower() == ".toml" and not path.is_dir()


def read_recipe(path: Path) -> Recipe:
    """Paths in the file are relative to its folder."""
    text = decode(read_bytes(path, _MAX_BYTES), path).replace("\r\n", "\n").replace("\r", "\n")
    try:
        return Recipe.from_json(tomllib.loads(text)).anchored(path.parent)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _checked(key: str, value: Any) -> Any:
    def is_text(each: Any) -> bool:
        return isinstance(each, str) and bool(each) and "\0" not in each

    if key == "paths":
        listed = value if isinstance(value, list) else [value]
        if listed and all(map(is_text, listed)):
            return tuple(Path(each) for each in listed)
        wanted = "a list of files or folders"
    elif key == "corpora":
        if isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
            return tuple(_corpus(number, each) for number, each in enumerate(value, 1))
        wanted = "tables that each begin with [[corpora]]"
    elif key == "holdout":
        if type(value) in (int, float) and 0 <= value <= 1:
            return float(value)
        wanted = "a fraction from 0 to 1"
    elif key in _WHOLE_NUMBERS:
        if type(value) is int and value >= _WHOLE_NUMBERS[key]:
            return value
        wanted = f"a whole number from {_WHOLE_NUMBERS[key]}"
    elif is_text(value):
        return value
    else:
        wanted = "text in quotes"
    raise InputError(f"{key!r} must be {wanted}, not {repr(value)[:60]}")


def _corpus(number: int, table: Mapping[str, Any]) -> Recipe:
    try:
        for key in table:
            if key.replace("-", "_") in KEYS.keys() - _OF_A_CORPUS:
                raise InputError(f"{key!r} is for the whole run; move it above [[corpora]]")
        return Recipe.from_json(table)
    except InputError as error:
        raise InputError(f"corpus {number}: {error}") from None
