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
    from cuebook.acquisition.acquiring import acquire, snapshot_of
    from cuebook.acquisition.ngrams import count_ngrams
    from cuebook.acquisition.settings import Settings
    from cuebook.acquisition.shard_folders import ShardFolder
    from cuebook.acquisition.sharding import shard_files
    from cuebook.acquisition.workers import open_workers
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "acquiring": "acquire snapshot_of",
            "ngrams": "count_ngrams",
            "settings": "Settings",
            "shard_folders": "ShardFolder",
            "sharding": "shard_files",
            "workers": "open_workers",
        },
    )
