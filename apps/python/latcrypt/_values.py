"""These functions spell Python values as attributes. What could be read in two ways is refused."""

import datetime
import enum
import json
import numbers
import os
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeAlias

from . import _native
from ._errors import BadRequest, Error, error_of
from ._streams import Source, is_frame, source_of

# mypy infers `object` for a dict of mixed values, and numpy's scalars have no common type.
Attributes: TypeAlias = Mapping[str, Any]
Schema: TypeAlias = Mapping[str, Any] | Source

# From 2 to this power on, a float no longer tells whole numbers apart.
_SIGNIFICANT_BITS = {"float16": 11, "float32": 24}

_WANTED = {
    "bool": "True or False",
    "number": "a number",
    "date": "a date or a datetime",
    "enum": "a str or an int",
    "text": "a str or an int",
    "set": "a list of str or int",
    "tags": "a list of str or int",
}


def quote(text: str) -> str:
    """Returns the text as one name or value of a policy, whatever it holds.

    Texts match regardless of ASCII letter case and of the blanks around them, also in quotes.
    """
    if not isinstance(text, str):
        raise TypeError(f"quote() takes a str, not {type(text).__name__}")
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def fold(name: str) -> bytes:
    """Names match in NFC, and without regard to ASCII case or to the blanks around them."""
    return unicodedata.normalize("NFC", name).strip().encode(errors="surrogatepass").lower()


def is_numpy(value: object, *names: str) -> bool:
    return type(value).__module__ == "numpy" and type(value).__name__ in names


def number_text(value: object) -> str | None:
    """Returns None for what is no number. A float gets the digits that repr() shows, so 0.1 is 0.1."""
    if isinstance(value, bool):
        return None
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, Decimal):
        exact = value
    elif isinstance(value, float) or is_numpy(value, "float16", "float32", "longdouble"):
        exact = Decimal(float.__repr__(value) if isinstance(value, float) else str(value))
        if exact.is_finite() and abs(exact) >= 2 ** _SIGNIFICANT_BITS.get(type(value).__name__, 53):
            raise BadRequest(f"the float {exact} is too large to be exact; pass an int or a Decimal")
    else:
        return None
    if not exact.is_finite():
        raise BadRequest(f"{exact} is no value; pass None for one that is missing")
    return str(exact)


def _date_text(value: object) -> str | None:
    if not isinstance(value, datetime.date) and not is_numpy(value, "datetime64"):
        return None
    if value != value:
        raise BadRequest("NaT is no value; pass None for one that is missing")
    return value.isoformat() if isinstance(value, datetime.date) else str(value)


def _bool_text(value: object) -> str | None:
    if isinstance(value, int | numbers.Integral) or is_numpy(value, "bool", "bool_"):
        return "true" if value == 1 else "false" if value == 0 else None
    return None


# A float is no word: 1.10 would become "1.1", and a missing value "nan".
def _word_text(value: object) -> str | None:
    return number_text(value) if isinstance(value, numbers.Integral) else None


_SPELLERS: dict[str, Callable[[object], str | None]] = {
    "bool": _bool_text,
    "number": number_text,
    "date": _date_text,
}


@dataclass(frozen=True)
class Attribute:
    name: str
    type: str
    optional: bool
    has_default: bool

    def spell(self, value: object) -> str:
        """Returns the value as it stands after the equals sign of -A, or in a table's cell."""
        try:
            if value is None:
                return self._missing()
            return self._members(value) if self.type in ("set", "tags") else self._one(value)
        except BadRequest as error:
            raise self.refusal(str(error)) from None

    def refusal(self, message: str) -> Error:
        return error_of(BadRequest.cause, f"{self.name}: {message}", subject=self.name)

    # No policy can negate a text or a tag. Anywhere else, a value that is not known would pass for false.
    def _missing(self) -> str:
        if self.optional or self.type in ("text", "tags"):
            return ""
        raise BadRequest("has no value, and is not optional")

    def _one(self, value: object) -> str:
        if isinstance(value, enum.Enum):
            value = value.value
        text = value if isinstance(value, str) else _SPELLERS.get(self.type, _word_text)(value)
        if text is None:
            raise BadRequest(f"takes {_WANTED[self.type]}, and not this {type(value).__name__}")
        if not text.isascii() and any("\ud800" <= letter <= "\udfff" for letter in text):
            raise BadRequest("the text is not Unicode")
        return text

    def _members(self, value: object) -> str:
        is_list = isinstance(value, Iterable) and not isinstance(
            value, str | bytes | bytearray | memoryview | Mapping
        )
        members: Any = value if is_list and not is_frame(value) else [value]
        texts = [self._one(member) for member in members]
        if any(";" in text for text in texts):
            raise BadRequest("a member cannot hold ';'; pass a list for several")
        return ";".join(texts) or ";"


class Speller:
    """Spells records for one schema."""

    def __init__(self, schema: _native.Schema) -> None:
        attributes = [
            Attribute(item["name"], item["type"], item.get("optional", False), "default" in item)
            for item in json.loads(schema.json())["attributes"]
        ]
        self._exact = {attribute.name: attribute for attribute in attributes}
        self._folded = {fold(attribute.name): attribute for attribute in attributes}

    def find(self, name: object) -> Attribute | None:
        if not isinstance(name, str):
            return None
        return self._exact.get(name) or self._folded.get(fold(name))

    def entries(self, attributes: Attributes) -> list[str]:
        if not hasattr(attributes, "items") or is_frame(attributes):
            raise TypeError(f"attributes must be a dict, not {type(attributes).__name__}")
        entries = []
        for name, value in attributes.items():
            attribute = self.find(name)
            if attribute is None:
                raise error_of(BadRequest.cause, f"the schema has no attribute {name!r}", subject=str(name))
            if attribute.type == "bool" and (value is True or value is False):
                entries.append(attribute.name + ("=true" if value else "=false"))
            else:
                entries.append(attribute.name + "=" + attribute.spell(value))
        return entries


def _json_of(value: object) -> str:
    """Writes JSON in which a Decimal keeps its digits."""
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{json.dumps(key)}:{_json_of(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(_json_of, value)) + "]"
    return number_text(value) or json.dumps(_date_text(value) or value)


def schema_of(schema: Schema) -> _native.Schema:
    if isinstance(schema, str) and schema.lstrip().startswith(("{", "[")) and not os.path.exists(schema):
        raise BadRequest("a str names a file, and this one looks like content; pass a dict, or JSON as bytes")
    return _native.load_schema(
        _json_of(schema).encode() if isinstance(schema, Mapping) else source_of(schema)
    )
