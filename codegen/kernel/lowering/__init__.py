"""From `compute:` to a finished Ascend C kernel and its tiling function.

For each row and chip, `selection` turns the row's program into calls that the chip has, `schedule`
orders them and gives them buffers, and `listing` prints them. `plan` gathers the rows, around
which `pipeline` prints the kernel and `tiling` its host function.
"""

from opsmith.codegen.kernel.errors import Unlowerable
from opsmith.codegen.kernel.lowering import pipeline, tiling
from opsmith.codegen.kernel.lowering.plan import make_plan
from opsmith.codegen.kernel.result import GeneratedKernel, Lowered, StubbedSignature
from opsmith.codegen.target import Target


def lower(target: Target) -> Lowered:
    try:
        plan, stubbed = make_plan(target)
        if plan is None:
            return Lowered(None, stubbed)
        kernel = GeneratedKernel(
            tiling_data=tiling.struct(plan),
            tiling=tiling.function(plan),
            support=pipeline.support(plan),
            kernel=pipeline.kernel(plan),
            launch=pipeline.launch(plan),
            condition=pipeline.condition(plan),
        )
        found = {(it, case.chip.npu_arch) for case in plan.entries for it in case.lowered.limits}
        limits = {
            limit: [
                name for name, chip in target.profiles.items() if (limit, chip.npu_arch) in found
            ]
            for limit, _ in sorted(found)
        }
        return Lowered(kernel, stubbed, limits)
    except Unlowerable as reason:
        chips = target.op.chips
        return Lowered(
            None,
            tuple(StubbedSignature(c.name, r, str(reason)) for c in chips for r in c.signatures),
        )
