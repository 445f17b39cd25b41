"""Every scheme works from Python, on the command line's files, and fails with its exit code's class."""

import errno
import pickle
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import latcrypt
import numpy as np
import pytest
from latcrypt import Authority, SecretKey, _arrays
from support import BOOLS, DEPT, ROOT, cli

KEY_POLICY = {"policy": "hr"}, {"attributes": {"hr": True}}, {"attributes": {"legal": True}}
CASES: dict[str, tuple[Any, Any, Any]] = {
    "kpabe": KEY_POLICY,
    "kpabe-compact": KEY_POLICY,
    "cpabe": ({"attributes": {"hr": True}}, {"policy": "hr or legal"}, {"policy": "legal"}),
    "ibe": ({"identity": "ana"}, {"identity": ["bo", "ana"]}, {"identity": "banana"}),
}


@pytest.mark.parametrize("scheme", CASES)
def test_a_key_opens_its_own_files_here_and_on_the_command_line(scheme: str) -> None:
    rights, admitted, other = CASES[scheme]
    org = latcrypt.setup(scheme, schema=None if scheme == "ibe" else BOOLS)
    key = org.keygen(**rights)
    sealed = org.public_key.encrypt(b"hello", **admitted, armor=True, compress=True)
    assert sealed.startswith(b"-----BEGIN") and key.decrypt(sealed) == b"hello"
    key.save("ana.key")
    assert cli("decrypt", "-k", "ana.key", feed=sealed) == b"hello"
    with pytest.raises(latcrypt.Denied):
        key.decrypt(org.public_key.encrypt(b"hello", **other))
    with pytest.raises(latcrypt.BadRequest, match="needs"):
        org.public_key.encrypt(b"hello")


def test_another_schemes_argument_is_refused(org: Authority) -> None:
    with pytest.raises(latcrypt.BadRequest, match="policy= does not apply"):
        org.public_key.encrypt(b"", attributes={"dept": "hr"}, policy="dept = it")
    with pytest.raises(latcrypt.BadRequest, match="identity= does not apply"):
        org.keygen(policy="dept = hr", identity="ana")
    with pytest.raises(latcrypt.BadRequest, match="there is no scheme"):
        latcrypt.setup("rsa")


def test_signatures() -> None:
    signer = latcrypt.setup("gpv")
    signer.save("ana")
    Path("memo").write_bytes(b"memo")
    signer.sign(Path("memo"), output="memo.sig")
    cli("verify", "-p", "ana.pub", "--signature", "memo.sig", "memo")
    signer.public_key.verify(b"memo", "memo.sig")
    with pytest.raises(latcrypt.Damaged):
        signer.public_key.verify(b"Memo", "memo.sig")
    with pytest.raises(latcrypt.Denied):
        latcrypt.setup("gpv").public_key.verify(b"memo", "memo.sig")


def test_signed_files_tables_and_folders(org: Authority, key: SecretKey) -> None:
    ana, bo, public = latcrypt.setup("gpv"), latcrypt.setup("gpv").public_key, org.public_key
    ana.save("ana")
    key.save("hr.key")
    Path("docs").mkdir()
    Path("docs/memo").write_bytes(b"memo")
    memo = public.encrypt(b"memo", attributes={"dept": "hr"}, sign=ana)
    table = public.seal_table(b"dept,pay\nhr,5\n", sign=ana)
    folder = public.seal_folder("docs", attributes={"dept": "hr"}, sign=ana)
    assert cli("decrypt", "-k", "hr.key", "--from", "ana.pub", feed=memo) == b"memo"
    calls: list[Callable[..., object]] = [
        partial(key.decrypt, memo),
        partial(key.open, memo),
        partial(key.decrypt, table),
        partial(key.open, table, where="dept = hr"),
        partial(key.entries, folder),
        partial(key.restore, folder, "out"),
    ]
    for call in calls:
        with pytest.raises(latcrypt.Damaged, match="signer"):
            call(signed_by=bo)
        with pytest.raises(latcrypt.BadRequest, match="at least one"):
            call(signed_by=[])
        with pytest.raises(TypeError, match="signed_by="):
            call(signed_by="ana.pub")
        call(signed_by=[bo, ana.public_key])
    with pytest.raises(latcrypt.Damaged, match="not signed"):
        key.decrypt(public.encrypt(b"memo", attributes={"dept": "hr"}), signed_by=bo)
    with pytest.raises(latcrypt.BadRequest, match="gpv"):
        public.encrypt(b"memo", attributes={"dept": "hr"}, sign=key)
    with pytest.raises(TypeError, match="sign="):
        public.encrypt(b"memo", attributes={"dept": "hr"}, sign=bo)  # type: ignore[arg-type]


