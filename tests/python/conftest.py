from collections.abc import Iterator
from pathlib import Path

import latcrypt
import pytest
from support import DEPT


@pytest.fixture(autouse=True)
def empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    monkeypatch.chdir(tmp_path)
    yield
    latcrypt.configure()


@pytest.fixture(scope="session")
def org() -> latcrypt.Authority:
    return latcrypt.setup("kpabe-compact", schema=DEPT)


@pytest.fixture(scope="session")
def key(org: latcrypt.Authority) -> latcrypt.SecretKey:
    return org.keygen(policy="dept = hr", holder="ana")
