#!/usr/bin/env python3
"""Writes operator.conf for a test's nats-server, and user.creds that it accepts, with fresh keys."""

import base64
import binascii
import json
import os
import subprocess
import tempfile
from pathlib import Path

OPERATOR, ACCOUNT, USER, SEED = 14 << 3, 0, 20 << 3, 18 << 3
PKCS8_ED25519 = bytes.fromhex("302e020100300506032b657004220420")


def nkey(raw: bytes) -> str:
    checksum = binascii.crc_hqx(raw, 0).to_bytes(2, "little")
    return base64.b32encode(raw + checksum).decode().rstrip("=")


def base64url(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


class Key:
    def __init__(self, role: int) -> None:
        self.secret = os.urandom(32)
        self.seed = nkey(bytes([SEED | role >> 5, (role & 31) << 3]) + self.secret)
        public = self.openssl("pkey", "-inform", "DER", "-pubout", "-outform", "DER")
        self.name = nkey(bytes([role]) + public[-32:])

    def openssl(self, *words: str) -> bytes:
        return subprocess.check_output(["openssl", *words], input=PKCS8_ED25519 + self.secret)

    def vouch(self, subject: "Key", claims: dict[str, object]) -> str:
        header = {"typ": "JWT", "alg": "ed25519-nkey"}
        body = {"iss": self.name, "sub": subject.name, "nats": {"version": 2, **claims}}
        text = ".".join(base64url(json.dumps(part).encode()) for part in (header, body))
        with tempfile.NamedTemporaryFile("w") as file:
            print(text, end="", file=file, flush=True)
            signature = self.openssl(
                "pkeyutl", "-sign", "-rawin", "-keyform", "DER", "-inkey", "/dev/stdin", "-in", file.name
            )
        return f"{text}.{base64url(signature)}"


def main() -> None:
    operator, system, account, user = Key(OPERATOR), Key(ACCOUNT), Key(ACCOUNT), Key(USER)
    traffic = dict.fromkeys(["subs", "data", "payload"], -1)
    limits = traffic | dict.fromkeys(["conn", "disk_storage", "streams", "consumer"], -1)
    config = {
        "operator": operator.vouch(operator, {"type": "operator"}),
        "system_account": system.name,
        "resolver": "MEMORY",
        "resolver_preload": {
            system.name: operator.vouch(system, {"type": "account"}),
            account.name: operator.vouch(account, {"type": "account", "limits": limits}),
        },
    }
    Path("operator.conf").write_text(
        "".join(f"{key}: {json.dumps(value)}\n" for key, value in config.items())
    )
    parts = {"NATS USER JWT": account.vouch(user, {"type": "user", **traffic}), "USER NKEY SEED": user.seed}
    Path("user.creds").write_text(
        "".join(
            f"-----BEGIN {title}-----\n{text}\n------END {title}------\n\n" for title, text in parts.items()
        )
    )


if __name__ == "__main__":
    main()
