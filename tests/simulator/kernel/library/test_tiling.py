"""The tiling functions of the high-level calls, from the host to the kernel."""

import numpy as np
import pytest
from scipy import special

import opsmith
from tests.support.kernel import HOST, KERNEL, ONE_TILE, clean_output, probe_operator

# The odd word makes the host leave a gap before the first struct.
TILING = """
#include "register/tilingdata_base.h"
#include "tiling/tiling_api.h"
namespace optiling {
BEGIN_TILING_DATA_DEF(ProbeTiling)
TILING_DATA_FIELD_DEF(uint32_t, count);
TILING_DATA_FIELD_DEF_STRUCT(SoftMaxTiling, softmax);
TILING_DATA_FIELD_DEF_STRUCT(LayerNormTiling, layer);
TILING_DATA_FIELD_DEF_STRUCT(LayerNormSeparateTiling, separate);
TILING_DATA_FIELD_DEF_STRUCT(DeepNormTiling, deep);
TILING_DATA_FIELD_DEF_STRUCT(RmsNormTiling, rms);
TILING_DATA_FIELD_DEF_STRUCT(BatchNormTiling, batch);
TILING_DATA_FIELD_DEF_STRUCT(GroupNormTiling, group);
TILING_DATA_FIELD_DEF_STRUCT(LayerNormGradBetaTiling, beta);
TILING_DATA_FIELD_DEF_STRUCT(PadTiling, pad);
TILING_DATA_FIELD_DEF_STRUCT(UnPadTiling, unpad);
TILING_DATA_FIELD_DEF_STRUCT(ConfusionTransposeTiling, transpose);
TILING_DATA_FIELD_DEF_STRUCT(TopkTiling, topk);
TILING_DATA_FIELD_DEF_ARR(uint32_t, 4, least);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Probe, ProbeTiling)
}
"""

TILE = """
    using namespace AscendC;
    optiling::ProbeTiling t;
    const ge::Shape matrix({16, 16}), tokens({2, 8, 16}), padded({2, 8, 16, 16});
    uint32_t most, *least = t.get_least();
    least[0] = GetSoftMaxMinTmpSize(matrix, 4, false);
    GetLayerNormMaxMinTmpSize(padded, 4, false, most, least[1]);
    GetLayerNormMaxMinTmpSize(matrix, 4, false, true, false, most, least[2]);
    GetRmsNormMaxMinTmpSize(tokens, 4, most, least[3]);
    SoftMaxTilingFunc(matrix, 4, least[0], t.softmax);
    GetLayerNormNDTilingInfo(padded, least[1], 4, false, t.layer);
    GetLayerNormNDTilingInfo(matrix, least[2], 4, false, true, t.separate);
    GetGroupNormNDTilingInfo(ge::Shape({2, 8, 4, 4}), 8192, 4, false, 8, t.group);
    GetLayerNormGradBetaNDTilingInfo(padded, 8192, 4, false, t.beta);
    PadTilingFunc(matrix, ge::Shape({16, 14}), 8192, 4, t.pad);
    UnPadTilingFunc(matrix, 8192, 4, t.unpad);
    GetTransposeTilingInfo(matrix, 0, 4, 7, t.transpose);
    if (!GetRmsNormTilingInfo(tokens, tokens, least[3], 4, t.rms) ||
        GetRmsNormTilingInfo(tokens, tokens, least[3] - 1, 4, t.rms) ||
        !GetDeepNormTilingInfo(tokens, tokens, 8192, 4, false, false, t.deep) ||
        !GetBatchNormNDTilingInfo(tokens, tokens, 8192, 4, false, t.batch) ||
        !TopKTilingFunc(chip, 256, 1, 256, 4, false, TopKMode::TOPK_NORMAL, true, t.topk))
        return ge::GRAPH_FAILED;
    auto* raw = context->GetRawTilingData();
    t.SaveToBuffer(raw->GetData(), raw->GetCapacity());
    raw->SetDataSize(t.GetDataSize());
"""

