"""Resize, one axis at a time: the host works out the taps, and the chip gathers and weighs them."""

import math
from collections.abc import Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np

from opsmith.simulator.numerics import check_size
from opsmith.simulator.onnx.abstract_value import UNKNOWN, needs_data
from opsmith.simulator.onnx.context import (
    INT64,
    NodeContext,
    Value,
    along,
    listed,
    numbers,
    reshape,
)
from opsmith.simulator.onnx.nodes.table import composition, unimplemented

_NEAREST: dict[str, Any] = {
    "round_prefer_floor": lambda at: np.ceil(at - 0.5),
    "round_prefer_ceil": lambda at: np.floor(at + 0.5),
    "floor": np.floor,
    "ceil": np.ceil,
}
_TRANSFORMS = (
    "half_pixel",
    "half_pixel_symmetric",
    "pytorch_half_pixel",
    "align_corners",
    "asymmetric",
)


class _Axis(NamedTuple):
    axis: int
    length: int
    size: int  # after resizing
    scale: float


@composition("Resize", narrows=1)
def resize(
    context: NodeContext,
    x: Value,
    roi: Value = None,
    scales: Value = None,
    sizes: Value = None,
    *,
    axes: Sequence[int] | None = None,
    coordinate_transformation_mode: str = "half_pixel",
    cubic_coeff_a: float = -0.75,
    exclude_outside: int = 0,
    extrapolation_value: float = 0,
    mode: str = "nearest",
    nearest_mode: str = "round_prefer_floor",
) -> Value:
    transform = coordinate_transformation_mode
    if context.node.opset < 11:
        scales, transform = roi if scales is None else scales, "asymmetric"
    if transform not in _TRANSFORMS:
        raise unimplemented(f"coordinate_transformation_mode='{transform}'")
    if mode != "nearest" and not x.dtype.is_float:
        raise unimplemented(f"{mode} interpolation of {x.dtype}")
    changed = _changed_axes(x.shape, axes, listed(scales), listed(sizes))
    for each in [UNKNOWN] if changed is UNKNOWN else changed:
        at = _source_positions(each, transform)
        if mode == "nearest":
            if context.node.opset < 11:
                nearest_mode = "ceil" if each.scale < 1 else "floor"
            x = _taken(context, x, each, needs_data(_NEAREST[nearest_mode])(at))
            continue
        offsets = {"linear": (0, 1), "bilinear": (0, 1), "cubic": (-1, 0, 1, 2)}[mode]
        weights = _weights(at, offsets, cubic_coeff_a, each.length if exclude_outside else None)
        terms = [
            context.run(
                "Mul",
                _taken(context, x, each, needs_data(np.floor)(at) + offset),
                reshape(numbers(weights[place], x.dtype), along(each.axis, x.ndim)),
            )
            for place, offset in enumerate(offsets)
        ]
        x = reduce(partial(context.run, "Add"), terms)
    return x


@composition("Upsample", narrows=1)
def upsample(context: NodeContext, x: Value, scales: Value, *, mode: str = "nearest") -> Value:
    return resize(context, x, scales=scales, mode=mode)


def _taken(context: NodeContext, x: Value, each: _Axis, positions: Any) -> Value:
    indices = numbers(needs_data(np.clip)(positions, 0, each.length - 1), INT64)
    return context.run("GatherV2", x, indices, each.axis)


@needs_data
def _changed_axes(shape: Sequence[int], axes: Any, scales: Any, sizes: Any) -> list[_Axis]:
    pairs = zip(range(len(shape)) if axes is None else axes, sizes or scales, strict=True)
    every = [
        _Axis(axis, shape[axis], given, given / shape[axis])
        if sizes
        else _Axis(axis, shape[axis], math.floor(np.float32(shape[axis] * given)), given)
        for axis, given in pairs
    ]
    return [each for each in every if each.scale != 1]


@needs_data
def _source_positions(each: _Axis, transform: str) -> Any:
    check_size((each.size, 4), 8)
    places = np.arange(each.size, dtype=np.float64)
    if transform == "asymmetric":
        at = places / each.scale
    elif each.size == 1 and transform in ("align_corners", "pytorch_half_pixel"):
        at = places
    elif transform == "align_corners":
        at = places * (each.length - 1) / (each.size - 1)
    else:
        at = (places + 0.5) / each.scale - 0.5
    if transform == "half_pixel_symmetric":
        at += each.length / 2 * (1 - each.size / (each.length * each.scale))
    return at.round(9)  # so that a position which is whole, or a tie, is exactly that


@needs_data
def _weights(at: Any, offsets: Sequence[int], a: float, inside: int | None) -> Any:
    """One row for each tap. With `inside`, taps beyond that length count for nothing."""
    taps = np.floor(at) + np.array(offsets)[:, None]
    distance = np.abs(taps - at)
    near = ((a + 2) * distance - (a + 3)) * distance**2 + 1
    far = (((distance - 5) * distance + 8) * distance - 4) * a
    weights = 1 - distance if len(offsets) == 2 else np.where(distance <= 1, near, far)
    if inside is not None:
        weights = np.where((taps >= 0) & (taps < inside), weights, 0)
    return weights / weights.sum(axis=0)
