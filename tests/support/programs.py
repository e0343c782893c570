"""Random programs that compose views, formulas, reductions and other anchors, several to a kernel.

A program is grown a step at a time. numpy tries each step on every set of shapes, and only a step
that is valid on them all is kept, so one build serves them all.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import opsmith
from support.lowering import declare, problems

DTYPES = ("float32", "float32", "float16", "int32", "int8", "int64")
_INPUTS = {"a": "pqr", "b": "qr", "c": "p1r", "d": "r", "e": "pqr", "f": "sp1q"}
_SIZES = (1, 2, 3, 4, 5, 7, 8, 9, 13, 16, 17, 31, 33, 64, 67)
_LONG_SIZES = (257, 1001, 4099, 9001)
_MOST_ELEMENTS = 600_000


def _taken(x, indices, axis, mode):
    if x.size // x.shape[axis] * indices.size > _MOST_ELEMENTS:
        raise MemoryError
    return np.take(x, indices, axis, mode="wrap")


def _pooled(x, kernel, strides, pads, dilations):
    padded = np.pad(x, [(0, 0), (0, 0), pads])
    windows = sliding_window_view(padded, (kernel[0] - 1) * dilations[0] + 1, 2)
    return windows[:, :, :: strides[0], 0]


def _demand(condition):
    if not condition:
        raise ValueError("the shapes do not fit")


def _multiplied(a, b):
    _demand(a.shape[-1] == b.shape[-min(b.ndim, 2)])
    _demand(a.size * b.size <= 50 * _MOST_ELEMENTS * a.shape[-1] ** 2)
    return np.matmul(a[..., :1], b[:1] if b.ndim == 1 else b[..., :1, :])


def _convolved(x, filter, strides, pads, dilations, groups=1):
    _demand(x.ndim == 3 and groups > 0)
    places = _pooled(x, filter.shape[2:], strides, pads, dilations).shape[2]
    return np.zeros((len(x), len(filter), places), np.int8)


def _deconvolved(x, filter, sizes, *_):
    _demand(x.ndim == 3 and filter.shape[2] > 0)
    return np.zeros((len(x), filter.shape[1], *sizes), np.int8)


# Stand-ins that give the language's shapes.
_NUMPY = {
    **vars(np),
    "concat": np.concatenate,
    "cast": lambda x, _: x,
    "mean": np.max,
    "logsumexp": np.max,
    "repeat": lambda x, count, axis: np.repeat(x[:], count, axis),  # the language wants an axis
    "softmax": lambda x, axis: x + np.max(x, axis, keepdims=True),
    "arange": lambda *bounds, dtype: np.arange(*bounds),
    "pad": lambda x, widths, mode, constant_values=0, *, axis: np.pad(
        x, [widths if at == axis[0] % x.ndim else (0, 0) for at in range(x.ndim)], mode
    ),
    "int32": lambda x: x.astype(np.int32),
    "take": _taken,
    "put_along_axis": lambda x, indices, values, axis, _: x + np.take_along_axis(x, indices, axis),
    "cummax": np.maximum.accumulate,
    "cummin": np.minimum.accumulate,
    "cumsum": np.maximum.accumulate,
    "cumprod": np.maximum.accumulate,
    "sort": lambda x, axis, _: np.sort(x, axis),
    "argsort": np.sort,
    "topk": lambda x, k, axis, _: [np.take(np.sort(x, axis), range(k), axis)] * 2,
    "max_pool": _pooled,
    "matmul": _multiplied,
    "conv": _convolved,
    "conv_transpose": _deconvolved,
    "int8": lambda x: x,
    "avg_pool": lambda x, kernel, strides, pads: _pooled(x, kernel, strides, pads, [1]),
    **{name: name for name in DTYPES if name not in ("int32", "int8")},
}


class Value(NamedTuple):
    text: str
    samples: tuple  # an array for each set of shapes
    is_exact: bool = True  # whole numbers, so that the order of a sum cannot change a comparison


def random_shapes(random, count):
    """Sets of input shapes: small odd ones, and then some with one long axis."""
    sets = []
    for number in range(count):
        sizes = dict(zip("pqrs", map(int, random.choice(_SIZES, 4)), strict=True))
        sizes["s"] = sizes["s"] % 3 + 1
        if number % 2:
            sizes = {name: size % 9 + 1 for name, size in sizes.items()}
            sizes[random.choice(list("pqr"))] = int(random.choice(_LONG_SIZES))
        sets.append([tuple(sizes.get(axis, 1) for axis in axes) for axes in _INPUTS.values()])
    return sets


def random_program(random, dtype, shape_sets, sorts):
    values = [
        Value(name, tuple(np.zeros(shapes[at], np.int8) for shapes in shape_sets))
        for at, name in enumerate(_INPUTS)
    ]
    value, steps = values[random.integers(len(values))], random.integers(2, 6)
    while steps:
        other = values[random.integers(len(values))]
        step = _step(random, dtype, value, other, sorts)
        if step and (samples := _tried(step[0], value, other)):
            text = step[0].replace("X", value.text).replace("Y", other.text)
            value = Value(f"({text})", samples, step[1] and value.is_exact and other.is_exact)
            values += [value] if len(value.text) < 200 else []
            steps = steps - 1 if len(value.text) < 600 else 0
    return value.text


def _tried(text, value, other):
    try:
        with np.errstate(all="ignore"):
            samples = [
                np.asarray(eval(text, _NUMPY, {"X": x, "Y": y})).astype(np.int8)
                for x, y in zip(value.samples, other.samples, strict=True)
                if x.size * y.size < 2**62
            ]
    except (ValueError, TypeError, IndexError, MemoryError, ZeroDivisionError):
        return None
    return (
        tuple(samples) if all(it.size <= _MOST_ELEMENTS and it.ndim < 6 for it in samples) else None
    )


def _step(random, dtype, value, other, sorts):
    """An expression of X and Y, and whether it keeps whole numbers whole."""

    def pick(*choices):
        return choices[random.integers(len(choices))]

    rank = value.samples[0].ndim
    axis = int(random.integers(-rank, rank)) if rank else 0
    axes = pick(axis, axis, -1, None, tuple(it for it in range(rank) if random.random() < 0.5))
    keeps, is_float = pick(True, False), dtype.startswith("float")
    span = pick("1:", ":-1", "::2", "::-1", "1::3", "-2::-2", "::11", ":", "0", "-1")
    mode = pick("constant", "constant", "edge", "reflect", "symmetric", "wrap")
    views = [
        f"transpose(X, {random.permutation(rank).tolist()})",
        f"swapaxes(X, {axis}, -1)",
        f"flip(X, {axis})",
        f"X[{':, ' * (axis % max(rank, 1))}{span}]",
        f"X[..., {span}]",
        pick("reshape(X, [-1])", "reshape(X, [-1, X.shape[0]])", "reshape(X, [X.shape[-1], -1])"),
        pick(f"expand_dims(X, {axis})", "X[..., None]"),
        pick(f"concat([X, X * 2], {axis})", f"concat([Y, X], {axis})", f"stack([X, -X], {axis})"),
        f"split(X, [1, 3], {axis})[{random.integers(3)}]",
        f"pad(X, ({random.integers(4)}, {random.integers(4)}), '{mode}', "
        f"constant_values={pick(0, 3) if mode == 'constant' else 0}, axis=[{axis}])",
        pick("tile(X, [2, 1])", "tile(X, [3])", f"repeat(X, 2, {axis})"),
        pick("tril(X + X[..., :1, :], 1)", "triu(X + X[..., :1, :], -1)"),
        "broadcast_to(X, (2,) + X.shape)",
    ]
    formulas = [
        pick("X + Y", "X - Y", "X * sign(Y)", "maximum(X, Y)", "-X", "X * 2 - 1", "abs(X)"),
        f"X + cast(arange(X.shape[-1], dtype=int32) & 7, {dtype})",
    ]
    reductions = [
        f"{pick('sum', 'sum', 'max', 'min')}(X, axis={axes}, keepdims={keeps})",
        f"X - {pick('sum', 'max')}({pick('X', 'X * sign(Y)')}, axis={axes}, keepdims=True)",
    ]
    window = f"[{pick(1, 2, 3)}], [{pick(1, 2)}], [{pick(0, 1)}, {pick(0, 1)}]"
    anchors = [
        pick(f"cummax(X, {axis})", f"cummin(X, {axis})"),
        f"take(X, arange({pick(1, 5, 40)}) * 3 - 7, {axis}, mode='{pick('clip', 'wrap', 'zero')}')",
        f"maximum(max_pool(X, {window}, [{pick(1, 2)}]), -9)",
    ]
    if value.is_exact and other.is_exact:
        places = f"(int32({pick('X', 'X - Y', 'X[..., :1] + X * 0')}) % X.shape[{axis}])"
        how, descending = pick("none", "add", "max", "min"), pick(True, False)
        anchors += [
            pick(f"cumsum(sign(X), {axis})", f"cumprod(sign(X * 2 + 1), {axis})"),
            f"take(X, int32(Y[..., :3]), {axis}, mode='{pick('clip', 'wrap', 'zero')}')",
            f"take_along_axis(X, {places}, {axis})",
            f"put_along_axis(X, int32(X) % X.shape[{axis}], sign(X) - 2, {axis}, '{how}')",
        ]
        orders = [
            f"sort(X, {axis}, {descending})[..., {span}]",
            f"cast(topk(X, {pick(1, 2, 5)}, {axis}, {descending})[{pick(0, 1)}], {dtype})",
            f"cast(argsort(X, {axis})[..., {span}] & 63, {dtype})",
        ]
        anchors += orders if sorts else []
        anchors += _products(pick, dtype)
        formulas.append("where(X > Y, X, Y + 1)")
        reductions += [
            f"cast(arg{pick('max', 'min')}(X, axis={pick(axis, None)}, keepdims={keeps}), {dtype})",
            f"prod(sign(X * 2 + 1), axis={axes}, keepdims={keeps})",
            f"cast({pick('any', 'all')}(X > 2, axis={axes}, keepdims={keeps}), {dtype})",
        ]
    elif "sign" in (text := pick(*views, *formulas, *reductions, *anchors)):
        return None
    else:
        return text, False
    if dtype == "float32" and is_float and random.random() < 0.12:
        name = pick("mean", "var", "std", "logsumexp")
        rounded = f"{name}(X, axis={axes}, keepdims={keeps})", f"softmax(X, {axis})"
        scores = "matmul(sign(X), swapaxes(sign(Y), -1, -2))"
        attention = f"matmul(softmax({pick(scores, f'tril({scores})')} * 0.5, -1), sign(Y))"
        return pick(
            *rounded, attention, attention, f"avg_pool(X, {window.replace('[1],', '[2],', 1)})"
        ), False
    return pick(*pick(views, views, formulas, reductions, anchors, anchors)), True


def _products(pick, dtype):
    """Their factors are signs, so that their sums are exact."""
    sign = pick("sign({})", "int32(int8(sign({})))") if dtype.startswith("int") else "sign({})"
    x, y = sign.format("X"), sign.format("Y")
    right = pick(y, f"swapaxes({y}, -1, -2)", f"swapaxes({x}, -1, -2)[..., ::2]")
    window = f"[{pick(1, 2)}], [{pick(0, 1)}, {pick(0, 2)}], [{pick(1, 2)}]"
    by_channel = f"swapaxes({x}[:3, :, :2], 0, 1)"
    convolutions = (
        f"conv({x}, {x}[:3, :, :2], {window})",
        f"conv({x}, {by_channel}[:, :1], {window}, X.shape[1])",
        f"conv_transpose({x}, {by_channel}, [X.shape[2] * 2 + 1], [2], [1, 0], [1])",
    )
    texts = f"matmul({x}, {right})", f"matmul(swapaxes({x}, -1, -2), {y})", pick(*convolutions)
    return [f"cast({text}, {dtype})" for text in texts]


def check_kernel(folder, chip, seed, programs, shape_sets=3):
    """What goes wrong in one kernel of random programs."""
    random = np.random.default_rng(seed)
    dtype, sets = DTYPES[seed % len(DTYPES)], random_shapes(random, shape_sets)
    sorts = "Sort" in opsmith.Device(chip).chip.instructions
    texts = [random_program(random, dtype, sets, sorts) for _ in range(programs)]
    return _check_programs(folder, chip, dtype, sets, texts, random)


def _check_programs(folder, chip, dtype, sets, texts, random):
    # With the ranks required, `gen` soon gives up its search for an example call.
    ranks = " and ".join(f"{name}.ndim == {len(axes)}" for name, axes in _INPUTS.items())
    inputs, formulas = dict.fromkeys(_INPUTS, dtype), [(dtype, it) for it in texts]
    op, ops = declare(folder, inputs, formulas, [chip], require=[f'{ranks}, "the ranks"'])
    found = [note for note in opsmith.generate(op, folder / "project").notes if "write the" in note]
    device = opsmith.Device(chip, ops, auto_sync=False)
    for shapes in () if found else sets:
        inputs = [opsmith.convert(random.integers(-3, 4, shape), dtype) for shape in shapes]
        try:
            wrong = problems(device, folder / "project", op, inputs, exact=False)
        except opsmith.Error as error:
            wrong = [str(error)]
        found += [f"{shapes}: {problem}" for problem in wrong]
    if len(texts) > 1 and any("more jobs" in it for it in found):  # together they pass that limit
        halves = {folder / "even": texts[::2], folder / "odd": texts[1::2]}
        found = []
        for own, half in halves.items():
            own.mkdir()
            found += _check_programs(own, chip, dtype, sets, half, random)
    return found
