"""Each rule about work buffers and operands has a planted bug, and a legal twin after it."""

import numpy as np
import pytest

import opsmith
from tests.support.kernel import HOST, probe_operator, run_tile, write_project
from tests.support.library_calls import check_rules

RANDOM = np.random.default_rng(7)
INPUTS = {name: RANDOM.uniform(0.5, 2, 1024).astype(np.float32) for name in "ab"}
# A copy of `a` that a case may spoil.
OWN = "auto c = w[16384].ReinterpretCast<float>(); c.SetSize(1024); Adds(c, a, 0.0f, 1024);"
SUM_ROWS = "ReduceSum<float, Pattern::Reduce::AR>(r, a, w, shape, true)"
ROWS = "uint32_t shape[] = {4, 256};"
AS_FLOAT = "auto f = w.ReinterpretCast<float>();"


def test_rules_of_ascend910b(tmp_path):
    cases = {
        "w.SetSize(224); Tanh(r, a, w, 1024)": "work_too_small",
        "w.SetSize(256); Tanh(r, a, w, 1024)": None,
        "w.SetSize(512); Sin(r, a, w, 64)": "work_too_small",
        f"{OWN} w.SetSize(512); Sin<float, true>(r, c, w, 64)": None,
        "w.SetSize(1280); Power(r, a, 2.0f, w, 64)": "work_too_small",
        "w.SetSize(1280); Power(r, a, b, w, 64)": None,
        "w.SetSize(0); Floor(r, a, w, 64)": None,
        f"{ROWS} w.SetSize(2016); {SUM_ROWS}": "work_too_small",
        f"{ROWS} w.SetSize(2048); {SUM_ROWS}": None,
        f"{AS_FLOAT} f.SetSize(33); ReduceMax(r, a, f, 1024, true)": "work_too_small",
        f"{AS_FLOAT} f.SetSize(34); ReduceMax(r, a, f, 1024, true)": None,
        f"{AS_FLOAT} f.SetSize(32); ReduceMin(r, a, f, 1024)": None,
        f"{AS_FLOAT} f.SetSize(8); ReduceSum(r, a, f, 64, 16, 8)": "work_too_small",
        f"{AS_FLOAT} f.SetSize(8); ReduceSum(r, a, f, 1024)": None,
        f"{OWN} ReduceMax(c, c, c, 1024); Adds(r, c, 0.0f, 1); w.SetSize(16384)": None,
        f"{OWN} Tanh(r, c, c.ReinterpretCast<uint8_t>(), 64)": "work_overlaps",
        "Tanh(r, a, r.ReinterpretCast<uint8_t>(), 64)": "work_overlaps",
        "Tanh(r, a, r[64].ReinterpretCast<uint8_t>(), 64); Duplicate(r, 0.0f, 1024)": None,
        "Round(r, a, r.ReinterpretCast<uint8_t>(), 64)": "work_overlaps",
        f"{OWN} Silu(c, c, 64)": "overlapping_operands",
        f"{OWN} Log(c, c, 64)": "undocumented_in_place",
        f"{OWN} Tanh(c, c, 64)": "overlapping_operands",
        f"{OWN} Sign(c, c, 64)": "overlapping_operands",
        f"{OWN} Erf(c[56], c, 64)": "overlapping_operands",
        f"{OWN} Erf(c[64], c, 64); Trunc(c, c, 64); Round(c, c, 64); Gelu(c, c, 64)": None,
        "Fmod(r, a[8], b, 64)": "operand_size",
        "Fmod(r, a[8], b[8], 64)": None,
        "r.SetSize(32); Sigmoid(r, a, 64)": "operand_size",
        "Sum(r, a, {4, 12, 12})": "misaligned",
        "Sum(r, a, {4, 16, 17})": "invalid_argument",
        "uint32_t to[] = {4, 12}, of[] = {1, 12}; Broadcast<float, 2, 0>(r, a, to, of)": (
            "misaligned"
        ),
        "uint32_t to[] = {4, 12}, of[] = {4, 1}; Broadcast<float, 2, 1>(r, a, to, of)": None,
        "IsNan(r, a, 64)": "missing_call",
        # These come last, since they fill the unified buffer.
        "TBuf<> rest; pipe.InitBuffer(rest, 98304 - 512); Tanh(r, a, 64)": None,
        "Erf(r, a, 64)": "no_work_room",
        "Erf(r, a, w, 64); Log(r, a, 64)": None,
        "Sign(r, a, w, 64)": "select_reserve",
    }
    report = check_rules(tmp_path, "ascend910b", INPUTS, cases)
    message = "Tanh needs a work buffer of 256 B here, but is given 224 B of 'spare'"
    assert any(message in fault.message for fault in report.faults)


