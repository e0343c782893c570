"""Lowers every row of every chip, and gathers what their one kernel class must do."""

from collections import Counter
from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

from opsmith.codegen.cpp.expressions import HostExpr, Unprintable
from opsmith.codegen.kernel.errors import Unlowerable
from opsmith.codegen.kernel.lowering.dataflow import Dataflow, TilingExprBuilder
from opsmith.codegen.kernel.lowering.fields import Field, Fields, capitalised
from opsmith.codegen.kernel.lowering.presence import signature_program
from opsmith.codegen.kernel.lowering.rows import KernelInterface, LoweredSignature, SignatureLowerer
from opsmith.codegen.kernel.result import StubbedSignature
from opsmith.codegen.kernel.select.vectors import MASK
from opsmith.codegen.target import Parameter, Target
from opsmith.registry.chips.model import Chip
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.formats import UNBLOCKED
from opsmith.registry.model.definition import ChipConfig, Signature

GRANULE = 256  # elements: whole repeats for Compare, and whole blocks of a mask
QUEUE_BUFFERS = 2


class Access(NamedTuple):
    """A port that the kernel moves through the unified buffer."""

    parameter: Parameter
    shape: HostExpr | None  # where `compute:` reshapes it
    strides: str  # its field in the tiling struct; "" if it spans the whole walk
    condition: Field | None  # under which a call has it and needs it


class LoweredCase(NamedTuple):
    """A lowered row, as the kernel's build and the tiling function tell it from the others."""

    chip: Chip
    dtypes: Mapping[Parameter, DType]
    lowered: LoweredSignature


class KernelPlan(NamedTuple):
    target: Target
    builder: TilingExprBuilder
    entries: tuple[LoweredCase, ...]
    keys: tuple[Parameter, ...]  # the ports whose dtypes select an entry
    has_stub: bool
    has_blocked_formats: bool
    outline: KernelInterface
    inputs: tuple[Access, ...]
    outputs: tuple[Access, ...]
    row_outputs: tuple[Access, ...]
    fields: tuple[Field, ...]

    @property
    def streams(self) -> tuple[Access, ...]:
        return self.inputs + self.outputs + self.row_outputs

    @property
    def has_rows(self) -> bool:
        """Whether a tile is some rows of a matrix, and not just a run of elements."""
        return self.outline.reduced is not None or any(it.strides for it in self.streams)

    @property
    def chips(self) -> list[Chip]:
        return sorted({entry.chip for entry in self.entries}, key=lambda chip: chip.npu_arch)

    def bits_per_element(self, entry: LoweredCase) -> int:
        """What one element of a tile takes of the unified buffer."""
        queued = sum(entry.dtypes[it.parameter].bits for it in self.streams)
        return QUEUE_BUFFERS * queued + sum(entry.lowered.code.work_bits)


def make_plan(target: Target) -> tuple[KernelPlan | None, tuple[StubbedSignature, ...]]:
    _check_ports(target)
    lowerer = _Lowerer(target)
    signatures = [(chip, signature) for chip in target.op.chips for signature in chip.signatures]
    outcomes = [it for chip in target.op.chips for it in lowerer.outcomes(chip)]
    outlines = Counter(it.lowered.outline for it in outcomes if isinstance(it, LoweredCase))
    keys = tuple(parameter for parameter in target.parameters if parameter.macro)
    selectors = [
        (
            it.npu_arch if (it := target.profiles.get(chip.name)) else chip.name,
            *_dtypes(target, signature),
        )
        for chip, signature in signatures
    ]
    settled: dict[tuple[object, ...], LoweredCase | str] = {}
    outline = max(outlines, key=outlines.__getitem__, default=None)
    for selector, outcome in zip(selectors, outcomes, strict=True):
        if isinstance(outcome, LoweredCase) and outcome.lowered.outline != outline:
            outcome = "its compute: walks other shapes there than in most rows"
        settled[selector] = _shared(settled.get(selector, outcome), outcome)
    stubbed = tuple(
        StubbedSignature(chip.name, signature, reason)
        for (chip, signature), selector in zip(signatures, selectors, strict=True)
        if isinstance(reason := settled[selector], str)
    )
    entries = tuple(it for it in settled.values() if isinstance(it, LoweredCase))
    return (lowerer.plan(entries, keys, bool(stubbed)) if entries else None), stubbed


def _dtypes(target: Target, signature: Signature) -> list[DType]:
    """Those that a build's macros give."""
    return [slot.dtype for it, slot in zip(target.parameters, signature, strict=False) if it.macro]


def _shared(first: LoweredCase | str, second: LoweredCase | str) -> LoweredCase | str:
    """Rows that a build cannot tell apart share one kernel, or else the stub."""
    if isinstance(first, str) or isinstance(second, str):
        return first if isinstance(first, str) else second
    if first.dtypes == second.dtypes and first.lowered.code.methods == second.lowered.code.methods:
        return first
    return "it needs another kernel than a row that the dtype macros do not tell from it"


def _has_kernel_type(chip: Chip, dtype: DType) -> bool:
    """The complex types are declared only where some call takes them."""
    if dtype.kind == "complex":
        return any(dtype in dtypes for dtypes in chip.instructions.values())
    return dtype in chip.dtypes and (dtype.ascend_c is not None or dtype is MASK)


def _check_ports(target: Target) -> None:
    if target.op.compute is None:
        raise Unlowerable("it has no compute:")
    for parameter in target.parameters:
        if parameter.port.kind in ("dynamic", "virtual"):
            raise Unlowerable(f"{parameter.port.name} is a {parameter.port.kind} port")


