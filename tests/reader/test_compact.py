"""The reader gives the known answers of kpabe-compact, opens its files, and refuses changed ones."""

import re
import unittest

from . import decrypt
from .compact import Authority, authority_of, decapsulate, encrypt, exactly_uniform, read_texts, trapdoor
from .compact_graph import read_list
from .container import Refused, sha256
from .samplers import Stream
from .test_files import FROZEN_TEXT, TWO_CHUNKS, flip_bit, frozen, with_section, written
from .test_known_answers import known_answers


class CompactKnownAnswers(unittest.TestCase):
    def test_each_set(self) -> None:
        listed, *sets = re.split(r"^set ", known_answers("spec/compact.md"), flags=re.M)
        wires = read_list(bytes.fromhex("".join(re.findall(r"^  (\w+)$", listed, re.M))))
        self.assertEqual(len(sets), 3)
        for text in sets:
            path, answers = int(text.split()[0]), dict(re.findall(r"  (.+): (.+)", text))
            ring, seed = (
                authority_of(frozen(f"compact/{path}-user.key")).ring,
                bytes.fromhex(answers["public seed"]),
            )
            a = exactly_uniform(ring, Stream(seed, "a and u"), 0)
            key = Authority(
                path, seed + ring.pack(trapdoor(ring, bytes.fromhex(answers["master secret"]), a)[1])
            )
            head, body = encrypt(key, b"\x01" * 32, wires, list(range(len(wires))))
            self.assertEqual(key.id.hex(), answers["authority"])
            self.assertEqual(sha256(head).hex(), answers["SHA-256 of the head"])
            self.assertEqual(sha256(body).hex(), answers["SHA-256 of the wires"])


class CompactFiles(unittest.TestCase):
    key = frozen("compact/64-user.key")
    whole = frozen("compact/64.lc")

    def test_each_set(self) -> None:
        for path in (64, 256, 1088):
            key, file = frozen(f"compact/{path}-user.key"), frozen(f"compact/{path}-evaluated.lc")
            self.assertEqual(decrypt(key, file), FROZEN_TEXT)

    def test_master_key_and_texts(self) -> None:
        seed, _ = decapsulate(frozen("compact/64-master.key"), self.whole)
        self.assertEqual(read_texts(authority_of(self.key).id, seed, self.whole), ["Apollo", "draft"])

    def test_fresh(self) -> None:
        file = written(
            "encrypt", "-p", "compact/64.pub", "-A", "labels=q3;Public", "--compress", text=TWO_CHUNKS
        )
        self.assertEqual(decrypt(self.key, file), TWO_CHUNKS)

    def test_policy_that_does_not_hold(self) -> None:
        with self.assertRaisesRegex(Refused, "policy"):
            decrypt(self.key, written("encrypt", "-p", "compact/64.pub", "-A", "project=apollo"))

    def test_changed_sections(self) -> None:
        for name, check in (("head", "re-encryption"), ("wires", "re-encryption"), ("texts", "MAC")):
            with self.assertRaisesRegex(Refused, check):
                decrypt(self.key, with_section(self.whole, name, flip_bit(self.whole.sections[name], 0)))
