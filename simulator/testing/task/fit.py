"""Cutting a case's sizes down to a cap, and keeping it a valid call.

Nothing says how a task's sizes depend on each other. So cuts are guessed, the likeliest first, and
the caller says which of them give a call that is still accepted.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from opsmith.simulator.testing.case import Case, CaseTensor, each_tensor, map_tensors
from opsmith.simulator.testing.task.cases import with_attrs

_BLOCK = 32  # a long axis keeps its remainder by this, and so its alignment
_FLOORS = (128, 32, 8, 2, 1)  # every size comes down to one of these before any goes further
_LEAST_ATTR = 6  # a smaller number in an attribute is an axis or a stride, not a size
_TRIES = 3000

Measure = Callable[[Case], int | None]  # a case's elements, or None if it is no valid call


class _Cut(NamedTuple):
    sizes: Mapping[int, int]  # each size that changes, with its new value
    has_attrs: bool = True
    only: tuple[int, int] | None = None  # a size that changes at one axis alone, and that axis


def fitted(case: Case, cap: int, measure: Measure) -> Case:
    """The case within the cap, or as near to it as was found."""
    tries = itertools.count()
    size = measure(case) or 0
    for floor in _FLOORS:
        stuck: set[int] = set()
        while size > cap and (left := [it for it in _sizes(case) - stuck if it > floor]):
            target = max(left)
            for cut in _cuts(case, target):
                if next(tries) > _TRIES:
                    return case
                smaller = _applied(case, cut)
                if (measured := measure(smaller)) is not None and measured < size:
                    case, size = smaller, measured
                    break
            else:
                stuck.add(target)
    return case


def describe_cut(whole: Case, case: Case) -> str:
    """What `fitted` changed, if anything."""
    pairs = zip(each_tensor(whole.inputs), each_tensor(case.inputs), strict=True)
    changes = [f"{list(a.shape)} to {list(b.shape)}" for a, b in pairs if a.shape != b.shape]
    for name, value in case.extra_attrs.items():
        if repr(value) != repr(whole.extra_attrs[name]):
            changes.append(f"{name} to {value}")
    return ", ".join(dict.fromkeys(changes))


def _attr_sizes(case: Case) -> list[int]:
    numbers = each_tensor(list(case.extra_attrs.values()))
    return [it for it in numbers if type(it) is int and it >= _LEAST_ATTR]


def _sizes(case: Case) -> set[int]:
    return {*(size for spec in each_tensor(case.inputs) for size in spec.shape), *_attr_sizes(case)}


def _halved(size: int) -> int:
    """About half, with the same remainder by as large a power of two as leaves room."""
    unit = min(_BLOCK, 1 << max(size.bit_length() - 2, 0))
    return max(size - max(size // 2 // unit, 1) * unit, 1)


def _cuts(case: Case, size: int) -> Iterator[_Cut]:
    new = _halved(size)
    others = sorted(_sizes(case) - {size, 0, 1}, reverse=True)
    yield _Cut({size: new})
    yield _Cut({size: new}, has_attrs=False)
    # A size may be a product, as rows * k is of rows, or hold whole groups.
    for factor in (it for it in others if size % it == 0):
        multiples = (it for it in (size, *others) if it % factor == 0)
        yield _Cut({it: it // factor * _halved(factor) for it in multiples})
        yield _Cut({size: (size // factor + 1) // 2 * factor})
    for other in others:
        for only in (None, *_places(case, other)):
            if size % other == 0:
                yield _Cut({size: size // other * _halved(other), other: _halved(other)}, only=only)
            yield _Cut({size: new, other: -(-other * new // size)}, only=only)
        if other > size - new:  # as the sizes before and after a window differ by a constant
            yield _Cut({size: new, other: other - (size - new)})
        if other < size:  # or the size is a sum, with the other as one part
            yield _Cut({size: size - other + _halved(other), other: _halved(other)})
    yield from (_Cut({size: new}, only=only) for only in _places(case, size))
    yield _Cut({it: _halved(it) for it in (size, *others) if it >= _LEAST_ATTR})


def _places(case: Case, size: int) -> list[tuple[int, int]]:
    """Each axis at which a size stands, if it stands at several and so may mean several things."""
    shapes = [spec.shape for spec in each_tensor(case.inputs)]
    axes = sorted({axis for shape in shapes for axis, it in enumerate(shape) if it == size})
    return [(size, axis) for axis in axes] if len(axes) > 1 else []


def _applied(case: Case, cut: _Cut) -> Case:
    def resized(axis: int, size: int) -> int:
        is_kept = cut.only is not None and cut.only[0] == size and cut.only[1] != axis
        return size if is_kept else cut.sizes.get(size, size)

    def reshaped(spec: CaseTensor) -> CaseTensor:
        return replace(spec, shape=tuple(itertools.starmap(resized, enumerate(spec.shape))))

    inputs = map_tensors(reshaped, case.inputs)
    pairs = list(zip(each_tensor(case.inputs), each_tensor(inputs), strict=True))
    # The rows of a tensor of any rank can be indexed as one axis.
    rows = {math.prod(old.shape[:-1]): math.prod(new.shape[:-1]) for old, new in pairs}
    inputs[1:] = map_tensors(lambda spec: _in_range(spec, cut.sizes, rows), inputs[1:])
    attrs = case.extra_attrs
    if cut.has_attrs:
        attrs = {name: _cut_attr(value, cut.sizes) for name, value in attrs.items()}
    return with_attrs(replace(case, inputs=tuple(inputs)), attrs)


def _in_range(spec: CaseTensor, sizes: Mapping[int, int], rows: Mapping[int, int]) -> CaseTensor:
    """Integers that could index an axis before it was cut still can."""
    if not spec.dtype.is_integer or spec.dtype.bits < 32 or spec.low < -1:
        return spec
    limits = [new for old, new in sizes.items() if spec.high < old]
    limits += [new for old, new in rows.items() if spec.high == old - 1]
    high = min([spec.high, *(limit - 1 for limit in limits)])
    return replace(spec, low=min(spec.low, high), high=high)


def _cut_attr(value: Any, sizes: Mapping[int, int]) -> Any:
    if type(value) is int:
        return sizes.get(value, value) if value >= _LEAST_ATTR else value
    if not isinstance(value, list) or not all(type(it) is int for it in value):
        return value
    if len(set(value)) > 1 and value == sorted(value) and value[-1] >= _LEAST_ATTR:
        # Cut points along an axis keep their shares of it.
        return [it * sizes.get(value[-1], value[-1]) // value[-1] for it in value]
    return [_cut_attr(member, sizes) for member in value]
