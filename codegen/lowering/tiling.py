"""The tiling struct, and the host function that fills it in."""

from collections.abc import Iterator, Sequence
from functools import reduce

from opsmith.codegen import cpp
from opsmith.codegen.helpers import helpers_for
from opsmith.codegen.host import get_input, in_namespace
from opsmith.codegen.lowering.dataflow import Check
from opsmith.codegen.lowering.errors import Unlowerable
from opsmith.codegen.lowering.plan import GRANULE, Entry, Plan, Stream
from opsmith.codegen.render import render
from opsmith.codegen.shapes.plain import DIMS, INT
from opsmith.codegen.shapes.printer import Statement, print_block
from opsmith.codegen.shapes.terms import Binding, Term, Unprintable
from opsmith.codegen.target import Parameter

_BLOCK_BITS = 256
_HELPERS = "../lowering/templates/tiling_helpers.h"
_INCLUDES = ("<array>", '"register/op_impl_registry.h"', '"tiling/platform/platform_ascendc.h"')


def struct(plan: Plan) -> cpp.Section:
    code = render(
        "tiling_data.h.j2",
        name=plan.target.op.name,
        has_rows=plan.has_rows,
        reduces=plan.outline.reduced is not None,
        strides=[it.strides for it in plan.streams if it.strides],
        fields=plan.fields,
    )
    return cpp.Section(code, ("<cstdint>",))


def function(plan: Plan) -> cpp.Section:
    row = plan.target.scope().declare("loweredRow")
    check_sets = list(dict.fromkeys(entry.lowered.checks for entry in plan.entries))
    statements = [
        *_walk(plan, row),
        *(Statement(f"tiling->{field.name} = ", field.value, ";") for field in plan.fields),
    ]
    try:
        block = print_block(plan.translator, _conditions(plan, check_sets, row), statements)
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
            "{" + ", ".join(cpp.ge_dtype(entry.dtypes[key]) for key in plan.keys) + "}",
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
        row=row,
        uses_row=any(row in line for line in block.lines),
        lines=block.lines,
        has_stub=plan.has_stub,
        has_rows=plan.has_rows,
        has_check_sets=len(check_sets) > 1,
        reduces=plan.outline.reduced is not None,
        has_smaller_outputs=any(it.strides for it in plan.outputs),
        reserved=max(chip.select_scratch for chip in plan.chips),
        unpadded=[chip.npu_arch for chip in plan.chips if not chip.data_copy_pad],
    )
    helpers = in_namespace("", *map(cpp.Section, helpers_for(code, (_HELPERS,))))
    return cpp.Section(f"{helpers.code}\n\n{code}", _INCLUDES)


def _get(parameter: Parameter, what: str) -> str:
    if parameter.is_output:
        return f"context->GetOutput{what}({parameter.index})"
    return get_input(parameter, what)


def _certain(plan: Plan, entry: Entry) -> tuple[object, ...]:
    return entry.chip, *(entry.dtypes[key] for key in plan.keys if key.port.kind == "required")


def _most_bits(plan: Plan) -> dict[tuple[object, ...], int]:
    """Without an optional port a call matches several rows, so its tile must suit them all."""
    bits: dict[tuple[object, ...], int] = {}
    for entry in plan.entries:
        key = _certain(plan, entry)
        bits[key] = max(bits.get(key, 0), plan.bits_per_element(entry))
    return bits


def _row_alignment(plan: Plan, entry: Entry) -> int:
    """The elements that make whole blocks in every buffer that is worked on row by row."""
    widths = [entry.dtypes[it.parameter].bits for it in plan.inputs + plan.outputs]
    return _BLOCK_BITS // min(*widths, 32)


def _conditions(plan: Plan, check_sets: Sequence[tuple[Check, ...]], row: str) -> dict[str, Term]:
    to, terms = plan.translator, plan.translator.terms
    conditions: dict[str, Term] = {}
    for check in dict.fromkeys(check for checks in check_sets for check in checks):
        tests = [
            terms.make(f"{row}.checks == {number}", "bool", binding=Binding.COMPARISON)
            for number, checks in enumerate(check_sets)
            if check in checks
        ]
        applies = terms.true if len(tests) == len(check_sets) else reduce(to.either, tests)
        condition = to.implies(applies, check.condition)
        if check.message in conditions:
            both = conditions[check.message], condition
            condition = terms.make("{} && {}", "bool", *both, binding=Binding.LOGIC)
        conditions[check.message] = condition
    return conditions


def _walk(plan: Plan, row: str) -> Iterator[Statement]:
    to, terms, reduced = plan.translator, plan.translator.terms, plan.outline.reduced
    streams = plan.inputs + plan.outputs
    if plan.has_blocked_formats and plan.has_rows:
        shapes = [terms.make(_get(it.parameter, "Shape"), "") for it in streams]
        yield Statement("CheckLayouts(", _braced(plan, shapes), ");")
    if not plan.has_rows:
        sizes = _braced(plan, [_shape(plan, it) for it in streams])
        yield Statement("tiling->total = CommonSize(", sizes, ");")
        return
    operands = [
        to.call("Broadcasting", _shape(plan, it), terms.make(f"tiling->{it.strides}", ""), type="")
        if it.strides
        else to.call("Spanning", _shape(plan, it), type="")
        for it in streams
    ]
    alignment = terms.make(f"{row}.rowAlignment", INT)
    tiling = terms.make("*tiling", "")
    if reduced is None:
        walk = to.call("WalkElements", tiling, _braced(plan, operands), alignment, type="")
    else:
        read = {
            plan.translator.input_shape(it.parameter.port.name)
            for it in plan.inputs
            if not it.strides
        }
        operands += [to.call("Spanning", it, type="") for it in reduced.operands if it not in read]
        walk = to.call(
            "WalkRows", tiling, _braced(plan, operands), reduced.axes, alignment, type=""
        )
    yield Statement("", walk, ";")
    for stream in plan.inputs:
        if stream.strides and any(it.dtypes[stream.parameter].bits < 8 for it in plan.entries):
            stride = terms.make(f"tiling->{stream.strides}[tiling->rank - 1]", INT)
            yield Statement("", to.call("CheckPacked", stride, alignment, type=""), ";")
    for stream in plan.row_outputs:
        shape = terms.make(_get(stream.parameter, "Shape"), "")
        yield Statement("CheckRowOutput(", shape, ", tiling->total);")


def _shape(plan: Plan, stream: Stream) -> Term:
    """An input that a call does not read has no say in the walk."""
    terms = plan.translator.terms
    shape = stream.shape or terms.make(f"StoredDims({_get(stream.parameter, 'Shape')})", DIMS)
    if stream.condition is None or (stream.condition.name.startswith("has") and not stream.shape):
        return shape
    return terms.choice(stream.condition.value, shape, plan.translator.term(()))


def _braced(plan: Plan, members: Sequence[Term]) -> Term:
    return plan.translator.terms.make("{{" + ", ".join(["{}"] * len(members)) + "}}", "", *members)
