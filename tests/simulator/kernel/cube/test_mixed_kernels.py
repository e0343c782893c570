"""Cube and vector cores together: by cross-core flags, and through the Matmul object."""

import re
from functools import partial

import numpy as np
import pytest

from support.cube import CHIPS, ONLY_950, Case, in_groups, run_case, runs_of

START = """
KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_MIX_AIC_1_2);
constexpr TPosition GM = TPosition::GM;
using A = MatmulType<GM, CubeFormat::ND, half>;
using Turned = MatmulType<GM, CubeFormat::ND, half, true>;
using C = MatmulType<GM, CubeFormat::ND, float>;
// `depth` base blocks of each operand fit in L1.
auto tilingOf = [](int m, int n, int k, int depth = 1) {
    TCubeTiling t;
    t.M = t.singleCoreM = m, t.N = t.singleCoreN = n, t.Ka = t.Kb = t.singleCoreK = k;
    t.baseM = t.baseN = t.baseK = 32, t.depthA1 = t.depthB1 = depth, t.stepKa = t.stepKb = t.stepM = t.stepN = 1;
    t.isBias = 1;
    return t;
};
#define CLIENT REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &t); if (core) return;
#define OPERANDS mm.SetTensorA(IN(half, 0)); mm.SetTensorB(IN(half, 1));
const LocalTensor<float> tile(TPosition::VECCALC, 0, 1024);
// Each block's product of 32 cubed, left in L0C.
const LocalTensor<float> sums(TPosition::CO1, 0, 1024);
auto multiply = [&](GlobalTensor<half> left, GlobalTensor<half> right) {
    const LocalTensor<half> l1(TPosition::A1, 0, 2048), a(TPosition::A2, 0, 1024), b(TPosition::B2, 0, 1024);
    DataCopy(l1, left[core * 1024], 1024); DataCopy(l1[1024], right, 1024); FLAG(MTE2_MTE1)
    for (int band = 0; band < 2; ++band) {
        const bool isNz = __NPU_ARCH__ == 3510;
        LoadData(a[band * (isNz ? 256 : 512)], l1, LoadData2DParams(band, 2, 2, 0, isNz, false, 0));
    }
    LoadData(b, l1[1024], LoadData2DParams(0, 4, 1, 0, 0, false, 0)); FLAG(MTE1_M)
    Mmad(sums, a, b, {32, 32, 32, 0, false, true}); FLAG(M_FIX)
};
auto storeDoubled = [&](GlobalTensor<float> to, int count) {
    Muls(tile, tile, 2.0f, count); FLAG(V_MTE3)
    DataCopy(to, tile, count); FLAG(MTE3_MTE2)
};
"""
# A policy that stores each block one block of columns further left, and a class with a body for each kind of core.
DECLARATIONS = """
namespace own {
using namespace AscendC;
template <typename IMPL, class A, class C, const auto& config>
class Shifting {
    MATMUL_USE_MODULE(MatmulShapeInfo);
public:
    template <bool isSequential, typename Tensor, typename Sums>
    void Copy(const Tensor& to, const Sums& sums, int row, int column, int rows, int columns, int bands, int groups)
    {
        using namespace Impl::Detail;
        const int width = MATMUL_MODULE(MatmulShapeInfo)->GetOrgN();
        const auto quant = *MATMUL_MODULE(MatmulQuantProcessor);
        FixpipeParamsUtil<A, C, config, MatmulFeatureTrait<config>::GetFixpipeParamsType()> fixpipe(
            columns, rows, groups, bands, 32, width);
        LocalTensor<uint64_t> words;
        quant.CopyQuantTensor(words, column, columns);
        fixpipe.SetQuantMode(quant.GetMatmulQuantMode());
        fixpipe.FixpipeOut(to[row * 32 * width + (1 - column) * 32], sums, words);
    }
};
template <const auto& config, typename IMPL, class A, class B, class C, class Bias>
struct Policy : Impl::Detail::MatmulPolicy<config, IMPL, A, B, C, Bias> {
    using CopyCubeOut = Shifting<IMPL, A, C, config>;
};
template <typename Cube, typename Vector>
struct Sides {
    Cube cube;
    Vector vector;
    template <int32_t kind = g_coreType>
    void operator()(int flag);
    template <>
    void operator()<AscendC::AIC>(int flag) { cube(); CrossCoreSetFlag<2, PIPE_FIX>(flag); }
    template <>
    void operator()<AscendC::AIV>(int flag) { CrossCoreWaitFlag(flag); vector(); }
};
template <typename Cube, typename Vector>
inline [aicore] void onEachSide(Cube cube, Vector vector) { Sides<Cube, Vector>{cube, vector}(3); }
}
"""
RANDOM = np.random.default_rng(17)
BLOCKS = 3
LEFT, RIGHT = RANDOM.integers(-4, 5, (BLOCKS, 32, 32)), RANDOM.integers(-4, 5, (32, 32))
FRACTALS = np.float16([in_groups(it, 16) for it in LEFT]), np.float16(in_groups(RIGHT, 16))
DOUBLED = np.float32(2 * LEFT @ RIGHT.T)


