"""From the nodes of a program to C++ expressions: shapes for tensors, values for the rest."""

from collections.abc import Sequence
from functools import reduce

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.expressions import HostExpr, HostExprs, HostOp, Unprintable
from opsmith.codegen.host.context import get_input
from opsmith.codegen.host.shapes import numbers, plain, rules
from opsmith.codegen.host.shapes.members import Members, mapped_lists, nesting
from opsmith.codegen.host.shapes.plain import DIMS, DIMS_LIST, INT, TYPES
from opsmith.codegen.target import Attribute, Parameter, Target
from opsmith.registry.compute import PRIMITIVES, Node, Value, is_tensor, walk
from opsmith.registry.datatypes.formats import ND

_FALLIBLE = ("shape", "tolist", "index", "floor_divide", "mod", "max", "min", "unsupported")
# A reduction of a list that is written out, as a function of two members.
_PAIRWISE = {
    "sum": "add",
    "prod": "multiply",
    "max": "maximum",
    "min": "minimum",
    "all": "logical_and",
    "any": "logical_or",
}


class HostExprBuilder:
    """One builder serves every signature, so that equal shapes are the same expression."""

    def __init__(self, target: Target, *, in_tiling: bool = False) -> None:
        self.in_tiling = in_tiling  # the context is a TilingContext, not an InferShapeContext
        self.exprs = HostExprs()
        self.names: dict[HostExpr, str] = {}
        self.attributes: dict[HostExpr, Attribute] = {}
        self.shapes_read: dict[HostExpr, Parameter] = {}
        self.values_read: dict[HostExpr, Parameter] = {}
        self.inputs: list[HostExpr] = []  # what can be read of the inputs in any call
        self.target, self.scope, self.members = target, target.scope(), Members()
        self._variables: dict[int, str] = {}  # of loops over lists, by their nesting
        self._parameters = {parameter.port.name: parameter for parameter in target.inputs}
        self._done: dict[Node, HostExpr] = {}
        for parameter in target.inputs:
            shape = self.input_shape(parameter.port.name)
            expr = self.shape_pointer(parameter) if parameter.port.kind == "optional" else shape
            self.shapes_read[shape] = parameter
            self.names[expr] = f"{parameter.name}Shape{'s' if expr.type == DIMS_LIST else ''}"
            self.inputs.append(expr)

    def expr(self, value: Value) -> HostExpr:
        if isinstance(value, HostExpr):
            return value
        if isinstance(value, tuple):
            return plain.listed(self.exprs, [self.expr(member) for member in value])
        if not isinstance(value, Node):
            return plain.constant(self.exprs, value)
        if value not in self._done:
            self._done[value] = self._shape(value) if is_tensor(value) else self._plain(value)
        return self._done[value]

    def translated(self, node: Node) -> HostExpr | None:
        expr = self._done.get(node)
        return expr and numbers.exact(self.exprs, expr)

    def call(self, function: str, *args: Value, type: str = DIMS) -> HostExpr:
        return self.exprs.call(function, type, *map(self.expr, args))

    def input_shape(self, name: str) -> HostExpr:
        parameter = self._parameters[name]
        if parameter.port.kind == "dynamic":
            function = "ListOrigins" if self.in_tiling else "ListShapes"
            return self.exprs.make(f"{function}(context, {parameter.index})", DIMS_LIST)
        return self.call("ToDims", self.shape_pointer(parameter))

    def axis_names(self, parameter: Parameter, otherwise: Value) -> HostExpr:
        """The letters of a port's axes, from its original format or else from the one named."""
        description = (
            f"context->GetOutputDesc({parameter.index})"
            if parameter.is_output
            else get_input(parameter, "Desc")
        )
        origin = self.exprs.make(f"Described({description}).GetOriginFormat()", "auto")
        return self.call("AxisNames", origin, otherwise or ND, type=TYPES["str"])

    def each_member(self, tensors: Node) -> tuple[HostExpr, Node]:
        """A variable that runs over a list, and the member that it stands for."""
        depth, count = nesting(tensors), self.expr(self.members.count(tensors))
        if depth not in self._variables:
            self._variables[depth] = self.scope.declare("member")
        variable = self.exprs.make(self._variables[depth], INT, count, op=HostOp.MEMBER)
        return variable, self.members.at(tensors, self.members.position(variable))

    def is_present(self, name: str) -> HostExpr:
        pointer = self.shape_pointer(self._parameters[name])
        return self.exprs.operator(HostOp.PRESENT, "bool", pointer)

    def shape_pointer(self, parameter: Parameter) -> HostExpr:
        shape = get_input(parameter, "Shape")
        return self.exprs.make(f"OriginShape({shape})" if self.in_tiling else shape, "gert::Shape*")

    def _choice(self, condition: Value, *sides: Value) -> HostExpr:
        live = [it for it in sides if not _is_unsupported(it)]
        exprs = [self.expr(side) for side in live]
        return exprs[0] if len(set(exprs)) == 1 else self.exprs.choice(self.expr(condition), *exprs)

    def _plain_choice(self, node: Node) -> HostExpr:
        condition, *sides = node.args
        live = [self.expr(side) for side in sides if not _is_unsupported(side)]
        type = numbers.exact(self.exprs, live[0]).type
        branches = [
            self.exprs.make(f"Refused<{type}>({spelling.string(side.args[0])})", type)
            if _is_unsupported(side)
            else self.expr(side)
            for side in sides
        ]
        if len(set(branches)) == 1:
            return branches[0]
        chosen = numbers.choice(
            self.exprs, self.expr(condition), *plain.alike(self.exprs, branches)
        )
        return numbers.narrowed(self.exprs, chosen, TYPES.get(str(node.type), DIMS))

    def _shape(self, node: Node) -> HostExpr:
        if node.shape is not None and -1 not in node.shape:
            return self.expr(node.shape)
        match node.op:
            case "input":
                return self.input_shape(node.args[0])
            case "choose":
                return self._choice(*(arg for arg in node.args if arg is not None))
            case "index" | "span":
                return self._plain(node)
            case "to_format":
                return self._reformatted(*node.args)
        if node.is_list and mapped_lists(node) and not PRIMITIVES[node.op].gives_list:
            variable, member = self.each_member(node)
            shape = self.expr(member)
            is_unchanged = shape.calls("At") and shape.args[1] is variable
            return shape.args[0] if is_unchanged else self.exprs.each(DIMS_LIST, variable, shape)
        return self._by_rule(node, node.args)

    def _reformatted(self, tensor: Node, format: Value, source: Value) -> HostExpr:
        """The original shape, which a blocked format leaves as it is."""
        axes = self.axis_names(self._parameters[tensor.args[0]], source)
        order = self.call("AxisOrder", axes, format, self.call("Count", tensor, type=INT))
        return self.call("Transposed", tensor, order)

    def _by_rule(self, node: Node, args: Sequence[Value]) -> HostExpr:
        # A rule depends on an argument's kind, so for `0 if c else None` it is applied per branch.
        if (at := undecided_kind(args)) is not None:
            condition, *kinds = args[at].args
            sides = (self._by_rule(node, [*args[:at], kind, *args[at + 1 :]]) for kind in kinds)
            return self._choice(condition, *sides)
        primitive = PRIMITIVES[node.op]
        name = primitive.shape.__name__ if primitive.shape else ""
        if name in ("same", "convert", "along", "flip", "triangle", "put_along_axis"):
            return self.expr(args[0])
        if name == "broadcast":
            return self.broadcast([self.expr(arg) for arg in args if is_tensor(arg)])
        if name not in rules.RULES or (node.is_list and not primitive.gives_list):
            raise Unprintable(f"there is no C++ shape rule for {node.op}")
        return rules.RULES[name](self, *listed_arguments(Node(node.op, (*args,), node.type)))

    def broadcast(self, shapes: Sequence[HostExpr]) -> HostExpr:
        parts = dict.fromkeys(part for shape in shapes for part in _broadcast_parts(shape))
        parts.pop(self.expr(()), None)
        # Broadcast(x, Reduce(x, axes, keepdims=true)) is just x, so such a Reduce is dropped.
        kept = [
            part
            for part in sorted(parts, key=lambda part: part.serial)
            if not part.calls("Reduce")
            or part.args[2] is not self.exprs.true
            or not parts.keys() >= set(_broadcast_parts(part.args[0]))
        ]
        return reduce(lambda a, b: self.call("Broadcast", a, b), kept or [self.expr(())])

    def _plain(self, node: Node) -> HostExpr:
        args, type = node.args, TYPES.get(str(node.type), DIMS)
        of_shape = isinstance(args[0], Node) and args[0].op == "shape"
        match node.op:
            case "host":
                return self.expr(args[0])
            case "attr":
                attribute = next(a for a in self.target.attrs if a.attr.name == args[0])
                expr = self.exprs.make(attribute.name, TYPES[attribute.attr.type])
                self.attributes[expr] = attribute
                return expr
            case "choose":
                return self._plain_choice(node)
            case "present":
                return self.is_present(args[0])
            case "tolist" if node.type == "list_int":
                parameter = self._parameters[args[0].args[0]]
                expr = self.exprs.make(f"Values({get_input(parameter, 'Tensor')})", DIMS)
                self.values_read[expr], self.names[expr] = parameter, f"{parameter.name}Values"
                return expr
            # Reading part of a shape needs only that part to be known.
            case "shape":
                return self.call("Known", args[0])
            case "len" if of_shape:
                return self.call("Count", args[0].args[0], type=INT)
            case "index" if of_shape:
                size = self.call("At", args[0].args[0], args[1], type=INT)
                return self.call("KnownSize", size, type=INT)
            case "span" if of_shape:
                return self.call("Known", self._part(args[0].args[0], *args[1:]))
            case "span":
                return self._part(*args)
            case "range":
                bounds = (0, args[0]) if args[1] is None else args[:2]
                return self.call("Range", *bounds, *([] if args[2] == 1 else [args[2]]))
            case "contains" if isinstance(args[1], tuple):
                tests = [self._apply("equal", "bool", args[0], member) for member in args[1]]
                either = self.exprs.false if not tests else tests[0]
                return reduce(
                    lambda a, b: self._apply("logical_or", "bool", a, b), tests[1:], either
                )
            case name if name in _PAIRWISE and isinstance(args[0], tuple):
                first, *rest = map(self.expr, args[0])
                first = self._apply("bool", type, first) if name in ("all", "any") else first
                return reduce(lambda a, b: self._apply(_PAIRWISE[name], type, a, b), rest, first)
            case name if name in _PAIRWISE:
                args = args[:1]
        return self._apply(node.op, type, *args)

    def _apply(self, name: str, type: str, *args: Value) -> HostExpr:
        return plain.apply(self.exprs, name, type, [self.expr(arg) for arg in args])

    def _part(self, members: Value, start: Value, stop: Value, step: Value) -> HostExpr:
        if isinstance(step, Node):
            raise Unprintable("a shape depends on a slice of a list whose step is not a constant")
        first, last = (rules.OPEN, -rules.OPEN - 1) if step and step < 0 else (0, rules.OPEN)
        bounds = [first if start is None else start, last if stop is None else stop, step or 1]
        if bounds[2] == 1:
            del bounds[1 if stop is None else 2 :]
        return self.call("Part", members, *bounds, type=self.expr(members).type)


