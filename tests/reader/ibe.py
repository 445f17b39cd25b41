"""spec/ibe-cpabe.md: identity-based encryption."""

import numpy as np

from .container import File, hash_fields, require
from .samplers import Stream
from .slots import Slots


def decapsulate(user_key: File, ciphertext: File) -> tuple[bytes, bytes]:
    slots, identity = Slots(user_key, ciphertext, "identities"), user_key.sections["identity"]
    key, ring = slots.key, slots.key.ring
    *identities, rest = slots.readers.split(b"\n")
    require(not rest and identity in identities, "identity")
    index = identities.index(identity)

    u = ring.uniform(Stream(hash_fields("latcrypt ibe identity", key.authority, identity), "u"), [0])
    y = ring.unpack(user_key.sections["secret"])
    require(np.array_equal(ring.dot(key.a, y), u[0]), "preimage")

    slot = slots.find([len(key.a)] * len(identities), index)
    seed = slots.recover_seed(slot, y, list(range(len(key.a))))
    require(slots.encapsulate(seed, index, identity, key.a, u) == slot, "re-encryption")
    return seed, slots.checked_binding(seed)
