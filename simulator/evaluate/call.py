"""One resolved call: its program, its outputs' shapes, and the function that runs it."""

import dataclasses
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import zip_longest
from typing import Any

import numpy as np

from opsmith.registry.chips.model import Chip
from opsmith.registry.common.errors import InputError, UnsupportedError
from opsmith.registry.compute import Node, Program, specialise
from opsmith.registry.compute.check import signature_label, signature_problems
from opsmith.registry.compute.specialise import computed_dtypes
from opsmith.registry.datatypes.formats import ND, UNBLOCKED, parse_format
from opsmith.registry.dispatch.output_rules import all_signatures
from opsmith.registry.dispatch.resolve import Call, resolve
from opsmith.registry.model.definition import AttrValue
from opsmith.registry.operator import Operator
from opsmith.simulator.evaluate import layouts
from opsmith.simulator.evaluate.inputs import Described, Input, TensorSpec, members, slots_of
from opsmith.simulator.evaluate.layouts import OutputLayout
from opsmith.simulator.evaluate.program import Executable
from opsmith.simulator.tensors.tensor import Tensor

_LONGEST_SHOWN = 8  # values of an input, in a message


class _ReadValues(dict[str, Any]):
    """Inputs' values, read when `compute:` asks for them. It keeps those that were asked for."""

    def __init__(self, inputs: Mapping[str, Input]) -> None:
        self._inputs = inputs

    def get(self, name: str, default: Any = None) -> Any:
        tensor = self._inputs[name]
        return self.setdefault(name, _flat(tensor)) if isinstance(tensor, Tensor) else default


def _flat(tensor: Tensor) -> list[Any]:
    values: list[Any] = np.asarray(tensor).ravel().tolist()
    return values


class Prepared:
    """A call, specialised for its inputs' shapes. It holds on to none of their data.

    Without `compute`, only `require:` is checked.
    """

    def __init__(self, call: Call, inputs: Sequence[Input], compute: bool = True) -> None:
        self.call = call
        self._is_dynamic = [port.kind == "dynamic" for port in call.inputs]
        inputs = self.completed(inputs)
        named = dict(zip((port.name for port in call.inputs), inputs, strict=True))
        self._places = {name: place for place, name in enumerate(named)}
        values = _ReadValues(named)
        try:
            self.program = self._specialise(inputs, values, compute)
        except InputError as error:
            raise InputError(
                f"{call.op.name}: {error}; {_facts(call, named, dict(values))}"
            ) from None
        self._read = [(self._places[name], repr(flat)) for name, flat in values.items()]
        self._results = [node for output in self.program.outputs for node in members(output)]
        self._computed = [node for node in self._results if node.op != "to_format"]
        self._layouts = self._output_layouts(inputs)
        formats = {it.format for item in inputs for it in members(item)}
        formats |= {layout.format for layout in self._layouts}
        self._is_plain = formats <= UNBLOCKED and not any(self._is_dynamic)

    def completed(self, inputs: Sequence[Any]) -> Any:
        """The inputs with one entry for each port, and a tuple for each dynamic one."""
        pairs = zip_longest(inputs, self._is_dynamic)
        return [members(item) or None if dynamic else item for item, dynamic in pairs]

    def _specialise(self, inputs: Sequence[Input], values: _ReadValues, compute: bool) -> Program:
        call, op = self.call, self.call.op
        shapes = [
            tuple(map(layouts.plain_shape, item))
            if isinstance(item, tuple)
            else item and layouts.plain_shape(item)
            for item in inputs
        ]
        signature = call.inputs, call.outputs, call.signature, call.present
        checks = dataclasses.replace(op, compute=None)
        origins = {
            port.name: tensor.format if tensor.format in UNBLOCKED else tensor.origin_format
            for port, item in zip(call.inputs, inputs, strict=True)
            for tensor in members(item)
        }
        program = specialise(checks, *signature, call.attrs, shapes, values, origins)
        if compute:
            meaning = dataclasses.replace(op, require=())
            program = specialise(meaning, *signature, _as_on_chip(call), shapes, values)
        if compute and op.compute is None:
            raise UnsupportedError(
                f"{op.name} is declared without compute:, so there is nothing to run; add it, "
                f'or register a function with @ops.implement("{op.name}")'
            )
        if compute and program.unsupported:
            raise UnsupportedError(f"{_cannot_run(call)}: {program.unsupported}")
        return program

    def _output_layouts(self, inputs: Sequence[Input]) -> list[OutputLayout]:
        slots = self.call.signature[len(self.call.inputs) :]
        pairs = zip(self.program.outputs, slots, strict=False)
        formats = [slot.format for output, slot in pairs for _ in members(output)]
        read = [self._input(node, inputs) for node in self.program.nodes if node.op == "input"]
        pointwise = layouts.is_pointwise(self._results)
        like = layouts.shared_blocking(read) if pointwise else None
        if like and all(format in (like.format, ND) for format in formats):
            whole = layouts.plain_shape(like)
            kept = self.call.chip.is_reference or ND not in formats
            if kept and all(node.shape == whole for node in self._results):
                return [OutputLayout(like.format, like.origin_format, like=like)] * len(formats)
        if not self.call.chip.is_reference:  # on a chip, a signature's ND is never a blocked format
            read = [it for it in read if it.format in UNBLOCKED or it.format in formats]
        return [
            layouts.output_layout(format, node.shape, read, pointwise)
            for format, node in zip(formats, self._results, strict=True)
        ]

    def _input(self, node: Node, inputs: Sequence[Any]) -> Any:
        item = inputs[self._places[node.args[0]]]
        return item if len(node.args) == 1 else item[node.args[1]]

    def fits(self, inputs: Sequence[Any]) -> bool:
        """Whether this can be reused for other inputs of the same shapes.

        Values that were folded into the program, such as those of `axes`, must be equal.
        """
        return not self._read or all(repr(_flat(inputs[at])) == flat for at, flat in self._read)

    def specs(self, inputs: Sequence[Input]) -> Any:
        inputs = self.completed(inputs)
        if self.call.op.compute is None:
            slots = self.call.signature[len(self.call.inputs) :]
            unknown = tuple(TensorSpec(slot.dtype, None, slot.format) for slot in slots)
            return unknown[0] if len(unknown) == 1 else unknown
        return self._grouped(
            layouts.reformatted_spec(*self._reformatting(node, inputs))
            if node.op == "to_format"
            else layout.spec(node.shape, node.dtype)
            for node, layout in zip(self._results, self._layouts, strict=True)
        )

    @cached_property
    def run(self) -> Callable[[Sequence[Any]], Any]:
        """The function from inputs to outputs."""
        executable = Executable(self._computed, self.call.chip)
        one_tensor = len(self._computed) == 1 and self.program.outputs == tuple(self._computed)
        if not (one_tensor and self._is_plain):
            return partial(self._run, executable)
        places = [self._places[node.args[0]] for node in executable.inputs]
        dtype, format = self._results[0].dtype, self._layouts[0].format
        if convert := executable.shortcut:
            return lambda inputs: Tensor(convert(inputs[places[0]].storage), dtype, format)
        return lambda inputs: Tensor(
            executable([inputs[at].storage for at in places])[0], dtype, format
        )

    def _run(self, executable: Executable, inputs: Sequence[Any]) -> Any:
        inputs = self.completed(inputs)
        tensors = [self._input(node, inputs) for node in executable.inputs]
        if self._layouts and not self._layouts[0].like:
            tensors = [layouts.plain_tensor(tensor) for tensor in tensors]
        arrays = iter(executable([tensor.storage for tensor in tensors]))
        return self._grouped(
            layouts.reformatted(*self._reformatting(node, inputs))
            if node.op == "to_format"
            else layout.tensor(next(arrays), node.dtype)
            for node, layout in zip(self._results, self._layouts, strict=True)
        )

    def _reformatting(self, node: Node, inputs: Sequence[Any]) -> tuple[Any, str, str | None]:
        tensor, format, source = node.args
        return self._input(tensor, inputs), parse_format(format), source and parse_format(source)

    def _grouped(self, results: Iterator[Described]) -> Any:
        """One entry for each port, or the only port's on its own."""
        outputs = [
            tuple(next(results) for _ in output)
            if type(output) is tuple
            else output and next(results)
            for output in self.program.outputs
        ]
        return outputs[0] if len(outputs) == 1 else tuple(outputs)


