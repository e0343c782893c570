"""Shape rules. Each is written for known sizes; UNKNOWN stands in for whatever is not known.

A rule raises InputError for shapes that do not fit. Where it needs the value of an UNKNOWN,
`Undecided` is raised, and the result's rank is unknown. A size may also be one of the symbols of
symbolic_sizes.py, which cannot be hashed.
"""

import math
import operator
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import Any, NoReturn, TypeAlias

from opsmith.registry.chips.model import ROUNDINGS
from opsmith.registry.common.errors import InputError, suggestion
from opsmith.registry.common.limits import LIST_LENGTH

Dims: TypeAlias = tuple[int, ...]

PAD_MODES = ("constant", "edge", "reflect", "symmetric", "wrap")
TAKE_MODES = ("raise", "clip", "wrap", "zero")


class Undecided(Exception):
    """A shape rule needs something that is not known yet."""


class _UnknownSize:
    """Absorbs arithmetic and fails every comparison, as NaN does."""

    def _absorb(self, *_: object) -> "_UnknownSize":
        return self

    def _fail(self, _: object) -> bool:
        return False

    def _give_up(self, *_: object) -> NoReturn:
        raise Undecided

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __neg__ = _absorb
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _absorb
    __lt__ = __le__ = __gt__ = __ge__ = _fail
    __bool__ = __index__ = __len__ = __iter__ = __getitem__ = _give_up

    def __repr__(self) -> str:
        return "?"


UNKNOWN: Any = _UnknownSize()


def show(dims: Sequence[int]) -> str:
    return f"[{', '.join(map(str, dims))}]"


def differ(a: int, b: int) -> bool:
    """Whether two sizes are known to be different."""
    return a is not UNKNOWN and b is not UNKNOWN and bool(a != b)


def agree(a: Dims, b: Dims, problem: str) -> Dims:
    """The best knowledge of a shape that `a` and `b` must both be."""
    if len(a) != len(b) or any(map(differ, a, b)):
        raise InputError(problem)
    return tuple(q if p is UNKNOWN else p for p, q in zip(a, b, strict=True))


def one_axis(axis: int, rank: int) -> int:
    """An axis counted from the front."""
    if not -rank <= operator.index(axis) < rank:
        raise InputError(f"axis {axis} is out of range for a tensor of rank {rank}")
    return axis % rank


def distinct_axes(axes: Sequence[int] | None, rank: int) -> Dims:
    if axes is None:
        return tuple(range(rank))
    found = tuple(one_axis(axis, rank) for axis in axes)
    if len(set(found)) < len(found):
        raise InputError(f"{show(axes)} names an axis twice")
    return found


def reduced_axes(axes: Sequence[int] | None, rank: int) -> Dims:
    """The axes of a reduction. As in CANN, one may repeat, and a scalar has axis 0 or -1."""
    if axes is None:
        return tuple(range(rank))
    return tuple(sorted({one_axis(axis, rank or 1) for axis in axes}))[:rank]


def one_of(word: str, choices: Sequence[str]) -> None:
    if word is not UNKNOWN and word not in choices:
        raise InputError(f"'{word}' is not known here{suggestion(word, choices)}")


def _replace(x: Dims, axis: int, *sizes: int) -> Dims:
    return (*x[:axis], *sizes, *x[axis + 1 :])


def _unless_negative(size: int) -> Any:
    return UNKNOWN if size < 0 else size


def _sizes(dims: Sequence[int], what: str) -> Dims:
    if any(size < 0 for size in dims):
        raise InputError(f"{what} {show(dims)} holds a negative number")
    return tuple(dims)


def same(x: Dims, *_: object) -> Dims:
    return x


def convert(x: Dims, _dtype: object, rounding: str | None, *_: object) -> Dims:
    if isinstance(rounding, str):
        one_of(rounding.lower(), ROUNDINGS)
    return x


def _is_one(size: int) -> bool:
    """A symbol may be 1 too, but is not asked: that would tie a traced program to the answer."""
    return isinstance(size, int) and size == 1


