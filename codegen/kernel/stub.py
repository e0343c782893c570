"""The files that the user fills in. Generated code calls them, so a stale one does not compile."""

from collections.abc import Sequence
from typing import NamedTuple

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.render import render, source
from opsmith.codegen.host.context import (
    attr_type,
    function,
    get_input,
    host_file,
    in_namespace,
    read_attrs,
)
from opsmith.codegen.kernel.emit import support
from opsmith.codegen.output.files import File, cpp_file
from opsmith.codegen.target import Attribute, Parameter, Target

# The attribute types that fit in a tiling struct, as its fields.
_FIELD_TYPES = {"bool": "bool", "int": "int64_t", "float": "float", "dtype": "int64_t"}


class _Tensor(NamedTuple):
    parameter: Parameter
    element: str  # "" for a list of tensors
    guard: str  # a macro that is defined only when the port is present


def header(target: Target, part: str) -> str:
    """The name of the user's `kernel`, `tiling`, `tiling_data` or `infershape` file."""
    return f"{target.stem}_user_{part}.h"


def caller(target: Target, name: str, job: str, first: Sequence[str] = ()) -> spelling.Section:
    """A callback that hands the attributes to the user's `Tiling` or `InferShape` function."""
    arguments = ["context", *(attribute.name for attribute in target.attrs)]
    call = spelling.wrapped(f"{target.op.name}User{job}(", arguments, ")", 4)
    section = function(name, f"{job}Context", [*first, *read_attrs(target.attrs)], call)
    return spelling.Section(section.code, (*section.includes, f'"{header(target, job.lower())}"'))


def kernel_files(target: Target) -> list[File]:
    scope = target.scope()
    values = {
        "name": target.op.name,
        "count": scope.declare("totalCount"),
        "per_core": scope.declare("countPerCore"),
        "fields": [
            (_FIELD_TYPES[a.attr.type], a.name) for a in target.attrs if a.attr.type in _FIELD_TYPES
        ],
        "shapes": [
            (scope.declare(f"{it.name}Shape"), _shape_call(target, it))
            for it in target.parameters
            if it.port.kind in ("required", "optional")
        ],
    }
    chips = sorted({it.npu_arch: it for it in target.profiles.values()}.items())
    data, kernel = header(target, "tiling_data"), header(target, "kernel")
    kernel_code = render(
        "user_kernel.h.j2",
        **values,
        copies=support.copies([chip for _, chip in chips]),
        tiles=source("user_tiles.h").strip(),
        tensors=[_tensor(target, parameter) for parameter in target.parameters],
        parameters=[
            *(f"GM_ADDR {parameter.name}" for parameter in target.parameters),
            "GM_ADDR workspace",
            f"const {target.op.name}UserTilingData& tiling",
        ],
        unwritten=spelling.string(f"{target.op.name} has no kernel yet: write it in {kernel}\n"),
    )
    tiling_code = render(
        "user_tiling.h.j2",
        **values,
        parameters=_parameters("gert::TilingContext", target.attrs),
        unused=[it.name for it in target.attrs if it.attr.type not in _FIELD_TYPES],
        has_output=bool(target.outputs),
        local={name: scope.declare(name) for name in ("output", "platform", "cores", "share")},
    )
    tiling_includes = (
        '"register/op_impl_registry.h"',
        '"tiling/platform/platform_ascendc.h"',
        f'"../op_kernel/{data}"',
    )
    return [
        cpp_file(
            f"op_kernel/{data}",
            spelling.Section(render("user_tiling_data.h.j2", **values), ("<cstdint>",)),
            is_stub=True,
        ),
        cpp_file(
            f"op_kernel/{kernel}",
            spelling.Section(kernel_code, ('"kernel_operator.h"', f'"{data}"')),
            is_stub=True,
        ),
        host_file(
            f"op_host/{header(target, 'tiling')}",
            in_namespace("optiling", spelling.Section(tiling_code, tiling_includes)),
            is_stub=True,
        ),
    ]


def shape_file(target: Target) -> File:
    name = header(target, "infershape")
    code = render(
        "user_infershape.h.j2",
        name=target.op.name,
        parameters=_parameters("gert::InferShapeContext", target.attrs),
        unused=["context", *(attribute.name for attribute in target.attrs)],
        unwritten=spelling.string(
            f"[ERROR] {target.op.name} has no shapes yet: write them in {name}\n"
        ),
    )
    section = spelling.Section(code, ('"register/op_impl_registry.h"',))
    return host_file(f"op_host/{name}", in_namespace("ops", section), is_stub=True)


def _shape_call(target: Target, parameter: Parameter) -> str:
    if not parameter.is_output:
        return get_input(parameter, "Shape")
    if all(it.port.kind != "dynamic" for it in target.outputs[: parameter.index]):
        return f"context->GetOutputShape({parameter.index})"
    start = f"context->GetIrOutputInstanceInfo({parameter.index})->GetInstanceStart()"
    return f"context->GetOutputShape({start})"


def _parameters(context: str, attributes: tuple[Attribute, ...]) -> list[str]:
    declared = [f"{context}* context"]
    for attribute in attributes:
        kind = attr_type(attribute)
        passed = f"const {kind}&" if kind.startswith("std::") else kind
        declared.append(f"{passed} {attribute.name}")
    return declared


def _lacks_complex(target: Target, parameter: Parameter) -> bool:
    for chip in target.op.chips:
        profile, column = target.profiles.get(chip.name), target.column(chip, parameter)
        if profile and column is not None:
            dtypes = (row[column].dtype for row in chip.signatures)
            if any(
                it.kind == "complex" and not support.declares_complex(profile, it) for it in dtypes
            ):
                return True
    return False


def _tensor(target: Target, parameter: Parameter) -> _Tensor:
    if parameter.port.kind == "dynamic":
        return _Tensor(parameter, "", "")
    dtypes = target.dtypes(parameter)
    is_typed = all(it.ascend_c for it in dtypes) and not _lacks_complex(target, parameter)
    if parameter.macro is None or not dtypes or not is_typed:
        return _Tensor(parameter, "uint8_t", "")
    macro = f"DTYPE_{parameter.macro}"
    everywhere = all(target.column(chip, parameter) is not None for chip in target.op.chips)
    is_certain = parameter.port.kind == "required" and everywhere
    return _Tensor(parameter, macro, "" if is_certain else macro)
