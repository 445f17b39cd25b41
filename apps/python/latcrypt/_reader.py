"""The library writes a plaintext, and pandas wants to read one. A thread and a short queue join the two."""

import collections
import io
import os
import sys
import threading
from collections.abc import Callable
from typing import Any

from ._errors import BadRequest

Producer = Callable[[Callable[[bytes], None]], object]

_QUEUED_BYTES = 1 << 20
# The thread ends at its next write, which never comes while its own input blocks.
_CLOSE_SECONDS = 1


class _Closed(Exception):
    pass


class _Channel:
    """The thread holds this and not the reader, so a reader that is dropped is also closed."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._chunks: collections.deque[bytes] = collections.deque()
        self._size = 0
        self._closed = self._ended = False
        self._failure: BaseException | None = None

    def run(self, produce: Producer) -> None:
        try:
            produce(self._put)
        except BaseException as failure:
            self._failure = failure
        with self._changed:
            self._ended = True
            self._changed.notify_all()

    def _put(self, chunk: bytes) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._size < _QUEUED_BYTES or self._closed)
            if self._closed:
                raise _Closed
            self._chunks.append(chunk)
            self._size += len(chunk)
            self._changed.notify_all()

    def take(self) -> bytes:
        """Returns b"" only at a sound end. After a failure, every call raises it."""
        with self._changed:
            self._changed.wait_for(lambda: self._chunks or self._ended)
            if self._failure:
                raise self._failure
            chunk = self._chunks.popleft() if self._chunks else b""
            self._size -= len(chunk)
            self._changed.notify_all()
            return chunk

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()


class _RawReader(io.RawIOBase):
    def __init__(self, produce: Producer) -> None:
        self._process = os.getpid()
        self._channel = _Channel()
        self._thread = threading.Thread(
            target=self._channel.run, args=[produce], name="latcrypt", daemon=True
        )
        self._thread.start()
        try:
            self._unread = memoryview(self._channel.take())
        except BaseException:
            self.close()
            raise

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if os.getpid() != self._process:
            raise BadRequest("this file was opened before a fork; open it again")
        if not self._unread:
            self._unread = memoryview(self._channel.take())
        count = min(len(buffer), len(self._unread))
        buffer[:count] = self._unread[:count]
        self._unread = self._unread[count:]
        return count

    def close(self) -> None:
        if not self.closed and os.getpid() == self._process and not sys.is_finalizing():
            self._channel.close()
            if self._thread.is_alive() and self._thread is not threading.current_thread():
                self._thread.join(_CLOSE_SECONDS)
        super().close()


def open_reader(produce: Producer) -> io.BufferedReader:
    """Returns when the first bytes are there, so a key that opens nothing fails here."""
    return io.BufferedReader(_RawReader(produce), 1 << 16)
