"""Calls the library as another language would, with no header, and trades files with the command line."""

import contextlib
import ctypes
import errno
import io
import json
import os
import subprocess
import tempfile
import unittest
from ctypes import CFUNCTYPE, byref, c_char_p, c_int, c_size_t, c_ssize_t, c_void_p
from pathlib import Path
from typing import BinaryIO

BUILD = Path(os.environ["LATCRYPT_BUILD"]).resolve()
LIBRARY = ctypes.CDLL(str(BUILD / "liblatcrypt.so.0"))
LIBRARY.latcrypt_error_message.restype = c_char_p
LIBRARY.latcrypt_version.restype = c_char_p

READ = CFUNCTYPE(c_ssize_t, c_void_p, c_void_p, c_size_t)
WRITE = CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t)
SYSTEM, DENIED, SECRET = 1, 3, 1 << 3


class Failure(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def command(*words: str, data: bytes = b"") -> bytes:
    return subprocess.run([BUILD / "latcrypt", *words], input=data, stdout=subprocess.PIPE, check=True).stdout


def texts(*items: str) -> "ctypes.Array[c_char_p]":
    return (c_char_p * (len(items) + 1))(*(item.encode() for item in items), None)


def bytes_read() -> int:
    return int(Path("/proc/self/io").read_text().split()[1])


class ForeignCaller(unittest.TestCase):
    def setUp(self) -> None:
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))
        self.context = c_void_p()
        self.assertEqual(LIBRARY.latcrypt_context_new(0, 0, 0, byref(self.context)), 0)
        self.addCleanup(LIBRARY.latcrypt_context_free, self.context)
        # A callback must live as long as the handle that holds it.
        self.callbacks: list[object] = []
        Path("schema.json").write_text('{"attributes": [{"name": "dept", "type": "text"}]}')
        command("setup", "kpabe-compact", "--schema", "schema.json", "-o", "org")
        command("keygen", "-k", "org.key", "--holder", "zoë", "--policy", 'dept = "Zürich"', "-o", "zoe.key")

    def call(self, name: str, *arguments: object) -> None:
        if status := getattr(LIBRARY, f"latcrypt_{name}")(self.context, *arguments):
            raise Failure(status, LIBRARY.latcrypt_error_message(self.context).decode())

    def make(self, kind: str, name: str, *arguments: object) -> c_void_p:
        handle = c_void_p()
        self.call(name, *arguments, byref(handle))
        self.addCleanup(getattr(LIBRARY, f"latcrypt_{kind}_free"), handle)
        return handle

    def source(self, data: bytes) -> c_void_p:
        stream = io.BytesIO(data)

        def read(_user: int, buffer: int, size: int) -> int:
            part = stream.read(size)
            ctypes.memmove(buffer, part, len(part))
            return len(part)

        self.callbacks.append(READ(read))
        return self.make("source", "source_callback", self.callbacks[-1], None)

    def sink(self, stream: BinaryIO) -> c_void_p:
        def write(_user: int, data: int, size: int) -> int:
            try:
                stream.write(ctypes.string_at(data, size))
            except OSError as error:
                return error.errno or errno.EIO
            return 0

        self.callbacks.append(WRITE(write))
        return self.make("sink", "sink_callback", self.callbacks[-1], None)

    def output(self, name: str, *arguments: object) -> bytes:
        stream = io.BytesIO()
        self.call(name, *arguments, self.sink(stream))
        return stream.getvalue()

    def public_key(self) -> c_void_p:
        return self.make("public_key", "public_key_load", self.make("source", "source_file", b"org.pub"))

    def secret_key(self, path: str) -> c_void_p:
        return self.make("secret_key", "secret_key_load", None, self.source(Path(path).read_bytes()))

    def test_ciphertexts_pass_both_ways(self) -> None:
        self.assertIn(LIBRARY.latcrypt_version(), command("--version"))
        data = bytes(range(256)) * 1000
        ours = self.output(
            "encrypt_attributes", self.public_key(), texts("dept=Zürich"), None, self.source(data)
        )
        self.assertEqual(command("decrypt", "-k", "zoe.key", data=ours), data)
        theirs = command("encrypt", "-p", "org.pub", "-A", "dept=Zürich", data=data)
        self.assertEqual(self.output("decrypt", self.secret_key("zoe.key"), None, self.source(theirs)), data)

    def test_a_callback_reports_a_full_disk(self) -> None:
        with open("/dev/full", "wb", buffering=0) as full, self.assertRaises(Failure) as caught:
            self.call("public_key_save", self.public_key(), None, self.sink(full))
        self.assertEqual(caught.exception.status, SYSTEM)
        self.assertEqual(LIBRARY.latcrypt_error_errno(self.context), errno.ENOSPC)

    def test_a_sealed_table_opens_at_the_command_line(self) -> None:
        table = "dept,pay\nZürich,5\nBern,6\n".encode()
        sealed = self.output("seal_table", self.public_key(), None, None, self.source(table))
        self.assertEqual(command("decrypt", "-k", "zoe.key", data=sealed).decode(), "dept,pay\nZürich,5\n")

    def test_a_file_source_skips_the_rows_of_others(self) -> None:
        others = ("Bern," + "x" * 1000 + "\n") * 16_000
        table = f"dept,note\n{others}Zürich,mine\n".encode()
        command("encrypt", "-p", "org.pub", "--records", "-", "-o", "table.lc", data=table)
        key, source = self.secret_key("zoe.key"), self.make("source", "source_file", b"table.lc")
        before = bytes_read()
        self.assertEqual(self.output("decrypt", key, None, source).decode(), "dept,note\nZürich,mine\n")
        self.assertLess(bytes_read() - before, len(others) // 4)

    def test_the_ledger_is_the_command_line_s(self) -> None:
        backup = Path("org.ledger").read_bytes()
        master = self.secret_key("org.key")
        ledger = self.make("ledger", "ledger_open", master, b"org.ledger")
        schema = self.make("schema", "secret_key_schema", master)
        policy = self.make("policy", "policy_parse", schema, 'dept = "Zürich"'.encode(), None)
        key = self.make("secret_key", "issue_policy", ledger, b"bo", policy, None)
        out = self.make("sink", "sink_file", b"bo.key", SECRET)
        self.call("secret_key_save", key, None, out)
        self.call("sink_commit", out)
        self.call("revoke_holder", ledger, "zoë".encode())
        self.call("ledger_publish", ledger, b"org.pub", None)

        listed = json.loads(self.output("ledger_keys", ledger))
        self.assertEqual(listed, json.loads(command("keys", "-k", "org.key", "--json")))
        self.assertEqual([(key["holder"], key["revoked"]) for key in listed], [("zoë", True), ("bo", False)])

        # A ledger from before the revocation does not undo it.
        Path("old.ledger").write_bytes(backup)
        self.call(
            "ledger_publish", self.make("ledger", "ledger_open", master, b"old.ledger"), b"org.pub", None
        )
        sealed = command("encrypt", "-p", "org.pub", "-A", "dept=Zürich", data=b"memo")
        self.assertEqual(command("decrypt", "-k", "bo.key", data=sealed), b"memo")
        with self.assertRaisesRegex(Failure, "revoked") as caught:
            self.output("decrypt", self.secret_key("zoe.key"), None, self.source(sealed))
        self.assertEqual(caught.exception.status, DENIED)


if __name__ == "__main__":
    unittest.main()
