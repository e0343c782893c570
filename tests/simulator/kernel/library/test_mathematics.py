"""The high-level calls that are more than one primitive, against plain numpy."""

import numpy as np
from scipy import special

from tests.support.library_calls import check_calls

RANDOM = np.random.default_rng(3)
A, B, C = RANDOM.uniform(-3, 3, (3, 64)).astype(np.float32)
I, J = RANDOM.integers(-2, 3, (2, 64), np.int32)  # noqa: E741
ODD = np.float32([np.nan, np.inf, -np.inf, 0] * 8)
MATRIX = RANDOM.uniform(0.5, 1.5, (6, 16)).astype(np.float32)
FLAGS = (RANDOM.random((6, 32)) < np.linspace(0, 1, 6)[:, None]).astype(np.uint8)
SHORTS = RANDOM.integers(0, 99, (2, 32), np.int16)
INPUTS = {"a": A, "b": B, "c": C, "i": I, "j": J, "odd": ODD, "m": MATRIX, "flags": FLAGS}
INPUTS |= {"h": MATRIX.astype(np.float16), "shorts": SHORTS, "positive": A > 0}


def gelu(x):
    return x / 2 * (1 + np.tanh((2 / np.pi) ** 0.5 * (x + 0.044715 * x**3)))


def test_activations_and_reductions(tmp_path):
    bend = -0.1444 * (np.minimum(abs(0.7071 * A), 1.769) - 1.769) ** 2 + 0.5
    cases = {
        "FasterGelu(r, a, w, 64)": A * special.expit(1.702 * A),
        "FasterGeluV2<float, true>(r, a, 64)": A * (np.sign(A) * bend + 0.5),
        "GeGLU(r, a, b)": A * gelu(B),
        "ReGlu(r, a, b, 64)": A * np.maximum(B, 0),
        "SwiGLU(r, a, b, 0.5f, w)": A * B * special.expit(0.5 * B),
        "Exp<float, 10, false>(r, a, w, 64)": np.exp(A),
        "Adds(r, b, 0.0f, 64); Axpy(r, a, 2.0f, w, 64)": 2 * A + B,
        "Mean<half, float>(r, h, {6, 16, 13})": INPUTS["h"][:, :13].mean(1),
        "ReduceXorSum(r, shorts, shorts[32], 32)": np.int16([(SHORTS[0] ^ SHORTS[1]).sum()]),
    }
    numbers = {"Sum": np.sum, "Mean": np.mean, "Prod": np.prod, "Max": np.max, "Min": np.min}
    for axis, pattern in enumerate(["RA", "AR"]):
        for name, reduce in numbers.items():
            call = f"Reduce{name}<float, Pattern::Reduce::{pattern}>(r, m, shape, true)"
            cases[f"uint32_t shape[] = {{6, 13}}; {call}"] = reduce(MATRIX[:, :13], axis)
        for name, reduce in {"Any": np.max, "All": np.min}.items():
            call = f"Reduce{name}<uint8_t, Pattern::Reduce::{pattern}>(r, flags, w, shape, true)"
            cases[f"uint32_t shape[] = {{6, 32}}; {call}"] = reduce(FLAGS, axis)
    check_calls(tmp_path, "ascend910b", INPUTS, cases)


def broadcast(to, of):
    shapes = f"uint32_t to[] = {{{str(to)[1:-1]}}}, of[] = {{{str(of)[1:-1]}}};"
    plan = f"BroadcastTiling plan; GetBroadcastTilingInfo<float>({len(to)}, to, of, false, plan);"
    return f"{shapes} {plan} Broadcast(r, a, to, of, &plan)"


def test_the_calls_that_came_with_ascend950(tmp_path):
    cases = {
        "SinCos(r, s, a, 64)": (np.sin(A), np.cos(A)),
        "Fma(r, a, b, c, 64)": A * B + C,
        "Rint(r, a, 64)": np.rint(A),
        "Clamp(r, a, b, 1.0f, 64)": np.minimum(np.maximum(A, B), 1),
        "Clamp(r, odd, -1.0f, 1.0f, 32)": np.clip(ODD, -1, 1),
        "Where(r, i, 7, positive, 64)": np.where(A > 0, I, np.int32(7)),
        "IsNan(r, odd, 32); IsInf(s, odd, 32)": (np.isnan(ODD), np.isinf(ODD).astype(np.float32)),
        "IsFinite(r, odd, 32)": np.isfinite(ODD),
        "BitwiseAnd(r, i, j, 64); BitwiseOr(s, i, j, 64)": (I & J, I | J),
        "BitwiseXor(r, i, j, 64); BitwiseNot(s, i, 64)": (I ^ J, ~I),
        "LogicalAnd(r, i, j, 64); LogicalOr(s, i, j, 64)": (
            np.logical_and(I, J),
            np.logical_or(I, J),
        ),
        "LogicalXor(r, i, j, 64); LogicalNot(s, odd, 32)": (np.logical_xor(I, J), ODD == 0),
        "LogicalAnds(r, 3, i, 64); LogicalOrs(s, a, odd[3], 64)": (I != 0, A != 0),
        "uint32_t shape[] = {4, 5}; ReduceSum<int32_t, Pattern::Reduce::AR>(r, i, shape, false)": (
            I[:20].reshape(4, 5).sum(1, np.int32)
        ),
    }
    for to, of in [
        ([3, 5, 7], [3, 1, 7]),
        ([2, 3, 2, 5], [1, 3, 1, 1]),
        ([9], [1]),
        ([4, 3], [4, 3]),
    ]:
        cases[broadcast(to, of)] = np.broadcast_to(A[: np.prod(of)].reshape(of), to)
    check_calls(tmp_path, "ascend950", INPUTS, cases)
