"""spec/signed.md: signatures inside a ciphertext, and the proofs of a sealed table or folder.

It compares readers only under the schema with which they were named, and refuses a file of another extension.
"""

import io
import json
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Any

from . import compact, gpv
from .compact_graph import TAGS, TEXT, read_exactly, read_list, read_number, read_string
from .container import File, canonical, hash_fields, require, sha256
from .policy import SECONDS, last_value_code, layout, width_of

SEGMENT_BYTES = 16 << 20
SIGNATURE_BYTES = gpv.VECTOR_BYTES + gpv.SALT_BYTES
ENVELOPE, LAST_STRIPE = 1, 3


def string(data: bytes) -> bytes:
    return len(data).to_bytes(4, "little") + data


@dataclass
class SignedPayload:
    statement: bytes
    # Each of these is a segment followed by its signature.
    pieces: list[bytes]

    @classmethod
    def parse(cls, payload: bytes) -> "SignedPayload":
        source, size = io.BytesIO(payload), SEGMENT_BYTES + SIGNATURE_BYTES
        statement, rest = read_string(source), source.read()
        pieces = [rest[at : at + size] for at in range(0, len(rest) + 1, size)]
        require(len(pieces[-1]) >= SIGNATURE_BYTES, "cut short")
        return cls(statement, pieces)

    def content(self) -> bytes:
        return b"".join(piece[:-SIGNATURE_BYTES] for piece in self.pieces)


def spell(attribute: dict[str, Any], code: int) -> str:
    if attribute["type"] == "bool":
        return "true" if code else "false"
    if attribute["type"] in ("enum", "set"):
        return str(attribute["values"][code])
    if attribute["type"] == "number":
        return f"{Decimal(attribute['min'] + code * attribute['step']).normalize():f}"
    step = attribute["step"]
    if step in SECONDS:
        start = datetime.fromisoformat(attribute["min"].removesuffix("Z"))
        return (start + timedelta(seconds=code * SECONDS[step])).isoformat() + "Z"
    first = date.fromisoformat(attribute["min"])
    if step == "day":
        return (first + timedelta(days=code)).isoformat()
    years, month = divmod(first.month - 1 + code * (12 if step == "year" else 1), 12)
    return date(first.year + years, month + 1, 1).isoformat()


def read_record(file: File, seed: bytes) -> tuple[list[int], list[tuple[int, str]]]:
    """The wires' values, and each text with its attribute's index."""
    if file.header["scheme"] == "kpabe":
        return [int(digit, 16) for digit in file.header["wires"]], []
    wires = read_list(file.sections["list"])
    slots = [wire.slot for wire in wires if wire.kind in (TEXT, TAGS)]
    texts = compact.read_texts(bytes.fromhex(file.header["authority"]), seed, file)
    return [wire.value[0] for wire in wires if wire.kind == 0], list(zip(slots, texts, strict=True))


def name_attributes(schema: bytes, wires: list[int], texts: list[tuple[int, str]]) -> Iterator[bytes]:
    bits = "".join(f"{value:04b}" for value in wires)
    attributes = json.loads(schema, parse_float=Decimal)["attributes"]
    places = struct.iter_unpack("<BHQ", layout(schema))
    for index, (attribute, (_, offset, top)) in enumerate(zip(attributes, places, strict=True)):
        own = bits[offset:][: width_of(attribute["type"] == "set", top)]
        if attribute["type"] in ("text", "tags"):
            values = [text for slot, text in texts if slot == index]
        elif attribute["type"] == "set":
            values = [spell(attribute, code) for code, bit in enumerate(own) if bit == "1"]
        else:
            values = [spell(attribute, int(own, 2))] if int(own, 2) <= last_value_code(attribute) else []
        yield string(attribute["name"].encode()) + len(values).to_bytes(4, "little")
        yield from (string(value.encode()) for value in values)


def name_readers(key: File, file: File, seed: bytes) -> bytes:
    scheme = file.header["scheme"]
    if scheme in ("kpabe", "kpabe-compact"):
        return b"\1" + b"".join(name_attributes(key.sections["schema"], *read_record(file, seed)))
    if scheme == "cpabe":
        return b"\2" + string(file.sections["clauses"]) + key.sections["schema"]
    if scheme == "ibe":
        identities = sorted(file.sections["identities"].split(b"\n")[:-1])
        return b"\3" + hash_fields("latcrypt signed identities", *identities)
    return b"\4"


def verify_payload(signer: File, file: File, readers: bytes, payload: SignedPayload) -> None:
    header, statement = file.header, payload.statement
    require(statement[:32] == gpv.fingerprint_of(signer), "signer")
    require(statement[96] == (header["compression"] == "zstd"), "compression")
    require(statement[97:] == readers, "readers")
    if "authority" not in header:
        require(statement[64:96].hex() == header["fingerprint"] or header["hops"] > 0, "readers")
    running = hash_fields("latcrypt signed payload", string(statement))
    for index, piece in enumerate(payload.pieces):
        running = sha256(running + piece[:-SIGNATURE_BYTES])
        message = hash_fields(
            "latcrypt signed segment", running, index, int(index + 1 == len(payload.pieces))
        )
        gpv.verify_inside(signer, "latcrypt gpv payload", message, piece[-SIGNATURE_BYTES:])


@dataclass
class Segment:
    envelope: int
    # This is the index's hash after the entry of the segment's stripe.
    index: bytes
    stored: bytes


def verify_archive(signer: File, file: File) -> tuple[list[bytes], list[Segment]]:
    """Checks every proof, which takes no secret. Returns the envelopes and segments that the file holds."""
    require(file.header.get("format") == 2, "unsigned")
    require(file.header["signer"] == gpv.fingerprint_of(signer).hex(), "signer")
    covered = {name: file.header[name] for name in file.header.keys() - {"cut_for", "sections"}}
    index, source = hash_fields("latcrypt archive header", canonical(covered)), io.BytesIO(file.payload)
    envelopes: list[bytes] = []
    segments: list[Segment] = []
    kind = ENVELOPE
    while kind != LAST_STRIPE:
        kind, body = read_number(source, 1), read_string(source)
        index = hash_fields("latcrypt archive index", index, kind, body)
        require(read_exactly(source, 32) == index, "index")
        if kind == ENVELOPE:
            envelopes.append(read_string(source))
            continue
        listed = list(struct.iter_unpack("<II", body))
        hashes = [read_exactly(source, 32) for _ in listed]
        message = hash_fields("latcrypt signed stripe", index, b"".join(hashes))
        gpv.verify_inside(signer, "latcrypt gpv index", message, read_exactly(source, SIGNATURE_BYTES))
        for (envelope, size), digest in zip(listed, hashes, strict=True):
            if envelopes[envelope]:
                segments.append(Segment(envelope, index, read_exactly(source, size)))
                require(sha256(segments[-1].stored) == digest, "segment hash")
    require(not source.read(), "bytes after the end")
    return envelopes, segments
