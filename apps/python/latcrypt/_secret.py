"""Secret keys decrypt, alone or as a keyring, and sign."""

import io
import json
from collections.abc import Iterable
from functools import cached_property, partial
from typing import NoReturn, Self

from . import _arrays, _native
from ._errors import BadRequest
from ._folders import Entry, filter_of
from ._public import PublicKey, Signers, signer_of, signers_of
from ._reader import open_reader
from ._streams import (
    Message,
    Output,
    Path,
    Result,
    Source,
    message_of,
    passphrase_of,
    path_of,
    sink_of,
    source_of,
    texts_of,
)
from ._values import Attributes


class Keyring:
    """Several keys, of any schemes and authorities, which open whatever one of them opens."""

    def __init__(self, keys: Iterable["Keyring"]) -> None:
        self._natives: list[_native.SecretKey] = []
        for key in keys:
            if not isinstance(key, Keyring):
                raise TypeError(f"expected a secret key, not {type(key).__name__}")
            self._natives += key._natives
        if not self._natives:
            raise BadRequest("a keyring needs a key")

    def __reduce__(self) -> NoReturn:
        raise TypeError("a secret key is neither pickled nor copied; save() or to_bytes() hands it on")

    def decrypt(
        self,
        sealed: Source,
        *,
        output: Output | None = None,
        checked_only: bool = False,
        signed_by: Signers = None,
    ) -> Result:
        """Returns the message; of a sealed table these keys' rows, and of a sealed folder a tar stream.

        With `signed_by`, a file that none of those gpv keys has signed raises Damaged.
        """
        signers = signers_of(signed_by)
        return _native.decrypt(
            self._natives, source_of(sealed), sink_of(output, sealed), checked_only, signers
        )

    def reseal(
        self,
        sealed: Source,
        to: PublicKey,
        *,
        attributes: Attributes | None = None,
        drop: str | Iterable[str] = (),
        policy: str | None = None,
        identity: str | Iterable[str] | None = None,
        output: Output | None = None,
        armor: bool = False,
        sign: "SecretKey | None" = None,
        drop_signature: bool = False,
        signed_by: Signers = None,
    ) -> Result:
        """Encrypts a ciphertext afresh to `to`, for the same readers unless an argument changes them."""
        if not isinstance(to, PublicKey):
            raise TypeError(f"expected a PublicKey, not {type(to).__name__}")
        entries = [] if attributes is None else to._speller.entries(attributes)
        parsed = None if policy is None else to._policy(policy)
        identities = [] if identity is None else texts_of(identity)
        if identity is not None and not identities:  # The library would keep the old readers.
            raise BadRequest("identity= names nobody")
        settings = _native.reseal_settings(entries, texts_of(drop), parsed, identities, armor, drop_signature)
        source, sink = source_of(sealed), sink_of(output, sealed)
        return _native.reseal(
            self._natives, to._native, settings, source, sink, signer_of(sign), signers_of(signed_by)
        )

    def open(
        self,
        sealed: Source,
        *,
        where: str | None = None,
        allow_partial: bool = False,
        signed_by: Signers = None,
    ) -> io.BufferedReader:
        """Returns what decrypt() does, as a binary file that is decrypted while it is read.

        A read raises Damaged where the input turns out to be changed or cut short. `where` narrows a sealed
        table or folder to the parts that also satisfy this policy.
        """
        source, signers = source_of(sealed), signers_of(signed_by)
        if where is None and not allow_partial:
            return open_reader(lambda write: _native.decrypt(self._natives, source, write, False, signers))
        settings = _native.open_settings(where, allow_partial, signers)
        return open_reader(partial(_native.open_archive, self._natives, settings, source))

    def entries(
        self,
        sealed: Source,
        *,
        only: str | Iterable[str] | None = None,
        where: str | None = None,
        allow_partial: bool = False,
        signed_by: Signers = None,
    ) -> list[Entry]:
        """Lists what these keys open of a sealed folder, sorted by path. It does not check the contents."""
        settings = _native.open_settings(where, allow_partial, signers_of(signed_by))
        listed = _native.list_folder(self._natives, settings, filter_of(only), source_of(sealed))
        return [Entry._parse(*entry) for entry in listed]

    def restore(
        self,
        sealed: Source,
        folder: Path,
        *,
        only: str | Iterable[str] | None = None,
        where: str | None = None,
        allow_partial: bool = False,
        signed_by: Signers = None,
        max_bytes: int | None = None,
        overwrite: bool = False,
    ) -> None:
        """Writes what these keys open of a sealed folder below `folder`, whole or not at all."""
        settings = _native.open_settings(where, allow_partial, signers_of(signed_by))
        chosen = filter_of(only, max_bytes)
        _native.restore_folder(self._natives, settings, chosen, source_of(sealed), path_of(folder), overwrite)


class SecretKey(Keyring):
    """A secret key of any scheme. It never changes, and any thread may use it."""

    def __init__(self, native: _native.SecretKey) -> None:
        self._native = native
        self._natives = [native]
        self.scheme = native.scheme()
        self.kind = native.kind()

    @classmethod
    def load(cls, source: Source, *, passphrase: str | bytes | None = None) -> Self:
        return cls(load_secret(source, passphrase))

    def save(
        self,
        output: Output,
        *,
        passphrase: str | bytes | None = None,
        armor: bool = False,
        overwrite: bool = False,
    ) -> None:
        """A file that is named by its path gets the mode 0600."""
        self._native.save(sink_of(output), armor, overwrite, passphrase_of(passphrase))

    def to_bytes(self, *, passphrase: str | bytes | None = None, armor: bool = False) -> bytes:
        return self._native.save(None, armor, False, passphrase_of(passphrase))

    def __repr__(self) -> str:
        return f"<latcrypt.{type(self).__name__} {self.scheme} {self.kind}>"

    def sign(self, message: Message, *, output: Output | None = None, armor: bool = False) -> Result:
        """Makes a detached signature, with a gpv key."""
        return _native.sign(self._native, message_of(message), sink_of(output, message), armor)

    def reencrypt(self, sealed: Source, *, output: Output | None = None, armor: bool = False) -> Result:
        """Turns the delegator's ciphertext into the recipient's, with a re-encryption key."""
        return _native.reencrypt(self._native, source_of(sealed), sink_of(output, sealed), armor)

    @cached_property
    def _has_steps(self) -> bool:
        if self.scheme != "ipfe":
            raise BadRequest(f"this is a key for {self.scheme}, but one for ipfe is wanted")
        params = json.loads(_native.inspect_secret(self._native))["params"]
        return "step_x" in params or "step_y" in params

    def products(self, sealed: Source) -> _arrays.Array:
        """Returns an array with a row for each encrypted row, and a column for each vector of this ipfe key.

        It holds integers, or floats if the authority has a step.
        """
        whole = not self._has_steps
        return _arrays.array_of(self.decrypt(sealed), whole)

    def classify(self, sealed: Source, *, scores: bool = False) -> _arrays.Array:
        """Returns the model's prediction for each encrypted row, or a row of decision values, as floats."""
        results = _arrays.array_of(_native.classify(self._native, source_of(sealed), scores), whole=False)
        return results if scores else results.ravel()


def load_secret(source: Source, passphrase: str | bytes | None) -> _native.SecretKey:
    native = _native.load(source_of(source), passphrase_of(passphrase))
    if not isinstance(native, _native.SecretKey):
        raise BadRequest("this is a public key, but a secret key is wanted")
    return native
