import os
import re
import shutil
import subprocess

import pytest

import opsmith
from support.declarations import TWICE

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")


def rendered(page, address, tmp_path):
    flags = [*OFFLINE.split(), f"--user-data-dir={tmp_path / 'profile'}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    command = [CHROMIUM, *flags, "--dump-dom", f"{page.as_uri()}#{address}"]
    return subprocess.run(command, capture_output=True, text=True, timeout=120).stdout


def shown(page, address, tmp_path):
    rows = re.findall(
        r"<tr (data-words[^>]*)><td><a [^>]*>(\w+)", rendered(page, address, tmp_path)
    )
    return {name for attributes, name in rows if not attributes.endswith('hidden=""')}


@needs_chromium
def test_search_and_filters_work_in_a_browser(cli, tmp_path):
    assert cli("docs", "-o", tmp_path / "site").exit_code == 0
    index = tmp_path / "site/index.html"
    takers = set()
    for name, op in opsmith.load().items():
        view = op.to_dict()
        chip = view["chips"].get("ascend950", {"signatures": []})
        count = len(chip.get("inputs", view["inputs"]))
        if any("hifloat8" in slot for row in chip["signatures"] for slot in row[:count]):
            takers.add(name)
    assert "Cast" in shown(index, "chip=ascend950&dtype=hifloat8&side=input", tmp_path) == takers
    assert shown(index, "q=Inplace_Add_Rms", tmp_path) == {"InplaceAddRmsNorm"}
    assert (tmp_path / "site/ops/Cast.html").read_text().count("&check;") > 159


def test_users_text_stays_text_and_namesakes_get_a_page_each(cli, write, tmp_path):
    write("ops/a.yaml", TWICE + "description: '\"><script>alert(1)</script> 中文'")
    write("ops/b.yaml", TWICE)
    assert cli("docs", "--ops", tmp_path / "ops", "-o", tmp_path / "site").exit_code == 0
    pages = sorted((tmp_path / "site").rglob("*.html"))
    assert [page.name for page in pages] == ["index.html", "Twice-2.html", "Twice.html"]
    texts = [page.read_text(encoding="utf-8") for page in pages]
    assert "&lt;script&gt;alert(1)&lt;/script&gt; 中文" in texts[0]
    assert not any("<script>alert" in text or "http" in text for text in texts)


def test_the_site_replaces_only_its_own_files(cli, write, tmp_path):
    site, path = tmp_path / "site", write("op.yaml", TWICE)
    cli("docs", "--ops", path, "-o", site)
    write("op.yaml", TWICE.replace("Twice", "Other"))
    assert cli("docs", "--ops", path, "-o", site).exit_code == 0
    assert [page.name for page in (site / "ops").iterdir()] == ["Other.html"]
    mine = write("mine/index.html", "mine")
    assert cli("docs", "--ops", path, "-o", mine.parent).exit_code == 1
    assert mine.read_text() == "mine"
