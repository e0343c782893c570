"""The OpDef class, printed so that CANN's merge rules give back exactly the operator.

Rows are always spelled out with DataType and Format. A chip's override of a port repeats the whole
port, because CANN resets most of what an override leaves out.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.render import render
from opsmith.registry.common.errors import DefinitionError, Problem
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.model.definition import (
    DEFAULT_CONFIG,
    FLAG_KEYS,
    Attr,
    AttrType,
    ChipConfig,
    InitValue,
    Port,
    Settings,
    Signature,
)
from opsmith.registry.operator import Operator

_BODY = 8  # the column of the constructor's statements
_CHAINED = _BODY + 4
_SPELLED_OUT = 4  # a longer list of one format is written as a count

_FLAG_SETTERS = {key: f"{flag.title().replace('_', '')}Flag" for flag, key in FLAG_KEYS.items()}
_CPU_TEXT_KEYS = ("engine", "computeCost", "opKernelLib", "kernelSo", "functionName")
_CPU_FLAG_KEYS = ("flagPartial", "flagAsync", "userDefined")


class _Declared(NamedTuple):
    """A port with the lists that it is declared with."""

    side: str  # Input or Output
    port: Port
    dtypes: tuple[DType, ...]
    formats: tuple[str, ...]

    @property
    def unknown_shape_formats(self) -> tuple[str, ...]:
        given = self.port.unknown_shape_format
        return self.formats if given is None else given


def definition(op: Operator, callbacks: Sequence[str] = ()) -> spelling.Section:
    """The class and its OP_ADD. `callbacks` are further statements for the constructor."""
    ports = _operator_ports(op)
    paragraphs = [
        list(_comments(op)),
        [_port("this->", declared) for declared in ports],
        [_attr(attr) for attr in op.attrs],
        list(callbacks),
        *_chip_paragraphs(op, ports),
        list(_options(op)),
    ]
    code = render("definition.cpp.j2", name=op.name, paragraphs=[p for p in paragraphs if p])
    return spelling.Section(code, ('"register/op_def_registry.h"',))


def attr_type_name(attr_type: AttrType) -> str:
    """The name of the type in OpDef's setters and in REG_OP."""
    return {"str": "String", "dtype": "Int"}.get(attr_type, attr_type.title().replace("_", ""))


def default_literal(attr: Attr) -> str:
    if attr.default == ((),):  # {{}} can be read as a copy of an empty list
        return "{std::vector<int64_t>{}}"
    return "" if attr.default is None else spelling.literal(attr.default)


def _columns(
    inputs: tuple[Port, ...], outputs: tuple[Port, ...], signatures: Sequence[Signature]
) -> list[_Declared]:
    sides = [("Input", port) for port in inputs] + [("Output", port) for port in outputs]
    return [
        _Declared(
            side,
            port,
            tuple(r[i].dtype for r in signatures),
            tuple(r[i].format for r in signatures),
        )
        for i, (side, port) in enumerate(sides)
    ]


def _operator_ports(op: Operator) -> list[_Declared]:
    ports = _columns(op.inputs, op.outputs, op.signatures)
    cpu = op.aicpu or op.host_cpu
    if cpu is None or not any(cpu.dtypes + cpu.formats):
        return ports
    return [
        declared._replace(dtypes=dtypes, formats=formats)
        for declared, dtypes, formats in zip(ports, cpu.dtypes, cpu.formats, strict=True)
    ]


def _chain(head: str, calls: Iterable[str]) -> str:
    """A statement of chained calls: on one line if it is short, else one call a line."""
    steps = [f".{call}" for call in calls]
    flat = f"{head}{''.join(steps)};"
    if len(steps) <= 2 and "\n" not in flat and _BODY + len(flat) <= spelling.WIDTH:
        return flat
    if not head.endswith(")"):
        head += steps.pop(0)
    return f"\n{' ' * _CHAINED}".join([head, *steps]) + ";"


