"""The table of compositions: nodes that are not simply one operator."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from opsmith.registry.common.errors import InputError, UnsupportedError
from opsmith.simulator.onnx.context import NodeContext, Value
from opsmith.simulator.onnx.graph import attribute_value, schema_defaults

_Function = TypeVar("_Function", bound=Callable[..., Value])


@dataclass(frozen=True)
class Composition:
    """A function of a NodeContext, the node's inputs by position, and its attributes by name.

    It gives a tensor, or a list with an entry for each output. Its parameters are the attributes
    that are implemented: any other is refused, unless it has its default value.
    """

    function: Callable[..., Value]
    on_host: bool = False
    reads_shapes: bool = False  # it reads only its inputs' shapes, as Shape and Size do
    narrows: int | None = None  # how many inputs --precision applies to; None is all
    folds: bool = True  # on constant inputs it runs on the host, and gives a constant
    attributes_of: Callable[..., Value] | None = None  # the function that it passes them on to

    @cached_property
    def _attributes(self) -> set[str] | None:
        parameters = inspect.signature(self.attributes_of or self.function).parameters.values()
        if any(it.kind is it.VAR_KEYWORD for it in parameters):
            return None
        return {it.name for it in parameters}

    def __call__(
        self, context: NodeContext, inputs: Sequence[Value], attrs: Mapping[str, Any]
    ) -> list[Value]:
        context.given = tuple(dict.fromkeys(x.dtype for x in inputs if hasattr(x, "dtype")))
        try:
            result = self.function(context, *inputs, **self.implemented(context, attrs))
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            if isinstance(error, UnsupportedError) or self._attributes is None:
                raise
            # These come from numpy or from the call itself, when a node breaks ONNX's rules.
            raise InputError(f"its inputs or attributes are not valid: {error}") from error
        return list(result) if isinstance(result, list | tuple) else [result]

    def implemented(self, context: NodeContext, attrs: Mapping[str, Any]) -> Mapping[str, Any]:
        if self._attributes is None or attrs.keys() <= self._attributes:
            return attrs
        defaults = schema_defaults(context.node)
        for name in attrs.keys() - self._attributes:
            if name not in defaults or attrs[name] != attribute_value(defaults[name]):
                raise unimplemented(f"{name}={attrs[name]!r:.60}")
        return {name: value for name, value in attrs.items() if name in self._attributes}


COMPOSITIONS: dict[str, Composition] = {}


def composition(*op_types: str, **options: Any) -> Callable[[_Function], _Function]:
    def register(function: _Function) -> _Function:
        COMPOSITIONS.update(dict.fromkeys(op_types, Composition(function, **options)))
        return function

    return register


def unimplemented(what: str) -> UnsupportedError:
    return UnsupportedError(f"{what} is not implemented")
