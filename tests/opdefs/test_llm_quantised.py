"""Quantised matrix products and what follows them, against loops in float64."""

import itertools
import struct

import numpy as np
import pytest

import opsmith
from support.library import (
    CHIPS,
    DEVICES,
    OPS,
    assert_close,
    assert_outputs,
    assert_quantised,
    cases,
    given,
    is_integer,
    largest,
    numpy_type,
    rounded,
    sample,
    tensor,
    wide,
)

TRANSPOSES = list(itertools.product([False, True], repeat=2))


@pytest.mark.parametrize("case", cases("DequantBias"), ids=str)
def test_dequant_bias(case):
    _, columns, rows, _ = given(case, None, (6,), (4,), None)
    x, bias = sample("int32", (4, 6), spread=900), sample(case.dtypes[3], (6,), spread=50)
    factors, attrs = np.outer(rows, columns), {"output_dtype": case.dtypes[-1]}
    y = (x + bias) * factors if is_integer(case.dtypes[3]) else x * factors + bias
    assert_outputs(case, case.run(x, columns, rows, bias, **attrs), [y.astype(float)], atol=1e-3)
    assert_outputs(case, case.run(x, columns, **attrs), [(x * columns).astype(float)])


def swish(x, slope=1.0):
    return x * (1 + np.tanh(slope * x / 2)) / 2


GLU = {"clamp_limit": 2.0, "glu_alpha": 1.5, "glu_bias": 0.5}


def swiglu(row, mode, is_left):
    gate, linear = (row[::2], row[1::2]) if mode == 1 else np.split(row, 2)[:: 1 if is_left else -1]
    if mode == 0:
        return swish(gate) * linear
    if mode == 3:
        return swish(gate).clip(max=2) * linear.clip(-2, 2)
    return swish(gate.clip(max=2), 1.5) * (linear.clip(-2, 2) + 0.5)


def rounding_for(dtype, turn):
    if "float4" in dtype:
        return ("rint", "round", "floor", "ceil", "trunc")[turn % 5]
    return "round" if dtype == "hifloat8" else "rint"


