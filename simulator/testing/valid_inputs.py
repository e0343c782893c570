"""Keeping a made case's integers valid, such as indices within their axis and nonzero divisors."""

import math
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, Literal

from opsmith.registry.compute import PRIMITIVES, Node, Program, is_tensor, walk
from opsmith.registry.compute.ir import nodes_in
from opsmith.registry.compute.primitive import ORDERINGS
from opsmith.registry.model.definition import snake_case
from opsmith.simulator.testing.case import Case, CaseTensor, each_tensor, map_tensors

_DIVISIONS = ("floor_divide", "trunc_divide", "mod", "fmod")
_SHIFTS = ("left_shift", "right_shift")
# A formula that does one of these to a value has seen to its range itself.
_GUARDS = ("minimum", "mod", "fmod", "argsort", "argmax", "argmin")
_INDEX_NAME = re.compile(r"index|indices|idx|(^|_)(ids?|labels?|targets?)$", re.IGNORECASE)
_FEW_INDICES = 5  # on each axis
_FLOAT32_BITS = 0x3B000000, 0x3D000000  # from 2^-9 to 2^-5


@dataclass(frozen=True)
class _Need:
    """What the values of one input must be."""

    role: Literal["index", "divisor", "shift", "permutation", "counts", "steps", "float32"]
    limit: float = math.inf  # which an index or a shift is under, and which counts add up to
    distinct_axis: int | None = None
    first: int = 0  # of steps, which rise evenly to the limit: 1 leaves out the 0 at the start
    is_computed: bool = False  # the formula changes the values before it uses them so


def has_free_integers(case: Case) -> bool:
    return any(map(_is_free, each_tensor(case.inputs)))


def valid_variants(case: Case, ports: Sequence[str], program: Program | None) -> Iterator[Case]:
    """The case with valid integers. If indices are computed, narrower ranges follow, to try too.

    Without a program, only the ports' names and order say what their values are for.
    """
    specs = dict(zip(ports, case.inputs, strict=False))
    needs = _needs(program) if program else _guessed_needs(specs) | _ordered_needs(specs)
    indices = {name: need for name, need in needs.items() if need.role == "index"}
    if program and _outgrows_inputs(program, case):
        specs |= {name: map_tensors(_few, [specs[name]])[0] for name in indices}
    for share in (1, 0.5, 0) if any(it.is_computed for it in indices.values()) else (1,):
        inputs = [
            map_tensors(partial(_meeting, needs.get(name), share), [spec])[0]
            for name, spec in specs.items()
        ]
        yield replace(case, inputs=tuple(inputs))


def _is_free(spec: CaseTensor) -> bool:
    return spec.dtype.is_integer and spec.values is None


