"""spec/ipfe.md: keys, blocks of rows and their inner products."""

import io
import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from .container import File, canonical, hash_fields, require, sha256
from .lattice import Ring
from .samplers import SIGMA, Array, Stream


class Params:
    """What follows from a key's parameters, once its ids are checked."""

    def __init__(self, key: File) -> None:
        params = key.header["params"]
        authority = hash_fields("latcrypt authority", "ipfe", canonical(params), key.sections["public"], "")
        require(authority.hex() == key.header["authority"], "authority")
        fingerprint = hash_fields("latcrypt fingerprint", authority)
        require(fingerprint.hex() == key.header["fingerprint"], "fingerprint")

        # The scheme has no gadget, so any base will do.
        self.ring = Ring(params["n"], params["primes"], base_bits=1)
        self.step_x, self.step_y = (Fraction(params.get(name, 1)) for name in ("step_x", "step_y"))
        bound_x = round(Fraction(params["max_x"]) / self.step_x)
        bound_y = round(Fraction(params["max_y"]) / self.step_y)
        self.length = params["length"]
        self.digit_bits = (bound_x + 1).bit_length() - 1
        norm_bits = 16 + 2 * (bound_x - 1).bit_length()
        self.digits = -(-norm_bits // self.digit_bits) if params.get("norm") else 0
        self.entries = self.length + self.digits
        self.key_width = 2 * math.sqrt(self.entries) * bound_x * SIGMA
        self.plaintext_modulus = 2 * self.entries * bound_x * bound_y + 1


def vectors_of(params: Params, user_key: File) -> Array:
    """The key's vectors in steps, then the unit vectors at the digits of the norm if it has keys for them."""
    stored = np.frombuffer(user_key.sections["vectors"], "<i8").reshape(user_key.header["vectors"], -1)
    require(stored.shape[1] == params.length, "section size")
    vectors = np.pad(stored, [(0, 0), (0, params.digits)])
    if b"kernel_type rbf" not in user_key.sections.get("model", b"").splitlines():
        return vectors
    return np.concatenate([vectors, np.eye(params.entries, dtype=np.int64)[params.length :]])


def combine(ring: Ring, vector: Array, elements: Array) -> Array:
    """The sum of y_i times element i."""
    return ring.dot(ring.reduce(vector[:, None]), elements)


def check_issued_by(master: File, key: File) -> None:
    """Makes a public key's or a user key's lattice part again from the master seed."""
    params, seed = Params(master), master.sections["secret"]
    ring, public_seed = params.ring, hash_fields("latcrypt ipfe public seed", seed)
    s, e = (
        ring.transform(ring.noise(params.key_width, Stream(seed, label), range(params.entries)))
        for label in ("s", "e")
    )
    packed = ring.pack((ring.uniform(Stream(public_seed, "a"), [0]) * s + e) % ring.p)
    require(public_seed + sha256(packed) == master.sections["public"] == key.sections["public"], "master key")
    if key.header["kind"] == "public-key":
        require(key.sections["key"] == packed, "public key")
    else:
        secrets = np.array([combine(ring, y, s) for y in vectors_of(params, key)])
        require(key.sections["secret"] == ring.pack(secrets), "user key")


def blocks(params: Params, ciphertext: File) -> Iterator[tuple[Array, Array]]:
    """The head and the ct_i of each block, once its checksum is verified."""
    ring, source = params.ring, io.BytesIO(ciphertext.payload)
    checksum, head_size = sha256(canonical(ciphertext.header)), ring.packed_size(ring.n)
    while True:
        rows = int.from_bytes(source.read(4), "little")
        require(rows <= ring.n, "rows")
        content = source.read(head_size + params.entries * ring.packed_size(rows) if rows else 0)
        checksum = hash_fields("latcrypt ipfe block", checksum, rows, sha256(content))
        require(source.read(32) == checksum, "block checksum")
        if rows == 0:
            break
        yield ring.unpack(content[:head_size])[0], ring.unpack(content[head_size:], rows)
    require(not source.read(), "bytes after the last block")


def products_in_steps(params: Params, user_key: File, ciphertext: File) -> list[list[int]]:
    require(all(ciphertext.header[n] == user_key.header[n] for n in ("authority", "params")), "authority")
    ring, modulus = params.ring, params.plaintext_modulus
    keys = list(zip(vectors_of(params, user_key), ring.unpack(user_key.sections["secret"]), strict=True))
    rows = []
    for head, body in blocks(params, ciphertext):
        phases = [
            combine(ring, y, body) - ring.coefficients(head * secret % ring.p)[:, : body.shape[-1]]
            for y, secret in keys
        ]
        rounded = ring.round(np.array(phases) % ring.p, modulus)
        rows += np.where(2 * rounded > modulus, rounded - modulus, rounded).T.tolist()
    return rows


def products(user_key: File, ciphertext: File) -> list[list[Fraction]]:
    """For each row, its product with each of the key's vectors."""
    params, header = Params(user_key), user_key.header
    unit = params.step_x * (Fraction(header["model"]["step"]) if "model" in header else params.step_y)
    rows = products_in_steps(params, user_key, ciphertext)
    return [[unit * product for product in row[: header["vectors"]]] for row in rows]


def norms(rbf_key: File, ciphertext: File) -> list[Fraction]:
    """For each row, the sum of its squares."""
    params = Params(rbf_key)
    digits = [row[rbf_key.header["vectors"] :] for row in products_in_steps(params, rbf_key, ciphertext)]
    return [params.step_x**2 * sum(d << (params.digit_bits * i) for i, d in enumerate(row)) for row in digits]
