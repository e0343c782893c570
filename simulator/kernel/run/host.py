"""Running a project's inference and tiling functions."""

import os
import struct
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from opsmith.registry.chips.model import Chip
from opsmith.registry.chips.platform_ini import platform_entries
from opsmith.registry.common.errors import InputError, KernelError
from opsmith.registry.datatypes.dtypes import BY_CODE, DType
from opsmith.registry.datatypes.formats import FORMATS, ND, UNBLOCKED
from opsmith.registry.dispatch.resolve import Call
from opsmith.registry.model.definition import Attr, Port
from opsmith.simulator.evaluate.inputs import Described, TensorSpec
from opsmith.simulator.kernel.build.tiling import Tiling
from opsmith.simulator.kernel.run.child import Outcome, run_child
from opsmith.simulator.tensors.tensor import Tensor

_MOST_AXES = 25  # that a gert::Shape holds
_UNSET = 0xFE
_SMALL_TENSOR = 4096  # elements; projects read such inputs without declaring that they do
_MAX_ANSWERS = 1024
_answers: dict[Hashable, Outcome] = {}  # a program's name is a hash of its sources

Ports = Sequence[Sequence[Described]]  # the tensors of each port


class HostRefusal(KernelError):
    """An inference or tiling function returned a failure. `reason` is its name and first words."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


@dataclass(frozen=True)
class Host:
    """A project's host program, and the call that it is asked about."""

    program: Path
    root: Path
    call: Call
    inputs: Ports
    seconds: float

    def infer_dtypes(self, outputs: Ports) -> list[DType | None] | None:
        events = self._run("InferDataType", outputs).events
        return None if events["absent"] else [BY_CODE.get(int(it[0])) for it in events["output"]]

    def infer_shapes(
        self, outputs: Ports, function: str = "InferShape"
    ) -> list[tuple[int, ...]] | None:
        """With InferShapeRange, the largest that they may be."""
        events = self._run(function, outputs).events
        return None if events["absent"] else [tuple(map(int, it[1:])) for it in events["output"]]

    def tile(self, outputs: Ports) -> Tiling:
        events, name = self._run("tiling", outputs).events, self.call.op.name
        if events["absent"]:
            raise KernelError(
                f"{self.root / 'op_host'}: {name} has no tiling function for "
                f"{self.call.chip.family}; register one with SetTiling or IMPL_OP_OPTILING"
            )
        *numbers, data = events["tiling"][0]
        block_dim, key, workspace, clears = map(int, numbers)
        fields: dict[str, list[tuple[str, str, int]]] = {}
        for owner, type, field, count in events["field"]:
            fields.setdefault(owner, []).append((type, field, int(count)))
        structs = {op: struct for op, struct in events["struct"]}  # noqa: C416
        chosen = structs.get(f"{name}_{key}", structs.get(name))
        return Tiling(block_dim, key, workspace, bool(clears), bytes.fromhex(data), fields, chosen)

    def with_unset_marked(self, tiling: Tiling, outputs: Ports) -> Tiling:
        """The tiling data with the runtime's mark in each byte that the function never sets."""
        with suppress(KernelError):
            events = self._run("tiling", outputs, OPSMITH_MARK_UNSET="1").events
            marked = bytes.fromhex(events["tiling"][0][-1])
            if len(marked) == len(tiling.data):
                data, marks = (np.frombuffer(it, np.uint8) for it in (tiling.data, marked))
                return replace(tiling, data=np.where(marks == _UNSET, marks, data).tobytes())
        return tiling

    def _run(self, function: str, outputs: Ports, **environment: str) -> Outcome:
        """An answer that needed no tensor's values is kept for calls that differ only in those."""
        question = (
            (self.program, self.call.op.name, function, *environment.items()),
            self._call_bytes(outputs, with_values=False),
            self._environment,
        )
        outcome = _answers.get(question) or self._run_child(function, outputs, environment)
        if not outcome.events["read_values"]:
            if len(_answers) >= _MAX_ANSWERS:
                _answers.clear()
            _answers[question] = outcome
        return outcome

    @cached_property
    def _environment(self) -> int:
        """Some tiling functions read switches from it."""
        return hash(tuple(os.environb.items()))

    def _call_bytes(self, outputs: Ports, with_values: bool) -> bytes:
        """What runtime/host_main.cpp reads."""
        call = self.call
        parts = [
            _platform(call.chip),
            _side(call.inputs, self.inputs, with_values),
            _side(call.outputs, self._in_layout_of_input(outputs), with_values),
            _numbers(len(call.op.attrs)),
            *(_attr(attr, call.attrs[attr.name]) for attr in call.op.attrs),
        ]
        return b"".join(parts)

    def _in_layout_of_input(self, outputs: Ports) -> Ports:
        """Where a row says ND and the first input is NCHW or the like, so are outputs of its rank.

        Before InferShape, an output has no axes.
        """
        first = next((it for port in self.inputs[:1] for it in port), None)
        if first is None or self.call.signature[0].format != ND or first.format not in UNBLOCKED:
            return outputs

        def named(spec: Described) -> Described:
            if spec.format == ND and len(spec.shape) in (0, len(first.shape)):
                return TensorSpec(spec.dtype, spec.shape, first.format, None, first.format)
            return spec

        return [list(map(named, port)) for port in outputs]

    def _run_child(self, function: str, outputs: Ports, environment: Mapping[str, str]) -> Outcome:
        call, chip = self.call, self.call.chip
        name = f"the {function} function of {call.op.name}"
        outcome = run_child(
            [self.program, function],
            self.root,
            self._call_bytes(outputs, with_values=True),
            self.seconds,
            name=name,
            environment={"OPSMITH_OPERATOR": call.op.name, **environment},
        )
        printed = f"; it printed:\n{outcome.printed.rstrip()}" if outcome.printed.strip() else ""
        if outcome.fault:
            raise KernelError(f"{self.root}: {name} did not finish{printed}", [outcome.fault])
        if outcome.events["failed"] or (outcome.events["tiling"][:1] and _invalid_key(outcome)):
            shown = ", ".join(f"{it.dtype}{list(it.shape)}" for port in self.inputs for it in port)
            first_line = outcome.printed.strip().partition("\n")[0]
            raise HostRefusal(
                f"{self.root}: {name} refused {shown or 'the call'} on {chip.soc}{printed}",
                f"its {function} function refuses them: {first_line or 'it prints no reason'}",
            )
        return outcome


