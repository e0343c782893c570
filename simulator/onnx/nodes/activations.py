"""The activations that a recurrent layer names in its attributes."""

from collections.abc import Callable, Sequence
from functools import partial

from opsmith.registry.common.errors import InputError
from opsmith.simulator.onnx.context import NodeContext, Value, numbers
from opsmith.simulator.onnx.nodes.elementwise import clip, prelu, softplus

Activation = Callable[[Value], Value]


def named_activations(
    context: NodeContext, names: Sequence[str], alphas: Sequence[float], betas: Sequence[float]
) -> list[Activation]:
    """Only an activation that has an alpha or a beta takes the next one from its list."""
    by_lower_name = {name.lower(): entry for name, entry in _ACTIVATIONS.items()}
    given = iter(alphas), iter(betas)
    found: list[Activation] = []
    for name in names:
        if name.lower() not in by_lower_name:
            raise InputError(f"'{name}' is not an activation; use {', '.join(_ACTIVATIONS)}")
        function, defaults = by_lower_name[name.lower()]
        values = [next(source, default) for source, default in zip(given, defaults, strict=False)]
        found.append(
            partial(function, context, **dict(zip(("alpha", "beta"), values, strict=False)))
        )
    return found


def clamped(context: NodeContext, x: Value, low: float, high: float) -> Value:
    return clip(context, x, float(low), float(high))


def _operator(name: str, context: NodeContext, x: Value) -> Value:
    return context.run(name, x)


def _scaled(context: NodeContext, x: Value, factor: float) -> Value:
    return context.run("Mul", x, numbers(factor, x.dtype))


def _above(context: NodeContext, x: Value, threshold: float, otherwise: Value) -> Value:
    is_above = context.run("Greater", x, numbers(threshold, x.dtype))
    return context.run("SelectV2", is_above, x, otherwise)


def _affine(context: NodeContext, x: Value, alpha: float, beta: float) -> Value:
    return context.run("Add", _scaled(context, x, alpha), numbers(beta, x.dtype))


def _leaky_relu(context: NodeContext, x: Value, alpha: float) -> Value:
    return prelu(context, x, numbers(alpha, x.dtype))


def _thresholded_relu(context: NodeContext, x: Value, alpha: float) -> Value:
    return _above(context, x, alpha, numbers(0, x.dtype))


def _scaled_tanh(context: NodeContext, x: Value, alpha: float, beta: float) -> Value:
    return _scaled(context, context.run("Tanh", _scaled(context, x, beta)), alpha)


def _hard_sigmoid(context: NodeContext, x: Value, alpha: float, beta: float) -> Value:
    return clamped(context, _affine(context, x, alpha, beta), 0, 1)


def _elu(context: NodeContext, x: Value, alpha: float) -> Value:
    return _above(context, x, 0, _scaled(context, context.run("Expm1", x), alpha))


def _softsign(context: NodeContext, x: Value) -> Value:
    return context.run("RealDiv", x, context.run("Add", context.run("Abs", x), numbers(1, x.dtype)))


# Each with its default alpha and beta, which are those of the ONNX node of its name.
_ACTIVATIONS: dict[str, tuple[Callable[..., Value], tuple[float, ...]]] = {
    "Relu": (partial(_operator, "Relu"), ()),
    "Tanh": (partial(_operator, "Tanh"), ()),
    "Sigmoid": (partial(_operator, "Sigmoid"), ()),
    "Affine": (_affine, (1, 0)),
    "LeakyRelu": (_leaky_relu, (0.01,)),
    "ThresholdedRelu": (_thresholded_relu, (1,)),
    "ScaledTanh": (_scaled_tanh, (1, 1)),
    "HardSigmoid": (_hard_sigmoid, (0.2, 0.5)),
    "Elu": (_elu, (1,)),
    "Softsign": (_softsign, ()),
    "Softplus": (softplus, ()),
}
