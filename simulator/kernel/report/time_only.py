"""What can be said of a launch that was timed without its arithmetic."""

from opsmith.registry.common.errors import Fault, UnsupportedError
from opsmith.simulator.kernel.report.sources import Sources
from opsmith.simulator.kernel.run.child import Outcome

_KINDS_OF_VALUES = ("uninitialized_read", "unwritten_output", "race", "core_overlap")


def needs_values(fault: Fault) -> bool:
    """Whether only a launch that moves its data can be trusted to have this fault."""
    return fault.kind in _KINDS_OF_VALUES


def refuse_if_data_matter(outcome: Outcome, sources: Sources) -> None:
    events, fix = outcome.events, "time this kernel without --time-only"
    if events["needs_data"]:
        (site, call), why = events["needs_data"][0], "does work that depends on data"
    elif events["made_up"] and outcome.fault and outcome.fault.kind == "timeout":
        site, call = events["made_up"][0]
        why = "reads a value that was made up, and the launch ran out of time"
        fix = f"raise --timeout, or {fix}"
    # A crash may well come from a value that was made up.
    elif events["made_up"] and (events["depends_on_data"] or outcome.fault):
        site, call = events["made_up"][0]
        why = "reads a value, and the kernel's control flow or addresses depend on such data"
    else:
        return
    file, line = sources.place(int(site))
    raise UnsupportedError(f"{file}:{line}: {call} {why}; {fix}")
