"""The reader derives inner-product keys and decrypts rows, and refuses blocks once changed."""

import unittest
from dataclasses import replace

from . import ipfe
from .container import Refused
from .test_files import flip_bit, frozen, with_section, written


class InnerProducts(unittest.TestCase):
    key = frozen("ipfe/vectors.key")
    rows = frozen("ipfe/rows.lc")

    def test_keys_follow_from_the_master_seed(self) -> None:
        master = frozen("ipfe/master.key")
        for name in ("lab.pub", "rbf.key"):
            ipfe.check_issued_by(master, frozen(f"ipfe/{name}"))
        with self.assertRaisesRegex(Refused, "master key"):
            ipfe.check_issued_by(with_section(master, "secret", bytes(32)), self.key)

    def test_vectors(self) -> None:
        self.assertEqual(ipfe.products(self.key, self.rows), [[1, -0.5], [-7, 2.5]])
        self.assertEqual(ipfe.products(frozen("ipfe/half.key"), frozen("ipfe/half.lc")), [[-0.5], [0.5]])

    def test_models(self) -> None:
        self.assertEqual(ipfe.products(frozen("ipfe/linear.key"), self.rows), [[1.5], [-5.5]])
        products = ipfe.products(frozen("ipfe/polynomial.key"), frozen("ipfe/wide.lc"))
        self.assertEqual(products, [[2.25, -1.5, -1], [-2, 1.5, 0], [-0.5, 0, 2]])

    def test_norm_counts_an_unseen_feature(self) -> None:
        self.assertEqual(ipfe.norms(frozen("ipfe/rbf.key"), self.rows), [0.5**2, 2.5**2 + 2**2 + 0.5**2])

    def test_two_fresh_blocks(self) -> None:
        rows = [(i % 7 - 3, i % 5 - 2) for i in range(4096 + 3)]
        file = written("encrypt", "-p", "ipfe/lab.pub", text=b"".join(b"%d,%d\n" % row for row in rows))
        self.assertEqual(ipfe.products(self.key, file), [[2 * a + b, -a] for a, b in rows])

    def test_changed_blocks(self) -> None:
        payload = self.rows.payload
        for changed, check in (
            (replace(self.rows, payload=flip_bit(payload, 4)), "block checksum"),
            (replace(self.rows, payload=payload[:-36]), "block checksum"),
            (replace(self.rows, header=self.rows.header | {"columns": 3}), "block checksum"),
            (replace(self.rows, payload=payload + b"\0"), "after the last block"),
            (frozen("ipfe/blocks.lc"), "authority"),
        ):
            with self.assertRaisesRegex(Refused, check):
                ipfe.products(self.key, changed)
