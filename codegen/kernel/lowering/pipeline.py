"""The kernel: one pipeline of CopyIn, Compute and CopyOut, and a formula for each group of rows."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.helpers import helpers_for
from opsmith.codegen.cpp.render import render
from opsmith.codegen.kernel.lowering.fields import capitalised
from opsmith.codegen.kernel.lowering.listing import element_type
from opsmith.codegen.kernel.lowering.plan import (
    GRANULE,
    QUEUE_BUFFERS,
    Access,
    KernelPlan,
    LoweredCase,
)
from opsmith.codegen.kernel.lowering.rows import Method
from opsmith.codegen.kernel.select.vectors import BOOL, MASK, ROW_REDUCTIONS
from opsmith.codegen.target import Parameter
from opsmith.registry.chips.model import Chip
from opsmith.registry.datatypes.dtypes import DTYPES


class _Port(NamedTuple):
    """A stream's names in the kernel class."""

    name: str
    member: str
    type: str
    strides: str
    condition: str

    @property
    def declaration(self) -> str:
        return f"typename {self.type}"

    @property
    def address(self) -> str:
        return f"GM_ADDR {self.name}"


class _Formula(NamedTuple):
    """What the rows that share a formula have in common."""

    methods: tuple[Method, ...]
    work_bits: tuple[int, ...]
    types: tuple[tuple[str, int], ...]  # of each stream, with its bits if they are under a byte


def support(plan: KernelPlan) -> spelling.Section:
    calls = {call for entry in plan.entries for call in entry.lowered.code.calls}
    unpadded = [chip for chip in plan.chips if not chip.data_copy_pad]
    flushing = [
        it
        for it in unpadded
        if DTYPES["uint8"] in it.instructions.get("DataCacheCleanAndInvalid", ())
    ]
    broadcast = [it.parameter for it in plan.inputs if it.strides]
    if any(entry.dtypes[it].bits == 64 for entry in plan.entries for it in broadcast):
        calls.add("Duplicate64")
    code = render(
        "tiles.h.j2",
        helpers=helpers_for(" ".join(calls), ("calls.h",)),
        name=plan.target.op.name,
        namespace=_namespace(plan),
        granule=GRANULE,
        calls=calls,
        reductions={call: ROW_REDUCTIONS[call] for call in ROW_REDUCTIONS if call in calls},
        has_rows=plan.has_rows,
        reduces=plan.outline.reduced is not None,
        has_inputs=bool(plan.inputs),
        loads=any(not it.strides for it in plan.inputs),
        stores=any(not it.strides for it in plan.outputs + plan.row_outputs),
        broadcasts=bool(broadcast),
        broadcasts_64_bits=any(e.dtypes[it].bits == 64 for e in plan.entries for it in broadcast),
        has_smaller_outputs=any(it.strides for it in plan.outputs),
        padded=len(unpadded) < len(plan.chips),
        unpadded=_on(unpadded),
        flushing=_on(flushing),
        all_flush=flushing == unpadded,
    )
    return spelling.Section(code)


def kernel(plan: KernelPlan) -> spelling.Section:
    groups: dict[_Formula, list[LoweredCase]] = {}
    for entry in plan.entries:
        types = tuple(_type(plan, entry, it.parameter) for it in plan.streams)
        formula = _Formula(entry.lowered.code.methods, entry.lowered.code.work_bits, types)
        groups.setdefault(formula, []).append(entry)
    is_selected = len(groups) > 1 or plan.has_stub
    formulas = [
        {
            "condition": _selection(plan, entries) if is_selected else "",
            "methods": [_method(plan, formula, method) for method in formula.methods],
            "work_sizes": [_tile_bytes(bits) for bits in formula.work_bits],
            "ports": [f"Port<{t}, {bits}>" if bits else f"Port<{t}>" for t, bits in formula.types],
        }
        for formula, entries in groups.items()
    ]
    scope = plan.target.scope()
    code = render(
        "kernel.h.j2",
        name=plan.target.op.name,
        namespace=_namespace(plan),
        queue_buffers=QUEUE_BUFFERS,
        inputs=_ports(plan.inputs),
        outputs=_ports(plan.outputs),
        row_outputs=_ports(plan.row_outputs),
        has_rows=plan.has_rows,
        passes=plan.outline.passes,
        formulas=formulas,
        has_work=any(formula.work_bits for formula in groups),
        local={name: scope.declare(name) for name in ("inputBytes", "outputBytes", "rowBytes")},
        row_macro=_row_macro(plan.keys),
        keys=plan.keys if is_selected else (),
        stub_macro=_stub_macro(plan) if plan.has_stub else "",
    )
    return spelling.Section(code)


def launch(plan: KernelPlan) -> str:
    arguments = [*(it.parameter.name for it in plan.streams), "tilingData"]
    init = spelling.wrapped("op.Init(", arguments, ");", 0)
    return f"{_namespace(plan)}::Kernel op;\n{init}\nop.Process();"


def condition(plan: KernelPlan) -> str:
    return f"!defined({_stub_macro(plan)})" if plan.has_stub else ""


