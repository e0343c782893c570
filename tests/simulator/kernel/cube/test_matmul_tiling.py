"""The host's Matmul tiling, through the example project."""

import shutil

import numpy as np
import pytest

import opsmith
from support.cube import CHIPS
from support.declarations import ROOT

RANDOM = np.random.default_rng(17)
SHAPES = [(1, 1, 1), (1, 3000, 17), (3000, 1, 17), (16, 16, 9000), *RANDOM.integers(1, 700, (6, 3))]


@pytest.mark.parametrize("chip", CHIPS)
def test_any_shape_gets_a_legal_tiling_that_covers_it(chip):
    device = opsmith.Device(chip)
    for m, n, k in SHAPES:
        a, b = (
            np.float32(RANDOM.integers(-2, 3, (m, k))),
            np.float32(RANDOM.integers(-2, 3, (k, n))),
        )
        report = device.profile(ROOT / "examples/product", np.float16(a), np.float16(b))
        assert not report.faults + report.warnings
        assert np.array_equal(report.outputs[0], np.float16(a @ b)), (m, n, k)
        assert report.cores <= device.chip.ai_cores
        assert report.cores > device.chip.ai_cores // 3 or m * n < 200 * 200


# A repository declares the search, and leaves its definition to CANN.
SEARCH = """
#include "exe_graph/runtime/tiling_context.h"
namespace optiling {
struct BatchmatmulCompileParas {};
struct BatchmatmulRunParas {
    int64_t ori_shape_m, ori_shape_n, ori_shape_k, batch = 1, dtype_a = ge::DT_FLOAT16, dtype_b = ge::DT_FLOAT16;
    bool trans_a_flag, trans_b_flag, bias_flag;
};
struct CacheTilingData {
    int64_t tiling_id, batch_dim, m_dim, n_dim, m_l0, n_l0, k_l0, kal1_16, kbl1_16, db_al1, db_bl1, db_l0c;
};
enum class QbmmType;
struct QuantBatchMatmulRunParas;
struct WeightQuantBatchMatmulCacheTilingParas;
struct WeightQuantBatchMatmulCacheTilingData;
bool GenTiling(const std::string&, const BatchmatmulCompileParas&, BatchmatmulRunParas&, CacheTilingData&,
               gert::TilingContext*);
}
"""
GRADIENTS = """
#pragma once
#include "exe_graph/runtime/tiling_context.h"
namespace optiling {
struct Conv3dBackpropV2TBETilingData {
    int m_l0, k_l0, n_l0, m_al1, n_bl1, k_al1, k_bl1, db_l0c, db_al1, db_bl1;
    int batch_dim, d_dim, group_dim, m_dim, n_dim, k_dim;
};
enum OpTypeV2 : size_t {};
bool GetTbeTiling(gert::TilingContext*, Conv3dBackpropV2TBETilingData&, OpTypeV2);
}
"""
ASKING = """
    optiling::Conv3dBackpropV2TBETilingData least = {};
    if (!GetTbeTiling(context, least, {})) return ge::GRAPH_FAILED;
    for (size_t i = 0; i < sizeof least / sizeof(int); ++i) if (((int*)&least)[i] != 1) return ge::GRAPH_FAILED;
    optiling::BatchmatmulRunParas call = {a[0], b[1], a[1]};
    optiling::CacheTilingData found;
    if (!optiling::GenTiling("Product", {}, call, found, context)) return ge::GRAPH_FAILED;
    *tiling = {int(found.m_dim * found.n_dim), int(a[0]), int(b[1]), int(a[1]), int(a[1])};
    tiling->singleCoreM = (a[0] - 1) / found.m_dim + 1, tiling->singleCoreN = (b[1] - 1) / found.n_dim + 1;
    tiling->singleCoreK = a[1];
    tiling->baseM = 16 * found.m_l0, tiling->baseN = 16 * found.n_l0, tiling->baseK = 16 * found.k_l0;
    tiling->depthA1 = found.kal1_16 / found.k_l0 * found.db_al1;
    tiling->depthB1 = found.kbl1_16 / found.k_l0 * found.db_bl1;
    tiling->dbL0A = tiling->dbL0B = 2, tiling->dbL0C = found.db_l0c;
"""


def test_the_search_that_cann_installs_as_a_binary_has_a_stand_in(tmp_path):
    (tmp_path / "common/inc").mkdir(parents=True)
    (tmp_path / "common/inc/op_cache_tiling.h").write_text(SEARCH)
    (tmp_path / "common/inc/tbe_tiling_api.h").write_text(GRADIENTS)
    project = shutil.copytree(ROOT / "examples/product", tmp_path / "product")
    host = project / "op_host/product.cpp"
    before, asks, after = host.read_text().partition(
        "if (search.GetTiling(*tiling) == -1) return ge::GRAPH_FAILED;"
    )
    assert asks
    includes = '#include "op_cache_tiling.h"\n#include "tbe_tiling_api.h"\n'
    host.write_text(f"{includes}{before}{ASKING}{after}")
    a, b = np.float32(RANDOM.integers(-2, 3, (2, 700, 700)))
    report = opsmith.Device("ascend910b").profile(project, np.float16(a), np.float16(b))
    assert not report.faults and report.cores > 8
    assert np.array_equal(report.outputs[0], np.float16(a @ b))


PROGRAM = """
#include "kernel_operator.h"
#include "tiling/tiling_api.h"
#include "lib/matmul_intf.h"

__global__ __cube__ void idle() {}

int main()
{
    using namespace matmul_tiling;
    MultiCoreMatmulTiling search(*platform_ascendc::PlatformAscendCManager::GetInstance());
    search.SetDim(20);
    search.SetShape(16, 16, 1024);
    TCubeTiling whole, split;
    search.GetTiling(whole);
    search.EnableMultiCoreSplitK(true);
    search.GetTiling(split);
    // Blocks that are too large fail only in GetTiling, and -1 keeps a size.
    TCubeTiling fixed;
    if (search.SetFixSplit(256, 256) || search.GetTiling(fixed) != -1) return 2;
    if (search.SetFixSplit(16) || search.GetTiling(fixed) || fixed.baseN != 256) return 3;
    return whole.usedCoreNum != 1 || split.usedCoreNum != 16 || split.singleCoreK != 64;
}
"""


def test_a_program_tiles_on_its_host_and_splits_k_with_no_tail(cli, write):
    result = cli("exec", write("tiling.asc", PROGRAM), "--chip", "ascend910b")
    assert result.exit_code == 0, result.output
