"""Threads, barriers, warps, atomics and integers, against numpy."""

import numpy as np
import pytest

import opsmith
from support.kernel import clean_output
from support.simt import run_cases, run_threads

# The last warp is partial.
THREADS = 80
X = np.random.default_rng(0).integers(-1000, 1000, THREADS, np.int32)
T = np.arange(THREADS)
LANE, WARP = T % 32, T // 32
U = X.view(np.uint32).astype(np.uint64)


def by_warp(reduce, values=X, where=T >= 0):
    return np.array([reduce(values[(warp == WARP) & where]) for warp in WARP])


def bits(lanes):
    return sum(1 << int(lane) for lane in lanes)


def by_value(function):
    return [function(int(it)) for it in U]


def atomic(call, start):
    return (
        f"__ubuf__ uint32_t cell[1]; if (!t) cell[0] = {start}; asc_syncthreads(); "
        f"{call}; asc_syncthreads(); y[t] = cell[0];"
    )


CASES = {
    "float4 v = make_float4(x[t], 1, 2, 3); v += 2.0f * v - v / 0.5f; v = -v * v; "
    "y[t] = v.x + v.w;": -X * X - 9,
    "int2 v = make_int2(x[t], t); v *= 3; y[t] = (7 - v).x + (v + v).y;": 7 - 3 * X + 6 * T,
    "y[t] = Simt::GetThreadIdx() + 100 * Simt::GetThreadNum() + Simt::GetBlockNum();": T + 8001,
    "__ubuf__ int s[2][40]; s[t / 40][t % 40] = x[t]; asc_syncthreads(); y[t] = s[0][79 - t];": X[
        ::-1
    ],
    "__ubuf__ volatile int s[80]; s[t] = x[t]; for (int d = 1; d < 80; d *= 2) { "
    "Simt::ThreadBarrier(); int v = t >= d ? s[t - d] : 0; __syncthreads(); s[t] += v; } "
    "y[t] = s[t];": np.cumsum(X),
    "y[t] = asc_shfl(x[t], 11, 8);": X[T // 8 * 8 + 3],
    "y[t] = asc_shfl_up(x[t], 3, 16);": X[np.where(T % 16 >= 3, T - 3, T)],
    "y[t] = Simt::WarpShflDownSync(int64_t(x[t]) << 32, 5, 16) >> 32;": X[
        np.where(T % 16 < 11, T + 5, T)
    ],
    "y[t] = asc_shfl_xor(half(x[t]), 6);": X[T ^ 6],
    "y[t] = asc_shfl_xor(x[t], 4, 4);": X[np.where(T & 4, T ^ 4, T)],
    "y[t] = asc_reduce_add(x[t]);": by_warp(np.sum),
    "y[t] = Simt::WarpReduceMaxSync(t % 2 ? ASCRT_NAN_F : x[t]);": by_warp(np.max, X, T % 2 == 0),
    "y[t] = asc_ballot(x[t] > 0);": by_warp(bits, LANE, X > 0),
    "y[t] = asc_all(t < 40) + 2 * asc_any(t == 70) + 4 * Simt::Uni(t < 40);": np.array([5, 0, 6])[
        WARP
    ],
    # The lanes of a branch meet by themselves, and then all meet again.
    "int v = x[t]; if (t % 3) v = asc_reduce_min(v); y[t] = asc_reduce_add(v);": by_warp(
        np.sum, np.where(T % 3, by_warp(np.min, X, T % 3 > 0), X)
    ),
    "y[t] = t % 2 ? Active() : -Active();": np.where(
        T % 2, by_warp(bits, LANE, T % 2 == 1), -by_warp(bits, LANE, T % 2 == 0)
    ),
    "for (int i = 0; i < t % 4; ++i) Active(); y[t] = Active();": by_warp(bits, LANE),
    "y[t] = lanemask_le() ^ laneid();": ((2 << LANE) - 1) ^ LANE,
    "auto g = cg::tiled_partition<8>(cg::this_thread_block()); g.sync(); "
    "y[t] = g.shfl_down(x[t], 2) + g.meta_group_rank() + g.ballot(t % 8 == 1);": X[
        np.where(T % 8 < 6, T + 2, T)
    ]
    + T // 8
    + 2,
    "y[t] = 0; if (t % 2) { auto g = cg::coalesced_threads(); "
    "y[t] = g.shfl(t, 1) + 100 * cg::binary_partition(g, t % 4 == 1).thread_rank(); }": T
    % 2
    * (WARP * 32 + 3 + 100 * (LANE // 4)),
    atomic("asc_atomic_add(cell, x[t])", 5): X.sum() + 5,
    atomic("Simt::AtomicSub(cell, x[t])", 5): 5 - X.sum(),
    atomic("asc_atomic_max((int*)cell, x[t])", 0): X.max(),
    atomic("atomicMin(cell, x[t])", -1): U.min(),
    atomic("asc_atomic_xor(cell, x[t])", 0): np.bitwise_xor.reduce(X),
    atomic("asc_atomic_or(cell, 1 << t % 5); asc_atomic_and(cell + 0, 31)", 64): 31,
    atomic("asc_atomic_inc(cell, 6)", 0): THREADS % 7,
    atomic("asc_atomic_dec(cell, 6)", 0): -THREADS % 7,
    atomic("asc_atomic_add((half2*)cell, make_half2(0.5, 1))", 0): 0x5500_5100,
    atomic("for (uint32_t v = *cell; asc_atomic_cas(cell, v, v + 2) != v;) v = *cell", 0): 160,
    # The first warp polls a flag that the last thread raises.
    "__ubuf__ int s[2]; if (!t) s[0] = 0; asc_syncthreads(); "
    "if (t == 79) { s[1] = 7; asc_threadfence(); asc_atomic_exch(s, 1); } "
    "if (t < 2) while (!s[0]) {} y[t] = t < 2 ? s[1] : 7;": 7,
    "__ubuf__ Boxed s[80]; s[t] = Negated(((Boxed*)x)[t]); ((Boxed*)y)[t] = Negated(s[t]);": X,
    "__ubuf__ half s[80]; s[t] = __int2half_rn(x[t]); y[t] = __half2int_rn(s[t]);": X,
    "typedef int32_t Wide __attribute__((ext_vector_type(4))); y[t] = Wide{1, 2, t, 4}[2];": T,
    "y[t] = clz(t + 1) + 100 * bcnt1(t);": [
        64 - (t + 1).bit_length() + 100 * t.bit_count() for t in range(THREADS)
    ],
    "asc_stcg(y + t, asc_ldcg((int2*)x + t / 2).y);": X[T | 1],
    "__ubuf__ int s[1]; "
    "y[t] = __isGlobal(x) + 2 * __isUbuf(s) + 4 * __isLocal(&t) + __isUbuf(y);": 7,
    "y[t] = Simt::UintDiv<uint32_t>(x[t] & INT32_MAX, 0x24924925, 3);": (U & 0x7FFFFFFF) // 7,
    "y[t] = Simt::UintDiv<uint64_t>(uint64_t(t) << 30, 0x2492492492492493, 3) >> 4;": (T << 30) // 7
    >> 4,
    "y[t] = __umulhi(x[t], 1000) + __mulhi(x[t], 1 << 30);": (U * 1000 >> 32).astype(int)
    + (X >> 2),
    "y[t] = __popc(uint32_t(x[t])) + 64 * __clz(x[t]);": by_value(
        lambda it: it.bit_count() + 64 * (32 - it.bit_length())
    ),
    "y[t] = __brev(uint32_t(x[t])) ^ Simt::Ffs(x[t]);": by_value(
        lambda it: int(f"{it:032b}"[::-1], 2) ^ (it & -it).bit_length()
    ),
    "y[t] = __byte_perm(x[t], 0, 0x0123);": X.byteswap(),
    "y[t] = __hadd(x[t], 3) + __sad(x[t], 5, 1) + __mul24(x[t], 0x7F000002);": (X + 3) // 2
    + abs(X - 5)
    + 1
    + 2 * X,
}
PRELUDE = """
struct Boxed { int value; };
__simt_callee__ inline Boxed Negated(Boxed given) { return {-given.value}; }
namespace cg = cooperative_groups;
__simt_callee__ inline uint32_t Active() { return asc_activemask(); }
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    report = run_cases(tmp_path_factory.mktemp("threads"), list(CASES), X, THREADS, prelude=PRELUDE)
    return dict(zip(CASES, clean_output(report).reshape(-1, THREADS), strict=True))


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_each_thread_gets_its_value(results, case):
    expected = np.broadcast_to(CASES[case], THREADS).astype(np.int64).astype(np.int32)
    np.testing.assert_array_equal(results[case], expected, case)


BLOCKS = """
template <typename T>
struct Staged {
    static __simt_vf__ __launch_bounds__(24) inline void Double(
        __ubuf__ T* to, __gm__ volatile T* from, __ubuf__ int* factor)
    {
        const int at = (Simt::GetThreadIdx<2>() * 3 + threadIdx.y) * blockDim.x + threadIdx.x;
        to[at] = from[blockIdx.x * 24 + at];
        to[at] = to[at] * T(*factor);
    }
};
// The block that ends last adds up what all of them left in the workspace.
__simt_vf__ inline void Total(__gm__ X* x, __gm__ X* parts, __gm__ uint32_t* done, __gm__ Y* sum)
{
    parts[blockIdx.x] = x[blockIdx.x];
    asc_threadfence();
    if (asc_atomic_add(done, 1) < gridDim.x - 1) return;
    *sum = 0;
    for (int block = 0; block < gridDim.x; ++block) *sum += parts[block];
}
__simt_vf__ inline void Clear(__gm__ uint32_t* done) { *done = 0; }
"""
BLOCKS_BODY = """
pipe.InitBuffer(out, 1, 48);
__ubuf__ int factor[1];
factor[0] = 2;
auto staged = out.AllocTensor<Y>();
Simt::VF_CALL<Staged<X>::Double>(Simt::Dim3{4, 3, 2}, (__ubuf__ Y*)staged.GetPhyAddr(), x, factor);
out.EnQue(staged);
staged = out.DeQue<Y>();
DataCopyPad(yGm[24 * core], staged, {1, 48, 0, 0, 0});
out.FreeTensor(staged);
if (!core) asc_vf_call<Clear>(dim3(1), (__gm__ uint32_t*)(w + 32));
SyncAll();
asc_vf_call<Total>(dim3(1), x, w, (__gm__ uint32_t*)(w + 32), y + 72);
"""


def test_threads_work_with_queues_and_with_other_blocks(tmp_path):
    x = np.arange(1, 73, dtype=np.float16)
    report = run_threads(tmp_path, BLOCKS, BLOCKS_BODY, x, blocks=3, size=73, workspace=128)
    np.testing.assert_array_equal(clean_output(report), [*2 * x, 6])
    assert (report.vector_calls, report.warnings) == (7, [])


GRID = """
extern __ubuf__ char bytes[];
__launch_bounds__(8) inline void Reverse(__gm__ X* x, __gm__ Y* y)
{
    extern __shared__ X dynamic[];
    __shared__ X fixed[8];
    const int t = threadIdx.x, first = 8 * (blockIdx.y * gridDim.x + blockIdx.x);
    dynamic[t] = x[first + t];
    fixed[t] = blockIdx.y;
    __syncthreads();
    y[first + t] = reinterpret_cast<__ubuf__ X*>(bytes)[7 - t] + fixed[7 - t];
}
"""
GRID_BODY = """
auto body = [&] { Reverse(x, y); };
using namespace opsmith::simt;
runBlockOfGrid({5, 2}, 8, n == 80 ? 32 : 28, taskOf(body), opsmith::Site::here());
"""


def test_a_kernel_that_is_all_threads_has_a_grid_and_dynamic_memory(tmp_path):
    report = run_threads(tmp_path, GRID, GRID_BODY, X, blocks=10)
    np.testing.assert_array_equal(clean_output(report), X[T ^ 7] + T // 40)
    faults = run_threads(tmp_path, GRID, GRID_BODY, np.append(X, X), blocks=10, size=80).faults
    assert "of the launch's dynamic memory, which holds 28 B" in faults[0].message


def test_a_chip_without_threads_refuses_them(tmp_path):
    function = "__simt_vf__ inline void Idle() {}"
    with pytest.raises(opsmith.KernelError, match="unsupported_instruction: this chip lacks SIMT"):
        run_threads(tmp_path, function, "asc_vf_call<Idle>(dim3(1));", X, chip="ascend910b")
