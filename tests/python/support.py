"""What the tests of the Python package share."""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("LATCRYPT_BUILD", ROOT / "build"))
DEPT = {"attributes": [{"name": "dept", "type": "text"}]}
BOOLS = {"attributes": [{"name": name, "type": "bool"} for name in ("hr", "legal")]}


def cli(*arguments: str, feed: bytes = b"", exits: int = 0) -> bytes:
    done = subprocess.run([BUILD / "latcrypt", *arguments], input=feed, capture_output=True, check=False)
    assert done.returncode == exits, done.stderr
    return done.stdout


def run_python(code: str, python: Path | str = sys.executable) -> str:
    """Runs the code in a process of its own, which must end cleanly and in silence."""
    done = subprocess.run([python, "-c", code], capture_output=True, text=True, timeout=300, check=False)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout


def manual_examples() -> list[str]:
    return re.findall(r"^```python\n(.*?)^```$", (ROOT / "docs/python.md").read_text(), re.M | re.S)
