"""The records of a Parquet file, with the class names that Hugging Face keeps in its metadata."""

import json
from pathlib import Path
from typing import Any

from cuebook.corpus.errors import InputError
from cuebook.corpus.io.json_layouts import Item

PARQUET = b"PAR1"
MAX_PARQUET_BYTES = 512 * 2**20
MAX_PARQUET_VALUES = 20_000_000


def parquet_items(data: bytes, path: Path) -> list[Item]:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise InputError(
            f"{path}: reading Parquet needs pyarrow; install it with pip install 'cuebook[parquet]'"
        ) from None
    too_large = InputError(
        f"{path}: holds more than {MAX_PARQUET_VALUES:,} values, or unpacks to over "
        f"{MAX_PARQUET_BYTES >> 20} MB; split it"
    )
    try:
        file = parquet.ParquetFile(pyarrow.BufferReader(data))
        groups = [file.metadata.row_group(n) for n in range(file.metadata.num_row_groups)]
        values = sum(g.column(n).num_values for g in groups for n in range(g.num_columns))
        if (
            values > MAX_PARQUET_VALUES
            or sum(g.total_byte_size for g in groups) > MAX_PARQUET_BYTES
        ):
            raise too_large
        described = json.loads((file.schema_arrow.metadata or {}).get(b"huggingface", "{}"))
        features = described.get("info", {}).get("features")
        records, size = [], 0
        # A value that repeats is stored once, so the stated sizes can be far too low.
        for batch in file.iter_batches(batch_size=64, use_threads=False):
            if (size := size + batch.nbytes) > MAX_PARQUET_BYTES:
                raise too_large
            records += [_with_class_names(record, features) for record in batch.to_pylist()]
    except (pyarrow.ArrowException, OSError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(f"{path}: this is no readable Parquet file ({error})") from None
    return [Item(n, f"{path}, row {n}", record) for n, record in enumerate(records, 1)]


def _with_class_names(value: Any, feature: Any) -> Any:
    """The value with each `ClassLabel` number replaced by its name. A negative one is no label."""
    if isinstance(feature, list) and feature:
        feature = {"_type": "List", "feature": feature[0]}
    if not isinstance(feature, dict):
        return value
    if feature.get("_type") == "ClassLabel" and type(value) is int:
        names = feature.get("names")
        if value < 0:
            return None
        return names[value] if isinstance(names, list) and value < len(names) else value
    inner = feature.get("feature", feature) if "_type" in feature else feature
    if isinstance(value, list):
        return [_with_class_names(each, inner) for each in value]
    if isinstance(value, dict) and isinstance(inner, dict):
        return {key: _with_class_names(each, inner.get(key)) for key, each in value.items()}
    return value
