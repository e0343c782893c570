"""Many cases of the cube in one kernel. Each has its own operands, and its own result."""

from dataclasses import dataclass

import numpy as np

import opsmith
from support.kernel import probe_operator, write_project

CHIPS = ("ascend910b", "ascend950")
ONLY_910B, ONLY_950 = CHIPS[:1], CHIPS[1:]
ALIGNMENT = 512
WORKSPACE = 1 << 18
INCLUDES = '#include "lib/matmul_intf.h"\n#include "c_api/asc_simd.h"\n'

# IN(half, 1) is the case's second operand, and OUT(float) its result.
START = """
auto global = [](auto* address) {
    GlobalTensor<std::remove_pointer_t<decltype(address)>> tensor;
    tensor.SetGlobalBuffer(address);
    return tensor;
};
#define IN(T, index) global((__gm__ T*)(xAt + starts[index]))
#define OUT(T) global((__gm__ T*)yAt)
#define WORK(T) global((__gm__ T*)GetUserWorkspace(work))
#define FLAG(pipes) SetFlag<HardEvent::pipes>(5); WaitFlag<HardEvent::pipes>(5);
const int chosen = xGm.GetValue(0);
"""


@dataclass(frozen=True)
class Case:
    code: str
    operands: tuple
    expected: np.ndarray
    chips: tuple = CHIPS
    bound: np.ndarray | float = 0  # of the error

    def parts(self):
        """The operands' bytes, each padded."""
        parts = [np.ascontiguousarray(it).tobytes() for it in self.operands]
        return [it + bytes(-len(it) % ALIGNMENT) for it in parts]

    def check(self, report):
        assert not report.faults + report.warnings, report.faults + report.warnings
        found = np.asarray(report.outputs[0]).view(self.expected.dtype).reshape(self.expected.shape)
        if np.any(self.bound):
            assert np.all(abs(found.astype(float) - self.expected) <= self.bound)
        else:
            np.testing.assert_array_equal(found, self.expected)


def runs_of(cases):
    return [(chip, name) for chip in CHIPS for name, it in cases.items() if chip in it.chips]


def run_case(folder, start, cases, chip, name, blocks=1, declarations=""):
    offered = {key: it for key, it in cases.items() if chip in it.chips}
    lines = [START, start]
    for index, case in enumerate(offered.values()):
        starts = ", ".join(map(str, np.cumsum([ALIGNMENT, *map(len, case.parts())])))
        lines.append(f"if (chosen == {index}) {{ const int starts[] = {{{starts}}};{case.code}\n}}")
    header = bytes([list(offered).index(name)]) * ALIGNMENT
    x = np.frombuffer(header + b"".join(cases[name].parts()), np.int8)
    kernel = write_project(folder / chip, "\n".join(lines)) / "op_kernel/probe.cpp"
    kernel.write_text(INCLUDES + declarations + kernel.read_text())
    attrs = {"size": cases[name].expected.nbytes, "blocks": blocks, "workspace": WORKSPACE}
    return opsmith.Device(chip).profile(
        folder / chip, x, op=probe_operator(), out_dtypes=["int8"], **attrs
    )


def in_groups(matrix, width):
    """Nz: the groups of columns, one after another."""
    return matrix.reshape(len(matrix), -1, width).transpose(1, 0, 2)
