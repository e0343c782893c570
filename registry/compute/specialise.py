"""Turns `compute:` and `require:` into a Program for one signature, folding whatever is known.

The same pass checks a declaration (nothing known but the signature), infers shapes (some known) and
prepares a call (all known).
"""

import ctypes
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

from opsmith.registry.common.errors import (
    DefinitionError,
    Error,
    InputError,
    Problem,
    UnsupportedError,
)
from opsmith.registry.compute import bounds, nullable, plain
from opsmith.registry.compute.builder import Builder
from opsmith.registry.compute.interpreter import Absent, Failed, Interpreter, merged
from opsmith.registry.compute.ir import (
    Node,
    Program,
    Requirement,
    Value,
    is_tensor,
    nodes_in,
    walk,
)
from opsmith.registry.compute.reuse import Reuse
from opsmith.registry.compute.syntax import Expr, Parsed, parse, split_lines
from opsmith.registry.compute.values import Mistyped, describe, dtypes_in, is_plain, is_tensor_list
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.formats import ND, UNBLOCKED
from opsmith.registry.model.definition import AttrValue, Port, Signature, Slot, Snippet
from opsmith.registry.operator import Operator


def parse_operator(
    op: Operator, inputs: Sequence[Port], outputs: Sequence[Port]
) -> tuple[Parsed, list[Parsed]]:
    """`compute:` and each line of `require:`. Mistakes of syntax and naming are raised here."""
    given = (*(port.name for port in inputs), *(attr.name for attr in op.attrs))
    results = tuple(port.name for port in outputs)
    compute = parse(op.compute.text, given, results) if op.compute else Parsed()
    requires = [parse(snippet.text, given, results, result=True) for snippet in op.require]
    problems = [
        Problem(mistake.message, snippet.locate(mistake.line, mistake.offset) or op.location)
        for snippet, parsed in zip((op.compute, *op.require), (compute, *requires), strict=True)
        for mistake in parsed.mistakes
        if snippet
    ]
    if op.compute and not compute.mistakes:
        assigned = {*given, *(name for name, _ in compute.assignments)}
        problems += [
            Problem(f"compute never assigns the output '{port.name}'", op.compute.locate())
            for port in outputs
            if port.kind != "optional" and port.name not in assigned
        ]
    if problems:
        raise DefinitionError(*problems)
    return compute, requires


def specialise(
    op: Operator,
    inputs: Sequence[Port],
    outputs: Sequence[Port],
    signature: Signature,
    present: Sequence[bool],
    attrs: Mapping[str, AttrValue] | None = None,
    shapes: Sequence[Any] | None = None,
    values: Mapping[str, Sequence[Any]] | None = None,
    origin_formats: Mapping[str, str] | None = None,
    undecided: Sequence[str] = (),
) -> Program:
    """The program of one signature. What is given is folded, and the rest stays symbolic.

    `shapes` has a Shape for each input, or a list of them for a dynamic one. `values` holds the
    flat values of inputs, and `origin_formats` the order of their axes, both by name. Raises
    DefinitionError for a type error, InputError for shapes and attributes that do not fit, and
    DependsOnCall if a dtype needs what was not given. The `undecided` inputs count as present,
    except that a test of that stays a `present` node.
    """
    is_symbolic = all(it is None for it in (attrs, shapes, values, origin_formats))
    reuse = _reuse(op, tuple(inputs), tuple(outputs)) if is_symbolic and not undecided else None
    compute, requires = parse_operator(op, inputs, outputs)
    builder = (
        reuse.builder if reuse else Builder({} if values is None else values, strict=attrs is None)
    )
    builder.undecided = undecided
    interpreter = _start(builder, op, inputs, outputs, signature, present, attrs, shapes)
    requirements = _requirements(op, requires, interpreter, origin_formats or {}, reuse)
    if op.compute is None:
        return Program(requirements=requirements, unsupported="it has no compute")
    if reuse:
        interpreter.made = reuse.made
        for name, expr in compute.assignments:
            evaluate = partial(interpreter.evaluate, expr)
            interpreter.names[name] = reuse.result(expr, interpreter, evaluate)
    else:
        interpreter.run(compute)
    assigned = dict(compute.assignments)
    results = tuple(
        _output(interpreter, port, slot.dtype, assigned.get(port.name))
        for port, slot in zip(outputs, signature[len(inputs) :], strict=True)
    )
    if failed := merged(results):
        error = _error(op.compute, failed, interpreter.builder.strict)
        if type(error) is not UnsupportedError:
            raise error
        return Program(requirements=requirements, unsupported=str(error) or "unsupported")
    nodes = walk(results)
    if any(map(_misplaces_format, nodes)):
        message = "to_format takes an input, and must be the whole of an output"
        raise DefinitionError(Problem(message, op.compute.locate()))
    names = {node: str(node.args[0]) for node in nodes if node.op in ("input", "attr")}
    live = set(nodes)
    for name, _ in compute.assignments:
        if isinstance(value := interpreter.names[name], Node) and value in live:
            names.setdefault(value, name)
    return Program(nodes, results, names, requirements, places=_places(nodes, interpreter.made))


