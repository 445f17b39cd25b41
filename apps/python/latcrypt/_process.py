"""The back end, the threads and forks concern the whole process."""

import os
from typing import Literal

from . import _book, _native
from ._errors import BadRequest

# These are in the order of latcrypt::BackendChoice.
_BACKENDS = ("auto", "cpu", "cuda", "reference")
_MAX_THREADS = 1024


def configure(
    *, backend: Literal["auto", "cpu", "cuda", "reference"] = "auto", threads: int = 0, device: int = 0
) -> None:
    """Says where later calls do their arithmetic. With 0 threads there is one for each core."""
    if backend not in _BACKENDS:
        raise BadRequest(f"there is no back end {backend!r}; there are {', '.join(_BACKENDS)}")
    if not 0 <= threads <= _MAX_THREADS or device < 0:
        raise BadRequest(f"threads= must be from 0 to {_MAX_THREADS}, and device= cannot be negative")
    _native.configure(_BACKENDS.index(backend), threads, device)


# Python runs the later `before` first. That order matters, as the lock's holder may still call the library.
os.register_at_fork(
    before=_native.before_fork,
    after_in_parent=_native.after_fork_in_parent,
    after_in_child=_native.after_fork_in_child,
)
os.register_at_fork(
    before=_book.lock.acquire, after_in_parent=_book.lock.release, after_in_child=_book.lock.release
)
