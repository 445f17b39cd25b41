"""These functions take a file of any scheme."""

import json
from collections.abc import Iterable
from typing import Any, Literal

from . import _frames, _native
from ._authority import OWN_KINDS, Authority
from ._public import PublicKey
from ._secret import SecretKey
from ._streams import Source, passphrase_of, source_of, texts_of


def load(source: Source, *, passphrase: str | bytes | None = None) -> Any:
    """Returns a PublicKey, a SecretKey or an Authority. Each of these has a load() that takes no other."""
    key = _native.load(source_of(source), passphrase_of(passphrase))
    if isinstance(key, _native.PublicKey):
        return PublicKey(key)
    return Authority._loaded(key, source) if key.kind() in OWN_KINDS else SecretKey(key)


def inspect(source: Source, *, public_key: PublicKey | None = None) -> dict[str, Any]:
    """Describes any file, as `latcrypt inspect --json` does. The key names a ciphertext's attributes."""
    return dict(json.loads(_native.inspect(source_of(source), public_key._native if public_key else None)))


def infer_schema(
    table: _frames.DataFrame | Source,
    *,
    columns: str | Iterable[str] = (),
    text: str | Iterable[str] = (),
    order: Literal["dmy", "mdy"] | None = None,
) -> dict[str, Any]:
    """Proposes a schema for a DataFrame, CSV or JSON Lines, as `latcrypt schema --from` does."""
    source = _frames.reader_of(table) if _frames.is_pandas(table) else source_of(table)
    schema = _native.infer_schema(source, texts_of(columns), texts_of(text), order)
    return dict(json.loads(schema.json()))
