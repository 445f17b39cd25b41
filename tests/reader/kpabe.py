"""spec/kpabe.md and spec/kpabe-files.md."""

import math

import numpy as np

from .container import File, canonical, hash_fields, header_mac, require, sha256
from .lattice import Ring, split
from .policy import ACCEPT, REJECT, Diagram, layout
from .samplers import SIGMA, Array, Stream

SEED_BITS = 256


class PublicKey:
    """The public part of a key of any kind."""

    def __init__(self, key: File) -> None:
        params, public, schema = key.header["params"], key.sections["public"], key.sections["schema"]
        self.authority = hash_fields("latcrypt authority", "kpabe", canonical(params), public, layout(schema))
        require(self.authority.hex() == key.header["authority"], "authority")
        fingerprint = hash_fields("latcrypt fingerprint", self.authority, schema)
        require(fingerprint.hex() == key.header["fingerprint"], "fingerprint")

        self.ring = ring = Ring(params["n"], params["primes"], params["base_bits"])
        self.wire_width = 2 * SIGMA * SIGMA * math.sqrt(ring.n) * (math.sqrt(params["wires"] * ring.k) + 2.52)
        self.dropped = math.floor(math.log2(self.wire_width)) + 1
        self.seed = public[:32]
        a = ring.uniform(Stream(self.seed, "a"), [0])
        self.a = np.concatenate([np.ones_like(a), a, ring.unpack(public[32:])])
        self.beta = ring.uniform(Stream(self.seed, "beta"), [0])
        x = ring.transform(ring.reduce(np.eye(1, ring.n, ring.n // 8, dtype=np.int64)[0]))
        powers = [np.ones_like(x)]
        while len(powers) < 16:
            powers.append(powers[-1] * x % ring.p)
        self.omega_powers = np.array(powers)

    def indices(self, wire: int) -> range:
        return range(wire * self.ring.k, (wire + 1) * self.ring.k)

    def wire_row(self, wire: int) -> Array:
        return self.ring.uniform(Stream(self.seed, "B"), self.indices(wire))

    def at_omega(self, terms: Array, exponent: int) -> Array:
        """The sum over t of ω^(t · exponent) terms[t]."""
        return self.ring.dot(
            np.moveaxis(terms, 0, -3), self.omega_powers[np.arange(len(terms)) * exponent % 16]
        )


def check_master_key(master: File) -> None:
    key = PublicKey(master)
    ring, stream = key.ring, Stream(master.sections["secret"], "trapdoor")
    e, r = np.split(ring.transform(ring.noise(SIGMA, stream, range(2 * ring.k))), 2)
    require(np.array_equal((ring.gadget() - key.a[1] * r - e) % ring.p, key.a[2:]), "trapdoor")


def encapsulate(key: PublicKey, seed: bytes, wires: bytes) -> tuple[bytes, bytes]:
    """The head and the body of a whole ciphertext."""
    ring = key.ring
    coins = hash_fields("latcrypt coins", seed, "kpabe", key.authority, 0, wires)
    s = ring.uniform(Stream(coins, "s"), [0])
    c_a = key.a * s + ring.transform(ring.noise(2 * SIGMA, Stream(coins, "e A"), range(ring.k + 2)))
    c_1 = ring.coefficients(key.beta * s % ring.p) + ring.noise(SIGMA, Stream(coins, "e 1"), [0])
    head = ring.pack(c_a % ring.p) + ring.pack((c_1 + ring.encode(seed))[..., :SEED_BITS] % ring.p)
    body = []
    for wire, value in enumerate(wires):
        row = (key.omega_powers[value] * ring.gadget() + key.wire_row(wire)) % ring.p
        noise = ring.noise(key.wire_width, Stream(coins, "e wires"), key.indices(wire))
        body.append(ring.pack_rounded((ring.coefficients(row * s % ring.p) + noise) % ring.p, key.dropped))
    return head, b"".join(body)


def evaluate_node(key: PublicKey, wire: int, child_rows: Array) -> tuple[Array, Array]:
    """A node's row, and its matrices Ψ with the axes (t, column, digit)."""
    ring, wire_row = key.ring, key.wire_row(wire)
    terms = [key.at_omega(child_rows, -t) * ring.inverse(16) % ring.p for t in range(16)]
    h, matrices = terms[15], []
    for t in range(14, -1, -1):
        matrices.append(ring.transform(ring.reduce(ring.digits(ring.coefficients(-h % ring.p)))))
        h = (terms[t] + ring.dot(wire_row, matrices[-1])) % ring.p
    return h, np.array(matrices[::-1])


class Evaluator:
    """What a diagram does to ciphertexts with these wire values."""

    def __init__(self, key: PublicKey, diagram: Diagram, wires: bytes) -> None:
        self.key, self.wire_count = key, len(wires)
        path = diagram.path(wires)
        require(path[-1] == ACCEPT, "policy")
        rows = {ACCEPT: 0 * key.ring.gadget(), REJECT: -key.ring.gadget() % key.ring.p}
        self.factors: dict[int, Array] = {}
        for node_id, node in diagram.nodes.items():
            rows[node_id], matrices = evaluate_node(
                key, node.wire, np.array([rows[c] for c in node.children])
            )
            if node_id in path:
                self.factors[node.wire] = key.at_omega(matrices, wires[node.wire])
        self.row = rows[diagram.root]

    def apply(self, body: bytes) -> Array:
        """C_f, from the body of a whole ciphertext."""
        ring, packed = self.key.ring, split(body, len(body) // self.wire_count)
        c_f = np.zeros_like(self.row)
        for wire, factor in self.factors.items():
            c_f += ring.dot(ring.transform(ring.unpack_rounded(packed[wire], self.key.dropped)), factor)
        return c_f % ring.p


def recover_seed(ring: Ring, alpha: Array, head: bytes, c_f: Array) -> bytes:
    split_at = (ring.k + 2) * ring.packed_size(ring.n)
    c_a, c_1 = ring.unpack(head[:split_at]), ring.unpack(head[split_at:], SEED_BITS)[0]
    mask = ring.coefficients(ring.dot(np.concatenate([c_a, c_f]), alpha))
    return ring.decode((c_1 - mask[:, :SEED_BITS]) % ring.p)


def decapsulate(user_key: File, ciphertext: File) -> tuple[bytes, bytes]:
    key, header = PublicKey(user_key), ciphertext.header
    ring, head, body = key.ring, ciphertext.sections["head"], ciphertext.sections["body"]
    require(all(header[name] == user_key.header[name] for name in ("authority", "params")), "authority")
    wires = bytes(int(digit, 16) for digit in header["wires"])
    evaluator = Evaluator(key, Diagram(user_key.sections["diagram"]), wires)
    require(ring.pack(evaluator.row) == user_key.sections["row"], "the key's row")
    evaluated = header["kind"] == "evaluated-ciphertext"
    policy_id = hash_fields("latcrypt policy", user_key.sections["diagram"])
    require(not evaluated or header["policy_id"] == policy_id.hex(), "policy id")

    c_f = ring.unpack(body) if evaluated else evaluator.apply(body)
    seed = recover_seed(ring, ring.unpack(user_key.sections["secret"]), head, c_f)
    own_head, own_wires = encapsulate(key, seed, wires)
    own_body = ring.pack(evaluator.apply(own_wires)) if evaluated else own_wires
    require((own_head, own_body) == (head, body), "re-encryption")

    own_digest = hash_fields("latcrypt kpabe ciphertext", wires, sha256(head), sha256(own_wires))
    digest = bytes.fromhex(header["digest"]) if evaluated else own_digest
    rewritten = {"kind", "digest", "policy_id"} if evaluated else {"kind"}
    require(header_mac(header, seed, digest, rewritten) == header["mac"], "MAC")
    return seed, digest
