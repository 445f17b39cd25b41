"""The manual's examples run and pass mypy, and the package makes a wheel that stands alone."""

import ast
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import latcrypt
import pytest
from latcrypt import _native
from support import BUILD, ROOT, cli, manual_examples, run_python


def run(*command: str | Path) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    assert done.returncode == 0, done.stdout
    return done.stdout


def test_the_manuals_examples_run_in_order() -> None:
    os.symlink(ROOT / "tests", "tests")
    assert len(manual_examples()) > 5
    run_python("".join(manual_examples()))


def test_mypy_accepts_the_examples_and_finds_a_mistake() -> None:
    Path("manual.py").write_text("".join(manual_examples()) + 'key.sign("text")  # type: ignore[arg-type]\n')
    run(sys.executable, "-m", "mypy", "--strict", "--disable-error-code=import-untyped", "manual.py")


def test_the_stub_names_what_the_extension_has() -> None:
    def declared(body: list[ast.stmt]) -> dict[str, ast.stmt]:
        return {node.name: node for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)}

    def public(thing: object) -> set[str]:
        return {name for name in vars(thing) if not name.startswith("_")}

    stub = declared(ast.parse((ROOT / "apps/python/latcrypt/_native.pyi").read_text()).body)
    assert set(stub) == public(_native)
    for name, node in stub.items():
        if isinstance(node, ast.ClassDef):
            assert set(declared(node.body)) == public(getattr(_native, name))
        elif isinstance(node, ast.FunctionDef):
            assert getattr(_native, name).__doc__.count(": ") == len(node.args.posonlyargs), name


def test_a_repaired_wheel_runs_alone(monkeypatch: pytest.MonkeyPatch) -> None:
    """This wheel takes the binaries that are built already. scripts/wheel has pip compile them."""
    shutil.copytree(ROOT / "apps/python/latcrypt", "source/apps/python/latcrypt")
    run(
        "cmake", "--install", BUILD, "--component", "python", "--prefix", Path("source/apps/python").resolve()
    )
    for name in "pyproject.toml", "CMakeLists.txt", "docs":
        os.symlink(ROOT / name, Path("source", name))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    options = "--no-build-isolation", "--no-index", "-Cwheel.cmake=false", "-Cwheel.platlib=true"
    run(sys.executable, "-m", "pip", "wheel", *options, "./source")
    run(sys.executable, "-m", "auditwheel", "repair", "--zip-compression-level=0", *Path().glob("*.whl"))

    [wheel] = Path("wheelhouse").iterdir()
    assert wheel.name.startswith(f"latcrypt-{latcrypt.__version__}-") and "manylinux" in wheel.name
    assert latcrypt.__version__ in cli("--version").decode()
    assert {"latcrypt/py.typed", "latcrypt/_native.pyi"} <= set(zipfile.ZipFile(wheel).namelist())
    run(sys.executable, "-m", "venv", "--without-pip", "fresh")
    run(sys.executable, "-m", "pip", "--python", "fresh", "install", "--no-index", wheel)
    Path("notes").mkdir()
    Path("notes/memo").touch()
    # A folder makes the library load the system's libarchive, beside the wheel's own libraries.
    folder = 'key.restore(org.public_key.seal_folder("notes", attributes={"dept": "hr"}), "out")\n'
    maps = run_python(
        manual_examples()[0] + folder + 'print(open("/proc/self/maps").read())', "fresh/bin/python"
    )
    assert Path("out/memo").exists()
    ours = [line for line in maps.splitlines() if "liblatcrypt" in line or "libutf8proc" in line]
    assert ours and all("/fresh/" in line for line in ours)
