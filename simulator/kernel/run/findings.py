"""The broken rules in a run's log."""

from typing import NamedTuple

from opsmith.simulator.kernel.build.scalar_checks import SourceFinding
from opsmith.simulator.kernel.run.child import Outcome


class Finding(NamedTuple):
    """A broken rule, whose site and message have yet to be put in the user's terms."""

    rule: str
    site: int | tuple[str, int]  # as the runtime numbers it, or a file and a line
    core: int | None
    message: str


def source_finding(found: SourceFinding) -> Finding:
    return Finding(found.rule, (found.file, found.line), None, found.message)


def logged_findings(outcome: Outcome) -> list[Finding]:
    return [
        Finding(rule, int(site), int(core) if int(core) >= 0 else None, message)
        for rule, site, core, message in outcome.events["fault"]
    ]


def scalar_junk_findings(outcome: Outcome, consequence: str) -> list[Finding]:
    return [
        Finding("junk_scalar", int(site), int(core), message + consequence)
        for site, core, message in outcome.events["junk"]
    ]
