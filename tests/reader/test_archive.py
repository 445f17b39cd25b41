"""The reader opens the binary's sealed tables, and the binary refuses those that a forger has rearranged."""

import copy
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from . import archive, tree
from .archive import ENVELOPE, LAST_STRIPE, STRIPE, Entry
from .container import File, Header, canonical, hash_fields, parse
from .test_files import BINARY, frozen

SCHEMA = """{"attributes": [{"name": "team", "type": "enum", "values": ["hr", "legal", "audit"]},
                            {"name": "pay", "type": "bool", "restricted": true, "default": false}]}"""
TEAMS = (b"hr", b"legal", b"audit")
# These rows fill three stripes, and some cross from one to the next.
ROWS = [b"%s,%d,%s\n" % (TEAMS[i % 3], i, b"n" * 100_000) for i in range(100)]
LONG = b"team,number,note\n" + b"".join(ROWS)
COMMANDS = [
    "setup kpabe --schema schema -o org",
    "keygen -k org.key --policy team!=audit -o two.key",
    "keygen -k org.key --policy team=legal --grant pay -o pay.key",
    "policy -p org.pub --policy-file cut -o cut.plan",
    "encrypt -p org.pub --records long -o long.lc",
    "eval --plan cut.plan -o cut.lc long.lc",
    "encrypt -p org.pub --records staff --restrict pay=salary --compress -a -o staff.lc",
    "encrypt -p org.pub --records objects --restrict pay=salary -o objects.lc",
]


def assembled(header: Header, entries: list[Entry]) -> bytes:
    """A file with its checksum and the hashes of its index made good, as anyone can."""
    rest = canonical(header)[1:]
    checksum = hash_fields("latcrypt header", 1, rest).hex().encode()
    parts, index = [b'{"format":1,"checksum":"%s",%s\n' % (checksum, rest)], archive.first_hash(header)
    for entry in entries:
        index = archive.next_hash(index, entry)
        parts += [struct.pack("<BI", entry.type, len(entry.body)), entry.body, index]
        if entry.type == ENVELOPE:
            parts += [struct.pack("<I", len(entry.envelope)), entry.envelope]
        parts += entry.segments.values()
    return b"".join(parts)


def without_segment(stripe: Entry, number: int) -> None:
    del stripe.segments[number]
    pairs = struct.iter_unpack("<II", stripe.body)
    stripe.body = b"".join(struct.pack("<II", *pair) for pair in pairs if pair[0] != number)