def test_rules_of_ascend950(tmp_path):
    precise = "static constexpr SinConfig config = {SinAlgo::RADIAN_REDUCTION};"
    tiling = "uint32_t to[] = {2, 8}, of[] = {2, 1}; BroadcastTiling plan;"
    tiling += "GetBroadcastTilingInfo<float>(2, to, of, false, plan);"
    cases = {
        "Tanh(r, a, b.ReinterpretCast<uint8_t>(), 64); Add(r, r, b, 64)": None,
        f"{precise} w.SetSize(512); Sin<float, false, config>(r, a, w, 64)": "work_too_small",
        f"{precise} w.SetSize(544); Sin<float, false, config>(r, a, w, 64)": None,
        f"{OWN} Silu(c, c, 64)": "undocumented_in_place",
        f"{OWN} Silu(c[8], c, 64)": "overlapping_operands",
        f"{AS_FLOAT} f.SetSize(1); ReduceMax(r, a, f, 1024, true)": None,
        f"{AS_FLOAT} f.SetSize(1); ReduceSum(r, a, f, 1024)": "work_too_small",
        f"{tiling} to[1] = 16; Broadcast(r, a, to, of, &plan)": "invalid_argument",
        f"{tiling} Broadcast(r, a, to, of, &plan)": None,
    }
    check_rules(tmp_path, "ascend950", INPUTS, cases)


@pytest.mark.parametrize(
    "call",
    [
        "Tanh(y, x, t.ReinterpretCast<uint8_t>(), 64)",
        "ReduceSum(y, x, t, 64, 2, 8)",
        "uint32_t shape[] = {2, 256}; ReduceSum<X, Pattern::Reduce::AR, true>(y, t, shape, true)",
    ],
)
def test_what_a_call_overwrites_is_blamed_on_it_many_calls_later(tmp_path, call):
    lines = f"""
        Duplicate(t, 1.0f, 512);
        {call}; // <-
        for (int i = 0; i < 600; ++i) Adds(y, x, 1.0f, n);
        Add(y, y, t, n);
    """
    (fault,) = run_tile(tmp_path, lines, INPUTS["a"][:128]).faults
    assert (fault.rule, "overwrites 'spare'" in fault.message) == ("junk_in_output", True)
    assert "// <-" in (tmp_path / "op_kernel/probe.cpp").read_text().split("\n")[fault.line - 1]


def test_data_under_the_scratch_space_of_select_is_a_fault(tmp_path):
    lines = """
        TBuf<> top;
        pipe.InitBuffer(top, 98304);
        Duplicate(top.Get<float>(), 0.0f, 98304 / 4);
        Select(y, top.Get<uint8_t>(), x, 1.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, n);
    """
    (fault,) = run_tile(tmp_path, lines, INPUTS["a"]).faults
    assert "from 188,416 B on, where 'top' holds data" in fault.message


# What CANN 9.1 answers, as (most, least) on ascend910b and on ascend950. `tile` is [8, 256].
SIZES = {
    "GetTanhMaxMinTmpSize(tile, 2, false, most, least)": [(16384, 1024)] * 2,
    "GetSinMaxMinTmpSize(tile, 4, true, most, least)": [(16384, 512)] * 2,
    "GetFloorMaxMinTmpSize(tile, 4, false, most, least)": [(0, 0)] * 2,
    "GetGeluMaxMinTmpSize(tile, 2, most, least)": [(24576, 768)] * 2,
    "GetLgammaMaxMinTmpSize(tile, 2, false, most, least)": [(106496, 6656), (8192, 8192)],
    "GetPowerMaxMinTmpSize(tile, one, false, 4, false, most, least)": [
        (41216, 1536),
        (24576, 24576),
    ],
    "GetPowerTmpBufferFactorSize(true, true, false, 2, most, least)": [(14, 256), (6, 0)],
    "GetLog2TmpBufferFactorSize(2, most, least)": [(2, 0)] * 2,
    "GetReduceSumMaxMinTmpSize(tile, ge::DT_FLOAT, ReducePattern::AR, true, false, most, least)": [
        (4096, 4096)
    ]
    * 2,
    "GetReduceMaxMaxMinTmpSize(tile, ge::DT_FLOAT16, ReducePattern::RA, true, false, "
    "most, least)": [(2048, 2048)] * 2,
    "GetBroadCastMaxMinTmpSize(chip, ge::Shape({8, 1}), tile, 4, false, most, least)": [
        (256, 256),
        (0, 0),
    ],
}


@pytest.mark.parametrize(("column", "chip"), [(0, "ascend910b"), (1, "ascend950")])
def test_a_tiling_function_is_told_canns_sizes(tmp_path, column, chip):
    asked = "".join(
        f'most = least = 0; {call}; told << most << " " << least << " ";\n' for call in SIZES
    )
    lines = f"""
        using namespace AscendC;
        const ge::Shape tile({{8, 256}}), one(std::vector<int64_t>{{1}});
        uint32_t most, least;
        std::ostringstream told;
        {asked}
        OP_LOGE("Probe", "told: %s.", told.str().c_str());
        return ge::GRAPH_FAILED;
    """
    host = '#include "tiling/tiling_api.h"\n' + HOST.replace(
        "context->SetBlockDim", lines + "context->SetBlockDim"
    )
    project = write_project(tmp_path, "", host)
    expected = " ".join(f"{answers[column][0]} {answers[column][1]}" for answers in SIZES.values())
    with pytest.raises(opsmith.Error, match=f"told: {expected} \\."):
        opsmith.Device(chip).launch(
            project, INPUTS["a"], op=probe_operator(), out_dtypes=["float32"]
        )
