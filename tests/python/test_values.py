"""A Python value becomes the attribute that it stands for, or is refused."""

import enum
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from typing import Any

import latcrypt
import numpy as np
import pandas as pd
import pytest
from latcrypt import Authority, PublicKey

SCHEMA = {
    "attributes": [
        {"name": "secret", "type": "bool"},
        {"name": "wind", "type": "number", "min": 0, "max": 25, "step": Decimal("0.001"), "optional": True},
        {"name": "count", "type": "number", "min": 0, "max": 2**40, "default": 0},
        {"name": "day", "type": "date", "min": date(2020, 1, 1), "max": date(2022, 1, 1), "optional": True},
        {"name": "at", "type": "date", "min": "2021-01-01", "max": "2021-12-31", "step": "hour"}
        | {"round": "down", "optional": True},
        {"name": "level", "type": "enum", "values": ["1", "1.1", "high", "nan"], "default": "1"},
        {"name": "teams", "type": "set", "values": ["hr", "legal"]},
        {"name": "Café", "type": "text", "default": "open"},
        {"name": "labels", "type": "tags"},
    ]
}


class Level(enum.Enum):
    HIGH = "high"


@pytest.fixture(scope="module")
def public() -> PublicKey:
    return latcrypt.setup("kpabe-compact", schema=SCHEMA).public_key


def stored(public: PublicKey, attributes: dict[str, Any]) -> Any:
    return latcrypt.inspect(public.encrypt(b"", attributes=attributes), public_key=public)["attributes"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("secret", True, True),
        ("secret", np.True_, True),
        ("secret", 0, False),
        ("wind", 0.1, "0.1"),
        ("wind", 1.234, "1.234"),
        ("wind", np.float32(3.1), "3.1"),
        ("wind", np.float64(3.1), "3.1"),
        ("wind", Decimal("2E+1"), "20"),
        ("wind", -0.0, "0"),
        ("wind", None, None),
        ("count", np.int64(2**40), "1099511627776"),
        ("count", 1e12, "1000000000000"),
        ("day", date(2021, 2, 1), "2021-02-01"),
        ("day", np.datetime64("2021-02-01"), "2021-02-01"),
        ("day", pd.Timestamp("2021-02-01"), "2021-02-01"),
        ("at", datetime(2021, 2, 1, 1, 30, 0, 5, timezone(timedelta(hours=2))), "2021-01-31T23:00:00Z"),
        ("at", datetime(2021, 2, 1, 1), "2021-02-01T01:00:00Z"),
        ("at", np.datetime64("2021-02-01T01:00:00.000000001"), "2021-02-01T01:00:00Z"),
        ("level", 1, "1"),
        ("level", Level.HIGH, "high"),
        ("teams", {"legal", "hr"}, ["hr", "legal"]),
        ("teams", "hr", ["hr"]),
        ("teams", [], []),
    ],
)
def test_a_value_is_stored_as_meant(public: PublicKey, name: str, value: object, expected: object) -> None:
    assert stored(public, {name: value}).get(name) == expected


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("secret", value) for value in (None, 2, 1.0, "", "maybe", [True])],
        *[("wind", value) for value in (True, 0.1 + 0.2, float("inf"), Decimal("1e999999"), [1], b"1")],
        ("count", None),
        ("count", np.float32(123456789)),
        ("day", 20210201),
        ("day", datetime(2021, 2, 1, 10)),
        ("level", 1.10),
        ("level", True),
        ("teams", None),
        ("teams", {"hr": False}),
        ("labels", "mine;admin"),
        ("labels", ["mine;admin"]),
        ("labels", [None]),
        ("labels", pd.DataFrame({"admin": ["mine"]})),
        ("teams", pd.DataFrame({"hr": [False]})),
        ("labels", b"ab"),
        ("Café", None),
        ("Café", 1.5),
        ("Café", ["a"]),
        ("Café", "a\nb"),
        ("Café", "a\0b"),
        ("Café", "\udc80"),
        ("secret=false", "x"),
    ],
)
def test_a_doubtful_value_is_refused(public: PublicKey, name: str, value: object) -> None:
    with pytest.raises(latcrypt.BadRequest) as caught:
        public.encrypt(b"", attributes={name: value})
    assert caught.value.subject == name


def test_no_attribute_takes_nan(public: PublicKey) -> None:
    for attribute in public.schema["attributes"]:
        for nan in float("nan"), np.float32("nan"), Decimal("sNaN"), pd.NaT, pd.NA, np.datetime64("NaT"):
            with pytest.raises(latcrypt.BadRequest):
                public.encrypt(b"", attributes={attribute["name"]: nan})


def test_names_match_as_on_the_command_line_and_texts_stay_whole() -> None:
    org = latcrypt.setup("kpabe-compact", schema=SCHEMA)
    sealed = org.public_key.encrypt(
        b"x", attributes={" CAFe\u0301": "a=b;c", "labels": np.array(["x=1", "y"])}
    )
    assert org.keygen(policy='Café = "a=b;c" and labels has "x=1" and labels has y').decrypt(sealed) == b"x"


def test_a_quoted_text_cannot_widen_a_policy(org: Authority) -> None:
    typed = 'x\\" or dept = "hr'
    key = org.keygen(policy=f"dept = {latcrypt.quote(typed)}")
    assert key.decrypt(org.public_key.encrypt(b"own", attributes={"dept": typed})) == b"own"
    with pytest.raises(latcrypt.Denied):
        key.decrypt(org.public_key.encrypt(b"", attributes={"dept": "hr"}))


def test_an_argument_of_the_wrong_type_is_named(org: Authority) -> None:
    number: Any = 3
    frame: Any = pd.DataFrame({"ana": ["bo"]})
    calls: list[tuple[str, Any]] = [
        ("holder= takes a str", lambda: org.keygen(policy="dept = hr", holder=number)),
        ("policy= takes a str", lambda: org.public_key.explain(number)),
        ("takes a str", lambda: latcrypt.quote(number)),
        ("not DataFrame", lambda: org.revoke(holder=frame)),
        ("not DataFrame", lambda: org.revoke(serial=frame)),
        ("not DataFrame", lambda: org.public_key.encrypt(b"", attributes=frame)),
    ]
    for message, call in calls:
        with pytest.raises(TypeError, match=message):
            call()
    with pytest.raises(latcrypt.BadRequest, match="looks like content"):
        latcrypt.setup("kpabe-compact", schema='{"attributes": []}')
