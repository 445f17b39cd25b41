"""These functions carry numpy arrays to and from inner-product encryption. Only they import numpy."""

import os
from typing import Any, TypeAlias

from . import _native
from ._errors import BadRequest

# numpy is optional, so its types cannot be named.
Array: TypeAlias = Any


def is_table_file(given: object) -> bool:
    return isinstance(given, bytes | bytearray | str | os.PathLike) or hasattr(given, "read")


def matrix_of(given: Array) -> Array:
    """Returns rows of int64, float32 or float64. A single vector is one row."""
    import numpy as np

    if np.ma.is_masked(given):
        raise BadRequest("the array has masked entries")
    rows = np.atleast_2d(np.asarray(given))
    if rows.ndim != 2 or rows.size == 0:
        raise BadRequest(f"expected a vector or a matrix with entries, not the shape {np.shape(given)}")
    if rows.dtype.kind in "biu":
        if rows.dtype.kind == "u" and rows.max() > np.iinfo(np.int64).max:
            raise BadRequest("the array has an entry of 2**63 or more")
        return np.ascontiguousarray(rows, np.int64)
    if rows.dtype.kind != "f":
        raise BadRequest(f"expected integers or floats, not the dtype {rows.dtype}")
    if not np.isfinite(rows).all():
        row, column = np.argwhere(~np.isfinite(rows))[0]
        raise BadRequest(f"the entry [{row}, {column}] is {rows[row, column]}")
    return np.ascontiguousarray(rows, np.float32 if rows.dtype.itemsize <= 4 else np.float64)


def array_of(csv: bytes, whole: bool) -> Array:
    """Reads the library's results, of which each line becomes a row."""
    import numpy as np

    rows = csv.count(b"\n")
    values = np.empty(rows * (csv.count(b",", 0, csv.find(b"\n")) + 1), np.int64 if whole else np.float64)
    if not (_native.read_integers if whole else _native.read_floats)(csv, values):
        # Python's own integers keep larger products exact.
        cells = csv.replace(b",", b" ").split()
        values = np.array(list(map(int, cells)), object) if whole else np.array(list(map(float, cells)))
    return values.reshape(rows, -1 if rows else 0)