@pytest.mark.parametrize("scheme", CASES)
def test_reseal_carries_the_readers_or_changes_them(scheme: str) -> None:
    rights, admitted, other = CASES[scheme]
    old, new = (latcrypt.setup(scheme, schema=None if scheme == "ibe" else BOOLS) for _ in range(2))
    key, signer = new.keygen(**rights), latcrypt.setup("gpv")
    sealed = old.public_key.encrypt(b"hello", **admitted)
    fresh = old.reseal(sealed, new.public_key, sign=signer)
    assert key.decrypt(fresh, signed_by=signer.public_key) == b"hello"
    change = {"attributes": {"hr": False}} if "attributes" in other else other
    with pytest.raises(latcrypt.Denied):
        key.decrypt(key.reseal(fresh, new.public_key, **change, drop_signature=True))
    with pytest.raises(latcrypt.BadRequest, match="nobody"):
        old.reseal(sealed, new.public_key, identity=[])


@pytest.mark.filterwarnings("ignore::latcrypt.LatcryptWarning")
@pytest.mark.parametrize("scheme", ["pre-bv", "pre-gsw"])
def test_reencryption(scheme: str) -> None:
    ana, bo = latcrypt.setup(scheme), latcrypt.setup(scheme)
    sealed = ana.public_key.encrypt(b"hello")
    passed = ana.keygen(to=bo.public_key).reencrypt(sealed)
    assert ana.decrypt(sealed, checked_only=True) == bo.decrypt(passed) == b"hello"
    with pytest.raises(latcrypt.Denied):
        bo.decrypt(sealed)
    with pytest.raises(latcrypt.BadRequest):
        bo.decrypt(passed, checked_only=True)


def test_inner_products_equal_numpys() -> None:
    random = np.random.default_rng(1)
    rows, vectors = random.integers(-9, 10, (8, 40)).T, random.integers(-3, 4, (2, 8), np.int8)
    org = latcrypt.setup("ipfe", length=8, max_x=9, max_y=3)
    org.save("org")
    org = Authority.load("org.key")
    key = org.keygen(vectors=vectors)
    products = key.products(org.public_key.encrypt_rows(rows))
    assert products.dtype == np.int64 and np.array_equal(products, rows @ vectors.T)
    assert key.products(org.public_key.encrypt_rows(b"1,0,0,0,0,0,0,0\n")).tolist() == [list(vectors[:, 0])]
    masked = np.ma.masked_equal([1, 2] * 4, 2)
    for bad in [np.full((2, 8), np.nan), rows[:, :7], rows * 2, rows + 0.5, rows[:0], [["1"] * 8], masked]:
        with pytest.raises(latcrypt.BadRequest):
            org.public_key.encrypt_rows(bad)


def test_results_past_64_bits_stay_exact() -> None:
    assert _arrays.array_of(b"1,-9223372036854775808\n3,4\n", whole=True).dtype == np.int64
    assert _arrays.array_of(b"1,9223372036854775808\n3,4\n", whole=True).tolist() == [[1, 2**63], [3, 4]]
    assert _arrays.array_of(b"-0.5\n1e-400\n", whole=False).tolist() == [[-0.5], [0]]
    assert _arrays.array_of(b"", whole=True).shape == (0, 0)


