"""From operators to a CANN project on disk."""

import dataclasses
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from opsmith.codegen.cpp import spelling
from opsmith.codegen.kernel.blockers import blocker_lines
from opsmith.codegen.kernel.entry import with_legal_entry
from opsmith.codegen.kernel.lower import lower
from opsmith.codegen.kernel.result import StubbedSignature
from opsmith.codegen.output import writer
from opsmith.codegen.output.files import File
from opsmith.codegen.output.manifest import NAME as MANIFEST
from opsmith.codegen.output.manifest import Manifest, read_manifest
from opsmith.codegen.project import readme
from opsmith.codegen.project.build_files import standalone_build
from opsmith.codegen.project.holding import settle
from opsmith.codegen.project.operator_files import OperatorFiles, operator_files
from opsmith.codegen.pytorch.operator_files import settle_torch, torch_files
from opsmith.codegen.pytorch.shared_files import DEFAULT_PACKAGE, check_package, shared_files
from opsmith.codegen.target import LAYOUTS, Layout, Target, make_target
from opsmith.registry.catalog.registry import Registry, defined_twice
from opsmith.registry.chips.names import CANN_CHIPS
from opsmith.registry.common.errors import (
    DefinitionError,
    InputError,
    Problem,
    UnsupportedError,
    suggestion,
)
from opsmith.registry.common.files import path_inside
from opsmith.registry.common.limits import CASE_FILE_BYTES
from opsmith.registry.common.text import StrPath, read_text
from opsmith.registry.operator import Operator


class GenerateResult(NamedTuple):
    """What a run did, or with `check` what it would do."""

    written: tuple[Path, ...]
    removed: tuple[Path, ...]
    unchanged: tuple[Path, ...]
    notes: tuple[str, ...]  # what is left to the user, and why


def generate(
    op: Operator | Iterable[Operator],
    out: StrPath,
    layout: str = "standalone",
    chips: str | Iterable[str] | None = None,
    ops: Registry | None = None,
    *,
    check: bool = False,
    stubs: bool = True,
    package: str | None = None,
) -> GenerateResult:
    """Write the CANN project of one operator or several into the folder `out`.

    A standalone project holds any number of operators. In-tree, `out` is the operator's own folder,
    and each operator of a list gets one under it. The torch layout is a Python package, which
    `package` names. `chips` narrows the declared chips, and `ops` brings users' chip profiles.
    With `check`, nothing is written.

    Raises InputError, before it changes anything, if a file was edited or is not opsmith's, or if
    a kernel with an ejected file no longer fits the declaration. Without `stubs`, a row that is not
    lowered is an UnsupportedError.
    """
    if layout not in LAYOUTS:
        raise InputError(f"unknown layout '{layout}'{suggestion(layout, LAYOUTS)}")
    folder, chosen = Path(out), LAYOUTS[LAYOUTS.index(layout)]
    registry = Registry() if ops is None else ops
    package = _package(package, chosen, folder)
    targets = _targets(_listed(op), chosen, chips, registry)
    generated = [torch_files(it, package) if package else operator_files(it) for it in targets]
    if not any(it.files for it in generated):
        notes = (note for it in generated for note in it.notes)
        raise UnsupportedError(
            "\n".join(["nothing was written, since there is no kernel:", *notes])
        )
    if not stubs:
        _refuse_stubs(generated)
    projects = {folder: generated}
    if chosen == "in-tree" and not isinstance(op, Operator):
        projects = _folder_for_each(folder, generated)
    with nullcontext() if check else writer.locked(folder):
        plans = [
            _plan(path, chosen, package, members, registry) for path, members in projects.items()
        ]
        return _carry_out(plans, check)


def stubbed_rows(op: Operator, ops: Registry) -> tuple[StubbedSignature, ...]:
    """The rows that `generate` would leave to the user's kernel."""
    return lower(_target(op, "standalone", ops)).stubbed


def remove_operators(names: Collection[str], folder: Path, *, check: bool) -> GenerateResult:
    """Take operators out of a project. Their stubs, and ejected or edited files, stay."""
    if not (folder / MANIFEST).is_file():
        raise InputError(f"{folder} is no generated project; give the folder that has {MANIFEST}")
    with nullcontext() if check else writer.locked(folder):
        before = read_manifest(folder)
        for name in names:
            if name not in before.operators:
                hint = suggestion(name, before.operators)
                raise InputError(f"{folder} holds no operator '{name}'{hint}")
        after = _without(before, names)
        shared = _shared_files(
            after, _earlier_sections(folder, sorted(after.operators)), Registry()
        )
        files: dict[str, list[File]] = {name: [] for name in names}
        files[""] = shared if after.operators else []
        return _carry_out([writer.make_plan(folder, before, after, files)], check)


def _without(manifest: Manifest, names: Collection[str]) -> Manifest:
    return dataclasses.replace(
        manifest,
        operators={name: it for name, it in manifest.operators.items() if name not in names},
        kernels={name: it for name, it in manifest.kernels.items() if name not in names},
    )


def _package(given: str | None, layout: Layout, folder: Path) -> str:
    if layout == "torch":
        if given is None:
            return read_manifest(folder).package or DEFAULT_PACKAGE
        return check_package(given)
    if given is not None:
        raise InputError(f"a {layout} project has no package to name; choose the torch layout")
    return ""


def _carry_out(plans: Sequence[writer.WritePlan], check: bool) -> GenerateResult:
    if conflicts := [conflict for plan in plans for conflict in plan.conflicts]:
        raise InputError("\n".join(["nothing was written, to keep your work:", *conflicts]))
    for plan in () if check else plans:
        writer.apply(plan)
    return GenerateResult(
        tuple(plan.folder / file.path for plan in plans for file in plan.writes),
        tuple(plan.folder / path for plan in plans for path in plan.removals),
        tuple(plan.folder / path for plan in plans for path in plan.unchanged),
        tuple(dict.fromkeys(note for plan in plans for note in plan.notes)),
    )


