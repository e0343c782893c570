"""Which format each output has. `compute:` itself sees only plain layouts."""

from collections.abc import Sequence
from typing import NamedTuple

from opsmith.registry.compute import Node, walk
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.formats import ND, UNBLOCKED
from opsmith.registry.datatypes.layout_shapes import (
    BLOCKINGS,
    axis_order,
    blocked_shape,
    default_c0,
)
from opsmith.simulator.evaluate.inputs import UNKNOWN_RANK, Described, TensorSpec
from opsmith.simulator.evaluate.program import is_elementwise
from opsmith.simulator.numerics import Array
from opsmith.simulator.tensors.tensor import Tensor


class OutputLayout(NamedTuple):
    """How an output is made from the array that `compute:` gives."""

    format: str = ND
    plain: str = ND  # the format of that array, where `format` is blocked
    c0: int | None = None
    like: TensorSpec | None = None  # the array is already in this input's blocked layout

    def tensor(self, array: Array, dtype: DType) -> Tensor:
        if self.like:
            return Tensor(array, dtype, self.format, self.like.origin_shape, self.plain)
        if self.format in UNBLOCKED:
            return Tensor(array, dtype, self.format)
        return Tensor(array, dtype, self.plain).to_format(self.format, c0=self.c0)

    def spec(self, shape: tuple[int, ...] | None, dtype: DType) -> TensorSpec:
        if self.like:
            return TensorSpec(
                dtype, self.like.shape, self.format, self.like.origin_shape, self.plain
            )
        if self.format in UNBLOCKED or shape is None:
            return TensorSpec(dtype, shape, self.format)
        c0 = self.c0 or default_c0(dtype, self.format)
        stored = blocked_shape(shape, self.plain, self.format, c0)
        return TensorSpec(dtype, stored, self.format, shape, self.plain)


def plain_shape(tensor: Described) -> tuple[int, ...] | None:
    """The shape that `compute:` sees."""
    shape = tensor.shape if tensor.origin_shape is None else tensor.origin_shape
    return None if shape == UNKNOWN_RANK else shape


def plain_tensor(tensor: Tensor) -> Tensor:
    return tensor if tensor.format in UNBLOCKED else tensor.to_format(tensor.origin_format)


def is_pointwise(results: Sequence[Node]) -> bool:
    return all(is_elementwise(n) or n.op in ("input", "scalar") for n in walk(tuple(results)))


def shared_blocking(inputs: Sequence[Described]) -> TensorSpec | None:
    """The one blocked layout of all the inputs that are more than a single value, if any."""
    layouts = {
        TensorSpec("bool", tensor.shape, tensor.format, tensor.origin_shape, tensor.origin_format)
        for tensor in inputs
        if tensor.shape not in ((), (1,))
    }
    only = layouts.pop() if len(layouts) == 1 else None
    return only if only and only.format not in UNBLOCKED else None


def output_layout(
    format: str, shape: tuple[int, ...] | None, inputs: Sequence[Described], carries: bool
) -> OutputLayout:
    """The layout of an output whose signature says `format`.

    With `carries` (an elementwise operator), an ND output takes its input's format.
    """
    alike = [it for it in inputs if it.format != ND and plain_shape(it) == shape]
    if format == ND and carries and alike:
        format = alike[0].format
    if format in UNBLOCKED:
        return OutputLayout(format)
    source = next((it for it in (*alike, *inputs) if it.format == format), None)
    if source is None or len(plain_shape(source) or ()) != len(shape or ()):
        return OutputLayout(format)
    return OutputLayout(format, source.origin_format, source.shape[-1] or None if carries else None)


def reformatted(tensor: Tensor, format: str, source: str | None) -> Tensor:
    """What `to_format` does to an input."""
    if source and tensor.format in UNBLOCKED:
        tensor = Tensor(
            tensor.storage, tensor.dtype, source if tensor.format == ND else tensor.format
        )
    return tensor.to_format(format)


def reformatted_spec(tensor: Described, format: str, source: str | None) -> TensorSpec:
    origin = source if source and tensor.format == ND else tensor.origin_format
    shape = tensor.origin_shape
    if shape is None or shape == UNKNOWN_RANK or origin not in UNBLOCKED:
        return TensorSpec(tensor.dtype, None, format)
    if origin == ND and tensor.format in BLOCKINGS and tensor.format != "FRACTAL_NZ":
        origin = BLOCKINGS[tensor.format].plain
    if format in UNBLOCKED:
        shape = tuple(shape[axis] for axis in axis_order(origin, format, len(shape)))
    return OutputLayout(format, origin).spec(shape, tensor.dtype)
