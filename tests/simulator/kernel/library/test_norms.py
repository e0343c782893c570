"""The norms and the quantising calls against their definitions."""

import ml_dtypes
import numpy as np
import pytest

from tests.support.library_calls import check_calls

RANDOM = np.random.default_rng(6)
X, G = RANDOM.uniform(-3, 3, (2, 8, 32)).astype(np.float32)
GAMMA, BETA = RANDOM.uniform(0.5, 2, (2, 32)).astype(np.float32)
COUNTS = RANDOM.integers(1, 5, 32, np.int32)
MEAN, VARIANCE = X.mean(1), X.var(1)
INPUTS = {"a": X, "g": G, "gamma": GAMMA, "beta": BETA, "mean": MEAN, "variance": VARIANCE}
INPUTS |= {"h": X.astype(np.float16), "counts": COUNTS}
EPSILON = 0.125


def standard(x, axis, over=None):
    """x normalised by the moments of `over`, and those moments."""
    over = x if over is None else over
    mean, variance = over.mean(axis, keepdims=True), over.var(axis, keepdims=True)
    return (x - mean) / np.sqrt(variance + EPSILON), mean, variance


def tokens(kind, columns=32):
    first = "0, " if "Grad" in kind else ""
    return f"{kind}Tiling{{{first}2, 4, 32, {columns}}}"


def gradient():
    """Of sum(g * gamma * standard(x)), by central differences."""
    x, steps = np.float64(X)[:, None], np.eye(32) * 1e-5
    ups, downs = standard(x + steps, 2)[0], standard(x - steps, 2)[0]
    return np.float32(((ups - downs) * (G * GAMMA)[:, None]).sum(2) / 2e-5)


def pooled(counts):
    """The moments of lanes with the means gamma, and the sums of squares beta."""
    mean = np.average(GAMMA, weights=counts)
    squares = BETA.sum() + (counts * (GAMMA - mean) ** 2).sum()
    return mean, squares


