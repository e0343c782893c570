"""Calls with arbitrary offsets, counts and strides end in faults, and never in a traceback."""

import numpy as np
import pytest

from support.kernel import run

CALLS = """
DataCopy(a, xGm[p()].template ReinterpretCast<T>(), p())
DataCopy(workGm[p()].template ReinterpretCast<T>(), a, DataCopyParams(p(), p(), p(), p()))
DataCopy(a, b, DataCopyParams(p(), p(), p(), p()))
DataCopyPad(a, own[p()], DataCopyExtParams(p(), p(), p(), p(), 0), {p() > 4, p(), p(), T()})
DataCopyPad(own[p()], a, DataCopyExtParams(p(), p(), p(), p(), 0))
SetAtomicAdd<T>(); DataCopyPad(own[p()], a, DataCopyParams(p(), p(), p(), p())); SetAtomicNone()
Add(a, b, c, p())
Div(a, b, c, p(), p(), BinaryRepeatParams(p(), p(), p(), p(), p(), p()))
Exp(a, b, p(), p(), UnaryRepeatParams(p(), p(), p(), p()))
And(a, b, c, p())
ShiftRight(a, b, T(p()), p())
Axpy(a, b, T(p()), p(), p(), UnaryRepeatParams(p(), p(), p(), p()))
Duplicate(a, T(p()), p(), p(), p(), p())
SetMaskCount(); Muls(a, b, T(2), p(), p(), UnaryRepeatParams(p(), p(), p(), p()))
SetMaskNorm()
Cast(spare.Get<float>()[p()], b, RoundMode(p() & 7), p())
Cast(spare.Get<int4b_t>()[p()], b, RoundMode(p() & 7), p(), p(), UnaryRepeatParams(p(), p(), 2, 8))
Compare(bits, b, c, CMPMODE::LT, p(), p(), BinaryRepeatParams(p(), p(), p(), p(), p(), p()))
CompareScalar(bits, b, T(1), CMPMODE::EQ, p() * 64)
Select(a, bits, b, c, SELMODE(p() & 2), p(), p(), BinaryRepeatParams(p(), p(), p(), p(), p(), p()))
Select(a, bits, b, T(), SELMODE::VSEL_TENSOR_SCALAR_MODE, p())
ReduceMax(a, b, c, p(), p() & 1)
ReduceSum(a, b, c, p(), p(), p())
WholeReduceMin(a, b, p(), p(), p(), p(), p(), ReduceOrder(p() & 3))
BlockReduceSum(a, b, p(), p(), p(), p(), p())
Sum(a, b, SumParams{uint32_t(p()), uint32_t(p()), uint32_t(p())})
Gather(a, b, spare.Get<uint32_t>()[p()], p(), p())
GatherMask(a, b, uint8_t(p()), p() & 1, p(), GatherMaskParams{p(), p(), p(), p()}, kept)
GatherMask(a, b, spare.Get<uint32_t>(), p() & 1, p(), GatherMaskParams{p(), p(), p(), p()}, kept)
Brcb(a, b, p(), BrcbRepeatParams{p(), p()})
uint32_t to[] = {p(), p()}, of[] = {p(), p()}; Broadcast<T, 2, 1>(a, b, to, of)
ArithProgression<T>(a, p(), p(), p())
Sort32(a, b, spare.Get<uint32_t>(), p())
Transpose(a, b)
Transpose(a, b, bits, TransposeParamsExt(p(), p(), p(), 32, TransposeType::TRANSPOSE_NCHW2NHWC))
DataCopy(a, own[p()], NdDmaParams<T, 2>{{{p(), p()}, {p(), p()}, {p(), p()}, {p()}, {0, p()}}})
SliceInfo s[] = {{p(), p(), p(), p(), p()}, {p(), p(), p(), 1, p()}}; DataCopy(a, own, s, s, 2)
DataCopy(a, own[p()], Nd2NzParams(p(), p(), p(), p(), p(), p(), p(), p()))
DataCopy(own[p()], a, Nz2NdParamsFull(p(), p(), 16 * p(), p(), p(), p(), p()))
Scatter(a, b, spare.Get<uint32_t>()[p()], p(), p(), p(), p())
Gatherb(a, b, spare.Get<uint32_t>()[p()], p(), GatherRepeatParams(p(), p()))
MulAddRelu(a, b, c, p(), p(), BinaryRepeatParams(p(), p(), p(), p(), p(), p()))
Interleave(a, b, c, all, p())
uint16_t l[] = {p(), p(), p(), p()}; MrgSort(a, {b, c, b, c}, MrgSort4Info(l, p() & 1, 15, p()))
a.SetValue(p(), own.GetValue(p())); InitGlobalMemory(own[p()], p(), T(1))
"""
BODY = """
pipe.InitBuffer(spare, 65536);
uint32_t next = 0;
uint64_t kept;
auto p = [&] { return xGm.GetValue(next++ % n); };
auto calls = [&](auto element) {
    using T = decltype(element);
    auto own = yGm.ReinterpretCast<T>();
    for (int round = 0; round < ROUNDS; ++round) {
        auto all = spare.Get<T>();
        auto a = all[p()], b = all[p()], c = all[p()];
        auto bits = spare.Get<uint8_t>()[p()];
        CALLS
    }
};
calls(TYPE());
"""
NUMBERS = [0, 0, 1, 1, 1, 2, 2, 3, 5, 8, 8, 8, 16, 32, 32, 64, 64, 100, 128, 255, 1000, 70000, -1]
ROUNDS = 6


@pytest.mark.parametrize("element", ["half", "int8_t"])
def test_wild_calls(tmp_path, element):
    calls = "\n".join(f"{{ {call}; }}" for call in CALLS.strip().split("\n"))
    body = BODY.replace("CALLS", calls).replace("TYPE", element).replace("ROUNDS", str(ROUNDS))
    x = np.random.default_rng(len(element)).choice(NUMBERS, 4099).astype(np.int32)
    kinds = {fault.kind for fault in run(tmp_path, body, x, "ascend950", workspace=999).faults}
    assert {"out_of_bounds", "misaligned"} <= kinds
    assert not kinds & {"crash", "timeout"}