@lru_cache(maxsize=4)
def _reuse(op: Operator, inputs: tuple[Port, ...], outputs: tuple[Port, ...]) -> Reuse:
    return Reuse(Builder({}, strict=True))


def _places(nodes: Sequence[Node], made: Mapping[Node, Expr]) -> dict[Node, tuple[int, int]]:
    """What a library function is made of is placed at its call."""
    places = {node: (made[node].line, made[node].offset) for node in nodes if node in made}
    for node in reversed(nodes):
        for arg in nodes_in(node.args) if node in places else ():
            places.setdefault(arg, places[node])
    return places


def computed_dtypes(
    op: Operator,
    inputs: Sequence[Port],
    outputs: Sequence[Port],
    signature: Signature,
    present: Sequence[bool],
) -> dict[str, DType]:
    """The dtype that `compute:` gives each output, whether or not the signature agrees."""
    builder = Builder({}, strict=True)
    interpreter = _start(builder, op, inputs, outputs, signature, present, None, None)
    interpreter.run(parse_operator(op, inputs, outputs)[0])
    results = {port.name: dtypes_in(interpreter.names.get(port.name)) for port in outputs}
    return {name: dtypes[0] for name, dtypes in results.items() if dtypes}


def _misplaces_format(node: Node) -> bool:
    if node.op == "to_format":
        return bool(node.args[0].op != "input")
    return node.op != "choose" and any(arg.op == "to_format" for arg in nodes_in(node.args))


def _start(
    builder: Builder,
    op: Operator,
    inputs: Sequence[Port],
    outputs: Sequence[Port],
    signature: Signature,
    present: Sequence[bool],
    attrs: Mapping[str, AttrValue] | None,
    shapes: Sequence[Any] | None,
) -> Interpreter:
    builder.begin_program()
    # Reversed, so that a name that is both an input and an output has the input's slot.
    slots = dict(
        reversed([(p.name, s) for p, s in zip((*inputs, *outputs), signature, strict=True)])
    )
    selected = {
        port.name: s.dtype for port, s in zip(outputs, signature[len(inputs) :], strict=True)
    }
    names: dict[str, Value] = {}
    for attr in op.attrs:
        given = (attrs or {}).get(attr.name)
        if attr.type == "dtype" and attr.of and attr.of[0] in selected and not attr.meaning(given):
            names[attr.name] = selected[attr.of[0]]
        elif given is not None:
            names[attr.name] = attr.meaning(given)
        else:
            names[attr.name] = nullable.symbolic(builder, attr)
    for place, port in enumerate(inputs):
        dtype, shape = signature[place].dtype, None if shapes is None else shapes[place]
        if not present[place]:
            names[port.name] = None
        elif port.kind != "dynamic":
            names[port.name] = builder.node("input", (port.name,), dtype, shape=shape)
        elif shape is None:
            names[port.name] = builder.node("input", (port.name,), dtype, is_list=True)
        else:
            members = enumerate(shape)
            names[port.name] = tuple(
                builder.node("input", (port.name, at), dtype, shape=member_shape)
                for at, member_shape in members
            )
    return Interpreter(builder, names, slots)


def conditions(op: Operator, inputs: Sequence[Port], outputs: Sequence[Port]) -> list[Expr]:
    """The lines of `require:`, without their messages."""
    return [_test_and_message(it)[0] for it in parse_operator(op, inputs, outputs)[1]]


def condition_interpreter(
    op: Operator,
    inputs: Sequence[Port],
    outputs: Sequence[Port],
    signature: Signature,
    present: Sequence[bool],
    attrs: Mapping[str, AttrValue],
    shapes: Sequence[Any] | None,
) -> Interpreter:
    """Evaluates any part of those lines for one call."""
    builder = Builder({}, strict=False)
    first = _start(builder, op, inputs, outputs, signature, present, attrs, shapes)
    return Interpreter(builder, first.names, first.slots, _origin_formats(first.slots))


def _test_and_message(parsed: Parsed) -> tuple[Expr, str | None]:
    test = parsed.result
    assert test is not None
    if test.op == "list" and len(test.args) == 2 and isinstance(test.args[1].value, str):
        return test.args[0], test.args[1].value
    return test, None


def _origin_formats(slots: Mapping[str, Slot]) -> dict[str, str]:
    """Those of tensors that have no label of their own."""
    return {name: slot.format if slot.format in UNBLOCKED else ND for name, slot in slots.items()}