def test_floats_keep_their_digits() -> None:
    org = latcrypt.setup("ipfe", length=1, max_x=100, step_x=0.001, max_y=2)
    with pytest.warns(latcrypt.LatcryptWarning, match="rank 1 of 1") as caught:
        key = org.keygen(vectors=[2])
    assert caught[0].filename == __file__
    for dtype in np.float32, np.float64:
        sealed = org.public_key.encrypt_rows(np.array([[1.234], [-0.1], [1e-30]], dtype))
        assert key.products(sealed).tolist() == [[2.468], [-0.2], [0]]


@pytest.mark.filterwarnings("ignore::latcrypt.LatcryptWarning")
def test_classification_equals_libsvms() -> None:
    digits = (ROOT / "tests/data/digits/digits").read_text().splitlines(keepends=True)
    Path("train").write_text("".join(digits[:30]))
    Path("test").write_text("".join(digits[30:40]))
    subprocess.run(["svm-train", "-q", "-t", "0", "train", "model"], check=True)
    subprocess.run(["svm-predict", "-q", "test", "model", "labels"], check=True)
    lab = latcrypt.setup("ipfe", model="model", max_x=16)
    key, sealed = lab.keygen(model="model"), lab.public_key.encrypt_rows("test")
    assert np.array_equal(key.classify(sealed), np.loadtxt("labels"))
    assert key.classify(sealed, scores=True).shape == (10, 45)


def test_each_exit_code_has_its_class(org: Authority, key: SecretKey) -> None:
    sealed = org.public_key.encrypt(b"hello", attributes={"dept": "hr"})
    stranger = latcrypt.setup("kpabe-compact", schema=DEPT).public_key
    protected = key.to_bytes(passphrase="right")

    def without_card() -> None:
        latcrypt.configure(backend="cuda", device=99)
        key.decrypt(sealed)

    failures: list[tuple[int, type, Callable[[], object]]] = [
        (1, latcrypt.SystemFailure, lambda: latcrypt.load("missing")),
        (2, latcrypt.BadRequest, lambda: org.keygen(policy="dept =")),
        (3, latcrypt.Denied, lambda: key.decrypt(org.public_key.encrypt(b"", attributes={"dept": "it"}))),
        (4, latcrypt.Damaged, lambda: key.decrypt(sealed[:-1])),
        (6, latcrypt.WrongPassphrase, lambda: latcrypt.load(protected, passphrase="wrong")),
        (7, latcrypt.WrongAuthority, lambda: key.decrypt(stranger.encrypt(b"", attributes={"dept": "hr"}))),
        (5, latcrypt.Unavailable, without_card),
    ]
    for cause, kind, fail in failures:
        with pytest.raises(latcrypt.Error) as caught:
            fail()
        copy = pickle.loads(pickle.dumps(caught.value))
        assert (type(copy), copy.cause, str(copy)) == (kind, cause, str(caught.value))
        assert cause != 1 or (caught.value.errno, copy.subject) == (errno.ENOENT, "missing")


def test_keys_load_as_their_own_kind(org: Authority, key: SecretKey) -> None:
    assert pickle.loads(pickle.dumps(org.public_key)) == latcrypt.load(org.public_key.to_bytes(armor=True))
    assert [type(latcrypt.load(one.to_bytes())) for one in (org, key)] == [Authority, SecretKey]
    assert latcrypt.inspect(key.to_bytes())["holder"] == "ana"
    with pytest.raises(TypeError, match="neither pickled"):
        pickle.dumps(key)
    with pytest.raises(latcrypt.BadRequest, match="a public key is wanted"):
        latcrypt.PublicKey.load(key.to_bytes())
    with pytest.raises(latcrypt.BadRequest, match="setup made"):
        Authority.load(key.to_bytes())
