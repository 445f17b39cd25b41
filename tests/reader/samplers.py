"""spec/lattice.md: streams and noise."""

import math
from typing import Any, TypeAlias

import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms
from numpy.typing import NDArray

from .container import hash_fields

Array: TypeAlias = NDArray[Any]

SIGMA = 3.19


def constants(text: str) -> Array:
    return np.array([[int(word, 16)] for word in text.split()], np.uint64)


STEP = constants("b17217f7d1cf8 67cc8fb2fe613 391fef8f35344 1e27076e2af2e f85186008b15 7e0a6c39e0cc")
LOG = constants("800000000000 1fffffffffa aaaaaab07 3ffffdc7 199a01f aa0e4 5056")
ROOT = constants("639891ca bd2620f8 c75bb068 4e07ce8e")
COS = constants("10000000000000 4ef4f326f9163 40f07c206c1e 155d3c7dbfd 3c3e9f6c0 69b2707 7cf6f")
SIN = constants("c90fdaa22168c 14abbce625be4 a335e33bac4 265a599c5d 541e0bf7 78c01c 78fd")


class Stream:
    def __init__(self, seed: bytes, label: str | None = None) -> None:
        """Without a label, the seed is the stream's key."""
        self.key = seed if label is None else hash_fields("latcrypt stream", seed, label)

    def words(self, index: int, part: int, count: int, size: int = 8) -> Array:
        # The library takes the block counter and the nonce as one string.
        start = bytes(4) + index.to_bytes(8, "little") + part.to_bytes(4, "little")
        cipher = Cipher(algorithms.ChaCha20(self.key, start), mode=None).encryptor()
        return np.frombuffer(cipher.update(bytes(count * size)), f"<u{size}")


def binomial(stream: Stream, index: int, n: int) -> Array:
    triples = stream.words(index, 0, 3 * n // 2, size=4).reshape(-1, 3).tolist()
    halves = [half for a, b, c in triples for half in ((a, c), (b, c >> 16))]
    return np.array([word.bit_count() + (extra & 0x3FF).bit_count() - 21 for word, extra in halves])


def bit_length(a: Array) -> Array:
    return np.array([word.bit_length() for word in a.tolist()], np.uint64)


def high_product(a: Array, b: Array) -> Array:
    """The specification's M."""
    a_high, a_low, b_high, b_low = a >> 32, a & 0xFFFFFFFF, b >> 32, b & 0xFFFFFFFF
    return a_high * b_high + ((a_high * b_low) >> 32) + ((a_low * b_high) >> 32)


def exponential(u: Array) -> Array:
    e = bit_length(~u & (u - 1)) * STEP[0]
    m = 2**62 + (u >> 2)
    for j in range(1, 6):
        fits = m + (m >> j) < 2**63
        m, e = np.where(fits, m + (m >> j), m), np.where(fits, e + STEP[j], e)
    x = (2**63 - 1 - m) << 6
    a = LOG[6]
    for term in LOG[5::-1]:
        a = term + high_product(a, x)
    return (e + high_product(a, x)) | 1


def radius(e: Array, scale: int) -> Array:
    s = (64 - bit_length(e)) // 2
    x = e << (2 * s)
    top = x >> 32
    y = ROOT[3]
    for term in ROOT[2::-1]:
        y = term - ((top * y) >> 32)
    for _ in range(2):
        y = (y * (3 * 2**29 - ((((top * y) >> 32) * y) >> 29))) >> 30
    g = ((top * y) >> 30) - 12
    r = (g << 32) + (((((x >> 2) - g * g) >> 8) * y) >> 21)
    return high_product(r, np.array([scale << 32], np.uint64)) >> s


def alternating_series(terms: Array, t: Array) -> Array:
    total = terms[-1]
    for term in terms[-2::-1]:
        total = term - high_product(total, t)
    return total


def box_muller(words: Array, scale: int) -> Array:
    r, v = radius(exponential(words[0::2]), scale), words[1::2]
    x = v << 3
    t = high_product(x, x)
    angle = np.array([alternating_series(COS, t), high_product(alternating_series(SIN, t), x)])
    pair = ((high_product(r, angle << 11) + 2**34) >> 35).astype(np.int64)
    pair = np.where(v >> 63, pair[::-1], pair)
    return np.where([(v >> 62) & 1, (v >> 61) & 1], -pair, pair).T.ravel()


def gaussian(width: float, stream: Stream, index: int, n: int) -> Array:
    """For widths below 2^59, whose samples fit 64 bits."""
    levels, shift, base = 1, 0, width
    while base > 2**20:
        levels += 1
        shift = math.floor(math.log2(width / 2.25)) // levels
        base = width / 2 ** (shift * (levels - 1))
    scale = math.ceil(base * (2048 * math.sqrt(2)))
    parts = [box_muller(stream.words(index, level, n), scale) << (level * shift) for level in range(levels)]
    return np.sum(parts, axis=0)
