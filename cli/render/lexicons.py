"""Lexicons and snapshots, as lines of text and as JSON."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from cuebook.cli.context import (
    short_hash,
    stamp_json,
)
from cuebook.lexicon.origins import without_markers
from cuebook.workflows.results import counted

if TYPE_CHECKING:
    from cuebook.lexicon.snapshots import Snapshot
    from cuebook.lexicon.store.db.transactions import Transaction
    from cuebook.lexicon.store.lexicons import Lexicon
    from cuebook.lexicon.store.snapshots import SnapshotInfo


_QUALITY_MEANINGS = {
    "gold": "how likely a sentence is to be gold",
    "class": "how reliably a phrase signals its class",
}


def describe_settings(source: Lexicon | Snapshot) -> str:
    return (
        f"Scheme {source.scheme.name}, language {source.language}; "
        f"quality grades {_QUALITY_MEANINGS[source.quality_meaning]}"
    )


def lexicon_json(db: Transaction, lexicon: Lexicon) -> dict[str, Any]:
    from cuebook.lexicon.store.phrases import tally_phrases
    from cuebook.lexicon.store.snapshots import list_snapshots

    statuses = tally_phrases(db, lexicon, "status")
    return {
        "name": lexicon.name,
        "scheme": lexicon.scheme.name,
        "language": lexicon.language,
        "quality_meaning": lexicon.quality_meaning,
        "parent": lexicon.parent and lexicon.parent.ref,
        "merged": [each.ref for each in lexicon.merged],
        "phrases": sum(statuses.values()),
        "accepted": statuses.get("accepted", 0),
        "candidates": statuses.get("candidate", 0),
        "rejected": statuses.get("rejected", 0),
        "snapshots": len(list_snapshots(db, lexicon)),
    }


def snapshot_json(info: SnapshotInfo) -> dict[str, Any]:
    return {
        "ref": info.ref,
        "hash": info.hash,
        "phrases": info.phrases,
        "tags": info.tags,
        "parent": info.parent and info.parent.ref,
        "merged": [each.ref for each in info.merged],
        **stamp_json(info.stamp),
    }


def bundle_json(snapshot: Snapshot) -> dict[str, Any]:
    return {
        "ref": snapshot.ref,
        "hash": snapshot.hash,
        "phrases": len(snapshot.phrases),
        "seen_documents": len(without_markers(snapshot.seen)),
    }


def bundle_summary(snapshot: Snapshot) -> str:
    return (
        f"{counted(len(snapshot.phrases), 'phrase')}, "
        f"{counted(len(without_markers(snapshot.seen)), 'seen document')}, "
        f"hash {short_hash(snapshot.hash)}"
    )
