"""spec/ibe-cpabe.md: ciphertext-policy encryption."""

import numpy as np

from .container import File, require
from .lattice import split
from .policy import record_bits
from .samplers import Stream
from .slots import Slots

FREE = 2


def uniform_indices(clause: bytes, k: int) -> list[int]:
    """The elements of the stream "B" that follow A in a clause's row."""
    blocks = [2 * i + v for i, required in enumerate(clause) for v in (0, 1) if required in (v, FREE)]
    return [block * k + j for block in blocks for j in range(k)]


def admits(clause: bytes, bits: bytes) -> bool:
    return all(required in (bit, FREE) for required, bit in zip(clause, bits, strict=True))


def decapsulate(user_key: File, ciphertext: File) -> tuple[bytes, bytes]:
    slots = Slots(user_key, ciphertext, "clauses")
    key, ring = slots.key, slots.key.ring
    bits = record_bits(key.schema, user_key.sections["attributes"])
    clauses = split(slots.readers, user_key.header["params"]["bits"])
    admitting = [i for i, clause in enumerate(clauses) if admits(clause, bits)]
    require(admitting, "policy")
    index = admitting[0]

    indices = uniform_indices(clauses[index], ring.k)
    row = np.concatenate([key.a, ring.uniform(Stream(key.seed, "B"), indices)])
    places = [*range(len(key.a)), *(len(key.a) + indices.index(i) for i in uniform_indices(bits, ring.k))]
    u, y = ring.uniform(Stream(key.seed, "beta"), [0]), ring.unpack(user_key.sections["secret"])
    require(np.array_equal(ring.dot(row[places], y), u[0]), "preimage")

    slot = slots.find([len(key.a) + len(uniform_indices(clause, ring.k)) for clause in clauses], index)
    seed = slots.recover_seed(slot, y, places)
    require(slots.encapsulate(seed, index, clauses[index], row, u) == slot, "re-encryption")
    return seed, slots.checked_binding(seed)
