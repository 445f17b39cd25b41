"""An authority's ledger and public key lie where the command line keeps them, or else in memory."""

import contextlib
import datetime
import errno
import json
import os
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from . import _native
from ._errors import BadRequest, SystemFailure, WrongAuthority, error_of, warn
from ._public import PublicKey

LEDGER_SCHEMES = ("kpabe", "kpabe-compact", "cpabe", "ibe")
_MISSING_LEDGER = 500

# A child that was forked while a ledger was locked would keep that lock for as long as it lived.
lock = threading.RLock()


@dataclass(frozen=True)
class IssuedKey:
    """What a ledger knows of one key. `policy` has the attributes under cpabe, and the identity under ibe."""

    serial: int
    holder: str | None
    policy: str
    issued: datetime.datetime
    revoked: bool

    @classmethod
    def _parse(cls, line: str) -> Self:
        entry = json.loads(line)
        issued = datetime.datetime.fromisoformat(entry["issued"])
        return cls(entry["serial"], entry["holder"], entry["policy"], issued, entry["revoked"])


def beside(key_path: str, suffix: str) -> str:
    """A link to the key is followed, so that one key has one ledger."""
    return os.path.realpath(key_path).removesuffix(".key") + suffix


def _stamp(path: str | None) -> object:
    try:
        status = os.stat(path) if path else None
    except OSError:
        return None
    return status and (status.st_ino, status.st_size, status.st_ctime_ns)


