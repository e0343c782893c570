"""An operator's C++: the kernel and the host functions of a CANN project, with other ends."""

from collections.abc import Sequence
from typing import NamedTuple

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.render import render
from opsmith.codegen.host.context import attr_type, helper_section, in_namespace
from opsmith.codegen.host.shapes.infer import ShapeInference
from opsmith.codegen.kernel.result import GeneratedKernel
from opsmith.codegen.output.files import File, cpp_file, text_file
from opsmith.codegen.target import Attribute, Parameter, Target
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.formats import ND
from opsmith.registry.model.attr_values import NONE_VALUES
from opsmith.registry.model.definition import AttrValue, Signature
from opsmith.registry.printing.torch_schema import TorchSchema

# A kernel whose cores wait for each other needs them all started at once.
_QUALIFIERS = {
    "AIV_ONLY": "__global__ __vector__",
    "MIX_AIV_1_0": "__schedmode__(1) __global__ __mix__(0, 1)",
    "MIX_AIC_1_2": "__schedmode__(1) __global__ __mix__(1, 2)",
}
_START_PARAMETERS = (
    *("uint32_t kernel", "uint32_t blocks", "uint32_t bufferBytes"),
    *("void* const* arguments", "const void* tiling", "void* stream"),
)
_IN_CONTEXT_H = ("Fail", "OutputIndex", "SetRanksUnknown", "SetShapes", "ToVector", "ToVectors")
_KINDS = {"required": "Port::REQUIRED", "optional": "Port::OPTIONAL", "dynamic": "Port::LIST"}

_Kernels = dict[
    tuple[DType, ...], set[int]
]  # each one's dtypes, and the architectures that have it


class _Entry(NamedTuple):
    name: str
    label: str
    condition: str
    macros: list[tuple[str, str]]


def source_folder(target: Target) -> str:
    return f"csrc/ops/{target.stem}"


def source_files(
    target: Target, schema: TorchSchema, kernel: GeneratedKernel, shapes: ShapeInference
) -> list[File]:
    folder = source_folder(target)
    kernels: _Kernels = {}
    for arch, signature in _rows(target):
        kernels.setdefault(_dtypes(signature), set()).add(arch)
    includes = spelling.Section("", ('"kernel_operator.h"', '"tiling_data.h"'))
    remark = "// launch.asc includes this once for each kernel, in a namespace of its own."
    return [
        cpp_file(f"{folder}/tiling_data.h", kernel.tiling_data),
        cpp_file(f"{folder}/tiles.h", includes, kernel.support),
        text_file(f"{folder}/stages.h", f"{remark}\n{kernel.kernel.code}"),
        text_file(f"{folder}/launch.asc", _launchers(target, kernel, kernels)),
        _host_file(target, kernel, shapes, _description(target, schema, shapes, kernels)),
    ]


def _rows(target: Target) -> list[tuple[int, Signature]]:
    chips = ((target.profiles[chip.name].npu_arch, chip) for chip in target.op.chips)
    return list(dict.fromkeys((arch, row) for arch, chip in chips for row in chip.signatures))


def _dtypes(signature: Signature) -> tuple[DType, ...]:
    return tuple(slot.dtype for slot in signature)


def _launchers(target: Target, kernel: GeneratedKernel, kernels: _Kernels) -> str:
    addresses = [*(parameter.name for parameter in target.parameters), "workspace"]
    return render(
        "launch.asc.j2",
        name=target.op.name,
        namespace=kernel.namespace,
        qualifiers=_QUALIFIERS[kernel.task_type],
        dtypes=dict.fromkeys(dtype for dtypes in kernels for dtype in dtypes),
        kernels=[_entry(target, number, *it) for number, it in enumerate(kernels.items())],
        parameters=[
            *(f"GM_ADDR {it}" for it in addresses),
            f"{target.op.name}TilingData tilingData",
        ],
        addresses=addresses,
        tensors=target.scope().declare("tensors"),
        start_parameters=_START_PARAMETERS,
        arguments=[*(f"at({place})" for place in range(len(addresses))), "data"],
    )