def _port(owner: str, declared: _Declared, inherited: _Declared | None = None) -> str:
    port = declared.port
    calls = [f"ParamType({port.kind.upper()})"]
    if declared.dtypes:
        calls.append(_list_call("DataType", map(spelling.ge_dtype, declared.dtypes)))
    if declared.formats:
        calls.append(_format_call("Format", declared.formats))
    if declared.unknown_shape_formats or (inherited and inherited.unknown_shape_formats):
        calls.append(_format_call("UnknownShapeFormat", declared.unknown_shape_formats))
    return _chain(f"{owner}{declared.side}({spelling.string(port.name)})", [*calls, *_traits(port)])


def _list_call(method: str, items: Iterable[str]) -> str:
    return spelling.wrapped(f".{method}({{", items, "})", _CHAINED).removeprefix(".")


def _format_call(method: str, formats: tuple[str, ...]) -> str:
    if len(formats) > _SPELLED_OUT and len(set(formats)) == 1:
        return (
            f"{method}(std::vector<ge::Format>({len(formats)}, {spelling.ge_format(formats[0])}))"
        )
    return _list_call(method, map(spelling.ge_format, formats))


def _traits(port: Port) -> Iterator[str]:
    if port.bin_query_dtype:
        yield _list_call("DataTypeForBinQuery", map(spelling.ge_dtype, port.bin_query_dtype))
    if port.bin_query_format:
        yield _format_call("FormatForBinQuery", port.bin_query_format)
    if port.value_depend:
        scope = ", DependScope::TILING" if port.depend_scope == "tiling" else ""
        yield f"ValueDepend({port.value_depend.upper()}{scope})"
    switches = {
        "AutoContiguous": port.auto_contiguous,
        "IgnoreContiguous": port.ignore_contiguous,
        "Scalar": port.scalar,
        "ScalarList": port.scalar_list,
        "OutputShapeDependOnCompute": port.output_shape_depend_on_compute,
    }
    yield from (f"{method}()" for method, is_set in switches.items() if is_set)
    if port.to is not None:  # CANN ignores it before Scalar()
        yield f"To({spelling.literal(port.to)})"
    if port.follow:
        kind = "" if port.follow.type == "all" else f", FollowType::{port.follow.type.upper()}"
        yield f"Follow({spelling.string(port.follow.port)}{kind})"
    if isinstance(port.init_value, int):
        yield f"InitValue({spelling.integer(port.init_value)})"
    elif port.init_value:
        values = map(_scalar_var, port.init_value)
        yield spelling.wrapped("InitValue(std::vector<ScalarVar>{", values, "})", _CHAINED)
    yield from _notes(port)


def _scalar_var(init: InitValue) -> str:
    if init.dtype.is_float:
        number = spelling.float32(init.value)
    elif abs(init.value) < 2**31:
        number = str(int(init.value))
    else:
        type = "int64_t" if init.value < 2**63 else "uint64_t"
        number = f"{type}({spelling.integer(int(init.value))})"
    return f"ScalarVar(ScalarType::{init.dtype.name.upper()}, {number})"


def _notes(item: Port | Attr) -> Iterator[str]:
    if item.version:
        yield f"Version({item.version})"
    if item.description:
        yield f"Comment({spelling.string(item.description)})"


def _attr(attr: Attr) -> str:
    calls = [
        f"AttrType({'REQUIRED' if attr.required else 'OPTIONAL'})",
        f"{attr_type_name(attr.type)}({default_literal(attr)})",
    ]
    return _chain(f"this->Attr({spelling.string(attr.name)})", [*calls, *_notes(attr)])


def _comments(op: Operator) -> Iterator[str]:
    brief = (("brief", op.description),) if op.description else ()
    for section, text in brief + op.comments:
        name = re.sub("[^A-Z]", "", section.upper())
        name = "THIRDPARTYFWKCOMPAT" if name.startswith("THIRDPARTY") else name
        yield spelling.wrapped(
            "this->Comment(", [f"CommentSection::{name}", spelling.string(text)], ");", 8
        )


