"""A call's inputs, from whatever a user passes."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from opsmith.registry.chips.model import Chip
from opsmith.registry.common.errors import InputError
from opsmith.registry.datatypes.dtypes import DTYPES, DType, parse_dtype
from opsmith.registry.datatypes.float_formats import integer_range
from opsmith.registry.datatypes.formats import ND, UNBLOCKED, parse_format
from opsmith.registry.dispatch.resolve import Given, chip_config
from opsmith.registry.model.definition import Signature, Slot
from opsmith.registry.operator import Operator
from opsmith.simulator.primitives import constant
from opsmith.simulator.tensors.tensor import Tensor, as_tensor

UNKNOWN_RANK = (-2,)


@dataclass(frozen=True, slots=True, init=False)
class TensorSpec:
    """A tensor without its data. As in CANN, -1 is an unknown size and (-2,) an unknown rank."""

    dtype: DType
    shape: tuple[int, ...]
    format: str
    origin_shape: tuple[int, ...] | None
    origin_format: str

    def __init__(
        self,
        dtype: object,
        shape: Sequence[int] | None,
        format: str = ND,
        origin_shape: Sequence[int] | None = None,
        origin_format: str = ND,
    ) -> None:
        sizes, format = _sizes(shape), parse_format(format)
        origin = (
            None if origin_shape is None else _sizes(origin_shape),
            parse_format(origin_format),
        )
        fields = (
            parse_dtype(dtype),
            sizes,
            format,
            *((sizes, format) if format in UNBLOCKED else origin),
        )
        for name, value in zip(self.__slots__, fields, strict=True):
            object.__setattr__(self, name, value)


Described: TypeAlias = Tensor | TensorSpec
Input: TypeAlias = Described | tuple[Described, ...] | None


def _sizes(shape: Any) -> tuple[int, ...]:
    try:
        sizes = UNKNOWN_RANK if shape is None else tuple(map(operator.index, shape))
    except TypeError:
        raise InputError(f"a shape is a list of integers, not {shape!r}") from None
    if sizes != UNKNOWN_RANK and min(sizes, default=0) < -1:
        raise InputError(f"{list(sizes)} is no shape; -1 is an unknown size, [-2] an unknown rank")
    return sizes


def read_inputs(op: Operator, chip: Chip, given: Sequence[Any]) -> list[Input]:
    """Each input as a tensor, a tuple of them for a dynamic port, or None."""
    config = chip_config(op, chip)
    inputs: list[Any] = []
    for place, item in enumerate(given):
        dynamic = place < len(config.inputs) and config.inputs[place].kind == "dynamic"
        if dynamic and item is not None:
            members = item if isinstance(item, list | tuple) and not _is_pair(item) else [item]
            inputs.append(tuple(map(_described, members)))
        elif item is None or _is_numbers(item):
            inputs.append(None)
        elif isinstance(item, list | tuple) and not _is_pair(item):
            inputs.append(tuple(map(_described, item)))  # for dispatch to refuse
        else:
            inputs.append(_described(item))
    # Python's numbers have no dtype, so they take one that suits the signatures and the other
    # inputs.
    for place, item in enumerate(given):
        if item is not None and inputs[place] is None:
            array = _numbers(item)
            signatures = config.signatures if place < len(config.inputs) else ()
            dtype = _dtype_for(array, place, signatures, inputs[: len(config.inputs)])
            inputs[place] = Tensor(constant(array, dtype), dtype)
    return inputs


def members(item: Any) -> tuple[Any, ...]:
    """The tensors of one port."""
    return item if isinstance(item, tuple) else () if item is None else (item,)


def slots_of(inputs: Sequence[Input]) -> list[Given]:
    slots = [tuple(Slot(it.dtype, it.format) for it in members(item)) for item in inputs]
    return [
        listed if isinstance(item, tuple) else listed[0] if listed else None
        for item, listed in zip(inputs, slots, strict=True)
    ]


def _is_pair(item: Any) -> bool:
    """Whether it is (dtype, shape) or (dtype, shape, format), short for a TensorSpec."""
    return len(item) in (2, 3) and isinstance(item[0], str | DType | type | np.dtype)


def _described(item: Any) -> Described:
    if isinstance(item, list | tuple) and _is_pair(item):
        return TensorSpec(*item)
    return item if isinstance(item, TensorSpec) else as_tensor(item)


def _is_numbers(item: Any, depth: int = 0) -> bool:
    if isinstance(item, list | tuple | range):
        return depth < 32 and all(_is_numbers(member, depth + 1) for member in item)
    return type(item) in (bool, int, float, complex) or (depth > 0 and isinstance(item, np.number))


def _numbers(item: Any) -> Any:
    array = as_tensor(item).storage
    return array if array.size else array.astype(np.int64)


def _dtype_for(
    array: Any, place: int, signatures: Sequence[Signature], inputs: Sequence[Input]
) -> DType:
    others = [(at, it.dtype) for at, item in enumerate(inputs) for it in members(item)[:1]]
    offered = [
        signature[place].dtype
        for signature in signatures
        if all(signature[at].dtype is dtype for at, dtype in others)
    ]
    twins = [
        dtype
        for at, dtype in others
        if any(signature[at].dtype is signature[place].dtype for signature in signatures)
    ]
    # No signature takes the other inputs. Pick a dtype anyway: `reference` runs the call, and a
    # chip's refusal then names the tensors, not this number.
    if not offered:
        offered = [
            dtype
            for at, dtype in others
            if all(signature[at].dtype is signature[place].dtype for signature in signatures)
        ]
        offered += [signature[place].dtype for signature in signatures]
    own = DTYPES["float32" if array.dtype.kind == "f" else array.dtype.name]
    fitting = [dtype for dtype in offered if _holds(dtype, array)]
    if array.dtype.kind in "iu" and any(dtype.is_integer for dtype in fitting):
        twins = [dtype for dtype in twins if dtype.is_integer or array.ndim == 0]
    return min(
        fitting,
        key=lambda dtype: (
            dtype not in twins,
            dtype is not own,
            dtype.kind != own.kind,
            -dtype.bits,
        ),
        default=own,
    )


def _holds(dtype: DType, array: Any) -> bool:
    if dtype.is_integer and array.dtype.kind in "iub":
        low, high = integer_range(dtype)
        return bool(low <= int(array.min(initial=0)) and int(array.max(initial=0)) <= high)
    kinds = {"bool": "b", "float": "biuf", "complex": "biufc"}
    return array.dtype.kind in kinds.get(dtype.kind, "")
