"""From the tensors of a row's program to the vectors that give the same bits on one chip."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.kernel.errors import Unlowerable
from opsmith.codegen.kernel.select import arithmetic, expansions, masks, reductions
from opsmith.codegen.kernel.select.conversions import converted
from opsmith.codegen.kernel.select.graph import is_reshape, operands_of, tensors_of
from opsmith.codegen.kernel.select.vectors import (
    BFLOAT16,
    BOOL,
    FLOAT,
    HALF,
    INT8,
    INT64,
    MASK,
    Operand,
    Scalar,
    VectorOp,
    VectorUnit,
)
from opsmith.registry.chips.cast_routes import CastStep, cast_route, default_rounding, saturates
from opsmith.registry.chips.model import ROUNDINGS, Chip
from opsmith.registry.compute import PRIMITIVES, Node, Program, Value, is_tensor
from opsmith.registry.compute.builder import Builder
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.float_formats import FLOAT_FORMATS, holds, largest_finite


class Host(Protocol):
    """What selection needs of the tiling function."""

    program: Program
    row_length: HostExpr

    def host_value(self, value: Node, user: Node) -> HostExpr:
        """A plain value, for the calls that evaluate `user`."""

    def name(self, value: Node, name: str) -> None:
        """Suggests a name for a plain value."""


class Demand(NamedTuple):
    """What the calls that evaluate `user` must meet, or be refused with the message."""

    condition: Node
    user: Node
    message: str


class Selector:
    def __init__(self, flow: Host, chip: Chip) -> None:
        self.names: dict[VectorOp, str] = {}  # as the YAML calls them
        self.demands: list[Demand] = []  # for attribute values that this chip cannot serve
        self._flow, self._chip, self._unit = flow, chip, VectorUnit(chip)
        self._builder = Builder({}, strict=False)
        self._selected: dict[Node, Operand] = {}

    def output(self, node: Node) -> VectorOp:
        """A tensor as its port stores it."""
        unit, operand = self._unit, self._operand(node)
        unit.per_row = isinstance(operand, VectorOp) and operand.per_row
        vector = unit.vector(operand)
        return vector if vector.dtype is node.dtype else masks.number(unit, vector, BOOL)

    def _operand(self, root: Node) -> Operand:
        for node in tensors_of([root], known=self._selected):
            if node.op != "unsupported":
                operand = self._selected[node] = self._select(node)
                program = self._flow.program
                if (
                    isinstance(operand, VectorOp)
                    and node in program.names
                    and node not in program.outputs
                ):
                    self.names.setdefault(operand.stored, program.names[node])
        return self._selected[root]

    def _select(self, node: Node) -> Operand:
        unit = self._unit
        if node.op == "scalar":
            return self._scalar(node)
        if replacement := self._replacement(node):
            return self._operand(replacement)
        operands = self._aligned(operands_of(node))
        if operands and (settled := arithmetic.folded(node.op, operands)):
            return settled
        match node.op:
            case "input":
                return unit.emit("input", node.dtype, node.args[0])
            case "choose":
                sides = (self._canonical(side, node.dtype) for side in operands)
                test = self._flow.host_value(node.args[0], node)
                return unit.emit("choose", MASK if node.dtype is BOOL else node.dtype, test, *sides)
            case "cast" | "convert":
                return self._conversion(node, operands[0])
            case "view":
                is_mask = operands[0].dtype is MASK
                stored = self.output(node.args[0]) if is_mask else operands[0]
                return unit.view(stored, node.dtype)
            case "where":
                return masks.select(unit, masks.truth(unit, operands[0]), *operands[1:])
            case name if name in reductions.REDUCTIONS:
                if unit.per_row:
                    raise Unlowerable("it reduces the result of a reduction")
                vector = unit.vector(operands[0])
                return reductions.reduced(unit, name, vector, self._flow.row_length)
        return arithmetic.compute(unit, node.op, operands)

    def _scalar(self, node: Node) -> Scalar:
        dtype, value = node.dtype, node.args[0]
        if dtype.kind == "complex" or (dtype.is_float and dtype not in (HALF, BFLOAT16, FLOAT)):
            raise Unlowerable(f"a kernel has no scalars of {dtype}")
        number = self._flow.host_value(value, node) if isinstance(value, Node) else value
        return Scalar(number, dtype, dtype)

    def _aligned(self, nodes: Sequence[Node]) -> list[Operand]:
        """The operands of one call: all for whole tiles, or all with one element a row."""
        operands = [self._selected[node] for node in nodes]
        levels = {it.per_row for it in operands if isinstance(it, VectorOp)}
        for place, operand in enumerate(operands if len(levels) > 1 else ()):
            if isinstance(operand, VectorOp) and operand.per_row:
                sources = [
                    it for it in tensors_of([nodes[place]]) if it.op in reductions.REDUCTIONS
                ]
                if not all(it.args[2] in (True, 1) for it in sources):
                    raise Unlowerable("a reduction that meets a tensor needs keepdims=True")
                operands[place] = reductions.spread(self._unit, operand)
        self._unit.per_row = levels == {True}
        return operands

    def _canonical(self, operand: Operand, dtype: DType) -> VectorOp:
        return masks.truth(self._unit, operand) if dtype is BOOL else self._unit.vector(operand)

    def _conversion(self, node: Node, operand: Operand) -> Operand:
        source, target = node.args[0].dtype, node.dtype
        if isinstance(operand, Scalar) and target is FLOAT and holds(target, source):
            return replace(operand, dtype=target)
        vector = self._unit.vector(operand)
        if vector.dtype is MASK and target.kind != "complex":
            return vector if target is BOOL else masks.number(self._unit, vector, target)
        if node.op == "cast":
            steps = cast_route(self._chip, source, target)
        else:
            rounding = (node.args[2] or default_rounding(target)).lower()
            steps = (CastStep(source, target, rounding, saturate=bool(node.args[3])),)
        for step in steps:
            vector = converted(self._unit, vector, step)
        return vector

    def _replacement(self, node: Node) -> Node | None:
        """Another tensor with the same bits, which is nearer to the chip's calls."""
        operands = operands_of(node)
        if is_reshape(node) or node.op == "full_like":
            return operands[0]
        if node.op == "choose":
            sides = [side for side in operands if side.op != "unsupported"]
            return sides[0] if len(sides) == 1 else None
        if node.op == "convert":
            return self._plain_conversion(node)
        if node.op == "cast" and operands[0].dtype is FLOAT and node.dtype.bits == 8:
            stops = [step.target for step in cast_route(self._chip, FLOAT, node.dtype)]
            if INT64 in stops and (FLOAT, INT64) not in self._chip.conversions:
                return self._expanded(node, expansions.BYTE_WITHOUT_INT64)
        if node.op in ("input", "cast", "view"):
            return None
        dtype = operands[-1].dtype
        if formula := expansions.BY_KIND[dtype.kind].get(node.op):
            return self._expanded(node, formula)
        if node.op != "where" and self._is_too_narrow(node, dtype):
            return self._in_wider_dtype(node, dtype)
        if formula := self._emulation(node.op, dtype):
            return self._expanded(node, formula)
        return None

    def _emulation(self, name: str, dtype: DType) -> str | None:
        if dtype is FLOAT:
            return expansions.OF_FLOAT32.get(name)
        if name == "abs" and dtype.is_integer and not self._unit.has("Abs", dtype):
            return expansions.ABS
        if name == "trunc_divide" and dtype.bits <= 16 and not self._unit.has("Div", dtype):
            return expansions.SHORT_QUOTIENT
        return None

    def _is_too_narrow(self, node: Node, dtype: DType) -> bool:
        if not dtype.is_float:
            return dtype.is_integer and dtype.bits < 8
        if dtype is not HALF:
            return dtype.bits < FLOAT.bits
        if node.op == "rsqrt" and not self._chip.flushes_subnormals:
            return True  # Rsqrt is an estimate, so it is used only where its flushing is needed
        call = arithmetic.BASIC_CALLS.get(node.op, "")
        return node.op not in arithmetic.COMPARISONS and not self._unit.has(call, dtype)

    def _in_wider_dtype(self, node: Node, dtype: DType) -> Node:
        """As the simulator computes on a narrow dtype: in a wide one, rounded once."""
        apply, wide = self._builder.apply, FLOAT if dtype.is_float else INT8
        args = (
            apply("convert", it, wide, None, False, False) if is_tensor(it) else it
            for it in node.args
        )
        result: Node = apply(node.op, *args)
        if result.dtype is not wide:
            return result
        clamps = saturates(self._chip, dtype)
        return self._builder.node("convert", (result, dtype, None, clamps, clamps), dtype)

    def _plain_conversion(self, node: Node) -> Node | None:
        """Leaves a `convert` with constant options that are those of the chip's Cast."""
        x, target, rounding, saturate, nan_to_zero = node.args
        if isinstance(rounding, Node):
            return self._by_rounding(node)
        for place in (3, 4):
            if isinstance(flag := node.args[place], Node):
                sides = (self._with(node, place, value) for value in (True, False))
                return self._builder.node("choose", (flag, *sides), target)
        source = x.dtype
        if target.is_integer and source.kind in ("float", "complex") and not saturate:
            if target.bits == 64 or source.kind == "complex" or source.bits == 64:
                raise self._unit.lacks(f"Cast from {source} to {target} that wraps")
            return self._expanded(node, expansions.WRAPPED_INTEGER)
        if target.kind not in ("float", "complex") or _cannot_overflow(source, target):
            return None
        if saturates(self._chip, target):
            if source is not target and saturate and (nan_to_zero or source.is_integer):
                return None
            raise Unlowerable(f"the chip saturates {target}, but convert asks it not to")
        if not (saturate or nan_to_zero):
            return None
        if not holds(FLOAT, source) and not (source.is_integer and holds(HALF, target)):
            raise self._unit.lacks(f"Cast from {source} to {target} that saturates")
        return self._expanded(node, expansions.CLAMPED_FLOAT)

    def _by_rounding(self, node: Node) -> Node:
        """A branch for each rounding that the chip has. The tiling function refuses the rest."""
        rounding, offered = node.args[2], {}
        for name in ROUNDINGS:
            try:
                self._operand(candidate := self._with(node, 2, name))
                offered[name] = candidate
            except Unlowerable as error:
                refusal = error
        if not offered:
            raise refusal
        is_offered = self._builder.apply("contains", rounding, tuple(offered))
        message = f"this chip rounds to {node.dtype} only by {', '.join(offered)}"
        self.demands.append(Demand(is_offered, node, message))
        result = offered.popitem()[1]
        for name, candidate in reversed(offered.items()):
            test = self._builder.apply("equal", rounding, name)
            self._flow.name(test, f"is{name.title()}")
            result = self._builder.node("choose", (test, candidate, result), node.dtype)
        return result

    def _with(self, node: Node, place: int, value: Value) -> Node:
        args = (*node.args[:place], value, *node.args[place + 1 :])
        return self._builder.node(node.op, args, node.type)

    def _expanded(self, node: Node, formula: str) -> Node:
        params = (param.name for param in PRIMITIVES[node.op].params)
        names = dict(zip(params, node.args, strict=True))
        flushes = self._chip.flushes_subnormals
        return expansions.expand(self._builder, formula, **names, flushes=flushes)


def _cannot_overflow(source: DType, target: DType) -> bool:
    """Whether `saturate` and `nan_to_zero` make no difference."""
    if source.is_integer or source is BOOL:
        return largest_finite(source) < largest_finite(target)
    form = FLOAT_FORMATS.get(target)
    return form is not None and form.nan is None and form.infinity is None
