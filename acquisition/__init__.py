"""Mining, clustering and grading of candidate phrases."""

from typing import TYPE_CHECKING

from cuebook.corpus.lazy import lazy_names

__all__ = [
    "Settings",
    "ShardFolder",
    "acquire",
    "count_ngrams",
    "open_workers",
    "shard_files",
    "snapshot_of",
]

if TYPE_CHECKING:
    from cuebook.acquisition.ngrams import count_ngrams
    from cuebook.acquisition.pipeline import acquire, snapshot_of
    from cuebook.acquisition.settings import Settings
    from cuebook.acquisition.shards.folder import ShardFolder
    from cuebook.acquisition.shards.writer import shard_files
    from cuebook.acquisition.workers.pool import open_workers
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "ngrams": "count_ngrams",
            "pipeline": "acquire snapshot_of",
            "settings": "Settings",
            "shards.folder": "ShardFolder",
            "shards.writer": "shard_files",
            "workers.pool": "open_workers",
        },
    )
