"""Discourse trees as RSTTool and rstWeb save them: `.rs3`, and `.rs4`, whose additions are ignored.

A satellite's `parent` there is its nucleus, which is its sibling in the real tree.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from cuebook.corpus.discourse.trees import MAX_EDUS, SPAN, Branch, TreeBuilder
from cuebook.corpus.documents import Document
from cuebook.corpus.errors import InputError
from cuebook.corpus.io.files import has_suffix
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.io.safe_xml import Element, parse_xml, read_markup
from cuebook.corpus.readers.formats import Format, ReadOptions
from cuebook.corpus.readers.rst.builder import (
    Link,
    check_count,
    check_size,
    dependents_first,
    headline,
    tree_document,
)

_BARE_AMPERSAND = re.compile(r"&(?!#?\w{1,32};)")


def _read(path: Path, options: ReadOptions, repairs: Repairs) -> Iterator[Document]:
    root = _parsed(path, options, repairs)
    declared = _declared(root)
    links, kinds, texts = _units(root, path)
    check_count(path, len(texts))
    order, below = dependents_first(links, path)
    title = None
    if heading := headline(list(texts), links, below):
        title = texts.pop(heading)
        order.remove(heading)
    builder = TreeBuilder(len(texts))
    parts = {name: edu for edu, name in enumerate(texts)}
    for name in order:
        attached = [child for child in below[name] if child in parts]
        nuclear = _nuclear(
            name, kind=kinds[name], attached=attached, links=links, declared=declared, path=path
        )
        branches = [Branch(parts[c], c in nuclear, links[c].relation) for c in attached]
        if nuclear:
            parts[name] = builder.join([branch for branch in branches if branch.nucleus])
            several = kinds[name] == SPAN and len(nuclear) > 1
            repairs.note("span group with several nuclei read as multinuclear", path, several)
        if name in parts:
            satellites = [branch for branch in branches if not branch.nucleus]
            parts[name] = builder.join([Branch(parts[name], True, SPAN), *satellites])
        elif attached:
            raise InputError(
                f"{path}, line {links[name].line}: group {name} has a satellite but no nucleus; "
                'attach one with relname="span" or a multinuclear relation'
            )
        else:
            repairs.note("empty group dropped", f"{path}, line {links[name].line}")
    roots = [parts[name] for name in order if links[name].parent is None and name in parts]
    repairs.note("several roots joined under a multinuclear one", path, len(roots) > 1)
    yield tree_document(path, list(texts.values()), builder.finish(roots), repairs, title)


def _parsed(path: Path, options: ReadOptions, repairs: Repairs) -> Element:
    check_size(path)
    markup = read_markup(path, repairs, options.encoding)
    try:
        root = parse_xml(markup, path, repairs)
    except InputError:
        # Parsers that write their trees by joining strings leave ampersands as they are.
        mended, count = _BARE_AMPERSAND.subn("&amp;", markup, count=MAX_EDUS)
        if not 0 < count < MAX_EDUS or "<![CDATA[" in markup:
            raise
        root = parse_xml(mended, path, repairs)
        repairs.note("bare ampersand read as text", path, count)
    if _tag(root) != "rst":
        raise InputError(f"{path}: the outer element is <{_tag(root)[:40]}>, not <rst>")
    return root


def _tag(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _declared(root: Element) -> dict[str, set[str]]:
    """Each relation's types. One name may be both `rst` and `multinuc`.

    RSTTool writes a schema, such as title and text, as relations with no type. Its parts are
    equals, like the nuclei of a multinuclear relation.
    """
    declared: dict[str, set[str]] = {SPAN: {SPAN}}
    for element in root.iter("{*}rel"):
        name, kind = (element.get(key, "").strip().casefold() for key in ("name", "type"))
        if name != SPAN and kind in ("rst", "multinuc", "schema", ""):
            declared.setdefault(name, set()).add(kind or "schema")
    return declared


def _units(root: Element, path: Path) -> tuple[dict[str, Link], dict[str, str], dict[str, str]]:
    """By id: each unit's link and kind, and each segment's text."""
    links: dict[str, Link] = {}
    kinds, texts = {}, {}
    for element in root.iter("{*}segment", "{*}group"):
        name, parent, relation, kind = (
            element.get(key, "").strip() for key in ("id", "parent", "relname", "type")
        )
        line = element.sourceline if isinstance(element.sourceline, int) else 0
        if not name or name in links:
            fault = f"the id {name[:40]!r} is used twice" if name else "this unit has no id"
            raise InputError(f"{path}, line {line}: {fault}; give each unit one of its own")
        links[name] = Link(line, parent or None, SPAN if relation.lower() == SPAN else relation)
        kinds[name] = "segment" if _tag(element) == "segment" else kind.lower()
        if _tag(element) == "segment":
            texts[name] = "".join(map(str, element.itertext()))
        elif kind.lower() not in (SPAN, "multinuc", "constit"):
            raise InputError(
                f'{path}, line {line}: a group\'s type is "span" or "multinuc", not {kind[:40]!r}'
            )
    if "0" not in links:
        # Some converters write the root's parent as dependency formats do.
        for name, link in links.items():
            if link.parent == "0" and link.relation.lower() in ("", "root", SPAN):
                links[name] = Link(link.line, None, "")
    return links, kinds, texts


def _nuclear(
    parent: str,
    kind: str,
    attached: Sequence[str],
    links: Mapping[str, Link],
    declared: Mapping[str, set[str]],
    path: Path,
) -> set[str]:
    """Which of the units attached to `parent` are its nuclei. The others are its satellites."""
    certain, possible = set(), set()
    for child in attached:
        relation, place = links[child].relation, f"{path}, line {links[child].line}"
        types = declared.get(relation.casefold())
        if not relation:
            raise InputError(f"{place}: unit {child} has a parent but no relname; give it one")
        if not types:
            raise InputError(
                f"{place}: the relation {relation[:60]!r} is not declared; add it to the header's "
                '<relations> as a <rel> with type="rst" or type="multinuc"'
            )
        if types == {"schema"} and kind == "segment":
            continue
        if "rst" not in types:
            if kind == "segment":
                raise InputError(
                    f"{place}: {relation!r} makes unit {child} a nucleus of {parent}, which is a "
                    "segment; attach it to a group"
                )
            certain.add(child)
        elif "multinuc" in types and kind == "multinuc":
            possible.add(child)
    return certain or possible


def _detect(path: Path, start: str) -> bool:
    first = re.search(r"<(?![?!])([\w:]*)", start) if start.lstrip().startswith("<") else None
    return has_suffix(path, ".rs3", ".rs4") or bool(first and first[1] == "rst")


RS3 = Format("rs3", _detect, _read)
