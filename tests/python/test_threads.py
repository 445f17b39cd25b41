"""Calls run beside other threads, in children of a fork, and up to the interpreter's exit."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor

import latcrypt
from latcrypt import Authority, SecretKey
from support import DEPT, run_python

PRELUDE = f"""
import os, signal, sys, threading, warnings, latcrypt
from pathlib import Path
warnings.simplefilter("ignore", DeprecationWarning)  # Python 3.12 warns of any fork beside threads.
org = latcrypt.setup("kpabe-compact", schema={DEPT})
key = org.keygen(policy="dept = hr")
def seal(message, **options): return org.public_key.encrypt(message, attributes={{"dept": "hr"}}, **options)
def busy():
    while True: assert key.decrypt(seal(b"x")) == b"x"
def in_child(work):
    child = os.fork()
    if child == 0:
        work()
        sys.exit(0)
    assert os.waitpid(child, 0)[1] == 0
"""


def test_a_call_releases_the_gil(org: Authority, key: SecretKey) -> None:
    """The call reads a pipe by its path, and only another Python thread can feed that."""
    os.mkfifo("pipe")
    sealed = org.public_key.encrypt(b"hello", attributes={"dept": "hr"})
    with ThreadPoolExecutor() as pool:
        opened = pool.submit(key.decrypt, "pipe")
        with open("pipe", "wb") as pipe:
            assert key.decrypt(sealed) == b"hello"
            pipe.write(sealed)
        assert opened.result() == b"hello"


def test_threads_share_keys_and_a_ledger() -> None:
    org = latcrypt.setup("kpabe-compact", schema=DEPT)
    org.save("org")
    shared = org.keygen(policy="dept = hr")
    start = threading.Barrier(4)

    def work(number: int) -> int:
        start.wait()
        own = (org if number % 2 else Authority.load("org.key")).keygen(policy="dept = hr")
        for length in range(10):
            message = bytes([number]) * length
            sealed = org.public_key.encrypt(message, attributes={"dept": "hr"})
            assert shared.decrypt(sealed) == own.decrypt(sealed) == message
        return int(latcrypt.inspect(own.to_bytes())["serial"])

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(work, range(4))) == [1, 2, 3, 4]


def test_a_child_works_though_other_threads_were_in_the_library() -> None:
    code = """
org.save("org")
def revoke():
    while True: org.revoke(serial=1)
org.keygen(policy="dept = it")
for target in busy, busy, revoke: threading.Thread(target=target, daemon=True).start()
def work():
    assert key.decrypt(seal(b"child")) == b"child"
    org.keygen(policy="dept = hr")
for _ in range(5): in_child(work)
print([entry.serial for entry in org.keys()])
"""
    assert run_python(PRELUDE + code) == "[0, 1, 2, 3, 4, 5, 6]\n"


def test_a_child_cannot_use_its_parents_memory_as_a_ledger_or_reader() -> None:
    code = """
reader = key.open(seal(bytes(5_000_000)))
def work():
    for attempt in lambda: org.keygen(policy="dept = hr"), lambda: org.save("org"), reader.read:
        try: attempt()
        except latcrypt.BadRequest: print("refused")
in_child(work)
print(len(reader.read()))
"""
    assert run_python(PRELUDE + code).split() == ["refused"] * 3 + ["5000000"]


def test_the_interpreter_exits_while_threads_are_in_calls() -> None:
    code = """
started = threading.Event()
class Endless:
    def read(self, size): return bytes(size)
    def write(self, data): started.set()
reader = key.open(seal(bytes(5_000_000)))
threading.Thread(target=busy, daemon=True).start()
threading.Thread(target=lambda: seal(Endless(), output=Endless()), daemon=True).start()
started.wait()
print("done")
"""
    assert run_python(PRELUDE + code) == "done\n"


def test_a_signal_ends_a_call_that_would_run_for_ever() -> None:
    code = """
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.1)
try: seal(Path("/dev/zero"), output="/dev/null")
except KeyboardInterrupt: print(key.decrypt(seal(b"again")))
"""
    assert run_python(PRELUDE + code) == "b'again'\n"