def broadcast(*shapes: Dims) -> Dims:
    dims = []
    for sizes in zip_longest(*(tuple(shape)[::-1] for shape in shapes), fillvalue=1):
        whole, *others = [it for it in sizes if it is not UNKNOWN and not _is_one(it)] or [1]
        for size in others:
            if size != whole and size != 1:
                if whole != 1:
                    shown = " and ".join(show(shape) for shape in shapes if shape)
                    raise InputError(f"shapes {shown} do not broadcast")
                whole = size
        dims.append(UNKNOWN if _is_one(whole) and UNKNOWN in sizes else whole)
    return tuple(reversed(dims))


def reduce(x: Dims, axis: Dims | None, keepdims: bool) -> Dims:
    if axis is None and not keepdims:
        return ()
    if keepdims and axis is not None and (axis is UNKNOWN or UNKNOWN in axis):
        return tuple(1 if size == 1 else UNKNOWN for size in x)
    if axis is not None and tuple(axis) == (UNKNOWN,):
        return (UNKNOWN,) * (len(x) - 1)
    axes = reduced_axes(axis, len(x))
    if keepdims:
        return tuple(1 if at in axes else size for at, size in enumerate(x))
    return tuple(size for at, size in enumerate(x) if at not in axes)


def arg_reduce(x: Dims, axis: int | None, keepdims: bool) -> Dims:
    axes = None if axis is None else (axis,)
    if axis is not UNKNOWN and any(x[at] == 0 for at in reduced_axes(axes, len(x))):
        raise InputError(f"an empty axis of {show(x)} has no largest or smallest element")
    return reduce(x, axes, keepdims)


def along(x: Dims, axis: int, *_: object) -> Dims:
    if axis is not UNKNOWN:
        one_axis(axis, len(x))
    return x


def matmul(a: Dims, b: Dims) -> Dims:
    if not a or not b:
        raise InputError("a scalar is not a matrix; multiply with *")
    inner = b[-2] if len(b) > 1 else b[0]
    if differ(a[-1], inner):
        raise InputError(f"cannot multiply {show(a)} by {show(b)}: {a[-1]} is not {inner}")
    return (*broadcast(a[:-2], b[:-2]), *a[-2:-1], *(b[-1:] if len(b) > 1 else ()))


