"""The tiling struct, and the host function that fills it in."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.expressions import HostExpr, HostOp, Precedence
from opsmith.codegen.cpp.helpers import helpers_for
from opsmith.codegen.cpp.render import render, source
from opsmith.codegen.host.shapes.printer import Block, Statement, print_block
from opsmith.codegen.kernel.emit import support
from opsmith.codegen.kernel.emit.cases import LoweredCase, Lowering
from opsmith.codegen.kernel.emit.fields import Field
from opsmith.codegen.kernel.emit.kernel import Group, namespace
from opsmith.codegen.kernel.emit.plan import Demands, PlanWriter, stage_labels
from opsmith.codegen.kernel.errors import NeedsValues
from opsmith.codegen.kernel.graph.flow import Check
from opsmith.codegen.kernel.graph.fuse import Anchor
from opsmith.codegen.kernel.graph.host import TilingExprBuilder
from opsmith.registry.chips.model import Chip
from opsmith.registry.common.limits import KERNEL_RANK
from opsmith.registry.datatypes.formats import ND

_INCLUDES = ("<array>", '"register/op_impl_registry.h"', '"tiling/platform/platform_ascendc.h"')
_PLANNER = (  # each after those that it uses
    *("views.h", "tasks.h", "drafts.h", "tile_sizes.h"),
    *("map_tasks.h", "reduction_tasks.h"),
    *("movement.h", "in_place.h"),
    *("gathers.h", "scan_tasks.h", "ranking_tasks.h", "scatter_tasks.h", "window_tasks.h"),
    *("factors.h", "convolution.h", "product_tasks.h", "epilogues.h", "attention_tasks.h"),
    "schedule.h",
)
_MOST_NUMBERS = 1280  # so that the tiling data, which the kernel copies to its stack, stays small
_REMARKS = {
    "plan": " // which tasks a call gets",
    "checks": " // which conditions a call must meet",
    "Result": " // an Element",
    "Bias": " // an Element",
    "WorkBits": " // that the stage's formulas take of `work`, for one element",
}


class _Row(NamedTuple):
    case: LoweredCase
    plan: int
    sizes: dict[str, int]


def merged_demands(lowering: Lowering) -> Demands:
    demands = [case.plan.demands for case in lowering.cases]
    most = Demands(*map(max, zip(*demands, strict=True)))
    return most._replace(is_flat=all(it.is_flat for it in demands))


def struct(lowering: Lowering, demands: Demands) -> spelling.Section:
    rank = 2 if demands.is_flat else 2 + KERNEL_RANK * (2 if demands.cuts_axes else 1)
    jobs = "\n".join(map(source, ["cube_jobs.h", "jobs.h"] if lowering.uses_cube else ["jobs.h"]))
    code = render(
        "tiling_data.h.j2",
        name=lowering.target.op.name,
        namespace=namespace(lowering),
        demands=demands,
        rank=rank,
        numbers=min((demands.jobs + demands.accesses) * rank, _MOST_NUMBERS) + demands.listed,
        workspace=len(lowering.target.parameters),
        jobs=support.specialised(jobs, (), {"HAS_PRODUCTS": lowering.uses_cube}),
        fields=_fields(lowering),
    )
    return spelling.Section(code, ("<cstdint>",))


def function(lowering: Lowering, groups: Sequence[Group]) -> spelling.Section:
    host, keys, rows = lowering.host, lowering.keys, _rows(lowering, groups)
    plans = [[row for row in rows if row.plan == plan] for plan in sorted({it.plan for it in rows})]
    writers = [PlanWriter(own[0].case.flow, _shared_sizes(own)) for own in plans]
    check_sets = list(dict.fromkeys(row.case.checks for row in rows))
    for row in rows:
        row.sizes.update(plan=row.plan, checks=check_sets.index(row.case.checks))
    columns = [
        *(label for label, many in (("plan", plans), ("checks", check_sets)) if len(many) > 1),
        *dict.fromkeys(label for it in writers for label in it.sizes if label in it.read),
    ]
    has_formats = any(_needs_formats(rows, cases) for cases in lowering.builds.values())
    ports = lowering.target.parameters if has_formats else ()
    code = render(
        "tiling.cpp.j2",
        keys=keys,
        columns=[
            (it, next((v for k, v in _REMARKS.items() if it.endswith(k)), "")) for it in columns
        ],
        dtypes=[f"DataTypeOf({host.ask(key, 'Desc').form})" for key in keys],
        formats=[f"FormatOf({host.ask(port, 'Desc').form})" for port in ports],
        table=list(dict.fromkeys(_cells(lowering, row, columns, has_formats) for row in rows)),
        row=host.row,
        lines=_body(lowering, writers, check_sets),
        has_stub=bool(lowering.stubbed),
    )
    planner = "\n\n".join(helpers_for(code, _PLANNER))
    head = f"using namespace {namespace(lowering)};\n\nnamespace {{\n{planner}\n}} // namespace"
    return spelling.Section(f"{head}\n\n{code}", _INCLUDES)


def _fields(lowering: Lowering) -> list[Field]:
    codes = [code for case in lowering.cases for code in case.stages]
    read = (it for code in codes for own in code.formulas for it in own.fields)
    return list(dict.fromkeys([*read, *(it for code in codes for it in code.flags)]))


def _rows(lowering: Lowering, groups: Sequence[Group]) -> list[_Row]:
    """In the kernel's order, so a call without an optional input finds the row it is built as."""
    plans: dict[object, int] = {}
    rows = []
    for group in groups:
        own = []
        for case, numbers in zip(group.cases, group.numbers, strict=True):
            sizes = dict(case.plan.sizes)
            for place, (number, code) in enumerate(zip(numbers, case.stages, strict=True), 1):
                values = number, code.work_bits, 1 if code.is_native else 0
                sizes |= zip(stage_labels(place), values, strict=True)
            own.append(_Row(case, plans.setdefault(case.plan.statements, len(plans)), sizes))
        rows += sorted(own, key=lambda row: _open_formats(row.case))
    _share_work(lowering, rows)
    return rows


