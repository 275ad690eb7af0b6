"""`cuebook clusters list`, `merge`, `split` and `head`."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cuebook.cli.app import example, group
from cuebook.cli.context import reading
from cuebook.cli.options.common import JsonFlag, LexiconArgument
from cuebook.cli.options.selecting import (
    LimitOption,
    PageOption,
    StatusOption,
    TextOption,
    page_offset,
    selection,
    tell_page,
)
from cuebook.cli.render.changes import DryRunFlag, changing, some_of
from cuebook.cli.render.output import print_json, print_table
from cuebook.cli.render.phrases import label_json, marked_headword

if TYPE_CHECKING:
    from cuebook.lexicon.store.clusters import StoredCluster
    from cuebook.lexicon.store.phrases import StoredPhrase

clusters_app = group("clusters", "List, merge and split a lexicon's clusters.")

Patterns = Annotated[
    list[str], typer.Argument(metavar="PATTERN...", help="Patterns or headwords, in quotes.")
]


@clusters_app.command("list", epilog=example("cuebook clusters list papers --text paper"))
def list_clusters(
    context: typer.Context,
    name: LexiconArgument,
    text: TextOption = None,
    status: StatusOption = None,
    limit: LimitOption = None,
    page: PageOption = 1,
    as_json: JsonFlag = False,
) -> None:
    """List clusters, the most useful first; with options, those with such a member.

    `phrase list --cluster` shows all the members of one.
    """
    from cuebook.lexicon.curation.listing import load_listing
    from cuebook.lexicon.store import clusters, lexicons, phrases

    offset = page_offset(limit, page)
    where = selection(text=text, statuses=status).where
    with reading(context) as db:
        lexicon = lexicons.get_lexicon(db, name)
        ids = phrases.ranked_clusters(db, lexicon, where)
        shown = ids[offset:][:limit]
        held = {each.id: each for each in clusters.list_clusters(db, lexicon, shown)}
        named = (id_ for each in held.values() for id_ in (*each.members, each.proposal) if id_)
        members = phrases.phrases_by_id(db, named)
        holders = load_listing(db, lexicon, [each.members[0] for each in held.values()]).by_phrase()
    entries = [holders[held[id_].members[0]] for id_ in shown]
    found = [
        label_json(entry) | _cluster_json(held[id_], members)
        for id_, entry in zip(shown, entries, strict=True)
    ]
    if as_json:
        print_json(found)
    else:
        print_table(
            ["Headword", "Head", "Sentences", "Status", "Other members"],
            (
                (
                    marked_headword(entry),
                    each["head"],
                    each["sentences"],
                    ", ".join(f"{count} {status}" for status, count in each["statuses"].items()),
                    some_of(each["members"][1:], 3),
                )
                for entry, each in zip(entries, found, strict=True)
            ),
        )
    tell_page(limit, page, len(ids), "cluster")


def _cluster_json(cluster: StoredCluster, by_id: dict[int, StoredPhrase]) -> dict[str, Any]:
    members = [by_id[id_].phrase for id_ in cluster.members]
    return {
        "cluster": cluster.id,
        "head": members[0].pattern,
        "members": [phrase.pattern for phrase in members],
        "proposal": by_id[cluster.proposal].phrase.pattern if cluster.proposal else None,
        "statuses": dict(sorted(Counter(phrase.status for phrase in members).items())),
        "sentences": cluster.evidence and cluster.evidence.sentences,
        "set_by": cluster.set_by,
    }


@clusters_app.command(
    "merge", epilog=example('cuebook clusters merge papers "we show" "we demonstrate"')
)
def merge_clusters(
    context: typer.Context,
    name: LexiconArgument,
    patterns: Patterns,
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Join the clusters of these phrases, with the first phrase as head.

    A phrase that is in no cluster joins too. Members keep their own quality and class.
    """
    from cuebook.lexicon.curation import clusters as regrouping
    from cuebook.lexicon.curation.selection import Names
    from cuebook.lexicon.store import lexicons

    with changing(context, as_json, dry_run) as (db, _):
        lexicon = lexicons.get_lexicon(db, name)
        regrouping.merge_clusters(db, lexicon, list(map(Names(db, lexicon).pattern, patterns)))


@clusters_app.command("split", epilog=example('cuebook clusters split papers "we will show"'))
def split_cluster(
    context: typer.Context,
    name: LexiconArgument,
    patterns: Patterns,
    singly: Annotated[bool, typer.Option("--singly", help="Set each phrase alone.")] = False,
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Take phrases out of their cluster into one of their own. No run puts them back."""
    from cuebook.lexicon.curation import clusters as regrouping
    from cuebook.lexicon.curation.selection import Names
    from cuebook.lexicon.store import lexicons

    with changing(context, as_json, dry_run) as (db, _):
        lexicon = lexicons.get_lexicon(db, name)
        named = list(map(Names(db, lexicon).pattern, patterns))
        regrouping.split_cluster(db, lexicon, named, singly)


@clusters_app.command("head", epilog=example('cuebook clusters head papers "in this paper"'))
def choose_head(
    context: typer.Context,
    name: LexiconArgument,
    pattern: Annotated[str, typer.Argument(metavar="PATTERN", help="A pattern, in quotes.")],
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Make a phrase the head of its cluster."""
    from cuebook.lexicon.curation import clusters as regrouping
    from cuebook.lexicon.curation.selection import Names
    from cuebook.lexicon.store import lexicons

    with changing(context, as_json, dry_run) as (db, _):
        lexicon = lexicons.get_lexicon(db, name)
        regrouping.choose_head(db, lexicon, Names(db, lexicon).pattern(pattern))