def reshape(x: Dims, shape: Dims) -> Dims:
    size: Any = UNKNOWN if x is UNKNOWN else math.prod(x)
    given = _sizes([dim for dim in shape if dim != -1], "the shape")
    if len(given) < len(shape) - 1:
        raise InputError(f"the shape {show(shape)} holds more than one -1")
    product = math.prod(given)
    if product == 0 and -1 in shape:
        raise InputError(f"the shape {show(shape)} has no elements, so its -1 could be anything")
    dims = tuple(size // product if dim == -1 else dim for dim in shape)
    if differ(math.prod(dims), size):
        raise InputError(f"cannot reshape {show(x)} to {show(shape)}")
    return dims


def expand_dims(x: Dims, axis: Dims) -> Dims:
    rank = len(x) + len(axis)
    added, sizes = distinct_axes(axis, rank), iter(x)
    return tuple(1 if at in added else next(sizes) for at in range(rank))


def squeeze(x: Dims, axis: Dims | None) -> Dims:
    if axis is None:
        return tuple(size for size in x if operator.index(size) != 1)
    if any(differ(x[at], 1) for at in distinct_axes(axis, len(x))):
        raise InputError(f"axes {show(axis)} of {show(x)} are not all of size 1")
    return reduce(x, axis, False)


def transpose(x: Dims, axes: Dims | None) -> Dims:
    if axes is None:
        return x[::-1]
    if axes is UNKNOWN or UNKNOWN in axes:
        return (UNKNOWN,) * len(x)
    if len(axes) != len(x):
        raise InputError(f"{show(axes)} is not a permutation of the axes of {show(x)}")
    return tuple(x[at] for at in distinct_axes(axes, len(x)))


def swapaxes(x: Dims, axis1: int, axis2: int) -> Dims:
    first, second = one_axis(axis1, len(x)), one_axis(axis2, len(x))
    return _replace(_replace(x, first, x[second]), second, x[first])


def moveaxis(x: Dims, source: int, destination: int) -> Dims:
    dims = list(x)
    dims.insert(one_axis(destination, len(x)), dims.pop(one_axis(source, len(x))))
    return tuple(dims)


def flip(x: Dims, axis: Dims | None) -> Dims:
    distinct_axes(axis, len(x))
    return x


def broadcast_to(x: Dims, shape: Dims) -> Dims:
    if x is UNKNOWN:
        return tuple(_unless_negative(size) for size in shape)
    added = len(shape) - len(x)
    if added >= 0:
        pairs = list(zip(x, shape[added:], strict=True))
        if not any(size != 1 and new != -1 and differ(size, new) for size, new in pairs):
            kept = (size if new == -1 else new for size, new in pairs)
            return _sizes((*shape[:added], *kept), "the shape")
    raise InputError(f"cannot broadcast {show(x)} to {show(shape)}")


def tile(x: Dims, reps: Dims) -> Dims:
    pairs = zip_longest(x[::-1], _sizes(reps, "reps")[::-1], fillvalue=1)
    return tuple(size * count for size, count in pairs)[::-1]


def repeat(x: Dims, repeats: Dims, axis: int) -> Dims:
    axis = one_axis(axis, len(x))
    if len(_sizes(repeats, "repeats")) == 1:
        return _replace(x, axis, x[axis] * repeats[0])
    if differ(len(repeats), x[axis]):
        raise InputError(f"{len(repeats)} repeats do not match axis {axis} of {show(x)}")
    return _replace(x, axis, sum(repeats))


def concat(shapes: Sequence[Dims], axis: int) -> Dims:
    axis = one_axis(axis, len(shapes[0]))
    dims = _replace(shapes[0], axis, UNKNOWN)
    for shape in shapes:
        dims = agree(dims, shape, f"cannot join {show(shapes[0])} and {show(shape)} on axis {axis}")
        dims = _replace(dims, axis, UNKNOWN)
    return _replace(dims, axis, sum(shape[axis] for shape in shapes))


def stack(shapes: Sequence[Dims], axis: int) -> Dims:
    return concat([expand_dims(shape, (axis,)) for shape in shapes], axis)


def split(x: Dims, sections: int | Dims | None, axis: int, sizes: Dims | None) -> list[Dims]:
    if (sections is None) == (sizes is None):
        raise InputError("split takes either sections or sizes")
    if UNKNOWN in (x, axis):
        part: Any = x if x is UNKNOWN else (UNKNOWN,) * len(x)
        return [part] * len(_part_sizes(UNKNOWN, sections, sizes))
    axis = one_axis(axis, len(x))
    return [_replace(x, axis, size) for size in _part_sizes(x[axis], sections, sizes)]


def _part_sizes(whole: int, sections: Any, sizes: Dims | None) -> Sequence[int]:
    if sizes is not None:
        rest = whole - sum(size for size in sizes if size != -1)
        parts = [rest if size == -1 else size for size in sizes]
        if list(sizes).count(-1) > 1 or any(p < 0 for p in parts) or differ(sum(parts), whole):
            raise InputError(f"sizes {show(sizes)} do not add up to {whole}")
        return parts
    if isinstance(sections, tuple):
        if any(isinstance(cut, tuple) for cut in sections):
            raise InputError("sections is a count, or a flat list of cut points")
        return [span_length(whole, *ends, None) for ends in pairwise((None, *sections, None))]
    if not 0 < operator.index(sections) <= LIST_LENGTH or whole % sections > 0:
        raise InputError(f"cannot split {whole} into {sections} equal parts")
    return [whole // sections] * sections


def span_length(size: int, start: int | None, stop: int | None, step: int | None) -> int:
    if step == 0:
        raise InputError("a slice cannot have a step of 0")
    if UNKNOWN in (size, start, stop, step):
        return UNKNOWN  # type: ignore[no-any-return]
    step = step or 1
    # Going backwards, -1 is the place before the first element.
    low, high = (0, size) if step > 0 else (-1, size - 1)

    def clipped(end: int | None, default: int) -> int:
        if end is None:
            return default
        return max(end + size, low) if end < 0 else min(end, high)

    if step > 0:
        return _steps(clipped(stop, high) - clipped(start, low), step)
    return _steps(clipped(start, high) - clipped(stop, low), -step)


def _steps(distance: int, step: int) -> int:
    return 0 if distance < 0 else (distance + step - 1) // step


def take(x: Dims, indices: Dims, axis: int | None, batch_dims: int, mode: str) -> Dims:
    one_of(mode, TAKE_MODES)
    if axis is None:
        return indices
    batch = batch_dims + len(indices) if batch_dims < 0 else operator.index(batch_dims)
    if axis is UNKNOWN:
        return (UNKNOWN,) * (len(x) - 1 + len(indices) - batch)
    axis = one_axis(axis, len(x))
    if not 0 <= batch <= min(axis, len(indices)):
        raise InputError(f"batch_dims {batch_dims} does not fit axis {axis} and {show(indices)}")
    agree(x[:batch], indices[:batch], f"{show(x)} and {show(indices)} differ in their batches")
    return _replace(x, axis, *indices[batch:])


def take_along_axis(x: Dims, indices: Dims, axis: int) -> Dims:
    if len(x) != len(indices):
        raise InputError(f"{show(x)} and its indices {show(indices)} differ in rank")
    return broadcast(_replace(x, one_axis(axis, len(x)), 1), indices)


def pad_widths(rank: int, pad_width: Any, axis: Dims | None) -> list[tuple[int, int]]:
    """A (before, after) pair for every axis, from a number, a pair, pairs or a flat list."""
    axes = distinct_axes(axis, rank)
    flat = [pad_width] * 2 if hasattr(pad_width, "__index__") and pad_width is not UNKNOWN else []
    for width in () if flat else pad_width:
        flat.extend(width if isinstance(width, tuple) else [width])
    if len(flat) == 2:
        flat *= len(axes)
    if len(flat) != 2 * len(axes) or not all(hasattr(n, "__index__") for n in flat):
        raise InputError(f"pad_width needs a pair of integers for each of {len(axes)} axes")
    pairs = dict(
        zip(axes, zip(_sizes(flat, "pad_width")[::2], flat[1::2], strict=True), strict=True)
    )
    return [pairs.get(at, (0, 0)) for at in range(rank)]


def pad(x: Dims, pad_width: Any, mode: str, value: Dims, axis: Dims | None) -> Dims:
    one_of(mode, PAD_MODES)
    reshape(value, ())
    pairs = list(zip(x, pad_widths(len(x), pad_width, axis), strict=True))
    if mode in PAD_MODES[1:] and any(size == 0 and sum(ends) > 0 for size, ends in pairs):
        raise InputError(f"an empty axis of {show(x)} can only be padded with a constant")
    return tuple(size + sum(ends) for size, ends in pairs)


def triangle(x: Dims, _: int) -> Dims:
    if len(x) < 2:
        raise InputError(f"{show(x)} is not a matrix")
    return x


def arange(start: int, stop: int | None, step: int, _: object) -> Dims:
    if step == 0:
        raise InputError("arange cannot have a step of 0")
    if UNKNOWN in (start, stop, step):
        return (UNKNOWN,)
    if any(isinstance(it, int) and not -(2**63) <= it < 2**63 for it in (start, step)):
        raise InputError("arange's start and step must fit in int64")
    distance = start if stop is None else stop - start
    if not isinstance(distance, float) and isinstance(step, int):
        return (_steps(distance, step) if step > 0 else _steps(-distance, -step),)
    length = distance / step
    if not math.isfinite(length):
        raise InputError("arange needs finite bounds")
    return (max(0, math.ceil(length)),)


def array(values: Any, _: object) -> Dims:
    if values is UNKNOWN:
        raise Undecided
    if not isinstance(values, tuple):
        return ()
    rows = [() if member is UNKNOWN else array(member, None) for member in values]
    return stack(rows, 0) if rows else (0,)


def unknown(*_: object) -> Dims:
    raise Undecided
