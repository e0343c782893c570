"""What a project's CMake files and a user's options say about a kernel's build."""

import json
import pickle

import pytest

import opsmith
from opsmith.simulator.kernel.build.project import read_project
from opsmith.simulator.kernel.build.settings import kernel_settings
from opsmith.simulator.kernel.options import kernel_options
from support.kernel import probe_operator, write_project

BLOCKS = """
set(NEW "ascend950" mc62)  # AUTO_SYNC false (in a comment
add_kernel_sources(KERNEL_SRC all.cpp)
ADD_KERNEL_SOURCES(
    KERNEL_SRC arch35/new.cpp  # not old.cpp
    COMPUTE_UNITS ${NEW}
    AUTO_SYNC FALSE
    OPTIONS "-mllvm -x" "-DWIDE=1"
)
"""
BRANCHES = """
if("${ASCEND_COMPUTE_UNIT}" STREQUAL "ascend950" OR ASCEND_COMPUTE_UNIT STREQUAL "mc62")
    add_kernel_sources(KERNEL_SRC new.cpp)
elseif(NOT UNKNOWN)
    add_kernel_sources(KERNEL_SRC old.cpp AUTO_SYNC false)
endif()
"""
OFF = "add_ops_compile_options(ALL OPTIONS --cce-auto-sync=off)"


@pytest.mark.parametrize(
    ("text", "auto_sync"),
    [
        (f'if("${{CMAKE_BUILD_TYPE}}x" STREQUAL "Debugx")\n{OFF}\nendif()', True),
        (f'option(BY_HAND "" OFF)\nif(BY_HAND)\n{OFF}\nendif()', True),
        (
            f"set(BY_HAND ON)\nif(BY_HAND)\n{OFF}\nelse()\n{OFF.replace('off', 'on')}\nendif()",
            False,
        ),
        (f"set(A ON)\nif(UNKNOWN)\nset(A OFF)\nendif()\nif(A)\n{OFF}\nendif()", False),
        ("target_compile_options(k PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--cce-auto-sync=off>)", False),
        ("include(${CMAKE_CURRENT_SOURCE_DIR}/flags.cmake)", False),
    ],
)
def test_auto_sync_is_that_of_a_release_build_with_its_default_switches(tmp_path, text, auto_sync):
    (tmp_path / "CMakeLists.txt").write_text(text)
    (tmp_path / "flags.cmake").write_text(OFF)
    assert kernel_settings(tmp_path, "Probe", "ascend910b").auto_sync == auto_sync


@pytest.mark.parametrize(
    ("text", "chip", "source", "auto_sync"),
    [
        ("", "ascend950", None, True),
        (BLOCKS, "ascend950", "arch35/new.cpp", False),
        (BLOCKS, "ascend910b", "all.cpp", True),
        (BRANCHES, "ascend950", "new.cpp", True),
        (BRANCHES, "ascend910b", "old.cpp", False),
        ("add_ops_compile_options(ALL OPTIONS --cce-auto-sync=off)", "ascend910b", None, False),
        ("add_ops_compile_options(Other OPTIONS --cce-auto-sync=off)", "ascend910b", None, True),
        (
            "npu_op_kernel_options(k Probe COMPUTE_UNIT Ascend910B1 OPTIONS --cce-auto-sync=off)",
            "ascend910b",
            None,
            False,
        ),
    ],
)
def test_cmake_names_the_entry_and_auto_sync_for_each_chip(tmp_path, text, chip, source, auto_sync):
    (tmp_path / "CMakeLists.txt").write_text(text)
    settings = kernel_settings(tmp_path, "Probe", chip)
    assert (settings.source, settings.auto_sync) == (source, auto_sync)


def test_auto_sync_is_the_users_or_else_cmakes_or_else_the_repositorys(tmp_path):
    project = write_project(tmp_path / "math" / "probe", "")
    config = tmp_path / "scripts/kernel/binary_config/ascendc_config.json"
    config.parent.mkdir(parents=True)
    config.write_text(json.dumps([{"name": "Probe", "auto_sync": {"ascend950": False}}]))

    def auto_sync(chip, **options):
        files = read_project(project, kernel_options(**options))
        return files.auto_sync(probe_operator(), opsmith.Device(chip).chip)

    assert (auto_sync("ascend950"), auto_sync("ascend910b")) == (False, True)
    (project / "op_kernel/CMakeLists.txt").write_text("add_kernel_sources(AUTO_SYNC true)")
    assert (auto_sync("ascend950"), auto_sync("ascend950", auto_sync=False)) == (True, False)


def test_options_reach_a_worker_and_can_be_typed_again(tmp_path):
    options = kernel_options(False, "padded_store", tmp_path, [tmp_path], {"A": 1, "B": None})
    assert hash(pickle.loads(pickle.dumps(options))) == hash(options)
    assert options.command_line() == [
        *("--no-auto-sync", "--allow=padded_store", f"--vendor={tmp_path}"),
        *(f"-I{tmp_path}", "-DA=1", "-UB"),
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"auto_sync": "off"}, "True, False or None"),
        ({"vendor": ["nowhere"]}, "nowhere is not a folder"),
        ({"include_dirs": 3}, "list of strings"),
        ({"defines": ["A"]}, "is a dict"),
        ({"defines": {"A B": "1"}}, "not a macro's name"),
        ({"defines": {"A": "1\n#error"}}, "one line"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(opsmith.InputError, match=message):
        opsmith.Device("ascend950", **options)