def may_fail(value: Value) -> bool:
    """Whether working out a plain value can throw: by a bad index, a zero divisor or overflow."""
    return any(
        node.op in _FALLIBLE or (node.type == "int" and node.op != "attr") for node in walk(value)
    )


def undecided_kind(args: Sequence[Value]) -> int | None:
    """The place of an argument that only the call makes a number, a list or None."""
    choices = ((at, it) for at, it in enumerate(args) if isinstance(it, Node) and it.op == "choose")
    return next((at for at, choice in choices if _differ_in_kind(*choice.args[1:])), None)


def listed_arguments(node: Node) -> list[Value]:
    """A primitive's arguments, with a list wherever one number may stand for a list."""
    pairs = zip(PRIMITIVES[node.op].params, node.args, strict=True)
    return [(arg,) if param.kind == "ints" and _is_int(arg) else arg for param, arg in pairs]


def _broadcast_parts(shape: HostExpr) -> list[HostExpr]:
    if not shape.calls("Broadcast"):
        return [shape]
    return [*_broadcast_parts(shape.args[0]), shape.args[1]]


def _is_unsupported(value: Value) -> bool:
    return isinstance(value, Node) and value.op == "unsupported"


def _is_int(value: Value) -> bool:
    return isinstance(value, int) or (isinstance(value, Node) and value.type == "int")


def _differ_in_kind(a: Value, b: Value) -> bool:
    if is_tensor(a) or is_tensor(b):
        return False
    nested = (it for it in (a, b) if isinstance(it, Node) and it.op == "choose")
    differs = a is None or b is None or _is_int(a) != _is_int(b)
    return differs or any(_differ_in_kind(*it.args[1:]) for it in nested)
