"""Whether a kernel depends on a local, a member or a tiling field that was never set.

These start as a pattern, and the runtime notes each read of it. Such a read may be harmless, or
real data that looks the same. So the kernel is run again with other values in their place, and it
is a fault only if that changes anything.
"""

from collections.abc import Callable
from enum import Enum, auto

from opsmith.simulator.kernel.rules import WARNING_RULES
from opsmith.simulator.kernel.run.findings import UNSET_CONSEQUENCE, source_finding, unset_findings
from opsmith.simulator.kernel.run.kernel import KernelRun


class Unset(Enum):
    """What stands in that which was never set."""

    PATTERN = auto()
    ZEROS = auto()
    # The pattern is negative, so a loop's bound or a test for a mode takes it as it takes 0.
    ONES = auto()
    ONES_BUT_IN_TILING = auto()


def with_unset_reads(attempt: Callable[[Unset], KernelRun]) -> KernelRun:
    run = attempt(Unset.PATTERN)
    checks = run.program.checks
    if not (run.outcome.events["unset"] or checks.unset_reads or checks.doubtful_reads):
        return run
    zeroed = attempt(Unset.ZEROS)
    if _effects(zeroed) == _effects(run) and not _matters_otherwise(run, zeroed, attempt):
        return run
    reads = [
        *unset_findings(run.outcome, run.program.path),
        *map(source_finding, checks.unset_reads),
    ]
    reads = reads or [*map(source_finding, checks.doubtful_reads)]
    found = [read._replace(message=read.message + UNSET_CONSEQUENCE) for read in reads]
    # What the pattern went on to cause would only bury its cause.
    return zeroed._replace(findings=[*found, *zeroed.findings])


def _matters_otherwise(
    run: KernelRun, zeroed: KernelRun, attempt: Callable[[Unset], KernelRun]
) -> bool:
    """Where the pattern and zeros have the same effects."""
    if crash := run.outcome.fault:
        # As a pointer, both are wild.
        return any(it.line == crash.line for it in run.program.checks.unset_reads)
    # A pattern that is read beside zeros too is real data, which must stay as it is.
    if not run.outcome.events["unset"] or zeroed.outcome.events["unset"]:
        return False
    # Tiling functions often leave out a field that they mean to be 0.
    has_faults = any(it.rule not in WARNING_RULES for it in run.findings)
    ones = attempt(Unset.ONES if has_faults else Unset.ONES_BUT_IN_TILING)
    return _effects(ones) != _effects(run)


def _effects(run: KernelRun) -> object:
    ending = run.outcome.fault and run.outcome.fault.kind
    return [it.tobytes() for it in run.outputs], {it.rule for it in run.findings}, ending
