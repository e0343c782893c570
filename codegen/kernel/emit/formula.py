"""One formula on one chip: a function from whole tiles to whole tiles."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.expressions import HostExpr, Unprintable
from opsmith.codegen.kernel.emit.allocate import Buffers, Variable, schedule
from opsmith.codegen.kernel.emit.fields import Field, Fields
from opsmith.codegen.kernel.emit.listing import Listing
from opsmith.codegen.kernel.emit.registers.calls import has_registers
from opsmith.codegen.kernel.emit.registers.function import VectorFunction
from opsmith.codegen.kernel.emit.registers.loops import with_register_loops
from opsmith.codegen.kernel.errors import Blocked, Unlowerable
from opsmith.codegen.kernel.graph.flow import Check, Flow
from opsmith.codegen.kernel.graph.ir import ordered
from opsmith.codegen.kernel.select.selection import Selector
from opsmith.codegen.kernel.select.vectors import MASK, Scalar, Scratch, VectorOp
from opsmith.registry.chips.model import Chip
from opsmith.registry.compute import Node
from opsmith.registry.datatypes.dtypes import DType

_OWN_NAMES = ("work", "tiling", "count")


class Formula(NamedTuple):
    outputs: tuple[tuple[str, DType], ...]
    inputs: tuple[tuple[str, DType], ...]
    lines: tuple[str, ...]
    work_bits: int  # for each element of a tile
    fields: tuple[Field, ...]
    checks: tuple[Check, ...]
    vector_functions: tuple[VectorFunction, ...] = ()  # which the lines call
    limits: frozenset[str] = frozenset()  # sentences that say where it is not right

    @property
    def parameters(self) -> list[str]:
        return [name for name, _ in (*self.outputs, *self.inputs)]


class FormulaWriter:
    """Chips mostly pick the same calls for a formula, and then share what follows from them."""

    def __init__(self, flow: Flow, fields: Fields) -> None:
        self._flow, self._fields = flow, fields
        self._by_calls: dict[tuple[object, ...], Formula] = {}

    def condition(self, test: HostExpr, name: str) -> Field:
        return self._fields.condition(test, "" if test in self._flow.host.names else name)

    def write(
        self,
        chip: Chip,
        outputs: Sequence[tuple[Node, str]],
        inputs: Mapping[Node, str],
        function: str,
    ) -> Formula:
        """The formula for `outputs`, which get `inputs` as tiles. Each comes with a name."""
        scope = spelling.NameScope(_OWN_NAMES)
        results = [(node, scope.declare(name, "Out")) for node, name in outputs]
        given = {node: scope.declare(name, "In") for node, name in inputs.items()}
        selector = Selector(self._flow, chip, given)
        try:
            for node in (*dict(results), *given):
                _check_type(chip, node.dtype)
            vectors = [selector.output(node) for node, _ in results]
        except (Unlowerable, Unprintable) as reason:
            raise self._blocked(chip, [node for node, _ in results], given, reason) from None
        calls = tuple(map(_described, _reachable(vectors)))
        checks = tuple(self._flow.check(*demand) for demand in selector.demands)
        loops = (chip, function) if has_registers(chip) else None
        key = tuple(results), calls, tuple(it.serial for it in vectors), checks, loops
        if key not in self._by_calls:
            places = [
                (vector, Variable(node.dtype, node.dtype.bits, name, is_port=True))
                for vector, (node, name) in zip(vectors, results, strict=True)
            ]
            ready = {
                vector: Variable(vector.dtype, vector.dtype.bits, str(vector.args[0]), is_port=True)
                for vector in selector.inputs
            }
            buffers = Buffers()
            fuse = partial(with_register_loops, chip)
            code = schedule(places, ready, selector.names, buffers, fuse)
            listing = Listing(self._fields, scope, buffers.bits, function)
            lines = tuple(listing.lines(code))
            self._by_calls[key] = Formula(
                tuple((name, node.dtype) for node, name in results),
                tuple((name, node.dtype) for node, name in given.items()),
                lines,
                sum(buffers.bits),
                tuple(listing.fields_read),
                checks,
                tuple(listing.vector_functions),
            )
        return self._by_calls[key]._replace(limits=frozenset(selector.limits))

    def _blocked(
        self, chip: Chip, roots: Sequence[Node], given: Mapping[Node, str], first: Exception
    ) -> Blocked:
        """Every node that the chip cannot compute, each tried as if its operands were given."""
        selector, found = Selector(self._flow, chip, given), []
        for node in ordered(roots, given.__contains__):
            try:
                selector.select(node)
            except (Unlowerable, Unprintable) as reason:
                found.append(self._flow.blocker(node, str(reason)))
                selector.give(node, f"blocked{len(found)}")
        return Blocked(found or [self._flow.blocker(roots[0], str(first))])


def _check_type(chip: Chip, dtype: DType) -> None:
    if dtype not in chip.dtypes or (dtype.ascend_c is None and dtype is not MASK):
        raise Unlowerable(f"a kernel for the chip has no type for {dtype}")


def _described(value: object) -> object:
    """Equal for the same call on two chips."""
    match value:
        case VectorOp():
            args = (it.serial if isinstance(it, VectorOp) else _described(it) for it in value.args)
            return value.serial, value.call, value.dtype, value.works_as, *args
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
