"""Bytes, paths and file objects serve alike, and a call that fails loses nothing."""

import io
import os
import random
from pathlib import Path
from typing import Any

import latcrypt
import pytest
from latcrypt import Authority, SecretKey
from support import DEPT

HR = {"dept": "hr"}


class Trickle(io.RawIOBase):
    """Moves at most 1,000 bytes a call, as a socket may."""

    def __init__(self, data: bytes = b"") -> None:
        self.data = io.BytesIO(data)

    def readinto(self, buffer: Any) -> int:
        return self.data.readinto(memoryview(buffer)[:1000])

    def write(self, data: Any) -> int:
        return self.data.write(data[:1000])


@pytest.mark.parametrize("size", [0, 1, 2**20, 2**20 + 1, 7_000_000])
def test_every_kind_of_stream_carries_the_same_bytes(org: Authority, key: SecretKey, size: int) -> None:
    message = random.Random(size).randbytes(size)
    path = Path(os.fsdecode(b"plain \xff"))
    path.write_bytes(message)
    sources: list[Any] = [bytearray(message), memoryview(message[::-1])[::-1], path, Trickle(message)]
    for source in sources:
        sealed = org.public_key.encrypt(source, attributes=HR)
        assert key.decrypt(sealed) == message
    out = Trickle()
    assert key.decrypt(io.BytesIO(sealed), output=out) is None and out.data.getvalue() == message
    org.public_key.encrypt(message, attributes=HR, output="f.lc")
    with key.open("f.lc") as file:
        assert file.read() == message


def test_a_text_never_passes_for_a_path(org: Authority, key: SecretKey) -> None:
    Path("notes").write_text("private")
    with pytest.raises(TypeError, match="text.encode"):
        org.public_key.encrypt("notes", attributes=HR)  # type: ignore[arg-type]
    with pytest.raises(TypeError, match="binary mode"):
        org.public_key.encrypt(io.StringIO("x"), attributes=HR)  # type: ignore[arg-type]
    for content in key.to_bytes(armor=True).decode(), "notes\0.key":
        with pytest.raises(latcrypt.BadRequest, match="^a str names a file"):
            latcrypt.load(content)


def test_a_failure_leaves_the_output_as_it_was(org: Authority, key: SecretKey) -> None:
    sealed = org.public_key.encrypt(bytes(3_000_000), attributes=HR)
    Path("out").write_text("before")
    for output in "out", None:
        with pytest.raises(latcrypt.Damaged):
            key.decrypt(sealed[:-1], output=output)
    assert os.listdir() == ["out"] and Path("out").read_text() == "before"


def test_no_output_replaces_a_key_or_its_input(org: Authority, key: SecretKey) -> None:
    key.save("ana.key")
    assert os.stat("ana.key").st_mode & 0o777 == 0o600
    Path("memo").write_text("memo")
    for output in "ana.key", "memo":
        with pytest.raises(latcrypt.BadRequest):
            org.public_key.encrypt(Path("memo"), attributes=HR, output=output)
        with pytest.raises(latcrypt.BadRequest):
            key.save(output)
    assert latcrypt.load("ana.key").kind == "user-key" and Path("memo").read_text() == "memo"


def test_a_files_own_exception_comes_through(org: Authority, key: SecretKey) -> None:
    class Broken:
        def read(self, size: int) -> bytes:
            raise KeyboardInterrupt

        def write(self, data: bytes) -> None:
            raise ConnectionResetError

    with pytest.raises(KeyboardInterrupt):
        key.decrypt(Broken())
    with pytest.raises(ConnectionResetError):
        org.public_key.encrypt(b"x", attributes=HR, output=Broken())


def test_an_input_that_is_not_ready_is_not_taken_for_ended(org: Authority) -> None:
    reading, writing = os.pipe2(os.O_NONBLOCK)
    with open(reading, "rb", 0) as source, open(writing, "wb", 0) as sink, pytest.raises(BlockingIOError):
        sink.write(b"the first half")
        org.public_key.encrypt(source, attributes=HR)


def test_no_output_replaces_an_open_input(org: Authority, key: SecretKey) -> None:
    public, table = org.public_key, b"dept\nhr\n"
    sealed = public.seal_table(table)
    calls: list[tuple[bytes, Any]] = [
        (table, lambda file: public.encrypt(file, attributes=HR, output="m")),
        (table, lambda file: public.seal_table(file, output="m")),
        (sealed, lambda file: key.decrypt(file, output="m")),
        (sealed, lambda file: public.eval(file, policy="dept = hr", output="m")),
    ]
    for content, call in calls:
        Path("m").write_bytes(content)
        with open("m", "rb") as file, pytest.raises(latcrypt.BadRequest, match="same file"):
            call(file)
        assert Path("m").read_bytes() == content
        call(io.BytesIO(content))


def test_a_key_replaces_no_ledger_and_no_master_key(key: SecretKey) -> None:
    latcrypt.setup("kpabe-compact", schema=DEPT).save("org")
    Path("book").write_bytes(Path("org.ledger").read_bytes())
    before = {name: Path(name).read_bytes() for name in os.listdir()}
    for name in "org.key", "org.ledger", "book":
        with pytest.raises(latcrypt.BadRequest, match="would be lost"):
            key.save(name, overwrite=True)
    with pytest.raises(latcrypt.BadRequest, match="would be lost"):
        latcrypt.setup("pre-bv").save("org", overwrite=True)
    assert before == {name: Path(name).read_bytes() for name in os.listdir()}
    key.save("ana.key")
    key.save("ana.key", overwrite=True)


def test_any_objects_short_write_is_completed(org: Authority, key: SecretKey) -> None:
    class Short:
        def __init__(self, most: int) -> None:
            self.most, self.data = most, io.BytesIO()

        def write(self, data: bytes) -> int:
            return self.data.write(data[: self.most])

    message, out = bytes(range(256)) * 1000, Short(999)
    org.public_key.encrypt(message, attributes=HR, output=out)
    assert key.decrypt(out.data.getvalue()) == message
    with pytest.raises(BlockingIOError):
        org.public_key.encrypt(message, attributes=HR, output=Short(0))
