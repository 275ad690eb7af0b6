"""`cuebook corpus show`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from cuebook.cli.app import corpus_app, example
from cuebook.cli.context import reading
from cuebook.cli.options.common import CorpusArgument, JsonFlag
from cuebook.cli.render.corpora import SPLITS, corpus_headline, corpus_summary, count_sizes
from cuebook.cli.render.output import print_json, print_table, say

if TYPE_CHECKING:
    from cuebook.lexicon.store.documents.corpora import CorpusInfo, DocumentInfo

_LEFT_OUT_SHOWN = 10


@corpus_app.command("show", epilog=example("cuebook corpus show papers --documents"))
def show_corpus(
    context: typer.Context,
    name: CorpusArgument,
    with_documents: Annotated[
        bool, typer.Option("--documents", help="List the documents too.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Count the sentences, gold and roles on each side of a corpus's split."""
    from cuebook.lexicon.store.documents.corpora import corpus_info

    with reading(context) as db:
        info = corpus_info(db, name)
    summary = corpus_summary(info)
    parts = {side: [d for d in info.documents if d.split == side] for side in SPLITS}
    sizes = {side: count_sizes(part) for side, part in parts.items()}
    roles = {side: _roles(info, part) for side, part in parts.items()}
    all_roles = _roles(info, info.documents)
    keys = ("name", "split", "sentences", "gold", "title")
    entries = [{key: getattr(document, key) for key in keys} for document in info.documents]
    left_out = {d.name: d.resembles for d in info.documents if d.resembles is not None}
    if as_json:
        splits = {side: {**sizes[side], "roles": roles[side]} for side in SPLITS}
        listed = {"entries": entries} if with_documents else {}
        print_json({**summary, "roles": all_roles, "splits": splits, "copies": left_out, **listed})
        return
    say(corpus_headline(summary))
    say(f"Scheme {info.scheme.name}, language {info.language}")
    say()
    rows = [(key.title(), *(sizes[s][key] for s in SPLITS), summary[key]) for key in sizes["test"]]
    rows += [(role, *(roles[s][role] for s in SPLITS), n) for role, n in all_roles.items()]
    print_table(["", "Train", "Test", "All"], rows)
    if left_out:
        say()
        shown = list(left_out.items())[: None if with_documents else _LEFT_OUT_SHOWN]
        print_table(["Left out of training", "Resembles, in test"], shown)
        if len(shown) < len(left_out):
            say(f"and {len(left_out) - len(shown):,} more; --documents lists all")
        say(f"If one is no copy: cuebook corpus distinct {name} DOCUMENT")
    if with_documents:
        say()
        print_table([key.title() for key in keys], (list(entry.values()) for entry in entries))


def _roles(info: CorpusInfo, documents: Sequence[DocumentInfo]) -> dict[str, int]:
    counts = Counter(dict.fromkeys(info.scheme.roles, 0))
    for document in documents:
        counts.update(document.roles)
    return dict(counts)
