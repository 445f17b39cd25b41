"""The ledger is the command line's, and no way of saving or loading gives two keys one serial."""

import copy
import json
import os
import shutil
from pathlib import Path

import latcrypt
import pytest
from latcrypt import Authority, SecretKey
from support import BOOLS, DEPT, cli

HR = {"dept": "hr"}


@pytest.fixture
def org() -> Authority:
    return latcrypt.setup("kpabe-compact", schema=DEPT)


def issue(org: Authority, holder: str) -> SecretKey:
    return org.keygen(policy="dept = hr", holder=holder)


def listed(key_path: str = "org.key") -> list[tuple[int, str, bool]]:
    entries = json.loads(cli("keys", "-k", key_path, "--json"))
    return [(entry["serial"], entry["holder"], entry["revoked"]) for entry in entries]


def test_a_ledger_in_memory_goes_on_in_its_file(org: Authority) -> None:
    issue(org, "ana").save("ana.key")
    org.revoke(holder="ana")
    org.save("org")
    assert sorted(os.listdir()) == ["ana.key", "org.key", "org.ledger", "org.pub"]
    cli("decrypt", "-k", "ana.key", feed=cli("encrypt", "-p", "org.pub", "-A", "dept=hr"), exits=3)
    cli("keygen", "-k", "org.key", "--holder", "bo", "--policy", "dept = hr", "-o", "bo.key")
    issue(latcrypt.load("org.key"), "cy")
    os.mkdir("elsewhere")
    os.chdir("elsewhere")
    issue(org, "di")
    assert listed("../org.key") == [(0, "ana", True), (1, "bo", False), (2, "cy", False), (3, "di", False)]
    assert [(entry.serial, entry.holder, entry.revoked) for entry in org.keys()] == listed("../org.key")  # noqa: SIM118


def test_revocations_pass_both_ways(org: Authority) -> None:
    org.save("org.key", armor=True)
    ana, bo, cy = (issue(org, holder) for holder in ("ana", "bo", "cy"))
    assert ana.decrypt(org.public_key.encrypt(b"old", attributes=HR)) == b"old"
    cli("revoke", "-k", "org.key", "--holder", "ana")
    with pytest.raises(latcrypt.Denied, match="revoked"):
        ana.decrypt(org.public_key.encrypt(b"new", attributes=HR))
    assert org.revoke(serial=1) == latcrypt.load("org.pub")
    assert Path("org.pub").read_bytes().startswith(b"-----BEGIN")
    sealed = cli("encrypt", "-p", "org.pub", "-A", "dept=hr", feed=b"newer")
    assert cy.decrypt(sealed) == latcrypt.Keyring([ana, bo, cy]).decrypt(sealed) == b"newer"
    with pytest.raises(latcrypt.Denied):
        latcrypt.Keyring([ana, bo]).decrypt(sealed)


def test_a_ledger_from_a_backup_undoes_no_revocation(org: Authority) -> None:
    org.save("org")
    ana = issue(org, "ana")
    shutil.copy("org.ledger", "backup")
    org.revoke(holder="ana")
    shutil.copy("backup", "org.ledger")
    with pytest.warns(latcrypt.LatcryptWarning, match="backup"), pytest.raises(latcrypt.Denied):
        ana.decrypt(Authority.load("org.key").public_key.encrypt(b"", attributes=HR))


def test_nothing_makes_a_second_ledger(org: Authority) -> None:
    with pytest.raises(TypeError):
        copy.copy(org)
    detached = Authority.load(org.to_bytes())
    org.save("org")
    for attempt in (
        lambda: issue(detached, "ana"),
        lambda: detached.public_key,
        lambda: detached.save("copy"),
        lambda: org.save("copy"),
    ):
        with pytest.raises(latcrypt.BadRequest, match="ledger"):
            attempt()
    assert sorted(os.listdir()) == ["org.key", "org.ledger", "org.pub"]
    os.symlink("org.key", "link.key")
    issue(Authority.load("link.key"), "ana")
    attached = Authority.load(org.to_bytes(), ledger="org.ledger")
    issue(attached, "bo")
    with pytest.raises(latcrypt.SystemFailure, match="public_key="):
        attached.revoke(holder="bo")
    assert listed() == [(0, "ana", False), (1, "bo", False)]
    os.remove("org.ledger")
    with pytest.raises(latcrypt.SystemFailure, match="missing"):
        issue(org, "cy")


@pytest.mark.parametrize("suffix", ["key", "pub", "ledger"])
def test_a_refused_save_changes_nothing(org: Authority, suffix: str) -> None:
    issue(org, "ana")
    Path("org." + suffix).write_text("another's")
    with pytest.raises(latcrypt.BadRequest, match="exists"):
        org.save("org")
    with pytest.raises(latcrypt.BadRequest, match="passphrase"):
        org.save("org", overwrite=True, passphrase="")
    assert [path.read_text() for path in Path().iterdir()] == ["another's"]
    org.save("org", overwrite=True)
    org.save("org", overwrite=True)
    assert listed() == [(0, "ana", False)]


def test_a_replaced_authority_cannot_write_to_its_successor(org: Authority) -> None:
    org.save("org")
    latcrypt.setup("kpabe-compact", schema=DEPT).save("org", overwrite=True)
    before = Path("org.key").read_bytes()
    for attempt in lambda: issue(org, "ana"), lambda: org.save("org", overwrite=True):
        with pytest.raises(latcrypt.Error):
            attempt()
    assert listed() == [] and Path("org.key").read_bytes() == before


def test_elsewhere_the_first_holder_starts_a_ledger() -> None:
    org = latcrypt.setup("ibe")
    org.save("org")
    org.keygen(identity="ana")
    assert not os.path.exists("org.ledger")
    org.keygen(identity="bo", holder="bo")
    latcrypt.load("org.key").keygen(identity="cy")
    with pytest.warns(latcrypt.LatcryptWarning, match="only rotate"):
        org.revoke(holder="bo")
    assert listed() == [(0, "bo", True), (1, None, False)]


def test_rotation_reissues_what_is_not_revoked() -> None:
    org = latcrypt.setup("kpabe-compact", schema=BOOLS)
    old = [org.keygen(policy="hr", holder=holder) for holder in ("ana", "bo")]
    org.revoke(holder="ana")
    successor, [(entry, key)] = org.rotate()
    successor.save("org")
    assert listed() == [(entry.serial, "bo", False)]
    sealed = successor.public_key.encrypt(b"new", attributes={"hr": True})
    assert key.decrypt(sealed) == b"new"
    with pytest.raises(latcrypt.WrongAuthority):
        old[1].decrypt(sealed)
