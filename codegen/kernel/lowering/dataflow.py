"""What a row's program needs of the host: the shapes that it walks, its scalars and its checks."""

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from opsmith.codegen.cpp.expressions import HostExpr, HostOp, Unprintable
from opsmith.codegen.host.shapes.plain import DIMS, INT
from opsmith.codegen.host.shapes.translate import HostExprBuilder, may_fail
from opsmith.codegen.kernel.errors import Unlowerable
from opsmith.codegen.kernel.select.graph import is_reshape, operands_of, tensors_of
from opsmith.codegen.kernel.select.reductions import REDUCTIONS
from opsmith.codegen.target import Target
from opsmith.registry.compute import PRIMITIVES, Node, Program, Value
from opsmith.registry.compute.ir import is_known

ROW_LENGTH = "tiling->shape[tiling->rank - 1]"


class TilingExprBuilder(HostExprBuilder):
    def __init__(self, target: Target) -> None:
        super().__init__(target, in_tiling=True)

    def either(self, a: HostExpr, b: HostExpr) -> HostExpr:
        true, false = self.exprs.true, self.exprs.false
        if a is b or a is true or b is false:
            return a
        return b if a is false or b is true else self.exprs.choice(a, true, b)

    def implies(self, condition: HostExpr, consequence: HostExpr) -> HostExpr:
        if condition is self.exprs.true:
            return consequence
        return self.exprs.choice(condition, consequence, self.exprs.true)


class Check(NamedTuple):
    condition: HostExpr
    message: str


class Reduced(NamedTuple):
    """The rows of a program that has reductions."""

    axes: HostExpr
    operands: tuple[HostExpr, ...]  # the shapes that are reduced


class Dataflow:
    def __init__(self, program: Program, builder: TilingExprBuilder) -> None:
        self.program, self.builder = program, builder
        self._roots = [output for output in program.outputs if output is not None]
        if not self._roots:
            raise Unlowerable("its compute: assigns no output")
        self.tensors = tensors_of(self._roots)
        for node in self.tensors:
            _check_form(node)
        for node in self.tensors:
            if node.op != "unsupported":
                builder.expr(node)  # in this order, so that a long chain does not recurse
        self._has_choices = any(node.op == "choose" for node in self.tensors)
        self.inputs = {node.args[0]: node for node in self.tensors if node.op == "input"}
        self.reductions = [node for node in self.tensors if node.op in REDUCTIONS]
        self.row_length = builder.exprs.make(ROW_LENGTH, INT, op=HostOp.ROW_LENGTH)
        self.checks = [*self._requirements(), *self._refusals()]

    def needs(self, wanted: Node) -> HostExpr:
        """The condition under which a call evaluates a tensor."""
        exprs, either = self.builder.exprs, self.builder.either
        if not self._has_choices or wanted not in self.tensors:
            return exprs.true
        needs: dict[Node, HostExpr] = {}
        for node in self.tensors:
            below = [needs[operand] for operand in operands_of(node)]
            if node is wanted:
                needs[node] = exprs.true
            elif node.op == "choose" and below[0] is not below[1]:
                needs[node] = exprs.choice(self.builder.expr(node.args[0]), *below)
            else:
                needs[node] = reduce(either, below, exprs.false)
        return reduce(either, (needs[root] for root in self._roots))

    def host_value(self, value: Node, user: Node) -> HostExpr:
        """A plain value. One that could fail is worked out only in the calls that need it."""
        expr = self.builder.expr(value)
        self._name(expr, value)
        if may_fail(value):
            return self._only_if(self.needs(user), expr, False if expr.type == "bool" else 0)
        return expr

    def name(self, value: Node, name: str) -> None:
        self.builder.names.setdefault(self.builder.expr(value), name)

    def check(self, condition: Node, user: Node, message: str) -> Check:
        """A demand on the calls that evaluate `user`."""
        return Check(self.builder.implies(self.needs(user), self.builder.expr(condition)), message)

    def reshaped(self) -> dict[str, HostExpr]:
        """The shapes that inputs are given before they are broadcast."""
        views = [node for node in self.tensors if is_reshape(node)]
        shapes: dict[str, HostExpr] = {}
        for view in views:
            below = tensors_of(operands_of(view))
            names = [node.args[0] for node in below if node.op == "input"]
            outside = tensors_of(self._roots, known=views)
            is_plain = not any(node.op in REDUCTIONS or is_reshape(node) for node in below)
            if len(names) != 1 or not is_plain or self.inputs[names[0]] in outside:
                raise Unlowerable(f"only an input that is read in one shape may take {view.op}")
            shape = self.builder.expr(view)
            if shapes.setdefault(names[0], shape) is not shape:
                raise Unlowerable(f"{names[0]} is read in two shapes")
        return shapes

    def reduced(self) -> Reduced | None:
        if not self.reductions:
            return None
        axes = {self._axes(node) for node in self.reductions}
        if len(axes) > 1:
            raise Unlowerable("its reductions run over different axes")
        shapes = (self.builder.expr(node.args[0]) for node in self.reductions)
        return Reduced(axes.pop(), tuple(dict.fromkeys(shapes)))

    def broadcast(self, tensors: Iterable[Node]) -> HostExpr:
        """The shape that tensors have together."""
        return self.builder.expr(reduce(lambda a, b: Node("add", (a, b), a.type), tensors))

    def _axes(self, reduction: Node) -> HostExpr:
        to, (operand, axes, _) = self.builder, reduction.args
        if axes is None:
            return to.call("Range", 0, to.call("Count", operand, type=INT))
        # Axis 0 is the last one of a vector, so only a negative axis can be refused here.
        is_literal = isinstance(axes, tuple) and is_known(axes)
        if is_literal and max(axes, default=0) < -1:
            raise Unlowerable("it reduces an axis that is not the last")
        expr = to.expr(axes)
        if isinstance(axes, Node):
            self._name(expr, axes)
        return expr if expr.type == DIMS else to.expr((expr,))

    def _name(self, expr: HostExpr, node: Node) -> None:
        if node in self.program.names and expr.args:
            self.builder.names.setdefault(expr, self.program.names[node])

    def _only_if(self, condition: HostExpr, expr: HostExpr, otherwise: Value) -> HostExpr:
        exprs = self.builder.exprs
        if condition is exprs.true:
            return expr
        return exprs.choice(condition, expr, self.builder.expr(otherwise))

    def _requirements(self) -> Iterable[Check]:
        for message, condition in self.program.requirements:
            try:
                yield Check(self.builder.expr(condition), message)
            except Unprintable:
                continue  # the simulator still checks it

    def _refusals(self) -> Iterable[Check]:
        for node in self.tensors:
            if node.op == "unsupported":
                yield Check(self.builder.exprs.negated(self.needs(node)), node.args[0])


def _check_form(node: Node) -> None:
    primitive = PRIMITIVES.get(node.op)
    is_special = node.op in ("input", "scalar", "choose", "unsupported", *REDUCTIONS)
    if not (is_special or is_reshape(node) or (primitive and primitive.elementwise)):
        raise Unlowerable(f"{node.op} is neither elementwise nor a reduction that is lowered")
    if node.is_list or (node.op == "choose" and None in node.args):
        raise Unlowerable("a tensor of its compute: is a list or may be None")
