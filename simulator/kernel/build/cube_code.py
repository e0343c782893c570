"""A kernel that may use the cube is compiled once for each kind of core, as on the chip.

The two objects are joined into one. Nothing of the cube's is left global, so the same inline
function can differ between them, and its kernels offer themselves to the runtime as it starts.
"""

import os
import re
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from opsmith.registry.chips.model import Chip
from opsmith.registry.common.errors import KernelError
from opsmith.simulator.kernel.build.compiler import Compiler

# What keywords.h makes of __mix__(1, 2) and its like, and of KERNEL_TASK_TYPE.
CORES_MARKER = r"__opsmith_cores__\s*\(([^()]*)\)"
TASK_MARKER = r"__opsmith_task__(.*?)__opsmith_end__"

# Cube cores and vector cores to a block, by how a task type's name ends and its ASCENDC_TPL code.
_TASK_TYPES = {
    ("AIV_ONLY", 0): "0, 1",
    ("AIC_ONLY", 1): "1, 0",
    ("AIV_1_0", 4): "0, 1",
    ("AIC_1_0", 5): "1, 0",
    ("AIC_1_1", 6): "1, 1",
    ("AIC_1_2", 7): "1, 2",
}
_CORE_PREFIXES = {2201: "__DAV_C220", 3510: "__DAV_C310"}
_CUBE_WORDS = re.compile(
    rb"\b(?:Mmad\w*|Fixpipe|LoadData\w*|Matmul(?:Impl)?\s*<|REGIST_(?:MATMUL|CUBE)_OBJ|asc_mmad\w*"
    rb"|__cube__|__mix__\s*\(\s*1|(?:KERNEL_TYPE|ASCENDC_TPL)_(?:MIX_)?AIC_\w+)"
)
_COMMENT = re.compile(rb"//[^\n]*|/\*.*?\*/", re.DOTALL)
_SYMBOL = re.compile(r"^[0-9a-f]+ .{7} (\S+)\t[0-9a-f]+ (?:\.hidden )?(\S+)$", re.MULTILINE)
_RELOCATION = re.compile(r"^[0-9a-f]+ R_\w+ +([^\s+-]+)", re.MULTILINE)
_CUBE_CALL = "_ZN7opsmith4cube"
_KERNELS = (".text._ZN7opsmith9runKernel", ".text._ZN7opsmith3acl7runBody")


def cores_of_task(task_type: str) -> str:
    """For a name such as KERNEL_TYPE_MIX_AIC_1_2, or its code. Zeros leave the counts open."""
    for (end, code), counts in _TASK_TYPES.items():
        if task_type.endswith(end) or task_type == str(code):
            return counts
    return "0, 0"


def may_use_cube(chip: Chip, files: Iterable[Path]) -> bool:
    """By the files' own text, since the preprocessor drops the cube's part for a vector core."""
    return chip.npu_arch in _CORE_PREFIXES and any(
        _CUBE_WORDS.search(text) and _CUBE_WORDS.search(_COMMENT.sub(b"", text))
        for text in map(Path.read_bytes, files)
    )


def cube_macros(chip: Chip) -> list[str]:
    """What turns the macros of a vector core into those of a cube core."""
    kinds = "__DAV", _CORE_PREFIXES[chip.npu_arch]
    swapped = (flag for it in kinds for flag in (f"-U{it}_VEC__", f"-D{it}_CUBE__"))
    return ["-DOPSMITH_ON_CUBE", *swapped]


def cube_flags(compiler: Compiler) -> list[str]:
    """Each function has its own section, so that the relocations say what it calls.

    GCC would make an inline variable a "unique" symbol, which objcopy cannot make local.
    """
    return ["-ffunction-sections", *([] if compiler.is_clang else ["-fno-gnu-unique"])]


def without_core_markers(text: str) -> str:
    def lines_only(marker: re.Match[str]) -> str:
        return "\n".join(it if it.startswith("# ") else "" for it in marker[0].split("\n"))

    return re.sub(f"{CORES_MARKER}|{TASK_MARKER}", lines_only, text, flags=re.DOTALL)


def join_objects(compiler: Compiler, vector: Path, cube: Path, output: Path) -> None:
    """runtime/machine/cube_code.cpp looks for kernels in the section that is named here."""
    users = _cube_users(_run_tool("objdump", "-tr", cube))
    renamed = [f"--rename-section={it}=opsmith_cube_users" for it in users]
    _run_tool("objcopy", "--remove-section=.group", "--keep-global-symbol=none", *renamed, cube)
    compiler.run(output.parent, "-r", "-nostdlib", vector, cube, "-o", output)


def _cube_users(listing: str) -> list[str]:
    """The sections of the kernels from which a call of the cube can be reached."""
    symbols, *sections = listing.split("RELOCATION RECORDS FOR [")
    homes = {name: home for home, name in _SYMBOL.findall(symbols) if home != "*UND*"}
    callers = defaultdict(set)
    for section in sections:
        for name in _RELOCATION.findall(section):
            callers[homes.get(name, name)].add(section.partition("]")[0])
    users = [name for name in callers if name.startswith(_CUBE_CALL)]
    for user in users:
        users += callers.pop(user, ())
    return sorted({it for it in users if it.startswith(_KERNELS)})


def _run_tool(name: str, *arguments: str | Path) -> str:
    tool = shutil.which(name)
    if tool is None:
        raise KernelError(f"building a kernel that uses the cube needs {name}; install binutils")
    environment = os.environ | {"LC_ALL": "C"}
    done = subprocess.run([tool, *arguments], capture_output=True, env=environment, check=False)
    if done.returncode:
        raise KernelError(f"{name} failed on the cube's code: {os.fsdecode(done.stderr).strip()}")
    return os.fsdecode(done.stdout)
