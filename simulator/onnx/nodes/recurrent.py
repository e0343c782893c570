"""RNN, GRU and LSTM, unrolled into matrix products and elementwise operators."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from opsmith.registry.common.errors import InputError
from opsmith.simulator.onnx.abstract_value import AbstractValue, lacks_data, needs_data
from opsmith.simulator.onnx.context import BOOL, NodeContext, Value, listed, numbers
from opsmith.simulator.onnx.nodes.activations import Activation, clamped, named_activations
from opsmith.simulator.onnx.nodes.matrix import matmul
from opsmith.simulator.onnx.nodes.movement import check_lengths
from opsmith.simulator.onnx.nodes.table import composition
from opsmith.simulator.tensors.tensor import Tensor

_State = tuple[Value, ...]  # the hidden state, and for LSTM the cell state


@dataclass(frozen=True)
class _Cell:
    """One direction of a layer. A step takes the input's share of the gates, and the state."""

    context: NodeContext
    recurrence: Value
    recurrence_bias: Value
    peepholes: Value
    activations: Sequence[Activation]
    clip: float | None
    input_forget: int
    linear_before_reset: int

    def rnn(self, from_input: Value, hidden: Value) -> _State:
        return (self._activated(0, from_input, self._from_hidden(hidden)),)

    def gru(self, from_input: Value, hidden: Value) -> _State:
        run = self.context.run
        update, reset = (
            self._activated(0, _part(from_input, gate, 3, 1), self._from_hidden(hidden, gate, 3))
            for gate in (0, 1)
        )
        if self.linear_before_reset:
            recalled = run("Mul", reset, self._from_hidden(hidden, 2, 3))
        else:
            recalled = self._from_hidden(run("Mul", reset, hidden), 2, 3)
        candidate = self._activated(1, _part(from_input, 2, 3, 1), recalled)
        return (self._mixed(update, hidden, self._complement(update), candidate),)

    def lstm(self, from_input: Value, hidden: Value, cell: Value) -> _State:
        run = self.context.run
        gates = run("Add", from_input, self._from_hidden(hidden))

        def gate(place: int, seen: Value) -> Value:
            """ONNX's order is input, output, forget, for the gates and their peepholes."""
            peephole = _part(self.peepholes, place, 3)
            peeped = None if peephole is None else run("Mul", peephole, seen)
            return self._activated(0, _part(gates, place, 4, 1), peeped)

        admit = gate(0, cell)
        keep = self._complement(admit) if self.input_forget else gate(2, cell)
        cell = self._mixed(keep, cell, admit, self._activated(1, _part(gates, 3, 4, 1)))
        return run("Mul", gate(1, cell), self.activations[2](cell)), cell

    def _from_hidden(self, hidden: Value, gate: int = 0, gates: int = 1) -> Value:
        weight, bias = (_part(it, gate, gates) for it in (self.recurrence, self.recurrence_bias))
        return _linear(self.context, hidden, weight, bias)

    def _activated(self, activation: int, x: Value, addend: Value = None) -> Value:
        x = x if addend is None else self.context.run("Add", x, addend)
        if self.clip is not None:
            x = clamped(self.context, x, -self.clip, self.clip)
        return self.activations[activation](x)

    def _complement(self, gate: Value) -> Value:
        return self.context.run("Sub", numbers(1, gate.dtype), gate)

    def _mixed(self, keep: Value, old: Value, admit: Value, new: Value) -> Value:
        run = self.context.run
        return run("Add", run("Mul", keep, old), run("Mul", admit, new))


# For each op type: its step, its number of gates and of states, and its default activations.
_LAYERS: dict[str, tuple[Callable[..., _State], int, int, list[str]]] = {
    "RNN": (_Cell.rnn, 1, 1, ["Tanh"]),
    "GRU": (_Cell.gru, 3, 1, ["Sigmoid", "Tanh"]),
    "LSTM": (_Cell.lstm, 4, 2, ["Sigmoid", "Tanh", "Tanh"]),
}
_IS_BACKWARD = {"forward": [False], "reverse": [True], "bidirectional": [False, True]}


