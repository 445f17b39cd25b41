"""A pandas DataFrame is sealed as CSV, which is made a few rows at a time."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

from ._errors import BadRequest, error_of
from ._values import Attribute, Speller

# pandas is optional, so its types cannot be named.
DataFrame: TypeAlias = Any

_CHUNK_ROWS = 20_000


def is_pandas(table: object) -> bool:
    return hasattr(table, "isetitem")


def _containers(column: Any) -> list[str]:
    """Names the types of the cells that to_csv() would write as they print, which may leave most out."""
    kinds = set() if column.dtype.kind in "biufcmM" else set(map(type, column))
    return sorted(kind.__name__ for kind in kinds if issubclass(kind, Iterable) and not issubclass(kind, str))


def _cells(attribute: Attribute, column: Any) -> list[str]:
    """Spells a column as a dict's values are spelled. An empty cell would pass for false, or the default."""
    missing = column.isna().tolist()
    if any(missing) and attribute.has_default:
        raise attribute.refusal("a row has no value; fill it in, also if the default is meant")
    # Iterating over the column itself would widen each float32, and show digits that it never had.
    values = column.to_numpy() if column.dtype.kind == "f" else column
    if attribute.type in ("set", "tags"):
        values = [value.split(";") if isinstance(value, str) else value for value in values]
    return [attribute.spell(None if gone else value) for value, gone in zip(values, missing, strict=True)]


def _attribute_of(name: object, column: Any, speller: Speller | None) -> Attribute | None:
    """Without a schema, a column of lists is spelled as tags."""
    if speller and (attribute := speller.find(name)):
        return attribute
    if not (kinds := _containers(column)):
        return None
    if speller is None:
        return Attribute(str(name), "tags", optional=False, has_default=False)
    message = f"the column {name!r} has a cell of type {kinds[0]}, which CSV cannot hold; make it a str"
    raise error_of(BadRequest.cause, message, subject=str(name))


def _chunks(frame: DataFrame, speller: Speller | None) -> Iterator[bytes]:
    found = [_attribute_of(name, column, speller) for name, column in frame.items()]
    attributes = [(place, attribute) for place, attribute in enumerate(found) if attribute]
    # In a single column, any separator might be taken for the table's.
    quoting = csv.QUOTE_ALL if len(frame.columns) == 1 else csv.QUOTE_MINIMAL
    for start in range(0, max(len(frame), 1), _CHUNK_ROWS):
        part = frame.iloc[start : start + _CHUNK_ROWS].copy()
        for place, attribute in attributes:
            part.isetitem(place, _cells(attribute, part.iloc[:, place]))
        # With this line end, the writer quotes a cell that holds either of its characters.
        yield part.to_csv(index=False, header=start == 0, lineterminator="\r\n", quoting=quoting).encode()


def reader_of(frame: DataFrame, speller: Speller | None = None) -> Callable[[int], bytes]:
    chunks = _chunks(frame, speller)
    chunk = io.BytesIO()

    def read(size: int) -> bytes:
        nonlocal chunk
        if data := chunk.read(size):
            return data
        chunk = io.BytesIO(next(chunks, b""))
        return chunk.read(size)

    return read
