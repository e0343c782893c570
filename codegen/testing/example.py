"""A program that calls the operator through aclnn."""

import math
from collections.abc import Iterator
from typing import Any

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.render import render
from opsmith.codegen.target import Target
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.dispatch.samples import Sample
from opsmith.registry.model.definition import Attr, AttrValue, Port, Slot

# Of each kind of host array: its name in aclnn, and its elements' type.
_ARRAYS = {"int": ("Int", "int64_t"), "float": ("Float", "float"), "bool": ("Bool", "bool")}
_NUMBERS = {"int": "int64_t", "float": "double", "bool": "bool"}


def example(target: Target, sample: Sample) -> spelling.Section:
    """Arguments are inputs, attributes, then outputs. An in-place pair is one argument."""
    chip = sample.chip
    scope = spelling.NameScope(["device", "stream", "executor", "workspace", "workspaceSize"])
    ports = list(zip(chip.inputs + chip.outputs, sample.signature, sample.shapes, strict=True))
    # op_build declares the call from the operator's own ports, whatever a chip's entry says.
    own = {port.name: port for port in target.op.inputs or chip.inputs}
    inputs = [
        (port.name, "Input", _port(sample, own[port.name], slot, shape))
        for port, slot, shape in ports[: len(chip.inputs)]
        if port.name in own
    ]
    attrs = [(a.name, "Attr", _attr(a, sample.attrs[a.name])) for a in target.op.attrs]
    in_place = {port.name for port in chip.inputs}
    outputs = [
        (port.name, "Output", _tensors(port, slot, shape))
        for port, slot, shape in ports[len(chip.inputs) :]
        if port.name not in in_place
    ]
    arguments = [
        (scope.declare(name, suffix), type, value)
        for name, suffix, (type, value) in inputs + attrs + outputs
    ]
    # Only the newest version of the call, which has a header of its own, takes every argument.
    version = max([0, *(it.version for it in own.values()), *(a.version for a in target.op.attrs)])
    header = f"aclnn_{target.stem}_v{version}.h" if version else f"aclnn_{target.stem}.h"
    code = render(
        "aclnn_example.cpp.j2",
        name=target.op.name,
        call=f"aclnn{target.op.name}V{version}" if version else f"aclnn{target.op.name}",
        is_checked=sample.is_checked,
        arguments=arguments,
        names=[name for name, _, _ in arguments],
        cleanup=list(_cleanup(arguments)),
    )
    includes = ("<cstdio>", "<cstdlib>", "<vector>", '"acl/acl.h"', f'"{header}"')
    return spelling.Section(code, (*includes, "<limits>") if "numeric_limits" in code else includes)


def _port(sample: Sample, port: Port, slot: Slot, shape: Any) -> tuple[str, str]:
    if port.value_depend and shape is not None:
        kind = "int" if slot.dtype.is_integer else "bool" if slot.dtype.kind == "bool" else "float"
        return _array(kind, sample.values[port.name])
    if port.scalar or port.scalar_list:
        scalar = f"aclCreateScalar(std::vector<int64_t>(2).data(), {_acl_dtype(slot.dtype)})"
        if port.scalar:
            return "aclScalar*", scalar
        return (
            "aclScalarList*",
            f"aclCreateScalarList(std::vector<aclScalar*>{{{scalar}}}.data(), 1)",
        )
    return _tensors(port, slot, shape)


def _tensors(port: Port, slot: Slot, shape: Any) -> tuple[str, str]:
    def zeros(dims: tuple[int, ...]) -> str:
        size = max(-(-math.prod(dims) * slot.dtype.bits // 8), 1)
        kind = f"{_acl_dtype(slot.dtype)}, {_acl_format(slot.format)}"
        return f"device.Zeros({spelling.literal(dims)}, {kind}, {size})"

    if port.kind != "dynamic":
        return "aclTensor*", "nullptr" if shape is None else zeros(shape)
    members = ",".join(f"\n        {zeros(dims)}" for dims in shape or ())
    return (
        "aclTensorList*",
        f"aclCreateTensorList(std::vector<aclTensor*>{{{members}}}.data(), {len(shape or ())})",
    )


def _acl_dtype(dtype: DType) -> str:
    """acl numbers dtypes as ge does, but has no name for those that it cannot compute with."""
    if dtype.kind == "opaque" or dtype.bits == 2:
        return f"static_cast<aclDataType>({dtype.code})"
    return spelling.ge_dtype(dtype).replace("ge::DT_", "ACL_")


def _acl_format(name: str) -> str:
    return "ACL_FORMAT_ND" if name in ("CHWN", "DHWCN", "DHWNC", "CN") else f"ACL_FORMAT_{name}"


def _array(kind: str, values: tuple[AttrValue, ...]) -> tuple[str, str]:
    name, element = _ARRAYS[kind]
    listed = spelling.literal(tuple(map(bool, values)) if kind == "bool" else values)
    data = f"std::initializer_list<{element}>({listed}).begin()" if values else "nullptr"
    return f"acl{name}Array*", f"aclCreate{name}Array({data}, {len(values)})"


def _attr(attr: Attr, value: AttrValue) -> tuple[str, str]:
    if isinstance(value, tuple):
        return _array(attr.type.removeprefix("list_"), value)
    if isinstance(value, DType):
        return "const int64_t", _acl_dtype(value)
    if attr.type == "str":
        return "char*", f"const_cast<char*>({spelling.literal(value)})"
    return f"const {_NUMBERS[attr.type]}", spelling.literal(value)


def _cleanup(arguments: list[tuple[str, str, str]]) -> Iterator[str]:
    for name, type, value in arguments:
        if type.startswith("acl") and value != "nullptr":
            yield f"aclDestroy{type.removeprefix('acl').removesuffix('*')}({name});"
