"""Everything that is generated for one operator. Nothing here touches the disk."""

from collections.abc import Iterator
from typing import NamedTuple

from opsmith.codegen.cpp.expressions import Unprintable
from opsmith.codegen.host.dtype_rules import DTypeRule, dtype_rules
from opsmith.codegen.host.parser_plugins import plugin_files
from opsmith.codegen.host.prototype import prototype_files
from opsmith.codegen.host.shapes.infer import ShapeInference, infer_shape
from opsmith.codegen.kernel import stub
from opsmith.codegen.kernel.blockers import blocker_lines
from opsmith.codegen.kernel.entry import kernel_files
from opsmith.codegen.kernel.lower import lower
from opsmith.codegen.kernel.result import KEPT, Lowered, StubbedSignature
from opsmith.codegen.output.files import File, cpp_file, text_file
from opsmith.codegen.project import readme
from opsmith.codegen.project.build_files import BUILDABLE_CHIPS, in_tree_build
from opsmith.codegen.project.chip_config import chip_files
from opsmith.codegen.project.held_tiling import HeldTiling
from opsmith.codegen.project.host_sources import host_sources
from opsmith.codegen.target import Target
from opsmith.codegen.testing.cases import case_file
from opsmith.codegen.testing.example import example
from opsmith.codegen.testing.golden import golden
from opsmith.registry.dispatch.samples import samples
from opsmith.registry.lint.definition_checks import aclnn_accepts


class OperatorFiles(NamedTuple):
    target: Target
    files: list[File]
    readme: str  # its section of the README
    notes: list[str]  # what is left to the user, and why
    stubbed: tuple[StubbedSignature, ...]


class HeldKernel(NamedTuple):
    """A kernel as a project already has it."""

    files: list[File]
    tiling: HeldTiling | None  # None if the file that has it is among `files`


def operator_files(target: Target, kernel: Lowered | HeldKernel | None = None) -> OperatorFiles:
    """`kernel` takes the place of lowering the formula."""
    op = target.op
    if kernel is None:
        kernel = lower(target) if op.chips else Lowered(None, ())
    lowered = kernel if isinstance(kernel, Lowered) else None
    notes = _stub_notes(target, lowered) if lowered else []
    notes += [f"{op.name}: {limit}" for limit in readme.limits(lowered)]
    shapes = _shapes(target, notes)
    rules = dtype_rules(target)
    if rules is None:
        notes.append(f"{op.name} gets no dtype inference, because it declares no rows")
    if op.chips and target.layout == "standalone" and not aclnn_accepts(op):
        notes.append(f"{op.name}: CANN cannot generate its aclnn API; `opsmith lint` says why")
    unbuilt = [chip.name for chip in op.chips if chip.name not in BUILDABLE_CHIPS]
    if unbuilt and target.layout == "standalone":
        notes.append(
            f"{op.name}: the preset leaves out {', '.join(unbuilt)}, which CANN's CMake refuses"
        )
    if op.hooks:
        notes.append(f"{op.name}: add its C++ callbacks by hand: {', '.join(op.hooks)}")
    files = [
        *_sources(target, kernel, shapes, rules, notes),
        *prototype_files(target, notes),
        *(file for chip in op.chips for file in chip_files(target, chip)),
        *plugin_files(target, notes),
        *_test_files(target, shapes, rules or [], notes),
        *([in_tree_build(target)] if target.layout == "in-tree" else ()),
    ]
    stubs = [file.path for file in files if file.is_stub]
    section = readme.section(target, lowered, stubs)
    return OperatorFiles(target, files, section, notes, lowered.stubbed if lowered else ())


def _sources(
    target: Target,
    kernel: Lowered | HeldKernel,
    shapes: ShapeInference | None,
    rules: list[DTypeRule] | None,
    notes: list[str],
) -> list[File]:
    if isinstance(kernel, HeldKernel):
        files = [*host_sources(target, kernel.tiling, shapes, rules), *kernel.files]
        return list({file.path: file for file in files}.values())
    if not target.op.chips:
        return host_sources(target, None, shapes, rules)
    return [*host_sources(target, kernel, shapes, rules), *kernel_files(target, kernel, notes)]


def _shapes(target: Target, notes: list[str]) -> ShapeInference | None:
    name = target.op.name
    try:
        shapes = infer_shape(target)
    except Unprintable as reason:
        header = stub.header(target, "infershape")
        notes.append(f"{name}: write the output shapes in op_host/{header}, because {reason}")
        return None
    notes += [
        f"{name}: the values of {it.port.name} decide a shape; give it value_depend: required"
        for it in shapes.values_read
        if not it.port.value_depend
    ]
    return shapes


def _test_files(
    target: Target, shapes: ShapeInference | None, rules: list[DTypeRule], notes: list[str]
) -> Iterator[File]:
    op, stem = target.op, target.stem
    assets, cases = (stem, stem) if target.layout == "standalone" else ("assets", "st")
    text, reason = golden(target, rules)
    yield text_file(f"tests/{assets}/golden.py", text)
    if reason and op.compute:
        notes.append(f"{op.name}: eject tests/{assets}/golden.py and write it, because {reason}")
    read = [parameter.port.name for parameter in shapes.values_read] if shapes else []
    if calls := samples(op, read):
        yield File(f"tests/{cases}/ttk_kernel_{stem}_st.csv", case_file(target, calls))
        if aclnn_accepts(op):
            yield cpp_file(f"examples/test_aclnn_{stem}.cpp", example(target, calls[0]))


def _stub_notes(target: Target, lowered: Lowered) -> list[str]:
    op = target.op
    if not op.chips:
        return [f"{op.name} gets no kernel, because it names no chip under chips:"]
    if not lowered.stubbed:
        return []
    total = sum(len(chip.signatures) for chip in op.chips)
    header = f"op_kernel/{stub.header(target, 'kernel')}"
    kept = [it for it in lowered.stubbed if it.blockers == (KEPT,)]
    left = [it for it in lowered.stubbed if it.blockers != (KEPT,)]
    notes = []
    if kept:
        notes.append(
            f"{op.name}: {len(kept)} of {total} rows stay with your kernel in {header}, though "
            "they could be generated; to switch, move that file out of the project and "
            "generate again"
        )
    if left:
        rows = (
            f" for {len(left)} of {total} rows ({readme.PATH} lists them)"
            if len(left) < total
            else ""
        )
        head = f"{op.name}: write the kernel in {header}{rows}, because"
        lines = list(blocker_lines(left))
        is_plain = len(lines) == 1 and left[0].blockers[0].location is None
        notes.append(f"{head} {left[0].reason}" if is_plain else "\n  ".join([f"{head}:", *lines]))
    return notes