def _namespace(plan: KernelPlan) -> str:
    return f"Ns{plan.target.op.name}"


def _stub_macro(plan: KernelPlan) -> str:
    return f"{plan.target.stem.upper()}_NEEDS_USER_KERNEL"


def _ports(streams: Iterable[Access]) -> list[_Port]:
    return [
        _Port(
            it.parameter.name,
            f"{it.parameter.name}{'Out' if it.parameter.is_output else 'In'}_",
            f"{capitalised(it.parameter.name)}Port",
            it.strides,
            it.condition.name if it.condition else "",
        )
        for it in streams
    ]


def _type(plan: KernelPlan, entry: LoweredCase, parameter: Parameter) -> tuple[str, int]:
    """A macro wherever one is sure to be defined, so that more rows have the same text."""
    dtype = entry.dtypes[parameter]
    alike = (
        f"DTYPE_{it.macro}"
        for it in (parameter, *plan.keys)
        if it.macro and it.port.kind == "required" and entry.dtypes[it] is dtype
    )
    name = element_type(dtype)
    return name if dtype in (BOOL, MASK) else next(alike, name), dtype.bits * (dtype.bits < 8)


def _method(plan: KernelPlan, formula: _Formula, method: Method) -> dict[str, object]:
    streams = {
        "Begin": (),
        "Evaluate": plan.outputs + plan.inputs,
        "Finish": plan.row_outputs,
    }.get(method.name, plan.inputs)
    types = dict(zip((it.parameter for it in plan.streams), formula.types, strict=True))
    parameters = [
        *((f"LocalTensor<{types[it.parameter][0]}>", it.parameter.name) for it in streams),
        ("TilingData", "tiling"),
    ]
    declared = [
        f"const {type}& {name if name in method.used else f'/* {name} */'}"
        for type, name in parameters
    ]
    opening = f"__aicore__ inline void {method.name}("
    signature = spelling.wrapped(opening, [*declared, f"const Tile& {method.tile}"], ")", 4)
    return {"signature": signature, "lines": method.lines}


def _tile_bytes(bits: int) -> str:
    if bits == 8:
        return "tileLength"
    return f"tileLength * {bits // 8}" if bits > 8 else f"tileLength / {8 // bits}"


def _on(chips: Iterable[Chip]) -> str:
    return " || ".join(f"__NPU_ARCH__ == {chip.npu_arch}" for chip in chips)


def _row_macro(keys: Sequence[Parameter]) -> str:
    tests = [
        f"ROW_HAS_{key.macro}({key.name})"
        if key.port.kind == "optional"
        else f"ORIG_DTYPE_{key.macro} == ({key.name})"
        for key in keys
    ]
    head = spelling.wrapped("#define IS_ROW(", (key.name for key in keys), ")").replace(
        "\n", " \\\n"
    )
    return _continued([head, *_joined(tests, "&&", enclose=True)])


def _continued(words: Sequence[str]) -> str:
    """The words of a preprocessor line, on as many lines as they need."""
    lines = [words[0]]
    for word in words[1:]:
        if len(lines[-1]) + len(word) + len("#elif  \\") < spelling.WIDTH:
            lines[-1] += f" {word}"
        else:
            lines.append(spelling.INDENT + word)
    return " \\\n".join(lines)


def _selection(plan: KernelPlan, entries: Sequence[LoweredCase]) -> str:
    """The `#if` condition that holds where one of these rows is being compiled."""
    chips_by_signature: dict[str, list[Chip]] = {}
    for entry in entries:
        signature = f"IS_ROW({', '.join(str(entry.dtypes[key].ge) for key in plan.keys)})"
        chips_by_signature.setdefault(signature if plan.keys else "1", []).append(entry.chip)
    signatures_by_chips: dict[str, list[str]] = {}
    for signature, chips in chips_by_signature.items():
        is_everywhere = len(chips) == len(plan.chips) and _has_every_chip(plan)
        test = "" if is_everywhere else _on(sorted(chips, key=lambda chip: chip.npu_arch))
        signatures_by_chips.setdefault(test, []).append(signature)
    words: list[str] = []
    for test, signatures in signatures_by_chips.items():
        group = _joined(signatures, "||", enclose=bool(test) and len(signatures) > 1)
        if test:
            chips_test = f"({test})" if "||" in test else test
            group = [f"({chips_test} &&", *group[:-1], f"{group[-1]})"]
        words += [*group[:-1], f"{group[-1]} ||"]
    return _continued(words).removesuffix(" ||")


def _joined(tests: Sequence[str], operator: str, enclose: bool) -> list[str]:
    words = [*(f"{test} {operator}" for test in tests[:-1]), *tests[-1:]]
    if enclose and words:
        words[0] = f"({words[0]}"
        words[-1] += ")"
    return words


def _has_every_chip(plan: KernelPlan) -> bool:
    """Whether each chip that the project is built for has some lowered row."""
    target, arches = plan.target, {chip.npu_arch for chip in plan.chips}
    profiles = (target.profiles.get(chip.name) for chip in target.op.chips)
    return all(profile and profile.npu_arch in arches for profile in profiles)