def relay(cube_end, vector_start, share="core"):
    """Through the workspace. Each vector core doubles one half of a block's product."""
    code = f"""
        if ASCEND_IS_AIC {{
            multiply(IN(half, 0), IN(half, 1));
            Fixpipe(WORK(float)[core * 1024], sums, FixpipeParamsV220(32, 32, 32, 32, false));
            {cube_end}
        }} else {{
            {vector_start}
            DataCopy(tile, WORK(float)[({share}) * 512], 512); FLAG(MTE2_V)
            storeDoubled(OUT(float)[({share}) * 512], 512);
        }}"""
    return Case(code, FRACTALS, DOUBLED)


SET, WAIT = "CrossCoreSetFlag<2, PIPE_FIX>(3);", "CrossCoreWaitFlag(3);"
FLAGS = {
    "mode 2": relay(SET, WAIT),
    "mode 0": relay(
        f"CrossCoreSetFlag<0, PIPE_FIX>(1); CrossCoreWaitFlag(1); {SET}", WAIT, "5 - core"
    ),
    "mode 1": relay(
        SET, f"{WAIT} CrossCoreSetFlag<1, PIPE_MTE3>(4); CrossCoreWaitFlag(4);", "core ^ 1"
    ),
    "SyncAll": relay("SyncAll<false>();", "SyncAll<false>();", "5 - core"),
    "mode 4": Case(
        """
        if ASCEND_IS_AIC {
            multiply(IN(half, 0), IN(half, 1));
            FixpipeParamsArch3510<CO2Layout::ROW_MAJOR> halves(32, 32, 32, 32);
            halves.dualDstCtl = 1;
            Fixpipe<float, float, Impl::CFG_ROW_MAJOR_UB>(tile, sums, halves);
            CrossCoreSetFlag<4, PIPE_FIX>(2); CrossCoreSetFlag<4, PIPE_FIX>(18);
        } else {
            CrossCoreWaitFlag<4, PIPE_V>(2);
            storeDoubled(OUT(float)[core * 512], 512);
        }""",
        FRACTALS,
        DOUBLED,
        ONLY_950,
    ),
}
RACES = {
    "no flag": relay("", ""),
    "the wrong pipe": relay("CrossCoreSetFlag<2, PIPE_M>(3);", WAIT),
    "another block's result": relay(SET, WAIT, "5 - core"),
}
DEADLOCK = relay("CrossCoreWaitFlag(6); // cube waits", "CrossCoreWaitFlag(7); // vector waits")
BURSTS = {
    f"{count} flags": relay(*(f"for (int i = 0; i < {count}; ++i) {it}" for it in (SET, WAIT)))
    for count in (15, 16)
}
UNPAIRED = {"unpaired": relay(SET + SET, WAIT)}

M, N, K = 80, 72, 100
A, B, BIAS = (RANDOM.integers(-4, 5, shape) for shape in ((M, K), (K, N), N))
HALVES, PRODUCT = (np.float16(A), np.float16(B)), np.float32(A @ B)
STACKS = RANDOM.integers(-4, 5, (4, 20, 40)), RANDOM.integers(-4, 5, (2, 40, 24))
SQUARE = A[:64, :64], B[:64, :64]
SCALES = np.float32(2.0 ** RANDOM.integers(-3, 1, 64))


def matmul(types, calls, operands=HALVES, expected=PRODUCT, tiling=f"{M}, {N}, {K}"):
    return Case(f"Matmul<{types}> mm; auto t = tilingOf({tiling}); {calls}", operands, expected)


