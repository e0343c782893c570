"""What a TTK row means for one operator."""

import dataclasses
import math
import re
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from opsmith.registry.chips.model import Chip
from opsmith.registry.common.errors import InputError
from opsmith.registry.datatypes.dtypes import parse_dtype
from opsmith.registry.datatypes.formats import ND, UNBLOCKED, parse_format
from opsmith.registry.dispatch.resolve import chip_config
from opsmith.registry.model.attr_values import typed_value
from opsmith.registry.model.definition import Attr, ChipConfig, Port
from opsmith.registry.operator import Operator
from opsmith.simulator.testing.case import (
    Case,
    CaseTensor,
    CaseTolerance,
    InputSpec,
    Shape,
    folded_name,
    map_tensors,
)
from opsmith.simulator.testing.ttk_file import TtkRow

_DEFAULT_ATOL = 1e-8
_ENABLED = {"": True, "true": True, "1": True, "yes": True, "false": False, "0": False, "no": False}


def names_operator(row: TtkRow, op_name: str) -> bool:
    return folded_name(row.text("op_name")) == folded_name(op_name)


def ttk_case(row: TtkRow, op: Operator, chip: Chip, chip_name: str) -> Case:
    """The row's case. One that cannot be read says why in `error`."""
    name = row.text("testcase_name") or f"line_{row.source.rpartition(':')[2]}"
    case = Case(name, op, chip_name, source=row.source)
    try:
        if row.defect:
            raise InputError(row.defect)
        if reason := _reason_to_skip(row, chip):
            return dataclasses.replace(case, skip=reason)
        return _filled(case, row, chip)
    except InputError as error:
        return dataclasses.replace(case, error=f"{row.source}: {error}")


def _reason_to_skip(row: TtkRow, chip: Chip) -> str:
    enabled = _ENABLED.get(
        re.sub(r"([.,]0+)?(e\+00)?$", "", row.text("is_enabled").lower(), count=1)
    )
    if enabled is None:
        raise InputError(f"is_enabled is '{row.text('is_enabled')[:40]}'; write True or False")
    if not enabled:
        return "is_enabled is false"
    text = row.text("soc_series").lower()
    series = [word for it in text.split(",") if (word := it.strip("()[]'\" "))]
    included = [word for word in series if not word.startswith("-")]
    names = {chip.family, chip.soc.lower()}
    is_left_out = any(f"-{it}" in series for it in names) or (
        included and names.isdisjoint(included)
    )
    if is_left_out and not chip.is_reference:
        return f"soc_series leaves out {chip.family}"
    return ""


def _filled(case: Case, row: TtkRow, chip: Chip) -> Case:
    config = chip_config(case.op, chip)
    given: dict[str, Any] = {}
    for column in ("compile_attributes", "attributes"):
        if not isinstance(entries := row.value(column) or {}, dict):
            raise InputError(f"{column}: expected a dict, such as {{'axis': 0}}")
        given |= entries
    inputs, outputs = _inputs(row, config, given), _tensors(row, "output", config.outputs)
    if not any(slot.format not in UNBLOCKED for each in config.signatures for slot in each):
        # TTK runs a kernel that knows only ND on the stored shape, whatever its label.
        inputs, outputs = (map_tensors(_as_nd, specs) for specs in (inputs, outputs))
    firsts = [spec[0] if isinstance(spec, tuple) and spec else spec for spec in outputs]
    known = {port.name for port in config.inputs} | {attr.name for attr in case.op.attrs}
    return dataclasses.replace(
        case,
        inputs=tuple(inputs),
        attrs={
            attr.name: _attr(attr, given[attr.name])
            for attr in case.op.attrs
            if given.get(attr.name) is not None
        },
        out_dtypes=tuple(it.dtype if isinstance(it, CaseTensor) else None for it in firsts),
        outputs=tuple(outputs),
        tolerances=tuple(_tolerance(row, index) for index in range(len(outputs))),
        extra_attrs={key: value for key, value in given.items() if key not in known},
    )


