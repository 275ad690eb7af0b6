"""A document's alignment with its abstract, as text and as JSON."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from cuebook.cli.render.output import say

if TYPE_CHECKING:
    from cuebook.corpus.documents import Corpus, Document


_RUNNERS_UP = 3


def named_document(corpus: Corpus, name: str) -> Document:
    from cuebook.lexicon.store.names import not_found

    documents = {document.name: document for document in corpus.documents}
    if name not in documents:
        raise not_found("document", name, documents, f"the corpus {corpus.name!r} is empty")
    return documents[name]


def alignment_entries(document: Document, language: str | None = None) -> list[dict[str, Any]]:
    """One for each sentence of the abstract. Given the `language`, with runners-up."""
    from cuebook.corpus.alignment import similarities

    def sentence(index: int, similarity: float | None) -> dict[str, Any]:
        text = document.sentences[index].text
        return {"sentence": index + 1, "similarity": similarity, "text": text}

    table = similarities(document, language) if language else None
    entries = []
    for index, own in enumerate(document.abstract):
        links = [link for link in document.alignments if link.abstract == index]
        linked = {link.sentence: link.similarity for link in links if link.sentence is not None}
        entry: dict[str, Any] = {
            "document": document.name,
            "abstract": index + 1,
            "text": own.text,
            "set_by": links[0].set_by if links else None,
            "sentences": [sentence(*link) for link in linked.items()],
        }
        if table is not None:
            row = table[index].tolist()
            ranked = sorted(range(len(row)), key=lambda i: -row[i])
            others = [sentence(i, row[i]) for i in ranked if row[i] and i not in linked]
            entry["runners_up"] = others[:_RUNNERS_UP]
        entries.append(entry)
    return entries


def print_alignment(entry: dict[str, Any]) -> None:
    def line(mark: str, link: dict[str, Any], *notes: str | None) -> None:
        similarity = link["similarity"] and f"{link['similarity']:.2f}"
        about = ", ".join(filter(None, [similarity, *notes]))
        say(f"  {mark} {link['sentence']} ({about}): {' '.join(link['text'].split())}")

    setter, stamp = entry["set_by"], entry.get("corrected")
    by = f"{stamp['author']} on {stamp['time'][:10]}" if stamp and setter == "person" else setter
    say(f"{entry['document']} {entry['abstract']}: {' '.join(entry['text'].split())}")
    for link in entry["sentences"]:
        line("=", link, f"by {by}")
    if not entry["sentences"]:
        say(f"  = none (by {by})" if by else "  not aligned")
    for link in entry.get("runners_up", ()):
        line("?", link)