def on_cube(depth, order):
    code = f"""if ASCEND_IS_AIV return;
        MatmulImpl<A, A, C> mm;
        auto t = tilingOf({M}, {N}, {K}, {depth});
        t.iterateOrder = {order};
        mm.Init(&t, &pipe); OPERANDS mm.IterateAll(OUT(float)); mm.End();"""
    return Case(code, HALVES, PRODUCT)


BY_TILES = """CLIENT OPERANDS {start}
    for (int i = 0; {goes_on}; ++i) {{
        mm.GetTensorC<{waits}>(tile, 0, {waits}); storeDoubled(OUT(float)[i * 1024], 1024);
    }}"""
TILES = np.float32(2 * SQUARE[0] @ SQUARE[1]).reshape(2, 32, 2, 32).transpose(2, 0, 1, 3)
MATMULS = {
    "a bias": matmul(
        "A, A, C, C",
        "CLIENT OPERANDS mm.SetBias(IN(float, 2)); mm.IterateAll(OUT(float));",
        (*HALVES, np.float32(BIAS)),
        np.float32(PRODUCT + BIAS),
    ),
    "transposed": matmul(
        "Turned, Turned, C",
        """CLIENT mm.SetTensorA(IN(half, 0), true); mm.SetTensorB(IN(half, 1), true);
        while (mm.Iterate()) mm.GetTensorC(OUT(float));""",
        tuple(it.T for it in HALVES),
    ),
    "shares and tails": matmul(
        "A, A, C",
        f"""REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &t);
        mm.SetTail(core ? {M} - 48 : 48); mm.SetTensorA(IN(half, 0)[core * 48 * {K}]); mm.SetTensorB(IN(half, 1));
        mm.IterateAll(OUT(float)[core * 48 * {N}]);""",
    ),
    "added to the output": matmul(
        "A, A, C",
        "CLIENT OPERANDS mm.IterateAll(OUT(float)); mm.IterateAll(OUT(float), 1);",
        expected=2 * PRODUCT,
    ),
    "int8, scaled": matmul(
        "MatmulType<GM, CubeFormat::ND, int8_t>, MatmulType<GM, CubeFormat::ND, int8_t>, A",
        """CLIENT mm.SetTensorA(IN(int8_t, 0)); mm.SetTensorB(IN(int8_t, 1));
        mm.SetQuantScalar(0x3E800000); mm.IterateAll(OUT(half));""",
        (np.int8(A), np.int8(B)),
        np.float16(PRODUCT / 4),
    ),
    "Nz": matmul(
        ", ".join(f"MatmulType<GM, CubeFormat::NZ, {it}>" for it in ("half", "half", "float")),
        "CLIENT OPERANDS mm.IterateAll(OUT(float));",
        tuple(np.float16(in_groups(it, 16)) for it in SQUARE),
        np.float32(in_groups(SQUARE[0] @ SQUARE[1], 16)),
        "64, 64, 64",
    ),
    **{
        name: matmul(
            "A, A, MatmulType<TPosition::VECIN, CubeFormat::ND, float>",
            BY_TILES.format(start=start, goes_on=goes_on, waits=waits),
            tuple(map(np.float16, SQUARE)),
            TILES,
            "64, 64, 64, 4",
        )
        for name, start, goes_on, waits in (
            ("by tiles", "", "mm.Iterate()", "true"),
            ("ahead", "mm.SetWorkspace(WORK(float)); mm.Iterate<false>();", "i < 4", "false"),
        )
    },
    "a batch": matmul(
        ", ".join(
            f"MatmulType<GM, CubeFormat::ND, {it}, false, LayoutMode::NORMAL>"
            for it in ("half", "half", "float")
        ),
        "CLIENT OPERANDS mm.IterateBatch(OUT(float), 4, 2, false);",
        tuple(map(np.float16, STACKS)),
        np.float32(STACKS[0] @ STACKS[1].repeat(2, axis=0)),
        "20, 24, 40",
    ),
    "a batch as Nz, whose rows are not padded": matmul(
        ", ".join(
            f"MatmulType<GM, CubeFormat::{it}, false, LayoutMode::NORMAL>"
            for it in ("ND, half", "ND, half", "NZ, float")
        ),
        "CLIENT OPERANDS mm.IterateBatch(OUT(float), 2, 2, false);",
        (np.float16(STACKS[0][:2]), np.float16(B[:80, :32].reshape(2, 40, 32))),
        np.float32(STACKS[0][:2] @ B[:80, :32].reshape(2, 40, 32))
        .reshape(2, 20, 2, 16)
        .swapaxes(1, 2),
        "20, 32, 40",
    ),
    "a tiling that only the cube core has": matmul(
        "A, A, C",
        """REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, g_coreType == AIC ? &t : nullptr);
        if (core) return;
        OPERANDS mm.IterateAll(OUT(float));""",
    ),
    "rows padded on the way out": matmul(
        "A, A, MatmulType<TPosition::VECIN, CubeFormat::ND, float>",
        """CLIENT OPERANDS mm.SetWorkspace(WORK(float)); mm.Iterate<false>();
        mm.GetTensorC<false, true>(tile, 0, false, 16, 20); storeDoubled(OUT(float), 16 * 24);""",
        (np.float16(A[:16, :32]), np.float16(B[:32, :20])),
        np.float32(np.pad(2 * A[:16, :32] @ B[:32, :20], ((0, 0), (0, 4)))),
        "16, 20, 32",
    ),
    "a policy's own copy": Case(
        """if ASCEND_IS_AIV return;
        using Bytes = MatmulType<GM, CubeFormat::ND, int8_t>;
        MatmulImpl<Bytes, Bytes, A, C, CFG_NORM, MatmulCallBackFunc<>, own::Policy> mm;
        auto t = tilingOf(64, 64, 64);
        mm.Init(&t, &pipe); mm.SetTensorA(IN(int8_t, 0)); mm.SetTensorB(IN(int8_t, 1));
        mm.SetQuantVector(IN(uint64_t, 2)); mm.IterateAll(OUT(half));""",
        (*map(np.int8, SQUARE), np.uint64(SCALES.view(np.uint32))),
        np.float16(np.roll(SQUARE[0] @ SQUARE[1] * SCALES, 32, axis=1)),
    ),
    "from the cube core to a vector core": Case(
        """MatmulImpl<A, A, MatmulType<TPosition::VECIN, CubeFormat::ND, float>> mm;
        auto t = tilingOf(32, 32, 64);
        own::onEachSide(
            [&] { mm.SetSubBlockIdx(1); mm.Init(&t, &pipe); OPERANDS mm.Iterate(); mm.GetTensorC(tile, 0, true); },
            [&] { if (core == 1) storeDoubled(OUT(float), 1024); });""",
        (np.float16(A[:32, :64]), np.float16(B[:64, :32])),
        np.float32(2 * A[:32, :64] @ B[:64, :32]),
        ONLY_950,
    ),
    "A loaded by the kernel": Case(
        """if ASCEND_IS_AIV return;
        MatmulImpl<MatmulType<TPosition::TSCM, CubeFormat::NZ, half>, A, C> mm;
        auto t = tilingOf(64, 64, 64);
        const LocalTensor<half> left(TPosition::A1, 0, 4096);
        DataCopy(left, IN(half, 0), DataCopyParams(1, 256, 0, 0), DataCopyEnhancedParams());
        mm.Init(&t, &pipe); mm.SetTensorA(left); mm.SetTensorB(IN(half, 1)); mm.IterateAll(OUT(float));""",
        (np.float16(in_groups(SQUARE[0], 16)), np.float16(SQUARE[1])),
        np.float32(SQUARE[0] @ SQUARE[1]),
    ),
    "nothing fits": on_cube(2, 0),
    "one strip fits, M first": on_cube(4, 0),
    "one strip fits, N first": on_cube(4, 1),
    "all fits": on_cube(12, 0),
}
OVERSIZED = """CLIENT OPERANDS mm.IterateAll(OUT(float));
    Duplicate(LocalTensor<float>(TPosition::VECCALC, 0, TOTAL_UB_SIZE)[{}], 0.0f, 8);"""
