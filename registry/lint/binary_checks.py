"""Where a definition and a chip's list of precompiled binaries disagree."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from opsmith.registry.common.errors import Location
from opsmith.registry.datatypes.dtypes import DType, find_dtype
from opsmith.registry.importers.findings import Finding, ImportedOperator
from opsmith.registry.importers.json_source import JsonFile
from opsmith.registry.lint.ports import sides, some_signatures
from opsmith.registry.model.definition import ChipConfig


class _Tensor(NamedTuple):
    name: str
    dtype: str
    by_width: bool  # the binary serves every dtype of its size

    def serves(self, dtype: DType) -> bool:
        own = find_dtype(self.dtype)
        return own is dtype or (self.by_width and own is not None and own.bits == dtype.bits)


class _Binary(NamedTuple):
    entry: Any
    inputs: list[_Tensor | None]  # None where an optional port is absent
    outputs: list[_Tensor | None]


def check_binaries(definition: ImportedOperator, file: JsonFile, family: str) -> Iterator[Finding]:
    op = definition.operator
    chip = op.chip(family)
    if chip is None:
        cause = f"{family} has a binary list but no AddConfig; add one, or remove the list"
        yield Finding("binary_chip_not_in_def", cause, definition.location, file.locate(file.data))
        return
    binaries = _binaries(file)
    counts = len(chip.inputs), len(chip.outputs)
    fitting = [it for it in binaries if (len(it.inputs), len(it.outputs)) == counts]
    if odd := next((it for it in binaries if (len(it.inputs), len(it.outputs)) != counts), None):
        cause = (
            f"there are {counts[0]} inputs and {counts[1]} outputs here, "
            f"but {len(odd.inputs)} and {len(odd.outputs)} in the binary list"
        )
        yield Finding(
            "binary_port_count", cause, definition.location, file.locate(odd.entry), (family,)
        )
        return
    for place, (side, port) in enumerate(sides(chip)):
        for binary in fitting:
            tensor = (binary.inputs + binary.outputs)[place]
            if tensor and tensor.name != port.name:
                cause = f"the {side} '{port.name}' is '{tensor.name}' in the binary list"
                here = definition.place(side, port.name, family)
                yield Finding("binary_port_name", cause, here, file.locate(binary.entry), (family,))
                break
    yield from _signatures(chip, fitting, definition.place("chip", family), file)


def _signatures(
    chip: ChipConfig, binaries: list[_Binary], here: Location, file: JsonFile
) -> Iterator[Finding]:
    """Compares the dtypes of the ports that every call has."""
    places = [place for place, (_, port) in enumerate(sides(chip)) if port.kind != "optional"]
    signatures = dict.fromkeys(
        tuple(signature[place].dtype for place in places) for signature in chip.signatures
    )
    built = {
        tuple((binary.inputs + binary.outputs)[place] for place in places): binary.entry
        for binary in reversed(binaries)
    }
    served = {
        tensors: {
            signature
            for signature in signatures
            if all(
                tensor is None or tensor.serves(dtype)
                for tensor, dtype in zip(tensors, signature, strict=True)
            )
        }
        for tensors in reversed(built)
    }
    covered = set().union(*served.values())
    if missing := [signature for signature in signatures if signature not in covered]:
        cause = f"no binary is listed for {some_signatures(missing)}"
        yield Finding("def_rows_without_binary", cause, here, file.locate(file.data), (chip.name,))
    if signatures and (unused := [tensors for tensors, own in served.items() if not own]):
        listed = some_signatures(
            [it.dtype if it else "none" for it in tensors] for tensors in unused
        )
        cause = f"a binary is listed for {listed}, which no row has"
        yield Finding(
            "binary_rows_not_in_def", cause, here, file.locate(built[unused[0]]), (chip.name,)
        )


def _binaries(file: JsonFile) -> list[_Binary]:
    entries = file.data.get("op_list")
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise file.error(file.data, "expected 'op_list', a list of objects")
    return [
        _Binary(entry, _tensors(file, entry, "inputs"), _tensors(file, entry, "outputs"))
        for entry in entries
    ]


def _tensors(file: JsonFile, entry: dict[str, Any], side: str) -> list[_Tensor | None]:
    ports = entry.get(side) or []
    if not isinstance(ports, list):
        raise file.error(entry, f"'{side}' must be a list")
    tensors: list[_Tensor | None] = []
    for port in ports:
        first = port[0] if port and isinstance(port, list) else port  # a dynamic port is a list
        if first and not isinstance(first, dict):
            raise file.error(entry, f"each of '{side}' must be an object, a list of them, or null")
        by_width = bool(first) and first.get("dtype_match_mode") == "DtypeByte"
        tensors.append(
            _Tensor(str(first.get("name")), str(first.get("dtype")), by_width) if first else None
        )
    return tensors