def prepare(
    op: Operator,
    chip: Chip,
    inputs: Sequence[Input],
    attrs: Mapping[str, Any],
    out_dtypes: Any = None,
    compute: bool = True,
) -> Prepared:
    call = resolve(op, chip, slots_of(inputs), attrs, out_dtypes)
    if compute:
        call = fit_to_compute(call, keep_outputs=out_dtypes is not None)
    return Prepared(call, inputs, compute)


def fit_to_compute(call: Call, keep_outputs: bool) -> Call:
    """`reference` takes undeclared dtypes if `compute:` does, and lets it type the outputs."""
    op, count = call.op, len(call.inputs)
    if not call.chip.is_reference or op.compute is None or call.signature in all_signatures(op):
        return call
    if not keep_outputs:
        dtypes = computed_dtypes(op, call.inputs, call.outputs, call.signature, call.present)
        selected = {name for attr in op.attrs for name in attr.of}
        outputs = (
            slot
            if port.name in selected
            else slot._replace(dtype=dtypes.get(port.name, slot.dtype))
            for port, slot in zip(call.outputs, call.signature[count:], strict=True)
        )
        call = dataclasses.replace(call, signature=(*call.signature[:count], *outputs))
    if problems := signature_problems(op, call.inputs, call.outputs, call.signature, call.present):
        raise UnsupportedError(f"{_cannot_run(call)}: {problems[0].message}")
    return call


def _cannot_run(call: Call) -> str:
    signature = signature_label(call.inputs + call.outputs, call.signature)
    return f"{call.op.name} cannot run on {call.chip.family} with {{{signature}}}"


def _as_on_chip(call: Call) -> Mapping[str, AttrValue]:
    """CANN holds float attributes as float32."""

    def single(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(single, value))
        return float(np.float32(value)) if isinstance(value, float) else value

    with np.errstate(over="ignore"):
        rounded = {name: single(value) for name, value in call.attrs.items()}
    return call.attrs if call.chip.is_reference else rounded


def _facts(call: Call, inputs: Mapping[str, Input], values: Mapping[str, list[Any]]) -> str:
    """The shapes and attributes of a call that went wrong."""

    def show(name: str, tensor: Tensor | TensorSpec) -> str:
        format = "" if tensor.format == ND else f"@{tensor.format}"
        read = f" = {values[name]}" if 0 < len(values.get(name, ())) <= _LONGEST_SHOWN else ""
        return f"{tensor.dtype}{list(tensor.shape)}{format}{read}"

    facts = [
        f"'{name}' is {', '.join(show(name, it) for it in members(item)) or 'absent'}"
        for name, item in inputs.items()
    ]
    facts += [f"{name}={value!r}" for name, value in call.attrs.items()]
    return f"here {', '.join(facts)}" if facts else "it has no inputs"