def _requirements(
    op: Operator,
    requires: Sequence[Parsed],
    interpreter: Interpreter,
    origin_formats: Mapping[str, str],
    reuse: Reuse | None,
) -> tuple[Requirement, ...]:
    origins = {**_origin_formats(interpreter.slots), **origin_formats}
    open_ones = []
    problems: list[Problem] = []
    for snippet, parsed in zip(op.require, requires, strict=True):
        test, message = _test_and_message(parsed)
        text = f"`{' '.join(snippet.text.split())}` must hold" if message is None else message
        evaluate = partial(_condition, parsed._replace(result=test), interpreter, origins)
        if reuse and not parsed.assignments:
            condition = reuse.result(test, interpreter, evaluate)
        else:
            condition = evaluate()
        if isinstance(condition, Failed):
            if all(isinstance(error, Absent) for error, _ in condition.causes):
                continue
            error = _error(snippet, condition, interpreter.builder.strict)
            if not isinstance(error, DefinitionError):
                raise InputError(f"{text}, but {error}") if isinstance(error, InputError) else error
            problems += error.problems
        elif isinstance(condition, Node):
            open_ones.append(Requirement(text, condition))
        elif not condition:
            raise InputError(text)
    if problems:
        raise DefinitionError(*problems)
    return tuple(open_ones)


def _condition(parsed: Parsed, outer: Interpreter, origins: Mapping[str, str]) -> Value:
    assert parsed.result is not None
    builder = outer.builder
    inner = Interpreter(builder, dict(outer.names), outer.slots, origins)
    condition = inner.run(parsed)
    if isinstance(condition, Failed):
        return condition
    if not (is_plain(condition) and plain.type_of(condition) in ("bool", "int")):
        wrong = Mistyped(f"require takes a plain condition, not {describe(condition)}")
        return Failed(((wrong, parsed.result),))
    if not isinstance(condition, Node):
        return condition
    for unset in inner.needs_set:
        condition = builder.apply("logical_or", unset, condition)
    return _with_float32_limits(builder, condition)


def _with_float32_limits(builder: Builder, condition: Node) -> Node:
    """A condition for host code, which sees a float attribute only once it is a float32.

    The constant that it is compared with is rounded too, so that `p <= 0.1` holds for p=0.1.
    """
    rebuilt: dict[Node, Node] = {}

    def converted(value: Value, rounds: bool) -> Value:
        if type(value) is tuple:
            return tuple(converted(member, rounds) for member in value)
        if rounds and isinstance(value, float):
            return ctypes.c_float(value).value
        return rebuilt.get(value, value) if isinstance(value, Node) else value

    for node in walk(condition):
        if not is_tensor(node):
            reads = any(it.op == "attr" and it.type == "float" for it in nodes_in(node.args))
            rounds = reads and node.op in (*bounds.MIRRORED, "contains")
            rebuilt[node] = builder.node(node.op, converted(node.args, rounds), node.type)
    return rebuilt[condition]


def _output(interpreter: Interpreter, port: Port, dtype: DType, expr: Expr | None) -> Value:
    value = interpreter.names.get(port.name)
    if expr is None or isinstance(value, Failed) or (value is None and port.kind == "optional"):
        return value
    try:
        if port.kind == "dynamic" and not is_tensor_list(value):
            raise Mistyped(f"'{port.name}' is a dynamic output, a list, but gets {describe(value)}")
        if port.kind != "dynamic" and is_tensor_list(value):
            raise Mistyped(f"'{port.name}' is one tensor, but gets a list; declare it dynamic")
        value = value if isinstance(value, tuple) else interpreter.builder.tensor(value, dtype)
        for tensor in nodes_in(value):
            if tensor.type is not dtype:
                raise Mistyped(
                    f"'{port.name}' is {dtype} but gets {tensor.type}; "
                    f"write cast(..., {port.name}.dtype)"
                )
    except Error as error:
        return Failed(((error, expr),))
    return value


def _error(snippet: Snippet, failed: Failed, strict: bool) -> Error:
    """The error to raise for a failed expression.

    With `strict` there is no call yet, so a bad value is a mistake in the declaration too.
    """
    kinds = (Mistyped, InputError) if strict else (Mistyped,)
    problems = [
        Problem(str(error), snippet.locate(expr.line, expr.offset))
        for error, expr in failed.causes
        if isinstance(error, kinds)
    ]
    if problems:
        return DefinitionError(*problems)
    error, expr = min(failed.causes, key=lambda cause: isinstance(cause[0], InputError))
    if isinstance(error, InputError):
        return InputError(f"{error} in `{split_lines(snippet.text)[expr.line - 1].strip()}`")
    return error