class Book:
    """Sees to it that a master key has at most one ledger, and that its public key has every revocation."""

    def __init__(self, master: _native.SecretKey, ledger_path: str | None, public_path: str | None) -> None:
        self.master = master
        self.ledger_path = ledger_path
        self.public_path = public_path
        self.can_revoke = master.scheme() == "kpabe-compact"
        # A ledger that the caller has named records every key, also without a holder.
        self.is_named = False
        self._ledger: _native.Ledger | None = None
        # Only the process that made a master key may keep its ledger in memory.
        self._maker: int | None = None
        self._public: tuple[object, PublicKey] | None = None

    @classmethod
    def of_new(
        cls,
        master: _native.SecretKey,
        ledger: _native.Ledger | None = None,
        public_key: _native.PublicKey | None = None,
    ) -> Self:
        book = cls(master, None, None)
        book._public = (None, PublicKey(public_key)) if public_key else None
        book._maker = os.getpid()
        book._ledger = ledger or (_native.start_ledger(master) if book.can_revoke else None)
        return book

    def exists(self) -> bool:
        if self._ledger or self.can_revoke:
            return True
        is_possible = self.master.scheme() in LEDGER_SCHEMES
        return is_possible and self.ledger_path is not None and _native.is_ledger(self.ledger_path)

    def _expect_own(self) -> None:
        if self._maker is None:
            message = "this master key is without its ledger; load it from its path, or with ledger="
            raise error_of(BadRequest.cause, message, _MISSING_LEDGER)
        if self._maker != os.getpid():
            raise BadRequest(
                "this ledger is in the memory of another process; save() the authority, then fork"
            )

    @contextlib.contextmanager
    def locked(self) -> Iterator[_native.Ledger]:
        """The ledger adopts the public key's revocations, so that one from a backup cannot undo them."""
        with lock:
            if self.ledger_path is None:
                self._expect_own()
                self._ledger = self._ledger or _native.start_ledger(self.master)
            elif self._ledger is None:
                self._ledger = _native.open_ledger(self.master, self.ledger_path)
            ledger = self._ledger
            ledger.lock()
            try:
                if self.can_revoke and self.public_path and os.path.isfile(self.public_path):
                    ledger.adopt(PublicKey.load(self.public_path)._native)
                yield ledger
            finally:
                ledger.unlock()

    def public_key(self) -> PublicKey:
        """Keeps the key, and so its expansion, for as long as neither file changes."""
        stamps = (_stamp(self.ledger_path), _stamp(self.public_path)) if self.can_revoke else None
        if (known := self._public) and known[0] == stamps:
            return known[1]
        with lock:
            if self.master.scheme() == "ipfe":
                key = self._read_public_key()
            elif not self.can_revoke:
                key = PublicKey(self.master.public_key())
            elif self._ledger and self.ledger_path is None:
                key = PublicKey(self._ledger.public_key())
            else:
                with self.locked() as ledger:
                    key = PublicKey(ledger.public_key())
            self._public = stamps, known[1] if known and known[1] == key else key
            return self._public[1]

    def _read_public_key(self) -> PublicKey:
        if self.public_path is None:
            raise BadRequest("an ipfe master key does not hold its public key; load it with public_key=")
        key = PublicKey.load(self.public_path)
        described = _native.inspect(key.to_bytes(), None), _native.inspect_secret(self.master)
        if len({json.loads(text)["authority"] for text in described}) > 1:
            raise WrongAuthority(f"{self.public_path!r} belongs to another authority than the master key")
        return key

    def issue(self, request: _native.KeyRequest, has_holder: bool) -> _native.SecretKey:
        if not (has_holder or self.is_named or self.exists()):
            return _native.issue_unrecorded(self.master, request)
        with lock:
            if self.ledger_path and not self.exists() and not os.path.lexists(self.ledger_path):
                key = self._first_key(request, self.ledger_path)
                if key:
                    return key
            with self.locked() as ledger:
                return ledger.issue(request)

    # The file appears with its first key in it, so a request that is refused leaves none behind.
    def _first_key(self, request: _native.KeyRequest, path: str) -> _native.SecretKey | None:
        ledger = _native.start_ledger(self.master)
        key = ledger.issue(request)
        try:
            ledger.move_to(path)
        except BadRequest as error:
            if error.errno != errno.EEXIST:
                raise
            return None  # Another process has just started the ledger.
        self._ledger = ledger
        return key

    def revoke(self, holders: list[str], serials: list[int]) -> None:
        """The ledger comes first, so repeating a call that failed publishes what it entered."""
        with self.locked() as ledger:
            serials = serials + [serial for holder in holders for serial in ledger.serials_of(holder)]
            path = self.public_path if self.can_revoke else None
            if self.can_revoke and self.ledger_path and not (path and os.path.isfile(path)):
                message = "there is no public key file to rewrite; load the master key with public_key="
                raise error_of(SystemFailure.cause, message, subject=path or "", errno=errno.ENOENT)
            try:
                published = ledger.revoke(serials)
            finally:
                self._public = None
            if path:
                published.save(path, _native.is_armored(path), True)
        if not self.can_revoke:
            warn(f"the ledger is marked, but under {self.master.scheme()} only rotate() shuts a key out")

    def save(self, name: str, passphrase: bytes | None, armor: bool, overwrite: bool) -> None:
        """A ledger in memory moves to its file. One that has a file stays there, as a copy would diverge."""
        key_path, public_path = os.path.join(os.getcwd(), name + ".key"), os.path.realpath(name + ".pub")
        ledger_path = beside(key_path, ".ledger")
        with lock, self.locked() if self.exists() else contextlib.nullcontext() as ledger:
            if (
                ledger
                and self.ledger_path
                and os.path.realpath(self.ledger_path) != os.path.realpath(ledger_path)
            ):
                raise BadRequest(
                    f"the ledger is {self.ledger_path!r}, and a second one would give two keys one serial; "
                    "move the files, or keep to_bytes() as a backup"
                )
            is_ours = ledger is not None and self.ledger_path is not None
            if not overwrite and not is_ours and _native.is_ledger(ledger_path):
                raise error_of(BadRequest.cause, f"{ledger_path!r} exists already", errno=errno.EEXIST)
            public_key = ledger.public_key() if ledger else self.public_key()._native
            paths = key_path, public_path, ledger_path
            _native.save_authority(self.master, public_key, ledger, paths, armor, overwrite, passphrase)
            self.ledger_path, self.public_path = ledger_path, public_path
