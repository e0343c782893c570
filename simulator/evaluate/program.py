"""Runs a Program whose shapes and attributes are all known, on storage arrays."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from opsmith.registry.chips.model import Chip
from opsmith.registry.common.errors import InputError
from opsmith.registry.compute import PRIMITIVES, Node, walk
from opsmith.registry.compute.ir import nodes_in
from opsmith.simulator.numerics import (
    CHUNK,
    Array,
    check_size,
    chip_conversion,
    conversion,
    for_each_chunk,
    storage_dtype,
    thread_count,
)
from opsmith.simulator.primitives import Kernel, constant, kernel

_CONSTANTS = ("scalar", "array")
_CONVERSIONS = ("cast", "convert")


class EvalStep(NamedTuple):
    node: Node
    function: Kernel
    operands: tuple[Node, ...]
    dead: tuple[Node, ...] = ()  # values that no later step reads


def is_elementwise(node: Node) -> bool:
    return node.op in PRIMITIVES and PRIMITIVES[node.op].elementwise


class Executable:
    """The steps that give `results`. Each result is a new array."""

    def __init__(self, results: Sequence[Node], chip: Chip) -> None:
        nodes = walk(tuple(results))
        self.results = tuple(results)
        self.inputs = tuple(node for node in nodes if node.op == "input")
        self._constants = {n: constant(n.args[0], n.dtype) for n in nodes if n.op in _CONSTANTS}
        computed = [node for node in nodes if node.op not in ("input", *_CONSTANTS)]
        steps = _fused([_step(node, chip) for node in computed], self.results)
        for step in steps:
            _check_fits(step.node)
        self._steps = _with_deaths(steps, keep=self.results)
        # Anything else may be, or be a view of, an input, a constant or another result.
        self._is_new = [
            node in computed and _allocates(node) and node not in self.results[:place]
            for place, node in enumerate(self.results)
        ]
        # Many calls are one conversion, which needs none of the bookkeeping below.
        lone = len(computed) == 1 and steps[0].operands == self.inputs and self._is_new == [True]
        self.shortcut = steps[0].function if lone and steps[0].node.op in _CONVERSIONS else None

    @np.errstate(all="ignore")
    def __call__(self, inputs: Sequence[Array]) -> list[Array]:
        values = dict(zip(self.inputs, inputs, strict=True))
        values.update(self._constants)
        _run(self._steps, values)
        return [
            values[node] if new else np.array(values[node], order="C")
            for node, new in zip(self.results, self._is_new, strict=True)
        ]


def _run(steps: Sequence[EvalStep], values: dict[Node, Any]) -> None:
    for node, function, operands, dead in steps:
        result = function(*[values[operand] for operand in operands])
        values[node] = np.asarray(result) if isinstance(result, np.generic) else result
        for operand in dead:
            del values[operand]


def _allocates(node: Node) -> bool:
    if node.op in ("index", "view", "real", "imag"):
        return False
    return not PRIMITIVES[node.op].moves or node.op in ("where", "concat", "stack", "take")


def _check_fits(node: Node) -> None:
    shape = node.shape or ()
    check_size(shape, storage_dtype(node.dtype).itemsize)
    if math.prod(size or 1 for size in shape) >= 2**56:
        raise InputError(f"the shape {list(shape)} is too large, even with no elements")


def _step(node: Node, chip: Chip) -> EvalStep:
    operands = tuple(nodes_in(node.args))
    return EvalStep(node, _function(node, operands, chip), operands)


def _function(node: Node, operands: Sequence[Node], chip: Chip) -> Kernel:
    match node.op, node.args:
        case "cast", _:
            return chip_conversion(operands[0].dtype, node.dtype, chip)
        case "convert", (x, dtype, rounding, saturate, nan_to_zero):
            flags = bool(saturate), bool(nan_to_zero)
            return conversion(x.dtype, dtype, rounding and rounding.lower(), *flags)
        case "view", (_, dtype):
            return _viewer(storage_dtype(dtype))
        case "index", (_, position):
            return lambda members: members[position]
        case "arange", (start, stop, step, dtype):
            assert node.shape is not None
            first, count = 0 if stop is None else start, node.shape[0]
            return lambda: constant(first + step * np.arange(count), dtype)
    primitive = PRIMITIVES[node.op]
    pairs = zip(primitive.params, node.args, strict=True)
    shared = next(nodes_in(tuple(arg for param, arg in pairs if param.kind.startswith("tensor"))))
    function = kernel(node.op, shared.dtype, chip)
    if primitive.elementwise:
        return function
    return lambda *arrays: function(
        *_with_arrays(node.args, dict(zip(operands, arrays, strict=True)))
    )


def _viewer(storage: np.dtype[Any]) -> Kernel:
    def view(array: Array, out: Array | None = None) -> Array:
        if out is not None:
            out[...] = array.view(storage)
        return array.view(storage)

    return view


def _with_arrays(value: Any, arrays: Mapping[Node, Array]) -> Any:
    if type(value) is tuple:
        return tuple(_with_arrays(member, arrays) for member in value)
    return arrays[value] if isinstance(value, Node) else value


def _with_deaths(steps: Sequence[EvalStep], keep: Sequence[Node]) -> list[EvalStep]:
    last_use = {operand: step.node for step in steps for operand in step.operands}
    return [
        step._replace(
            dead=tuple({it for it in step.operands if last_use[it] is step.node and it not in keep})
        )
        for step in steps
    ]


def _fused(steps: Sequence[EvalStep], results: Sequence[Node]) -> list[EvalStep]:
    """Joins large elementwise steps into runs, so that only a run's last value is full size."""
    runs: dict[Node, list[EvalStep]] = {}
    readers: dict[Node, set[Node]] = defaultdict(set)  # the ends of the runs that read a node
    for step in reversed(steps):
        end = node = step.node
        if is_elementwise(node) and node not in results and len(readers[node]) == 1:
            (reader,) = readers[node]
            if _is_large(reader) and reader.shape == node.shape:
                end = reader
        runs.setdefault(end, []).append(step)
        for operand in step.operands:
            readers[operand].add(end)
    return [
        _in_chunks(run[::-1]) if _needs_chunks(run) else run[0] for run in reversed(runs.values())
    ]


