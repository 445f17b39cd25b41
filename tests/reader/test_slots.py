"""The reader opens identity-based and ciphertext-policy files, and refuses them once changed."""

import unittest

from . import decrypt
from .container import Refused
from .test_files import FROZEN_TEXT, flip_bit, frozen, with_section, written


class Identities(unittest.TestCase):
    key = frozen("ibe/user.key")
    memo = frozen("ibe/memo.lc")

    def test_frozen(self) -> None:
        self.assertEqual(decrypt(self.key, self.memo), FROZEN_TEXT)

    def test_identity_beyond_ascii(self) -> None:
        key = written("keygen", "-k", "ibe/master.key", "--id", "zoë.É@example.org")
        self.assertEqual(decrypt(key, frozen("ibe/unicode.lc")), FROZEN_TEXT)

    def test_several_slots_in_a_section(self) -> None:
        names = [f"--id=a{i:03}" for i in range(256)]
        names.insert(255, "--id=ana@example.org")
        file = written("encrypt", "-p", "ibe/org.pub", *names, text=b"new")
        self.assertEqual(len(file.sections), 1 + 129)
        self.assertEqual(decrypt(self.key, file), b"new")

    def test_other_identity(self) -> None:
        with self.assertRaisesRegex(Refused, "identity"):
            decrypt(self.key, frozen("ibe/unicode.lc"))
        other = frozen("ibe/unicode.lc").sections["identities"].rstrip(b"\n")
        with self.assertRaisesRegex(Refused, "preimage"):
            decrypt(with_section(self.key, "identity", other), frozen("ibe/unicode.lc"))

    def test_changed_slot(self) -> None:
        own = self.memo.sections["identities"].split().index(self.key.sections["identity"])
        for name, check in ((f"slots-{own}", "re-encryption"), (f"slots-{1 - own}", "MAC")):
            with self.assertRaisesRegex(Refused, check):
                decrypt(self.key, with_section(self.memo, name, flip_bit(self.memo.sections[name], 0)))


class Clauses(unittest.TestCase):
    memo = frozen("cpabe/memo.lc")

    def test_each_clause(self) -> None:
        for key in (frozen("cpabe/user.key"), written("keygen", "-k", "cpabe/master.key", "-A", "level=0")):
            self.assertEqual(decrypt(key, self.memo), FROZEN_TEXT)

    def test_padded_and_extended_schema(self) -> None:
        file = written("encrypt", "-p", "cpabe/extended.pub", "--policy", "team = legal", text=b"new")
        self.assertEqual(decrypt(frozen("cpabe/padded-user.key"), file), b"new")

    def test_other_attributes(self) -> None:
        key = written("keygen", "-k", "cpabe/master.key", "-A", "level=1")
        with self.assertRaisesRegex(Refused, "policy"):
            decrypt(key, self.memo)
        claimed = frozen("cpabe/user.key").sections["attributes"]
        with self.assertRaisesRegex(Refused, "preimage"):
            decrypt(with_section(key, "attributes", claimed), self.memo)

    def test_changed_slots(self) -> None:
        file = self.memo
        for name in ("slots-0", "slots-1"):
            file = with_section(file, name, flip_bit(file.sections[name], 0))
        with self.assertRaisesRegex(Refused, "re-encryption"):
            decrypt(frozen("cpabe/user.key"), file)
