"""Sealed trees, from formats/spec/tree.md."""

import struct
from dataclasses import dataclass, replace

FILE, FOLDER, LINK = 1, 2, 3
FIXED = struct.Struct("<BHqIQH")


@dataclass(frozen=True)
class Entry:
    type: int
    mode: int
    seconds: int
    nanoseconds: int
    size: int
    # This is a link's target, or a file's content.
    data: bytes


def names_of(path: bytes) -> list[bytes]:
    """Lists of names compare in tree order."""
    return path.split(b"/")


def read_catalog(item: bytes) -> dict[bytes, Entry]:
    entries: dict[bytes, Entry] = {}
    previous: list[bytes] = []
    at = 0
    while at < len(item):
        kind, mode, seconds, nanoseconds, size, length = FIXED.unpack_from(item, at)
        at += FIXED.size + length
        path = item[at - length : at]
        target = item[at : at + size] if kind == LINK else b""
        at += size if kind == LINK else 0
        names = names_of(path)
        assert kind in (FILE, FOLDER, LINK) and mode <= 0o7777 and nanoseconds < 10**9
        assert b"\0" not in path + target and not {b"", b".", b".."} & set(names)
        assert previous < names
        assert len(names) == 1 or entries[b"/".join(names[:-1])].type == FOLDER
        entries[path] = Entry(kind, mode, seconds, nanoseconds, size, target)
        previous = names
    assert entries and at == len(item)
    return entries


def read(items: list[tuple[int, bytes]]) -> dict[bytes, Entry]:
    """Takes the opened items, each with its envelope's number. Returns the entries in tree order."""
    catalogs = len({envelope for envelope, _ in items})
    tree: dict[bytes, Entry] = {}
    envelopes: dict[bytes, int] = {}
    for envelope, item in items[:catalogs]:
        catalog = read_catalog(item)
        parents = {path.rpartition(b"/")[0] for path in catalog}
        for path, entry in catalog.items():
            if path in tree:
                assert path in parents and path not in envelopes and tree[path] == entry
            if path not in parents:
                envelopes[path] = envelope
            tree[path] = entry

    paths = sorted(tree, key=names_of)
    files = [path for path in paths if tree[path].type == FILE and tree[path].size > 0]
    for path, (envelope, content) in zip(files, items[catalogs:], strict=True):
        assert envelope == envelopes[path] and len(content) == tree[path].size
        tree[path] = replace(tree[path], data=content)
    return {path: tree[path] for path in paths}
