"""These functions turn bytes, paths and file objects into what the extension reads and writes."""

import errno
import io
import os
from collections.abc import Callable, Iterable
from typing import Any, Protocol, TypeAlias

from ._errors import BadRequest


class Readable(Protocol):
    def read(self, size: int, /) -> bytes | None: ...


class Writable(Protocol):
    def write(self, data: bytes, /) -> object: ...


Path: TypeAlias = str | os.PathLike[str]
Buffer: TypeAlias = bytes | bytearray | memoryview
Message: TypeAlias = Buffer | os.PathLike[str] | Readable
Source: TypeAlias = Message | str
Output: TypeAlias = Path | Writable
# A call returns None only if it was given an output. With Any in its place, callers need not rule that out.
Result: TypeAlias = bytes | Any

NativeSource: TypeAlias = Buffer | str | Callable[[int], bytes]
NativeSink: TypeAlias = str | Callable[[bytes], object] | None

# This bounds what is copied for an output that takes only a little at a time.
_RETRY_BYTES = 1 << 16


def path_of(path: Path) -> str:
    name = os.fsdecode(path)
    # Errors name the file, so a key or a table in place of a name would end up in a log.
    if "\0" in name or (isinstance(path, str) and ("\n" in name or name.startswith("-----BEGIN"))):
        raise BadRequest("a str names a file, and this one looks like content; pass content as bytes")
    return name


def source_of(source: Source) -> NativeSource:
    if isinstance(source, bytes | bytearray):
        return source
    if isinstance(source, memoryview):
        return source if source.c_contiguous else source.tobytes()
    if isinstance(source, str | os.PathLike):
        return path_of(source)
    if not hasattr(source, "read"):
        raise TypeError(f"expected bytes, a path or a binary file, not {type(source).__name__}")
    file = source

    def read(size: int) -> bytes:
        data = file.read(size)
        if data is None:  # Taking this for the end would cut the message short.
            raise BlockingIOError(errno.EAGAIN, "the input does not block, and has nothing ready")
        if isinstance(data, str):
            raise TypeError("the input gives text; open it in binary mode")
        return data if isinstance(data, bytes) else memoryview(data).tobytes()

    return read


def message_of(message: Message) -> NativeSource:
    """Refuses a str, since a user's text that passed for a path would give that file away."""
    if isinstance(message, str):
        raise TypeError("a message cannot be a str: pass text.encode(), or pathlib.Path(name) for a file")
    return source_of(message)


def _is_open_on(source: Any, path: str) -> bool:
    try:
        return os.path.isfile(path) and os.path.samestat(os.fstat(source.fileno()), os.stat(path))
    except (AttributeError, OSError):  # It is no file object, or one without a descriptor.
        return False


def sink_of(output: Output | None, source: object = None) -> NativeSink:
    """Refuses to replace a source that is an open file. The extension sees to one that is a path."""
    if output is None:
        return None
    if isinstance(output, str | os.PathLike):
        if _is_open_on(source, path := path_of(output)):
            raise BadRequest(f"{path!r} is the same file as the input; name another output")
        return path
    if isinstance(output, io.TextIOBase):
        raise TypeError("the output takes text; open it in binary mode")
    if not hasattr(output, "write"):
        raise TypeError(f"expected a path or a binary file, not {type(output).__name__}")
    file = output

    def write_some(data: bytes) -> int:
        count = file.write(data)
        if count is None and isinstance(file, io.RawIOBase):
            count = 0
        if isinstance(count, bool) or not isinstance(count, int):
            return len(data)
        if count <= 0:
            raise BlockingIOError(errno.EAGAIN, f"the output takes no more bytes: write() gave {count}")
        return count

    def write(data: bytes) -> None:
        done = write_some(data)
        while done < len(data):
            piece = data[done : done + _RETRY_BYTES]
            done += min(write_some(piece), len(piece))

    return write


def is_frame(value: object) -> bool:
    """Iterating over a DataFrame gives the names of its columns, which must not pass for its values."""
    return hasattr(type(value), "columns")


def expect_texts(**given: object) -> None:
    for name, value in given.items():
        if value is not None and not isinstance(value, str):
            raise TypeError(f"{name}= takes a str, not {type(value).__name__}")


def passphrase_of(passphrase: str | bytes | None) -> bytes | None:
    return passphrase.encode() if isinstance(passphrase, str) else passphrase


def texts_of(given: str | Iterable[str]) -> list[str]:
    """Takes a str as one text, and not as its letters."""
    texts: list[Any] = [given] if isinstance(given, str) or is_frame(given) else list(given)
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"expected a str, not {type(text).__name__}")
    return texts
