"""spec/ibe-cpabe.md: the ids and the slots, which the two schemes share."""

import numpy as np

from .container import File, canonical, hash_fields, header_mac, require, sha256
from .lattice import Ring
from .policy import layout
from .samplers import Array, Stream, binomial

SEED_BITS = 256
MAX_SECTIONS = 256


class PublicKey:
    """The public part of a key of any kind."""

    def __init__(self, key: File) -> None:
        params, public = key.header["params"], key.sections["public"]
        self.scheme, self.schema = key.header["scheme"], key.sections.get("schema", b"")
        schema_layout = layout(self.schema) if self.schema else b""
        self.authority = hash_fields(
            "latcrypt authority", self.scheme, canonical(params), public, schema_layout
        )
        require(self.authority.hex() == key.header["authority"], "authority")
        fingerprint = hash_fields("latcrypt fingerprint", self.authority, self.schema)
        require(fingerprint.hex() == key.header["fingerprint"], "fingerprint")

        self.ring = Ring(params["n"], params["primes"], params["base_bits"])
        self.seed = public[:32]
        a = self.ring.uniform(Stream(self.seed, "a"), [0])
        self.a = np.concatenate([np.ones_like(a), a, self.ring.unpack(public[32:])])


class Slots:
    """The slots of a ciphertext, for a key that belongs to the same authority."""

    def __init__(self, user_key: File, ciphertext: File, readers_section: str) -> None:
        self.key, self.header = PublicKey(user_key), ciphertext.header
        require(all(self.header[n] == user_key.header[n] for n in ("authority", "params")), "authority")
        self.readers = ciphertext.sections[readers_section]
        self.sections = [ciphertext.sections[f"slots-{i}"] for i in range(len(ciphertext.sections) - 1)]

    def find(self, row_lengths: list[int], index: int) -> bytes:
        """The bytes of one slot, given the number of elements in each reader's row."""
        ring, per_section = self.key.ring, -(-len(row_lengths) // MAX_SECTIONS)
        sizes = [m * ring.packed_size(ring.n) + ring.packed_size(SEED_BITS) for m in row_lengths]
        expected = [sum(sizes[at : at + per_section]) for at in range(0, len(sizes), per_section)]
        require([len(section) for section in self.sections] == expected, "section size")
        start = sum(sizes[index - index % per_section : index])
        return self.sections[index // per_section][start : start + sizes[index]]

    def recover_seed(self, slot: bytes, y: Array, places: list[int]) -> bytes:
        """`places` lists the elements of C that the key y is multiplied with."""
        ring = self.key.ring
        split_at = len(slot) - ring.packed_size(SEED_BITS)
        mask = ring.coefficients(ring.dot(ring.unpack(slot[:split_at])[places], y))
        return ring.decode((ring.unpack(slot[split_at:], SEED_BITS)[0] - mask[:, :SEED_BITS]) % ring.p)

    def encapsulate(self, seed: bytes, index: int, reader: bytes, row: Array, u: Array) -> bytes:
        ring = self.key.ring
        coins = hash_fields("latcrypt coins", seed, self.key.scheme, self.key.authority, index, reader)
        s = ring.uniform(Stream(coins, "s"), [0])
        e = ring.reduce(np.array([binomial(Stream(coins, "e"), i, ring.n) for i in range(len(row))]))
        e_1 = ring.reduce(binomial(Stream(coins, "e 1"), 0, ring.n))
        c = ring.coefficients(u * s % ring.p) + e_1 + ring.encode(seed)
        return ring.pack((row * s + ring.transform(e)) % ring.p) + ring.pack(c[..., :SEED_BITS] % ring.p)

    def checked_binding(self, seed: bytes) -> bytes:
        binding = hash_fields("latcrypt slots", self.readers, *map(sha256, self.sections))
        require(header_mac(self.header, seed, binding, set()) == self.header["mac"], "MAC")
        return binding
