import os
import shutil
import subprocess
import sys

import pytest

from support.declarations import ROOT, SCALE_SHIFT

ROOMS = ("opdefs", "registry", "codegen", "simulator")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The folder that a wheel, built from a copy of the sources, was installed into."""
    folder = tmp_path_factory.mktemp("wheel")
    source, skipped = folder / "source", shutil.ignore_patterns("__pycache__")
    for name in ("opsmith", *ROOMS):
        shutil.copytree(ROOT / name, source / name, symlinks=True, ignore=skipped)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--no-compile"]
    pip = [sys.executable, "-m", "pip", "install", "-q", *offline]
    subprocess.run([*pip, "--target", folder / "site", source], check=True)
    shutil.rmtree(source)
    return folder / "site"


def test_the_wheel_holds_every_file_and_works_alone(installed, tmp_path):
    for room in ROOMS:
        for path in (ROOT / room).rglob("*"):
            if path.is_file() and "__pycache__" not in path.parts:
                assert (installed / "opsmith" / path.relative_to(ROOT)).is_file(), path
    assert {path.name.partition("-")[0] for path in installed.iterdir()} == {"bin", "opsmith"}

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(installed)}
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert str(installed) in python("-c", "import opsmith.simulator as it; print(it.__file__)")
    one_case = ("--chip", "ascend910b", "--case", "float16,float16,float16/typical")
    python("-m", "opsmith", "gen", SCALE_SHIFT, "-o", "project")
    tested = python("-m", "opsmith", "test", SCALE_SHIFT, "--kernel", "project", *one_case)
    assert "1 passed, 0 failed" in tested
    python("-m", "opsmith", "import", "project", "-o", "imported")
    assert "1 operator:" in python("-m", "opsmith", "docs", "--ops", "imported", "-o", "site")
