"""From the tensors of a row's program to the vectors that give the same bits on one chip."""

import struct
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, Protocol

from opsmith.codegen.cpp.expressions import HostExpr
from opsmith.codegen.kernel.errors import Unlowerable
from opsmith.codegen.kernel.select import (
    arithmetic,
    complexes,
    doubles,
    expansions,
    functions,
    halves,
    integers,
    masks,
    staged,
)
from opsmith.codegen.kernel.select.conversions import converted
from opsmith.codegen.kernel.select.graph import operands_of, tensors_of
from opsmith.codegen.kernel.select.vectors import (
    BFLOAT16,
    BOOL,
    DOUBLE,
    FLOAT,
    HALF,
    INT8,
    INT64,
    MASK,
    Operand,
    Scalar,
    VectorOp,
    VectorUnit,
    literal,
)
from opsmith.registry.chips.cast_routes import CastStep, cast_route, default_rounding, saturates
from opsmith.registry.chips.model import ROUNDINGS, Chip
from opsmith.registry.compute import PRIMITIVES, Node, Value, is_tensor
from opsmith.registry.compute.builder import Builder
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.datatypes.float_formats import (
    FLOAT_FORMATS,
    holds,
    largest_finite,
    part_dtype,
)


class Host(Protocol):
    """What selection needs of the tiling function."""

    names: dict[Node, str]  # as the YAML calls them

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
    def __init__(self, flow: Host, chip: Chip, given: Mapping[Node, str]) -> None:
        """`given` are the tensors that arrive as tiles, with their names."""
        self.inputs: list[VectorOp] = []
        self.names: dict[VectorOp, str] = {}  # as the YAML calls them
        self.demands: list[Demand] = []  # for attribute values that this chip cannot serve
        self.limits: set[str] = set()  # where the kernel is not right
        self._flow, self._chip, self._unit = flow, chip, VectorUnit(chip)
        self._builder = Builder({}, strict=False)
        self._selected: dict[Node, Operand] = {}
        self._staging: set[tuple[Value, ...]] = set()  # the conversions that are being expanded
        self._guarded: set[Node] = set()  # calls inside their own function's expansion
        for node, name in given.items():
            self.give(node, name)

    def give(self, node: Node, name: str) -> None:
        self.inputs.append(self._unit.emit("input", node.dtype, name))
        self._selected[node] = self.inputs[-1]

    def output(self, node: Node) -> VectorOp:
        """A tensor as its port stores it."""
        unit, operand = self._unit, self.select(node)
        vector = unit.vector(operand)
        return vector if vector.dtype is node.dtype else masks.number(unit, vector, BOOL)

    def select(self, root: Node) -> Operand:
        for node in tensors_of([root], known=self._selected):
            if node.op != "unsupported":
                operand = self._selected[node] = self._select(node)
                if isinstance(operand, VectorOp) and node in self._flow.names:
                    self.names.setdefault(operand.stored, self._flow.names[node])
        return self._selected[root]

    def _select(self, node: Node) -> Operand:
        unit = self._unit
        if replacement := self._replacement(node):
            return self.select(replacement)
        if node.op == "scalar":
            return self._scalar(node)
        operands = [self._selected[it] for it in operands_of(node)]
        if operands and (settled := arithmetic.folded(node.op, operands)):
            return settled
        match node.op:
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
            case name if name in expansions.STRUCTURE:
                return arithmetic.structure(unit, name, node.dtype, operands)
            case "where":
                return masks.select(unit, masks.truth(unit, operands[0]), *operands[1:])
        return arithmetic.compute(unit, node.op, operands)

    def _scalar(self, node: Node) -> Scalar:
        dtype, value = node.dtype, node.args[0]
        number = self._flow.host_value(value, node) if isinstance(value, Node) else value
        return Scalar(number, dtype, dtype)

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
        if node.op == "full_like":
            return operands[0]
        if node.op == "choose":
            sides = [side for side in operands if side.op != "unsupported"]
            return sides[0] if len(sides) == 1 else None
        if node.op == "scalar":
            return self._plain_scalar(node)
        if node.op == "convert":
            return self._fixed_options(node) or self._possible_conversion(node)
        if node.op == "cast":
            return self._possible_cast(node)
        if node.op in ("view", *expansions.STRUCTURE) or node in self._guarded:
            return None
        dtype = operands[-1].dtype
        if node.op == "complex":
            return self._expanded(
                node, "(x1, x2) if x1.dtype == float16 else (widen(x1), widen(x2))"
            )
        if formula := self._by_halves(node, dtype) or expansions.BY_KIND[dtype.kind].get(node.op):
            return self._expanded(node, formula)
        if node.op != "where" and self._is_too_narrow(node, dtype):
            return self._in_wider_dtype(node, dtype)
        emulation = self._emulation(node, dtype)
        if emulation is None:
            return None
        result = self._expanded(node, emulation)
        if dtype is FLOAT:
            self._guarded |= {it for it in tensors_of([result], self._selected) if it.op == node.op}
        return result

    def _by_halves(self, node: Node, dtype: DType) -> expansions.Halves | None:
        if dtype.kind == "complex":
            is_native = node.op == "where" and self._unit.has("Select", dtype)
            return None if is_native else halves.of_complex(node.op)
        if not dtype.is_integer or dtype.bits < 64 or self._unit.has("Add", dtype):
            return None
        operands = [self._selected[it] for it in operands_of(node)]
        is_split = any(
            isinstance(it, VectorOp) and it.stored.call == "JoinHalves" for it in operands
        )
        return halves.of_words(node.op, self._second_integer(node), is_split)

    def _emulation(self, node: Node, dtype: DType) -> expansions.Expansion | None:
        unit, name = self._unit, node.op
        if dtype.is_integer:
            return integers.expansion(unit, name, dtype, self._second_integer(node))
        if dtype.kind == "complex":
            is_native = unit.has(arithmetic.BASIC_CALLS.get(name, ""), dtype)
            return None if is_native else complexes.EXPANSIONS.get(name)
        if dtype is not FLOAT:
            return doubles.EXPANSIONS.get(name) if dtype is DOUBLE else None
        if name == "power" and literal(self._selected[node.args[1]]) == 2:
            return None
        if limit := functions.limit(unit, name, _is_from_half(node)):
            self.limits.add(limit)
        return expansions.OF_FLOAT32.get(name) or functions.expansion(unit, name)

    def _second_integer(self, node: Node) -> int | None:
        """The value of the second operand, if it is a constant."""
        operands = operands_of(node)
        value = literal(self._selected[operands[1]]) if len(operands) == 2 else None
        return None if value is None else int(value)

    def _is_too_narrow(self, node: Node, dtype: DType) -> bool:
        if not dtype.is_float:
            return dtype.is_integer and dtype.bits < 8
        if dtype is not HALF:
            return dtype.bits < FLOAT.bits
        if node.op == "rsqrt" and not self._chip.flushes_subnormals:
            return True  # Rsqrt is an estimate, so it is used only where its flushing is needed
        return not arithmetic.is_direct(self._unit, node.op, dtype)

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

    def _plain_scalar(self, node: Node) -> Node | None:
        """Leaves a scalar of a dtype that a kernel's C++ can make."""
        dtype, value, make = node.dtype, node.args[0], self._builder.node
        if dtype.kind == "complex":
            parts = (make("scalar", (it,), part_dtype(dtype)) for it in (value, 0))
            return make("join", tuple(parts), dtype)
        if not dtype.is_float or dtype in (HALF, BFLOAT16, FLOAT):
            return None
        if dtype is DOUBLE and not isinstance(value, Node):
            (code,) = struct.unpack("q", struct.pack("d", value))
            return make("view", (make("scalar", (code,), INT64), dtype), dtype)
        if dtype is DOUBLE and value.type == "int":
            whole = make("scalar", (value,), INT64)
            return make("convert", (whole, dtype, None, False, False), dtype)
        if dtype is DOUBLE and not (value.op == "attr" and value.type == "float"):
            raise Unlowerable(
                "a float64 scalar of a kernel is a constant, an integer or an attribute"
            )
        clamps = saturates(self._chip, dtype)
        return make(
            "convert", (make("scalar", (value,), FLOAT), dtype, None, clamps, clamps), dtype
        )

    def _possible_cast(self, node: Node) -> Node | None:
        """A `cast` whose route has a step that the chip lacks, as a `convert` for each step."""
        x: Node = node.args[0]
        steps = cast_route(self._chip, x.dtype, node.dtype)
        stops = [step.target for step in steps]
        is_byte = x.dtype is FLOAT and node.dtype.bits == 8
        if is_byte and INT64 in stops and (FLOAT, INT64) not in self._chip.conversions:
            return self._expanded(node, expansions.BYTE_WITHOUT_INT64)
        if any(step.method == "emulated" for step in steps):
            return None
        with suppress(Unlowerable):
            self._conversion(node, self._selected[x])
            return None
        for step in steps:
            options = step.rounding, step.saturate, step.nan_to_zero
            x = self._builder.node("convert", (x, step.target, *options), step.target)
            if step.method == "exponent":
                is_read = step.source is staged.E8M0
                x = self._expanded(
                    x, staged.EXPONENT_TO_FLOAT if is_read else staged.EXPONENT_OF_FLOAT
                )
        return x

    def _fixed_options(self, node: Node) -> Node | None:
        """A branch for each value of the options of `convert` that the call decides."""
        if isinstance(node.args[2], Node):
            return self._by_rounding(node)
        for place in (3, 4):
            if isinstance(flag := node.args[place], Node):
                sides = (self._with(node, place, value) for value in (True, False))
                return self._builder.node("choose", (flag, *sides), node.dtype)
        return None

    def _possible_conversion(self, node: Node) -> Node | None:
        """Tries the chip's Casts, and then the slower formulas."""
        x, target, rounding, saturate, nan_to_zero = node.args
        rounding = (rounding or default_rounding(target)).lower()
        key = x.dtype, target, rounding, saturate, nan_to_zero
        try:
            if plain := self._plain_conversion(node):
                self.select(plain)
            else:
                self._conversion(node, self._selected[x])
            return plain
        except Unlowerable:
            formula = staged.expansion(*key)
            if formula is None or key in self._staging:
                raise
        self._staging.add(key)
        try:
            self.select(result := self._expanded(self._with(node, 2, rounding), formula))
        finally:
            self._staging.remove(key)
        return result

    def _plain_conversion(self, node: Node) -> Node | None:
        """Leaves a `convert` whose options are those of the chip's Cast."""
        x, target, _, saturate, nan_to_zero = node.args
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
        if target in (staged.E8M0, DOUBLE) or target.kind == "complex":
            raise self._unit.lacks(f"Cast to {target} that saturates")
        if not holds(FLOAT, source) and not (source.is_integer and holds(HALF, target)):
            raise self._unit.lacks(f"Cast from {source} to {target} that saturates")
        return self._expanded(node, expansions.CLAMPED_FLOAT)

    def _by_rounding(self, node: Node) -> Node:
        """A branch for each rounding that the chip has. The tiling function refuses the rest."""
        rounding, offered = node.args[2], {}
        for name in ROUNDINGS:
            try:
                self.select(candidate := self._with(node, 2, name))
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

    def _expanded(self, node: Node, expansion: expansions.Expansion) -> Node:
        params = (param.name for param in PRIMITIVES[node.op].params)
        names: dict[str, Value] = dict(zip(params, node.args, strict=True))
        bits = operands_of(node)[-1].dtype.bits
        names |= {
            "flushes": self._chip.flushes_subnormals,
            "from_half": _is_from_half(node),
            "bits": bits,
            "signed": DTYPES.get(f"int{bits}"),
        }
        return expansions.expand(self._builder, expansion, node.dtype, names)


def _is_from_half(node: Node) -> bool:
    """Whether every operand is a widened float16."""
    return all(
        it.op in ("cast", "convert") and it.args[0].dtype is HALF for it in operands_of(node)
    )


def _cannot_overflow(source: DType, target: DType) -> bool:
    """Whether `saturate` and `nan_to_zero` make no difference."""
    if source.is_integer or source is BOOL:
        return largest_finite(source) < largest_finite(target)
    form = FLOAT_FORMATS.get(target)
    return form is not None and form.nan is None and form.infinity is None
