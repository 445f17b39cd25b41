"""spec/gpv.md: verifying a signature."""

import numpy as np

from .container import File, canonical, hash_fields, require, sha256
from .lattice import Ring, unpack_run
from .samplers import Array, Stream

PARAMS = {"base_bits": 8, "log_q": 24, "n": 1024, "primes": [16760833], "width": 193000}
SIGNATURE_FIELDS = {"kind", "scheme", "params", "fingerprint", "sections"}
FIELD_BITS = 22
VECTOR_BYTES = 11264
SALT_BYTES = 32
NORM_BOUND = 15_199_555


def fingerprint_of(key: File) -> bytes:
    require(key.header["scheme"] == "gpv" and key.header["params"] == PARAMS, "parameters")
    authority = hash_fields("latcrypt authority", "gpv", canonical(PARAMS), key.sections["public"], "")
    fingerprint = hash_fields("latcrypt fingerprint", authority, "")
    require(fingerprint.hex() == key.header["fingerprint"], "fingerprint")
    return fingerprint


def preimage(key: File, signature: File, message: bytes) -> Array:
    """The coefficients of y[0] to y[4], one element a row."""
    header, fingerprint = signature.header, fingerprint_of(key)
    require(header.keys() == SIGNATURE_FIELDS and signature.sections.keys() == {"signature"}, "fields")
    require((header["kind"], header["scheme"], header["params"]) == ("signature", "gpv", PARAMS), "kind")
    require(header["fingerprint"] == fingerprint.hex(), "signer")
    section = signature.sections["signature"]
    require(len(section) == VECTOR_BYTES + SALT_BYTES, "section size")
    vector, salt = section[:VECTOR_BYTES], section[VECTOR_BYTES:]
    return preimage_of_hash(
        key, vector, sha256(hash_fields("latcrypt gpv message", fingerprint, salt) + message)
    )


def preimage_of_hash(key: File, vector: bytes, digest: bytes) -> Array:
    params = key.header["params"]
    ring = Ring(params["n"], params["primes"], params["base_bits"])
    public_seed, tail = key.sections["public"][:32], key.sections["public"][32:]
    row = np.concatenate([ring.uniform(Stream(public_seed, "a"), [0]), ring.unpack(tail)])
    u = ring.uniform(Stream(digest, "u"), [0])[0]

    fields = unpack_run(vector, (ring.k + 1) * ring.n, 2**FIELD_BITS - 1)
    y = fields.reshape(-1, ring.n) - 2 ** (FIELD_BITS - 1)
    first = ring.coefficients((u - ring.dot(row, ring.transform(ring.reduce(y)))) % ring.p)
    return np.concatenate([np.where(first > ring.q // 2, first - ring.q, first), y])


def verify(key: File, signature: File, message: bytes) -> None:
    require((preimage(key, signature, message) ** 2).sum() <= NORM_BOUND**2, "norm")


def verify_inside(key: File, use: str, message: bytes, signature: bytes) -> None:
    """spec/signed.md: a signature that lies inside another file."""
    vector, salt = signature[:VECTOR_BYTES], signature[VECTOR_BYTES:]
    digest = hash_fields(use, fingerprint_of(key), salt, message)
    require((preimage_of_hash(key, vector, digest) ** 2).sum() <= NORM_BOUND**2, "norm")
