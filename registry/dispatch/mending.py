"""Mending a guessed call, by doing what the lines of `require:` that it breaks ask for.

`scale.shape == x.shape[-1:]` gives `scale` a shape, and `mode == 1 or not present(offset)` leaves
`offset` out. Only the left side of `==` or `in` is ever changed.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from opsmith.registry.compute import Node, Value
from opsmith.registry.compute.interpreter import Absent, Failed
from opsmith.registry.compute.specialise import condition_interpreter, conditions
from opsmith.registry.compute.syntax import Expr
from opsmith.registry.model.definition import ChipConfig, Signature
from opsmith.registry.operator import Operator

_PASSES = 3  # over the conditions, since mending one can break an earlier one


class Guess(NamedTuple):
    shapes: Mapping[str, tuple[int, ...] | None]  # by input; None for an absent one
    attrs: Mapping[str, Any]


@dataclass(frozen=True)
class Mender:
    op: Operator
    config: ChipConfig
    signature: Signature
    kept: Collection[str]  # the inputs and attributes that stay as they are

    def mended(self, guess: Guess) -> Guess:
        """As far as it can be mended; the caller still has to try it."""
        tests = conditions(self.op, self.config.inputs, self.config.outputs)
        for _ in range(_PASSES):
            before = guess
            for test in tests:
                if not self._holds(test, guess):
                    fitting = (it for it in self._changes(test, guess) if self._holds(test, it))
                    guess = next(fitting, guess)
            if guess is before:
                break
        return guess

    def _changes(self, test: Expr, guess: Guess) -> Iterator[Guess]:
        shapes, attrs = guess
        optional = {port.name for port in self.config.inputs if port.kind == "optional"}
        needs_no_shape = self._value(test, guess, with_shapes=False) is False
        if needs_no_shape:
            named = [it for it in _names(test) if it in optional and it not in self.kept]
            for absent in (*([name] for name in named), named):
                yield Guess({**shapes, **dict.fromkeys(absent)}, attrs)
        for statement in _statements(test):
            subject = statement.args[0]
            name = next(_names(subject), "")
            for value in self._values(statement, guess) if name not in self.kept else ():
                if subject.op == "name" and needs_no_shape and name not in shapes:
                    yield Guess(shapes, {**attrs, name: value})
                elif (shape := self._reshaped(subject, value, guess)) is not None:
                    yield Guess({**shapes, name: shape}, attrs)

    def _values(self, statement: Expr, guess: Guess) -> tuple[Value, ...]:
        """What the right side of `==` or `in` allows."""
        value = self._value(statement.args[1], guess)
        if isinstance(value, Failed | Node):
            return ()
        return value if statement.op == "contains" and isinstance(value, tuple) else (value,)

    def _reshaped(self, subject: Expr, value: Value, guess: Guess) -> tuple[int, ...] | None:
        """The shape with which `x.shape`, `x.size`, `x.ndim` or `x.shape[axis]` has this value."""
        of_shape = subject if subject.op == "shape" else next(iter(subject.args), subject)
        shape = guess.shapes.get(of_shape.args[0].value) if of_shape.op == "shape" else None
        if shape is None:
            return None
        match subject.op, value:
            case "shape", tuple():
                sizes = list(value)
            case "prod", int():
                sizes = [value]
            case "len", int():
                sizes = [*shape, *[1] * value][:value]
            case "subscript", int() | float() if value % 1 == 0:
                sizes, axis = list(shape), self._value(subject.args[1], guess)
                if not (isinstance(axis, int) and -len(shape) <= axis < len(shape)):
                    return None
                sizes[axis] = int(value)
            case _:
                return None
        return tuple(sizes) if all(type(it) is int and it >= 0 for it in sizes) else None

    def _holds(self, test: Expr, guess: Guess) -> bool:
        value = self._value(test, guess)
        if isinstance(value, Failed):
            return all(isinstance(error, Absent) for error, _ in value.causes)
        return bool(value)

    def _value(self, expr: Expr, guess: Guess, *, with_shapes: bool = True) -> Value:
        inputs, outputs = self.config.inputs, self.config.outputs
        shapes = [guess.shapes[port.name] for port in inputs]
        present = [shape is not None for shape in shapes]
        attrs = {attr.name: guess.attrs.get(attr.name, attr.default) for attr in self.op.attrs}
        call = (self.signature, present, attrs, shapes if with_shapes else None)
        return condition_interpreter(self.op, inputs, outputs, *call).evaluate(expr)


def _statements(test: Expr) -> Iterator[Expr]:
    """Each `==` and `in` of a condition."""
    if test.op in ("equal", "contains"):
        yield test
    elif test.op in ("or", "and"):
        for operand in test.args:
            yield from _statements(operand)


def _names(expr: Expr) -> Iterator[str]:
    if expr.op == "name":
        yield expr.value
    for arg in expr.args:
        yield from _names(arg)
