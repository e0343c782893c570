"""From `compute:` to a finished Ascend C kernel and its tiling function."""

from opsmith.codegen.lowered import Lowered, StubbedRow
from opsmith.codegen.target import Target


def lower(target: Target) -> Lowered:
    op = target.op
    reason = "it has no compute:" if op.compute is None else "its compute: cannot be lowered"
    return Lowered(None, tuple(StubbedRow(c.name, r, reason) for c in op.chips for r in c.rows))
