"""Mining, clustering and grading of candidate phrases."""

from typing import TYPE_CHECKING

from cuebook.corpus.lazy import lazy_names

__all__ = [
    "Ngrams",
    "Settings",
    "ShardFolder",
    "Sharded",
    "Workers",
    "acquire",
    "count_ngrams",
    "open_workers",
    "shard_files",
    "snapshot_of",
]

if TYPE_CHECKING:
    from cuebook.acquisition.ngrams import Ngrams, count_ngrams
    from cuebook.acquisition.pipeline import acquire, snapshot_of
    from cuebook.acquisition.settings import Settings
    from cuebook.acquisition.shards.folder import ShardFolder
    from cuebook.acquisition.shards.writer import Sharded, shard_files
    from cuebook.acquisition.workers.pool import Workers, open_workers
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "ngrams": "Ngrams count_ngrams",
            "pipeline": "acquire snapshot_of",
            "settings": "Settings",
            "shards.folder": "ShardFolder",
            "shards.writer": "Sharded shard_files",
            "workers.pool": "Workers open_workers",
        },
    )
