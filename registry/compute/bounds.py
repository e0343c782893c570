"""A plain number that an integer tensor is compared with or bounded by.

Arithmetic truncates and wraps such a number. Here it must keep its meaning, so it is moved into the
dtype's range first. The result is made of the language's own operations, and so is the same in the
simulator and in a generated kernel.
"""

from collections.abc import Callable
from typing import Protocol

from opsmith.registry.compute.ir import Node, Value
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.float_formats import integer_range

# Each comparison, and the one that says the same with its operands swapped.
MIRRORED = {
    "less": "greater",
    "less_equal": "greater_equal",
    "greater": "less",
    "greater_equal": "less_equal",
    "equal": "equal",
    "not_equal": "not_equal",
}
EXTREMA = ("maximum", "minimum", "fmax", "fmin")


class Operations(Protocol):
    """What this module needs of the builder that calls it."""

    def on_plain(self, name: str, *args: Value) -> Value: ...

    def choose(self, condition: Node, a: Value, b: Value) -> Value: ...


def clamped(to: Operations, name: str, bound: Value, dtype: DType) -> Value:
    """A bound of one of EXTREMA. Plain `maximum` and `minimum` keep a NaN only if it is first."""
    low, high = integer_range(dtype)
    if name == "fmin":
        return to.on_plain("maximum", to.on_plain("minimum", high, bound), low)
    pair = (low, bound) if name == "fmax" else (bound, low)
    return to.on_plain("minimum", to.on_plain("maximum", *pair), high)


def compared(
    to: Operations, name: str, number: Value, dtype: DType, test: Callable[[str, Value], Value]
) -> Value:
    """`x <name> number`, given `test`, which compares x with an integer that `dtype` holds."""
    low, high = integer_range(dtype)
    # `x > 2.5` is `x > 2`, and `x < 2.5` is `x < 3`. For NaN these are the limits that no x passes.
    floor = to.on_plain("floor", clamped(to, "fmin", number, dtype))
    ceiling = to.on_plain("ceil", clamped(to, "fmax", number, dtype))
    always, never = ("less_equal", high), ("greater", high)
    condition, if_true, if_false = {
        "less": (("greater", high), always, (name, ceiling)),
        "greater": (("less", low), always, (name, floor)),
        "less_equal": (("greater_equal", low), (name, floor), never),
        "greater_equal": (("less_equal", high), (name, ceiling), never),
        "equal": (("equal", floor), (name, floor), never),
        "not_equal": (("equal", floor), (name, floor), always),
    }[name]
    holds = to.on_plain(condition[0], number, condition[1])
    if isinstance(holds, Node):
        return to.choose(holds, test(*if_true), test(*if_false))
    return test(*(if_true if holds else if_false))
