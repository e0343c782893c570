"""Lowers every row of every chip, and gathers the rows that one build cannot tell apart."""

from collections.abc import Callable, Container, Mapping, Sequence
from typing import NamedTuple, TypeVar

from opsmith.codegen.cpp.expressions import Unprintable
from opsmith.codegen.kernel.emit.anchors.table import WRITERS
from opsmith.codegen.kernel.emit.fields import Fields
from opsmith.codegen.kernel.emit.formula import FormulaWriter
from opsmith.codegen.kernel.emit.plan import PlanWriter
from opsmith.codegen.kernel.emit.stages import Coder, StageCode
from opsmith.codegen.kernel.errors import Blocked, Unlowerable
from opsmith.codegen.kernel.graph.flow import Check, Flow
from opsmith.codegen.kernel.graph.fuse import Anchor, Stage
from opsmith.codegen.kernel.graph.host import TilingExprBuilder
from opsmith.codegen.kernel.graph.products import CubeDtypes
from opsmith.codegen.kernel.result import KEPT, Blocker, BuildKey, StubbedSignature, build_key
from opsmith.codegen.target import Parameter, Target
from opsmith.registry.chips.model import Chip
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.model.definition import ChipConfig, Signature

_SMALLEST_TILE = 512  # elements: MIN_CAPACITY in planner/tile_sizes.h
_WIDEST_ELEMENT = 64  # bits

Result = TypeVar("Result")


class LoweredCase(NamedTuple):
    """One row on one architecture."""

    chip: Chip
    flow: Flow
    plan: PlanWriter
    stages: tuple[StageCode, ...]

    @property
    def dtypes(self) -> Mapping[Parameter, DType]:
        return {parameter: slot.dtype for parameter, slot in self.flow.ports.slots.items()}

    @property
    def checks(self) -> tuple[Check, ...]:
        own = (check for code in self.stages for it in code.formulas for check in it.checks)
        return *self.flow.checks, *own


class Lowering(NamedTuple):
    target: Target
    host: TilingExprBuilder
    builds: Mapping[BuildKey, list[LoweredCase]]  # a build's rows differ only in their formats
    stubbed: tuple[StubbedSignature, ...]
    values_needed: Sequence[str]  # inputs that have value_depend on each chip with lowered rows

    @property
    def cases(self) -> list[LoweredCase]:
        return [case for cases in self.builds.values() for case in cases]

    @property
    def anchors(self) -> set[Anchor]:
        return {stage.anchor for case in self.cases for stage in case.flow.stages}

    @property
    def uses_cube(self) -> bool:
        """If one row does, every row's kernel is a mixed one on the chips that have a cube."""
        return any(anchor.is_on_cube for anchor in self.anchors)

    @property
    def keys(self) -> list[Parameter]:
        """The ports whose dtypes a build's macros give."""
        return [parameter for parameter in self.target.parameters if parameter.macro]

    @property
    def chips(self) -> list[Chip]:
        return sorted({case.chip for case in self.cases}, key=lambda chip: chip.npu_arch)


def lower_rows(
    target: Target, kept: Container[BuildKey], values_needed: Sequence[str] = ()
) -> Lowering:
    """`kept` are the builds that stay with the user's kernel, even if they could be lowered."""
    lowerer = _Lowerer(target, values_needed)
    rows = [(chip, row) for chip in target.op.chips for row in chip.signatures]
    builds: dict[BuildKey, list[LoweredCase]] = {}
    blocked: dict[BuildKey, Sequence[Blocker]] = {}
    for chip, signature in rows:
        key, outcome = build_key(target, chip, signature), lowerer.outcome(chip, signature)
        if not isinstance(outcome, LoweredCase):
            blocked.setdefault(key, outcome)
        elif key in kept:
            blocked.setdefault(key, [KEPT])
        elif outcome not in builds.setdefault(key, []):
            builds[key].append(outcome)
    for key, cases in builds.items():
        if any(case.dtypes != cases[0].dtypes for case in cases):
            reason = "it needs another kernel than a row that the dtype macros do not tell from it"
            blocked.setdefault(key, [Blocker(reason)])
    stubbed = tuple(
        StubbedSignature(chip.name, signature, tuple(dict.fromkeys(blocked[key])))
        for chip, signature in rows
        if (key := build_key(target, chip, signature)) in blocked
    )
    lowered = {key: cases for key, cases in builds.items() if key not in blocked}
    return Lowering(target, lowerer.host, lowered, stubbed, values_needed)