class SealedTables(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        temporary = tempfile.TemporaryDirectory()
        cls.addClassCleanup(temporary.cleanup)
        cls.folder = Path(temporary.name)
        for name, content in {
            "schema": SCHEMA.encode(),
            "cut": b"team != audit and not pay",
            "long": LONG,
            "staff": b"salary;team\r\n10;hr\r\n20;legal\r\n\r\n",
            "objects": b'{"salary": 10, "team": "hr"}\n{"salary": 20, "team": "legal"}\n',
        }.items():
            (cls.folder / name).write_bytes(content)
        for command in COMMANDS:
            subprocess.run([BINARY, *command.split(), "-q"], cwd=cls.folder, check=True, capture_output=True)

    def file(self, name: str) -> File:
        return parse((self.folder / name).read_bytes())

    def decrypt(self, header: Header, entries: list[Entry]) -> subprocess.CompletedProcess[bytes]:
        command: list[str | Path] = [BINARY, "decrypt", "-k", self.folder / "two.key"]
        return subprocess.run(command, input=assembled(header, entries), capture_output=True, check=False)

    def test_frozen(self) -> None:
        table = archive.open_table([frozen("kpabe/user.key")], frozen("archive/kpabe-cut.lc"))
        self.assertEqual(table, b"memo,team,urgent\nlease,legal,no\nwill,legal,no")

    def test_frozen_folder(self) -> None:
        time = (1580702706, 789_000_000)
        self.assertEqual(
            archive.open_tree([frozen("archive/legal.key")], frozen("archive/folder.lc")),
            {
                b"shared": tree.Entry(tree.FOLDER, 0o755, *time, 0, b""),
                b"shared/case": tree.Entry(tree.FILE, 0o644, *time, 8, b"Settle.\n"),
                b"shared/link": tree.Entry(tree.LINK, 0o777, *time, 4, b"case"),
            },
        )

    def test_rows_across_stripes(self) -> None:
        expected = b"".join(line for line in LONG.splitlines(True) if not line.startswith(b"audit"))
        self.assertEqual(archive.open_table([self.file("two.key")], self.file("cut.lc")), expected)

    def test_restricted_columns(self) -> None:
        two, pay, staff = self.file("two.key"), self.file("pay.key"), self.file("staff.lc")
        self.assertEqual(archive.open_table([two], staff), b"team\r\nhr\r\nlegal\r\n\r\n")
        self.assertEqual(archive.open_table([two, pay], staff), b"salary;team\r\n;hr\r\n20;legal\r\n\r\n")
        objects = archive.open_table([two, pay], self.file("objects.lc"))
        self.assertEqual(objects, b'{ "team": "hr"}\n{"salary": 20, "team": "legal"}\n')

    def test_a_cell_has_a_seed_that_neither_its_row_nor_its_column_gives(self) -> None:
        entries = archive.entries_of(self.file("staff.lc"))
        seeds = archive.seeds_of(self.file("two.key"), entries) | archive.seeds_of(
            self.file("pay.key"), entries
        )
        self.assertEqual((sorted(seeds), len(set(seeds.values()))), ([0, 2, 3], 3))

    def test_lengths_are_padded(self) -> None:
        for entry in archive.entries_of(self.file("long.lc")):
            for segment in entry.segments.values():
                self.assertEqual((len(segment) - 48) % 2**13, 0)

    def test_rearranged(self) -> None:
        for name in ("long.lc", "cut.lc"):
            file = self.file(name)
            whole = archive.entries_of(file)
            self.assertEqual([entry.type for entry in whole], [ENVELOPE] * 3 + [STRIPE] * 2 + [LAST_STRIPE])
            sound = self.decrypt(file.header, whole)
            self.assertEqual(sound.returncode, 0)
            for change, entries in self.forgeries(whole).items():
                with self.subTest(file=name, change=change):
                    done = self.decrypt(file.header, entries)
                    self.assertEqual(done.returncode, 4, done.stderr)
                    self.assertTrue(sound.stdout.startswith(done.stdout))
            with self.subTest(file=name, change="another file's id"):
                self.assertEqual(self.decrypt(file.header | {"id": "0" * 64}, whole).returncode, 4)

    def forgeries(self, whole: list[Entry]) -> dict[str, list[Entry]]:
        made = {
            "stripe removed": whole[:4] + whole[5:],
            "stripe repeated": whole[:4] + whole[3:],
            "stripes swapped": whole[:3] + [whole[4], whole[3], whole[5]],
            "last stripe removed": whole[:5],
            "envelopes moved": [whole[1], whole[0]] + whole[2:],
        }

        def fresh(change: str) -> list[Entry]:
            return made.setdefault(change, copy.deepcopy(whole))

        entries = fresh("ended early")
        entries[4:] = [Entry(LAST_STRIPE, entries[4].body, segments=entries[4].segments)]
        without_segment(fresh("segment removed")[4], 1)
        entries = fresh("all own segments of a stripe removed")
        without_segment(entries[4], 0)
        without_segment(entries[4], 1)
        entries = fresh("segments swapped")
        entries[3].segments[0], entries[3].segments[1] = entries[3].segments[1], entries[3].segments[0]
        entries = fresh("envelopes swapped")
        entries[0].envelope, entries[1].envelope = entries[1].envelope, entries[0].envelope
        entries = fresh("part given the attributes of a stranger's")
        entries[1].body = entries[1].body[:32] + entries[2].body[32:]
        entries = fresh("part left out")
        entries[1].envelope = b""
        for stripe in entries[3:]:
            del stripe.segments[1]
        return made

    def test_a_removal_that_poses_as_a_cut_is_reported(self) -> None:
        file = self.file("long.lc")
        entries = self.forgeries(archive.entries_of(file))["part left out"]
        done = self.decrypt(file.header | {"cut_for": "0" * 64}, entries)
        self.assertEqual((done.returncode, done.stdout), (3, b""))
        self.assertIn(b"cut for another policy", done.stderr)

    def test_malformed_content_from_one_who_knows_the_seed(self) -> None:
        file = self.file("long.lc")
        envelope = archive.entries_of(file)[0]
        seed = archive.seeds_of(self.file("two.key"), [envelope])[0]

        def exit_code(content: bytes, size: int | None = None) -> int:
            stripe = Entry(LAST_STRIPE, struct.pack("<II", 0, 112))
            index = archive.next_hash(archive.next_hash(archive.first_hash(file.header), envelope), stripe)
            commitment, key = archive.segment_keys(seed, 0, index)
            plain = struct.pack("<II", size or len(content), len(content)) + content.ljust(56, b"\0")
            stripe.segments[0] = commitment + AESGCM(key).encrypt(bytes(12), plain, b"")
            return self.decrypt(file.header, [envelope, stripe]).returncode

        self.assertEqual(exit_code(b"\x00\x04\x01a"), 0)
        self.assertEqual(exit_code(b"\x00\x04\x01a", size=2**32 - 1), 4)
        for fault, content in {
            "a piece longer than its segment": b"\x00\x40\x01a",
            "a piece that continues past the end": b"\x00\x05\x01a",
            "a place past the limit": b"\x80\x80\x10\x04\x01a",
            "an empty item": b"\x00\x00",
            "an item of no known type": b"\x00\x04\x09a",
            "a cell past its line's width": b"\x00\x10\x04,\x01\x01\x00\x00\x01\x00",
        }.items():
            with self.subTest(fault):
                self.assertEqual(exit_code(content), 4)
