"""spec/compact.md and spec/compact-files.md: the authority, encryption and decryption of kpabe-compact."""

import io

import numpy as np
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms

from .compact_graph import TAGS, TEXT, Wire, find_path, graph, read_list, read_string
from .container import File, hash_fields, header_mac, require, sha256
from .lattice import Ring, pack_run, run_size, split, unpack_run
from .samplers import SIGMA, Array, Stream, binomial, gaussian

N, SEED_BITS = 2048, 256

# p, Q, d_a, d_w, the wide bits and the narrow bits of each set.
SETS = {
    64: (858898433, 40961, 4, 14, 31, 21),
    256: (1073692673, 65537, 3, 13, 31, 22),
    1088: (1041166337, 270337, 0, 11, 33, 24),
}


def exactly_uniform(ring: Ring, stream: Stream, index: int) -> Array:
    products = stream.words(index, 0, N).astype(object) * ring.q
    part = 0
    while (rejected := products % 2**64 < 2**64 % ring.q).any():
        part += 1
        products = np.where(rejected, stream.words(index, part, N).astype(object) * ring.q, products)
    x = (products >> 64).astype(np.int64)
    return np.array([x // ring.primes[1], x % ring.primes[1]])


class Authority:
    def __init__(self, path: int, public: bytes) -> None:
        p, big_q, self.d_a, self.d_w, self.wide_bits, self.narrow_bits = SETS[path]
        self.path, self.ring = path, Ring(N, [p, big_q], 30)
        self.id = hash_fields("latcrypt compact authority", path, public)
        self.a, self.u = (exactly_uniform(self.ring, Stream(public[:32], "a and u"), i) for i in (0, 1))
        self.a_prime = self.ring.unpack(public[32:])[0]

    def element(self, wire: Wire) -> Array:
        key = hash_fields("latcrypt compact wire", self.id, wire.encoding())
        return exactly_uniform(self.ring, Stream(key), 0)

    def pack(self, coefficients: Array, dropped: int) -> bytes:
        if dropped:
            return self.ring.pack_rounded(coefficients[None], dropped)
        return pack_run(self.ring.lift(coefficients), self.ring.q - 1)

    def read(self, source: io.BytesIO, dropped: int, count: int = N) -> Array:
        largest = self.ring.largest_rounded(dropped) if dropped else self.ring.q - 1
        fields = unpack_run(source.read(run_size(count, largest)), count, largest)
        return self.ring.reduce(fields << dropped)


def authority_of(key: File) -> Authority:
    authority = Authority(key.header["params"]["path"], key.sections["public"])
    require(authority.id.hex() == key.header["authority"], "authority")
    fingerprint = hash_fields(
        "latcrypt fingerprint", authority.id, key.sections["schema"], key.sections["revoked"]
    )
    require(fingerprint.hex() == key.header["fingerprint"], "fingerprint")
    return authority


def trapdoor(ring: Ring, secret: bytes, a: Array) -> tuple[Array, Array]:
    """r, and the a′ that it gives."""
    e, r = ring.transform(ring.noise(SIGMA, Stream(secret, "trapdoor"), [0, 1]))
    return r, (ring.primes[0] - a * r - e) % ring.p


def encrypt(key: Authority, seed: bytes, wires: list[Wire], sent: list[int]) -> tuple[bytes, bytes]:
    """The head, and the wires at the positions `sent`."""
    ring = key.ring
    coins = Stream(hash_fields("latcrypt compact coins", seed, key.id, b"".join(w.encoding() for w in wires)))
    s = ring.transform(ring.noise(SIGMA, coins, [0]))[0]

    def sample(element: Array, error: Array) -> Array:
        return (ring.coefficients(element * s % ring.p) + ring.reduce(error)) % ring.p

    c_u = (sample(key.u, binomial(coins, 3, N)) + ring.encode(seed)) % ring.p
    head = (
        key.pack(sample(key.a, gaussian(SIGMA, coins, 1, N)), key.d_a)
        + key.pack(sample(key.a_prime, binomial(coins, 2, N)), key.d_w)
        + key.pack(c_u[:, :SEED_BITS], 0)
    )
    body = (key.pack(sample(key.element(wires[i]), binomial(coins, 4 + i, N)), key.d_w) for i in sent)
    return head, b"".join(body)


def edge_polynomials(key: Authority, secret: bytes, edge: int) -> Array:
    """y_a, y_a′ and y_w, in transform form."""
    widths = (key.wide_bits, key.narrow_bits, key.narrow_bits)
    source = io.BytesIO(secret)
    source.seek(edge * sum(widths) * N // 8)
    runs = [unpack_run(source.read(bits * N // 8), N, 2**bits - 1) - 2 ** (bits - 1) for bits in widths]
    return key.ring.transform(key.ring.reduce(np.array(runs)))


def recover_seed(key: Authority, secret_key: File, head: bytes, held: dict[Wire, bytes]) -> bytes:
    ring, source, secret = key.ring, io.BytesIO(head), secret_key.sections["secret"]
    c_a, c_a_prime = ring.transform(key.read(source, key.d_a)), ring.transform(key.read(source, key.d_w))
    c_u = key.read(source, 0, SEED_BITS)
    if secret_key.header["kind"] == "master-key":
        r, a_prime = trapdoor(ring, secret, key.a)
        require(np.array_equal(a_prime, key.a_prime), "trapdoor")
        big_q = ring.primes[1]
        rounded = ring.round(ring.coefficients((c_a_prime + r * c_a) % ring.p), big_q)
        mask = key.u * ring.transform(ring.reduce((rounded + big_q // 2) % big_q - big_q // 2))
    else:
        edges = graph(secret_key.sections["program"], secret_key.header["serial"])
        require(len(secret) * 8 == len(edges) * N * (key.wide_bits + 2 * key.narrow_bits), "the key's size")
        mask = np.zeros_like(c_a)
        for edge in find_path(edges, held.keys()):
            c_w = ring.transform(key.read(io.BytesIO(held[edges[edge].wire]), key.d_w))
            mask += ring.dot(edge_polynomials(key, secret, edge), np.array([c_a, c_a_prime, c_w]))
    return ring.decode((c_u - ring.coefficients(mask % ring.p)[:, :SEED_BITS]) % ring.p)


def read_texts(authority: bytes, seed: bytes, ciphertext: File) -> list[str]:
    text_key = hash_fields("latcrypt compact texts", seed, authority, ciphertext.sections["list"])
    cipher = Cipher(algorithms.ChaCha20(text_key, bytes(16)), mode=None).decryptor()
    source, texts = io.BytesIO(cipher.update(ciphertext.sections["texts"])), []
    for wire in read_list(ciphertext.sections["list"]):
        if wire.kind in (TEXT, TAGS):
            text = read_string(source)
            # bytes.lower() changes only ASCII letters, which is the specification's folding.
            require(
                hash_fields("latcrypt compact text", authority, wire.slot, text.lower()) == wire.value, "text"
            )
            texts.append(text.decode())
    require(not source.read(), "text")
    return texts


def decapsulate(secret_key: File, ciphertext: File) -> tuple[bytes, bytes]:
    key, header, sections = authority_of(secret_key), ciphertext.header, ciphertext.sections
    require(all(header[name] == secret_key.header[name] for name in ("authority", "params")), "authority")
    wires = read_list(sections["list"])
    sent = list(range(len(wires)))
    if header["kind"] == "evaluated-ciphertext":
        bitmap = int.from_bytes(sections["sent"], "little")
        require(len(sections["sent"]) == -(-len(wires) // 8) and not bitmap >> len(wires), "bitmap")
        sent = [i for i in sent if bitmap >> i & 1]
    elements = split(sections["wires"], run_size(N, key.ring.largest_rounded(key.d_w)))
    require(len(elements) == len(sent), "section size")

    held = {wires[i]: element for i, element in zip(sent, elements, strict=True)}
    seed = recover_seed(key, secret_key, sections["head"], held)
    require(encrypt(key, seed, wires, sent) == (sections["head"], sections["wires"]), "re-encryption")
    binding = hash_fields("latcrypt compact binding", sha256(sections["list"]), sha256(sections["texts"]))
    require(header_mac(header, seed, binding, {"kind"}) == header["mac"], "MAC")
    read_texts(key.id, seed, ciphertext)
    return seed, binding
