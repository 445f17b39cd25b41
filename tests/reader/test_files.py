"""The reader opens what the binary writes, and refuses it once changed."""

import os
import random
import subprocess
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

from . import decrypt, gpv
from .container import File, Refused, parse
from .kpabe import check_master_key

TESTS = Path(__file__).parents[1]
BINARY = Path(os.environ.get("LATCRYPT_BUILD", TESTS.parent / "build")).resolve() / "latcrypt"
FROZEN_TEXT = b"Frozen for every later release.\n"
TWO_CHUNKS = random.Random(1).randbytes(70000)

# Two wires, both on the path: with one, a mistake in their order or in the streams' indices would not show.
KPABE_COMMANDS = [
    "setup kpabe --attributes a,b,c,d,e -o org",
    "keygen -k org.key --policy-file policy --new-passphrase-file passphrase -o user.key",
    "encrypt -p org.pub -A a -A c -A e --compress -o whole.lc plain",
    "eval -p org.pub --policy-file policy -a -o evaluated.lc whole.lc",
]


def frozen(name: str) -> File:
    return parse((TESTS / "frozen" / name).read_bytes())


def written(*arguments: str, text: bytes = b"") -> File:
    """What the binary writes for this input. It runs among the frozen files."""
    command: list[str | Path] = [BINARY, *arguments, "-q"]
    done = subprocess.run(command, input=text, stdout=subprocess.PIPE, cwd=TESTS / "frozen", check=True)
    return parse(done.stdout)


def with_section(file: File, name: str, content: bytes) -> File:
    return replace(file, sections=file.sections | {name: content})


def flip_bit(data: bytes, at: int) -> bytes:
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


class FreshKpabeFiles(unittest.TestCase):
    master: File
    key: File
    whole: File
    evaluated: File

    @classmethod
    def setUpClass(cls) -> None:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "policy").write_text("a and e")
            (folder / "passphrase").write_text("open sesame\n")
            (folder / "plain").write_bytes(TWO_CHUNKS)
            for command in KPABE_COMMANDS:
                subprocess.run([BINARY, *command.split(), "-q"], cwd=folder, check=True)
            cls.master = parse((folder / "org.key").read_bytes())
            cls.key = parse((folder / "user.key").read_bytes(), b"open sesame")
            cls.whole = parse((folder / "whole.lc").read_bytes())
            cls.evaluated = parse((folder / "evaluated.lc").read_bytes())

    def test_master_key(self) -> None:
        check_master_key(self.master)
        with self.assertRaisesRegex(Refused, "trapdoor"):
            check_master_key(replace(self.master, sections=self.master.sections | {"secret": bytes(32)}))

    def test_whole(self) -> None:
        self.assertEqual(decrypt(self.key, self.whole), TWO_CHUNKS)

    def test_evaluated(self) -> None:
        self.assertEqual(decrypt(self.key, self.evaluated), TWO_CHUNKS)

    def test_change_too_small_to_alter_the_seed(self) -> None:
        sections = self.whole.sections | {"body": flip_bit(self.whole.sections["body"], 0)}
        with self.assertRaisesRegex(Refused, "re-encryption"):
            decrypt(self.key, replace(self.whole, sections=sections))


class Signatures(unittest.TestCase):
    key = frozen("gpv/me.pub")
    signature = frozen("gpv/memo.sig")

    def refuses(self, check: str, signature: File, message: bytes = FROZEN_TEXT) -> None:
        with self.assertRaisesRegex(Refused, check):
            gpv.verify(self.key, signature, message)

    def test_frozen(self) -> None:
        gpv.verify(self.key, self.signature, FROZEN_TEXT)

    def test_fresh(self) -> None:
        gpv.verify(self.key, written("sign", "-k", "gpv/me.key", text=TWO_CHUNKS), TWO_CHUNKS)

    def test_changed_message(self) -> None:
        for message in (flip_bit(FROZEN_TEXT, 0), FROZEN_TEXT[:-1], FROZEN_TEXT + b"\0"):
            self.refuses("norm", self.signature, message)

    def test_changed_vector_or_salt(self) -> None:
        for at in (0, gpv.VECTOR_BYTES - 1, gpv.VECTOR_BYTES):
            changed = flip_bit(self.signature.sections["signature"], at)
            self.refuses("norm", replace(self.signature, sections={"signature": changed}))

    def test_changed_header(self) -> None:
        self.refuses("fields", replace(self.signature, header=self.signature.header | {"note": "approved"}))
        with self.assertRaisesRegex(Refused, "signer"):
            gpv.verify(frozen("pubsub/signer.pub"), self.signature, FROZEN_TEXT)


class FrozenFiles(unittest.TestCase):
    def test_schema_with_times_and_optional_values(self) -> None:
        key = written("keygen", "-k", "kpabe/logs.key", "--policy", "status is missing")
        self.assertEqual(decrypt(key, frozen("kpabe/logs.lc")), FROZEN_TEXT)

    def test_pre(self) -> None:
        for name in ("compact", "flooded", "gsw"):
            self.assertEqual(decrypt(frozen(f"pre/{name}.key"), frozen(f"pre/{name}.lc")), FROZEN_TEXT)

    def test_pre_before_any_hop(self) -> None:
        self.assertEqual(decrypt(frozen("pre/flooded-next.key"), frozen("pre/flooded-fresh.lc")), FROZEN_TEXT)
        self.assertEqual(decrypt(frozen("pre/compact.key"), frozen("pre/empty.lc")), b"")

    def test_marked_pre(self) -> None:
        for name in ("compact", "flooded-next", "gsw-next"):
            key, file = frozen(f"pre/{name}.key"), frozen(f"pre-checked/{name.removesuffix('-next')}.lc")
            self.assertEqual(decrypt(key, file), FROZEN_TEXT)
            with self.assertRaisesRegex(Refused, "re-encryption"):
                decrypt(key, with_section(file, "c0", flip_bit(file.sections["c0"], 0)))

    def test_two_chunks(self) -> None:
        numbers = b"".join(b"%d\n" % number for number in range(1, 20001))
        self.assertEqual(decrypt(frozen("pre/compact.key"), frozen("pre/two-chunks.lc")), numbers)

    def test_changed_bytes(self) -> None:
        key, data = frozen("pre/compact.key"), (TESTS / "frozen/pre/compact.lc").read_bytes()
        for at, check in ((100, "checksum"), (2000, "section hash"), (len(data) - 1, "tag")):
            with self.assertRaisesRegex(Refused, check):
                decrypt(key, parse(flip_bit(data, at)))

    def test_changed_header_field(self) -> None:
        file = frozen("pre/compact.lc")
        with self.assertRaisesRegex(Refused, "MAC"):
            decrypt(frozen("pre/compact.key"), replace(file, header=file.header | {"compression": "zstd"}))
