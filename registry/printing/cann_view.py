"""An operator as CANN's own OpDef library reports it, in plain data."""

from collections.abc import Sequence
from typing import Any

from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.model.definition import Attr, ChipConfig, CpuEntry, Definition, Port

_PORT_FLAGS = (
    "auto_contiguous",
    "ignore_contiguous",
    "scalar",
    "scalar_list",
    "version",
    "output_shape_depend_on_compute",
)


def cann_view(op: Definition) -> dict[str, Any]:
    view: dict[str, Any] = {
        "op": op.name,
        "source": op.location.file if op.location else "",
        "inputs": _ports(op.inputs),
        "outputs": _ports(op.outputs),
        "attrs": [_attr(attr) for attr in op.attrs],
        "chips": {chip.name: _chip(op, chip) for chip in op.chips},
    }
    for key, entry in (("aicpu", op.aicpu), ("host_cpu", op.host_cpu)):
        if entry:
            view[key] = dict(entry.config)
            view["declared"] = _declared(op, entry)
    extras = {
        "hooks": list(op.hooks),
        "format_match_mode": op.format_match_mode != "default" and op.format_match_mode,
        "enable_fallback": op.enable_fallback,
        "launch_with_empty_outputs": op.launch_with_empty_outputs,
        "hccl_groups": list(op.hccl_groups),
        "hccl_servers": dict(op.hccl_servers),
        "description": op.description,
        "comments": dict(op.comments),
        "compute": op.compute and op.compute.text,
        "onnx": [{"op": it.op, "domain": it.domain, "opsets": list(it.opsets)} for it in op.onnx],
        "tensorflow": [it.op for it in op.tensorflow],
    }
    return view | {key: value for key, value in extras.items() if value}


def _ports(ports: Sequence[Port]) -> list[dict[str, Any]]:
    return [_port(port) for port in ports]


def _port(port: Port) -> dict[str, Any]:
    view: dict[str, Any] = {"name": port.name, "param_type": port.kind}
    if port.value_depend:
        view |= {"value_depend": port.value_depend, "depend_scope": port.depend_scope}
    view |= {flag: getattr(port, flag) for flag in _PORT_FLAGS if getattr(port, flag)}
    if port.to:
        view["to"] = str(port.to)
    if port.follow:
        view["follow"] = {"name": port.follow.port, "type": port.follow.type}
    if isinstance(port.init_value, tuple):
        view["init_value"] = [{"type": it.dtype.name, "value": it.value} for it in port.init_value]
    elif port.init_value is not None:
        view["init_value"] = port.init_value
    return view


def _attr(attr: Attr) -> dict[str, Any]:
    kind = "int" if attr.type == "dtype" else attr.type
    view: dict[str, Any] = {"name": attr.name, "type": kind, "required": attr.required}
    if not attr.required:
        view["default"] = _plain(attr.default)
    if attr.version:
        view["version"] = attr.version
    return view


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return value.code if isinstance(value, DType) else value


def _chip(op: Definition, chip: ChipConfig) -> dict[str, Any]:
    view: dict[str, Any] = {
        "config": dict(chip.config),
        "signatures": [[str(slot) for slot in signature] for signature in chip.signatures],
    }
    for side, own, shared in (
        ("inputs", chip.inputs, op.inputs),
        ("outputs", chip.outputs, op.outputs),
    ):
        if _ports(own) != _ports(shared):
            view[side] = _ports(own)
    ports = {f"input{index}": port for index, port in enumerate(chip.inputs)}
    ports |= {f"output{index}": port for index, port in enumerate(chip.outputs)}
    extras = {
        "unknown_shape_formats": {
            key: list(port.unknown_shape_format)
            for place, (key, port) in enumerate(ports.items())
            if port.unknown_shape_format
            and port.unknown_shape_format
            != tuple(signature[place].format for signature in chip.signatures)
        },
        "unknown_shape_unset": [key for key, it in ports.items() if it.unknown_shape_format == ()],
        "bin_query_dtypes": {
            key: [dtype.name for dtype in port.bin_query_dtype]
            for key, port in ports.items()
            if port.bin_query_dtype
        },
        "bin_query_formats": {
            key: list(port.bin_query_format) for key, port in ports.items() if port.bin_query_format
        },
        "inferred": chip.inferred,
    }
    return view | {key: value for key, value in extras.items() if value}


def _declared(op: Definition, entry: CpuEntry) -> dict[str, Any]:
    """The lists as written, with CANN's own spellings."""
    ports = []
    for port, dtypes, formats in zip(
        op.inputs + op.outputs, entry.dtypes, entry.formats, strict=True
    ):
        lists = {
            "DataType": [(it.ge or it.name).removeprefix("DT_").lower() for it in dtypes],
            "Format": list(formats),
        }
        ports.append({"name": port.name} | {key: it for key, it in lists.items() if it})
    return {"inputs": ports[: len(op.inputs)], "outputs": ports[len(op.inputs) :]}
