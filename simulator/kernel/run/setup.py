"""What the runtime is told of the chip and the run. runtime/machine/setup.h reads it."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from opsmith.registry.chips.model import CAST_MODES, Chip
from opsmith.registry.common.errors import UnsupportedError

# Fresh memory reads as NaN in every float type, and as -1. The others are for running again. They
# are large, zero, and large and negative, so that one is on each side of a comparison.
POISON, OTHER_POISONS = 0xFF, (0x7B, 0x00, 0xFB)
SECONDS_PER_MIB = 2  # of tensors, on top of the default time limit


def require_cores(chip: Chip) -> None:
    if chip.is_reference or not chip.ub_size:
        raise UnsupportedError(f"{chip.family} has no cores to run a kernel; choose a chip")


def setup_text(lines: Iterable[Sequence[object]]) -> bytes:
    """Each line is a key and its fields."""
    rows = (
        "\t".join(str(int(it) if isinstance(it, bool) else it) for it in line) for line in lines
    )
    return "".join(f"{row}\n" for row in rows).encode()


@lru_cache(maxsize=16)
def chip_setup(chip: Chip) -> bytes:
    return setup_text(_chip_lines(chip))


def _chip_lines(chip: Chip) -> Iterator[Sequence[object]]:
    for field in dataclasses.fields(chip):
        if isinstance(value := getattr(chip, field.name), int):
            yield field.name, value
    yield "family", chip.family
    yield "kernel_cores", max(chip.kernel_cores, 1)
    yield "saturates", chip.overflow == "saturate"
    yield "emulates_float64", chip.cast_routes is not None and not chip.cast_routes_inferred
    for key, costs in (("cost", chip.costs), ("call_cost", chip.call_costs)):
        yield from ((key, name, round(cost * 1e6)) for name, cost in costs.items())
    for name, dtypes in chip.instructions.items():
        if name.isprintable():
            yield "instruction", name, sum(1 << it.code for it in dtypes if it.code is not None)
    for (source, target), modes in chip.conversions.items():
        if source.code is not None and target.code is not None:
            bits = sum(1 << CAST_MODES.index(mode) for mode in set(modes))
            yield "conversion", source.code, target.code, bits
