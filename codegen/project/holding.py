"""Keeping a kernel whole once one of its files is ejected.

The header, the tile helpers, the tiling struct, the entry and the tiling function only work
together. They are held as the folder has them, since the release that wrote them may have lowered
differently, into other files. Today's lowering is used only where it gives the same text.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from opsmith.codegen.kernel import stub
from opsmith.codegen.kernel.lower import lower
from opsmith.codegen.kernel.result import Blocker, nothing_lowered
from opsmith.codegen.output import writer
from opsmith.codegen.output.files import File
from opsmith.codegen.output.manifest import KernelContract, Manifest, ManifestEntry
from opsmith.codegen.project.chip_config import ops_info_path
from opsmith.codegen.project.contract import misfits, read_contract
from opsmith.codegen.project.filled_stub import is_filled, users_builds
from opsmith.codegen.project.held_tiling import HeldTiling, read_tiling
from opsmith.codegen.project.host_sources import tiling_path
from opsmith.codegen.project.operator_files import HeldKernel, OperatorFiles, operator_files
from opsmith.codegen.target import Target
from opsmith.registry.common.files import path_inside


class HeldNote(str):
    """A note that a kernel ignores the formula, which matters even if nothing is out of date."""


class Settled(NamedTuple):
    """An operator's files, once what its folder already holds is taken into account."""

    operator: OperatorFiles
    contracts: dict[str, KernelContract]  # by chip
    conflicts: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _StoredKernel:
    entries: dict[str, ManifestEntry]  # of its files, with the one that has the tiling function
    texts: dict[str, str]  # of those that are still there

    @property
    def ejected(self) -> list[str]:
        return [path for path in self.texts if not self.entries[path].hashes]

    @property
    def missing(self) -> list[str]:
        return [path for path in self.entries if path not in self.texts]

    def includes(self, header: str) -> bool:
        return any(f'{header}"' in text for text in self.texts.values())


def settle(fresh: OperatorFiles, folder: Path, before: Manifest) -> Settled:
    """`fresh` is what an empty folder would get."""
    target, name = fresh.target, fresh.target.op.name
    texts = {file.path: file.text for file in fresh.files if not file.is_stub}
    declared = {
        chip.name: read_contract(texts[ops_info_path(target, target.layout, chip.name)])
        for chip in target.op.chips
    }
    stored = _stored_kernel(target, folder, before)
    if is_filled(target, folder) and stored.includes(stub.header(target, "kernel")):
        earlier = _stored_contracts(target, folder, before, declared)
        kept = users_builds(target, "\n".join(stored.texts.values()), earlier, declared)
        fresh = operator_files(target, lower(target, kept))
        texts = {file.path: file.text for file in fresh.files if not file.is_stub}
    if not stored.ejected:
        return Settled(fresh, declared)
    ejected = " and ".join(str(folder / path) for path in stored.ejected)
    cause = f"{ejected} {'is' if len(stored.ejected) == 1 else 'are'} ejected"
    if not any(map(_is_header, stored.entries)):
        return Settled(
            _kept_on_stub(fresh, cause) if any(map(_is_header, texts)) else fresh, declared
        )

    others = [path for path in stored.entries if path not in stored.ejected]
    contracts = _stored_contracts(target, folder, before, declared) if others else declared
    problems = list(dict.fromkeys(misfits(contracts, declared)))
    if before.layout != target.layout:
        problems.append(f"the layout changed from {before.layout} to {target.layout}")
    is_current = not problems and _is_current(stored, target, texts)
    if not is_current:
        problems += [f"{folder / path} is missing; restore it" for path in stored.missing]
    if problems:
        return Settled(
            fresh, contracts, (held_refusal(name, cause, problems, [folder / it for it in others]),)
        )
    if edited := tuple(_edited(stored, folder)):
        return Settled(fresh, contracts, edited)

    operator = fresh if is_current else operator_files(target, _held(stored, target))
    note = HeldNote(
        f"{name}: {cause}, so the kernel no longer follows the formula, and its other files and "
        "its tiling function are held as they are; delete what is ejected to have them generated"
    )
    return Settled(operator._replace(notes=[*operator.notes, note]), contracts)