def _inputs(row: TtkRow, config: ChipConfig, given: Mapping[str, Any]) -> list[InputSpec]:
    # The older columns leave out the inputs whose values are among the attributes.
    is_short = len(_shapes(row, "input_shapes")) < len(config.inputs)
    is_old = is_short and bool(row.text("const_input_indexes").strip("()[] "))
    listed = [port for port in config.inputs if not (is_old and port.name in given)]
    specs = dict(zip(listed, _tensors(row, "input", listed), strict=True))
    ranges = _by_port(_ranges(row), [*specs.values()])
    inputs = []
    for index, port in enumerate(config.inputs):
        if port in specs:
            spec, bounds = specs[port], _entry(ranges, listed.index(port))
        else:
            dtype = _entry(row.value("dyn_input_dtypes"), index) or "int32"
            spec, bounds = CaseTensor(parse_dtype(dtype), (1,)), None
        inputs.append(_with_data(spec, bounds, given.get(port.name)))
    return inputs


def _as_nd(spec: CaseTensor) -> CaseTensor:
    if spec.format in UNBLOCKED:
        return spec
    return dataclasses.replace(spec, format=ND, origin_shape=None, origin_format=ND)


def _attr(attr: Attr, value: Any) -> Any:
    if attr.type in ("int", "float", "bool") and isinstance(value, tuple) and len(value) == 1:
        value = value[0]
    if attr.type == "int" and isinstance(value, float) and value.is_integer():
        value = int(value)
    if attr.type == "float" and isinstance(value, bool):
        value = float(value)
    try:
        return typed_value(attr.type, value, from_text=True)
    except InputError as error:
        raise InputError(f"attributes: '{attr.name}': {error}") from None


def _entry(values: Any, index: int) -> Any:
    """A cell's entry for one tensor. One that stands alone applies to all."""
    if not isinstance(values, tuple):
        return values
    if len(values) == 1:
        return values[0]
    return values[index] if index < len(values) else None


def _is_flat(value: Any) -> bool:
    return isinstance(value, tuple) and not any(isinstance(it, tuple) for it in value)


def _shapes(row: TtkRow, column: str) -> tuple[Any, ...]:
    shapes = row.value(column)
    if not isinstance(shapes, tuple):  # blank, or ELEWISE
        return ()
    lacks_comma = _is_flat(shapes) and any(isinstance(it, int) for it in shapes)
    return (shapes,) if lacks_comma else shapes


def _ranges(row: TtkRow) -> Any:
    ranges = row.value("input_data_ranges")
    return (ranges,) if _is_flat(ranges) else ranges


def _by_port(ranges: Any, specs: Sequence[InputSpec]) -> Any:
    """Some rows give each member of a list its range without nesting them as the shapes are."""
    counts = [len(it) if isinstance(it, tuple) else 1 for it in specs]
    if not isinstance(ranges, tuple) or len(ranges) != sum(counts) or len(ranges) <= len(specs):
        return ranges
    return tuple(
        ranges[end - count : end] if isinstance(spec, tuple) else ranges[end - 1]
        for spec, count, end in zip(specs, counts, accumulate(counts), strict=True)
    )


def _tensors(row: TtkRow, side: str, ports: Sequence[Port]) -> list[InputSpec]:
    shapes, origins = _shapes(row, f"{side}_shapes"), _shapes(row, f"{side}_ori_shapes")
    words = [row.value(f"{side}_{it}") for it in ("dtypes", "formats", "ori_formats")]
    if len(ports) == 1 and ports[0].kind == "dynamic" and len(shapes) > 1:
        shapes, origins, words = (shapes,), (origins,), [(it,) for it in words]
    if any(shape is not None for shape in shapes[len(ports) :]):
        raise InputError(f"{side}_shapes: {len(shapes)} tensors, but the operator has {len(ports)}")
    specs: list[InputSpec] = []
    for index, port in enumerate(ports):
        shape, origin = (it[index] if index < len(it) else None for it in (shapes, origins))
        own = [_entry(it, index) for it in words]
        if side == "output" and not shapes and own[0]:
            shape = (-2,)
        if shape is None or (own[0] is None and side == "output"):
            specs.append(None)
        elif port.kind == "dynamic" or not _is_flat(shape):
            members = shape if isinstance(shape, tuple) and not _is_flat(shape) else (shape,)
            listed = tuple(
                _spec(
                    side,
                    member,
                    None if _is_flat(origin) else _entry(origin, i),
                    *(_entry(w, i) for w in own),
                )
                for i, member in enumerate(members)
            )
            specs.append(listed if port.kind == "dynamic" else listed[0])
        else:
            specs.append(_spec(side, shape, origin, *(_entry(it, 0) for it in own)))
    return specs


