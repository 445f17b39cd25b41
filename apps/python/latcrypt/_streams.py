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


def sink_of(output: Output | None) -> NativeSink:
    if output is None:
        return None
    if isinstance(output, str | os.PathLike):
        return path_of(output)
    if isinstance(output, io.TextIOBase):
        raise TypeError("the output takes text; open it in binary mode")
    if not hasattr(output, "write"):
        raise TypeError(f"expected a path or a binary file, not {type(output).__name__}")
    if not isinstance(output, io.RawIOBase):
        return output.write
    raw = output

    def write(data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            count = raw.write(rest)
            if not count:
                raise BlockingIOError(errno.EAGAIN, "the output does not block, and is full")
            rest = rest[count:]

    return write


def passphrase_of(passphrase: str | bytes | None) -> bytes | None:
    return passphrase.encode() if isinstance(passphrase, str) else passphrase


def texts_of(given: str | Iterable[str]) -> list[str]:
    """Takes a str as one text, and not as its letters."""
    texts = [given] if isinstance(given, str) else list(given)
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"expected a str, not {type(text).__name__}")
    return texts
