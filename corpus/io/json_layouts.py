"""The ways other than a record per row in which pandas and scripts lay a table out in JSON."""

from collections.abc import Callable, Collection
from typing import Any

Record = dict[str, Any]
# Whether these keys name every column that a row needs.
IsRow = Callable[[Collection[str]], bool]


def unfolded(record: Record, is_row: IsRow) -> list[Record] | None:
    """The rows that a record holds, or None if it is no more than one row itself."""
    scalars = {key: value for key, value in record.items() if not isinstance(value, list | dict)}
    if is_row(scalars):
        return None
    lists = {key: value for key, value in record.items() if isinstance(value, list) and value}
    objects = {key: value for key, value in record.items() if isinstance(value, dict)}

    names, data = lists.get("columns", []), lists.get("data", [])
    if data and all(isinstance(name, str) for name in names) and is_row(names):
        whole = all(isinstance(row, list) and len(row) == len(names) for row in data)
        return [dict(zip(names, row, strict=True)) for row in data] if whole else None
    nested = [each for each in lists.values() if isinstance(each[0], dict) and is_row(each[0])]
    if len(nested) == 1 and all(isinstance(row, dict) for row in nested[0]):
        return nested[0]
    if objects and len(objects) == len(record):
        if all(map(is_row, objects.values())):
            return list(objects.values())
        numbers = dict.fromkeys(number for column in objects.values() for number in column)
        if is_row(objects) and all(len(column) == len(numbers) for column in objects.values()):
            return [{key: column[n] for key, column in objects.items()} for n in numbers]
    length = next((len(each) for key, each in lists.items() if is_row([key])), 0)
    columns = {key: each for key, each in lists.items() if len(each) == length}
    if len(columns) > 1:
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return None


def with_context(rows: list[Record], record: Record, number: int) -> list[Record]:
    """The rows of one of several records, each with what the record says of them all."""
    shared = {key: value for key, value in record.items() if not isinstance(value, list | dict)}
    return [{**shared, **row, "id": shared.get("id", number)} for row in rows]
