"""What a row's program needs of the host: the shapes that it walks, its scalars and its checks."""

from collections.abc import Container, Iterable
from functools import reduce
from typing import NamedTuple

from opsmith.codegen.cpp.expressions import Term, Unprintable
from opsmith.codegen.host.shapes.plain import DIMS, INT
from opsmith.codegen.host.shapes.translate import Translator
from opsmith.codegen.kernel.lowering.errors import Unlowerable
from opsmith.codegen.kernel.lowering.reductions import REDUCTIONS
from opsmith.codegen.target import Target
from opsmith.registry.compute import PRIMITIVES, Node, Program, Span, Value, is_tensor, walk
from opsmith.registry.compute.ir import is_known

ROW_LENGTH = "tiling->shape[tiling->rank - 1]"
_RESHAPES = ("reshape", "expand_dims", "squeeze")
_MAY_THROW = ("shape", "tolist", "index", "floor_divide", "mod")


class TilingTranslator(Translator):
    def __init__(self, target: Target) -> None:
        super().__init__(target, in_tiling=True)

    def either(self, a: Term, b: Term) -> Term:
        true, false = self.terms.true, self.terms.false
        if a is b or a is true or b is false:
            return a
        return b if a is false or b is true else self.terms.choice(a, true, b)

    def implies(self, condition: Term, consequence: Term) -> Term:
        if condition is self.terms.true:
            return consequence
        return self.terms.choice(condition, consequence, self.terms.true)


class Check(NamedTuple):
    condition: Term
    message: str


class Reduced(NamedTuple):
    """The rows of a program that has reductions."""

    axes: Term
    operands: tuple[Term, ...]  # the shapes that are reduced


def tensors_of(roots: Iterable[Node], known: Container[Node] = ()) -> list[Node]:
    """The tensors whose elements the roots need, each after its operands. Shapes do not count."""
    ordered: dict[Node, None] = {}
    pending = [(node, False) for node in reversed(list(roots))]
    while pending:
        node, is_ready = pending.pop()
        if is_ready:
            ordered[node] = None
        elif node not in ordered and node not in known:
            pending.append((node, True))
            pending += [(operand, False) for operand in reversed(operands_of(node))]
    return list(ordered)


def operands_of(node: Node) -> list[Node]:
    return [arg for arg in node.args[node.op == "full_like" :] if is_tensor(arg)]


def is_reshape(node: Node) -> bool:
    """Whether a node only gives its operand another shape."""
    if node.op == "subscript":
        return all(item in (None, ..., Span()) for item in node.args[1])
    return node.op in _RESHAPES


class Dataflow:
    def __init__(self, program: Program, translator: TilingTranslator) -> None:
        self.program, self.translator = program, translator
        self._roots = [output for output in program.outputs if output is not None]
        if not self._roots:
            raise Unlowerable("its compute: assigns no output")
        self.tensors = tensors_of(self._roots)
        for node in self.tensors:
            _check_form(node)
        for node in self.tensors:
            if node.op != "unsupported":
                translator.term(node)  # in this order, so that a long chain does not recurse
        self._has_choices = any(node.op == "choose" for node in self.tensors)
        self.inputs = {node.args[0]: node for node in self.tensors if node.op == "input"}
        self.reductions = [node for node in self.tensors if node.op in REDUCTIONS]
        self.row_length = translator.terms.make(ROW_LENGTH, INT)
        self.checks = [*self._requirements(), *self._refusals()]

    def needs(self, wanted: Node) -> Term:
        """The condition under which a call evaluates a tensor."""
        terms, either = self.translator.terms, self.translator.either
        if not self._has_choices or wanted not in self.tensors:
            return terms.true
        needs: dict[Node, Term] = {}
        for node in self.tensors:
            below = [needs[operand] for operand in operands_of(node)]
            if node is wanted:
                needs[node] = terms.true
            elif node.op == "choose" and below[0] is not below[1]:
                needs[node] = terms.choice(self.translator.term(node.args[0]), *below)
            else:
                needs[node] = reduce(either, below, terms.false)
        return reduce(either, (needs[root] for root in self._roots))

    def host_value(self, value: Node, user: Node) -> Term:
        """A plain value. One that could fail is worked out only in the calls that need it."""
        term = self.translator.term(value)
        self._name(term, value)
        if any(node.op in _MAY_THROW for node in walk(value)):
            return self._only_if(self.needs(user), term, False if term.type == "bool" else 0)
        return term

    def reshaped(self) -> dict[str, Term]:
        """The shapes that inputs are given before they are broadcast."""
        views = [node for node in self.tensors if is_reshape(node)]
        shapes: dict[str, Term] = {}
        for view in views:
            below = tensors_of(operands_of(view))
            names = [node.args[0] for node in below if node.op == "input"]
            outside = tensors_of(self._roots, known=views)
            is_plain = not any(node.op in REDUCTIONS or is_reshape(node) for node in below)
            if len(names) != 1 or not is_plain or self.inputs[names[0]] in outside:
                raise Unlowerable(f"only an input that is read in one shape may take {view.op}")
            shape = self.translator.term(view)
            if shapes.setdefault(names[0], shape) is not shape:
                raise Unlowerable(f"{names[0]} is read in two shapes")
        return shapes

    def reduced(self) -> Reduced | None:
        if not self.reductions:
            return None
        axes = {self._axes(node) for node in self.reductions}
        if len(axes) > 1:
            raise Unlowerable("its reductions run over different axes")
        shapes = (self.translator.term(node.args[0]) for node in self.reductions)
        return Reduced(axes.pop(), tuple(dict.fromkeys(shapes)))

    def broadcast(self, tensors: Iterable[Node]) -> Term:
        """The shape that tensors have together."""
        return self.translator.term(reduce(lambda a, b: Node("add", (a, b), a.type), tensors))

    def _axes(self, reduction: Node) -> Term:
        to, (operand, axes, _) = self.translator, reduction.args
        if axes is None:
            return to.call("Range", 0, to.call("Count", operand, type=INT))
        # Axis 0 is the last one of a vector, so only a negative axis can be refused here.
        is_literal = isinstance(axes, tuple) and is_known(axes)
        if is_literal and max(axes, default=0) < -1:
            raise Unlowerable("it reduces an axis that is not the last")
        term = to.term(axes)
        if isinstance(axes, Node):
            self._name(term, axes)
        return term if term.type == DIMS else to.term((term,))

    def _name(self, term: Term, node: Node) -> None:
        if node in self.program.names and term.args:
            self.translator.names.setdefault(term, self.program.names[node])

    def _only_if(self, condition: Term, term: Term, otherwise: Value) -> Term:
        terms = self.translator.terms
        if condition is terms.true:
            return term
        return terms.choice(condition, term, self.translator.term(otherwise))

    def _requirements(self) -> Iterable[Check]:
        for message, condition in self.program.requirements:
            try:
                yield Check(self.translator.term(condition), message)
            except Unprintable:
                continue  # the simulator still checks it

    def _refusals(self) -> Iterable[Check]:
        for node in self.tensors:
            if node.op == "unsupported":
                yield Check(self.translator.terms.negated(self.needs(node)), node.args[0])


def _check_form(node: Node) -> None:
    primitive = PRIMITIVES.get(node.op)
    is_special = node.op in ("input", "scalar", "choose", "unsupported", *REDUCTIONS)
    if not (is_special or is_reshape(node) or (primitive and primitive.elementwise)):
        raise Unlowerable(f"{node.op} is neither elementwise nor a reduction that is lowered")
    if node.is_list or (node.op == "choose" and None in node.args):
        raise Unlowerable("a tensor of its compute: is a list or may be None")