def _refuse_stubs(generated: Sequence[OperatorFiles]) -> None:
    lines = [
        f"{it.target.op.name}: {line}" for it in generated for line in blocker_lines(it.stubbed)
    ]
    if lines:
        head = "nothing was written, because these would need a kernel of your own:"
        raise UnsupportedError("\n  ".join([head, *lines]))


def _listed(op: Operator | Iterable[Operator]) -> list[Operator]:
    given = list(op) if isinstance(op, Iterable) else [op]
    if not given or not all(isinstance(each, Operator) for each in given):
        raise InputError('give an operator or a list of them, such as opsmith.load()["Cast"]')
    by_name: dict[str, Operator] = {}
    for each in given:
        if not spelling.is_identifier(each.name) or each.name in spelling.RESERVED:
            message = f"{each.name!r} cannot name a C++ class; choose a name such as MyOperator"
            raise DefinitionError(Problem(message, each.location))
        if by_name.setdefault(each.name, each) is not each:
            raise DefinitionError(defined_twice(each, by_name[each.name]))
    return list(by_name.values())


def _targets(
    operators: list[Operator], layout: Layout, chips: str | Iterable[str] | None, ops: Registry
) -> list[Target]:
    if chips:
        operators = _narrowed(operators, [chips] if isinstance(chips, str) else chips, ops)
    return [_target(op, layout, ops) for op in operators]


def _target(op: Operator, layout: Layout, ops: Registry) -> Target:
    profiles = {it.name: chip for it in op.chips if (chip := ops.chips.find(it.name))}
    return make_target(with_legal_entry(op), layout, profiles)


def _narrowed(operators: list[Operator], chips: Iterable[str], ops: Registry) -> list[Operator]:
    """The operators that have one of the chips, with only those."""
    declared = sorted({chip.name for op in operators for chip in op.chips})
    families = set()
    for name in map(os.fspath, chips):
        family = name.strip().lower()
        if family not in declared and family not in CANN_CHIPS:
            family = ops.chip(name).family
        if family not in declared:
            subject = f"{operators[0].name} is not" if len(operators) == 1 else "no operator is"
            raise UnsupportedError(
                f"{subject} declared for {family}; "
                f"choose from {', '.join(declared) or 'none'}, or add it under chips:"
            )
        families.add(family)
    kept = [(op, tuple(chip for chip in op.chips if chip.name in families)) for op in operators]
    return [dataclasses.replace(op, chips=chips) for op, chips in kept if chips]


def _folder_for_each(
    folder: Path, generated: Sequence[OperatorFiles]
) -> dict[Path, list[OperatorFiles]]:
    projects: dict[Path, list[OperatorFiles]] = {}
    for each in generated:
        projects.setdefault(path_inside(folder, each.target.stem), []).append(each)
    return projects


def _plan(
    folder: Path, layout: Layout, package: str, generated: Sequence[OperatorFiles], ops: Registry
) -> writer.WritePlan:
    before = read_manifest(folder)
    chips = {it.target.op.name: tuple(c.name for c in it.target.op.chips) for it in generated}
    others = sorted(before.operators.keys() - chips.keys())
    _check_room(folder, before, layout, package, others)
    left_out = [it for it in generated if not it.files]
    hold = settle_torch if layout == "torch" else settle
    settled = {it.target.op.name: hold(it, folder, before) for it in generated if it.files}
    generated = [*(it.operator for it in settled.values()), *left_out]
    kernels = before.kernels | {name: it.contracts for name, it in settled.items()}
    after = Manifest(layout, before.operators | chips, kernels=kernels, package=package)
    after = _without(after, [it.target.op.name for it in left_out])
    sections = _earlier_sections(folder, others) | {
        name: it.operator.readme for name, it in settled.items()
    }
    files = {"": _shared_files(after, sections, ops)}
    files |= {it.target.op.name: it.files for it in generated}
    plan = writer.make_plan(folder, before, after, files)
    held_conflicts = [conflict for it in settled.values() for conflict in it.conflicts]
    plan.conflicts = list(dict.fromkeys([*held_conflicts, *plan.conflicts]))
    plan.notes[:0] = [note for it in generated for note in it.notes]
    return plan


def _check_room(
    folder: Path, before: Manifest, layout: Layout, package: str, others: Sequence[str]
) -> None:
    """`others` are the folder's operators that this run leaves as they are."""
    whose = f"{folder} is the {before.layout} project of {', '.join(others)}"
    if others and "in-tree" in (layout, before.layout):
        raise InputError(
            f"{whose}; only a standalone project can hold several operators, "
            "so choose another folder"
        )
    if others and (layout, package) != (before.layout, before.package):
        change = "layout" if layout != before.layout else f"package from {before.package}"
        raise InputError(f"{whose}; to change its {change}, generate all its operators at once")


def _shared_files(manifest: Manifest, sections: Mapping[str, str], ops: Registry) -> list[File]:
    if manifest.layout == "torch":
        return shared_files(manifest, sections, ops)
    files = [readme.readme_file(manifest.layout, sections)]
    if manifest.layout == "standalone":
        files += standalone_build(chip for chips in manifest.operators.values() for chip in chips)
    return files


def _earlier_sections(folder: Path, names: list[str]) -> dict[str, str]:
    path = path_inside(folder, readme.PATH)
    if not names or not path.is_file():
        return {}
    sections = readme.sections_of(read_text(path, CASE_FILE_BYTES))
    return {name: sections[name] for name in names if name in sections}