def _is_header(path: str) -> bool:
    return path.startswith("op_kernel/") and path.endswith(".h")


def _stored_kernel(target: Target, folder: Path, before: Manifest) -> _StoredKernel:
    stubs = {f"op_kernel/{stub.header(target, part)}" for part in ("kernel", "tiling_data")}
    host = tiling_path(target, before.layout)
    entries = {
        path: entry
        for path, entry in before.files.items()
        if entry.operator == target.op.name
        and (path == host or (path.startswith("op_kernel/") and path not in stubs))
    }
    texts = {
        path: writer.read_exactly(file).replace("\r\n", "\n")
        for path in entries
        if (file := path_inside(folder, path)).is_file()
    }
    stored = _StoredKernel(entries, texts)
    # An ejected header stays listed after the kernel has stopped using it.
    for path in [] if stored.missing else stored.ejected:
        if _is_header(path) and not stored.includes(Path(path).name):
            del entries[path], texts[path]
    return stored


def _stored_contracts(
    target: Target, folder: Path, before: Manifest, declared: dict[str, KernelContract]
) -> dict[str, KernelContract]:
    if (recorded := before.kernels.get(target.op.name)) is not None:
        return recorded
    contracts = {}
    for chip in before.operators.get(target.op.name, ()):
        path = path_inside(folder, ops_info_path(target, before.layout, chip))
        if path.is_file():
            contracts[chip] = read_contract(writer.read_exactly(path))
        elif chip in declared:
            contracts[chip] = declared[chip]
    return contracts


def _kept_on_stub(fresh: OperatorFiles, cause: str) -> OperatorFiles:
    """The ejected file calls only the user's kernel, so no row may move to a generated one."""
    op = fresh.target.op
    blocker = Blocker("the entry or the tiling function is ejected")
    operator = operator_files(fresh.target, nothing_lowered(fresh.target, blocker))
    note = HeldNote(
        f"{op.name}: {cause}, so the kernel no longer follows the formula, and every row stays "
        "with yours; delete what is ejected to have a kernel generated"
    )
    return operator._replace(notes=[*operator.notes, note])


def _is_current(stored: _StoredKernel, target: Target, fresh: dict[str, str]) -> bool:
    """Whether generating afresh would leave every part that is not the user's as it was."""
    host = tiling_path(target, target.layout)
    if stored.entries.keys() != {p for p in fresh if p == host or p.startswith("op_kernel/")}:
        return False
    for path, entry in stored.entries.items():
        if not entry.hashes or writer.is_unedited(fresh[path], entry):
            continue
        old, new = _tiling(target, stored.texts.get(path, "")), _tiling(target, fresh[path])
        if old is None or new is None or old.section.code != new.section.code:
            return False
    return True


def _tiling(target: Target, host_source: str) -> HeldTiling | None:
    return read_tiling(host_source, stub.header(target, "infershape"))


def _edited(stored: _StoredKernel, folder: Path) -> Iterator[str]:
    """Holding an edited file would record the edit as opsmith's, to be overwritten later."""
    for path, text in stored.texts.items():
        if stored.entries[path].hashes and not writer.is_unedited(text, stored.entries[path]):
            yield writer.edit_conflict(folder, path)


def _held(stored: _StoredKernel, target: Target) -> HeldKernel:
    files = [File(path, text) for path, text in stored.texts.items()]
    if stored.includes(stub.header(target, "kernel")):
        files += stub.kernel_files(target)
    host = tiling_path(target, target.layout)
    if target.layout == "in-tree" or host in stored.ejected:
        return HeldKernel(files, None)
    tiling = _tiling(target, stored.texts.get(host, ""))
    return HeldKernel([file for file in files if file.path != host], tiling)


def held_refusal(name: str, cause: str, problems: list[str], others: list[Path]) -> str:
    lines = [
        f"{name}: {cause}, so the kernel is held, and it no longer fits:",
        *(f"  {problem}" for problem in problems),
        "To go on, do one of these:",
        "  undo the change",
        "  move what is ejected out of the project, generate again, and redo your edits",
    ]
    if others:
        flags = " ".join(f"--eject {path}" for path in others)
        lines.append(f"  take the rest of the kernel with {flags}, and adapt it by hand")
    return "\n".join(lines)
