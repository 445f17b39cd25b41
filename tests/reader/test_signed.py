"""The reader checks signed files. It then cheats with the keys that it recovers, which must not pass."""

import random
import subprocess
import tempfile
import unittest
from pathlib import Path

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from . import DECAPSULATE, decrypt
from .container import (
    Header,
    Refused,
    canonical,
    derive_key,
    hash_fields,
    header_mac,
    parse,
    sha256,
    unseal_payload,
)
from .signed import SEGMENT_BYTES, SIGNATURE_BYTES, SignedPayload, string, verify_archive
from .test_files import BINARY, FROZEN_TEXT, TESTS, flip_bit, frozen

CHUNK = 65536
SIGNER = frozen("gpv/me.pub")
SIGN = ("--sign", "gpv/me.key")
FROM = ("--from", "gpv/me.pub")
FROZEN_KEYS = {
    "kpabe": "kpabe/user.key",
    "kpabe-compact": "signed/user.key",
    "cpabe": "cpabe/user.key",
    "ibe": "ibe/user.key",
    "pre-bv": "pre/compact.key",
}
REWRITTEN = {"kpabe": {"kind"}, "kpabe-compact": {"kind"}, "pre-bv": {"fingerprint", "hops"}}
RECORD = "-A urgent -A team=hr -A tags=tax -A temp=-1.5 -A day=2026-02-01 -A project=Apollo -A labels=q3"


