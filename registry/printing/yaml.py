"""An operator as the shortest YAML that loads back to it, with its signatures in order."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import MISSING, fields
from itertools import count, groupby
from typing import Any

from opsmith.registry.chips.names import CANN_CHIPS
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.model.definition import (
    DEFAULT_CONFIG,
    FLAG_KEYS,
    Attr,
    ChipConfig,
    Definition,
    Follow,
    Port,
    Settings,
)
from opsmith.registry.model.mappings import ONNX_DOMAIN, OnnxMapping, TensorFlowMapping
from opsmith.registry.printing.dump_rows import Lists, SignatureWriter, Words, one_or_list, squeezed
from opsmith.registry.printing.yaml_layout import Alias, Anchored, Block, inline, layout

Data = dict[str, Any]

_WORTH_A_NAME = 36  # characters of a list or a chip that is written more than once


def to_yaml(op: Definition) -> str:
    return min(
        (layout(_with_sets(_document(op, *form), op)) for form in _signature_forms(op)), key=len
    )


def _signature_forms(op: Definition) -> Iterator[tuple[list[Lists], list[Lists]]]:
    """Each way to write the operator's own signatures: lists on its ports, or blocks."""
    ports, cpu = op.inputs + op.outputs, op.aicpu or op.host_cpu
    if op.signatures:
        writer = SignatureWriter(op.inputs, op.outputs, op.signatures)
        if not cpu:  # a CPU entry would take the lists as its own, and not as signatures
            yield writer.lists([None] * len(ports)), []
        for blocks in writer.blocks([None] * len(ports)):
            yield [{} for _ in ports], blocks
    elif cpu:
        pairs = zip(ports, cpu.dtypes, cpu.formats, strict=True)
        yield [_cpu_lists(*each) for each in pairs], []
    else:
        yield [{} for _ in ports], []


def _cpu_lists(port: Port, dtypes: Sequence[DType], formats: Sequence[str]) -> Lists:
    names = [dtype.name for dtype in dtypes]
    return _given({"dtype": one_or_list(names, port.name), "format": one_or_list(formats)})


def _document(op: Definition, lists: list[Lists], signatures: list[Lists]) -> Data:
    ports = op.inputs + op.outputs
    unset = 2 * sum(1 for port in ports if port.unknown_shape_format == ()) > len(ports)
    blank = Port("", unknown_shape_format=() if unset else None)
    entries = [_port(port, blank, own) for port, own in zip(ports, lists, strict=True)]
    default_formats = {
        (place >= len(op.inputs), port.name): own["format"]
        for place, (port, own) in enumerate(zip(ports, lists, strict=True))
        if isinstance(own.get("format"), str)
    }
    document = _given(
        {
            "op": op.name,
            "description": op.description,
            "origin": op.origin != "user" and op.origin,
            "inputs": _bare_names(entries[: len(op.inputs)]),
            "outputs": _bare_names(entries[len(op.inputs) :]),
            "attrs": Block({attr.name: _attr(attr) for attr in op.attrs}),
            "signatures": signatures,
            "unknown_shape_format": unset and "unset",
            "require": [snippet.text for snippet in op.require],
            "compute": op.compute and op.compute.text + ("\n" if "\n" in op.compute.text else ""),
            "chips": _chips({it.name: _chip(op, it, blank, default_formats) for it in op.chips}),
            "onnx": _single([_onnx(mapping) for mapping in op.onnx]),
            "tensorflow": _single([_tensorflow(mapping) for mapping in op.tensorflow]),
            "comments": Block(op.comments),
            "format_match_mode": op.format_match_mode != "default" and op.format_match_mode,
            "enable_fallback": op.enable_fallback,
            "launch_with_empty_outputs": op.launch_with_empty_outputs,
            "hccl_groups": list(op.hccl_groups),
            "hccl_servers": {chip or "all": server for chip, server in op.hccl_servers},
        }
    )
    cpus = {"aicpu": op.aicpu, "host_cpu": op.host_cpu}
    return document | {key: Block(entry.config) for key, entry in cpus.items() if entry}


def _given(data: Data) -> Data:
    return {key: value for key, value in data.items() if value}


def _single(items: list[Any]) -> Any:
    return items[0] if len(items) == 1 else items


def _bare_names(entries: list[Data]) -> list[Any]:
    return [entry if len(entry) > 1 else entry["name"] for entry in entries]


def _port(port: Port, base: Port, lists: Lists) -> Data:
    """The keys in which a port differs from the one that it starts as."""
    changes = {
        key: _port_value(key, getattr(port, key))
        for key in (each.name for each in fields(Port))
        if getattr(port, key) != getattr(base, key)
    }
    return {"name": port.name, **lists, **changes}


def _port_value(key: str, value: Any) -> Any:
    if key == "unknown_shape_format" and not value:
        return "same" if value is None else "unset"
    if isinstance(value, Follow):
        return value.port if value.type == "all" else value._asdict()
    if key == "init_value" and isinstance(value, tuple):
        return [{each.dtype.name: each.value} for each in value]
    return value


def _attr(attr: Attr) -> Data | str:
    entry = {
        each.name: getattr(attr, each.name)
        for each in fields(Attr)
        if each.default is not MISSING and getattr(attr, each.name) != each.default
    }
    entry.pop("required", None)  # a default already implies that it is optional
    if entry.pop("nullable", False):
        entry["default"] = None
    entry |= {key: _single(entry[key]) for key in ("of", "format_of") if key in entry}
    if attr.selects:
        entry["selects"] = dict(attr.selects)
    return {"type": attr.type, **entry} if entry else attr.type