def _entry(target: Target, number: int, dtypes: Sequence[DType], arches: set[int]) -> _Entry:
    """With the macros that CANN's build would define for this row."""
    ports = list(zip(target.parameters, dtypes, strict=True))
    macros = [
        (f"{prefix}_{parameter.macro}", value)
        for parameter, dtype in ports
        for prefix, value in (("DTYPE", dtype.ascend_c), ("ORIG_DTYPE", dtype.ge))
        if parameter.macro and value
    ]
    return _Entry(
        f"{target.stem}_kernel{number}",
        ", ".join(f"{parameter.name}: {dtype}" for parameter, dtype in ports),
        " || ".join(f"__NPU_ARCH__ == {arch}" for arch in sorted(arches)),
        macros,
    )


def _host_file(
    target: Target, kernel: GeneratedKernel, shapes: ShapeInference, description: str
) -> File:
    functions = in_namespace("optiling", kernel.tiling), in_namespace("ops", shapes.function)
    code = "\n\n".join([*(it.code for it in functions), description])
    standard = [name for it in functions for name in it.includes if name.startswith("<")]
    own = spelling.Section(code, (*standard, '"../../context.h"', '"tiling_data.h"'))
    return cpp_file(f"{source_folder(target)}/host.cpp", helper_section(code, _IN_CONTEXT_H), own)


def _description(
    target: Target, schema: TorchSchema, shapes: ShapeInference, kernels: _Kernels
) -> str:
    numbers = {dtypes: number for number, dtypes in enumerate(kernels)}
    tables = {
        "inputs": [_port(target, it, shapes) for it in target.inputs],
        "outputs": [_port(target, it, shapes) for it in target.outputs],
        "attributes": [_attribute(target, it) for it in target.attrs],
        "rows": [_row(arch, numbers[_dtypes(row)], row) for arch, row in _rows(target)],
    }
    return render(
        "description.cpp.j2",
        name=target.op.name,
        schema=schema,
        tables=tables.items(),
        start_parameters=_START_PARAMETERS,
    )


def _port(target: Target, parameter: Parameter, shapes: ShapeInference) -> str:
    port = parameter.port
    is_read = not parameter.is_output and (
        bool(port.value_depend) or parameter in shapes.values_read
    )
    same = (it.index for it in target.inputs if parameter.is_output and it.port.name == port.name)
    return _braced(
        spelling.string(port.name),
        _KINDS[port.kind],
        spelling.literal(is_read),
        str(next(same, -1)),
    )


def _attribute(target: Target, attribute: Attribute) -> str:
    attr = attribute.attr

    def value(given: AttrValue) -> str:
        type = "int64_t" if attr.type == "dtype" else attr_type(attribute)
        text = spelling.literal(given)
        return f"{type}{text}" if isinstance(given, tuple) else f"{type}{{{text}}}"

    def columns(names: Sequence[str], first: int) -> str:
        ports = enumerate(target.parameters)
        return spelling.literal(
            tuple(at for at, it in ports if it.port.name in names and at >= first)
        )

    # A required attribute's is never used, but says its type.
    otherwise = NONE_VALUES.get(attr.type, False) if attr.default is None else attr.default
    choices = [*attr.choices, *([otherwise] if attr.choices and attr.nullable else [])]
    return _braced(
        spelling.string(attr.name),
        value(otherwise),
        spelling.literal(attr.type == "dtype"),
        _braced(*map(value, choices)),
        columns(attr.of, len(target.inputs)),
        _braced(*(_braced(value(it), spelling.ge_dtype(dtype)) for it, dtype in attr.selects)),
        columns(attr.format_of, 0),
    )


def _row(arch: int, kernel: int, signature: Signature) -> str:
    has_formats = any(slot.format != ND for slot in signature)
    formats = [spelling.ge_format(slot.format) for slot in signature if has_formats]
    return _braced(str(arch), str(kernel), spelling.literal(_dtypes(signature)), _braced(*formats))


def _braced(*members: str) -> str:
    return f"{{{', '.join(members)}}}"
