"""The kernel's entry points and the tiling function, which choose between lowered code and stub."""

import dataclasses
import re
import textwrap
from typing import NamedTuple

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.render import render
from opsmith.codegen.kernel import stub
from opsmith.codegen.kernel.result import Lowered
from opsmith.codegen.output.files import File, cpp_file
from opsmith.codegen.target import Target
from opsmith.registry.common.errors import DefinitionError, Problem
from opsmith.registry.model.definition import ChipConfig, snake_case
from opsmith.registry.operator import Operator

FILE_KEY = "opFile.value"
ENTRY_KEY = "opInterface.value"


class _Entry(NamedTuple):
    name: str
    parameters: list[str]
    absent: list[str]


def with_legal_entry(op: Operator) -> Operator:
    """The operator with an entry name of its own where CANN's would be a keyword, as for `Not`."""
    name = snake_case(op.name)
    if name not in spelling.RESERVED:
        return op
    chips = (
        chip
        if ENTRY_KEY in dict(chip.config)
        else dataclasses.replace(chip, config=(*chip.config, (ENTRY_KEY, f"{name}_kernel")))
        for chip in op.chips
    )
    return dataclasses.replace(op, chips=tuple(chips))


def kernel_files(target: Target, lowered: Lowered, notes: list[str]) -> list[File]:
    files = stub.kernel_files(target) if needs_stub(lowered) else []
    if kernel := lowered.kernel:
        includes = spelling.Section("", ('"kernel_operator.h"', f'"{target.tiling_header}"'))
        files.append(cpp_file(f"op_kernel/{target.tiling_header}", kernel.tiling_data))
        files.append(cpp_file(f"op_kernel/{target.stem}_tiles.h", includes, kernel.support))
        tiles = spelling.Section("", (f'"{target.stem}_tiles.h"',))
        files.append(cpp_file(f"op_kernel/{target.stem}.h", tiles, kernel.kernel))
    by_file: dict[str, dict[str, list[ChipConfig]]] = {}
    for chip in target.op.chips:
        file, entry = _setting(target, chip, FILE_KEY), _setting(target, chip, ENTRY_KEY)
        by_file.setdefault(file, {}).setdefault(entry, []).append(chip)
    for file, chips_by_entry in by_file.items():
        entries = [_entry(target, name, chips) for name, chips in chips_by_entry.items()]
        notes += [
            f"{target.op.name}: {chip.name} lacks some ports of the entry in {file}.cpp; "
            f"give it a file of its own with {FILE_KEY}"
            for entry, chips in zip(entries, chips_by_entry.values(), strict=True)
            for chip in chips
            if len(chip.inputs + chip.outputs) + len(entry.absent) < len(target.parameters)
        ]
        files.append(cpp_file(f"op_kernel/{file}.cpp", _entry_points(target, lowered, entries)))
    return files


def needs_stub(lowered: Lowered) -> bool:
    return lowered.kernel is None or bool(lowered.stubbed)


def _setting(target: Target, chip: ChipConfig, key: str) -> str:
    value = dict(chip.config).get(key, target.stem)
    if not re.fullmatch(r"[A-Za-z_]\w{0,127}", value, re.ASCII):
        message = (
            f"{target.op.name}: {key} on {chip.name} is {value[:80]!r}, not a kernel name; "
            "use letters, digits and '_'"
        )
        raise DefinitionError(Problem(message, target.op.location))
    return value


def _entry(target: Target, name: str, chips: list[ChipConfig]) -> _Entry:
    ports = [p for p in target.parameters if any(target.column(c, p) is not None for c in chips)]
    return _Entry(
        name,
        [f"GM_ADDR {name}" for name in (*(p.name for p in ports), "workspace", "tiling")],
        [parameter.name for parameter in target.parameters if parameter not in ports],
    )


def _entry_points(target: Target, lowered: Lowered, entries: list[_Entry]) -> spelling.Section:
    kernel, user_header = lowered.kernel, stub.header(target, "kernel")
    code = render(
        "entry.cpp.j2",
        name=target.op.name,
        entries=entries,
        kernel=kernel,
        launch=_indented(kernel.launch) if kernel else "",
        stub_macro=kernel.stub_macro if kernel and lowered.stubbed else "",
        user_header=user_header,
        arguments=[*(p.name for p in target.parameters), "workspace", "tilingData"],
    )
    header = f"{target.stem}.h" if kernel else user_header
    return spelling.Section(code, ('"kernel_operator.h"', f'"{header}"'))


def _indented(statements: str) -> str:
    return textwrap.indent(statements, spelling.INDENT, lambda line: not line.startswith("#"))


def tiling(target: Target, lowered: Lowered) -> tuple[str, list[spelling.Section]]:
    """The name of the tiling function, and the code for `namespace optiling`."""
    sections = []
    if lowered.kernel:
        code, includes = lowered.kernel.tiling.code, lowered.kernel.tiling.includes
        sections.append(
            spelling.Section(code, (*includes, f'"../op_kernel/{target.tiling_header}"'))
        )
    if not needs_stub(lowered):
        return "TileGenerated", sections
    lines = ["if (HasGeneratedKernel(context)) {", "    return TileGenerated(context);", "}"]
    name = f"Tiling{target.op.name}"
    return name, [*sections, stub.caller(target, name, "Tiling", lines if lowered.kernel else [])]


def tiling_registration(target: Target, function: str) -> spelling.Section:
    ports = (*target.op.inputs, *(it for chip in target.op.chips for it in chip.inputs))
    read = {port.name for port in ports if port.value_depend}
    code = render(
        "tiling_registration.cpp.j2",
        name=target.op.name,
        function=function,
        value_inputs=tuple(p.index for p in target.inputs if p.port.name in read),
    )
    return spelling.Section(code, ('"register/op_impl_registry.h"',))
