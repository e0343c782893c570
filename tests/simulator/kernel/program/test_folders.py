"""Programs that are built through their own CMakeLists.txt."""

import shutil
import subprocess

import pytest

from support.declarations import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("cmake"), reason="needs CMake")

# The layout of the vendor's older samples: a library of kernels, and a plain C++ main.
LISTS = """
cmake_minimum_required(VERSION 3.16)
set(CMAKE_CXX_COMPILER $ENV{ASCEND_HOME_PATH}/bin/bisheng CACHE FILEPATH "" FORCE)
project(sample CXX)
if(RUN_MODE STREQUAL "cpu")
    find_package(tikicpulib REQUIRED)
    add_library(kernels SHARED kernel.cpp)
    target_link_libraries(kernels PUBLIC tikicpulib::${SOC_VERSION})
elseif(RUN_MODE STREQUAL "npu")
    include(${ASCEND_CANN_PACKAGE_PATH}/tools/tikcpp/ascendc_kernel_cmake/ascendc.cmake)
    ascendc_library(kernels SHARED kernel.cpp)
    target_link_libraries(kernels PUBLIC host_intf_pub)
endif()
add_executable(sample main.cpp)
target_link_libraries(sample PRIVATE kernels ascendcl)
file(WRITE ${CMAKE_SOURCE_DIR}/written_by_cmake "")
"""
SHARED = "struct Fill { float value; int count; };\n"
KERNEL = """#include "kernel_operator.h"
#include "../common/fill.h"
extern "C" __global__ __aicore__ void fill(GM_ADDR y, Fill how)
{
    AscendC::GlobalTensor<float> out;
    out.SetGlobalBuffer((__gm__ float*)y + 8 * AscendC::GetBlockIdx());
    AscendC::LocalTensor<float> tile(AscendC::TPosition::VECCALC, 0, 8);
    Duplicate<float>(tile, how.value + AscendC::GetBlockIdx(), how.count);
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::DataCopy(out, tile, 8);
}
"""
STORE_LINE = 10
MAIN = """#include <cstdio>
#include <cstdlib>
#include "../common/fill.h"
#ifdef ASCENDC_CPU_DEBUG
#include "tikicpulib.h"
extern "C" __global__ __aicore__ void fill(GM_ADDR y, Fill how);
#else
#include "aclrtlaunch_fill.h"
#endif
int main(int argc, char** argv)
{
    Fill how = {2.5f, argc > 1 ? atoi(argv[1]) : 8};
#ifdef ASCENDC_CPU_DEBUG
    float* y = (float*)AscendC::GmAlloc(64);
    ICPU_RUN_KF(fill, 2, (uint8_t*)y, how);
    printf("cpu ");
#else
    float y[16];
    void* device;
    aclrtMalloc(&device, sizeof y, ACL_MEM_MALLOC_HUGE_FIRST);
    ACLRT_LAUNCH_KERNEL(fill)(2, nullptr, device, &how);
    aclrtSynchronizeStream(nullptr);
    aclrtMemcpy(y, sizeof y, device, sizeof y, ACL_MEMCPY_DEVICE_TO_HOST);
#endif
    printf("%g %g\\n", y[0], y[8]);
}
"""
CHIP = ("--chip", "ascend910b")


@pytest.fixture
def sample(write):
    write("my work/common/fill.h", SHARED)
    write("my work/sample/kernel.cpp", KERNEL)
    write("my work/sample/main.cpp", MAIN)
    return write("my work/sample/CMakeLists.txt", LISTS).parent


@pytest.mark.parametrize(
    ("flags", "printed"), [((), "2.5 3.5\n"), (("-D", "RUN_MODE=cpu"), "cpu 2.5 3.5\n")]
)
def test_a_library_of_kernels(cli, sample, flags, printed):
    before = sorted(sample.parent.rglob("*"))
    result = cli("exec", sample, *CHIP, *flags, "--", 4)
    assert (result.exit_code, result.stdout) == (1, printed), result.output
    assert f"{sample / 'kernel.cpp'}:{STORE_LINE}: uninitialized_read" in result.stderr
    assert sorted(sample.parent.rglob("*")) == before


def test_a_build_of_ones_own_reports_its_faults(cli, sample, tmp_path):
    assert cli("exec", *CHIP, "--toolkit", tmp_path / "toolkit").exit_code == 0
    generator = "-G Ninja" if shutil.which("ninja") else ""
    script = f"""set -e; . ./toolkit/set_env.sh
        cmake {generator} -S "$0" -B build -D RUN_MODE=npu \\
            -D ASCEND_CANN_PACKAGE_PATH="$ASCEND_HOME_PATH"
        cmake --build build --target sample"""
    built = subprocess.run(["sh", "-c", script, sample], cwd=tmp_path, capture_output=True)
    assert built.returncode == 0, built.stdout + built.stderr
    clean, faulty = (
        subprocess.run([tmp_path / "build/sample", count], capture_output=True, text=True)
        for count in "84"
    )
    assert (clean.returncode, clean.stdout, clean.stderr) == (0, "2.5 3.5\n", "")
    assert faulty.returncode == 1
    assert f"kernel.cpp:{STORE_LINE}: uninitialized_read" in faulty.stderr


def test_a_toolkit_replaces_nothing_of_the_users(cli, sample):
    result = cli("exec", *CHIP, "--toolkit", sample)
    assert result.exit_code == 1
    assert "name a new or empty folder" in result.output
    assert not (sample / "set_env.sh").exists()


def test_an_error_names_the_users_file(cli, sample):
    (sample / "kernel.cpp").write_text(KERNEL.replace("out, tile", "out, tiles"))
    result = cli("exec", sample, *CHIP)
    assert result.exit_code == 1
    assert f"{sample / 'kernel.cpp'}:{STORE_LINE}:" in result.output


def test_a_part_of_a_project_is_built_with_only_what_it_names(cli, write):
    parts = "foreach(part support broken app)\nadd_subdirectory(${part})\nendforeach()\n"
    write("CMakeLists.txt", f"cmake_minimum_required(VERSION 3.16)\nproject(all CXX)\n{parts}")
    write("broken/CMakeLists.txt", "find_package(Missing REQUIRED)\nadd_library(other a.cpp)\n")
    write("support/CMakeLists.txt", "add_library(answers STATIC answer.cpp)\n")
    write("support/answer.cpp", "int answer() { return ANSWER; }\n")
    write("app/main.cpp", "int answer();\nint main() { return answer(); }\n")
    lists = "add_executable(app main.cpp)\ntarget_link_libraries(app answers)\n"
    result = cli("exec", write("app/CMakeLists.txt", lists).parent, *CHIP, "-D", "ANSWER=42")
    assert (result.exit_code, result.output) == (42, "")


def test_several_programs_need_a_choice(cli):
    result = cli("exec", ROOT / "examples/programs", *CHIP)
    assert result.exit_code == 1
    assert "axpy, matmul; choose one with --target" in result.output


def test_missing_cmake_is_explained(cli, sample, monkeypatch):
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name: None if name == "cmake" else which(name))
    result = cli("exec", sample, *CHIP)
    assert result.exit_code == 1
    assert "apt install cmake" in result.output


@pytest.mark.parametrize("command", [("run", "Abs", "x=1"), ("test",)])
def test_run_and_test_point_to_exec(cli, command):
    result = cli(*command, "--kernel", ROOT / "examples/programs", *CHIP)
    assert result.exit_code == 1
    assert "opsmith exec" in result.output
