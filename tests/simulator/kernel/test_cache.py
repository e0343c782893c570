"""The build cache heals itself, and stays within its size."""

import os
import shutil

import pytest

from opsmith.registry.common import limits
from opsmith.simulator.kernel.build.cache import Cache


@pytest.fixture
def built(tmp_path):
    """Builds a product of 64 KiB through a cache, and counts the builds."""
    cache, builds = Cache(tmp_path / "cache" / "compiler"), []
    (tmp_path / "source").write_text("one")

    def product(name="a"):
        def make(output):
            builds.append(name)
            output.write_bytes((tmp_path / "source").read_bytes().ljust(1 << 16))
            return ["source"]

        return cache.product(tmp_path, [name], make)

    return product, builds


DAMAGE = {
    "cut short": lambda path: os.truncate(path, 9),
    "emptied": lambda path: [it.write_bytes(b"") for it in path.parent.iterdir()],
    "listing garbled": lambda path: [it.write_text("[7]") for it in path.parent.glob("*.json")],
    "mode changed": lambda path: path.chmod(path.stat().st_mode ^ 0o100),
    "products removed": lambda path: shutil.rmtree(path.parent),
    "all removed": lambda path: shutil.rmtree(path.parents[2]),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_what_is_damaged_is_built_again(built, damage):
    product, builds = built
    whole = product().read_bytes()
    DAMAGE[damage](product())
    assert (product().read_bytes(), product().read_bytes(), len(builds)) == (whole, whole, 2)


def test_changed_bytes_of_the_same_size_are_found(built):
    product, builds = built
    product().write_bytes(bytes(1 << 16))
    assert (product().read_bytes()[:3], len(builds)) == (b"one", 2)


def test_the_least_recently_used_products_go_first(built, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "CACHE_BYTES", 1 << 20)
    product, builds = built
    for number in range(40):
        product("kept")
        product(number)
    files = [it for it in (tmp_path / "cache").rglob("*") if it.is_file()]
    assert sum(it.stat().st_size for it in files) <= 1 << 20
    assert builds.count("kept") == 1


def test_what_another_process_takes_during_a_trim_stays(tmp_path, monkeypatch):
    store = Cache(tmp_path / "compiler")
    taken, idle = (store.headers({"a.h": ""}, name) for name in ("taken", "idle"))
    for folder in (taken, idle):
        os.utime(folder, (0, 0))

    def measure_and_take(path):
        if path == taken:
            os.utime(taken, (2**32, 2**32))
        return limits.CACHE_BYTES

    def make(output):
        output.write_text("")
        return []

    monkeypatch.setattr("opsmith.simulator.kernel.build.cache._disk_bytes", measure_and_take)
    store.product(tmp_path, ["new"], make)
    assert (taken.exists(), idle.exists()) == (True, False)
