"""The runtime's conversions against exact.py, on every 16-bit code and on wider boundaries."""

import ctypes
from itertools import product

import numpy as np
import pytest

from opsmith.registry.chips.cast_routes import CastStep
from opsmith.registry.chips.model import ROUNDINGS
from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.simulator.kernel.build.compiler import HOME, find_compiler
from opsmith.simulator.kernel.build.runtime import runtime_objects
from opsmith.simulator.numerics import storage_dtype
from opsmith.simulator.numerics.exact import apply_step

CALLER = """
#include "runtime/machine/convert.h"
using namespace opsmith;
extern "C" void run(int source, int target, int rounding, int clamps, char* out, char* in,
                    int count)
{
    const CastStep step = {DType(source), DType(target), Rounding(rounding), {!!clamps, !!clamps}};
    for (int done = 0; done < count; done += CHUNK_LANES) {
        convert(step, out + done * sizeOf(step.target), in + done * sizeOf(step.source),
                count - done < CHUNK_LANES ? count - done : CHUNK_LANES);
    }
}
"""
FLOATS = "float16 bfloat16 hifloat8 float8_e5m2 float8_e4m3fn float8_e8m0 float4_e2m1 float4_e1m2"
TARGETS = f"{FLOATS} float32 float64 int4 int8 uint8 int16 int32 uint32 int64"


@pytest.fixture(scope="module")
def native(tmp_path_factory):
    """The very object that kernels are linked with."""
    folder, compiler = tmp_path_factory.mktemp("native"), find_compiler()
    objects = runtime_objects(compiler, "project", [])
    (own,) = (it for it in objects if b"convert.cpp\0" in it.read_bytes())
    (folder / "caller.cpp").write_text(CALLER)
    flags = [f"-I{HOME}", *compiler.includes("device"), "-shared", "-Wl,-Bsymbolic"]
    compiler.run(folder, *flags, "caller.cpp", own, "-o", "native.so")
    return ctypes.CDLL(str(folder / "native.so")).run


def _inputs(dtype):
    if dtype.bits <= 16:
        return np.arange(1 << dtype.bits).astype(f"u{max(dtype.bits // 8, 1)}")
    code = np.dtype(f"u{dtype.bits // 8}").type
    random = np.random.default_rng(0).integers(0, 1 << dtype.bits, 2000, code)
    if dtype.is_integer:
        ties = [m << at for at in range(dtype.bits) for m in (1, 2049, 2**24 + 1, 2**53 + 1)]
        ties = np.array([it % (1 << dtype.bits) for it in ties], code)
        centres = np.concatenate([ties, -ties])
    else:
        # A float16, a bfloat16 or a tie between two, at the ends of a binade and in its middle.
        mantissas = [at / 16 for at in range(16)] + [at / 2048 for at in (1, 3, 8, 24, 2040, 2047)]
        with np.errstate(over="ignore"):
            values = np.ldexp(1 + np.array(mantissas)[:, None], np.arange(-151, 130)).ravel()
            values = np.concatenate([values, [0, np.inf, np.nan]]).astype(dtype.name)
        centres = np.concatenate([values, -values]).view(code)
    return np.concatenate([centres - code(1), centres, centres + code(1), random])


@pytest.mark.parametrize("name", f"{FLOATS} float32 float64 int8 uint16 int32 int64 uint64".split())
def test_every_conversion_gives_the_bits_of_the_definition(native, name):
    source = DTYPES[name]
    given = _inputs(source).view(storage_dtype(source))
    for target, (number, rounding) in product(
        map(DTYPES.get, TARGETS.split()), enumerate(ROUNDINGS)
    ):
        if rounding == "hybrid" and (
            target.name != "hifloat8" or source.bits not in (16, 32) or source.is_integer
        ):
            continue
        # Saturation does not depend on the rounding, so two of them stand for all.
        for clamps in (False, True) if rounding in ("rint", "floor") else (target.is_integer,):
            expected = apply_step(CastStep(source, target, rounding, clamps, clamps), given)
            got = np.empty_like(expected)
            native(source.code, target.code, number, clamps, got.ctypes, given.ctypes, given.size)
            assert got.tobytes() == expected.tobytes(), (target, rounding, clamps)
