"""The steps by which a chip's Cast gets from one dtype to another."""

from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import resources
from importlib.resources.abc import Traversable
from itertools import pairwise, product
from typing import Literal

import yaml

from opsmith.registry.chips.model import Chip
from opsmith.registry.common.errors import UnsupportedError, suggestion
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.datatypes.float_formats import part_dtype

# convert: by value, as `opsmith.convert` does. reinterpret: the same bits under another dtype.
# emulated: the vendor's integer emulation of float64. exponent: a copy of the exponent field.
Method = Literal["convert", "reinterpret", "emulated", "exponent"]


@dataclass(frozen=True, slots=True)
class CastStep:
    """One conversion. Between integers, a step that does not saturate keeps the low bits."""

    source: DType
    target: DType
    rounding: str
    saturate: bool = False
    nan_to_zero: bool = False
    method: Method = "convert"


def default_rounding(target: DType) -> str:
    if target.is_integer:
        return "trunc"
    return "round" if target is DTYPES["hifloat8"] else "rint"


def saturates(chip: Chip, target: DType) -> bool:
    """Whether the chip's mode clamps a float result of this dtype and turns its NaN into 0."""
    part = part_dtype(target)
    return chip.overflow == "saturate" and part.is_float and part.bits < 32


@lru_cache(maxsize=4096)
def cast_route(chip: Chip, source: DType, target: DType) -> tuple[CastStep, ...]:
    """The steps of the chip's Cast, for any pair. There are none from a dtype to itself."""
    if source is target:
        return ()
    clamps = saturates(chip, target)
    if chip.cast_routes is None:
        return (CastStep(source, target, default_rounding(target), clamps, clamps),)
    if chip.cast_routes_inferred and _has_instruction(chip, source, target):
        return (
            CastStep(source, target, default_rounding(target), clamps or target.is_integer, clamps),
        )
    via, method = _route_table(chip.cast_routes).get((source, target), ((), "convert"))
    *first, last = pairwise((source, *via, target))
    return (*(_step(chip, *pair, "convert") for pair in first), _step(chip, *last, method))


def _has_instruction(chip: Chip, source: DType, target: DType) -> bool:
    """Whether one instruction converts the pair with the rounding that Cast needs."""
    modes = chip.conversions.get((source, target), ())
    truncates = source.is_float and target.is_integer
    return default_rounding(target) in modes or ("none" in modes and not truncates)


def _step(chip: Chip, source: DType, target: DType, method: Method) -> CastStep:
    rounding = default_rounding(target)
    if not target.is_integer:
        clamps = saturates(chip, target)
        return CastStep(source, target, rounding, clamps, clamps, method)
    if part_dtype(source).is_float:
        return CastStep(source, target, rounding, saturate=True)
    return CastStep(
        source, target, rounding, method="reinterpret" if source.bits == target.bits else method
    )


def route_files() -> dict[str, Traversable]:
    """The tables under opdefs/casts, by the name that a profile's `cast_routes` gives."""
    folder = resources.files("opsmith.opdefs") / "casts"
    return {file.name.removesuffix(".yaml"): file for file in folder.iterdir()}


@cache
def _route_table(name: str) -> dict[tuple[DType, DType], tuple[tuple[DType, ...], Method]]:
    files = route_files()
    if name not in files:
        raise UnsupportedError(f"there are no cast routes called '{name}'{suggestion(name, files)}")
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    routes = yaml.load(files[name].read_text(encoding="utf-8"), loader)["routes"]
    return {
        (DTYPES[source], DTYPES[target]): (
            tuple(DTYPES[stop] for stop in route.get("via", ())),
            route.get("method", "convert"),
        )
        for route in reversed(routes)
        for source, target in product(route["from"], route["to"])
    }