def _chip_paragraphs(op: Operator, ports: list[_Declared]) -> Iterator[list[str]]:
    """One paragraph for each group of chips that share a configuration."""
    groups: dict[tuple[Settings, tuple[_Declared, ...]], list[str]] = {}
    for chip in op.chips:
        groups.setdefault((chip.config, _overrides(op, chip, ports)), []).append(chip.name)
    inherited = {(declared.side, declared.port.name): declared for declared in ports}
    scope = spelling.NameScope()
    for (config, overrides), chips in groups.items():
        if config == DEFAULT_CONFIG and not overrides:
            yield [f"this->AICore().AddConfig({spelling.string(chip)});" for chip in chips]
            continue
        variable = scope.declare(
            "config" if len(groups) == 1 else f"config{chips[0].removeprefix('ascend')}"
        )
        calls = [_setting(key, value) for key, value in config]
        yield [
            f"OpAICoreConfig {variable};",
            *(_port(f"{variable}.", d, inherited.get((d.side, d.port.name))) for d in overrides),
            *([_chain(variable, calls)] if calls else []),
            *(f"this->AICore().AddConfig({spelling.string(chip)}, {variable});" for chip in chips),
        ]


def _overrides(op: Operator, chip: ChipConfig, ports: list[_Declared]) -> tuple[_Declared, ...]:
    wanted = _columns(chip.inputs, chip.outputs, chip.signatures)
    by_name = {(declared.side, declared.port.name): declared.port for declared in wanted}
    for side, port, _, _ in ports:
        on_chip = by_name.get((side, port.name))
        if on_chip is None or (port.value_depend and not on_chip.value_depend):
            lost = f"'{port.name}'" if on_chip is None else f"value_depend of '{port.name}'"
            message = (
                f"{op.name}: CANN cannot take {lost} away on {chip.name}; "
                "declare it under the chips that have it instead"
            )
            raise DefinitionError(Problem(message, op.location))
    inherited = [declared for declared in ports if not _is_overwritten(declared, ports)]
    return tuple(declared for declared in wanted if declared not in inherited)


def _is_overwritten(declared: _Declared, ports: list[_Declared]) -> bool:
    """Whether Follow replaces a port's lists with others. Inside a chip's config it never does."""
    inputs = {it.port.name: it for it in ports if it.side == "Input"}
    followed = declared
    for _ in ports:  # one step for each port covers any chain of Follow, and ends a cycle
        follow = followed.port.follow
        if follow is None or follow.port not in inputs:
            break
        followed = inputs[follow.port]
        if follow.type in ("all", "dtype") and followed.dtypes != declared.dtypes:
            return True
        if follow.type in ("all", "format") and followed.formats != declared.formats:
            return True
    return False


def _setting(key: str, value: str) -> str:
    if key in _FLAG_SETTERS and value in ("true", "false"):
        return f"{_FLAG_SETTERS[key]}({value})"
    return f"ExtendCfgInfo({spelling.string(key)}, {spelling.string(value)})"


def _cpu_setting(key: str, value: str) -> str:
    name = key.removeprefix("opInfo.") if key.startswith("opInfo.") else ""
    setter = name[:1].upper() + name[1:]
    if name in _CPU_TEXT_KEYS:
        return f"{setter}({spelling.string(value)})"
    if name in _CPU_FLAG_KEYS and value in ("True", "False"):
        return f"{setter}({value.lower()})"
    return f"ExtendCfgInfo({spelling.string(key)}, {spelling.string(value)})"


def _options(op: Operator) -> Iterator[str]:
    for method, entry in (("AICPU", op.aicpu), ("HostCPU", op.host_cpu)):
        if entry is not None:
            yield _chain(f"this->{method}()", (_cpu_setting(*item) for item in entry.config))
    if op.launch_with_empty_outputs:
        yield "this->AICore().LaunchWithZeroEleOutputTensors(true);"
    if op.format_match_mode == "strict":
        yield "this->FormatMatchMode(FormatCheckOption::STRICT);"
    if op.enable_fallback:
        yield "this->EnableFallBack();"
    for group in op.hccl_groups:
        yield f"this->MC2().HcclGroup({spelling.string(group)});"
    for chip, server in op.hccl_servers:
        where = f", {spelling.string(chip)}" if chip else ""
        yield f"this->MC2().HcclServerType(HcclServerType::{server.upper()}{where});"
