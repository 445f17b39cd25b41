"""Sealed folders keep their files, and each key gets its own."""

import os
import tarfile
from pathlib import Path

import latcrypt
import pytest
from latcrypt import Authority, SecretKey
from support import cli

ODD = os.fsdecode(b"odd \xff\n")


@pytest.fixture
def sealed(org: Authority) -> Path:
    Path("docs/it").mkdir(parents=True)
    for name in "memo", ODD, "it/plan":
        Path("docs", name).write_bytes(os.fsencode(name))
    os.chmod("docs/memo", 0o640)
    os.symlink("memo", "docs/link")
    org.public_key.seal_folder(
        "docs", attributes={"dept": "hr"}, labels={"it": {"dept": "it"}}, output="d.lc"
    )
    return Path("d.lc")


def test_a_key_lists_its_own_files(key: SecretKey, sealed: Path) -> None:
    link, memo, odd = key.entries(sealed)
    assert (link.type, link.target, odd.path) == ("link", "memo", ODD)
    assert (memo.path, memo.size, memo.mode, memo.attributes) == ("memo", 4, 0o640, {"dept": "hr"})
    assert memo.modified.timestamp() == int(os.stat("docs/memo").st_mtime)
    assert key.entries(sealed, only="me*") == [memo]
    key.save("ana.key")
    assert cli("decrypt", "-k", "ana.key", "d.lc") == key.decrypt(sealed)


def test_a_key_restores_its_own_files(key: SecretKey, sealed: Path) -> None:
    with pytest.raises(latcrypt.BadRequest):
        key.restore(sealed, "out", max_bytes=3)
    key.restore(sealed, "out")
    assert sorted(os.listdir("out")) == ["link", "memo", ODD] and Path("out/link").read_text() == "memo"
    with pytest.raises(latcrypt.BadRequest):
        key.restore(sealed, "out")
    key.restore(sealed, "out", overwrite=True)
    with key.open(sealed) as file, tarfile.open(fileobj=file, mode="r|") as tar:
        assert sorted(member.name for member in tar) == ["link", "memo", ODD]


def test_a_label_is_never_passed_over(org: Authority, sealed: Path) -> None:
    for labels in {"it": {"dept": None}}, {"misspelt": {"dept": "it"}}:
        with pytest.raises(latcrypt.BadRequest):
            org.public_key.seal_folder("docs", attributes={"dept": "hr"}, labels=labels)