@pytest.mark.parametrize("chip", ["ascend910b", "ascend950"])
def test_norms(tmp_path, chip):
    def affine(y, *moments):
        return y * GAMMA + BETA, *moments

    def finalize(arguments, mean, squares, total):
        # The older chips write a whole block.
        zeros = [0] * (7 if chip == "ascend910b" else 0)
        results = np.float32([mean, *zeros]), np.float32([squares / total, *zeros])
        return {f"WelfordFinalize(r, s, gamma, beta, {arguments}, 1.0f / {total}}})": results}

    unit, rstd = standard(X, 1)[0], 1 / np.sqrt(VARIANCE + EPSILON)
    half_unit, half_mean, half_variance = standard(np.float32(INPUTS["h"]), 1)
    by_column, *column_moments = standard(X, 0)
    images = X.reshape(2, 2, 4, 16)
    by_group, *group_moments = standard(images, (2, 3), images[..., :13])
    by_channel = by_group.reshape(2, 8, 16) * GAMMA[:8, None] + BETA[:8, None]
    moved = np.where(np.arange(32) < 20, GAMMA + (X[0] - GAMMA) / 4, GAMMA)
    grown = np.where(np.arange(32) < 20, BETA + (X[0] - GAMMA) * (X[0] - moved), BETA)
    norm = "(r, s, u, a, gamma, beta, w, 0.125f"
    cases = {
        f"LayerNorm{norm}, {tokens('LayerNorm', 27)})": affine(*standard(X, 1, X[:, :27])),
        f"DeepNorm(r, s, u, a, g, beta, gamma, 2.0f, 0.125f, {tokens('DeepNorm')})": affine(
            *standard(2 * X + G, 1)
        ),
        f"RmsNorm(r, a, gamma, 0.125f, {tokens('RmsNorm')})": (
            X * GAMMA / np.sqrt((X**2).mean(1, keepdims=True) + EPSILON)
        ),
        f"BatchNorm{norm}, BatchNormTiling{{8, 32}})": (
            by_column * GAMMA[:8, None] + BETA[:8, None],
            *column_moments,
        ),
        f"GroupNorm{norm}, GroupNormTiling{{2, 8, 13, 2, 4, 16}})": (by_channel, *group_moments),
        "LayerNorm(r, s, u, h, gamma, beta, 0.125f, w, {8, 32, 32}, LayerNormSeparateTiling())": (
            np.float16(half_unit * GAMMA + BETA),
            half_mean,
            1 / np.sqrt(half_variance + EPSILON),
        ),
        "Normalize<float, float, false, NLCFG_NOBETA>"
        "(r, s, mean, variance, a, gamma, beta, 0.125f, {8, 32, 32})": (unit * GAMMA, rstd),
        f"LayerNormGrad(r, s, g, a, variance, mean, gamma, 0.125f, {tokens('LayerNormGrad')})": (
            gradient(),
            unit,
        ),
        f"LayerNormGradBeta(r, s, a, g, {tokens('LayerNormGradBeta')})": ((X * G).sum(0), G.sum(0)),
        "static constexpr WelfordUpdateConfig c = {true}; "
        "WelfordUpdate<float, float, false, c>(r, s, gamma, beta, a, {1, 32, 20, 0.25f})": (
            moved,
            grown,
        ),
        **finalize("{3, 32, 3, 32, 0, 0, 1.0f / 32", *pooled(np.full(32, 3)), 96),
        **finalize("{3, 32, 3, 8, 2, 24, 1.0f / 32", *pooled(np.repeat([3, 2], [8, 24])), 72),
        **finalize("counts, w, {4, 32, 0, 32, 0, 0, 0", *pooled(COUNTS), COUNTS.sum()),
    }
    if chip == "ascend950":  # one row needs no padding
        call = "Normalize<float, float>(r, s, mean, variance, a, gamma, beta, 0.125f, {1, 20, 20})"
        cases[call] = affine(unit)[0][0, :20], rstd[:1]
    check_calls(tmp_path, chip, INPUTS, cases, error=1e-5)


WIDE = RANDOM.uniform(-90, 90, (4, 64)).astype(np.float32)
SCALES, OFFSETS = RANDOM.uniform(0.5, 2, (2, 256)).astype(np.float32)
BYTES = RANDOM.integers(-128, 128, (4, 64), np.int8)
WORDS = RANDOM.integers(-9999, 9999, (4, 8), np.int32)
H, HS, HO = (it.astype(np.float16) for it in (WIDE, SCALES, OFFSETS))
PACKED = SCALES[:8].view(np.uint32).astype(np.uint64) | 1 << 46
QUANTIZED = {"a": WIDE, "scale": SCALES, "offset": OFFSETS, "q": BYTES, "words": WORDS}
QUANTIZED |= {"h": H, "hs": HS, "ho": HO, "packed": PACKED}


def int8(x, rounding=np.rint):
    return np.clip(rounding(x), -128, 127).astype(np.int8)


def test_quantising_on_ascend910b(tmp_path):
    padded = np.zeros((4, 16), np.float16)
    padded[:, :5] = WORDS[:, :5] * SCALES[:5]
    cases = {
        "AscendQuant(r, a, 1.7f, 0.3f, 256)": int8(H * np.float16(1.7) + np.float16(0.3)),
        "AscendQuant(r, h, w, hs, ho, 64, 64, 256)": int8(H * HS[:64] + HO[:64]),
        "auto c = hs; c.SetSize(64); AscendQuant(r, h, c, half(2))": int8(H * HS[:64] + 2),
        "AscendDequant(r, words, packed, {4, 8, 5})": padded,
        "AscendDequant(r, words, scale, w, {1, 32, 8})": np.float32(WORDS) * SCALES[:8],
        "auto c = scale; c.SetSize(16); AscendDequant(r, words, c)": (
            np.float32(WORDS.reshape(2, 16)) * SCALES[:16]
        ),
        "AscendDequant(r, words, 0.5f, {4, 8, 8})": np.float32(WORDS) / 2,
        "AscendAntiQuant<int8_t, half, false>(r, q, ho, hs, w, 4, {2, 64, 2, 64})": (
            (BYTES.reshape(2, 2, 64) + HO[:128].reshape(2, 1, 64)) * HS[:128].reshape(2, 1, 64)
        ),
        "AscendAntiQuant<int8_t, half, true>(r, q, hs, w, 64, {4, 1, 4, 1})": BYTES * HS[:4, None],
        "AscendAntiQuant<int8_t, half, false>(r, q, half(3), half(0.5), 4)": (
            (np.float16(BYTES) + 3) / 2
        ),
    }
    check_calls(tmp_path, "ascend910b", QUANTIZED, cases)


