"""The tiling struct, and the host function that fills it in."""

from collections.abc import Iterator, Sequence
from functools import reduce

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.expressions import HostExpr, HostOp, Precedence, Unprintable
from opsmith.codegen.cpp.render import render
from opsmith.codegen.host.context import get_input
from opsmith.codegen.host.shapes.plain import DIMS
from opsmith.codegen.host.shapes.printer import Statement, print_block
from opsmith.codegen.kernel.errors import Unlowerable
from opsmith.codegen.kernel.lowering.dataflow import Check
from opsmith.codegen.kernel.lowering.plan import GRANULE, Access, KernelPlan, LoweredCase
from opsmith.codegen.target import Parameter

_BLOCK_BITS = 256
_INCLUDES = ("<array>", '"register/op_impl_registry.h"', '"tiling/platform/platform_ascendc.h"')


def struct(plan: KernelPlan) -> spelling.Section:
    code = render(
        "tiling_data.h.j2",
        name=plan.target.op.name,
        has_rows=plan.has_rows,
        reduces=plan.outline.reduced is not None,
        strides=[it.strides for it in plan.streams if it.strides],
        fields=plan.fields,
    )
    return spelling.Section(code, ("<cstdint>",))


def function(plan: KernelPlan) -> spelling.Section:
    signature = plan.target.scope().declare("loweredRow")
    check_sets = list(dict.fromkeys(entry.lowered.checks for entry in plan.entries))
    statements = [
        *_walk(plan, signature),
        *(Statement(f"tiling->{field.name} = ", field.value, ";") for field in plan.fields),
    ]
    try:
        block = print_block(plan.builder, _conditions(plan, check_sets, signature), statements)
    except Unprintable as reason:
        raise Unlowerable(str(reason)) from None
    for parameter in block.values_read:
        if not parameter.port.value_depend:
            name = parameter.port.name
            raise Unlowerable(f"its tiling needs the values of {name}, which lacks value_depend")
    bits = _most_bits(plan)
    table = [
        [
            entry.chip.npu_arch,
            "{" + ", ".join(spelling.ge_dtype(entry.dtypes[key]) for key in plan.keys) + "}",
            bits[_certain(plan, entry)],
            *([_row_alignment(plan, entry)] if plan.has_rows else []),
            *([check_sets.index(entry.lowered.checks)] if len(check_sets) > 1 else []),
        ]
        for entry in plan.entries
    ]
    code = render(
        "tiling.cpp.j2",
        name=plan.target.op.name,
        granule=GRANULE,
        keys=plan.keys,
        descriptions=[f"DataTypeOf({_get(key, 'Desc')})" for key in plan.keys],
        table=["{" + ", ".join(map(str, cells)) + "}" for cells in table],
        row=signature,
        uses_row=any(signature in line for line in block.lines),
        lines=block.lines,
        has_stub=plan.has_stub,
        has_rows=plan.has_rows,
        has_check_sets=len(check_sets) > 1,
        reduces=plan.outline.reduced is not None,
        output_strides=[f"tiling->{it.strides}" for it in plan.outputs if it.strides],
        reserved=max(chip.select_scratch for chip in plan.chips),
        unpadded=[chip.npu_arch for chip in plan.chips if not chip.data_copy_pad],
    )
    return spelling.Section(code, _INCLUDES)


def _get(parameter: Parameter, what: str) -> str:
    if parameter.is_output:
        return f"context->GetOutput{what}({parameter.index})"
    return get_input(parameter, what)


def _certain(plan: KernelPlan, entry: LoweredCase) -> tuple[object, ...]:
    return entry.chip, *(entry.dtypes[key] for key in plan.keys if key.port.kind == "required")


def _most_bits(plan: KernelPlan) -> dict[tuple[object, ...], int]:
    """Without an optional port a call matches several rows, so its tile must suit them all."""
    bits: dict[tuple[object, ...], int] = {}
    for entry in plan.entries:
        key = _certain(plan, entry)
        bits[key] = max(bits.get(key, 0), plan.bits_per_element(entry))
    return bits


