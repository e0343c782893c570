"""The softmax family against its definitions, in float64."""

import numpy as np
import pytest
from scipy import special

from tests.support.library_calls import check_calls, check_rules

RANDOM = np.random.default_rng(5)
X, DY = RANDOM.uniform(-3, 3, (2, 8, 32)).astype(np.float32)
OLD_MAX, OLD_SUM, OLD_MEAN = RANDOM.uniform(1, 4, (3, 8, 1)).astype(np.float32)
LONG = RANDOM.uniform(-1, 1, (2, 640)).astype(np.float16)


def blocks(column, width=8):
    return np.repeat(column, width, 1).astype(np.float32 if width == 8 else np.float16)


def to_nz(matrix):
    return matrix.reshape(len(matrix), -1, 16).transpose(1, 0, 2)


INPUTS = {"a": X, "dy": DY, "h": X.astype(np.float16), "nz": to_nz(X), "wide": LONG}
INPUTS |= {"m0": blocks(OLD_MAX), "s0": blocks(OLD_SUM), "mean0": blocks(OLD_MEAN)}
INPUTS |= {"m1": OLD_MAX, "s1": OLD_SUM}
SHAPE = "SoftMaxTiling(), {8, 32, 8, 32}"
COMPACT = "static constexpr SoftmaxConfig c = {false, 0, 0, SoftmaxMode(1)};"


def parts(x, floor=-np.inf):
    top = np.maximum(x.max(1, keepdims=True), floor)
    powers = np.exp(np.float64(x) - top)
    return np.float32(powers), np.float32(powers.sum(1, keepdims=True)), np.float32(top)


def shifted_update():
    """Each eighth of a row moves by 15 times its distance from the row's mean."""
    x = np.float64(LONG)
    sums = x[:, :512].reshape(2, 8, 64).sum(2) + x[:, 512:].reshape(2, -1, 8, 8).sum((1, 3))
    own = x.mean(1, keepdims=True)
    mean = (own + OLD_MEAN[:2]) / 2
    moved = x - np.repeat(15 * (own - sums / 80), 80, 1) + 15 * (own - mean)
    old = OLD_MAX[:2] + 15 * (OLD_MEAN[:2] - mean)
    powers, total, top = parts(moved, old)
    correction = np.exp(old - top)
    total += correction * OLD_SUM[:2]
    return np.float16(powers), blocks(mean), blocks(total), blocks(top), blocks(correction, 16)


@pytest.mark.parametrize("chip", ["ascend910b", "ascend950"])
def test_the_family(tmp_path, chip):
    powers, total, top = parts(X)
    y, whole = powers / total, (blocks(total), blocks(top))
    _, short_total, short_top = parts(X[:, :27])
    halves = parts(INPUTS["h"])
    new_powers, new_total, new_top = parts(X, OLD_MAX)
    correction = np.exp(OLD_MAX - new_top)
    new_total += correction * OLD_SUM
    state, dot = (blocks(new_total), blocks(new_top)), (DY * X).sum(1, keepdims=True)
    (code,) = OLD_MAX[3].view(np.uint32)
    cases = {
        f"SoftMax(r, s, u, a, w, {SHAPE})": (special.softmax(X, 1), *whole),
        f"Adds(r, a, 0.0f, 256); SoftMax(r, r, {SHAPE})": y,
        "SoftMax(r, s, u, a, SoftMaxTiling(), {8, 32, 8, 27})": (
            np.exp(X - short_top) / short_total,
            blocks(short_total),
            blocks(short_top),
        ),
        "uint32_t dims[] = {2, 4, 32}; auto c = a; c.SetShapeInfo({3, dims}); "
        "SoftMax(r, c, SoftMaxTiling())": y,
        f"SoftMax<half>(r, s, u, h, {SHAPE})": (
            np.float16(halves[0] / halves[1]),
            *map(blocks, halves[1:]),
        ),
        f"SoftMax<float, false, false, true>(r, s, u, nz, {SHAPE})": (to_nz(y), *whole),
        f"SimpleSoftMax(r, s0, m0, a, {SHAPE})": np.exp(X - OLD_MAX) / OLD_SUM,
        f"LogSoftMax(r, s, u, a, w, Log{SHAPE})": (np.log10(y), *whole),
        f"auto c = w; c.SetSize(768); SoftmaxFlashV2(r, s, u, a, s, s, u, c, {SHAPE})": (
            powers,
            *whole,
        ),
        f"SoftmaxFlashV2<float, true>(r, s, u, a, v, s0, m0, w, {SHAPE})": (
            new_powers,
            *state,
            blocks(correction),
        ),
        f"{COMPACT} SoftmaxFlashV2<float, true, false, false, false, c>"
        f"(r, z, s, u, a, v, s1, m1, {SHAPE})": (new_powers, new_total, new_top, correction, top),
        "SoftmaxFlash(r, s, u, a, v, s0, m0, SoftMaxTiling(), true, {8, 32, 8, 32})": (
            new_powers / new_total,
            *state,
            blocks(correction * OLD_SUM / new_total),
        ),
        "SoftmaxFlashV3<half, float, true>(r, s, u, v, wide, z, mean0, s0, m0, SoftMaxTiling(), "
        "{2, 640, 2, 640, 2})": shifted_update(),
        "SoftmaxGrad(r, dy, a, SoftMaxTiling(), false, {8, 32, 8, 32})": (DY - dot) * X,
        f"SoftmaxGradFront(r, dy, a, w, {SHAPE})": blocks(dot),
        "Adds(r, a, 0.0f, 256); "
        f"s.SetValue(0, AdjustSoftMaxRes(r, m0, {code}u, 9.0f, {{8, 32}}))": (
            np.where(np.arange(8)[:, None] == 3, np.float32(9), X),
            np.int32([1]),
        ),
        "constexpr auto c = SoftMaxFlashV2TilingFunc({20, 64, 20, 64}, 4, 4, 3000); "
        "static_assert(SoftMaxFlashV2TilingFuncImpl(20, 64, 4, 4, 750).splitM == c.splitM); "
        "r.SetValue(0, c.splitM); r.SetValue(1, c.tailM)": np.int32([8, 4]),
    }
    check_calls(tmp_path, chip, INPUTS, cases, error=2e-5)


def test_rules(tmp_path):
    cases = {
        f"w.SetSize(416); SoftMax(r, a, w, {SHAPE})": None,
        f"w.SetSize(384); SoftMax(r, a, w, {SHAPE})": "work_too_small",
        f"SoftMax(r, r[256], r[256], a, {SHAPE})": "overlapping_operands",
        "SoftMax(r, a, SoftMaxTiling(), {8, 30, 8, 30})": "misaligned",
        "SoftMax(r, a, SoftMaxTiling(), {8, 32, 8, 33})": "invalid_argument",
        f"SoftMax(r, a, r.ReinterpretCast<uint8_t>(), {SHAPE})": "work_overlaps",
    }
    check_rules(tmp_path, "ascend910b", INPUTS, cases)
