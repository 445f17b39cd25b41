"""Sealed tables go from and to pandas."""

import gc
import io
import threading
import tracemalloc
from pathlib import Path

import latcrypt
import numpy as np
import pandas as pd
import pytest
from latcrypt import Authority, SecretKey
from support import cli

STAFF = {
    "attributes": [
        {"name": "dept", "type": "text"},
        {"name": "secret", "type": "bool"},
        {"name": "teams", "type": "set", "values": ["a", "b"], "default": ["a"]},
        {"name": "pay", "type": "bool", "restricted": True},
    ]
}
ROWS = 200_000


@pytest.fixture(scope="module")
def large(org: Authority) -> bytes:
    rows = (f"{'it' if row % 4 == 0 else 'hr'},{row},{'x' * 60}\n" for row in range(ROWS))
    return org.public_key.seal_table(("dept,row,filler\n" + "".join(rows)).encode())


def test_pandas_reads_a_keys_rows(key: SecretKey, large: bytes) -> None:
    with key.open(large) as file:
        assert pd.read_csv(file)["row"].tolist() == [row for row in range(ROWS) if row % 4]


def test_a_reader_holds_little_of_the_table(key: SecretKey, large: bytes) -> None:
    tracemalloc.start()
    with key.open(large) as file:
        size = sum(map(len, iter(lambda: file.read(10_000), b"")))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert size > 10_000_000 and peak < 4_000_000


def test_a_table_that_is_cut_short_gives_no_frame(key: SecretKey, large: bytes) -> None:
    with key.open(large[:-1]) as file:
        with pytest.raises(latcrypt.Damaged):
            pd.read_csv(file)
        with pytest.raises(latcrypt.Damaged):
            file.read()


def test_open_fails_for_a_key_that_opens_nothing(org: Authority, large: bytes) -> None:
    with pytest.raises(latcrypt.Denied):
        org.keygen(policy="dept = legal").open(large)


def test_a_dropped_reader_ends_its_thread(key: SecretKey, large: bytes) -> None:
    assert key.open(large).readline() == b"dept,row,filler\n"
    gc.collect()
    for thread in threading.enumerate():
        if thread.name == "latcrypt":
            thread.join(60)
            assert not thread.is_alive()


def test_a_frame_is_sealed_by_its_values() -> None:
    org = latcrypt.setup("kpabe-compact", schema=STAFF)
    frame = pd.DataFrame(
        {
            "Dept": ["hr", "hr", None, "it"],
            "secret": [False, True, False, False],
            "teams": [[], ["a"], ["b"], ["a", "b"]],
            "note": ['=1,"2"\rhr,false,a,x,1', "b", "c", "d"],
            "salary": [1, 2, 3, 4],
        }
    )
    org.public_key.seal_table(frame, restrict={"pay": "salary"}, output="t.lc")
    clerk, chief = org.keygen(policy="not teams has a"), org.keygen(policy="not secret", grant="pay")
    rows = pd.read_csv(clerk.open("t.lc"))
    assert rows["note"].tolist() == [frame["note"][0], "c"] and "salary" not in rows
    assert pd.read_csv(chief.open("t.lc", where="dept = it"))["salary"].tolist() == [4]
    chief.save("chief.key")
    assert pd.read_csv(io.BytesIO(cli("decrypt", "-k", "chief.key", "t.lc")))["salary"].tolist() == [1, 3, 4]

    for name, column in ("secret", [False, np.nan] * 2), ("Dept", [1.1] * 4), ("teams", [None] * 4):
        with pytest.raises(latcrypt.BadRequest) as caught:
            org.public_key.seal_table(frame.assign(**{name: column}), attributes={"pay": False})
        assert caught.value.subject == name.lower()


def test_a_cut_opens_for_its_own_policy(org: Authority, key: SecretKey) -> None:
    sealed = org.public_key.seal_table(b"dept,n\nhr,1\nit,2\n")
    cut = org.public_key.eval(sealed, policy="dept = hr")
    assert key.decrypt(cut) == b"dept,n\nhr,1\n" and len(cut) < len(sealed)


def test_an_inferred_schema_is_the_command_lines() -> None:
    Path("t.csv").write_text("dept,level,note\nhr,1,a\nit,3,b\nhr,2,c\n")
    cli("schema", "--from", "t.csv", "--columns", "dept,level", "-o", "schema.json")
    inferred = latcrypt.infer_schema("t.csv", columns=["dept", "level"])
    assert inferred == latcrypt.setup("kpabe-compact", schema="schema.json").public_key.schema
    assert [attribute["name"] for attribute in inferred["attributes"]] == ["dept", "level"]


@pytest.mark.parametrize("cell", [np.arange(2000), b"x", [1], {"a": 1}])
def test_a_cell_that_csv_cannot_hold_is_refused(org: Authority, cell: object) -> None:
    with pytest.raises(latcrypt.BadRequest, match="CSV cannot hold") as caught:
        org.public_key.seal_table(pd.DataFrame({"dept": ["hr", "hr"], "data": ["text", cell]}))
    assert caught.value.subject == "data"


def test_tags_go_through_pandas_and_back() -> None:
    org = latcrypt.setup("kpabe-compact", schema={"attributes": [{"name": "labels", "type": "tags"}]})
    key = org.keygen(policy="labels has b")
    frame = pd.DataFrame({"labels": [["a", "b"], ["b"], ["c"]], "n": [1, 2, 3]})
    for _ in range(2):
        frame = pd.read_csv(key.open(org.public_key.seal_table(frame)))
        assert frame.to_dict("list") == {"labels": ["a;b", "b"], "n": [1, 2]}


def test_a_frames_schema_is_that_of_its_csv() -> None:
    frame = pd.DataFrame(
        {"dept": ["hr", "it", "hr"], "level": [1, 3, 2], "teams": [["a", "b"], ["b"], ["a"]]}
    )
    assert latcrypt.infer_schema(frame) == latcrypt.infer_schema(
        b"dept,level,teams\nhr,1,a;b\nit,3,b\nhr,2,a\n"
    )