X = np.random.default_rng(8).uniform(-3, 3, (16, 16)).astype(np.float32)


def standard(x, axis=1):
    return (x - x.mean(axis, keepdims=True)) / np.sqrt(x.var(axis, keepdims=True) + 1)


# `r` is the result, `one` holds ones, and `m` and `v` take what is not compared.
CALLS = {
    "w.SetSize(tiling.least[0]); SoftMax(r, x, w, tiling.softmax)": special.softmax(X, 1),
    "w.SetSize(tiling.least[1]); LayerNorm(r, m, v, x, one, one, w, 1.0f, tiling.layer)": (
        standard(X) + 1
    ),
    "w.SetSize(tiling.least[2]); "
    "LayerNorm(r, m, v, x, one, one, 1.0f, w, {16, 16, 16}, tiling.separate)": standard(X) + 1,
    "w.SetSize(tiling.least[3]); RmsNorm(r, x, one, w, 1.0f, tiling.rms)": (
        X / np.sqrt((X**2).mean(1, keepdims=True) + 1)
    ),
    "DeepNorm(r, m, v, x, x, one, one, 1.0f, 1.0f, tiling.deep)": standard(2 * X) + 1,
    "BatchNorm(r, m, v, x, one, one, 1.0f, tiling.batch)": standard(X.reshape(2, 128), 0) + 1,
    "GroupNorm(r, m, v, x, one, one, 1.0f, tiling.group)": standard(X) + 1,
    "LayerNormGradBeta(m, r, x, x, tiling.beta)": X.sum(0),
    "Pad(r, x, {0, 2, 5}, tiling.pad)": np.where(np.arange(16) < 14, X, 5),
    "UnPad(r, x, {0, 2}, tiling.unpad)": X[:, :14],
    "Transpose(r, x, TransposeType::TRANSPOSE_ND2ND_ONLY, tiling.transpose)": X.T,
    "w.SetSize(tiling.topk.tmpLocalSize * 4); auto i = m.ReinterpretCast<int32_t>(); "
    "TopK(r, i, x, i, LocalTensor<bool>(), w, 256, tiling.topk, {1, 256, 256})": (
        np.sort(X, None)[::-1]
    ),
}


@pytest.mark.parametrize("chip", ["ascend910b", "ascend950"])
def test_a_kernel_runs_on_the_hosts_tiling_and_its_least_work_buffer(tmp_path, chip):
    size = 256 * len(CALLS)
    lines = [
        "auto one = t[4096], m = t[5120], v = t[6144]; auto w = t.ReinterpretCast<uint8_t>();",
        f"Duplicate(one, 1.0f, 16); Duplicate(y, 0.0f, {size});",
        *(f"{{ auto r = y[{256 * place}]; {call}; }}" for place, call in enumerate(CALLS)),
    ]
    body = ONE_TILE.replace("LINES", "\n".join(lines)).replace("IN_BYTES", "1024")
    kernel = KERNEL.replace("BODY", body.replace("OUT_BYTES", str(4 * size)))
    for own_struct in ['#include "probe_tiling.h"', "REGISTER_TILING_DEFAULT(ProbeTiling);"]:
        kernel = kernel.replace(own_struct, "")
    host = HOST[HOST.index("\n", 1) : HOST.index("    auto* tiling")] + TILE
    host += HOST[HOST.index("    context->SetBlockDim") :]
    for name, text in {"op_host/probe.cpp": TILING + host, "op_kernel/probe.cpp": kernel}.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    report = opsmith.Device(chip).profile(
        tmp_path, X, op=probe_operator(), out_dtypes=["float32"], size=size
    )
    for got, (call, expected) in zip(
        clean_output(report).reshape(-1, 256), CALLS.items(), strict=True
    ):
        np.testing.assert_allclose(got[: expected.size], expected.ravel(), 1e-5, 1e-5, err_msg=call)