def _meeting(need: _Need | None, share: float, spec: CaseTensor) -> CaseTensor:
    """`share` is how much of an index's range to use."""
    if need is None or not _is_free(spec):
        return spec
    if need.role == "divisor":  # a positive one keeps `b + 1` from zero too
        return replace(spec, is_divisor=True, low=1 if need.is_computed else spec.low)
    if need.role == "float32":
        return replace(spec, low=_FLOAT32_BITS[0], high=_FLOAT32_BITS[1], special=None)
    size = math.prod(spec.shape)
    if need.role == "permutation":
        return replace(spec, values=tuple(random.Random(size).sample(range(size), size)))
    if need.role == "steps":
        count = max(size - 1 + need.first, 1)
        steps = range(need.first, size + need.first)
        return replace(spec, values=tuple(int(need.limit) * at // count for at in steps))
    if need.role == "counts":
        ends = [int(need.limit) * at * at // max(size * size, 1) for at in range(size + 1)]
        return replace(spec, values=tuple(end - start for start, end in pairwise(ends)))
    high = int(max(need.limit - 1, 0) * (share if need.role == "index" else 1))
    extras = (high,) if need.distinct_axis is None else ()
    return replace(
        spec, low=0, high=high, extras=extras, distinct_axis=need.distinct_axis, special=None
    )


def _few(spec: CaseTensor) -> CaseTensor:
    return replace(spec, shape=tuple(min(size, _FEW_INDICES) for size in spec.shape))


def _outgrows_inputs(program: Program, case: Case) -> bool:
    """As where a tensor is indexed by another of its own size."""
    given = sum(math.prod(spec.shape) for spec in each_tensor(case.inputs))
    taken = (math.prod(node.shape or ()) for node in program.nodes if node.op == "take")
    return max(taken, default=0) > 4 * given


def _needs(program: Program) -> dict[str, _Need]:
    needs: dict[str, _Need] = {}
    tests = (node for node in program.nodes if node.op in ("equal", "not_equal"))
    tested = {arg for node in tests for arg in nodes_in(node.args)}
    for operand, need in filter(None, map(_need, program.nodes)):
        if need.role == "divisor" and operand in tested:
            continue
        is_computed = any(map(_changes_values, walk(operand)))
        # `maximum` keeps a divisor from zero, but leaves an index as large as it was.
        guards = (*_GUARDS, "maximum") if need.role == "divisor" else _GUARDS
        for source in _integer_sources(operand, guards):
            axis = need.distinct_axis if source.shape == operand.shape else None
            if need.distinct_axis is not None and _lists_coordinates(source, operand):
                axis = 0
            found = replace(need, distinct_axis=axis, is_computed=is_computed)
            if need.distinct_axis is not None and _fills_by_moving(source, operand, need.limit):
                found = _Need("permutation")
            known = needs.get(source.args[0], found)
            needs[source.args[0]] = min(
                known, found, key=lambda it: (it.limit, it.distinct_axis is None)
            )
    return needs


def _lists_coordinates(source: Node, indices: Node) -> bool:
    """Whether each row of an input is the coordinates of one place."""
    ravels = (it for it in walk(indices) if it.op == "ravel_index")
    return len(source.shape or ()) == 2 and any(it.args[0] is source for it in ravels)


def _fills_by_moving(source: Node, indices: Node, limit: float) -> bool:
    """Whether an input's elements, in another shape, are a plain scatter's index of each place."""
    sizes = {math.prod(it.shape or ()) for it in (source, indices)}
    return source.shape != indices.shape and sizes == {limit}


def _counted(places: Node, ends: Node) -> tuple[Node, _Need] | None:
    """In `arange(rows) < cumsum(counts)`, the counts share out the rows."""
    while places.op != "arange" and _only_moves(places):
        places = places.args[0]
    while ends.op not in ("sum", "cumsum") and _only_moves(ends):
        ends = ends.args[0]
    if places.op != "arange" or ends.op not in ("sum", "cumsum"):
        return None
    counts = ends.args[0].args[0] if ends.args[0].op == "cast" else ends.args[0]
    is_list = counts.op == "input" and len(counts.shape or ()) == 1
    return (counts, _Need("counts", math.prod(places.shape or ()))) if is_list else None


def _float32_bits(bits: Node) -> tuple[Node, _Need] | None:
    """An input that holds the bits of a float32, as a scale that is packed for the fixpipe does."""
    while bits.op == "bitwise_and" or _only_moves(bits):
        bits = bits.args[0] if isinstance(bits.args[0], Node) else bits.args[1]
    return (bits, _Need("float32")) if bits.op == "input" and bits.dtype.bits == 64 else None


def _only_moves(node: Node) -> bool:
    return node.op in PRIMITIVES and not _changes_values(node) and isinstance(node.args[0], Node)


def _changes_values(node: Node) -> bool:
    return node.op in PRIMITIVES and node.op != "cast" and not PRIMITIVES[node.op].moves


def _need(node: Node) -> tuple[Node, _Need] | None:
    """The operand that is not valid with every value, and the values that are."""
    match node.op, node.args:
        case "take", (x, indices, axis, _, "raise"):
            return indices, _Need("index", math.prod(x.shape) if axis is None else x.shape[axis])
        case "take_along_axis", (x, indices, axis):
            return indices, _Need("index", x.shape[axis])
        case "put_along_axis", (x, indices, _, axis, reduction):
            # Which of two plain writes to one place lasts is up to the kernel.
            return indices, _Need("index", x.shape[axis], axis if reduction == "none" else None)
        case "ravel_index", (indices, shape):
            return indices, _Need("index", min(shape, default=1))
        case op, (_, Node() as divisor) if op in _DIVISIONS and node.dtype.is_integer:
            return divisor, _Need("divisor")
        case op, (_, Node() as count) if op in _SHIFTS:
            return count, _Need("shift", node.dtype.bits)
        case op, (Node() as left, Node() as right) if op in ORDERINGS:
            return _counted(left, right) or _counted(right, left)
        case "view", (bits, *_) if node.dtype.name == "float32":
            return _float32_bits(bits)
    return None


def _integer_sources(operand: Node, guards: Sequence[str]) -> Iterator[Node]:
    pending, seen = [operand], {operand}
    while pending:
        node = pending.pop()
        if node.op == "input" and node.dtype.is_integer:
            yield node
        elif node.op not in guards and node.dtype.is_integer:
            # Of `table[ids]`, the values are the table's.
            operands = node.args[:1] if node.op in ("take", "take_along_axis") else node.args
            fresh = [arg for arg in nodes_in(operands) if is_tensor(arg) and arg not in seen]
            seen.update(fresh)
            pending += fresh


def _ordered_needs(specs: dict[str, Any]) -> dict[str, _Need]:
    """For lists whose names rule out random values. They count the first input's rows."""
    shape = next((spec.shape for spec in each_tensor(list(specs.values()))), ())
    rows = shape[0] if shape else 1
    needs = {
        "perm|permute|pos|pos_idx|(expanded_)?row_idx": _Need("permutation"),
        "sorted_ind(ex|ices)|segment_ids": _Need("steps", max(rows - 1, 0)),
        "group_(index|list)": _Need("steps", math.prod(shape[:-1]), first=1),
        r"cu_seq\w*|\w*start_loc|indptr|row_(ptr|splits)": _Need("steps", rows),
    }
    lists = [
        name for name, it in specs.items() if isinstance(it, CaseTensor) and len(it.shape) == 1
    ]
    return {
        name: need
        for name in lists
        for pattern, need in needs.items()
        if re.fullmatch(pattern, snake_case(name))
    }


def _guessed_needs(specs: dict[str, Any]) -> dict[str, _Need]:
    indices = [name for name in specs if _INDEX_NAME.search(name)]
    data = [spec for name, spec in specs.items() if name not in indices]
    shapes = [spec.shape for spec in each_tensor(data) if math.prod(spec.shape) != 1]
    shortest = min((size for shape in shapes for size in shape), default=1)
    divisors = dict.fromkeys(list(specs)[1:], _Need("divisor"))
    lists = [
        name for name in indices if all(len(it.shape) == 1 for it in each_tensor([specs[name]]))
    ]
    return (
        divisors
        | dict.fromkeys(indices, _Need("index", shortest))
        | dict.fromkeys(lists, _Need("index", shortest, distinct_axis=0))
    )
