"""Whether a kernel depends on a local, a member or a tiling field that was never set.

These start as a pattern, and the runtime notes each read of it. Such a read may be harmless, or
real data that looks the same. So the kernel is run again with zeros in their place, and it is a
fault only if that changes anything.
"""

from collections.abc import Callable

from opsmith.simulator.kernel.rules import WARNING_RULES
from opsmith.simulator.kernel.run.findings import UNSET_CONSEQUENCE, source_finding, unset_findings
from opsmith.simulator.kernel.run.kernel import KernelRun


def with_unset_reads(run: KernelRun, run_zeroed: Callable[[], KernelRun]) -> KernelRun:
    checks = run.program.checks
    has_faults = run.outcome.fault or any(it.rule not in WARNING_RULES for it in run.findings)
    is_certain = run.outcome.events["unset"] or checks.unset_reads
    if not (is_certain or (checks.doubtful_reads and has_faults)):
        return run
    zeroed = run_zeroed()
    if _effects(zeroed) == _effects(run):
        return run
    reads = [
        *unset_findings(run.outcome, run.program.path),
        *map(source_finding, checks.unset_reads),
    ]
    reads = reads or [*map(source_finding, checks.doubtful_reads)]
    found = [read._replace(message=read.message + UNSET_CONSEQUENCE) for read in reads]
    # What the pattern went on to cause would only bury its cause.
    return zeroed._replace(findings=[*found, *zeroed.findings])


def _effects(run: KernelRun) -> object:
    ending = run.outcome.fault and run.outcome.fault.kind
    return [it.tobytes() for it in run.outputs], {it.rule for it in run.findings}, ending
