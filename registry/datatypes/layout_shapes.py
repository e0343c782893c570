"""What each format's axes are, and the shape that a tensor takes in it."""

import math
from typing import NamedTuple

from opsmith.registry.common.errors import InputError, UnsupportedError
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.formats import ND, UNBLOCKED

Shape = tuple[int, ...]

FRACTAL = 16  # N0 and M0: the rows of one fractal


class Blocking(NamedTuple):
    """How a blocked format is cut from a plain one."""

    plain: str  # the plain format whose axes it is described in
    split: dict[str, str]  # the axes that are padded and cut in two, with each inner part's name
    axes: tuple[tuple[str, ...], ...]  # its own axes, each a product of those parts
    c0: int | None = None  # where the format fixes it

    @property
    def is_matrix(self) -> bool:
        """Whether it cuts the last two axes, whatever they are called, and leaves the rest."""
        return self.plain == "MN"


_NZ = Blocking("MN", {"M": "N0", "N": "C0"}, (("N",), ("M",), ("N0",), ("C0",)))
BLOCKINGS = {
    "NC1HWC0": Blocking("NCHW", {"C": "C0"}, (("N",), ("C",), ("H",), ("W",), ("C0",))),
    "NDC1HWC0": Blocking("NCDHW", {"C": "C0"}, (("N",), ("D",), ("C",), ("H",), ("W",), ("C0",))),
    "FRACTAL_Z": Blocking(
        "NCHW", {"N": "N0", "C": "C0"}, (("C", "H", "W"), ("N",), ("N0",), ("C0",))
    ),
    "FRACTAL_Z_3D": Blocking(
        "NCDHW", {"N": "N0", "C": "C0"}, (("D", "C", "H", "W"), ("N",), ("N0",), ("C0",))
    ),
    "FRACTAL_NZ": _NZ,
    **{f"FRACTAL_NZ_C0_{c0}": _NZ._replace(c0=c0) for c0 in (2, 4, 8, 16, 32)},
}


def default_c0(dtype: DType, format: str) -> int:
    """The elements in 32 bytes, unless the format fixes it. A 6-bit element counts as a byte."""
    return blocking(format).c0 or 256 >> (dtype.bits - 1).bit_length()


def axis_order(source: str, target: str, rank: int) -> Shape:
    """The transposition from one plain format to another. ND takes on any axis names."""
    for format in (source, target):
        if format != ND and len(format) != rank:
            raise InputError(f"{format} has {len(format)} axes, but the tensor has {rank}")
    if ND in (source, target):
        return tuple(range(rank))
    if sorted(source) != sorted(target):
        raise InputError(f"{source} and {target} name different axes; go through ND to rename them")
    return tuple(source.index(axis) for axis in target)


def block_order(origin_format: str, format: str, rank: int) -> Shape:
    """The transposition from a plain format to the axes that a blocked one is cut from."""
    if blocking(format).is_matrix:
        if rank < 2:
            raise InputError(f"{format} needs at least 2 axes, but the tensor has {rank}")
        return tuple(range(rank))
    plain = blocking(format).plain
    if rank != len(plain):
        raise InputError(
            f"{format} is made from {len(plain)} axes ({plain}), but the tensor has {rank}"
        )
    return axis_order(origin_format, plain, rank)


def blocking(format: str) -> Blocking:
    if format not in BLOCKINGS:
        raise UnsupportedError(
            f"the {format} layout can be declared, but not simulated; "
            f"these can: {', '.join([*sorted(UNBLOCKED), *BLOCKINGS])}"
        )
    return BLOCKINGS[format]


def part_sizes(shape: Shape, format: str, c0: int) -> dict[str, int]:
    """The size of each part of the last axes of `shape`, which is in block order, once cut."""
    plain, split, *_ = blocking(format)
    sizes = {}
    for axis, size in zip(plain, shape[-len(plain) :], strict=True):
        sizes[axis] = size
        if axis in split:
            inner = sizes[split[axis]] = c0 if split[axis] == "C0" else FRACTAL
            sizes[axis] = -(-size // inner) if size >= 0 else size
    return sizes


def blocked_shape(origin_shape: Shape, origin_format: str, format: str, c0: int) -> Shape:
    """The shape in a blocked format. An unknown (negative) size stays unknown."""
    order = block_order(origin_format, format, len(origin_shape))
    shape = tuple(origin_shape[axis] for axis in order)
    plain, _, axes, _ = blocking(format)
    sizes = part_sizes(shape, format, c0)
    factors = ([sizes[part] for part in parts] for parts in axes)
    return (*shape[: -len(plain)], *(math.prod(f) if min(f) >= 0 else -1 for f in factors))
