"""Which of an operator's rows a PyTorch program can call with a direct launch."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping

from opsmith.codegen.target import Target, make_target
from opsmith.registry.datatypes.formats import UNBLOCKED
from opsmith.registry.model.definition import ChipConfig, Signature
from opsmith.registry.printing.torch_schema import TORCH_DTYPES, input_formats


def reachable(target: Target, notes: list[str]) -> Target:
    """The target without the chips and rows that no call could reach. `notes` says which."""
    name, profiles = target.op.name, target.profiles
    chips = [it.name for it in target.op.chips]
    others = [it for it in chips if it not in profiles or not profiles[it].split_cores]
    if others:
        notes.append(
            f"{name}: the torch layout leaves out {', '.join(others)}; it is for chips with "
            "separate vector cores, such as ascend910b and ascend950"
        )
    target = with_rows(target, lambda chip, _: chip.name not in others)
    formats = {chip.name: input_formats(target.op, chip) for chip in target.op.chips}
    rows = [(chip, row) for chip in target.op.chips for row in chip.signatures]
    lacking = [list(_unreachable(chip, row, formats[chip.name])) for chip, row in rows]
    if any(lacking):
        slots = ", ".join(dict.fromkeys(slot for row in lacking for slot in row))
        notes.append(
            f"{name}: {sum(map(bool, lacking))} of {len(rows)} rows are left out, because a "
            f"torch tensor cannot be {slots}"
        )
    return with_rows(target, lambda chip, row: not any(_unreachable(chip, row, formats[chip.name])))


def with_rows(target: Target, is_kept: Callable[[ChipConfig, Signature], bool]) -> Target:
    narrowed = (
        dataclasses.replace(
            chip, signatures=tuple(it for it in chip.signatures if is_kept(chip, it))
        )
        for chip in target.op.chips
    )
    chips = tuple(chip for chip in narrowed if chip.signatures)
    profiles = {chip.name: target.profiles[chip.name] for chip in chips}
    return make_target(dataclasses.replace(target.op, chips=chips), target.layout, profiles)


def _unreachable(chip: ChipConfig, row: Signature, formats: Mapping[str, str]) -> Iterator[str]:
    """An optional input of a dtype that PyTorch lacks can be left out of a call."""
    for place, (port, slot) in enumerate(zip(chip.inputs + chip.outputs, row, strict=True)):
        is_input = place < len(chip.inputs)
        if slot.dtype not in TORCH_DTYPES and not (is_input and port.kind == "optional"):
            yield slot.dtype.name
        is_other = is_input and slot.format != formats.get(port.name, slot.format)
        if is_other or slot.format not in UNBLOCKED:
            yield slot.format
