"""The known answers, taken from the specification's own text."""

import re
import unittest
from pathlib import Path

from .container import File, derive_key, header_mac, unseal_payload
from .lattice import Ring
from .policy import ACCEPT, REJECT, Diagram, layout
from .samplers import SIGMA, Array, Stream, binomial, gaussian

FORMATS = Path(__file__).parents[2] / "formats"


def known_answers(page: str) -> str:
    return (FORMATS / page).read_text("utf-8").partition("Known answer")[2]


def shown(values: Array) -> str:
    return " ".join(map(str, values.ravel()))


class KnownAnswers(unittest.TestCase):
    def test_payload(self) -> None:
        answers = dict(re.findall(r"\| (.+) \| `(\w+)` \|", known_answers("SPEC.md")))
        seed, binding = bytes(32), b"\x01" * 32
        self.assertEqual(derive_key(seed, binding, b"latcrypt payload key").hex(), answers["payload key"])
        self.assertEqual(header_mac({"a": 1}, seed, binding, set()), answers['MAC of `{"a":1}`'])
        file = File({"compression": "none"}, {}, bytes.fromhex(answers["payload of `abc`"]))
        self.assertEqual(unseal_payload(file, seed, binding), b"abc")

    def test_lattice(self) -> None:
        ring, stream = Ring(8, [7681, 12289], 5), Stream(bytes(32), "test")
        slots = ring.uniform(stream, [1])
        a = ring.coefficients(slots)
        self.assertEqual(shown(ring.transform(a)), shown(slots))
        computed = {
            "stream key": stream.key.hex(),
            "uniform, slots modulo each prime": shown(slots),
            "its centred coefficients": shown((ring.lift(a) + ring.q // 2) % ring.q - ring.q // 2),
            "digits of the first, base 32": shown(ring.digits(a)[..., 0]),
            "rounded modulo 1000": shown(ring.round(a, 1000)),
            "coefficients, packed": ring.pack(a).hex(),
            "rounded by 10 bits": ring.pack_rounded(a, 10).hex(),
            "binomial": shown(binomial(stream, 1, 8)),
            "gaussian(3.19)": shown(gaussian(SIGMA, stream, 1, 8)),
            "gaussian(2^20)": shown(gaussian(2**20, stream, 1, 8)),
            "gaussian(2^33)": shown(gaussian(2**33, stream, 1, 8)),
        }
        self.assertEqual(computed, dict(re.findall(r"(.+): (.+)", known_answers("spec/lattice.md"))))

    def test_policy(self) -> None:
        _, schema, table, diagram_hex, *_ = known_answers("spec/policy.md").split("```")
        self.assertEqual(layout(schema.encode()), bytes.fromhex("".join(re.findall(r"\| `(0. .+?)`", table))))
        diagram = Diagram(bytes.fromhex(diagram_hex))
        self.assertEqual(diagram.path(bytes([8, 2, 9, 3, 6]))[-1], ACCEPT)
        self.assertEqual(diagram.path(bytes([8, 1, 9, 3, 6]))[-1], REJECT)
