"""Times each call from Python and from C++ by turns, on one thread. scripts/bench-python runs this."""

import ctypes
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import latcrypt
import numpy as np

LIMIT = 1.2
ROUNDS = 15
ROUND_SECONDS = 0.01
SHORT = b"hello"
SCHEMA = {"attributes": [{"name": name, "type": "bool"} for name in "abc"]}
RECORD = {"a": True, "b": True, "c": False}


@dataclass
class Case:
    label: str
    operation: str
    key: latcrypt.PublicKey | latcrypt.SecretKey
    call: Callable[[], object]
    input: bytes = SHORT
    extra: bytes = b""


def round_trip(
    label: str, public: latcrypt.PublicKey, key: latcrypt.SecretKey, message: bytes = SHORT, **readers: Any
) -> Iterator[Case]:
    sealed = public.encrypt(message, **readers)
    yield Case(label, "encrypt", public, partial(public.encrypt, message, **readers), message)
    yield Case(label, "decrypt", key, partial(key.decrypt, sealed), sealed)


def cases() -> Iterator[Case]:
    for scheme in "kpabe", "kpabe-compact":
        org = latcrypt.setup(scheme, schema=SCHEMA)
        key = org.keygen(policy="a and b")
        yield from round_trip(scheme, org.public_key, key, attributes=RECORD)
    for label, size in ("1 MB", 10**6), ("32 MB", 32 * 10**6):
        yield from round_trip(f"kpabe-compact, {label}", org.public_key, key, bytes(size), attributes=RECORD)
    org = latcrypt.setup("cpabe", schema=SCHEMA)
    yield from round_trip("cpabe", org.public_key, org.keygen(attributes=RECORD), policy="a and b")
    org = latcrypt.setup("ibe")
    yield from round_trip("ibe", org.public_key, org.keygen(identity="ana"), identity="ana")

    org = latcrypt.setup("pre-bv", params="compact")
    yield from round_trip("pre-bv compact", org.public_key, latcrypt.SecretKey.load(org.to_bytes()))
    key = org.keygen(to=latcrypt.setup("pre-bv", params="compact").public_key)
    sealed = org.public_key.encrypt(SHORT)
    yield Case("pre-bv compact", "reencrypt", key, partial(key.reencrypt, sealed), sealed)

    org = latcrypt.setup("gpv")
    signature = org.sign(SHORT)
    yield Case("gpv", "sign", org, partial(org.sign, SHORT))
    yield Case(
        "gpv", "verify", org.public_key, partial(org.public_key.verify, SHORT, signature), extra=signature
    )

    org = latcrypt.setup("ipfe", length=64, max_x=16, max_y=4)
    random = np.random.default_rng(1)
    rows, key = random.integers(0, 17, (1000, 64)), org.keygen(vectors=random.integers(-4, 5, (4, 64)))
    csv = "".join(",".join(map(str, row)) + "\n" for row in rows).encode()
    sealed = org.public_key.encrypt_rows(rows)
    yield Case("ipfe, 1,000 rows", "encrypt", org.public_key, partial(org.public_key.encrypt_rows, rows), csv)
    yield Case("ipfe, 1,000 rows", "decrypt", key, partial(key.products, sealed), sealed)


def load_calls(path: str) -> ctypes.CDLL:
    maps = Path("/proc/self/maps").read_text().splitlines()
    ctypes.CDLL(next(line.split(maxsplit=5)[5] for line in maps if "liblatcrypt" in line), ctypes.RTLD_GLOBAL)
    calls = ctypes.CDLL(path)
    calls.open_case.restype = ctypes.c_void_p
    calls.open_case.argtypes = [ctypes.c_char_p] * 2 + [ctypes.c_char_p, ctypes.c_size_t] * 2
    calls.run_case.argtypes = [ctypes.c_void_p, ctypes.c_size_t]
    calls.close_case.argtypes = [ctypes.c_void_p]
    return calls


def seconds_each(run: Callable[[int], None], count: int) -> float:
    """Counts this thread's own time, so that other programs disturb it less."""
    start = time.thread_time()
    run(count)
    return (time.thread_time() - start) / count


def measure(calls: ctypes.CDLL, case: Case) -> tuple[float, float, float]:
    """Returns the medians of the C++ time, of the Python time, and of their ratio in each round."""
    Path("key").write_bytes(case.key.to_bytes())
    streams = case.input, len(case.input), case.extra, len(case.extra)
    opened = calls.open_case(case.operation.encode(), b"key", *streams)
    native = partial(calls.run_case, opened)

    def python(count: int) -> None:
        for _ in range(count):
            case.call()

    native(2)
    python(2)
    count = max(1, round(ROUND_SECONDS / seconds_each(native, 2)))
    rounds = [(seconds_each(native, count), seconds_each(python, count)) for _ in range(ROUNDS)]
    calls.close_case(opened)
    median = statistics.median
    return median(a for a, _ in rounds), median(b for _, b in rounds), median(b / a for a, b in rounds)


def main() -> int:
    warnings.simplefilter("ignore", latcrypt.LatcryptWarning)
    latcrypt.configure(backend="cpu", threads=1)
    calls = load_calls(sys.argv[1])
    print(f"{'':34}{'C++, µs':>12}{'Python, µs':>12}{'ratio':>8}")
    over = 0
    for case in cases():
        native, python, ratio = measure(calls, case)
        over += ratio > LIMIT
        verdict = f"  over the limit of {LIMIT}" if ratio > LIMIT else ""
        print(
            f"{case.label:24}{case.operation:10}{native * 1e6:12.1f}{python * 1e6:12.1f}{ratio:8.2f}{verdict}"
        )
    return 1 if over else 0


if __name__ == "__main__":
    sys.exit(main())
