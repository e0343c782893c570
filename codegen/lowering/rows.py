"""Lowers one row on one chip to the methods of a formula, and says what they need around them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from opsmith.codegen.lowering.dataflow import Check, Dataflow, Reduced
from opsmith.codegen.lowering.errors import Unlowerable
from opsmith.codegen.lowering.fields import Field, Fields
from opsmith.codegen.lowering.listing import Listing
from opsmith.codegen.lowering.schedule import Buffers, Variable, schedule
from opsmith.codegen.lowering.selection import Selector
from opsmith.codegen.lowering.vectors import ROW_REDUCTIONS, Vector
from opsmith.codegen.shapes.terms import Term
from opsmith.codegen.target import Parameter, Target
from opsmith.registry.chips.model import Chip
from opsmith.registry.model import Row

_MOST_WORK_BUFFERS = 56  # a kernel has 64, and its queues take some


class Method(NamedTuple):
    name: str
    lines: tuple[str, ...]
    tile: str  # the name of its Tile parameter
    used: frozenset[str]  # its other parameters that the lines name


@dataclass(frozen=True, slots=True)
class Outline:
    """What the rows of an operator must agree on, to share one pipeline and tiling function."""

    outputs: tuple[Parameter, ...]  # those with an element for each element of a tile
    row_outputs: tuple[Parameter, ...]  # those with one for each row
    smaller: tuple[Parameter, ...]  # the outputs that may not span the whole walk
    space: Term  # the shape of the walk
    reshaped: tuple[tuple[str, Term], ...]
    reduced: Reduced | None
    passes: int  # of reductions


@dataclass(frozen=True, slots=True)
class LoweredRow:
    outline: Outline
    inputs: Mapping[Parameter, Term]  # those that it reads, each with the condition for that
    checks: tuple[Check, ...]
    fields: tuple[Field, ...]
    methods: tuple[Method, ...]
    work_bits: tuple[int, ...]  # of each work buffer, for one element
    calls: frozenset[str]


def lower_row(target: Target, chip: Chip, row: Row, flow: Dataflow, fields: Fields) -> LoweredRow:
    selector = Selector(flow, chip)
    pairs = zip(target.outputs, flow.program.outputs, strict=True)
    nodes = {output: node for output, node in pairs if node is not None}
    results = {output: selector.output(node) for output, node in nodes.items()}
    vectors = _reachable(list(results.values()))
    dtypes = {it: slot.dtype for it, slot in zip(target.parameters, row, strict=True)}
    inputs = {it.port.name: it for it in target.inputs if it.port.name in flow.inputs}

    def port(parameter: Parameter) -> Variable:
        return Variable(dtypes[parameter], dtypes[parameter].bits, parameter.name, is_port=True)

    buffers = Buffers()
    ready = {it: port(inputs[str(it.args[0])]) for it in vectors if it.call == "input"}
    totals = [vector for vector in vectors if vector.call in ROW_REDUCTIONS]
    for total in totals:
        bits, name = total.dtype.bits, selector.names.get(total, f"row{total.call[:3]}")
        ready[total] = Variable(total.dtype, bits, name, buffer=buffers.take(bits))
    passes = max((total.passes for total in totals), default=0)
    stages = {
        "Begin": [(total.operands[0], ready[total]) for total in totals],
        **{
            f"Reduce{number}": [(it, ready[it]) for it in totals if it.passes == number]
            for number in range(1, passes + 1)
        },
        "Evaluate": [(it, port(output)) for output, it in results.items() if not it.per_row],
        "Finish": [(it, port(output)) for output, it in results.items() if it.per_row],
    }
    methods, fields_read, calls = [], [], set()
    for name, targets in stages.items():
        if targets:
            code = schedule(targets, ready, selector.names, buffers)
            listing = Listing(fields, target.scope(), has_rows=name not in ("Begin", "Finish"))
            lines = tuple(listing.lines(code))
            used = listing.ports_used | ({"tiling"} if listing.fields_read else set())
            methods.append(Method(name, lines, listing.tile, frozenset(used)))
            fields_read += listing.fields_read
            calls |= {instruction.call for instruction in code}
    if len(buffers.bits) > _MOST_WORK_BUFFERS:
        raise Unlowerable(f"it keeps more than {_MOST_WORK_BUFFERS} values at once")

    whole = [output for output, vector in results.items() if not vector.per_row]
    space = flow.broadcast([*(it.args[0] for it in flow.reductions), *(nodes[it] for it in whole)])
    outline = Outline(
        tuple(whole),
        tuple(output for output in results if output not in whole),
        tuple(it for it in whole if flow.broadcast([nodes[it]]) is not space),
        space,
        tuple(flow.reshaped().items()),
        flow.reduced(),
        passes,
    )
    return LoweredRow(
        outline,
        {parameter: flow.needs(flow.inputs[name]) for name, parameter in inputs.items()},
        (*flow.checks, *selector.checks),
        tuple(fields_read),
        tuple(methods),
        tuple(buffers.bits),
        frozenset(calls),
    )


def _reachable(roots: Sequence[Vector]) -> list[Vector]:
    found: set[Vector] = set()
    pending = list(roots)
    while pending:
        if (vector := pending.pop()) not in found:
            found.add(vector)
            pending += vector.operands
    return sorted(found, key=lambda vector: vector.serial)
