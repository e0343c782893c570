"""Convolution and pooling. Spatial axes that a node lacks become leading ones of size 1."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from opsmith.registry.common.errors import InputError
from opsmith.registry.compute.nn import same_pads
from opsmith.simulator.onnx.abstract_value import needs_data
from opsmith.simulator.onnx.context import NodeContext, Value, labelled, numbers, reshape
from opsmith.simulator.onnx.nodes.table import composition, unimplemented

Dims = Sequence[int]
_FORMATS = {2: "NCHW", 3: "NCDHW"}


class _Window(NamedTuple):
    """As CANN writes it: an entry for every axis, and a (before, after) pair for spatial ones."""

    ksize: Dims
    strides: Dims
    dilations: Dims
    pads: Dims


@needs_data
def _window(
    axes: int, shape: Dims, kernel: Dims, strides: Dims, dilations: Dims, pads: Dims, auto_pad: str
) -> _Window:
    rank = len(kernel)
    if len(shape) != rank + 2:
        raise InputError(f"a window of {list(kernel)} does not suit the shape {list(shape)}")
    strides, dilations = strides or [1] * rank, dilations or [1] * rank
    paired: Dims
    if auto_pad in ("SAME_UPPER", "SAME_LOWER"):
        paired = same_pads(shape[2:], kernel, strides, dilations, auto_pad == "SAME_LOWER")
    else:
        paired = _paired({"NOTSET": pads, "": pads, "VALID": ()}[auto_pad] or [0] * 2 * rank)
    ones = [1] * (2 + axes - rank)
    return _Window(
        [*ones, *kernel], [*ones, *strides], [*ones, *dilations], [0, 0] * (axes - rank) + [*paired]
    )


def _paired(pads: Dims) -> list[int]:
    half = len(pads) // 2
    return [width for pair in zip(pads[:half], pads[half:], strict=True) for width in pair]


def _operator_axes(x: Value, kernel: Dims) -> int:
    rank = len(kernel) or x.ndim - 2
    if rank > 3:
        raise unimplemented(f"a window over {rank} axes")
    return 3 if rank == 3 else 2


def _lifted(x: Value, axes: int) -> Value:
    return labelled(reshape(x, _lifted_shape(x.shape, axes)), _FORMATS[axes])


@needs_data
def _lifted_shape(shape: Dims, axes: int) -> Dims:
    return [*shape[:2], *[1] * (axes + 2 - len(shape)), *shape[2:]]


def _lowered(y: Value, x: Value) -> Value:
    return reshape(y, y.shape[:2] + y.shape[2 - x.ndim :])


@composition("Conv")
def conv(
    context: NodeContext,
    x: Value,
    weight: Value,
    bias: Value = None,
    *,
    auto_pad: str = "NOTSET",
    dilations: Dims = (),
    group: int = 1,
    kernel_shape: Dims = (),
    pads: Dims = (),
    strides: Dims = (),
) -> Value:
    axes = _operator_axes(weight, kernel_shape)
    window = _window(axes, x.shape, weight.shape[2:], strides, dilations, pads, auto_pad)
    name = f"Conv{axes}DV2"
    y = context.run(
        name,
        _lifted(x, axes),
        _lifted(weight, axes),
        context.parameter(bias, name, "bias", x=x),
        strides=window.strides,
        pads=window.pads,
        dilations=window.dilations,
        groups=group,
    )
    return _lowered(y, x)


@composition("ConvTranspose")
def conv_transpose(
    context: NodeContext,
    x: Value,
    weight: Value,
    bias: Value = None,
    *,
    auto_pad: str = "NOTSET",
    dilations: Dims = (),
    group: int = 1,
    kernel_shape: Dims = (),
    output_padding: Dims = (),
    output_shape: Dims = (),
    pads: Dims = (),
    strides: Dims = (),
) -> Value:
    _operator_axes(weight, kernel_shape)
    window = _window(3, x.shape, weight.shape[2:], strides, dilations, pads, "NOTSET")
    lifted, extra = _lifted(x, 3), [0] * (5 - len(output_padding)) + [*output_padding]
    if output_shape or auto_pad.startswith("SAME"):
        rank = x.ndim - 2 or 3  # output_shape may also list the batch and the channels
        fitted = _fitted(lifted.shape, window, extra, output_shape[-rank:], auto_pad)
        window, extra = fitted.window, fitted.extra
    y = context.run(
        "Conv3DTransposeV2",
        _spread_shape(lifted.shape, weight.shape[1] * group, window, extra),
        lifted,
        _lifted(weight, 3),
        context.parameter(bias, "Conv3DTransposeV2", "bias", x=x),
        strides=window.strides,
        pads=window.pads,
        dilations=window.dilations,
        groups=group,
        data_format="NCDHW",
        output_padding=extra,
    )
    return _lowered(y, x)


class _Fitted(NamedTuple):
    window: _Window
    extra: Dims


@needs_data
def _fitted(shape: Dims, window: _Window, extra: Dims, wanted: Dims, auto_pad: str) -> _Fitted:
    """The padding that gives the wanted sizes, or else the input's times the strides."""
    full = _spread_shape(shape, 0, window._replace(pads=[0] * 6), extra)
    sizes = [size * stride for size, stride in zip(shape, window.strides, strict=True)]
    sizes[len(sizes) - len(wanted) :] = wanted
    pads, extra = [], [*extra]
    for axis in range(2, 5):
        surplus = max(full[axis] - sizes[axis], 0)
        extra[axis] += max(sizes[axis] - full[axis], 0)
        halves = [surplus // 2, surplus - surplus // 2]
        pads += halves if auto_pad == "SAME_UPPER" else halves[::-1]
    return _Fitted(window._replace(pads=pads), extra)


@needs_data
def _spread_shape(shape: Dims, channels: int, window: _Window, extra: Dims) -> Dims:
    sizes = (
        (shape[axis] - 1) * window.strides[axis]
        + (window.ksize[axis] - 1) * window.dilations[axis]
        + 1
        + extra[axis]
        - sum(window.pads[2 * axis - 4 :][:2])
        for axis in range(2, len(shape))
    )
    return [shape[0], channels, *sizes]


@composition("MaxPool")
def max_pool(
    context: NodeContext,
    x: Value,
    *,
    kernel_shape: Dims,
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
    dilations: Dims = (),
    pads: Dims = (),
    strides: Dims = (),
) -> Value:
    if context.wants(1):
        raise unimplemented("the output Indices")
    axes = max(_operator_axes(x, kernel_shape), 3 if set(dilations) - {1} else 2)
    window = _window(axes, x.shape, kernel_shape, strides, dilations, pads, auto_pad)
    attrs = _pooling(window, axes, ceil_mode, auto_pad)
    if axes == 2:
        return _lowered(context.run("MaxPoolV3", _lifted(x, 2), **attrs), x)
    attrs |= {"padding": "CALCULATED", "dilation": window.dilations}
    return _lowered(context.run("MaxPool3D", _lifted(x, 3), **attrs), x)


@composition("AveragePool")
def average_pool(
    context: NodeContext,
    x: Value,
    *,
    kernel_shape: Dims,
    auto_pad: str = "NOTSET",
    ceil_mode: int = 0,
    count_include_pad: int = 0,
    dilations: Dims = (),
    pads: Dims = (),
    strides: Dims = (),
) -> Value:
    if set(dilations) - {1}:
        raise unimplemented("a dilated average, which CANN's pooling operators lack,")
    axes = _operator_axes(x, kernel_shape)
    window = _window(axes, x.shape, kernel_shape, strides, (), pads, auto_pad)
    attrs = _pooling(window, axes, ceil_mode, auto_pad)
    if axes == 2:
        y = context.run("AvgPoolV2", _lifted(x, 2), exclusive=not count_include_pad, **attrs)
    else:
        y = context.run("AvgPool3D", _lifted(x, 3), count_include_pad=count_include_pad, **attrs)
    return _lowered(y, x)


def _pooling(window: _Window, axes: int, ceil_mode: int, auto_pad: str) -> dict[str, Any]:
    return {
        "ksize": window.ksize,
        "strides": window.strides,
        "pads": window.pads,
        "ceil_mode": ceil_mode if auto_pad in ("NOTSET", "") else 0,
        "data_format": _FORMATS[axes],
    }


@composition("GlobalAveragePool", "GlobalMaxPool")
def global_pool(context: NodeContext, x: Value) -> Value:
    name = "ReduceMean" if context.node.op_type == "GlobalAveragePool" else "ReduceMax"
    return context.run(name, x, needs_data(range)(2, x.ndim), keep_dims=True)


@composition("LpPool")
def lp_pool(
    context: NodeContext,
    x: Value,
    *,
    kernel_shape: Dims,
    auto_pad: str = "NOTSET",
    dilations: Dims = (),
    p: float = 2,
    pads: Dims = (),
    strides: Dims = (),
) -> Value:
    def window_sums(powers: Value) -> Value:
        """Each channel is convolved with ones, as an image of its own."""
        sizes = [x.shape[2 + axis] for axis in range(len(kernel_shape))]
        y = conv(
            context,
            reshape(powers, [x.shape[0] * x.shape[1], 1, *sizes]),
            numbers(np.ones([1, 1, *kernel_shape]), powers.dtype),
            auto_pad=auto_pad,
            dilations=dilations,
            pads=pads,
            strides=strides,
        )
        return reshape(y, x.shape[:2] + y.shape[2:])

    return _lp_norm(context, x, p, window_sums)


@composition("GlobalLpPool")
def global_lp_pool(context: NodeContext, x: Value, *, p: float = 2) -> Value:
    axes = needs_data(range)(2, x.ndim)
    return _lp_norm(context, x, p, lambda y: context.run("ReduceSum", y, axes, keep_dims=True))


def _lp_norm(context: NodeContext, x: Value, p: float, add: Callable[[Value], Value]) -> Value:
    powers = context.run("Pow", context.run("Abs", x), numbers(p, x.dtype))
    return context.run("Pow", add(powers), numbers(1 / p, x.dtype))