def _open_formats(case: LoweredCase) -> int:
    return sum(1 for slot in case.flow.ports.slots.values() if slot.format == ND)


def _share_work(lowering: Lowering, rows: Sequence[_Row]) -> None:
    """Without an optional input, a call may run any row's binary, so it needs room for them all."""
    certain = [key for key in lowering.keys if key.port.kind != "optional"]
    alike: dict[object, list[_Row]] = {}
    for row in rows:
        dtypes = row.case.dtypes
        alike.setdefault((row.case.chip, row.plan, *(dtypes[key] for key in certain)), []).append(
            row
        )
    for own in alike.values():
        for place in range(1, len(own[0].case.stages) + 1):
            label = stage_labels(place)[1]
            most = max(row.sizes[label] for row in own)
            for row in own:
                row.sizes[label] = most


def _shared_sizes(rows: Sequence[_Row]) -> dict[str, int]:
    first = rows[0].sizes
    return {k: value for k, value in first.items() if all(row.sizes[k] == value for row in rows)}


def _needs_formats(rows: Sequence[_Row], cases: Sequence[LoweredCase]) -> bool:
    if len(cases) == 1:
        return False
    own = [row.sizes for row in rows if any(row.case is case for case in cases)]
    return any(sizes != own[0] for sizes in own)


def _cells(lowering: Lowering, row: _Row, columns: Sequence[str], has_formats: bool) -> str:
    slots = row.case.flow.ports.slots
    lists = [[spelling.ge_dtype(slots[key].dtype) for key in lowering.keys]]
    if has_formats:
        lists.append([spelling.ge_format(slot.format) for slot in slots.values()])
    cells = [
        str(row.case.chip.npu_arch),
        *(f"{{{', '.join(members)}}}" for members in lists),
        *(str(row.sizes.get(column, 0)) for column in columns),
    ]
    return f"{{{', '.join(cells)}}}"


