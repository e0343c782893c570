"""Everything that the torch layout has for one operator."""

from collections.abc import Sequence
from pathlib import Path

from opsmith.codegen.cpp.expressions import Unprintable
from opsmith.codegen.host.shapes.infer import infer_shape
from opsmith.codegen.kernel.blockers import blocker_lines
from opsmith.codegen.kernel.lower import lower
from opsmith.codegen.kernel.result import StubbedSignature
from opsmith.codegen.output import writer
from opsmith.codegen.output.files import File
from opsmith.codegen.output.manifest import Manifest
from opsmith.codegen.project import readme
from opsmith.codegen.project.chip_config import chip_files, ops_info_path
from opsmith.codegen.project.contract import misfits, read_contract
from opsmith.codegen.project.holding import HeldNote, Settled, held_refusal
from opsmith.codegen.project.operator_files import OperatorFiles
from opsmith.codegen.pytorch.python_files import pytest_files, wrapper_file
from opsmith.codegen.pytorch.rows import reachable, with_rows
from opsmith.codegen.pytorch.sources import source_files, source_folder
from opsmith.codegen.target import Target
from opsmith.registry.common.files import path_inside
from opsmith.registry.printing.torch_schema import torch_schema


def torch_files(declared: Target, package: str) -> OperatorFiles:
    """A row that is not lowered is left out. With no row left there are no files, only notes."""
    name = declared.op.name
    notes: list[str] = []

    def left_out(reason: str, stubbed: Sequence[StubbedSignature] = ()) -> OperatorFiles:
        note = "\n  ".join([f"{name} is left out, because{reason}", *blocker_lines(stubbed)])
        return OperatorFiles(declared, [], "", [*notes, note], tuple(stubbed))

    target = reachable(declared, notes)
    if not target.op.chips:
        return left_out(" it has no row for this layout")
    if not target.inputs:
        return left_out(" it has no input from which PyTorch could tell the device")
    lowered = lower(target)
    stubbed = lowered.stubbed
    if lowered.kernel and stubbed:
        total = sum(len(chip.signatures) for chip in target.op.chips)
        head = f"{name}: {len(stubbed)} of {total} rows are left out, because:"
        notes.append("\n  ".join([head, *blocker_lines(stubbed)]))
        blocked = {(it.chip, it.signature) for it in stubbed}
        target = with_rows(target, lambda chip, row: (chip.name, row) not in blocked)
        lowered = lower(target)
    if lowered.kernel is None:
        return left_out(":", stubbed)
    try:
        shapes = infer_shape(target)
    except Unprintable as reason:
        return left_out(f" its shapes cannot be generated: {reason}")
    notes += [f"{name}: {limit}" for limit in readme.limits(lowered)]
    schema = torch_schema(target.op, target.op.inputs, target.op.outputs)
    files = [
        *source_files(target, schema, lowered.kernel, shapes),
        wrapper_file(target, schema, package),
        *pytest_files(target, schema, shapes, package, notes),
    ]
    return OperatorFiles(target, files, readme.section(target, lowered, []), notes, stubbed)


def settle_torch(fresh: OperatorFiles, folder: Path, before: Manifest) -> Settled:
    """An operator's C++ files only work together, so one that is ejected holds them all."""
    target, name = fresh.target, fresh.target.op.name
    infos = {file.path: file.text for chip in target.op.chips for file in chip_files(target, chip)}
    declared = {
        chip.name: read_contract(infos[ops_info_path(target, target.layout, chip.name)])
        for chip in target.op.chips
    }
    own = f"{source_folder(target)}/"
    entries = {path: entry for path, entry in before.files.items() if path.startswith(own)}
    texts = {
        path: writer.read_exactly(file).replace("\r\n", "\n")
        for path in entries
        if (file := path_inside(folder, path)).is_file()
    }
    ejected = [path for path in texts if not entries[path].hashes]
    others = [path for path in entries if path not in ejected]
    if not ejected:
        return Settled(fresh, declared)
    shown = " and ".join(str(folder / path) for path in ejected)
    cause = f"{shown} {'is' if len(ejected) == 1 else 'are'} ejected"
    contracts = before.kernels.get(name, declared) if others else declared
    problems = list(dict.fromkeys(misfits(contracts, declared)))
    problems += [f"{folder / path} is missing; restore it" for path in others if path not in texts]
    if problems:
        refusal = held_refusal(name, cause, problems, [folder / it for it in others])
        return Settled(fresh, contracts, (refusal,))
    edited = [it for it in others if not writer.is_unedited(texts[it], entries[it])]
    note = HeldNote(
        f"{name}: {cause}, so the kernel no longer follows the formula, and all of {own} is held "
        "as it is; delete what is ejected to have it generated"
    )
    files = [it for it in fresh.files if not it.path.startswith(own)]
    files += [File(path, text) for path, text in texts.items()]
    held = fresh._replace(files=files, notes=[*fresh.notes, note])
    return Settled(held, contracts, tuple(writer.edit_conflict(folder, it) for it in edited))
