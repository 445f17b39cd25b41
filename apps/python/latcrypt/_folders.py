"""A sealed folder takes labels, and lists entries."""

import csv
import datetime
import io
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias

from . import _native
from ._errors import BadRequest
from ._streams import NativeSource, Source, source_of, texts_of
from ._values import Attributes, Speller

Labels: TypeAlias = Mapping[str, Attributes] | Source


@dataclass(frozen=True)
class Entry:
    """A file, a link or an empty folder. Its path is relative to the sealed folder."""

    path: str
    type: Literal["file", "link", "folder"]
    size: int
    target: str | None
    mode: int
    modified: datetime.datetime
    attributes: dict[str, Any]

    @classmethod
    def _parse(cls, path: bytes, target: bytes, line: str) -> Self:
        entry = json.loads(line)
        link = os.fsdecode(target) or None
        mode, modified = int(entry["mode"], 8), datetime.datetime.fromisoformat(entry["time"])
        return cls(os.fsdecode(path), entry["type"], entry["size"], link, mode, modified, entry["attributes"])


def filter_of(only: str | Iterable[str] | None, max_bytes: int | None = None) -> _native.Filter:
    globs = [] if only is None else texts_of(only)
    if only is not None and not globs:
        raise BadRequest("only= is empty; leave it out to take every file")
    return _native.tree_filter(globs, max_bytes)


def labels_of(labels: Labels, speller: Speller) -> NativeSource:
    """Writes a dict as the table of labels, with a row for each of its paths."""
    if not isinstance(labels, Mapping):
        return source_of(labels)
    rows = [
        (path, dict(entry.split("=", 1) for entry in speller.entries(given)))
        for path, given in labels.items()
    ]
    names = sorted({name for _, cells in rows for name in cells})
    text = io.StringIO()
    table = csv.writer(text, quoting=csv.QUOTE_ALL)
    table.writerow(["path", *names])
    for path, cells in rows:
        # An empty cell would keep the value of an earlier label, which may admit more readers.
        if empty := [name for name, cell in cells.items() if not cell.strip()]:
            raise BadRequest(f"{empty[0]}: the label of {path!r} cannot take a value away")
        table.writerow([path, *(cells.get(name, "") for name in names)])
    return text.getvalue().encode(errors="surrogateescape")