def _spec(side: str, shape: Any, origin: Any, dtype: Any, format: Any, plain: Any) -> CaseTensor:
    if dtype is None:
        raise InputError(f"{side}_dtypes: fewer dtypes than shapes; give one for each")
    format, plain = parse_format(format or ND), parse_format(plain or ND)
    spec = CaseTensor(parse_dtype(dtype), _shape(shape, side), format)
    if format in UNBLOCKED or origin is None or origin == shape:
        return spec
    plain = plain if plain in UNBLOCKED else ND
    return dataclasses.replace(spec, origin_shape=_shape(origin, side), origin_format=plain)


def _shape(shape: Any, side: str) -> Shape:
    lowest = 0 if side == "input" else -2
    if not (isinstance(shape, tuple) and all(type(it) is int and it >= lowest for it in shape)):
        raise InputError(f"{side}_shapes: {str(shape)[:60]} is not a shape, such as (2, 3)")
    return shape


def _with_data(spec: InputSpec, bounds: Any, values: Any) -> InputSpec:
    if isinstance(spec, tuple):
        each = (
            _with_data(member, bounds if _is_flat(bounds) else _entry(bounds, index), None)
            for index, member in enumerate(spec)
        )
        return tuple(it for it in each if isinstance(it, CaseTensor))
    if spec is None:
        return None
    if values is not None:
        return _holding(spec, values)
    while isinstance(bounds, tuple) and bounds and isinstance(bounds[0], tuple):
        bounds = bounds[0]
    numbers = [_number(it) for it in (bounds if isinstance(bounds, tuple) else (bounds,))] or [None]
    low, high, *extras = numbers * 2 if len(numbers) == 1 else numbers
    return dataclasses.replace(
        spec,
        low=min(spec.low, high or 0) if low is None else low,
        high=max(spec.high, low or 0) if high is None else high,
        extras=tuple(it for it in extras if it is not None),
    )


def _holding(spec: CaseTensor, values: Any) -> CaseTensor:
    try:
        flat = tuple(np.array(values, dtype=object).flat)
    except ValueError:
        flat = (values,)
    numbers = tuple(_number(it) or 0 for it in flat)
    if len(numbers) == 1 and math.prod(spec.shape) > 1:
        return dataclasses.replace(spec, low=numbers[0], high=numbers[0])
    shape = spec.shape if math.prod(spec.shape) == len(numbers) else (len(numbers),)
    return dataclasses.replace(spec, shape=shape, values=numbers)


def _number(value: Any) -> float | None:
    if value is None or isinstance(value, int | float):
        return value
    try:
        return float(value)
    except (TypeError, ValueError):
        raise InputError(f"{str(value)[:60]!r} is not a number") from None


def _tolerance(row: TtkRow, index: int) -> CaseTolerance | None:
    pairs = row.value("precision_tolerances")
    pair = pairs if _is_flat(pairs) else _entry(pairs, index)
    while isinstance(pair, tuple) and pair and isinstance(pair[0], tuple):
        pair = pair[0]
    if not isinstance(pair, tuple) or len(pair) < 2:
        return None
    atol = _number(_entry(_entry(row.value("absolute_precision"), index), 0))
    rtol, share = (_number(it) or 0 for it in pair[:2])
    return CaseTolerance(rtol, share, _DEFAULT_ATOL if atol is None else atol)
