"""The frozen ledgers follow formats/spec/ledger.md."""

import hmac
import json
import unittest
from pathlib import Path
from typing import Any

from .container import Refused, hash_fields, require
from .test_files import frozen

LEDGERS = Path(__file__).parent.parent / "frozen" / "ledger"


def events(ledger: str, master: str) -> list[dict[str, Any]]:
    file = frozen(master)
    key = hash_fields("latcrypt ledger key", bytes.fromhex(file.header["authority"]), file.sections["secret"])
    lines = (LEDGERS / ledger).read_bytes().splitlines()
    previous = b"0" * 64
    for line in lines:
        body, _, rest = line.rpartition(b',"mac":"')
        previous = hmac.digest(key, previous + body, "sha256").hex().encode()
        require(rest == previous + b'"}', "mac")
    return [json.loads(line) for line in lines]


class Ledgers(unittest.TestCase):
    def test_every_event(self) -> None:
        closed = events("retired.ledger", "ledger/retired.key")
        kinds = [event["event"] for event in closed]
        self.assertEqual(kinds, ["start", "issue", "issue", "skip", "revoke", "extend", "move"])
        self.assertEqual(events("org.ledger", "ledger/org.key")[:-1], closed[:-1])
        self.assertEqual(closed[-2]["to"], frozen("ledger/org.key").header["fingerprint"])

    def test_a_key_repeats_its_entry(self) -> None:
        entry = events("ibe.ledger", "ibe/master.key")[1]
        header = frozen("ledger/ibe-user.key").header
        self.assertEqual(bytes.fromhex(header["holder"]).decode(), entry["holder"])
        self.assertEqual((header["serial"], header["issued"]), (entry["serial"], entry["issued"]))

    def test_another_master_key(self) -> None:
        with self.assertRaisesRegex(Refused, "mac"):
            events("cpabe.ledger", "ibe/master.key")