@composition(*_LAYERS)
def recurrent_layer(
    context: NodeContext,
    x: Value,
    weight: Value,
    recurrence: Value,
    bias: Value = None,
    sequence_lens: Value = None,
    initial_h: Value = None,
    initial_c: Value = None,
    peepholes: Value = None,
    *,
    activation_alpha: Sequence[float] = (),
    activation_beta: Sequence[float] = (),
    activations: Sequence[str] = (),
    clip: float | None = None,
    direction: str = "forward",
    hidden_size: int = 0,
    input_forget: int = 0,
    layout: int = 0,
    linear_before_reset: int = 0,
    output_sequence: int = 0,
) -> Value:
    step, gates, states, defaults = _LAYERS[context.node.op_type]
    if direction not in _IS_BACKWARD:
        raise InputError(f"direction is '{direction}'; use {', '.join(_IS_BACKWARD)}")
    ways = len(_IS_BACKWARD[direction])
    names = activations or defaults * ways
    if len(names) < len(defaults) * ways:
        raise InputError(f"it needs {len(defaults) * ways} activations, not {len(names)}")
    functions = named_activations(context, names, activation_alpha, activation_beta)
    initial = [initial_h, initial_c][:states]
    if layout:
        x, *initial = (_transposed(context, it, [1, 0, 2]) for it in (x, *initial))
    size = hidden_size or recurrence.shape[-1]
    _check_shapes(x.shape, weight.shape, recurrence.shape, ways, gates, size)
    lengths = _checked_lengths(listed(sequence_lens), x.shape)
    zeros = numbers(needs_data(np.broadcast_to)(0, [x.shape[1], size]), x.dtype)
    results = []
    for way, is_backward in enumerate(_IS_BACKWARD[direction]):
        cell = _Cell(
            context,
            _at(recurrence, way),
            _part(_at(bias, way), 1, 2),
            _at(peepholes, way),
            functions[way * len(defaults) :],
            clip,
            input_forget,
            linear_before_reset,
        )
        from_input = _linear(context, x, _at(weight, way), _part(_at(bias, way), 0, 2))
        state = tuple(zeros if it is None else _at(it, way) for it in initial)
        results.append(
            _unrolled(context, partial(step, cell), from_input, state, lengths, is_backward)
        )
    sequences, *finals = zip(*results, strict=True)
    y, last = _stacked(sequences, 1), [_stacked(it, 0) for it in finals]
    if layout:
        y = _transposed(context, y, [2, 0, 1, 3])
        last = [_transposed(context, it, [1, 0, 2]) for it in last]
    return y, *last


def _unrolled(
    context: NodeContext,
    step: Callable[..., _State],
    from_input: Value,
    state: _State,
    lengths: Any,
    is_backward: bool,
) -> _State:
    """Every step's hidden state, then the last state. Past a sequence's end the first is zero."""
    steps = 1 if lacks_data(from_input) else from_input.shape[0]
    if not steps:
        return numbers(np.zeros((0, *state[0].shape)), from_input.dtype), *state
    zero = numbers(0, from_input.dtype)

    def within(time: int, value: Value, otherwise: Value) -> Value:
        if lengths is None:
            return value
        return context.run("SelectV2", numbers(lengths > time, BOOL), value, otherwise)

    outputs = {}
    for time in reversed(range(steps)) if is_backward else range(steps):
        stepped = step(_at(from_input, time), *state)
        outputs[time] = within(time, stepped[0], zero)
        state = tuple(within(time, new, old) for new, old in zip(stepped, state, strict=True))
    sequence = _stacked([outputs[time] for time in range(steps)], 0)
    return sequence, *(within(0, it, zero) for it in state)


@needs_data
def _check_shapes(x: Any, weight: Any, recurrence: Any, ways: int, gates: int, size: int) -> None:
    if len(x) != 3:
        raise InputError(f"X is {list(x)}, but needs three axes")
    for name, shape, last in (("W", weight, x[2]), ("R", recurrence, size)):
        if list(shape) != (expected := [ways, gates * size, last]):
            raise InputError(f"{name} is {list(shape)}, but X and the attributes need {expected}")


def _checked_lengths(lengths: Any, shape: Any) -> Any:
    """The lengths as a column, or None where every sequence is whole."""
    if lengths is None or lacks_data(lengths):
        return lengths
    steps, batch, _ = shape
    check_lengths(lengths, steps, batch)
    return None if set(lengths) <= {steps} else np.reshape(lengths, (batch, 1))


def _linear(context: NodeContext, x: Value, weight: Value, bias: Value) -> Value:
    y = matmul(context, x, _view(weight, np.transpose))
    return y if bias is None else context.run("Add", y, bias)


def _view(x: Value, select: Callable[[Any], Any]) -> Value:
    """Part of a tensor, as the chip's layer addresses it: with no operator. None stays None."""
    if isinstance(x, Tensor):
        return Tensor(select(x.storage), x.dtype)
    return None if x is None else AbstractValue(x.dtype)


def _at(x: Value, index: int) -> Value:
    return _view(x, lambda values: values[index])


def _part(x: Value, index: int, parts: int, axis: int = 0) -> Value:
    return _view(x, lambda values: np.split(values, parts, axis)[index])


def _stacked(parts: Sequence[Value], axis: int) -> Value:
    """Each step and direction writes its own part of the output, so this needs no operator."""
    if lacks_data(parts):
        return AbstractValue(parts[0].dtype)
    return Tensor(np.stack([it.storage for it in parts], axis), parts[0].dtype)


def _transposed(context: NodeContext, x: Value, order: list[int]) -> Value:
    return None if x is None else context.run("Transpose", x, order)