class _Row(NamedTuple):
    flow: Flow
    plan: PlanWriter | None  # None if the flow has blockers
    writer: FormulaWriter


class _Lowerer:
    """Shares the work on a row between chips."""

    def __init__(self, target: Target, values_needed: Sequence[str]) -> None:
        self._values_needed = values_needed
        self.host = TilingExprBuilder(target)
        self._target, self._fields = target, Fields(self.host)
        self._rows: dict[tuple[Signature, CubeDtypes | None], _Row | Sequence[Blocker]] = {}
        self._outcomes: dict[tuple[Chip, Signature], LoweredCase | Sequence[Blocker]] = {}
        self._by_arch = {chip.npu_arch: chip for chip in reversed(list(target.profiles.values()))}

    def outcome(self, config: ChipConfig, signature: Signature) -> LoweredCase | Sequence[Blocker]:
        if reason := _unfit(self._target, config) or _hidden(config, self._values_needed):
            return [Blocker(reason)]
        chip = self._by_arch[self._target.profiles[config.name].npu_arch]
        cube = CubeDtypes.of(chip)
        row = self._rows.get((signature, None)) or self._rows.get((signature, cube))
        if row is None:
            row = _or_blockers(lambda: self._row(signature, cube))
            is_shared = not (isinstance(row, _Row) and row.flow.depends_on_cube)
            self._rows[signature, None if is_shared else cube] = row
        if not isinstance(row, _Row):
            return row
        if (chip, signature) not in self._outcomes:
            self._outcomes[chip, signature] = _or_blockers(lambda: _case(row, chip))
        return self._outcomes[chip, signature]

    def _row(self, signature: Signature, cube: CubeDtypes) -> _Row:
        flow = Flow(self.host, signature, cube)
        plan = None if flow.blockers else PlanWriter(flow, {})
        for slot in signature:
            if slot.dtype.kind == "opaque" or slot.dtype.bits.bit_count() != 1:
                raise Unlowerable(f"a kernel cannot move {slot.dtype}")
            if slot.dtype.bits > _WIDEST_ELEMENT:
                raise Unlowerable(f"a kernel has no type for {slot.dtype}")
        return _Row(flow, plan, FormulaWriter(flow, self._fields))


def _unfit(target: Target, config: ChipConfig) -> str:
    op = target.op
    if op.compute is None:
        return "it has no compute:"
    if config.name not in target.profiles:
        return f"there is no profile of {config.name} to list its calls"
    ports = [(it.name, it.kind) for it in (*config.inputs, *config.outputs)]
    shared = [(it.name, it.kind) for it in (*op.inputs, *op.outputs)]
    if ports != shared or len(shared) != len(target.parameters):
        return "its chips have different ports"
    return next((f"{name} is a virtual port" for name, kind in ports if kind == "virtual"), "")


def _hidden(config: ChipConfig, needed: Sequence[str]) -> str:
    names = (it.name for it in config.inputs if it.name in needed and not it.value_depend)
    return next(
        (f"its tiling needs the values of {it}, which lacks value_depend" for it in names), ""
    )


def _case(row: _Row, chip: Chip) -> LoweredCase:
    flow, codes, blockers = row.flow, [], list(row.flow.blockers)
    for stage in flow.stages:
        try:
            codes.append(WRITERS[stage.anchor].code(Coder(flow, row.writer, stage, chip)))
            _check_room(stage, codes[-1], chip)
        except Blocked as blocked:
            blockers += blocked.blockers
    if blockers or row.plan is None:
        raise Blocked(blockers)
    return LoweredCase(chip, flow, row.plan, tuple(codes))


def _check_room(stage: Stage, code: StageCode, chip: Chip) -> None:
    tensors = [*stage.loads, *stage.results, *stage.totals * 4]
    bits = code.work_bits + sum(tensor.dtype.bits for tensor in tensors) + 4 * _WIDEST_ELEMENT
    if bits * _SMALLEST_TILE // 8 > chip.ub_size - chip.select_scratch:
        raise Unlowerable("its smallest tile does not fit in the unified buffer")


def _or_blockers(make: Callable[[], Result]) -> Result | Sequence[Blocker]:
    try:
        return make()
    except Blocked as blocked:
        return blocked.blockers
    except (Unlowerable, Unprintable) as reason:
        return [Blocker(str(reason))]
    except RecursionError:
        return [Blocker("its compute: is too long a chain")]
