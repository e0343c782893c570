"""Many small cases of the register API in one kernel, since each kernel costs a compiler's run."""

from typing import NamedTuple

import numpy as np

from support.kernel import clean_output, run_tile

SLOT = 512
C_TYPES = {"float16": "half", "float32": "float", "complex64": "complex64"}

# `in(i, T)` points at a case's ith input and `to(T)` at its result, which starts as zeros.
PRELUDE = """
using namespace Reg;
constexpr auto UPDATE = PostLiteral::POST_MODE_UPDATE;
constexpr auto MERGING = MaskMergeMode::MERGING, ZEROING = MaskMergeMode::ZEROING;
auto *inputs = (__ubuf__ uint8_t*)x.GetPhyAddr(), *results = (__ubuf__ uint8_t*)y.GetPhyAddr();
auto* scratch = (__ubuf__ uint8_t*)t.GetPhyAddr();
#define in(i, T) ((__ubuf__ T*)(inputs + starts[i]))
#define to(T) ((__ubuf__ T*)result)
#define LOAD(T, name, i) RegTensor<T> name; LoadAlign(name, in(i, T))
#define FIRST(T, name, count) uint32_t name##Left = count; MaskReg name = UpdateMask<T>(name##Left)
#define SHOW(reg) StoreAlign(to(uint8_t), (RegTensor<uint8_t>&)reg, all); result += 256
MaskReg all;
"""


class Case(NamedTuple):
    lines: str
    inputs: list
    expected: np.ndarray


def c_type(array):
    return C_TYPES.get(array.dtype.name, f"{array.dtype.name}_t")


def first(values, count):
    """What a call gives under a mask of the first `count` lanes."""
    return np.where(np.arange(len(values)) < count, values, np.zeros_like(values))


def run_cases(folder, cases):
    """Each case's result, in the dtype and size of what it expects."""
    data, starts, blocks = bytearray(), {}, []
    for slot, case in enumerate(cases.values()):
        for given in case.inputs:
            if given.tobytes() not in starts:
                starts[given.tobytes()] = len(data)
                data += given.tobytes() + bytes(-given.nbytes % 32)
        offsets = ", ".join(str(starts[it.tobytes()]) for it in case.inputs) or "0"
        blocks.append(
            f"{{ const int starts[] = {{{offsets}}}; auto* result = results + {slot * SLOT};\n"
            f"__VEC_SCOPE__ {{ all = CreateMask<uint8_t>(); {case.lines} }} }}"
        )
    size = len(cases) * SLOT
    lines = "\n".join([PRELUDE, f"Duplicate(y, uint8_t(0), {size});", *blocks])
    output = clean_output(
        run_tile(folder, lines, np.frombuffer(data, np.uint8), "ascend950", size=size)
    )
    return {
        name: slot[: case.expected.nbytes].view(case.expected.dtype)
        for (name, case), slot in zip(cases.items(), output.reshape(-1, SLOT), strict=True)
    }