def _onnx(mapping: OnnxMapping) -> Data:
    runs = [
        [opset for _, opset in run]
        for _, run in groupby(enumerate(mapping.opsets), lambda pair: pair[1] - pair[0])
    ]
    return _given(
        {
            "op": mapping.op,
            "opsets": _single([f"{run[0]}-{run[-1]}" if run[1:] else run[0] for run in runs]),
            "domain": mapping.domain != ONNX_DOMAIN and mapping.domain,
            "inputs": list(mapping.inputs),
            "attrs": dict(mapping.attrs),
            "defaults": dict(mapping.defaults),
        }
    )


def _tensorflow(mapping: TensorFlowMapping) -> Data | str:
    return {"op": mapping.op, "attrs": dict(mapping.attrs)} if mapping.attrs else mapping.op


def _chips(entries: dict[str, Data]) -> Data | list[str]:
    if not any(entries.values()):
        return list(entries)
    texts = {name: inline(entry) for name, entry in entries.items()}
    uses, first = Counter(texts.values()), dict[str, str]()
    chips = Block(entries)
    for name, text in texts.items():
        if uses[text] > 1 and len(text) > _WORTH_A_NAME:
            is_first = first.setdefault(text, name) == name
            chips[name] = Anchored(name, entries[name]) if is_first else Alias(first[text])
    return chips


def _chip(
    op: Definition, chip: ChipConfig, blank: Port, default_formats: dict[tuple[bool, str], Any]
) -> Data:
    notes = _given({"inferred": chip.inferred, "unlisted": chip.name not in CANN_CHIPS})
    forms = _chip_signatures(op, chip, blank, default_formats)
    return min(forms, key=lambda form: len(inline(form))) | _config(chip.config) | notes


def _chip_signatures(
    op: Definition, chip: ChipConfig, blank: Port, default_formats: dict[tuple[bool, str], Any]
) -> Iterator[Data]:
    """Each way to write how a chip's ports and signatures differ from the operator's."""
    shared, own = _by_side(op.inputs, op.outputs), _by_side(chip.inputs, chip.outputs)

    def changed_ports(lists: Iterable[Lists]) -> Data:
        sides: Data = {"inputs": [], "outputs": []}
        for (key, port), columns in zip(own.items(), lists, strict=True):
            entry = _port(port, shared.get(key, blank), columns)
            if len(entry) > 1 or key not in shared:
                sides["outputs" if key[0] else "inputs"].append(entry)
        return _given({side: _bare_names(entries) for side, entries in sides.items()})

    traits = changed_ports({} for _ in own)
    if not chip.signatures or (chip.signatures == op.signatures and not traits):
        yield traits
        return
    writer = SignatureWriter(chip.inputs, chip.outputs, chip.signatures)
    inherited = {
        key: (squeezed([it.dtype.name for it in slots]), squeezed([it.format for it in slots]))
        for key, slots in zip(shared, zip(*op.signatures, strict=True), strict=False)
    }
    if as_lists := changed_ports(writer.lists([inherited.get(key) for key in own])):
        yield as_lists
    if not traits:
        yield from ({"only": only} for only in writer.narrowings(op.signatures))
    for blocks in writer.blocks([default_formats.get(key) for key in own]):
        yield traits | {"signatures": blocks}


def _by_side(inputs: Sequence[Port], outputs: Sequence[Port]) -> dict[tuple[bool, str], Port]:
    return {(False, it.name): it for it in inputs} | {(True, it.name): it for it in outputs}


def _config(config: Settings) -> Data:
    extend, defaults = dict(config), dict(DEFAULT_CONFIG)
    flags = {
        flag: extend.pop(key) == "true" if extend.get(key) in ("true", "false") else "unset"
        for flag, key in FLAG_KEYS.items()
    }
    from_defaults = {f: v for f, v in flags.items() if str(v).lower() != defaults[FLAG_KEYS[f]]}
    from_nothing = {"defaults": False} | {f: v for f, v in flags.items() if v != "unset"}
    return min(from_defaults, from_nothing, key=len) | _given({"extend": extend})


def _with_sets(document: Data, op: Definition) -> Data:
    """Names each long list of distinct dtypes that is written more than once."""
    lists = [words for words in _word_lists(document) if words.port.isidentifier()]
    uses = Counter(map(tuple, lists))
    taken = {port.name for port in op.inputs + op.outputs}
    taken |= {port.name for chip in op.chips for port in chip.inputs + chip.outputs}
    names: dict[tuple[str, ...], str] = {}
    for words in lists:
        key = tuple(words)
        if (
            uses[key] > 1
            and len(inline(key)) > _WORTH_A_NAME
            and len({*key}) == len(key)
            and key not in names
        ):
            stem = f"{words.port}_types"
            names[key] = next(
                candidate
                for n in count(1)
                if (candidate := f"{stem}{n if n > 1 else ''}") not in taken
            )
            taken.add(names[key])
    if not names:
        return document
    entries = list(_named(document, names).items())
    place = next(
        i for i, (key, _) in enumerate(entries) if key not in ("op", "description", "origin")
    )
    sets = Block({name: list(words) for words, name in names.items()})
    return dict([*entries[:place], ("sets", sets), *entries[place:]])


def _word_lists(value: Any) -> Iterator[Words]:
    if isinstance(value, Words):
        yield value
    elif isinstance(value, Anchored):
        yield from _word_lists(value.value)
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _word_lists(each)


def _named(value: Any, names: dict[tuple[str, ...], str]) -> Any:
    if isinstance(value, Words):
        return names.get(tuple(value), value)
    if isinstance(value, Anchored):
        return Anchored(value.name, _named(value.value, names))
    if isinstance(value, dict):
        return type(value)({key: _named(each, names) for key, each in value.items()})
    return [_named(each, names) for each in value] if isinstance(value, list) else value