def _invalid_key(outcome: Outcome) -> bool:
    return int(outcome.events["tiling"][0][1]) == 2**64 - 1


def _numbers(*numbers: int) -> bytes:
    return struct.pack(f"={len(numbers)}q", *numbers)


def _sized(data: bytes) -> bytes:
    return _numbers(len(data)) + data


@lru_cache(maxsize=16)
def _platform(chip: Chip) -> bytes:
    entries = platform_entries(chip)
    texts = (_sized(str(part).encode()) for entry in entries for part in entry)
    return _numbers(len(entries)) + b"".join(texts)


def _side(ports: Sequence[Port], tensors: Ports, with_values: bool) -> bytes:
    parts = [_numbers(len(ports), *map(len, tensors))]
    for port, members in zip(ports, tensors, strict=True):
        parts += (_tensor(port, member, with_values) for member in members)
    return b"".join(parts)


def _tensor(port: Port, tensor: Tensor | TensorSpec, with_values: bool) -> bytes:
    origin = tensor.shape if tensor.origin_shape is None else tensor.origin_shape
    if tensor.dtype.code is None or len(tensor.shape) > _MOST_AXES:
        raise InputError(
            f"'{port.name}' is {tensor.dtype}{list(tensor.shape)}, but a kernel takes only "
            f"CANN's dtypes and at most {_MOST_AXES} axes"
        )
    formats = FORMATS[tensor.origin_format], FORMATS[tensor.format]
    head = _numbers(
        tensor.dtype.code, *formats, len(origin), *origin, len(tensor.shape), *tensor.shape
    )
    if isinstance(tensor, Tensor) and (port.value_depend or tensor.size <= _SMALL_TENSOR):
        return head + _sized(tensor.tobytes() if with_values else b"")
    return head + _numbers(-1)


def _attr(attr: Attr, value: Any) -> bytes:
    depth = attr.type.count("list_")
    return _numbers(depth) + _attr_value(attr.type.removeprefix("list_" * depth), value, depth)


def _attr_value(type: str, value: Any, depth: int) -> bytes:
    if depth > 1:
        return _numbers(len(value)) + b"".join(_attr_value(type, it, depth - 1) for it in value)
    if depth:
        return _numbers(len(value)) + _sized(b"".join(_scalar(type, it) for it in value))
    return _sized(_scalar(type, value))


def _scalar(type: str, value: Any) -> bytes:
    if type == "str":
        return str(value).encode(errors="replace")
    if type == "dtype":
        return _numbers(-1 if value.code is None else value.code)
    return struct.pack({"bool": "?", "int": "q", "float": "f"}[type], value)
