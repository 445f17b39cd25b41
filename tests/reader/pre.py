"""spec/pre.md: encrypted files."""

import itertools
import math

import numpy as np

from .container import File, canonical, hash_fields, header_mac, require
from .lattice import Ring
from .samplers import SIGMA, Array, Stream, binomial

SEED_BITS = 256


def derive_secret(ring: Ring, key: File) -> Array:
    """s in transform form, once the seed is seen to give the key's public section."""
    seed, width = key.sections["secret"], math.sqrt(SIGMA * SIGMA - 1 / 12)
    public_seed = hash_fields("latcrypt pre public seed", seed)
    a = ring.uniform(Stream(public_seed, "a"), [0])
    s, e = (ring.transform(ring.noise(width, Stream(seed, label), [0])) for label in ("s", "e"))
    require(public_seed + ring.pack((e - a * s) % ring.p) == key.sections["public"], "secret key")
    return s


def bv_phase(ring: Ring, s: Array, ciphertext: File) -> Array:
    c_0 = ring.unpack(ciphertext.sections["c0"], SEED_BITS)
    c_1 = ring.transform(ring.unpack(ciphertext.sections["c1"]))
    return (c_0 + ring.coefficients(s * c_1 % ring.p)[..., :SEED_BITS])[0] % ring.p


def gsw_phase(ring: Ring, s: Array, ciphertext: File) -> Array:
    phases = (ring.unpack(ciphertext.sections["c0"]) + s * ring.unpack(ciphertext.sections["c1"])) % ring.p
    lowest_places = list(itertools.accumulate(ring.places[:-1], initial=0))
    phase = ring.coefficients(phases[0::2][lowest_places].sum(axis=0) % ring.p)
    return phase[:, :SEED_BITS] * (ring.q // 2 % ring.p) % ring.p


def encapsulate(ring: Ring, key: File, seed: bytes) -> dict[str, bytes]:
    """The sections of a marked file before any hop."""
    public, is_gsw = key.sections["public"], key.header["scheme"] == "pre-gsw"
    a, b = ring.uniform(Stream(public[:32], "a"), [0]), ring.unpack(public[32:])
    coins = hash_fields("latcrypt pre coins", seed, bytes.fromhex(key.header["fingerprint"]))
    rows = range(2 * ring.k if is_gsw else 1)
    v, e_0, e_1 = (
        ring.transform(ring.reduce(np.array([binomial(Stream(coins, label), j, ring.n) for j in rows])))
        for label in ("v", "e 0", "e 1")
    )
    c_0, c_1 = (b * v + e_0) % ring.p, (a * v + e_1) % ring.p
    if is_gsw:
        bits = np.unpackbits(np.frombuffer(seed, np.uint8), count=ring.n, bitorder="little")
        message = ring.transform(ring.reduce(bits)) * ring.gadget()
        c_0, c_1 = 2 * c_0, 2 * c_1
        c_0[0::2] += message
        c_1[1::2] += message
    else:
        c_0, c_1 = (ring.coefficients(c_0) + ring.encode(seed))[..., :SEED_BITS], ring.coefficients(c_1)
    return {"c0": ring.pack(c_0 % ring.p), "c1": ring.pack(c_1 % ring.p)}


def decapsulate(key: File, ciphertext: File) -> tuple[bytes, bytes]:
    scheme, params, header = key.header["scheme"], key.header["params"], ciphertext.header
    fingerprint = hash_fields("latcrypt pre fingerprint", scheme, canonical(params), key.sections["public"])
    require(fingerprint.hex() == key.header["fingerprint"] == header["fingerprint"], "fingerprint")
    ring = Ring(params["n"], params["primes"], params["base_bits"])
    phase = gsw_phase if scheme == "pre-gsw" else bv_phase
    seed = ring.decode(phase(ring, derive_secret(ring, key), ciphertext))
    if header.get("derived_coins") and header["hops"] == 0:
        require(encapsulate(ring, key, seed) == ciphertext.sections, "re-encryption")
    binding = hash_fields("latcrypt pre binding", scheme, canonical(params))
    require(header_mac(header, seed, binding, {"fingerprint", "hops"}) == header["mac"], "MAC")
    return seed, binding
