"""What the readers of discourse trees share: limits, checks of links, and the finished document."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cuebook.corpus.discourse.trees import MAX_EDUS, Discourse, Tree
from cuebook.corpus.documents import Document, Sentence
from cuebook.corpus.errors import InputError
from cuebook.corpus.io.files import check_rereadable, open_binary
from cuebook.corpus.io.repairs import Repairs

MAX_TREE_BYTES = 32 * 2**20
# Best first: a dependency tree says least about the order of attachment.
TREE_SUFFIXES = (".rs4", ".rs3", ".dis", ".rsd")


@dataclass(frozen=True, slots=True)
class Link:
    """A unit's line in its file, and how it hangs on another unit."""

    line: int
    parent: str | None
    relation: str


def tree_name(file_name: str) -> str:
    """The document's name: the file's without its extensions, as in `wsj_0600.out.dis`."""
    name = file_name
    for suffixes in ((".gz",), (".xml", ".txt"), TREE_SUFFIXES, (".out",)):
        stem, dot, suffix = name.rpartition(".")
        if stem and dot + suffix.lower() in suffixes:
            name = stem
    return name


def check_size(path: Path) -> None:
    check_rereadable(path, "a tree")
    with open_binary(path) as stream:
        if len(stream.read(MAX_TREE_BYTES + 1)) > MAX_TREE_BYTES:
            raise InputError(f"{path}: a tree may take {MAX_TREE_BYTES >> 20} MB; split the text")


def check_count(path: Path, edus: int) -> None:
    if not edus:
        raise InputError(f"{path}: the tree has no EDUs")
    if edus > MAX_EDUS:
        raise InputError(f"{path}: a tree may have {MAX_EDUS:,} EDUs; split the text")


def dependents_first(
    links: Mapping[str, Link], path: Path
) -> tuple[list[str], dict[str, list[str]]]:
    """The units, each after all that hang on it; and for each, those that do so directly."""
    below: dict[str, list[str]] = {name: [] for name in links}
    order = []
    for name, link in links.items():
        if link.parent is None:
            order.append(name)
        elif link.parent in below:
            below[link.parent].append(name)
        else:
            raise InputError(
                f"{path}, line {link.line}: the parent {link.parent[:40]!r} of unit {name[:40]} is "
                "missing; attach the unit to one that exists"
            )
    for name in order:
        order += below[name]
    if len(order) < len(links):
        reached = set(order)
        name = next(name for name in links if name not in reached)
        walked: dict[str, int] = {}
        while name not in walked:
            walked[name] = len(walked)
            name = links[name].parent or ""
        cycle = list(walked)[walked[name] :]
        shown = [*cycle[:8], *(["..."] if cycle[8:] else []), name]
        raise InputError(
            f"{path}, line {links[name].line}: the parents form a cycle ({' -> '.join(shown)}); "
            "attach one of these units elsewhere"
        )
    return order[::-1], below


def headline(
    edus: Sequence[str], links: Mapping[str, Link], below: Mapping[str, Sequence[str]]
) -> str | None:
    """The first unit, if it stands apart from a text that is otherwise annotated."""
    first = edus[0]
    apart = links[first].parent is None and not below[first]
    return first if apart and any(links[edu].parent for edu in edus) else None


def tree_document(
    path: Path, texts: Sequence[str], tree: Tree, repairs: Repairs, title: str | None = None
) -> Document:
    """The document of a discourse tree, with a sentence for each of its units.

    `<P>` after a text ends a paragraph, as in the RST Discourse Treebank.
    """
    sentences, paragraph = [], 0
    for text in map(str.strip, texts):
        sentences.append(Sentence(" ".join(text.removesuffix("<P>").split()), paragraph=paragraph))
        paragraph += text.endswith("<P>")
    repairs.note("unattached headline kept as the title, not as EDU 1", path, title is not None)
    repairs.note("EDU without text kept", path, sum(not s.text for s in sentences))
    gapped = sum(span.last - span.first >= span.size for span in tree.spans)
    repairs.note("span with a gap (crossing branches) kept", path, gapped)
    title = " ".join((title or "").split())
    return Document(tree_name(path.name), tuple(sentences), title, discourse=Discourse(tree))
