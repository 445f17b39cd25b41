"""Post-quantum access control with ring lattices. The keys, files and ledgers are the command line's.

org = latcrypt.setup("kpabe-compact", schema={"attributes": [{"name": "dept", "type": "text"}]})
key = org.keygen(policy="dept = hr", holder="ana")
key.decrypt(org.public_key.encrypt(b"hello", attributes={"dept": "hr"}))
"""

from . import _native
from ._authority import Authority, setup
from ._book import IssuedKey
from ._errors import (
    BadRequest,
    Damaged,
    Denied,
    Error,
    LatcryptWarning,
    SystemFailure,
    Unavailable,
    WrongAuthority,
    WrongPassphrase,
)
from ._files import infer_schema, inspect, load
from ._folders import Entry
from ._process import configure
from ._public import PublicKey
from ._secret import Keyring, SecretKey
from ._values import quote

__version__ = _native.version()
__all__ = [
    "Authority",
    "BadRequest",
    "Damaged",
    "Denied",
    "Entry",
    "Error",
    "IssuedKey",
    "Keyring",
    "LatcryptWarning",
    "PublicKey",
    "SecretKey",
    "SystemFailure",
    "Unavailable",
    "WrongAuthority",
    "WrongPassphrase",
    "configure",
    "infer_schema",
    "inspect",
    "load",
    "quote",
    "setup",
]

# Tracebacks and pickles then show the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
