"""Defining operators in PyTorch's dispatcher."""

import hashlib
import importlib
import sys
from contextlib import suppress
from functools import cache
from typing import Any

from opsmith.simulator.pytorch.simulated import SimulatedOperator
from opsmith.simulator.tensors.torch_tensors import import_torch

NAMESPACE = "opsmith"
_TAG = "+opsmith-"

torch = import_torch()
_defined: dict[str, tuple[SimulatedOperator, Any]] = {}  # by name, with torch's CustomOpDef


def define(operator: SimulatedOperator) -> Any:
    """While its schema stays the same, an operator is redefined in place: old handles follow."""
    schema = operator.schema
    definition: Any
    earlier, definition = _defined.get(schema.name, (None, None))
    if earlier and earlier.declaration != operator.declaration and "torch._dynamo" in sys.modules:
        torch.compiler.reset()  # compiled graphs hold the earlier operator's shapes
    if earlier and str(earlier.schema) == str(schema):
        definition.register_kernel(None, operator.run)
    else:
        mutated = [it.name for it in schema.inputs if it.is_mutated]
        definition = torch.library.custom_op(
            f"{NAMESPACE}::{schema.name}",
            operator.run,
            mutates_args=mutated,
            schema=str(schema).removeprefix(schema.name),
        )
        if schema.results and not mutated:
            _refuse_gradients(definition, schema.name)
    definition.register_fake(operator.fake)
    _defined[schema.name] = operator, definition
    _tag_compiled_code()
    return getattr(getattr(torch.ops, NAMESPACE), schema.name)


def _tag_compiled_code() -> None:
    """torch.compile's cache on disk knows an operator only by its name.

    Without this, code that was compiled for an output of another dtype would read it wrongly.
    """
    declarations = sorted(operator.declaration for operator, _ in _defined.values())
    digest = hashlib.sha256(repr(declarations).encode()).hexdigest()[:16]
    with suppress(ImportError, AttributeError):  # older releases have no such tag
        config: Any = importlib.import_module("torch.compiler.config")
        config.cache_key_tag = config.cache_key_tag.partition(_TAG)[0] + _TAG + digest


def _refuse_gradients(definition: Any, name: str) -> None:
    """torch.compile traces the backward pass of any model with parameters.

    So the formula can be traced, and raises only when it runs.
    """
    refusal = _refusal()

    def describe(item: Any) -> Any:
        if isinstance(item, list):
            return list(map(describe, item))
        return (item.shape, item.dtype) if isinstance(item, torch.Tensor) else None

    def setup_context(ctx: Any, inputs: Any, output: Any, keyword_only_inputs: Any = None) -> None:
        ctx.described = list(map(describe, inputs))

    def backward(ctx: Any, *gradients: Any) -> tuple[Any, ...]:
        ports = (it if isinstance(it, list) else [it] for it in gradients)
        nothing = refusal([it for port in ports for it in port if it is not None], name)

        def gradient(is_needed: Any, described: Any) -> Any:
            if isinstance(is_needed, list):
                return list(map(gradient, is_needed, described))
            return nothing.to(described[1]).expand(described[0]) if is_needed else None

        return tuple(map(gradient, ctx.needs_input_grad, ctx.described))

    definition.register_autograd(backward, setup_context=setup_context)


@cache
def _refusal() -> Any:
    def refuse(gradients: list[Any], name: str) -> Any:
        raise NotImplementedError(
            f"{NAMESPACE}::{name} has no gradient; give it one with torch.library.register_autograd"
        )

    definition = torch.library.custom_op(
        f"{NAMESPACE}::_no_gradient",
        refuse,
        mutates_args=(),
        schema="(Tensor[] gradients, str name) -> Tensor",
    )
    definition.register_fake(lambda gradients, name: torch.empty(()))
    return definition
