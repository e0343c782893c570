"""Choosing among the shapes that an output has in different rows, as a call chooses its row."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.expressions import HostExpr, HostOp, Unprintable
from opsmith.codegen.host.context import get_input
from opsmith.codegen.host.shapes.translate import HostExprBuilder
from opsmith.codegen.target import Parameter
from opsmith.registry.compute import Node
from opsmith.registry.datatypes.formats import ND, UNBLOCKED
from opsmith.registry.model.definition import Attr, Signature

_Shapes = Mapping[Signature, HostExpr]


class _Trait(NamedTuple):
    """Something that InferShape can read, and that tells rows apart."""

    read: Callable[[], HostExpr]
    of_row: Callable[[Signature], HostExpr]


def by_row(builder: HostExprBuilder, output: str, shapes: _Shapes) -> HostExpr:
    if len(set(shapes.values())) == 1:
        return next(iter(shapes.values()))
    # Only the operator's own inputs have the same place in every chip's rows.
    inputs = builder.target.inputs[: len(builder.target.op.inputs)]
    required = [it for p in inputs if p.port.kind == "required" for it in _of_input(builder, p)]
    optional = [it for p in inputs if p.port.kind == "optional" for it in _of_input(builder, p)]
    selecting = [_of_attr(builder, it.attr) for it in builder.target.attrs if it.attr.of]

    def chosen(shapes: _Shapes) -> HostExpr:
        if len(set(shapes.values())) == 1:
            return next(iter(shapes.values()))
        # An input that may be absent comes last, since it then says nothing.
        trait = _splitting(shapes, [*required, *selecting]) or _splitting(shapes, optional)
        if trait is None:
            raise Unprintable(f"no input or attribute says which of its shapes {output} has")
        usual = builder.exprs.make(spelling.ge_format(ND), "auto")
        read, groups = trait.read(), _groups(shapes, trait)
        first, *others = sorted(groups, key=lambda key: key is not usual)
        shape = otherwise = chosen(groups[first])
        for key in others:
            if (other := chosen(groups[key])) is not otherwise:
                test = builder.exprs.operator(HostOp.EQUAL, "bool", read, key)
                shape = builder.exprs.choice(test, other, shape)
        return shape

    return chosen(shapes)


def _groups(shapes: _Shapes, trait: _Trait) -> dict[HostExpr, dict[Signature, HostExpr]]:
    groups: dict[HostExpr, dict[Signature, HostExpr]] = {}
    for signature, shape in shapes.items():
        groups.setdefault(trait.of_row(signature), {})[signature] = shape
    return groups


def _splitting(shapes: _Shapes, traits: Sequence[_Trait]) -> _Trait | None:
    """Of the traits in which the rows differ, the first that leaves the least to choose."""

    def undecided(trait: _Trait) -> int:
        return sum(len(set(group.values())) - 1 for group in _groups(shapes, trait).values())

    return min((it for it in traits if len(_groups(shapes, it)) > 1), key=undecided, default=None)


def _of_input(builder: HostExprBuilder, parameter: Parameter) -> Iterator[_Trait]:
    exprs, at = builder.exprs, parameter.index

    def read(what: str, if_absent: str) -> HostExpr:
        found = exprs.make(f"Described({get_input(parameter, 'Desc')}).Get{what}()", "auto")
        if parameter.port.kind == "optional":
            is_present = builder.is_present(parameter.port.name)
            found = exprs.choice(is_present, found, exprs.make(if_absent, "auto"))
        builder.names[found] = parameter.name + what
        return found

    def format_of(row: Signature) -> HostExpr:
        # InferShape sees only original formats, so a blocked one such as FRACTAL_NZ counts as ND.
        name = row[at].format if row[at].format in UNBLOCKED else ND
        return exprs.make(spelling.ge_format(name), "auto")

    yield _Trait(partial(read, "OriginFormat", spelling.ge_format(ND)), format_of)
    yield _Trait(
        partial(read, "DataType", "ge::DT_UNDEFINED"),
        lambda row: exprs.make(spelling.ge_dtype(row[at].dtype), "auto"),
    )


def _of_attr(builder: HostExprBuilder, attr: Attr) -> _Trait:
    """An attribute that selects an output's dtype."""
    outputs = [port.name for port in builder.target.op.outputs]
    from_end = outputs.index(attr.of[0]) - len(outputs)
    values = {dtype: value for value, dtype in reversed(attr.selects)}

    def of_row(row: Signature) -> HostExpr:
        dtype = row[from_end].dtype
        if attr.type == "dtype":
            return builder.exprs.make(spelling.ge_dtype(dtype), "auto")
        return builder.expr(values.get(dtype, attr.default))

    return _Trait(partial(builder.expr, Node("attr", (attr.name,), attr.type)), of_row)
