"""Every number format and rounding, on storage arrays (see `storage`)."""

from opsmith.simulator.numerics.chunks import CHUNK, for_each_chunk, thread_count
from opsmith.simulator.numerics.converters import (
    Converter,
    check_size,
    chip_cast,
    chip_conversion,
    conversion,
    convert_array,
)
from opsmith.simulator.numerics.exact import round_to_whole
from opsmith.simulator.numerics.storage import (
    Array,
    is_native,
    pack,
    packed_size,
    storage_dtype,
    unpack,
)

__all__ = [
    "CHUNK",
    "Array",
    "Converter",
    "check_size",
    "chip_cast",
    "chip_conversion",
    "conversion",
    "convert_array",
    "for_each_chunk",
    "is_native",
    "pack",
    "packed_size",
    "round_to_whole",
    "storage_dtype",
    "thread_count",
    "unpack",
]