def _is_large(node: Node) -> bool:
    return is_elementwise(node) and math.prod(node.shape or ()) > CHUNK


def _needs_chunks(run: Sequence[EvalStep]) -> bool:
    """Whether to evaluate a run chunk by chunk, to keep its temporaries small or to use threads.

    A lone conversion chunks its own work, a view has none, and a lone ufunc has no temporaries.
    """
    node, function = run[0].node, run[0].function
    if len(run) > 1:
        return True
    if not _is_large(node) or node.op in (*_CONVERSIONS, "view"):
        return False
    return not isinstance(function, np.ufunc) or thread_count(math.prod(node.shape or ())) > 1


def _in_chunks(run: Sequence[EvalStep]) -> EvalStep:
    inside = {step.node for step in run}
    leaves = tuple({it: None for step in run for it in step.operands if it not in inside})
    *inner, last = _with_deaths(run, keep=())
    storage = storage_dtype(last.node.dtype)

    def compute(*arrays: Array) -> Array:
        result, whole, arrays = _aligned(arrays, storage)

        def work(chunk: tuple[Any, ...]) -> None:
            values = {leaf: _part(array, chunk) for leaf, array in zip(leaves, arrays, strict=True)}
            with np.errstate(all="ignore"):
                _run(inner, values)
                last.function(*[values[operand] for operand in last.operands], out=whole[chunk])

        for_each_chunk(whole.shape, work)
        return result

    return EvalStep(last.node, compute, leaves)


def _aligned(
    arrays: Sequence[Array], storage: np.dtype[Any]
) -> tuple[Array, Array, tuple[Array, ...]]:
    """A new result, then views of it and of the operands with their axes in memory order.

    The views have one axis if nothing is broadcast. Those of single values have none.
    """
    shape = np.broadcast_shapes(*(array.shape for array in arrays))
    strides = np.broadcast_to(max(arrays, key=np.size), shape).strides
    order = np.argsort([-abs(step) for step in strides], kind="stable")
    if 0 in strides:
        order.sort()
    whole = np.empty([shape[axis] for axis in order], storage)
    result = whole.transpose(np.argsort(order))
    views = [
        array[(np.newaxis,) * (len(shape) - array.ndim)].transpose(order)
        for array in arrays
        if array.size > 1
    ]
    if all(view.size == whole.size and view.flags.c_contiguous for view in views):
        whole, views = whole.reshape(-1), [view.reshape(-1) for view in views]
    return result, whole, tuple(views.pop(0) if it.size > 1 else it.reshape(()) for it in arrays)


def _part(array: Array, chunk: tuple[Any, ...]) -> Array:
    """What an operand that may be broadcast gives to one chunk of the result."""
    if not array.ndim:
        return array
    pairs = zip(chunk, array.shape, strict=False)
    return array[
        tuple(at if size > 1 else 0 if type(at) is int else slice(1) for at, size in pairs)
    ]
