"""From `compute:` to a finished Ascend C kernel and its tiling function.

graph/ turns each row's program into stages. select/ picks each chip's calls for their formulas.
emit/ prints them around skeletons/, and prints the tiling function around planner/.
"""

from collections.abc import Container

from opsmith.codegen.cpp.expressions import Unprintable
from opsmith.codegen.kernel.emit import guards, kernel, tiling
from opsmith.codegen.kernel.emit.cases import Lowering, lower_rows
from opsmith.codegen.kernel.errors import NeedsValues, Unlowerable
from opsmith.codegen.kernel.result import (
    Blocker,
    BuildKey,
    GeneratedKernel,
    Lowered,
    nothing_lowered,
)
from opsmith.codegen.target import Target


def lower(target: Target, kept: Container[BuildKey] = ()) -> Lowered:
    """`kept` are the builds that stay with the user's kernel, even if they could be lowered."""
    try:
        return _lowered(lower_rows(target, kept))
    except NeedsValues as needs:
        return _lowered(lower_rows(target, kept, needs.names))


def _lowered(lowering: Lowering) -> Lowered:
    if not lowering.builds:
        return Lowered(None, lowering.stubbed)
    groups, demands = kernel.grouped(lowering), tiling.merged_demands(lowering)
    try:
        function = tiling.function(lowering, groups)
    except (Unlowerable, Unprintable) as reason:
        return nothing_lowered(lowering.target, Blocker(str(reason)))
    stages = kernel.kernel(lowering, groups, demands)
    generated = GeneratedKernel(
        tiling_data=tiling.struct(lowering, demands),
        tiling=function,
        support=kernel.skeletons(lowering, demands, stages.code),
        kernel=stages,
        launch=kernel.launch(lowering, demands),
        namespace=kernel.namespace(lowering),
        task_type=kernel.task_type(lowering, demands),
        stub_macro=guards.stub_macro(lowering) if lowering.stubbed else "",
    )
    return Lowered(generated, lowering.stubbed, _limits(lowering))


def _limits(lowering: Lowering) -> dict[str, list[str]]:
    found = {
        (limit, case.chip.npu_arch)
        for case in lowering.cases
        for code in case.stages
        for formula in code.formulas
        for limit in formula.limits
    }
    chips = lowering.target.profiles.items()
    return {
        limit: [name for name, chip in chips if (limit, chip.npu_arch) in found]
        for limit, _ in sorted(found)
    }
