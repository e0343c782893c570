"""A small project whose kernel is a few lines given by the test."""

import textwrap
from functools import cache

import numpy as np

import opsmith
from opsmith.registry.declaration.declare import parse_operators

MARK = "// <-"
NO_AUTO_SYNC = {"auto_sync": False}

DECLARATION = """
op: Probe
inputs: [x]
outputs: [y]
attrs:
  blocks: {type: int, default: 1}
  size: {type: int, default: -1}
  workspace: {type: int, default: 0}
sets:
  all: [float32, float16, bfloat16, int8, uint8, int16, uint16, int32, uint32, int64, int4,
        hifloat8, float8_e5m2, float8_e4m3fn, float4_e2m1, float4_e1m2]
signatures: [{x: all, y: all}]
chips: [ascend950, ascend910b, ascend310p, ascend910]
"""

HOST = """
#include "../op_kernel/probe_tiling.h"
#include "register/op_impl_registry.h"

static ge::graphStatus Infer(gert::InferShapeContext* context)
{
    int64_t size = *context->GetAttrs()->GetInt(1);
    *context->GetOutputShape(0) = size < 0 ? *context->GetInputShape(0) : gert::Shape({size});
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus Tile(gert::TilingContext* context)
{
    auto chip = platform_ascendc::PlatformAscendC(context->GetPlatformInfo());
    auto* tiling = context->GetTilingData<ProbeTiling>();
    tiling->count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    tiling->cores = chip.GetCoreNumAiv();
    chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, tiling->unifiedBytes);
    context->SetBlockDim(*context->GetAttrs()->GetInt(0));
    size_t own = *context->GetAttrs()->GetInt(2);
    context->GetWorkspaceSizes(1)[0] = chip.GetLibApiWorkSpaceSize() + own;
    return ge::GRAPH_SUCCESS;
}

IMPL_OP(Probe).InferShape(Infer).Tiling(Tile);
"""

TILING = """
#include <cstdint>
struct ProbeTiling { uint64_t count, cores, unifiedBytes; };
"""

KERNEL = """
#include "kernel_operator.h"
#include "probe_tiling.h"
using namespace AscendC;
using X = DTYPE_X;
using Y = DTYPE_Y;

extern "C" __global__ __aicore__ void probe(GM_ADDR xAt, GM_ADDR yAt, GM_ADDR work, GM_ADDR given)
{
    REGISTER_TILING_DEFAULT(ProbeTiling);
    GET_TILING_DATA(tiling, given);
    const uint32_t n = tiling.count, core = GetBlockIdx();
    GlobalTensor<X> xGm, workGm;
    GlobalTensor<Y> yGm;
    xGm.SetGlobalBuffer((__gm__ X*)xAt);
    yGm.SetGlobalBuffer((__gm__ Y*)yAt);
    workGm.SetGlobalBuffer((__gm__ X*)GetUserWorkspace(work));
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    TBuf<> spare;
BODY
}
"""

# All of x is in `x` when the lines run, and all of `y` is stored afterwards.
ONE_TILE = """
pipe.InitBuffer(in, 1, 32768);
pipe.InitBuffer(out, 1, 32768);
pipe.InitBuffer(spare, 32768);
auto x = in.AllocTensor<X>();
DataCopyPad(x, xGm, {1, IN_BYTES, 0, 0, 0}, {false, 0, 0, {}});
in.EnQue(x);
x = in.DeQue<X>();
auto y = out.AllocTensor<Y>();
auto t = spare.Get<X>();
LINES
out.EnQue(y);
y = out.DeQue<Y>();
DataCopyPad(yGm, y, {1, OUT_BYTES, 0, 0, 0});
out.FreeTensor(y);
in.FreeTensor(x);
"""


@cache
def probe_operator():
    return parse_operators(DECLARATION, "probe.yaml")[0]


def write_project(folder, body, host=HOST):
    files = {
        "op_host/probe.cpp": host,
        "op_kernel/probe_tiling.h": TILING,
        "op_kernel/probe.cpp": KERNEL.replace("BODY", textwrap.dedent(body)),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def run(folder, body, x, chip="ascend910b", to=None, timeout=60, options=None, **attrs):
    x = opsmith.Tensor(x) if isinstance(x, np.ndarray) else x
    project = write_project(folder, body)
    device = opsmith.Device(chip, **options or {})
    return device.profile(
        project, x, op=probe_operator(), out_dtypes=[to or x.dtype], timeout=timeout, **attrs
    )


def run_tile(folder, lines, x, chip="ascend910b", to=None, size=None, options=None):
    x = opsmith.Tensor(x) if isinstance(x, np.ndarray) else x
    size = x.size if size is None else size
    bits = (opsmith.convert(0.0, to) if to else x).dtype.bits
    body = (
        ONE_TILE.replace("LINES", textwrap.dedent(lines))
        .replace("IN_BYTES", str(len(x.tobytes())))
        .replace("OUT_BYTES", str((size * bits + 7) // 8))
    )
    return run(folder, body, x, chip, to, options=options, size=size)


def clean_output(result):
    assert result.faults == [], "\n".join(map(str, result.faults))
    return np.asarray(result.outputs[0])


def marked_line(folder, name="op_kernel/probe.cpp"):
    lines = (folder / name).read_text().split("\n")
    (number,) = (number for number, line in enumerate(lines, 1) if MARK in line)
    return number


def marked_fault(folder, result, kind):
    """The fault of this kind at the marked line, which must be there."""
    place = kind, str(folder / "op_kernel/probe.cpp"), marked_line(folder)
    found = [it for it in result.faults if (it.kind, it.file, it.line) == place]
    assert len(found) == 1, "\n".join(map(str, result.faults)) or "no fault"
    return found[0]
