"""An authority is what setup() makes: a secret key with its public key and, for some schemes, a ledger."""

import operator
import os
from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property
from typing import Literal, Self, TypeAlias

from . import _arrays, _native
from ._book import LEDGER_SCHEMES, Book, IssuedKey, beside
from ._errors import BadRequest, warn
from ._public import PublicKey, expect_only
from ._secret import SecretKey, load_secret
from ._streams import (
    Output,
    Path,
    Source,
    expect_texts,
    is_frame,
    passphrase_of,
    path_of,
    source_of,
    texts_of,
)
from ._values import Attributes, Schema, number_text, schema_of

Bound: TypeAlias = int | float | Decimal | None

OWN_KINDS = ("master-key", "secret-key")
_SETUP = {
    "kpabe": ["schema"],
    "kpabe-compact": ["schema"],
    "cpabe": ["schema"],
    "ibe": [],
    "gpv": [],
    "pre-bv": ["params"],
    "pre-gsw": [],
    "ipfe": ["model", "length", "max_x", "step_x", "max_y", "step_y"],
}
_KEYGEN = {
    "kpabe": ["policy", "grant", "all", "holder"],
    "kpabe-compact": ["policy", "grant", "all", "holder"],
    "cpabe": ["attributes", "holder"],
    "ibe": ["identity", "holder"],
    "pre-bv": ["to"],
    "pre-gsw": ["to"],
    "ipfe": ["vectors", "model"],
}


class Authority(SecretKey):
    """A master key, or the key pair of a signer or of a party to re-encryption. Any thread may use it."""

    def __init__(self, book: Book) -> None:
        super().__init__(book.master)
        self._book = book

    @classmethod
    def load(
        cls,
        source: Source,
        *,
        passphrase: str | bytes | None = None,
        ledger: Path | None = None,
        public_key: Path | None = None,
    ) -> Self:
        """NAME.key has its ledger in NAME.ledger and its public key in NAME.pub, unless these name others."""
        return cls._loaded(load_secret(source, passphrase), source, ledger, public_key)

    @classmethod
    def _loaded(
        cls,
        key: _native.SecretKey,
        source: Source,
        ledger: Path | None = None,
        public_key: Path | None = None,
    ) -> Self:
        if key.kind() not in OWN_KINDS:
            raise BadRequest(f"this is a {key.kind()}, but the key that setup made is wanted")
        ledger_path = public_path = None
        if isinstance(source, str | os.PathLike) and os.path.isfile(path := path_of(source)):
            ledger_path, public_path = beside(path, ".ledger"), beside(path, ".pub")
            if not os.path.isfile(public_path):  # Where only the key is a link, it lies beside the link.
                public_path = os.path.realpath(path.removesuffix(".key") + ".pub")
        if ledger is not None:
            ledger_path = os.path.realpath(path_of(ledger))
        if public_key is not None:
            public_path = os.path.realpath(path_of(public_key))
            PublicKey.load(public_path)  # A misspelt name must not pass for a key that revokes nothing.
        book = Book(key, ledger_path, public_path)
        book.is_named = ledger is not None
        return cls(book)

    def save(
        self,
        output: Output,
        *,
        passphrase: str | bytes | None = None,
        armor: bool = False,
        overwrite: bool = False,
    ) -> None:
        """For NAME or NAME.key, writes NAME.key, NAME.pub and any ledger, which goes on in NAME.ledger."""
        if not isinstance(output, str | os.PathLike):
            raise TypeError("an authority is several files, so save() needs their name; see also to_bytes()")
        name = path_of(output).removesuffix(".key")
        if not os.path.basename(name):
            raise BadRequest("save() writes NAME.key and NAME.pub, so it needs a name")
        self._book.save(name, passphrase_of(passphrase), armor, overwrite)

    @property
    def public_key(self) -> PublicKey:
        """The key to hand out, with every revocation so far, also those of other processes."""
        return self._book.public_key()

    def keygen(
        self,
        *,
        policy: str | None = None,
        grant: str | Iterable[str] | None = None,
        all: bool = False,
        attributes: Attributes | None = None,
        identity: str | None = None,
        holder: str | None = None,
        to: PublicKey | None = None,
        vectors: _arrays.Array | Source | None = None,
        model: Source | None = None,
    ) -> SecretKey:
        """Issues a key. Each argument is the flag of `latcrypt keygen` that has its name."""
        if self.scheme not in _KEYGEN:
            raise BadRequest(f"{self.scheme} issues no keys")
        given: dict[str, object] = {
            "policy": policy,
            "grant": grant,
            "all": all or None,
            "attributes": attributes,
        }
        given |= {"identity": identity, "holder": holder, "to": to, "vectors": vectors, "model": model}
        expect_only(self.scheme, _KEYGEN[self.scheme], **given)
        expect_texts(policy=policy, identity=identity, holder=holder)
        if model is not None:
            expect_only("a key for a model", (), vectors=vectors)
            return self._disclosed(_native.model_key(self._native, source_of(model)))
        if given[needed := _KEYGEN[self.scheme][0]] is None:
            raise BadRequest(f"{self.scheme} needs {needed}=")
        if to is not None:
            return SecretKey(_native.delegate(self._native, to._native))
        if vectors is not None and _arrays.is_table_file(vectors):
            return self._disclosed(_native.table_key(self._native, source_of(vectors)))
        if vectors is not None:
            return self._disclosed(_native.matrix_key(self._native, _arrays.matrix_of(vectors)))

        names = self._names
        granted = texts_of(() if grant is None else grant)
        parsed = None if policy is None else _native.parse_policy(names._native.schema(), policy, granted)
        entries = None if attributes is None else names._speller.entries(attributes)
        request = _native.key_request(parsed, all, entries, identity, holder)
        return SecretKey(self._book.issue(request, holder is not None))

    @cached_property
    def _names(self) -> PublicKey:
        """This key lists no revocation, and serves only for its schema."""
        return PublicKey(self._native.public_key())

    @staticmethod
    def _disclosed(key: _native.SecretKey) -> SecretKey:
        rank, length = _native.disclosure(key)
        if 2 * rank > length:
            warn(f"the key reveals rank {rank} of {length}, so its holder learns most of each row")
        return SecretKey(key)

    def _expect_ledger(self) -> None:
        if self.scheme not in LEDGER_SCHEMES:
            raise BadRequest(f"{self.scheme} has no ledger")
        if not self._book.exists():
            raise BadRequest("this authority has no ledger; the first keygen() with holder= starts one")

    def keys(self) -> list[IssuedKey]:
        """Lists the ledger, in the order of the serials."""
        self._expect_ledger()
        with self._book.locked() as ledger:
            return [IssuedKey._parse(line) for line in ledger.keys()]  # noqa: SIM118

    def revoke(self, *, holder: str | Iterable[str] = (), serial: int | Iterable[int] = ()) -> PublicKey:
        """Revokes these holders' keys and these serials, rewrites the public key's file, and returns it."""
        self._expect_ledger()
        if is_frame(serial):
            raise TypeError(f"serial= takes an int, or several, not {type(serial).__name__}")
        holders, serials = texts_of(holder), list(serial) if isinstance(serial, Iterable) else [serial]
        if not holders and not serials:
            raise BadRequest("revoke() needs holder= or serial=")
        for number in serials:
            if isinstance(number, bool) or not 0 <= operator.index(number) < 2**32:
                raise BadRequest(f"{number} is no serial")
        self._book.revoke(holders, [int(number) for number in serials])
        return self.public_key

    def rotate(
        self, *, scheme: str | None = None, schema: Schema | None = None
    ) -> tuple["Authority", list[tuple[IssuedKey, SecretKey]]]:
        """Returns a new authority, and a new key for each that is not revoked. Save it before they go out."""
        self._expect_ledger()
        expect_texts(scheme=scheme)
        parsed = None if schema is None else schema_of(schema)
        with self._book.locked() as ledger:
            master, new_ledger, keys = ledger.rotate(scheme, parsed)
        reissued = [(IssuedKey._parse(line), SecretKey(key)) for line, key in keys]
        return Authority(Book.of_new(master, new_ledger)), reissued


