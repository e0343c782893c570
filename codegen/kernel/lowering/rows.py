"""Lowers one row on one chip to the methods of a formula, and says what they need around them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.kernel.errors import Unlowerable
from opsmith.codegen.kernel.lowering.dataflow import Check, Dataflow, Reduced
from opsmith.codegen.kernel.lowering.fields import Field, Fields
from opsmith.codegen.kernel.lowering.listing import Listing
from opsmith.codegen.kernel.lowering.schedule import Buffers, Variable, schedule
from opsmith.codegen.kernel.select.selection import Selector
from opsmith.codegen.kernel.select.vectors import ROW_REDUCTIONS, Scalar, Scratch, VectorOp
from opsmith.codegen.target import Parameter, Target
from opsmith.registry.chips.model import Chip
from opsmith.registry.model.definition import Signature

_MOST_WORK_BUFFERS = 56  # a kernel has 64, and its queues take some


class Method(NamedTuple):
    name: str
    lines: tuple[str, ...]
    tile: str  # the name of its Tile parameter
    used: frozenset[str]  # its other parameters that the lines name


class Code(NamedTuple):
    methods: tuple[Method, ...]
    work_bits: tuple[int, ...]  # of each work buffer, for one element
    fields: tuple[Field, ...]
    calls: frozenset[str]


class KernelInterface(NamedTuple):
    """What the rows of an operator must agree on, to share one pipeline and tiling function."""

    outputs: tuple[Parameter, ...]  # those with an element for each element of a tile
    row_outputs: tuple[Parameter, ...]  # those with one for each row
    smaller: tuple[Parameter, ...]  # the outputs that may not span the whole walk
    space: HostExpr  # the shape of the walk
    reshaped: tuple[tuple[str, HostExpr], ...]
    reduced: Reduced | None
    passes: int  # of reductions


class LoweredSignature(NamedTuple):
    outline: KernelInterface
    inputs: Mapping[Parameter, HostExpr]  # those that it reads, each with the condition for that
    checks: tuple[Check, ...]
    code: Code
    limits: frozenset[str]


class SignatureLowerer:
    """Chips mostly pick the same calls for a row, and then share what follows from them."""

    def __init__(
        self, target: Target, signature: Signature, flow: Dataflow, fields: Fields
    ) -> None:
        self._target, self._flow, self._fields = target, flow, fields
        self._dtypes = {
            it: slot.dtype for it, slot in zip(target.parameters, signature, strict=True)
        }
        pairs = zip(target.outputs, flow.program.outputs, strict=True)
        self._outputs = {output: node for output, node in pairs if node is not None}
        self._inputs = {it.port.name: it for it in target.inputs if it.port.name in flow.inputs}
        self._by_calls: dict[tuple[object, ...], LoweredSignature] = {}

    def on(self, chip: Chip) -> LoweredSignature:
        flow, selector = self._flow, Selector(self._flow, chip)
        results = {output: selector.output(node) for output, node in self._outputs.items()}
        vectors = _reachable(list(results.values()))
        checks = [flow.check(*demand) for demand in selector.demands]
        key = *map(_described, vectors), *(it.serial for it in results.values()), *checks
        if key not in self._by_calls:
            self._by_calls[key] = LoweredSignature(
                self._outline(results),
                {it: flow.needs(flow.inputs[name]) for name, it in self._inputs.items()},
                (*flow.checks, *checks),
                self._code(vectors, results, selector.names),
                frozenset(),
            )
        return self._by_calls[key]._replace(limits=frozenset(selector.limits))

    def _outline(self, results: Mapping[Parameter, VectorOp]) -> KernelInterface:
        flow, nodes = self._flow, self._outputs
        whole = [output for output, vector in results.items() if not vector.per_row]
        space = flow.broadcast(
            [*(it.args[0] for it in flow.reductions), *map(nodes.__getitem__, whole)]
        )
        return KernelInterface(
            tuple(whole),
            tuple(output for output in results if output not in whole),
            tuple(it for it in whole if flow.broadcast([nodes[it]]) is not space),
            space,
            tuple(flow.reshaped().items()),
            flow.reduced(),
            max(vector.passes for vector in results.values()),
        )

    def _code(
        self,
        vectors: Sequence[VectorOp],
        results: Mapping[Parameter, VectorOp],
        names: Mapping[VectorOp, str],
    ) -> Code:
        buffers = Buffers()
        ready = {v: self._port(self._inputs[str(v.args[0])]) for v in vectors if v.call == "input"}
        totals = [vector for vector in vectors if vector.call in ROW_REDUCTIONS]
        stages: dict[str, list[tuple[VectorOp, Variable]]] = {}
        for total in sorted(totals, key=lambda total: total.passes):
            bits, name = total.dtype.bits, names.get(total, f"row{total.call[:3]}")
            ready[total] = Variable(total.dtype, bits, name, buffer=buffers.take(bits))
            stages.setdefault("Begin", []).append((total.operands[0], ready[total]))
            stages.setdefault(f"Reduce{total.passes}", []).append((total, ready[total]))
        for output, vector in sorted(results.items(), key=lambda result: result[1].per_row):
            stage = "Finish" if vector.per_row else "Evaluate"
            stages.setdefault(stage, []).append((vector, self._port(output)))
        methods, fields, calls = [], [], set()
        for name, targets in stages.items():
            code = schedule(targets, ready, names, buffers)
            listing = Listing(self._fields, self._target.scope(), name not in ("Begin", "Finish"))
            lines = tuple(listing.lines(code))
            used = listing.ports_used | ({"tiling"} if listing.fields_read else set())
            methods.append(Method(name, lines, listing.tile, frozenset(used)))
            fields += listing.fields_read
            calls |= {instruction.call for instruction in code}
        if len(buffers.bits) > _MOST_WORK_BUFFERS:
            raise Unlowerable(f"it keeps more than {_MOST_WORK_BUFFERS} values at once")
        return Code(tuple(methods), tuple(buffers.bits), tuple(fields), frozenset(calls))

    def _port(self, parameter: Parameter) -> Variable:
        dtype = self._dtypes[parameter]
        return Variable(dtype, dtype.bits, parameter.name, is_port=True)


def _described(value: object) -> object:
    """Equal for the same call on two chips."""
    match value:
        case VectorOp():
            args = (it.serial if isinstance(it, VectorOp) else _described(it) for it in value.args)
            return value.serial, value.call, value.dtype, value.works_as, value.per_row, *args
        case Scalar():
            number = value.value if isinstance(value.value, HostExpr) else repr(value.value)
            return number, value.meaning, value.dtype, value.is_negated
        case Scratch():
            return value.dtype, value.bits
    return value


def _reachable(roots: Sequence[VectorOp]) -> list[VectorOp]:
    found: set[VectorOp] = set()
    pending = list(roots)
    while pending:
        if (vector := pending.pop()) not in found:
            found.add(vector)
            pending += vector.operands
    return sorted(found, key=lambda vector: vector.serial)