def test_quantising_by_policy(tmp_path):
    def configured(kind, config, call):
        return f"static constexpr {kind}Config c = {{{kind}Policy::{config}}}; {kind}<c>{call}"

    def by_policy(kind, config, policy, call):
        constants = f"static constexpr Ascend{kind}Config c = {config};"
        return f"{constants} static constexpr auto p = Ascend{kind}Policy::{policy}; {call}"

    def groups(factors):
        return np.repeat(factors[:8].reshape(4, 2), 32, 1)

    token_scale, token_offset = SCALES[:4, None], OFFSETS[:4, None]
    eights = np.clip(WIDE * 9, -448, 448).astype(ml_dtypes.float8_e4m3fn).view(np.uint8)
    fours = np.clip(WIDE[0] * np.repeat(SCALES[:2], 32), -6, 6).astype(ml_dtypes.float4_e2m1fn)
    nibbles = fours.view(np.uint8)[::2] | fours.view(np.uint8)[1::2] << 4
    cases = {
        configured("Quantize", "PER_TENSOR, true", "(r, a, 1.5f, 0.25f, {4, 64})"): int8(
            WIDE * 1.5 + 0.25
        ),
        configured(
            "Quantize", "PER_CHANNEL, false, RoundMode::CAST_FLOOR", "(r, a, scale, 9, {4, 64})"
        ): int8(WIDE * SCALES[:64], np.floor),
        configured("Quantize", "PER_GROUP, true", "(r, a, w, scale, offset, {4, 64, 32})"): int8(
            WIDE * groups(SCALES) + groups(OFFSETS)
        ),
        configured(
            "Quantize",
            "PER_GROUP, false",
            "(r.ReinterpretCast<fp4x2_e2m1_t>(), a, scale, 0, {1, 64, 32})",
        ): nibbles,
        "AscendQuant(r.ReinterpretCast<fp8_e4m3fn_t>(), a, 9.0f, 0.0f)": eights,
        configured("Dequantize", "PER_TOKEN", "(r, words, scale, 0, {4, 8})"): (
            np.float32(WORDS) * token_scale
        ),
        configured("AntiQuantize", "PER_GROUP, true, 0", "(r, q, scale, offset, {4, 64, 32})"): (
            (BYTES + OFFSETS[:64]) * SCALES[:64]
        ),
        by_policy(
            "Quant",
            "{true}",
            "PER_TOKEN",
            "AscendQuant<int8_t, float, float, false, c, p>(r, a, scale, offset, {4, 64, 256})",
        ): int8(WIDE * token_scale + token_offset),
        by_policy(
            "DeQuant",
            "{false}",
            "PER_GROUP",
            "AscendDequant<float, float, float, c, p>(r, a, scale, offset, {4, 64, 256, 32})",
        ): WIDE * groups(SCALES),
        by_policy(
            "AntiQuant",
            "{true, true, 0}",
            "PER_GROUP",
            "AscendAntiQuant<float, int8_t, float, c, p>(r, q, scale, offset, {4, 64, 256, 32})",
        ): (BYTES + groups(OFFSETS)) * groups(SCALES),
    }
    check_calls(tmp_path, "ascend950", QUANTIZED, cases)