def run(*arguments: str | Path, text: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(
        [BINARY, *arguments], input=text, capture_output=True, cwd=TESTS / "frozen", check=False
    )


def output(*arguments: str | Path, text: bytes = b"") -> bytes:
    done = run(*arguments, text=text)
    if done.returncode != 0:
        raise AssertionError(done.stderr.decode())
    return done.stdout


class Cheat:
    """One ciphertext in the hands of a reader, who knows all its keys."""

    def __init__(self, key: str, data: bytes) -> None:
        self.key, self.file = key, parse(data)
        self.sections = data[data.index(b"\n") + 1 : len(data) - len(self.file.payload)]
        self.seed, self.binding = DECAPSULATE[self.file.header["scheme"]](frozen(key), self.file)
        self.payload = unseal_payload(self.file, self.seed, self.binding)

    def rewritten(self, payload: bytes, changes: Header | None = None, *, remac: bool = True) -> bytes:
        header = self.file.header | (changes or {})
        if header.get("format") == 1:
            del header["format"]
        if remac:
            header["mac"] = header_mac(
                header, self.seed, self.binding, REWRITTEN.get(header["scheme"], set())
            )
        number = header.pop("format", 1)
        rest = canonical(header)[1:]
        checksum = hash_fields("latcrypt header", number, rest).hex().encode()
        cipher = AESGCM(derive_key(self.seed, self.binding, b"latcrypt payload key"))
        parts = [b'{"format":%d,"checksum":"%s",%s\n' % (number, checksum, rest), self.sections]
        for index in range(len(payload) // CHUNK + 1):
            chunk = payload[index * CHUNK : (index + 1) * CHUNK]
            parts.append(cipher.encrypt(index.to_bytes(11, "big") + bytes([len(chunk) < CHUNK]), chunk, b""))
        return b"".join(parts)


class Refusals(unittest.TestCase):
    def refused(self, key: str, data: bytes, why: str, released: bytes = b"") -> None:
        """Expects exit 4 under --from, after no output but a start of `released`."""
        done = run("decrypt", "-k", key, *FROM, text=data)
        self.assertEqual(done.returncode, 4, done.stderr)
        self.assertIn(why, done.stderr.decode())
        self.assertTrue(released.startswith(done.stdout), "bytes left before a signature covered them")


class FrozenFiles(unittest.TestCase):
    def test_each_scheme(self) -> None:
        for scheme, key in FROZEN_KEYS.items():
            with self.subTest(scheme):
                self.assertEqual(decrypt(frozen(key), frozen(f"signed/{scheme}.lc"), SIGNER), FROZEN_TEXT)

    def test_signer_is_optional_and_then_binding(self) -> None:
        key, file = frozen("pre/compact.key"), frozen("signed/pre-bv.lc")
        self.assertEqual(decrypt(key, file), FROZEN_TEXT)
        with self.assertRaisesRegex(Refused, "signer"):
            decrypt(key, file, frozen("pubsub/signer.pub"))
        with self.assertRaisesRegex(Refused, "unsigned"):
            decrypt(key, frozen("pre/compact.lc"), SIGNER)

    def test_table(self) -> None:
        envelopes, segments = verify_archive(SIGNER, frozen("signed/table.lc"))
        self.assertEqual(([bool(envelope) for envelope in envelopes], len(segments)), ([True, False], 1))


class ChangedSegments(Refusals):
    key = "pre/compact.key"
    plain: bytes
    cheat: Cheat
    own: SignedPayload
    other: SignedPayload

    @classmethod
    def setUpClass(cls) -> None:
        cls.plain = random.Random(2).randbytes(2 * SEGMENT_BYTES + 1000)
        first, second = (output("encrypt", "-p", "pre/compact.pub", *SIGN, text=cls.plain) for _ in range(2))
        cls.cheat = Cheat(cls.key, first)
        cls.own = SignedPayload.parse(cls.cheat.payload)
        cls.other = SignedPayload.parse(Cheat(cls.key, second).payload)

    def forged(self, *pieces: bytes) -> bytes:
        return self.cheat.rewritten(b"".join([string(self.own.statement), *pieces]))

    def test_the_cheat_can_rebuild_the_file(self) -> None:
        self.assertTrue(decrypt(frozen(self.key), self.cheat.file, SIGNER) == self.plain)
        self.assertTrue(
            output("decrypt", "-k", self.key, *FROM, text=self.forged(*self.own.pieces)) == self.plain
        )

    def test_changed(self) -> None:
        for index in range(3):
            pieces = [flip_bit(piece, 7) if i == index else piece for i, piece in enumerate(self.own.pieces)]
            self.refused(
                self.key, self.forged(*pieces), "not what its signer", self.plain[: index * SEGMENT_BYTES]
            )
        # Without --from the forgery opens, so nothing but the signature has stopped it.
        opened = output("decrypt", "-k", self.key, text=self.forged(*pieces))
        self.assertTrue(opened == flip_bit(self.plain, 2 * SEGMENT_BYTES + 7))

    def test_cut(self) -> None:
        first, second, last = self.own.pieces
        start = self.plain[:SEGMENT_BYTES]
        self.refused(self.key, self.forged(first), "cut short", start)
        self.refused(self.key, self.forged(first, first[-SIGNATURE_BYTES:]), "not what its signer", start)
        self.refused(self.key, self.forged(first, last), "not what its signer", start)
        self.refused(self.key, self.forged(second[1:]), "not what its signer")

    def test_reordered_or_repeated(self) -> None:
        first, second, last = self.own.pieces
        self.refused(self.key, self.forged(second, first, last), "not what its signer")
        self.refused(
            self.key, self.forged(first, first, last), "not what its signer", self.plain[:SEGMENT_BYTES]
        )

    def test_spliced_from_a_file_with_the_same_content(self) -> None:
        self.refused(self.key, self.forged(*self.other.pieces), "not what its signer")
        spliced = self.forged(self.own.pieces[0], *self.other.pieces[1:])
        self.refused(self.key, spliced, "not what its signer", self.plain[:SEGMENT_BYTES])


class ChangedForm(Refusals):
    key = "pre/compact.key"

    def signed(self, *flags: str) -> Cheat:
        return Cheat(self.key, output("encrypt", "-p", "pre/compact.pub", *SIGN, *flags, text=FROZEN_TEXT))

    def test_stripped(self) -> None:
        cheat = self.signed()
        stripped = cheat.rewritten(FROZEN_TEXT, {"format": 1})
        self.assertEqual(output("decrypt", "-k", self.key, text=stripped), FROZEN_TEXT)
        self.refused(self.key, stripped, "not signed")
        self.refused(
            self.key, cheat.rewritten(string(SignedPayload.parse(cheat.payload).statement)), "cut short"
        )

    def test_a_stranger_who_lowers_the_format_breaks_the_mac(self) -> None:
        cheat = self.signed()
        done = run("decrypt", "-k", self.key, text=cheat.rewritten(cheat.payload, {"format": 1}, remac=False))
        self.assertEqual((done.returncode, done.stdout), (4, b""))

    def test_compression_is_signed(self) -> None:
        cheat = self.signed("--compress")
        self.refused(self.key, cheat.rewritten(cheat.payload, {"compression": "none"}), "in another form")
        self.refused(
            self.key, cheat.rewritten(flip_bit(cheat.payload, 100), {"compression": "none"}), "not what"
        )

    def test_nothing_is_decompressed_before_it_is_checked(self) -> None:
        cheat = self.signed("--compress")
        broken = cheat.rewritten(flip_bit(cheat.payload, cheat.payload.index(b"\x28\xb5\x2f\xfd", 100)))
        self.assertIn(b"zstd", run("decrypt", "-k", self.key, text=broken).stderr)
        self.refused(self.key, broken, "not what its signer")


class Forwarded(Refusals):
    def forward(self, key: str, signed: bytes, *readers: str | Path) -> bytes:
        """Encrypts a signed payload afresh, with the flags that name its new readers."""
        return Cheat(key, output("encrypt", *readers)).rewritten(signed, {"format": 2})

    def check(self, scheme: str, own: str, *others: str) -> None:
        key = FROZEN_KEYS[scheme]
        signed = Cheat(key, (TESTS / f"frozen/signed/{scheme}.lc").read_bytes()).payload
        self.assertEqual(
            output("decrypt", "-k", key, *FROM, text=self.forward(key, signed, *own.split())), FROZEN_TEXT
        )
        for readers in others:
            with self.subTest(readers):
                self.refused(key, self.forward(key, signed, *readers.split()), "other readers")

    def test_kpabe(self) -> None:
        self.check("kpabe", "-p kpabe/org.pub -A team=legal", "-p kpabe/org.pub -A team=legal -A urgent")

    def test_kpabe_compact(self) -> None:
        own = f"-p signed/org.pub {RECORD}"
        changes = [
            ("=hr", "=legal"),
            ("=tax", "=tax;audit"),
            ("-1.5", "2"),
            ("02-01", "03-01"),
            ("Apollo", "Gemini"),
        ]
        more = [f"{own} -A labels=public", f"{own} -A level=1", own.removesuffix(" -A labels=q3")]
        self.check("kpabe-compact", own, *(own.replace(*change) for change in changes), *more)

    def test_cpabe(self) -> None:
        self.check("cpabe", "-p cpabe/org.pub --policy level=3", "-p cpabe/org.pub --policy level>1")

    def test_ibe(self) -> None:
        ana = "-p ibe/org.pub --id ana@example.org"
        self.check("ibe", ana, f"{ana} --id eve@example.org")

    def test_pre(self) -> None:
        signed = Cheat("pre/compact.key", output("encrypt", "-p", "pre/compact.pub", *SIGN)).payload
        key = "pre/flooded-next.key"
        self.refused(key, self.forward(key, signed, "-p", "pre/flooded-next.pub"), "other readers")

    def test_attribute_that_came_after_the_signing(self) -> None:
        signed = Cheat("signed/user.key", (TESTS / "frozen/signed/kpabe-compact.lc").read_bytes()).payload
        schema = (
            output("schema", "-p", "signed/org.pub").rstrip().removesuffix(b"}").rstrip().removesuffix(b"]")
        )
        with tempfile.TemporaryDirectory() as name:
            org, key = Path(name) / "org", str(Path(name) / "user.key")
            output(
                "setup",
                "kpabe-compact",
                "--schema",
                "-",
                "-o",
                org,
                text=schema + b',{"name":"open","type":"bool"}]}',
            )
            output("keygen", "-k", f"{org}.key", "--policy", "urgent", "-o", key)
            readers = ("-p", f"{org}.pub", *RECORD.split())
            self.assertEqual(
                output("decrypt", "-k", key, *FROM, text=self.forward(key, signed, *readers)), FROZEN_TEXT
            )
            self.refused(key, self.forward(key, signed, *readers, "-A", "open"), "other readers")


class ChangedTable(Refusals):
    key = "signed/user.key"
    data = (TESTS / "frozen/signed/table.lc").read_bytes()

    def test_row_rewritten_under_its_own_key(self) -> None:
        envelopes, (segment,) = verify_archive(SIGNER, parse(self.data))
        seed = decrypt(frozen(self.key), parse(envelopes[0]))
        cipher = AESGCM(hash_fields("latcrypt segment key", seed, 0, segment.index))
        content = cipher.decrypt(bytes(12), segment.stored[32:], b"").replace(b"lease", b"bribe")
        changed = segment.stored[:32] + cipher.encrypt(bytes(12), content, b"")
        forged = self.data.replace(segment.stored, changed)
        self.assertIn(b"bribe", output("decrypt", "-k", self.key, text=forged))
        self.refused(self.key, forged, "changed, removed or moved")
        rehashed = forged.replace(sha256(segment.stored), sha256(changed))
        self.refused(self.key, rehashed, "not what its signer")

    def test_proof_from_another_file(self) -> None:
        table = output("decrypt", "-k", self.key, text=self.data)
        first, second = (
            output("encrypt", "-p", "signed/org.pub", "--records", "-", *SIGN, text=table) for _ in range(2)
        )
        size = len(verify_archive(SIGNER, parse(first))[1][0].stored)
        proof = slice(-size - SIGNATURE_BYTES, -size)
        self.refused(self.key, first.replace(first[proof], second[proof]), "not what its signer")
