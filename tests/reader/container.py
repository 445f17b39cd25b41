"""SPEC.md: the container, passphrases, armor and the payload."""

import base64
import hashlib
import hmac
import io
import json
import re
from dataclasses import dataclass
from typing import Any

import zstandard
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

Header = dict[str, Any]

BLOCK = 131072
SEALED_CHUNK = 65536 + 16
HEADER_LINE = re.compile(rb'\{"format":([12]),"checksum":"([0-9a-f]{64})",(.*)\n')
ARMOR = re.compile(rb"(?:\xef\xbb\xbf)?\s*-----BEGIN LATCRYPT FILE-----([^-]*)-----END LATCRYPT FILE-----\s*")


class Refused(Exception):
    """The file fails a check of the specification."""


@dataclass
class File:
    header: Header
    sections: dict[str, bytes]
    payload: bytes


def require(condition: object, check: str) -> None:
    if not condition:
        raise Refused(check)


def sha256(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def hash_fields(*fields: bytes | str | int) -> bytes:
    """The specification's H."""
    digest = hashlib.sha256()
    for field in fields:
        if isinstance(field, int):
            field = field.to_bytes(8, "little")
        elif isinstance(field, str):
            field = field.encode("ascii")
        digest.update(len(field).to_bytes(8, "little") + field)
    return digest.digest()


def canonical(value: object) -> bytes:
    return json.dumps(value, sort_keys=True, separators=(",", ":")).encode()


def unzstd(frame: bytes) -> bytes:
    decoder = zstandard.ZstdDecompressor().decompressobj()
    content = bytes(decoder.decompress(frame))
    require(decoder.eof and not decoder.unused_data, "zstd frame")
    return content


def unseal(key: bytes, nonce: bytes, sealed: bytes, associated: bytes = b"") -> bytes:
    try:
        return bytes(AESGCM(key).decrypt(nonce, sealed, associated))
    except InvalidTag as error:
        raise Refused("tag") from error


def read_raw_frame(source: io.BytesIO, size: int) -> bytes:
    require(source.read(14) == bytes.fromhex("28b52ffdc038") + size.to_bytes(8, "little"), "raw frame")
    blocks = []
    for start in range(0, max(size, 1), BLOCK):
        length = min(BLOCK, size - start)
        last = start + length == size
        require(source.read(3) == (8 * length + last).to_bytes(3, "little"), "raw block")
        blocks.append(source.read(length))
    return b"".join(blocks)


def read_section(source: io.BytesIO, entry: Header, unhashed: set[str]) -> bytes:
    compressed = "compressed" in entry
    stored = source.read(entry["compressed"]) if compressed else read_raw_frame(source, entry["size"])
    if entry["name"] not in unhashed:
        require(sha256(stored).hex() == entry["sha256"], "section hash")
    content = unzstd(stored) if compressed else stored
    require(len(content) == entry["size"], "section size")
    return content


def unprotect(header: Header, sealed: bytes, passphrase: bytes) -> bytes:
    protection = header["protection"]
    salt, cost = bytes.fromhex(protection["salt"]), 1 << protection["log_n"]
    derived = hashlib.scrypt(passphrase, salt=salt, n=cost, r=8, p=1, maxmem=2**31 - 1, dklen=64)
    require(derived[32:].hex() == protection["verifier"], "passphrase")
    return unseal(derived[:32], bytes(12), sealed, canonical(header | {"sections": header["sections"][:-1]}))


def parse(data: bytes, passphrase: bytes = b"") -> File:
    if armored := ARMOR.fullmatch(data):
        data = base64.b64decode(b"".join(armored[1].split()), validate=True)
    source = io.BytesIO(data)
    line = HEADER_LINE.fullmatch(source.readline(65536))
    if line is None:
        raise Refused("header line")
    number, checksum, rest = line.groups()
    require(hash_fields("latcrypt header", int(number), rest).hex() == checksum.decode(), "checksum")
    header = json.loads(b"{" + rest)
    require(canonical(header) == b"{" + rest, "canonical header")
    if number == b"2":
        header["format"] = 2

    unhashed = {"wires"} if header["scheme"] == "kpabe-compact" else set()
    sections = {entry["name"]: read_section(source, entry, unhashed) for entry in header["sections"]}
    if "protection" in header:
        sections["secret"] = unprotect(header, sections["secret"], passphrase)
    payload = source.read()
    has_blocks = (header["scheme"], header["kind"]) == ("ipfe", "ciphertext")
    has_stripes = header["kind"] in ("sealed-table", "sealed-tree")
    require("mac" in header or has_blocks or has_stripes or not payload, "bytes after the last section")
    return File(header, sections, payload)


def derive_key(seed: bytes, binding: bytes, info: bytes) -> bytes:
    """HKDF, for one block of output."""
    return hmac.digest(hmac.digest(binding, seed, "sha256"), info + b"\x01", "sha256")


def header_mac(header: Header, seed: bytes, binding: bytes, rewritten: set[str]) -> str:
    covered = {name: header[name] for name in header.keys() - rewritten - {"mac", "sections"}}
    return hmac.digest(derive_key(seed, binding, b"latcrypt header key"), canonical(covered), "sha256").hex()


def unseal_payload(file: File, seed: bytes, binding: bytes) -> bytes:
    key = derive_key(seed, binding, b"latcrypt payload key")
    chunks = []
    for index in range(len(file.payload) // SEALED_CHUNK + 1):
        sealed = file.payload[index * SEALED_CHUNK :][:SEALED_CHUNK]
        last = len(sealed) < SEALED_CHUNK
        chunks.append(unseal(key, index.to_bytes(11, "big") + bytes([last]), sealed))
    return b"".join(chunks)


def unpack_content(file: File, content: bytes) -> bytes:
    return unzstd(content) if file.header["compression"] == "zstd" else content
