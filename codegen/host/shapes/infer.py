"""The InferShape function: one formula for each output, which must serve every row."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.expressions import HostExpr, Unprintable
from opsmith.codegen.host.context import function, get_input
from opsmith.codegen.host.shapes.choices import inner_choice
from opsmith.codegen.host.shapes.plain import DIMS_LIST
from opsmith.codegen.host.shapes.printer import Statement, print_block
from opsmith.codegen.host.shapes.row_choice import by_row
from opsmith.codegen.host.shapes.translate import HostExprBuilder
from opsmith.codegen.target import Parameter, Target, symbolic_program
from opsmith.registry.common.errors import InputError, UnsupportedError
from opsmith.registry.common.limits import OPTIONAL_INPUTS
from opsmith.registry.compute import DependsOnCall, Node, Program, is_tensor
from opsmith.registry.model.definition import ChipConfig, Signature


class ShapeInference(NamedTuple):
    function: spelling.Section
    values_read: tuple[Parameter, ...]  # the inputs whose values decide a shape


class _Formulas(NamedTuple):
    shapes: dict[str, HostExpr]  # by output
    conditions: dict[str, HostExpr]  # by message


def infer_shape(target: Target) -> ShapeInference:
    """Raises Unprintable if the shapes are the user's to write."""
    builder = HostExprBuilder(target)
    try:
        formulas = (_computed if target.op.compute else _followed)(target, builder)
        return _print(target, builder, formulas)
    except RecursionError:
        raise Unprintable("its compute: is too long a chain") from None


def _followed(target: Target, builder: HostExprBuilder) -> _Formulas:
    shapes = {}
    for output in target.outputs:
        follow = output.port.follow
        if follow is None or follow.type not in ("all", "shape"):
            raise Unprintable("it has no compute:")
        shapes[output.port.name] = builder.input_shape(follow.port)
    return _Formulas(shapes, {})


def _computed(target: Target, builder: HostExprBuilder) -> _Formulas:
    op = target.op
    text = " ".join(snippet.text for snippet in (op.compute, *op.require) if snippet)
    optional = [p.port.name for p in target.inputs if p.port.kind == "optional"]
    optional = [name for name in optional if name in text]
    if len(optional) > OPTIONAL_INPUTS:
        raise Unprintable(f"its compute: reads more than {OPTIONAL_INPUTS} optional inputs")
    signatures = {
        (len(chip.inputs), signature): chip
        for chip in target.tables
        for signature in chip.signatures
    }
    by_signature = {
        signature: formulas
        for (_, signature), chip in signatures.items()
        if (formulas := _of_signature(target, builder, chip, signature, optional, ())).shapes
    }
    found = list(by_signature.values())
    if not found and target.outputs:
        raise Unprintable("its compute: has a meaning for no row")
    shapes = {
        name: by_row(
            builder,
            name,
            {key: it.shapes[name] for key, it in by_signature.items() if name in it.shapes},
        )
        for name in dict.fromkeys(name for formulas in found for name in formulas.shapes)
    }
    conditions = {
        message: condition
        for first in found[:1]
        for message, condition in first.conditions.items()
        if all(other.conditions.get(message) is condition for other in found)
    }
    return _Formulas(shapes, conditions)


def _of_signature(
    target: Target,
    builder: HostExprBuilder,
    chip: ChipConfig,
    signature: Signature,
    undecided: Sequence[str],
    absent: tuple[str, ...],
) -> _Formulas:
    """The formulas of one row, choosing at run time on the presence of the `undecided` inputs."""
    exprs = builder.exprs
    if not undecided:
        try:
            program = symbolic_program(target.op, chip.inputs, chip.outputs, signature, absent)
        except DependsOnCall as error:
            raise Unprintable(str(error)) from None
        except (InputError, UnsupportedError) as error:
            return _Formulas({}, {str(error): exprs.false})
        return _of_program(builder, chip, program)
    name, *rest = undecided
    given = _of_signature(target, builder, chip, signature, rest, absent)
    missing = _of_signature(target, builder, chip, signature, rest, (*absent, name))
    test = builder.is_present(name)
    return _Formulas(
        {
            key: inner_choice(
                builder, test, given.shapes.get(key, shape), missing.shapes.get(key, shape)
            )
            for key, shape in (given.shapes | missing.shapes).items()
        },
        {
            key: exprs.choice(
                test, given.conditions.get(key, exprs.true), missing.conditions.get(key, exprs.true)
            )
            for key in given.conditions | missing.conditions
        },
    )


def _of_program(builder: HostExprBuilder, chip: ChipConfig, program: Program) -> _Formulas:
    formulas = _Formulas({}, {})
    for port, value in zip(chip.outputs, program.outputs, strict=False):
        if value is not None:
            formulas.shapes[port.name] = builder.expr(value)
    for requirement in program.requirements:
        with suppress(Unprintable):  # the simulator still checks it
            formulas.conditions[requirement.text] = builder.expr(requirement.condition)
    for node, name in program.names.items():
        _name(builder, node, name)
    return formulas


def _name(builder: HostExprBuilder, node: Node, name: str) -> None:
    expr = builder.translated(node)
    if expr is not None and expr.args and node.op != "input":
        builder.names.setdefault(expr, f"{name}Shape" if is_tensor(node) else name)


def _print(target: Target, builder: HostExprBuilder, formulas: _Formulas) -> ShapeInference:
    name = f"InferShape{target.op.name}"
    outputs = [
        (p, formulas.shapes[p.port.name]) for p in target.outputs if p.port.name in formulas.shapes
    ]
    sources = [builder.shapes_read.get(shape) for _, shape in outputs]
    copied = [source for source in sources if source and source.port.kind == "required"]
    is_simple = all(p.port.kind == "required" for p in target.outputs) and not formulas.conditions
    if is_simple and len(copied) == len(target.outputs):
        return ShapeInference(function(name, "InferShapeContext", _copies(copied)), ())

    statements = [_assignment(target, output, shape) for output, shape in outputs]
    block = print_block(builder, formulas.conditions, statements)
    return ShapeInference(function(name, "InferShapeContext", block.lines), block.values_read)


def _assignment(target: Target, output: Parameter, shape: HostExpr) -> Statement:
    is_list = shape.type == DIMS_LIST
    if is_list != (output.port.kind == "dynamic"):
        raise Unprintable(f"only one of {output.port.name} and the input it follows is a list")
    if all(other.port.kind != "dynamic" for other in target.outputs):
        return Statement(f"SetShape(context->GetOutputShape({output.index}), ", shape, ");")
    opening, closing = ("", ");") if is_list else ("{", "});")
    return Statement(f"SetShapes(context, {output.index}, {opening}", shape, closing)


def _copies(sources: Sequence[Parameter]) -> list[str]:
    return [
        line
        for index, source in enumerate(sources)
        for line in (
            f"if (!CopyShape({get_input(source, 'Shape')}, context->GetOutputShape({index}))) {{",
            '    return Fail(context, "an input or output is missing");',
            "}",
        )
    ]