def _row_alignment(plan: KernelPlan, entry: LoweredCase) -> int:
    """The elements that make whole blocks in every buffer that is worked on row by row."""
    widths = [entry.dtypes[it.parameter].bits for it in plan.inputs + plan.outputs]
    return _BLOCK_BITS // min(*widths, 32)


def _conditions(
    plan: KernelPlan, check_sets: Sequence[tuple[Check, ...]], signature: str
) -> dict[str, HostExpr]:
    to, exprs = plan.builder, plan.builder.exprs
    conditions: dict[str, HostExpr] = {}
    for check in dict.fromkeys(check for checks in check_sets for check in checks):
        tests = [
            exprs.make(f"{signature}.checks == {number}", "bool", precedence=Precedence.COMPARISON)
            for number, checks in enumerate(check_sets)
            if check in checks
        ]
        applies = exprs.true if len(tests) == len(check_sets) else reduce(to.either, tests)
        condition = to.implies(applies, check.condition)
        if check.message in conditions:
            both = conditions[check.message], condition
            condition = exprs.operator(HostOp.AND, "bool", *both)
        conditions[check.message] = condition
    return conditions


def _walk(plan: KernelPlan, signature: str) -> Iterator[Statement]:
    to, exprs, reduced = plan.builder, plan.builder.exprs, plan.outline.reduced
    streams = plan.inputs + plan.outputs
    operands = plan.target.scope().declare("tensors")
    if not plan.has_rows:
        yield from _vector(plan, "Dims", operands, [_shape(plan, it) for it in streams])
        yield _line(plan, f"tiling->total = CommonSize({operands});")
        return
    if plan.has_blocked_formats:
        shapes = (_get(it.parameter, "Shape") for it in streams)
        yield _line(plan, spelling.wrapped("CheckLayouts({", shapes, "});"))
    members = [
        to.call("Broadcasting", _shape(plan, it), exprs.make(f"tiling->{it.strides}", ""), type="")
        if it.strides
        else to.call("Spanning", _shape(plan, it), type="")
        for it in streams
    ]
    if reduced is None:
        yield from _vector(plan, "Operand", operands, members)
        yield _line(plan, f"WalkElements(*tiling, {operands}, {signature}.rowAlignment);")
    else:
        listed = {to.input_shape(it.parameter.port.name) for it in plan.inputs if not it.strides}
        members += [to.call("Spanning", it, type="") for it in reduced.operands if it not in listed]
        yield from _vector(plan, "Operand", operands, members)
        axes = reduced.axes
        if reduced.operands[0] is not plan.outline.space:
            axes = to.call("FromEnd", axes, reduced.operands[0])
        yield Statement(f"WalkRows(*tiling, {operands}, ", axes, f", {signature}.rowAlignment);")
    for stream in plan.inputs:
        if stream.strides and any(it.dtypes[stream.parameter].bits < 8 for it in plan.entries):
            stride = f"tiling->{stream.strides}[tiling->rank - 1]"
            yield _line(plan, f"CheckPacked({stride}, {signature}.rowAlignment);")
    for stream in (it for it in plan.outputs if it.strides):
        yield _line(plan, f"CheckSmallerOutput({_get(stream.parameter, 'Shape')}, {operands});")
    for stream in plan.row_outputs:
        yield _line(plan, f"CheckRowOutput({_get(stream.parameter, 'Shape')}, tiling->total);")


def _shape(plan: KernelPlan, stream: Access) -> HostExpr:
    """An input that a call does not read has no say in the walk."""
    to, parameter = plan.builder, stream.parameter
    shape = stream.shape or to.exprs.make(f"StoredDims({_get(parameter, 'Shape')})", DIMS)
    if stream.condition is None or parameter.is_output:
        return shape
    if stream.shape is None and stream.condition.value is to.is_present(parameter.port.name):
        return shape
    return to.exprs.choice(stream.condition.value, shape, to.expr(()))


def _vector(
    plan: KernelPlan, type: str, name: str, members: Sequence[HostExpr]
) -> Iterator[Statement]:
    yield _line(plan, f"std::vector<{type}> {name};")
    yield from (Statement(f"{name}.push_back(", member, ");") for member in members)


def _line(plan: KernelPlan, text: str) -> Statement:
    return Statement("", plan.builder.exprs.make(text, ""), "")
