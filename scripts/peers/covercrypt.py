"""Usage: covercrypt.py [RUNS]. Measures Covercrypt beside kpabe-compact, with files in the current folder.

Each bool is a Covercrypt axis of two hybridised values. Covercrypt tries a key's parts in turn, so the time
to decrypt depends on the file: every run takes another record, and the median counts.
"""

import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

import cloudproof_cover_crypt as peer

In = TypeVar("In")
Out = TypeVar("Out")
# A figure's name leads to its value and its unit.
Figures = dict[str, tuple[float, str]]
Record = dict[str, bool]

MESSAGE = b"Sign by Friday.\n"
# Covercrypt's setup and its widest key take seconds, so they are timed fewer times.
SLOW_RUNS = 3
KYBER_CIPHERTEXT_BYTES = 1088


def timed(action: Callable[[In], Out], inputs: Iterable[In]) -> tuple[tuple[float, str], list[Out]]:
    """Returns the median time, and the results."""
    times, results = [], []
    for each in inputs:
        start = time.perf_counter()
        results.append(action(each))
        times.append(1000 * (time.perf_counter() - start))
    return (statistics.median(times), "ms"), results


def size(content: bytes) -> tuple[float, str]:
    return len(content) / 1000, "kB"


def expect_message(opened: Iterable[bytes]) -> None:
    if any(each != MESSAGE for each in opened):
        raise SystemExit("a decryption gave a wrong result")


def policies(names: list[str], runs: int) -> dict[str, tuple[list[str], list[Record]]]:
    """Returns, for a wide and a narrow key, the bools that it needs to be true and records that it opens."""
    coins = random.Random(1)
    return {
        label: (
            needed,
            [{name: name in needed or coins.random() < 0.5 for name in names} for _ in range(runs)],
        )
        for label, needed in (("wide", names[:2]), ("narrow", names))
    }


def covercrypt(names: list[str], runs: int) -> Figures:
    engine, schema = peer.CoverCrypt(), peer.Policy()
    for name in names:
        schema.add_axis(peer.PolicyAxis(name, [("False", True), ("True", True)], False))
    figures: Figures = {}

    def setup(_: int) -> tuple[bytes, bytes]:
        master, public = engine.generate_master_keys(schema)
        return master.to_bytes(), public.to_bytes()

    figures["setup"], pairs = timed(setup, range(SLOW_RUNS))
    master_file, public_file = pairs[0]
    figures["master key"], figures["public key"] = size(master_file), size(public_file)

    def conjunction(record: Record) -> str:
        return " && ".join(f"{name}::{value}" for name, value in record.items())

    def measure_key(label: str, needed: list[str], records: list[Record]) -> None:
        def keygen(_: int) -> bytes:
            master = peer.MasterSecretKey.from_bytes(master_file)
            policy = conjunction(dict.fromkeys(needed, True))
            return bytes(engine.generate_user_secret_key(master, policy, schema).to_bytes())

        def encrypt(record: Record, public: peer.MasterPublicKey) -> bytes:
            return bytes(engine.encrypt(schema, conjunction(record), public, MESSAGE))

        figures[f"keygen, {label} key"], keys = timed(keygen, range(SLOW_RUNS))
        figures[f"{label} key"] = size(keys[0])
        public, key = peer.MasterPublicKey.from_bytes(public_file), peer.UserSecretKey.from_bytes(keys[0])
        figures["encrypt, key loaded"], files = timed(lambda record: encrypt(record, public), records)
        figures["ciphertext"] = size(files[0])
        if len(files[0]) < KYBER_CIPHERTEXT_BYTES:
            raise SystemExit("Covercrypt's ciphertext is too short to be hybridised")
        if label == "wide":
            figures["encrypt"], _ = timed(
                lambda record: encrypt(record, peer.MasterPublicKey.from_bytes(public_file)), records
            )
        figures[f"decrypt, {label} key loaded"], opened = timed(
            lambda file: engine.decrypt(key, file)[0], files
        )
        expect_message(opened)
        figures[f"decrypt, {label} key"], opened = timed(
            lambda file: engine.decrypt(peer.UserSecretKey.from_bytes(keys[0]), file)[0], files
        )
        expect_message(opened)

    for label, (needed, records) in policies(names, runs).items():
        measure_key(label, needed, records)
    return figures


def latcrypt(*arguments: str, stdin: bytes = b"") -> bytes:
    command = ("latcrypt", *arguments, "--quiet", "--threads", "1", "--backend", "cpu")
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout


def compact(names: list[str], runs: int) -> Figures:
    figures: Figures = {}
    org = f"org{len(names)}"
    figures["setup"], _ = timed(
        lambda run: latcrypt("setup", "kpabe-compact", "--attributes", ",".join(names), "-o", f"{org}-{run}"),
        range(runs),
    )
    master, public = Path(f"{org}-0.key"), Path(f"{org}-0.pub")
    figures["master key"], figures["public key"] = size(master.read_bytes()), size(public.read_bytes())

    def encrypt(record: Record) -> bytes:
        attributes = (f"--attribute={name}={str(value).lower()}" for name, value in record.items())
        return latcrypt("encrypt", "-p", str(public), *attributes, stdin=MESSAGE)

    def measure_key(label: str, needed: list[str], records: list[Record]) -> None:
        figures[f"keygen, {label} key"], keys = timed(
            lambda _: latcrypt("keygen", "-k", str(master), "--policy", " and ".join(needed)), range(runs)
        )
        figures[f"{label} key"] = size(keys[0])
        Path("reader.key").touch(0o600)
        Path("reader.key").write_bytes(keys[0])
        figures["encrypt"], files = timed(encrypt, records)
        figures["ciphertext"] = size(files[0])
        figures[f"decrypt, {label} key"], opened = timed(
            lambda file: latcrypt("decrypt", "-k", "reader.key", stdin=file), files
        )
        expect_message(opened)

    for label, (needed, records) in policies(names, runs).items():
        measure_key(label, needed, records)
    # Under any policy, decryption follows at most one edge a wire and encrypts every wire again.
    report = json.loads(latcrypt("bench", "kpabe-compact", "--case", f"attributes={len(names)}", "--json"))
    loaded = {result["op"]: (result["median_ms"], "ms") for result in report["results"]}
    figures["encrypt, key loaded"] = loaded["encrypt"]
    figures["decrypt, wide key loaded"] = figures["decrypt, narrow key loaded"] = loaded["decrypt"]
    return figures


def main(runs: str = "7") -> None:
    machine = json.loads(latcrypt("bench", "ring", "--quick", "--op", "ntt", "--runs", "1", "--json"))[
        "machine"
    ]
    print(f"{machine['cpu']}, {machine['instruction_set']}, one thread")
    print("A wide key needs two of the bools to be true, and a narrow key all of them.")
    print(
        "Unless the key is loaded, ours is a whole command, and Covercrypt's a call that parses its key too."
    )
    for count in (8, 14):
        names = [f"a{i}" for i in range(count)]
        ours, theirs = compact(names, int(runs)), covercrypt(names, int(runs))
        print(f"\n{f'{count} bools':<28}{'kpabe-compact':>15}{'Covercrypt':>15}  winner")
        for name in sorted(ours, key=lambda name: ours[name][1]):
            (own, unit), (other, _) = ours[name], theirs[name]
            winner = "latcrypt" if own < other else "Covercrypt"
            ratio = max(own, other) / min(own, other)
            print(
                f"{name:<28}{own:>12,.2f} {unit}{other:>12,.2f} {unit}  {winner}, {ratio:,.1f} times",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
