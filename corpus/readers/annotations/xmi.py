"""UIMA CAS XMI, as INCEpTION and WebAnno export it: one text, with layers of annotations on it.

A layer is named `Type.feature` here. No type system is needed, since values are read as text.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from cuebook.corpus.documents import Document, Sentence
from cuebook.corpus.errors import InputError
from cuebook.corpus.io.files import file_stem, has_suffix
from cuebook.corpus.io.repairs import Repairs
from cuebook.corpus.io.safe_xml import Element, parse_xml, read_markup
from cuebook.corpus.labels.schemes import label_key
from cuebook.corpus.readers.annotations.spans import (
    Bounds,
    Span,
    from_utf16,
    make_span,
    sentence_bounds,
    sentence_labels,
    sentence_texts,
    trimmed,
)
from cuebook.corpus.readers.formats import Format, ReadOptions

_ID = "{http://www.omg.org/XMI}id"
_NO_FEATURES = (_ID, "sofa", "begin", "end")
_BUILT_IN = re.compile(r"\{http:///(uima|de/tudarmstadt/ukp|org/dkpro)/")
# XML 1.1 allows these control characters and lxml does not. A space keeps the offsets right.
_CONTROL = re.compile(r"&#(?:0*(?:[1-8]|1[124-9]|2\d|3[01])|x0*(?:[1-8bcef]|1[\da-f]));", re.I)
_NO_NAME = re.compile(r"true|false|[\d .-]*")


def _read(path: Path, options: ReadOptions, repairs: Repairs) -> Iterator[Document]:
    markup, controls = _CONTROL.subn(" ", read_markup(path, repairs, options.encoding))
    repairs.note("control character read as a space", path, controls)
    root = parse_xml(markup, path, repairs)
    views = root.findall("{*}Sofa")
    view = min(views, key=lambda sofa: sofa.get("sofaID") != "_InitialView", default=None)
    if view is None or (text := view.get("sofaString")) is None:
        raise InputError(f"{path}: this XMI has no text (no Sofa with a sofaString)")
    repairs.note("further view of the text skipped", path, len(views) - 1)
    annotations = [element for element in root if element.get("sofa", "") == view.get(_ID)]
    layers, custom = _layers(annotations, path)
    if options.labels:
        spans = layers.get(_named(options.labels, [*layers], root, path), [])
    else:
        spans = _likeliest({name: layers[name] for name in custom}, path, repairs)
    repairs.note("document without labels", path, not spans)
    spans = from_utf16(text, spans)
    bounds = _marked_sentences(annotations, text, path)
    bounds = bounds or sentence_bounds(text, spans, options.language)
    labels = sentence_labels(text, bounds, spans, str(path), repairs)
    sentences = tuple(
        Sentence(sentence, roles, paragraph=paragraph)
        for (sentence, paragraph), roles in zip(sentence_texts(text, bounds), labels, strict=True)
    )
    # In a project's export, files are named after their annotators.
    titles = (element.get("documentTitle") for element in root.iterfind("{*}DocumentMetaData"))
    yield Document(next(filter(None, titles), file_stem(path)), sentences)


def _local(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _span(element: Element, label: str, path: Path) -> Span:
    # UIMA leaves out an offset of 0.
    offsets = (element.get(key, "0") for key in ("begin", "end"))
    start, end = (int(n) if re.fullmatch(r"[0-9]{1,12}", n) else n for n in offsets)
    return make_span(start, end, label, f"{path}, line {element.sourceline}")


def _layers(annotations: Sequence[Element], path: Path) -> tuple[dict[str, list[Span]], set[str]]:
    """The spans of each layer, and the names of the layers that the project itself defined."""
    layers: dict[str, list[Span]] = {}
    custom = set()
    for element in annotations:
        if "Governor" in element.attrib or _local(element) in ("Token", "View"):
            continue
        values = [(str(key), str(value)) for key, value in element.attrib.items()]
        # A feature that takes several values has a child element for each.
        values += [(_local(child), child.text or "") for child in element]
        for feature, value in values:
            if feature not in _NO_FEATURES and value.strip():
                name = f"{_local(element)}.{feature}"
                layers.setdefault(name, []).append(_span(element, " ".join(value.split()), path))
                if not _BUILT_IN.match(str(element.tag)):
                    custom.add(name)
    return layers, custom


def _named(asked: str, layers: Sequence[str], root: Element, path: Path) -> str:
    """The layer that is asked for by type, feature or both. It is empty if defined but unused."""
    key = label_key(asked)
    found = [name for name in layers if key in map(label_key, (name, *name.split(".")))]
    if len(found) == 1:
        return found[0]
    definitions = (*root.iterfind("{*}LayerDefinition"), *root.iterfind("{*}FeatureDefinition"))
    defined = {label_key(each.get("name", "").rpartition(".")[2]) for each in definitions}
    if not found and defined.issuperset(map(label_key, asked.split("."))):
        return ""
    fault = "fits several layers" if found else "is no layer here"
    listed = ", ".join(name[:80] for name in sorted(found or layers)[:20])
    raise InputError(f"{path}: {asked!r} {fault}; give --labels one of: {listed}")


def _likeliest(layers: Mapping[str, list[Span]], path: Path, repairs: Repairs) -> list[Span]:
    """The spans of the layer whose named labels cover the most text, as roles do."""
    if len(layers) == 1:
        return next(iter(layers.values()))
    covered = {
        name: sum(span.end - span.start for span in spans if not _NO_NAME.fullmatch(span.label))
        for name, spans in sorted(layers.items())
    }
    if not (ranked := sorted(covered, key=covered.__getitem__, reverse=True)):
        return []
    repairs.note(f"roles read from the layer {ranked[0]}, of several (see --labels)", path)
    return layers[ranked[0]]


def _marked_sentences(annotations: Sequence[Element], text: str, path: Path) -> list[Bounds]:
    built_in = (e for e in annotations if _BUILT_IN.match(str(e.tag)))
    spans = [_span(element, "", path) for element in built_in if _local(element) == "Sentence"]
    bounds: list[Bounds] = []
    for span in sorted(from_utf16(text, spans)):
        start, end = trimmed(text, max(span.start, bounds[-1][1] if bounds else 0), span.end)
        if start < end:
            bounds.append((start, end))
    return bounds


def _detect(path: Path, start: str) -> bool:
    is_cas = start.lstrip().startswith("<") and "<xmi:XMI" in start[:2000]
    return is_cas or has_suffix(path, ".xmi")


XMI = Format("xmi", _detect, _read)
