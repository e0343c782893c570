"""From the log of a program's run to its faults, and a report on each launch.

A program that was built with a toolkit runs this module as it ends.
"""

import dataclasses
import os
import signal
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from opsmith.registry.common.errors import Fault
from opsmith.simulator.kernel.build.device_code import KernelProgram
from opsmith.simulator.kernel.build.scalar_checks import ScalarChecks
from opsmith.simulator.kernel.program.toolkit import Toolkit
from opsmith.simulator.kernel.report.report import LaunchReport, make_report
from opsmith.simulator.kernel.report.sources import Sources
from opsmith.simulator.kernel.run.child import Outcome, ending_cause, innermost_line
from opsmith.simulator.kernel.run.findings import (
    UNSET_CONSEQUENCE,
    Finding,
    logged_findings,
    scalar_junk_findings,
    unset_findings,
)

_Events = defaultdict[str, list[list[str]]]


@dataclass(frozen=True)
class ProgramReport:
    faults: list[Fault]  # of the host's calls and of every launch
    warnings: list[Fault]
    launches: list[LaunchReport]

    def lines(self) -> list[str]:
        faults = ["error: the program faulted", *map(str, self.faults)] if self.faults else []
        return [*(f"warning: {it}" for it in self.warnings), *faults]

    def timing_lines(self) -> list[str]:
        """The longest launch of each kernel."""
        by_kernel: dict[str, list[LaunchReport]] = {}
        for launch in self.launches:
            by_kernel.setdefault(launch.op, []).append(launch)
        lines = []
        for name, launches in by_kernel.items():
            if explained := max(launches, key=lambda it: it.time_us or 0).timing_lines():
                which = f", the longest of {len(launches):,} launches" if launches[1:] else ""
                lines += [f"{name}{which}: {explained[0]}", *explained[1:]]
        return lines


def read_log(log: bytes, program: Path, root: Path, toolkit: Toolkit, entry: str) -> ProgramReport:
    """Files are named from `root`. `entry` is the one to blame for what has no line."""
    host, *launches = _stages(log)
    files: _Events = defaultdict(
        list, file=[it for stage in (host, *launches) for it in stage["file"]]
    )
    built = KernelProgram(program, root, ScalarChecks([], [], []))
    sources = Sources(built, Outcome(files, "", None), (entry, 0), None)
    reports = []
    reads: defaultdict[str, _Events] = defaultdict(lambda: defaultdict(list))
    for events in (host, *launches):
        # A doubtful read is logged only the first time, which may be in an earlier launch.
        kernel_reads = reads[events["launch"][0][0] if events["launch"] else ""]
        for topic in ("junk", "unset"):
            kernel_reads[topic] += events[topic]
        report = make_report(
            Outcome(events, "", _ending(events, program, sources)),
            [*_reads_that_mattered(events, kernel_reads, program), *_findings(events)],
            sources,
            toolkit.chip,
            toolkit.options,
        )
        for name, _, blocks, _ in events["launch"]:
            chip = toolkit.chip
            report = dataclasses.replace(
                report, op=name, chip=chip.soc, ub_size=chip.ub_size, block_dim=int(blocks)
            )
        reports.append(report)
    return ProgramReport(
        _once_each(fault for it in reports for fault in it.faults),
        _once_each(warning for it in reports for warning in it.warnings),
        reports[1:],
    )


def _stages(log: bytes) -> list[_Events]:
    """What came before the first launch, and then each launch with what followed it."""
    stages: list[_Events] = [defaultdict(list)]
    for line in log.decode(errors="surrogateescape").split("\n")[:-1]:
        topic, *fields = line.split("\t")
        if topic == "launch":
            stages.append(defaultdict(list))
        stages[-1][topic].append(fields)
    return stages


def _findings(events: _Events) -> Iterator[Finding]:
    for rule, file, line, message in events["finding"]:
        yield Finding(rule, (file, int(line)), None, message)
    for found in logged_findings(Outcome(events, "", None), {}):
        # What no store reached has no line of its own.
        yield found._replace(site=found.site or _kernel_site(events))


def _reads_that_mattered(events: _Events, reads: _Events, program: Path) -> Iterator[Finding]:
    """runtime/acl/twin.cpp says which changed the result. Any may be the cause of a crash."""
    effects = dict(events["changed"])
    if events["signal"] and not events["ended"]:
        effects = {topic: "how the kernel ends" for (topic,) in events["doubt"]}
    outcome = Outcome(reads, "", None)
    if "junk" in effects:
        yield from scalar_junk_findings(outcome, f"; that junk changes {effects['junk']}")
    if "unset" in effects:
        yield from unset_findings(outcome, program, UNSET_CONSEQUENCE)


def _kernel_site(events: _Events) -> int:
    return int(events["launch"][0][1]) if events["launch"] else 0


def _ending(events: _Events, program: Path, sources: Sources) -> Fault | None:
    if events["no_memory"]:
        return Fault("crash", "this machine has no room for the program's device memory")
    if not events["signal"]:
        return None
    number, *frames = events["signal"][0]
    is_in_kernel = bool(events["launch"]) and not events["ended"]
    name = f"the kernel {events['launch'][0][0]}" if is_in_kernel else "the program"
    if is_in_kernel and int(number) == signal.SIGALRM:
        seconds = int(events["launch"][0][3]) / 1000
        advice = "look for a loop that never ends, or raise the timeout"
        kind, message = "timeout", f"{name} was still running after {seconds:g} s; {advice}"
    elif not is_in_kernel and any(
        rule == "trap" and core == "-1" for rule, _, core, *_ in events["fault"]
    ):
        return None  # the host's own assertion has said why
    else:
        kind, message = "crash", f"{name} ended with {ending_cause(int(number))}"
    place = sources.place(innermost_line(program, frames) or _kernel_site(events))
    return Fault(kind, message, *place, int(events["running"][0][0]) if events["running"] else None)


def _once_each(faults: Iterable[Fault]) -> list[Fault]:
    return list(dict.fromkeys(faults))


def main(folder: str, program: str) -> int:
    toolkit = Toolkit.load(Path(folder))
    os.lseek(sys.stdin.fileno(), 0, os.SEEK_SET)
    report = read_log(sys.stdin.buffer.read(), Path(program), toolkit.root, toolkit, program)
    for line in report.lines():
        print(line, file=sys.stderr)
    return 1 if report.faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