class _Lowerer:
    """Shares the work on a row between chips."""

    def __init__(self, target: Target) -> None:
        self._target = target
        self._builder = TilingExprBuilder(target)
        self._fields = Fields(self._builder)
        self._signatures: dict[Signature, SignatureLowerer] = {}
        self._outcomes: dict[tuple[int, Signature], LoweredCase | str] = {}
        self._by_arch = {chip.npu_arch: chip for chip in reversed(list(target.profiles.values()))}

    def outcomes(self, config: ChipConfig) -> list[LoweredCase | str]:
        """For each row of a chip, its entry or the reason why it has none."""
        target, op = self._target, self._target.op
        if config.name not in target.profiles:
            return [f"there is no profile of {config.name} to list its calls"] * len(
                config.signatures
            )
        ports = [(it.name, it.kind) for it in (*config.inputs, *config.outputs)]
        shared = [(it.name, it.kind) for it in (*op.inputs, *op.outputs)]
        if ports != shared or len(shared) != len(target.parameters):
            return ["its chips have different ports"] * len(config.signatures)
        chip = self._by_arch[target.profiles[config.name].npu_arch]
        return [self._outcome(chip, signature) for signature in config.signatures]

    def _outcome(self, chip: Chip, signature: Signature) -> LoweredCase | str:
        if (chip.npu_arch, signature) not in self._outcomes:
            try:
                outcome: LoweredCase | str = self._entry(chip, signature)
            except (Unlowerable, Unprintable) as reason:
                outcome = str(reason)
            except RecursionError:
                outcome = "its compute: is too long a chain"
            self._outcomes[chip.npu_arch, signature] = outcome
        return self._outcomes[chip.npu_arch, signature]

    def _entry(self, chip: Chip, signature: Signature) -> LoweredCase:
        target = self._target
        if signature not in self._signatures:
            flow = Dataflow(signature_program(target.op, signature), self._builder)
            self._signatures[signature] = SignatureLowerer(target, signature, flow, self._fields)
        slots = dict(zip(target.parameters, signature, strict=True))
        lowered = self._signatures[signature].on(chip)
        outline = lowered.outline
        moved = [slots[it] for it in (*lowered.inputs, *outline.outputs, *outline.row_outputs)]
        layouts = {slot.format if slot.format not in UNBLOCKED else "" for slot in moved}
        if layouts != {""} and (len(layouts) > 1 or outline.reduced or outline.reshaped):
            raise Unlowerable("only elementwise operators in one blocked format are lowered")
        for slot in moved:
            if not _has_kernel_type(chip, slot.dtype):
                raise Unlowerable(f"a kernel for the chip has no type for {slot.dtype}")
        if any(slots[it].dtype.bits < 8 for it in (*outline.smaller, *outline.row_outputs)):
            raise Unlowerable("an output that is smaller than the others has less than 8 bits")
        most_bits = QUEUE_BUFFERS * sum(slot.dtype.bits for slot in signature) + sum(
            lowered.code.work_bits
        )
        if most_bits * GRANULE // 8 > chip.ub_size - chip.select_scratch:
            raise Unlowerable("its smallest tile does not fit in the unified buffer")
        return LoweredCase(
            chip, {parameter: slot.dtype for parameter, slot in slots.items()}, lowered
        )

    def plan(
        self, entries: tuple[LoweredCase, ...], keys: tuple[Parameter, ...], has_stub: bool
    ) -> KernelPlan:
        target, to, outline = self._target, self._builder, entries[0].lowered.outline
        needs: dict[Parameter, dict[HostExpr, None]] = {}
        for entry in entries:
            for parameter, condition in entry.lowered.inputs.items():
                needs.setdefault(parameter, {})[condition] = None
        inputs = tuple(
            self._input(it, outline, reduce(to.either, needs[it]))
            for it in target.inputs
            if it in needs
        )
        outputs = tuple(self._output(it, it in outline.smaller) for it in outline.outputs)
        row_outputs = tuple(
            self._output(it, False)._replace(strides="") for it in outline.row_outputs
        )
        fields = [it.condition for it in (*inputs, *outputs, *row_outputs) if it.condition]
        fields += [field for entry in entries for field in entry.lowered.code.fields]
        formats = {
            slot.format
            for chip in target.op.chips
            for signature in chip.signatures
            for slot in signature
        }
        return KernelPlan(
            target,
            to,
            entries,
            keys,
            has_stub,
            not formats <= UNBLOCKED,
            outline,
            inputs,
            outputs,
            row_outputs,
            tuple(dict.fromkeys(fields)),
        )

    def _input(self, parameter: Parameter, outline: KernelInterface, needed: HostExpr) -> Access:
        to, name = self._builder, parameter.port.name
        shape = dict(outline.reshaped).get(name)
        is_certain = needed is to.exprs.true
        spans = is_certain and (shape or to.input_shape(name)) is outline.space
        is_presence = parameter.port.kind == "optional" and needed is to.is_present(name)
        label = f"{'has' if is_presence else 'reads'}{capitalised(parameter.name)}"
        condition = None if is_certain else self._fields.condition(needed, label)
        return Access(parameter, shape, "" if spans else self._strides(parameter), condition)

    def _output(self, parameter: Parameter, is_smaller: bool) -> Access:
        if parameter.port.kind == "required":
            return Access(parameter, None, self._strides(parameter) if is_smaller else "", None)
        test = f"context->GetOutputShape({parameter.index}) != nullptr"
        given = self._builder.exprs.make(test, "bool")
        condition = self._fields.condition(given, f"has{capitalised(parameter.name)}")
        return Access(parameter, None, self._strides(parameter), condition)

    def _strides(self, parameter: Parameter) -> str:
        return self._fields.scope.declare(f"{parameter.name}Strides")
