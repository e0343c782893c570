"""The broken rules in a run's log."""

from collections.abc import Mapping
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from opsmith.simulator.kernel.build.scalar_checks import SourceFinding
from opsmith.simulator.kernel.run.child import Outcome, innermost_line

_UNSET = "a member, a local variable or a field of the tiling data is read here, and was never set"
UNSET_CONSEQUENCE = "; the result depends on what it happens to hold, so give it a value"


class Cause(Enum):
    """What the runtime knows of why a rule was broken."""

    UNKNOWN = ""
    NO_STORE = "no_store"  # no store to the output ran at all
    DROPPED_TAIL = "dropped_tail"  # DataCopy rounded its count down
    WRAPPED_OFFSET = "wrapped_offset"


class Finding(NamedTuple):
    """A broken rule, whose site and message have yet to be put in the user's terms."""

    rule: str
    site: int | tuple[str, int]  # as the runtime numbers it, or a file and a line
    core: int | None
    message: str
    port: str | None = None  # of the tensor that was overrun or left unwritten
    cause: Cause = Cause.UNKNOWN


def source_finding(found: SourceFinding) -> Finding:
    return Finding(found.rule, (found.file, found.line), None, found.message)


def logged_findings(outcome: Outcome, ports: Mapping[str, str | None]) -> list[Finding]:
    """`ports` has the port of each region of global memory, by the region's name."""
    return [
        Finding(
            rule,
            int(site),
            None if core == "-1" else int(core),
            text,
            ports.get(region),
            Cause(cause),
        )
        for rule, site, core, text, region, cause in outcome.events["fault"]
    ]


def unset_findings(outcome: Outcome, program: Path, consequence: str = "") -> list[Finding]:
    return [
        Finding(
            "unset_variable", innermost_line(program, frames) or 0, int(core), _UNSET + consequence
        )
        for core, *frames in outcome.events["unset"]
    ]


def scalar_junk_findings(outcome: Outcome, consequence: str) -> list[Finding]:
    return [
        Finding("junk_scalar", int(site), int(core), message + consequence)
        for site, core, message in outcome.events["junk"]
    ]
