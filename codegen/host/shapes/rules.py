"""How each shape rule of the language calls its C++ twin in templates/shape_helpers.h.

A function here takes the primitive's arguments in order, and fills in what None stands for.
"""

from collections.abc import Callable
from typing import Protocol

from opsmith.codegen.cpp.expressions import HostExpr, Unprintable
from opsmith.codegen.host.shapes.plain import DIMS, DIMS_LIST, INT
from opsmith.registry.compute import Span, Value

OPEN = 2**63 - 1  # the end of a slice that has none


class ExprSource(Protocol):
    """What a rule needs of the builder that calls it."""

    def expr(self, value: Value) -> HostExpr: ...

    def call(self, function: str, *args: Value, type: str = DIMS) -> HostExpr: ...


def _direct(function: str) -> Callable[..., HostExpr]:
    return lambda to, *args: to.call(function, *args)


def _axes(to: ExprSource, axes: Value, one_for_each: Value) -> Value:
    return to.call("Range", 0, to.call("Count", one_for_each, type=INT)) if axes is None else axes


def _reduce(to: ExprSource, x: Value, axes: Value, keepdims: Value) -> HostExpr:
    return to.call("Reduce", x, _axes(to, axes, x), keepdims)


def _arg_reduce(to: ExprSource, x: Value, axis: Value, keepdims: Value) -> HostExpr:
    return _reduce(to, x, None if axis is None else (axis,), keepdims)


def _squeeze(to: ExprSource, x: Value, axes: Value) -> HostExpr:
    return to.call("WithoutOnes", x) if axes is None else to.call("Squeezed", x, axes)


def _transpose(to: ExprSource, x: Value, axes: Value) -> HostExpr:
    return (
        to.call("Part", x, OPEN, -OPEN - 1, -1) if axes is None else to.call("Transposed", x, axes)
    )


def _split(to: ExprSource, x: Value, sections: Value, axis: Value, sizes: Value) -> HostExpr:
    if sizes is not None:
        return to.call("SplitBySizes", x, sizes, axis, type=DIMS_LIST)
    function = "SplitEvenly" if to.expr(sections).type == INT else "SplitAt"
    return to.call(function, x, sections, axis, type=DIMS_LIST)


def _slice(
    to: ExprSource,
    x: Value,
    start: Value,
    stop: Value,
    step: Value,
    axes: Value,
    size: Value,
) -> HostExpr:
    def each(value: int) -> HostExpr:
        return to.call("Repeated", (value,), to.call("Count", start, type=INT))

    if step is not None and stop is None:
        stop = to.call("OpenEnds", step)
    if size is not None:
        return to.call("SlicedBySize", x, start, size, _axes(to, axes, start))
    stop, step = each(OPEN) if stop is None else stop, each(1) if step is None else step
    return to.call("Sliced", x, start, stop, step, _axes(to, axes, start))


def encoded(key: tuple[Value, ...]) -> tuple[Value, ...]:
    """A subscript as the lists and masks of `strided_slice`."""
    spans = [it if isinstance(it, Span) else Span(0 if it in (None, ...) else it, 0) for it in key]
    lists = [
        tuple(default if span[field] is None else span[field] for span in spans)
        for field, default in enumerate((0, 0, 1))
    ]
    masks = (
        [span.start is None for span in spans],
        [span.stop is None for span in spans],
        [item is ... for item in key],
        [item is None for item in key],
        [item not in (None, ...) and not isinstance(item, Span) for item in key],
    )
    numbers = (sum(bit << at for at, bit in enumerate(mask)) for mask in masks)
    return *lists, *numbers


def _take(
    to: ExprSource, x: Value, indices: Value, axis: Value, batch: Value, *_: Value
) -> HostExpr:
    return to.expr(indices) if axis is None else to.call("Taken", x, indices, axis, batch)


def _pad(
    to: ExprSource, x: Value, widths: Value, _mode: Value, _fill: Value, axes: Value
) -> HostExpr:
    return to.call("Padded", x, *pad_borders(to, x, widths, axes))


def pad_borders(to: ExprSource, x: Value, widths: Value, axes: Value) -> tuple[Value, Value]:
    """The widths as one flat list, and the axes."""
    flat = to.expr(widths)
    if flat.type == INT:
        flat = to.expr((widths, widths))
    elif flat.type == DIMS_LIST:
        flat = to.call("Flattened", flat)
    return flat, _axes(to, axes, x)


def _arange(to: ExprSource, start: Value, stop: Value, step: Value, _dtype: Value) -> HostExpr:
    bounds = [to.expr(it) for it in ((0, start, step) if stop is None else (start, stop, step))]
    if any(bound.type != INT for bound in bounds):
        return to.expr((to.call("FloatRangeLength", *bounds, type=INT),))
    return to.expr((to.call("RangeLength", *bounds, type=INT),))


def _array(to: ExprSource, values: Value, _dtype: Value) -> HostExpr:
    expr = to.expr(values)
    if expr.type == DIMS_LIST:
        raise Unprintable("there is no C++ shape rule for an array of lists")
    return to.expr(
        () if expr.type in (INT, "bool", "double") else (to.call("Count", expr, type=INT),)
    )


def _avg_pool(to: ExprSource, x: Value, kernel: Value, *rest: Value) -> HostExpr:
    strides, pads, ceil_mode = rest[:3]
    dilations = to.call("Repeated", (1,), to.call("Count", kernel, type=INT))
    return to.call("Pooled", x, kernel, strides, pads, dilations, ceil_mode)


RULES: dict[str, Callable[..., HostExpr]] = {
    "reduce": _reduce,
    "arg_reduce": _arg_reduce,
    "matmul": _direct("MatrixProduct"),
    "reshape": _direct("Reshaped"),
    "expand_dims": _direct("Expanded"),
    "squeeze": _squeeze,
    "transpose": _transpose,
    "swapaxes": _direct("Swapped"),
    "moveaxis": _direct("Moved"),
    "broadcast_to": _direct("Stretched"),
    "tile": _direct("Tiled"),
    "repeat": _direct("RepeatedAlong"),
    "concat": _direct("Concatenated"),
    "stack": _direct("Stacked"),
    "split": _split,
    "slice": _slice,
    "subscript": lambda to, x, key: to.call("StridedSliced", x, *encoded(key)),
    "strided_slice": _direct("StridedSliced"),
    "take": _take,
    "take_along_axis": _direct("TakenAlong"),
    "pad": _pad,
    "arange": _arange,
    "array": _array,
    "conv": _direct("Convolved"),
    "conv_transpose": _direct("Deconvolved"),
    "max_pool": _direct("Pooled"),
    "avg_pool": _avg_pool,
    "ravel_index": lambda to, indices, _shape: to.call("Part", indices, 0, -1),
}