def _range_of(bound: Bound, step: Bound) -> tuple[str, str]:
    texts = ["" if value is None else number_text(value) for value in (bound, step)]
    if texts[0] is None or texts[1] is None:
        raise TypeError("a bound or a step must be a number")
    return texts[0], texts[1]


def setup(
    scheme: str,
    *,
    schema: Schema | None = None,
    params: Literal["flooded", "compact"] | None = None,
    length: int | None = None,
    max_x: Bound = None,
    step_x: Bound = None,
    max_y: Bound = None,
    step_y: Bound = None,
    model: Source | None = None,
) -> Authority:
    """Makes an authority, in memory until save(). Each argument is a flag of `latcrypt setup`."""
    if scheme not in _SETUP:
        raise BadRequest(f"there is no scheme {scheme!r}; there are {', '.join(_SETUP)}")
    ranges = {"length": length, "max_x": max_x, "step_x": step_x, "max_y": max_y, "step_y": step_y}
    expect_only(scheme, _SETUP[scheme], schema=schema, params=params, model=model, **ranges)
    if length is not None and length < 1:
        raise BadRequest("length= must be at least 1")
    public_key = None
    if model is not None:
        expect_only("a model", (), max_y=max_y, step_y=step_y)
        master, public_key = _native.setup_model(source_of(model), length or 0, _range_of(max_x, step_x))
    elif scheme == "ipfe":
        if length is None or max_x is None or max_y is None:
            raise BadRequest("ipfe needs length=, max_x= and max_y=, or model=")
        master, public_key = _native.setup_products(
            length, _range_of(max_x, step_x), _range_of(max_y, step_y)
        )
    elif schema is None and "schema" in _SETUP[scheme]:
        raise BadRequest(f"{scheme} needs schema=")
    elif params not in (None, "flooded", "compact"):
        raise BadRequest(f"params= takes 'flooded' or 'compact', not {params!r}")
    else:
        master = _native.setup(scheme, None if schema is None else schema_of(schema), params == "compact")
    return Authority(Book.of_new(master, public_key=public_key))
