import errno
import subprocess
import sys

import pytest

import opsmith
from opsmith.registry.common.files import atomic_file, path_inside, remove_abandoned


@pytest.mark.parametrize(
    ("cause", "seen"),
    [
        (OSError(errno.ENOSPC, "No space left"), opsmith.InputError),
        (KeyboardInterrupt(), KeyboardInterrupt),
    ],
)
def test_an_interrupted_write_leaves_the_old_file(write, tmp_path, cause, seen):
    path = write("out.txt", "old")
    with pytest.raises(seen), atomic_file(path) as file:
        file.write(b"half")
        raise cause
    assert [(it.name, it.read_text()) for it in tmp_path.iterdir()] == [("out.txt", "old")]


def test_what_a_killed_run_left_is_cleared_by_the_next(write, tmp_path):
    path = write("out.txt", "old")
    program = (
        "import os, pathlib, sys; from opsmith.registry.common.files import atomic_file\n"
        "with atomic_file(pathlib.Path(sys.argv[1])) as f: f.write(b'half'); f.flush(); os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", program, path], check=False)
    assert len(list(tmp_path.iterdir())) == 2
    remove_abandoned(tmp_path)
    assert [(it.name, it.read_text()) for it in tmp_path.iterdir()] == [("out.txt", "old")]


@pytest.mark.parametrize("name", ["../x", "/x", "a/../../x", "..\\x", "C:\\x", "link/x", "."])
def test_no_name_leads_outside_the_output_folder(tmp_path, name):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "link").symlink_to(tmp_path)
    with pytest.raises(opsmith.InputError, match="leads outside"):
        path_inside(tmp_path / "out", name)