MATMULS["a tensor of any large size"] = matmul("A, A, C", OVERSIZED.format(1024))
MISUSES = {
    "memory_overflow": matmul("A, A, C", OVERSIZED.format(65536)),
    "matmul_not_ready": matmul("A, A, C", "CLIENT mm.IterateAll(OUT(float));"),
    "invalid_tiling": matmul(
        "A, A, C", "t.baseK = 2048; CLIENT OPERANDS mm.IterateAll(OUT(float));"
    ),
    "unordered_pipes": matmul(
        "A, A, C",
        "CLIENT OPERANDS mm.IterateAll<false>(OUT(float)); DataCopy(tile, OUT(float), 64);",
    ),
}
CASES = FLAGS | RACES | MATMULS | MISUSES | BURSTS | UNPAIRED | {"deadlock": DEADLOCK}


@pytest.fixture(scope="module")
def run(folder):
    return partial(run_case, folder, START, CASES, declarations=DECLARATIONS)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("mixed")


@pytest.mark.parametrize(("chip", "name"), runs_of(FLAGS))
def test_flags_hand_a_product_to_the_vector_cores(run, chip, name):
    report = run(chip, name, BLOCKS)
    CASES[name].check(report)
    assert (report.cores, report.cube_calls) == (3 * BLOCKS, BLOCKS)