@pytest.mark.parametrize("chip", ["ascend950", "ascend910b"])
@pytest.mark.parametrize("counts", [None, [2, 0, 3]], ids=["ungrouped", "grouped"])
@pytest.mark.parametrize("quant_mode", ["static", "dynamic"])
def test_dequant_swiglu_quant(chip, counts, quant_mode):
    rows = [case for case in cases("DequantSwigluQuant") if case.chip == chip]
    for turn, case in enumerate(rows):
        source, bias_type, target = case.dtypes[0], case.dtypes[3], case.dtypes[7]
        groups = len(counts or [6])
        tables = [(groups, 8), (2, 3), (groups, 8), (groups, 4), (groups, 4)]
        x, weights, tokens, bias, scales, offsets = given(case, (2, 3, 8), *tables)
        if source != "int32":
            weights = tokens = bias = None
        offsets = offsets if quant_mode == "static" else None
        mode, is_left, rounding = turn % 4, turn % 3 == 0, rounding_for(target, turn // 5)

        levels, steps = np.zeros((6, 4)), np.zeros(6)
        for at, group in enumerate(np.repeat(range(groups), counts or [6])):
            row = x.reshape(6, 8)[at].astype(float)
            if source == "int32":
                factor, shift = weights[group] * tokens.flat[at], bias[group].astype(float)
                row = (row + shift) * factor if bias_type == "int32" else row * factor + shift
            gated = swiglu(row, mode, is_left)
            if quant_mode == "static":
                levels[at] = gated / scales[group] + offsets[group]
            elif gated.any():
                steps[at] = np.abs(gated * scales[group]).max() / largest(target)
                levels[at] = gated * scales[group] / steps[at]

        attrs = {"swiglu_mode": mode, "activate_left": is_left, "round_mode": rounding, **GLU}
        inputs = x, weights, tokens, bias, scales, offsets, counts
        y, scale = case.run(*inputs, quant_mode=quant_mode, dst_type=target, **attrs)
        assert_quantised(y, levels.reshape(2, 3, 4), target, rounding)
        np.testing.assert_allclose(scale, steps.reshape(2, 3), rtol=2e-5)


def test_dequant_swiglu_quant_halves_any_axis_and_still_scales_rows():
    x = sample("float16", (4, 3, 5))
    inputs = x.astype(np.float16), None, None, None, None
    attrs = {"activate_dim": 0, "quant_mode": "dynamic"}
    y, scale = map(wide, DEVICES["ascend950"].run("DequantSwigluQuant", *inputs, **attrs))
    gated = swish(x[2:]) * x[:2]
    np.testing.assert_allclose(scale, np.abs(gated).max(-1) / 127, rtol=1e-5)
    assert_quantised(y, gated / scale[..., None], "int8")


def product_rows(op):
    """Each chip's rows, with a way to transpose the operands that differs from row to row."""
    rows = [(it.name, row) for it in OPS[op].chips if it.name in CHIPS for row in it.signatures]
    return [(*row, turn) for row, turn in zip(rows, itertools.cycle(TRANSPOSES))]


def run_row(op, chip, row, *values, **attrs):
    """The one output as a wide array. Inputs are put in the row's formats."""
    inputs = []
    for value, slot in zip(values, row, strict=False):
        plain = None if value is None else opsmith.Tensor(tensor(value, slot.dtype.name))
        inputs.append(
            plain if value is None or slot.format == "ND" else plain.to_format(slot.format)
        )
    y = DEVICES[chip].run(op, *inputs, **attrs)
    assert y.dtype is row[-1].dtype
    return wide(y if y.format == "ND" else y.to_format("ND"))


def fixpipe_scales(scales, zero_points=0):
    """As CANN's TransQuantParam packs them. The scales are exact in its 19 bits."""
    words = [struct.unpack("<I", struct.pack("<f", scale))[0] for scale in scales]
    offsets = np.broadcast_to(zero_points, len(words)).tolist()
    return [
        1 << 46 | offset % 512 << 37 | word for word, offset in zip(words, offsets, strict=True)
    ]


def flipped(matrix, is_transposed):
    return matrix.swapaxes(-1, -2) if is_transposed else matrix


def operands(row, m, k, n):
    shapes = enumerate([(m, k), (k, n)])
    return [sample(row[at].dtype.name, shape, at, 6).astype(float) for at, shape in shapes]


def assert_product(y, expected, dtype):
    assert_close(y, expected, dtype, steps=16, atol=1e-6 * np.abs(expected).max())


QUANT_ROWS = product_rows("QuantBatchMatmulV3")


@pytest.mark.parametrize("chip", CHIPS)
def test_quant_batch_matmul_by_column_and_by_row(chip):
    for _, row, (t1, t2) in (it for it in QUANT_ROWS if it[0] == chip):
        _, _, scale_type, _, bias_type, _, target = (slot.dtype.name for slot in row)
        if scale_type == "float8_e8m0":
            continue
        (x1, x2), is_packed = operands(row, 3, 34, 6), is_integer(scale_type)
        columns, zero_points = sample("bfloat16", (6,), 2) / 4, [5, -7, 0, 200, -200, 1]
        bias = sample(bias_type, (6,), 3, 40).astype(float)
        tokens = None if is_packed or target == "int32" else sample("float32", (3,), 4)
        scale = fixpipe_scales(columns, zero_points) if is_packed else columns
        inputs = flipped(x1, t1), flipped(x2, t2), scale, None, bias, tokens
        attrs = {"dtype": target, "transpose_x1": t1, "transpose_x2": t2}
        y = run_row("QuantBatchMatmulV3", chip, row, *inputs, **attrs)

        sums = np.array([[sum(left * right) for right in x2.T] for left in x1])
        factors = columns if tokens is None else np.outer(tokens, columns)
        is_bias_last = not is_packed and bias_type != "int32"
        real = sums * factors + bias if is_bias_last else (sums + bias) * factors
        if target == "int32":
            assert y.tolist() == (sums + bias).tolist()
        elif target == "int8":
            assert (
                y.tolist() == (real.round().clip(-256, 255) + zero_points).clip(-128, 127).tolist()
            )
        else:
            assert_product(y, real, target)


def blockwise(x1, x2, left_scales, right_scales, block):
    """Each element as a sum over blocks of k. The scales have the block of k on their last axis."""
    (block_m, block_n, block_k), y = block, np.zeros((len(x1), x2.shape[1]))
    for (i, j), start in itertools.product(np.ndindex(y.shape), range(0, len(x2), block_k)):
        part, at = slice(start, start + block_k), start // block_k
        scale = left_scales[i // block_m, at] * right_scales[j // block_n, at]
        y[i, j] += scale * np.dot(x1[i, part], x2[part, j])
    return y


def test_quant_batch_matmul_in_mx_formats():
    for chip, row, (t1, t2) in (it for it in QUANT_ROWS if it[1][2].dtype.name == "float8_e8m0"):
        (x1, x2), bias = operands(row, 4, 70, 6), sample("float32", (6,))
        left, right = (2.0 ** sample("int8", (count, 4), count).astype(float) for count in (4, 6))
        tokens, scale = left.reshape(4, 2, 2), right.reshape(6, 2, 2)
        tokens, scale = (
            tokens.swapaxes(0, 1) if t1 else tokens,
            scale if t2 else scale.swapaxes(0, 1),
        )
        inputs = flipped(x1, t1), flipped(x2, t2), scale, None, bias, tokens
        attrs = {"dtype": row[-1].dtype, "transpose_x1": t1, "transpose_x2": t2}
        y = run_row("QuantBatchMatmulV3", chip, row, *inputs, group_size=0x1_0001_0020, **attrs)
        assert_product(y, blockwise(x1, x2, left, right, (1, 1, 32)) + bias, row[-1].dtype.name)


@pytest.mark.parametrize(("block_m", "m"), [(1, 3), (128, 130)])
@pytest.mark.parametrize(("t1", "t2"), TRANSPOSES)
def test_quant_batch_matmul_in_blocks_of_128(block_m, m, t1, t2):
    dtypes = ("float8_e4m3fn", "float8_e5m2", *["float32"] * 5)
    row = next(it for _, it, _ in QUANT_ROWS if tuple(map(str, it)) == dtypes)
    n = 133 - m
    x1, x2 = operands(row, m, 260, n)
    left, right = sample("float32", (-(-m // block_m), 3)), sample("float32", (-(-n // 128), 3), 1)
    inputs = flipped(x1, t1), flipped(x2, t2), flipped(right.T, t2), None, None, flipped(left, t1)
    attrs = {"dtype": "float32", "transpose_x1": t1, "transpose_x2": t2}
    for group_size in (0, block_m << 32 | 128 << 16 | 128):
        y = run_row("QuantBatchMatmulV3", "ascend950", row, *inputs, group_size=group_size, **attrs)
        assert_product(y, blockwise(x1, x2, left, right, (block_m, 128, 128)), "float32")


def test_quant_batch_matmul_broadcasts_batches_and_sums_exactly():
    x1, x2 = np.full((2, 1, 1, 2001), 127, np.int8), np.full((3, 2001, 1), -127, np.int8)
    y = DEVICES["ascend950"].run("QuantBatchMatmulV3", x1, x2, np.float32([9]), dtype="int32")
    assert wide(y).tolist() == np.full((2, 3, 1, 1), -2001 * 127**2).tolist()


def in_words(values, dtype):
    """Eight 4-bit codes to a word, the first one lowest."""
    codes = tensor(values, dtype).view(np.uint8) & 15
    return np.ascontiguousarray(codes[:, ::2] | codes[:, 1::2] << 4).view(np.uint32)


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("grouping", ["tensor", "column", "group"])
def test_weight_quant_batch_matmul(chip, grouping):
    op = "WeightQuantBatchMatmulV2"
    for _, row, (tx, tw) in (it for it in product_rows(op) if it[0] == chip):
        source, stored, scale_type, offset_type, quant_type, _, bias_type, target = (
            slot.dtype.name for slot in row
        )
        if scale_type == "float8_e8m0" and grouping != "group":
            continue
        element = {"int32": "int4", "float32": "float4_e2m1"}.get(stored, stored)
        x, levels = sample(source, (3, 72)), sample(element, (72, 8), 1, 6).astype(float)
        shape, group = {"tensor": ((1, 1), 0), "column": ((1, 8), 0), "group": ((3, 8), 32)}[
            grouping
        ]
        scales, bias = sample("bfloat16", shape, 2), sample(bias_type, (8,), 3)
        scales = 2.0 ** scales.round() if scale_type == "float8_e8m0" else scales
        offsets = sample(offset_type, shape, 4).astype(float) if is_integer(element) else None

        weights = np.empty_like(levels)
        for k in range(72):
            at = k // (group or 72)
            shifted = levels[k] if offsets is None else rounded(levels[k] + offsets[at], source)
            weights[k] = rounded(shifted * scales[at], source)
        sums = np.einsum("mk,kn->mn", x, weights) + bias

        weight, scale = flipped(levels, tw), flipped(scales, tw)
        if element != stored:
            weight = opsmith.Tensor.from_bits(in_words(weight, element), stored)
        if is_integer(scale_type):
            scale = np.reshape(np.array(fixpipe_scales(scale.flat), object), scale.shape)
        steps, zero_points = sample("bfloat16", (8,), 5) / 8, [3, -9, 0, 1, 100, -100, 7, 2]
        quant = (
            [steps, zero_points]
            if quant_type == "float32"
            else [fixpipe_scales(steps, zero_points), None]
        )
        inputs = [
            flipped(x, tx),
            weight,
            scale,
            offsets if offsets is None else flipped(offsets, tw),
        ]
        inputs += [*(quant if target == "int8" else [None, None]), bias]
        attrs = {"transpose_x": tx, "transpose_weight": tw, "antiquant_group_size": group}
        y = run_row(op, chip, row, *inputs, dtype=2 if target == "int8" else -1, **attrs)
        if target == "int8":
            assert_quantised(y, sums * steps + zero_points, "int8")
        else:
            assert_product(y, sums, target)


BYTES, HALVES, ROW = np.ones((4, 4), np.int8), np.ones((4, 4), np.float16), np.ones(4, np.float32)
EIGHTHS = np.ones((4, 4), numpy_type("float8_e5m2"))
HALF, DYNAMIC = {"dtype": "float16"}, {"quant_mode": "dynamic"}
UNSCALED = [HALVES, None, None, None]


@pytest.mark.parametrize(
    ("op", "inputs", "attrs", "message"),
    [
        ("DequantSwigluQuant", [np.int32(BYTES)], DYNAMIC, "needs weight_scale"),
        ("DequantSwigluQuant", [HALVES], {}, "needs quant_scale"),
        ("DequantSwigluQuant", [*UNSCALED, ROW[:1], ROW[:1]], DYNAMIC, "for a static"),
        ("DequantSwigluQuant", [*UNSCALED, ROW], DYNAMIC, "one for each column of y"),
        ("DequantSwigluQuant", [HALVES], {"round_mode": "floor", **DYNAMIC}, "round_mode"),
        ("DequantSwigluQuant", [HALVES], {"swiglu_mode": 4, **DYNAMIC}, "swiglu_mode"),
        ("QuantBatchMatmulV3", [BYTES, BYTES[:3], ROW], HALF, "as long as a row"),
        ("QuantBatchMatmulV3", [BYTES, BYTES, ROW[:2]], HALF, "one for each column"),
        ("QuantBatchMatmulV3", [BYTES, BYTES, ROW, ROW], HALF, "offset is for an int8"),
        ("QuantBatchMatmulV3", [BYTES, BYTES, ROW], {"group_size": 32, **HALF}, "group_size"),
        ("QuantBatchMatmulV3", [EIGHTHS, EIGHTHS, ROW], HALF, "need pertoken_scale"),
        ("WeightQuantBatchMatmulV2", [HALVES, BYTES, HALVES], {}, "one for each column"),
        ("WeightQuantBatchMatmulV2", [HALVES, BYTES, HALVES[0]], {"dtype": 2}, "quant_scale"),
        ("WeightQuantBatchMatmulV2", [HALVES, BYTES, HALVES], {"antiquant_group_size": 1}, "of 32"),
    ],
)
def test_refusals(op, inputs, attrs, message):
    with pytest.raises(opsmith.InputError, match=message):
        DEVICES["ascend950"].run(op, *inputs, **attrs)