def _body(
    lowering: Lowering, writers: Sequence[PlanWriter], check_sets: Sequence[tuple[Check, ...]]
) -> list[str]:
    host, machine = lowering.host, _machine(lowering)
    is_tiled_alike = lowering.anchors <= {Anchor.MAP, Anchor.REDUCTION}
    in_place = Statement("", host.call("StoreInPlace", host.plan, machine, type=""), ";")
    arguments = host.exprs.make("context, {}, {}, *tiling", "", host.plan, machine)
    statements = [
        *(Statement(f"tiling->{it.name} = ", it.value, ";") for it in _fields(lowering)),
        Statement("Plan ", host.plan, ";"),
        *_plans(host, writers),
        *([in_place] if is_tiled_alike and merged_demands(lowering).copies_back else []),
        Statement("Schedule(", arguments, ");"),
    ]
    variables = [name for writer in writers for name in writer.variables]
    block = print_block(host, _conditions(host, check_sets), statements, variables)
    hidden = [it.port.name for it in block.values_read if not it.port.value_depend]
    if not set(hidden) <= set(lowering.values_needed):
        raise NeedsValues(hidden)
    is_row_read = any(f"{host.row}." in line for line in block.lines)
    return block.lines if is_row_read else [f"(void){host.row};", *block.lines]


def _plans(host: TilingExprBuilder, writers: Sequence[PlanWriter]) -> Iterator[Statement | Block]:
    if len(writers) == 1:
        yield from writers[0].statements
        return
    for number, writer in enumerate(writers):
        yield Block("if (", _row_has(host, "plan", number), ")", writer.statements)


def _machine(lowering: Lowering) -> HostExpr:
    host, chips = lowering.host, lowering.chips

    def where(has: Callable[[Chip], bool]) -> HostExpr:
        tests = [_row_has(host, "arch", chip.npu_arch) for chip in chips if has(chip)]
        is_everywhere = len(tests) == len(chips)
        return host.exprs.true if is_everywhere else reduce(host.either, tests, host.exprs.false)

    context, reserved = host.exprs.make("context", "auto"), max(it.select_scratch for it in chips)
    features = where(lambda chip: chip.data_copy_pad), where(lambda chip: chip.split_cores)
    machine = host.call("MachineOf", context, reserved, *features, type="Machine")
    if lowering.uses_cube:
        has_cube = where(support.CHIP_FEATURES["HAS_CUBE"])
        machine = host.call("WithCube", context, machine, has_cube, type="Machine")
    has_threads = where(support.CHIP_FEATURES["HAS_THREADS"])
    if merged_demands(lowering).looks_up and has_threads is not host.exprs.false:
        machine = host.call("WithThreads", context, machine, has_threads, type="Machine")
    host.names[machine] = "machine"
    return machine


def _row_has(host: TilingExprBuilder, column: str, value: int) -> HostExpr:
    test = f"{host.row}.{column} == {value}"
    return host.exprs.make(test, "bool", precedence=Precedence.COMPARISON)


def _conditions(
    host: TilingExprBuilder, check_sets: Sequence[tuple[Check, ...]]
) -> dict[str, HostExpr]:
    conditions: dict[str, HostExpr] = {}
    for check in dict.fromkeys(check for checks in check_sets for check in checks):
        tests = [_row_has(host, "checks", n) for n, it in enumerate(check_sets) if check in it]
        applies = host.exprs.true if len(tests) == len(check_sets) else reduce(host.either, tests)
        condition = host.implies(applies, check.condition)
        if check.message in conditions:
            both = conditions[check.message], condition
            condition = host.exprs.operator(HostOp.AND, "bool", *both)
        conditions[check.message] = condition
    return conditions