@pytest.mark.parametrize(("chip", "name"), runs_of(RACES))
def test_a_result_that_no_flag_covers_is_a_race(run, chip, name):
    report = run(chip, name, BLOCKS)
    assert any(it.rule == "unordered_cores" and "cube core" in it.message for it in report.faults)


@pytest.mark.parametrize("chip", CHIPS)
def test_a_deadlock_names_each_waiting_core_and_its_line(run, folder, chip):
    report = run(chip, "deadlock", BLOCKS)
    lines = (folder / chip / "op_kernel/probe.cpp").read_text().split("\n")
    fault = next(it for it in report.faults if it.rule == "sync_never_met")
    waiting = re.findall(r"(\w+) core 0 to (\d) at \S+:(\d+)", fault.message)
    assert {(kind, last) for kind, last, _ in waiting} == {("cube", "2"), ("vector", "5")}
    assert all(lines[int(line) - 1].endswith(f"// {kind} waits") for kind, _, line in waiting)


def test_a_flag_that_no_core_waits_for_is_a_warning(run):
    report = run("ascend910b", "unpaired", BLOCKS)
    assert (report.faults, [it.rule for it in report.warnings]) == ([], ["cross_flag_left_set"])


def test_a_flag_that_may_be_set_16_times_before_a_wait_is_a_warning(run):
    fits, overflows = (run("ascend910b", it, BLOCKS) for it in BURSTS)
    assert (fits.faults, fits.warnings, overflows.faults) == ([], [], [])
    assert {it.rule for it in overflows.warnings} == {"flag_may_overflow"}


@pytest.mark.parametrize(("chip", "name"), runs_of(MATMULS))
def test_the_matmul_object_gives_numpys_product(run, chip, name):
    CASES[name].check(run(chip, name))


@pytest.mark.parametrize(("chip", "rule"), runs_of(MISUSES))
def test_a_misused_matmul_object_is_a_fault(run, chip, rule):
    assert rule in {it.rule for it in run(chip, rule).faults}


@pytest.mark.parametrize(
    ("name", "loads_of_a", "loads_of_b"),
    [
        ("nothing fits", 3, 3),
        ("one strip fits, M first", 3, 1),
        ("one strip fits, N first", 1, 3),
        ("all fits", 1, 1),
    ],
)
def test_an_operand_is_loaded_again_unless_l1_holds_it(run, name, loads_of_a, loads_of_b):
    report = run("ascend910b", name)
    choosing = 3  # each core reads the byte that picks the case
    assert report.bytes_in == 2 * (loads_of_a * A.size + loads_of_b * B.size) + choosing
    assert (report.bytes_out, report.cube_calls) == (PRODUCT.nbytes, 3 * 3 * 4)


@pytest.mark.parametrize(("chip", "stores"), [("ascend910b", 2), ("ascend950", 1)])
def test_a_tile_passes_through_the_workspace_on_the_older_chip(run, chip, stores):
    assert run(chip, "by tiles").bytes_out == stores * TILES.nbytes


def test_the_cube_core_does_the_work_of_its_clients(run):
    report = run("ascend910b", "shares and tails")
    assert [it.cube_calls for it in report.work.values()] == [0, 0, 3 * 3 * 4]
