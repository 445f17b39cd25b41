"""A public key encrypts, seals and verifies."""

import json
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from . import _arrays, _folders, _frames, _native
from ._errors import BadRequest
from ._streams import (
    Message,
    Output,
    Path,
    Result,
    Source,
    expect_texts,
    message_of,
    path_of,
    sink_of,
    source_of,
    texts_of,
)
from ._values import Attributes, Speller

if TYPE_CHECKING:
    from ._secret import SecretKey

Signers: TypeAlias = "PublicKey | Iterable[PublicKey] | None"

_READERS = {"kpabe": "attributes", "kpabe-compact": "attributes", "cpabe": "policy", "ibe": "identity"}


def expect_only(scheme: str, allowed: Iterable[str], **given: object) -> None:
    """Refuses another scheme's arguments, since the caller may count on them to keep readers out."""
    for name, value in given.items():
        if value is not None and name not in allowed:
            raise BadRequest(f"{name}= does not apply to {scheme}")


def signer_of(key: "SecretKey | None") -> _native.SecretKey | None:
    if key is not None and not isinstance(getattr(key, "_native", None), _native.SecretKey):
        raise TypeError(f"sign= takes a secret key, not {type(key).__name__}")
    return None if key is None else key._native


def signers_of(given: Signers) -> list[_native.PublicKey] | None:
    """An empty list stays one, and is refused, so that it does not turn the check off."""
    if given is None:
        return None
    keys = list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(key, PublicKey) for key in keys):
        raise TypeError("signed_by= takes a PublicKey, or several")
    return [key._native for key in keys]


class PublicKey:
    """A public key of any scheme. It never changes, and any thread may use it."""

    def __init__(self, native: _native.PublicKey) -> None:
        self._native = native
        self._last_policy: tuple[str, _native.Policy] | None = None
        self.scheme = native.scheme()
        self.fingerprint = native.fingerprint()

    @classmethod
    def load(cls, source: Source) -> Self:
        native = _native.load(source_of(source), None)
        if not isinstance(native, _native.PublicKey):
            raise BadRequest("this is a secret key, but a public key is wanted")
        return cls(native)

    def save(self, output: Output, *, armor: bool = False, overwrite: bool = False) -> None:
        self._native.save(sink_of(output), armor, overwrite)

    def to_bytes(self, *, armor: bool = False) -> bytes:
        return self._native.save(None, armor, False)

    def __repr__(self) -> str:
        return f"<latcrypt.PublicKey {self.scheme} {self.fingerprint[:16]}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PublicKey) and other.fingerprint == self.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def __reduce__(self) -> tuple[Any, tuple[bytes]]:
        return PublicKey.load, (self.to_bytes(),)

    @property
    def schema(self) -> dict[str, Any]:
        """The schema, as setup() takes it."""
        return dict(json.loads(self._native.schema().json()))

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._native.schema())

    def _policy(self, text: str) -> _native.Policy:
        expect_texts(policy=text)
        last = self._last_policy
        if last is None or last[0] != text:
            last = self._last_policy = text, _native.parse_policy(self._native.schema(), text, [])
        return last[1]

    def explain(self, policy: str) -> dict[str, Any]:
        """Says how a policy is understood, and what it costs."""
        return dict(json.loads(_native.explain(self._native, self._policy(policy))))

    def encrypt(
        self,
        message: Message,
        *,
        attributes: Attributes | None = None,
        policy: str | None = None,
        identity: str | Iterable[str] | None = None,
        output: Output | None = None,
        armor: bool = False,
        compress: bool = False,
        sign: "SecretKey | None" = None,
    ) -> Result:
        """The key-policy schemes need `attributes`, cpabe a `policy`, and ibe one `identity` or several."""
        needed = _READERS.get(self.scheme, "")
        given = {"attributes": attributes, "policy": policy, "identity": identity}
        if needed and given.pop(needed) is None:
            raise BadRequest(f"{self.scheme} needs {needed}=")
        if self.scheme in ("gpv", "ipfe"):
            raise BadRequest("gpv only signs" if self.scheme == "gpv" else "ipfe needs encrypt_rows()")
        expect_only(self.scheme, (), **given)
        readers = [] if identity is None else texts_of(identity)
        if attributes is not None:
            readers = self._speller.entries(attributes)
        parsed = None if policy is None else self._policy(policy)
        source, sink = message_of(message), sink_of(output, message)
        return _native.encrypt(self._native, source, sink, readers, parsed, armor, compress, signer_of(sign))

    def encrypt_rows(
        self,
        rows: _arrays.Array | Source,
        *,
        label_column: int | None = None,
        output: Output | None = None,
        armor: bool = False,
    ) -> Result:
        """Encrypts an array, or a CSV or LIBSVM table, under ipfe. `label_column` counts from 1."""
        if _arrays.is_table_file(rows):
            return _native.encrypt_table(
                self._native, source_of(rows), sink_of(output, rows), armor, label_column
            )
        expect_only("an array", (), label_column=label_column)
        return _native.encrypt_matrix(self._native, _arrays.matrix_of(rows), sink_of(output), armor)

    def seal_table(
        self,
        table: _frames.DataFrame | Source,
        *,
        attributes: Attributes | None = None,
        restrict: Mapping[str, str | Iterable[str]] | None = None,
        quoted_lines: bool = False,
        max_envelope_bytes: int | None = None,
        output: Output | None = None,
        armor: bool = False,
        compress: bool = False,
        sign: "SecretKey | None" = None,
    ) -> Result:
        """Seals each row of a DataFrame, or of CSV or JSON Lines, under the attributes in its own columns.

        `attributes` gives those that the table lacks. `restrict` maps a restricted bool to the columns that
        it hides.
        """
        entries = self._speller.entries({} if attributes is None else attributes)
        settings = _native.seal_settings(entries, armor, compress, max_envelope_bytes, signer_of(sign))
        hidden = [(name, texts_of(columns)) for name, columns in (restrict or {}).items()]
        is_frame = _frames.is_pandas(table)
        source = _frames.reader_of(table, self._speller) if is_frame else source_of(table)
        return _native.seal_table(
            self._native, settings, source, sink_of(output, table), hidden, quoted_lines or is_frame
        )

    def seal_folder(
        self,
        folder: Path,
        *,
        attributes: Attributes | None = None,
        labels: _folders.Labels | None = None,
        allow_unmatched: bool = False,
        max_envelope_bytes: int | None = None,
        output: Output | None = None,
        armor: bool = False,
        compress: bool = False,
        sign: "SecretKey | None" = None,
    ) -> Result:
        """Seals each file under `attributes`, which a label for its path, a folder or a glob overrides."""
        entries = self._speller.entries({} if attributes is None else attributes)
        settings = _native.seal_settings(entries, armor, compress, max_envelope_bytes, signer_of(sign))
        table = None if labels is None else _folders.labels_of(labels, self._speller)
        return _native.seal_folder(
            self._native, settings, path_of(folder), sink_of(output, labels), table, allow_unmatched
        )

    def eval(
        self, sealed: Source, *, policy: str, output: Output | None = None, armor: bool = False
    ) -> Result:
        """Shrinks a ciphertext for the keys of one policy, or cuts their part out of a table or a folder."""
        source, sink = source_of(sealed), sink_of(output, sealed)
        return _native.evaluate(self._native, self._policy(policy), source, sink, armor)

    def verify(self, message: Message, signature: Source) -> None:
        """Returns only if the signature is good. Raises Denied if it names another key, or else Damaged."""
        _native.verify(self._native, message_of(message), source_of(signature))
