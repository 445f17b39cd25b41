"""spec/lattice.md: the ring, the gadget, rounding and packing.

An element is an array of residues with the axes (prime, slot or coefficient). Lists add axes in front.
"""

import itertools
import math
from collections.abc import Iterable

import numpy as np

from .container import require
from .samplers import Array, Stream, gaussian


def run_size(count: int, largest: int) -> int:
    return -(-count * largest.bit_length() // 32) * 4


def pack_run(fields: Array, largest: int) -> bytes:
    bits = (fields.astype(np.int64)[:, None] >> np.arange(largest.bit_length())) & 1
    return bytes(np.packbits(bits, bitorder="little")).ljust(run_size(len(fields), largest), b"\0")


def unpack_run(data: bytes, count: int, largest: int) -> Array:
    width = largest.bit_length()
    bits = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")
    fields = bits[: count * width].reshape(count, width) @ (1 << np.arange(width))
    require(fields.max() <= largest and not bits[count * width :].any(), "packing")
    return fields


def split(data: bytes, size: int) -> list[bytes]:
    require(len(data) % size == 0, "section size")
    return [data[start : start + size] for start in range(0, len(data), size)]


def root_powers(n: int, p: int) -> list[int]:
    """ψ^rev(i) for each i."""
    non_square = next(g for g in itertools.count(2) if pow(g, (p - 1) // 2, p) != 1)
    psi = pow(non_square, (p - 1) // (2 * n), p)
    return [pow(psi, int(f"{i:0{n.bit_length() - 1}b}"[::-1], 2), p) for i in range(n)]


class Ring:
    def __init__(self, n: int, primes: list[int], base_bits: int) -> None:
        self.n, self.primes, self.base = n, primes, 1 << base_bits
        self.q = math.prod(primes)
        self.p = np.array(primes)[:, None]
        self.places = [-(-p.bit_length() // base_bits) for p in primes]
        self.k = sum(self.places)
        roots = [root_powers(n, p) for p in primes]
        self.roots = np.array(roots)
        self.inverse_roots = np.array([[pow(r, -1, p) for r in roots[j]] for j, p in enumerate(primes)])

    def inverse(self, value: int) -> Array:
        return np.array([[pow(value, -1, p)] for p in self.primes])

    def reduce(self, integers: Array) -> Array:
        return (integers[..., None, :] % self.p).astype(np.int64)

    def lift(self, a: Array) -> Array:
        """The coefficients in [0, q), as Python integers."""
        basis = np.array([self.q // p * pow(self.q // p, -1, p) for p in self.primes], object)
        return (a.astype(object) * basis[:, None]).sum(axis=-2) % self.q

    def transform(self, a: Array) -> Array:
        for groups in (1 << level for level in range(self.n.bit_length() - 1)):
            low, high = np.moveaxis(a.reshape(*a.shape[:-1], groups, 2, -1), -2, 0)
            twisted = high * self.roots[:, groups : 2 * groups, None]
            a = np.stack([low + twisted, low - twisted], axis=-2).reshape(a.shape) % self.p
        return a

    def coefficients(self, a: Array) -> Array:
        for groups in (self.n >> level for level in range(1, self.n.bit_length())):
            low, high = np.moveaxis(a.reshape(*a.shape[:-1], groups, 2, -1), -2, 0)
            twisted = (low - high) * self.inverse_roots[:, groups : 2 * groups, None]
            a = np.stack([low + high, twisted], axis=-2).reshape(a.shape) % self.p
        return a * self.inverse(self.n) % self.p

    def dot(self, a: Array, b: Array) -> Array:
        """The sum of the products along the last list axis, in transform form."""
        return (a * b % self.p).sum(axis=-3) % self.p

    def uniform(self, stream: Stream, indices: Iterable[int]) -> Array:
        words = [[stream.words(i, j, self.n) for j in range(len(self.primes))] for i in indices]
        return ((np.array(words).astype(object) * self.p) >> 64).astype(np.int64)

    def noise(self, width: float, stream: Stream, indices: Iterable[int]) -> Array:
        """In coefficient form."""
        return self.reduce(np.array([gaussian(width, stream, i, self.n) for i in indices]))

    def gadget(self) -> Array:
        """G in transform form, where a constant has the same value in every slot."""
        entries = [(j, self.base**place) for j, places in enumerate(self.places) for place in range(places)]
        g = np.zeros((self.k, len(self.primes), self.n), np.int64)
        for index, (j, value) in enumerate(entries):
            g[index, j] = value
        return g

    def digits(self, a: Array) -> Array:
        """G^-1 of coefficients, as integers: k digits take the place of the primes."""
        digits = []
        for v, p, places in zip(np.moveaxis(a, -2, 0), self.primes, self.places, strict=True):
            negative = v > (p - 1) // 2
            sign, m = np.where(negative, -1, 1), np.where(negative, p - v, v)
            for _ in range(places - 1):
                d = (m + self.base // 2) % self.base - self.base // 2
                digits.append(sign * d)
                m = (m - d) // self.base
            digits.append(sign * m)
        return np.stack(digits, axis=-2)

    def round(self, a: Array, modulus: int) -> Array:
        return (2 * modulus * self.lift(a) + self.q) // (2 * self.q) % modulus

    def encode(self, message: bytes) -> Array:
        bits = np.unpackbits(np.frombuffer(message, np.uint8), count=self.n, bitorder="little")
        return self.reduce(bits.astype(object) * (self.q // 2))

    def decode(self, a: Array) -> bytes:
        return bytes(np.packbits(self.round(a, 2).astype(np.uint8), bitorder="little"))

    def pack(self, elements: Array) -> bytes:
        runs = elements.reshape(-1, elements.shape[-1])
        return b"".join(pack_run(run, p - 1) for run, p in zip(runs, itertools.cycle(self.primes)))

    def packed_size(self, count: int) -> int:
        return sum(run_size(count, p - 1) for p in self.primes)

    def unpack(self, data: bytes, count: int | None = None) -> Array:
        """A list of elements, or of the first `count` coefficients of each."""
        count = count or self.n
        ends = list(itertools.accumulate(run_size(count, p - 1) for p in self.primes))
        runs = list(zip([0, *ends], ends, self.primes, strict=False))
        elements = split(data, ends[-1])
        return np.array(
            [[unpack_run(e[start:end], count, p - 1) for start, end, p in runs] for e in elements]
        )

    def largest_rounded(self, dropped: int) -> int:
        return (self.q - 1 + (1 << (dropped - 1))) >> dropped

    def pack_rounded(self, elements: Array, dropped: int) -> bytes:
        fields = (self.lift(elements) + (1 << (dropped - 1))) >> dropped
        return b"".join(pack_run(run, self.largest_rounded(dropped)) for run in fields)

    def unpack_rounded(self, data: bytes, dropped: int) -> Array:
        largest = self.largest_rounded(dropped)
        runs = split(data, run_size(self.n, largest))
        return self.reduce(np.array([unpack_run(run, self.n, largest) for run in runs]) << dropped)
