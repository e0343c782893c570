"""What a tiling function decided. The kernel is built for it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tiling:
    block_dim: int
    key: int
    workspace: int
    clears_outputs: bool  # SetNeedAtomic
    data: bytes
    # What BEGIN_TILING_DATA_DEF declared: each struct's types, names and array lengths.
    fields: dict[str, list[tuple[str, str, int]]]
    struct: str | None  # the one that is registered for this key
