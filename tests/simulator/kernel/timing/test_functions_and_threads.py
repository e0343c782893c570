"""The estimate of vector functions and of SIMT threads. The length of the input picks the case."""

import numpy as np
import pytest

import opsmith
from opsmith.simulator.kernel.launch import launch
from opsmith.simulator.kernel.options import KernelOptions
from support.kernel import probe_operator, write_project

FUNCTIONS = """
int runs;
template <typename Count>
__simd_vf__ inline void Scale(__ubuf__ float* at, Count count)
{
    ++runs;
    Reg::RegTensor<float> value;
    Reg::MaskReg all = Reg::CreateMask<float>();
    Reg::Duplicate(value, 1.0f);
    for (uint16_t i = 0; i < count; ++i) Reg::Muls(value, value, 1.0f, all);
    Reg::StoreAlign(at, value, all);
}
__simt_vf__ inline void Count(__gm__ float* to, int step)
{
    asc_atomic_add(to + threadIdx.x * step, 1.0f);
}
"""
BODY = """
pipe.InitBuffer(spare, 256);
auto t = spare.Get<float>();
auto* at = (__ubuf__ float*)t.GetPhyAddr();
for (uint16_t i = 0; i < 30 && n < 4; ++i) {
    uint16_t count = 100 * (1 + i % 3);
    n == 2 ? asc_vf_call<Scale<uint16_t&>>(at, count) : asc_vf_call<Scale<uint16_t>>(at, count);
    if (n == 3) t.SetValue(0, 1);
}
if (n < 4) printf("%d runs\\n", runs);
if (n >= 4) asc_vf_call<Count>(dim3(256), (__gm__ float*)xAt, n == 4 ? 0 : 32);
"""
CHIP = opsmith.Device("ascend950").chip


@pytest.fixture(scope="module")
def timed(tmp_path_factory):
    project = write_project(tmp_path_factory.mktemp("functions"), BODY)
    kernel = project / "op_kernel/probe.cpp"
    kernel.write_text(kernel.read_text().replace('extern "C"', FUNCTIONS + 'extern "C"'))

    def run(length, blocks=1, time_only=False):
        x, options = np.zeros(length, np.float32), KernelOptions(time_only=time_only)
        attrs = {"blocks": blocks}
        return launch(
            CHIP, opsmith.load(), project, [x], attrs, op=probe_operator(), options=options
        )

    return run


def test_a_chain_of_calls_on_registers_takes_their_latencies(timed):
    chains = 30 * 200 * CHIP.costs["register_latency"] / CHIP.clock_mhz
    assert chains < timed(1).pipes["V"] < 1.1 * chains


@pytest.mark.parametrize(("length", "runs"), [(1, 3), (2, 30), (3, 30)])
def test_a_function_is_timed_once_unless_a_reference_or_a_scalar_could_change_it(
    timed, length, runs
):
    full, quick = timed(length), timed(length, time_only=True)
    assert f"{runs} runs" in quick.printed
    assert (quick.time_us, quick.pipes, quick.work) == (full.time_us, full.pipes, full.work)


def test_atomics_on_one_address_take_turns_over_all_cores(timed):
    turns = 256 * CHIP.costs["l2_latency"] / CHIP.clock_mhz
    assert timed(4).pipes["V"] == pytest.approx(turns, rel=0.02)
    assert timed(4, blocks=4).pipes["V"] == pytest.approx(4 * turns, rel=0.02)
    assert timed(256 * 32).pipes["V"] < turns / 10
    assert "SIMT" in str(timed(4))
