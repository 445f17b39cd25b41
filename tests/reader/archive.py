"""spec/archive.md: sealed tables and folders."""

import io
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

from . import decrypt, tree
from .container import File, Header, Refused, canonical, hash_fields, parse, require, unseal, unzstd
from .signed import SIGNATURE_BYTES

ENVELOPE, STRIPE, LAST_STRIPE = 1, 2, 3
HEADER, ROW, HEADER_FRAGMENT, ROW_FRAGMENT, OBJECT_FRAGMENT = range(5)


@dataclass
class Entry:
    """An entry of the index, and the bytes that follow it."""

    type: int
    body: bytes
    envelope: bytes = b""
    segments: dict[int, bytes] = field(default_factory=dict)


@dataclass
class Line:
    type: int
    separator: bytes
    width: int
    head: bytes
    tail: bytes
    cells: dict[int, bytes]


class Fields(io.BytesIO):
    def exactly(self, size: int) -> bytes:
        data = self.read(size)
        require(len(data) == size, "length")
        return data

    def number(self, size: int) -> int:
        return int.from_bytes(self.exactly(size), "little")

    def varint(self) -> int:
        byte = self.number(1)
        return byte if byte < 128 else byte - 128 + 128 * self.varint()

    def text(self) -> bytes:
        return self.exactly(self.varint())

    def more(self) -> bool:
        return self.tell() < len(self.getbuffer())


def first_hash(header: Header) -> bytes:
    covered = {name: header[name] for name in header.keys() - {"sections", "cut_for"}}
    return hash_fields("latcrypt archive header", canonical(covered))


def next_hash(previous: bytes, entry: Entry) -> bytes:
    return hash_fields("latcrypt archive index", previous, entry.type, entry.body)


def entries_of(file: File) -> list[Entry]:
    source, index = Fields(file.payload), first_hash(file.header)
    entries: list[Entry] = []
    held: list[bool] = []
    while not entries or entries[-1].type != LAST_STRIPE:
        entry = Entry(source.number(1), source.exactly(source.number(4)))
        index = next_hash(index, entry)
        require(source.exactly(32) == index, "index hash")
        if entry.type == ENVELOPE:
            entry.envelope = source.exactly(source.number(4))
            require(entry.envelope or "cut_for" in file.header, "envelope")
            held.append(bool(entry.envelope))
        else:
            listed = dict(struct.iter_unpack("<II", entry.body))
            require(entry.type == STRIPE or list(listed) == list(range(len(held))), "last stripe")
            if file.header.get("format") == 2:
                source.exactly(
                    32 * len(listed) + SIGNATURE_BYTES
                )  # signed.verify_archive() checks this proof.
            entry.segments = {number: source.exactly(size) for number, size in listed.items() if held[number]}
        entries.append(entry)
    require(not source.more(), "bytes after the last stripe")
    return entries


def seeds_of(key: File, entries: list[Entry]) -> dict[int, bytes]:
    """The seeds of the envelopes that are there and that the key's policy admits, by their numbers."""
    seeds = {}
    for number, entry in enumerate(entry for entry in entries if entry.type == ENVELOPE):
        try:
            if entry.envelope:
                seeds[number] = decrypt(key, parse(entry.envelope))
        except Refused as refusal:
            if refusal.args != ("policy",):
                raise
    return seeds


def segment_keys(seed: bytes, number: int, index: bytes) -> tuple[bytes, bytes]:
    """The commitment and the key."""
    return (
        hash_fields("latcrypt segment commitment", seed, number, index),
        hash_fields("latcrypt segment key", seed, number, index),
    )


def open_segment(seed: bytes, number: int, index: bytes, segment: bytes) -> bytes:
    commitment, key = segment_keys(seed, number, index)
    require(segment[:32] == commitment, "commitment")
    plain = Fields(unseal(key, bytes(12), segment[32:]))
    size, stored = plain.number(4), plain.exactly(plain.number(4))
    content = stored if len(stored) == size else unzstd(stored)
    require(len(content) == size, "content size")
    return content


def items_of(file: File, entries: list[Entry], seeds: dict[int, bytes]) -> Iterator[tuple[int, bytes]]:
    """Each item that the seeds open, with its envelope's number."""
    index, item = first_hash(file.header), b""
    for entry in entries:
        index = next_hash(index, entry)
        pieces = {}
        for number in entry.segments.keys() & seeds.keys():
            content, place = Fields(open_segment(seeds[number], number, index, entry.segments[number])), -1
            while content.more():
                place += 1 + content.varint()
                size, continues = divmod(content.varint(), 2)
                pieces[place] = number, content.exactly(size), continues
        for _, (number, piece, continues) in sorted(pieces.items()):
            item += piece
            if not continues:
                yield number, item
                item = b""


def join_fragments(items: list[bytes]) -> bytes:
    # The header is line -1 here, whatever the numbers of its copies.
    lines: dict[int, Line] = {}
    for item in items:
        fields = Fields(item)
        kind, separator, number, width = fields.number(1), fields.exactly(1), fields.varint(), fields.varint()
        new = Line(kind, separator, width, fields.text(), fields.text(), {})
        line = lines.setdefault(-1 if kind == HEADER_FRAGMENT else number, new)
        while fields.more():
            column = fields.varint()
            line.cells[column] = fields.text()
    named = lines[-1].cells.keys() if -1 in lines else set()
    table = b""
    for _, line in sorted(lines.items()):
        columns = sorted(line.cells.keys() | {column for column in named if column < line.width})
        table += line.head + line.separator.join(line.cells.get(c, b"") for c in columns) + line.tail
    return table


def open_items(keys: list[File], file: File, kind: str) -> list[tuple[int, bytes]]:
    require(file.header["kind"] == kind, "kind")
    entries = entries_of(file)
    seeds = {number: seed for key in keys for number, seed in seeds_of(key, entries).items()}
    require(seeds, "policy")
    return list(items_of(file, entries, seeds))


def open_tree(keys: list[File], file: File) -> dict[bytes, tree.Entry]:
    return tree.read(open_items(keys, file, "sealed-tree"))


def open_table(keys: list[File], file: File) -> bytes:
    items = [item for _, item in open_items(keys, file, "sealed-table")]
    if items[0][0] > ROW:
        return join_fragments(items)
    return items[0][1:] + b"".join(item[1:] for item in items[1:] if item[0] == ROW)
