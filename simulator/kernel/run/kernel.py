"""Running a built kernel on a call's tensors."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from opsmith.registry.chips.model import Chip
from opsmith.registry.common import limits
from opsmith.simulator.kernel.build.device_code import KernelProgram
from opsmith.simulator.kernel.options import KernelOptions
from opsmith.simulator.kernel.run.child import Outcome, run_child
from opsmith.simulator.kernel.run.findings import (
    Finding,
    logged_findings,
    scalar_junk_findings,
    source_finding,
)
from opsmith.simulator.kernel.run.memory import MemoryLayout, tensor_from
from opsmith.simulator.kernel.run.setup import (
    OTHER_POISONS,
    POISON,
    SECONDS_PER_MIB,
    chip_setup,
    setup_text,
)
from opsmith.simulator.kernel.run.transfer import Transfer
from opsmith.simulator.tensors.tensor import Tensor


class KernelRun(NamedTuple):
    program: KernelProgram
    outcome: Outcome
    outputs: list[Tensor]
    findings: list[Finding]


def run_kernel(
    program: KernelProgram,
    chip: Chip,
    layout: MemoryLayout,
    block_dim: int,
    options: KernelOptions,
    timeout: float | None,
    unset_is_one: bool = False,
) -> KernelRun:
    seconds = timeout or limits.KERNEL_SECONDS + SECONDS_PER_MIB * (layout.size // limits.MIB)

    def attempt(poison: int) -> tuple[Outcome, list[Tensor]]:
        with Transfer(layout, poison) as transfer:
            settings = {
                "block_dim": block_dim,
                "auto_sync": bool(options.auto_sync),
                "poison": poison,
                "unset_is_one": unset_is_one,
                "contents_file": transfer.child_reads,
                "results_file": transfer.child_writes,
            }
            lines = [*settings.items(), *options.setup_lines(), *layout.setup_lines()]
            given = chip_setup(chip) + setup_text(lines)
            outcome = run_child(
                [program.path],
                program.root,
                given,
                seconds,
                name="the kernel",
                shared_files=[transfer.child_reads, transfer.child_writes],
            )
        results = zip(transfer.results, layout.results, strict=True)
        return outcome, [tensor_from(data, spec) for data, (_, spec) in results]

    outcome, outputs = attempt(POISON)
    ports = {region.name: region.port for region in layout.regions}
    findings = [*map(source_finding, program.checks.findings), *logged_findings(outcome, ports)]
    if outcome.events["junk"] and outcome.events["result"]:
        # Junk cannot be followed through the kernel's own C++. It mattered if another poison
        # changes an element that is not junk already.
        for poison in OTHER_POISONS:
            other, others = attempt(poison)
            # A chip goes on after a division by zero.
            if other.fault and not poison:
                continue
            if change := next(_changes(layout, outcome, outputs, others), None):
                findings += scalar_junk_findings(outcome, f"; that junk reaches {change}")
                break
    elif outcome.fault:
        findings += scalar_junk_findings(outcome, "")
    return KernelRun(program, outcome, outputs, findings)


def _changes(
    layout: MemoryLayout, outcome: Outcome, first: Sequence[Tensor], second: Sequence[Tensor]
) -> Iterator[str]:
    results = zip(layout.results, outcome.events["result"], first, second, strict=True)
    for (region, _), (junk_count,), a, b in results:
        differs = (a.bits != b.bits).reshape(a.size, -1).any(axis=1) if a.size else np.zeros(0)
        if (count := np.count_nonzero(differs)) > int(junk_count):
            where = f"of {region.name}, first at {differs.argmax():,}"
            yield f"{count:,} of {a.size:,} elements {where}"
