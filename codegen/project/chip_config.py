"""Each chip's files: the binaries to precompile, how they are looked up, and the ops-info."""

import hashlib
import json
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

from opsmith.codegen.cpp import spelling
from opsmith.codegen.kernel.entry import ENTRY_KEY, FILE_KEY
from opsmith.codegen.output.files import BANNER, File, text_file
from opsmith.codegen.target import Layout, Target
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.formats import ND
from opsmith.registry.model.definition import (
    AttrValue,
    ChipConfig,
    InitValue,
    Port,
    Signature,
    Slot,
)


def chip_files(target: Target, chip: ChipConfig) -> list[File]:
    config = f"op_host/config/{chip.name}/{target.stem}"
    info = ops_info_path(target, target.layout, chip.name)
    settings = (
        f"{spelling.one_line(key)}={_ini_text(value)}" for key, value in _ops_info(target, chip)
    )
    return [
        File(f"{config}_binary.json", _binary_list(target, chip)),
        text_file(f"{config}_simplified_key.ini", f"[{target.op.name}]\ndefault=0"),
        text_file(info, "\n".join([f"[{target.op.name}]", *settings])),
    ]


def ops_info_path(target: Target, layout: Layout, chip: str) -> str:
    folder = f"op_info/{target.stem}" if layout == "standalone" else "op_info"
    return f"{folder}/aic-{chip}-ops-info.ini"


def _param_type(port: Port) -> str:
    return "optional" if port.kind == "virtual" else port.kind


def _binary_list(target: Target, chip: ChipConfig) -> str:
    """JSON with one line for each tensor. A null attribute makes a binary serve every value."""
    kinds = {"dtype": "int", "str": "string"}
    attrs = [
        json.dumps({"name": attr.name, "dtype": kinds.get(attr.type, attr.type), "value": None})
        for attr in target.op.attrs
    ]
    entries = []
    for signature in dict.fromkeys(chip.signatures):
        digest = hashlib.sha256(" ".join(map(str, signature)).encode()).hexdigest()[:32]
        lists = {
            "inputs": _tensors(chip.inputs, signature),
            "outputs": _tensors(chip.outputs, signature[len(chip.inputs) :]),
            "attrs": attrs,
        }
        members = [f'"bin_filename": "{target.op.name}_{digest}"']
        members += [f'"{key}": {_block("[]", items, 6)}' for key, items in lists.items()]
        entries.append(_block("{}", members, 4))
    return (
        f'{{"about": "{BANNER}",\n'
        f'  "op_type": "{target.op.name}",\n'
        f'  "op_list": {_block("[]", entries, 2)}\n}}\n'
    )


def _block(brackets: str, items: list[str], indent: int) -> str:
    if not items:
        return brackets
    lines = ",\n".join(" " * (indent + 2) + item for item in items)
    return f"{brackets[0]}\n{lines}\n{' ' * indent}{brackets[1]}"


def _tensors(ports: Sequence[Port], slots: Signature) -> list[str]:
    pairs = enumerate(zip(ports, slots, strict=False))
    return [_tensor(port.name, _param_type(port), index, slot) for index, (port, slot) in pairs]


@lru_cache(maxsize=1024)
def _tensor(name: str, param_type: str, index: int, slot: Slot) -> str:
    return json.dumps(
        {
            "name": name,
            "index": index,
            "dtype": spelling.dtype_name(slot.dtype),
            "format": slot.format,
            "paramType": param_type,
            "shape": [-2],
        }
        | ({"format_match_mode": "FormatAgnostic"} if slot.format == ND else {})
    )


def _ops_info(target: Target, chip: ChipConfig) -> Iterator[tuple[str, str]]:
    op = target.op
    sides = [(f"input{i}", port) for i, port in enumerate(chip.inputs)]
    sides += [(f"output{i}", port) for i, port in enumerate(chip.outputs)]
    for column, (prefix, port) in enumerate(sides):
        for key, value in _port_info(
            port, [signature[column] for signature in chip.signatures]
        ).items():
            if value:
                yield f"{prefix}.{key}", value
    if op.attrs:
        yield "attr.list", ",".join(attr.name for attr in op.attrs)
    for attr in op.attrs:
        first, *rest = ("int" if attr.type == "dtype" else attr.type).split("_")
        yield f"attr_{attr.name}.type", first + "".join(word.title() for word in rest)
        yield f"attr_{attr.name}.value", "all"
        yield f"attr_{attr.name}.paramType", "required" if attr.required else "optional"
        if attr.default is not None:
            yield f"attr_{attr.name}.defaultValue", _default(attr.default)
    yield from chip.config
    implied = {"aclnnSupport.value": "support_aclnn"} if op.enable_fallback else {}
    implied["prebuildPattern.value"] = "Opaque"
    if "jitCompile.flag" not in dict(chip.config):  # op_build takes that key for a core type too
        implied["coreType.value"] = "AiCore"
    implied |= {FILE_KEY: target.stem, ENTRY_KEY: target.stem}
    yield from (item for item in implied.items() if item[0] not in dict(chip.config))
    if op.hccl_groups:
        yield "mc2.ctx", ",".join(f"mc2_context_{i}" for i in range(len(op.hccl_groups)))


def _port_info(port: Port, slots: list[Slot]) -> dict[str, str]:
    formats = [slot.format for slot in slots]
    unknown_shape = formats if port.unknown_shape_format is None else port.unknown_shape_format
    return {
        "name": port.name,
        "dtype": ",".join(spelling.dtype_name(slot.dtype) for slot in slots),
        "for_bin_dtype": ",".join(map(spelling.dtype_name, port.bin_query_dtype)),
        "format": ",".join(formats),
        "for_bin_format": ",".join(port.bin_query_format),
        "unknownshape_format": ",".join(unknown_shape),
        "shape": "all",
        "paramType": _param_type(port),
        "virtual": "true" if port.kind == "virtual" else "",
        "valueDepend": port.value_depend or "",
        "initValue": _init_value(port, slots),
        "outputShapeDependOnCompute": "true" if port.output_shape_depend_on_compute else "",
    }


def _init_value(port: Port, slots: list[Slot]) -> str:
    def typed(init: InitValue) -> dict[str, object]:
        return {"type": init.dtype.name, "value": init.value}

    if not isinstance(port.init_value, tuple):
        return "" if port.init_value is None else str(port.init_value)
    if len(port.init_value) == 1:
        return json.dumps({"is_list": False} | typed(port.init_value[0]))
    pairs = zip(slots, port.init_value, strict=False)
    return json.dumps(
        {"is_list": True} | {spelling.dtype_name(s.dtype): typed(init) for s, init in pairs}
    )


def _default(value: AttrValue) -> str:
    match value:
        case tuple():
            return f"[{','.join(map(_default, value))}]"
        case DType():
            return str(value.code)
        case bool():
            return str(value).lower()
        case float() if math.isfinite(value):
            return repr(value).removesuffix(".0")
    return str(value)


def _ini_text(value: str) -> str:
    """The format has no quoting, so what would end the line is shown as an escape."""
    if value.isprintable():
        return value
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in value)
