"""The flags of `run` and `exec` for a kernel's estimated time."""

import functools
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from opsmith.registry.chips.model import Chip
from opsmith.registry.common.errors import UnsupportedError
from opsmith.registry.common.files import refuse_inputs, write_atomic
from opsmith.simulator.kernel.options import KernelOptions

if TYPE_CHECKING:
    from opsmith.simulator.kernel.report.report import LaunchReport

_FILE = click.Path(path_type=Path, dir_okay=False)
_OPTIONS = (
    click.option("--trace", type=_FILE, help="Write each call's estimated time, for Perfetto."),
    click.option("--plot", type=_FILE, help="Draw the slowest core's timeline, as SVG."),
    click.option("--time-only", is_flag=True, help="Estimate the time, and compute nothing."),
)


@dataclass(frozen=True)
class Timing:
    trace: Path | None
    plot: Path | None
    time_only: bool

    @property
    def files(self) -> list[Path]:
        return [it for it in (self.trace, self.plot) if it]

    @property
    def flag(self) -> str | None:
        """The first that was given."""
        flags = {"--trace": self.trace, "--plot": self.plot, "--time-only": self.time_only}
        return next((name for name, value in flags.items() if value), None)

    def check(self, chip: Chip, inputs: Collection[Path]) -> None:
        if self.flag and not chip.costs:
            raise UnsupportedError(
                f"{self.flag}: the profile of {chip.family} has no costs to estimate a time from; "
                "choose ascend910b, ascend910_93 or ascend950"
            )
        if self.trace and self.plot and self.trace.resolve() == self.plot.resolve():
            raise click.UsageError("--trace and --plot name the same file; give each its own")
        refuse_inputs(self.files, inputs)

    def applied_to(self, options: KernelOptions) -> KernelOptions:
        return replace(options, time_only=self.time_only, traces=bool(self.files))

    def write(self, launches: Sequence["LaunchReport"]) -> None:
        from opsmith.simulator.kernel.report.plot import timeline_svg
        from opsmith.simulator.kernel.report.trace import trace_json

        timed = [(it.op, it.estimate) for it in launches if it.estimate]
        if self.trace:
            write_atomic(self.trace, trace_json(timed))
            click.echo(f"wrote {self.trace}", err=True)
        if self.plot and timed:
            write_atomic(self.plot, timeline_svg(*max(timed, key=lambda it: it[1].time_us)))
            click.echo(f"wrote {self.plot}", err=True)
        elif self.plot:
            click.echo(f"no launch was timed, so {self.plot} was not written", err=True)


def with_timing_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets them as `timing`."""

    @functools.wraps(command)
    def gathered(**given: Any) -> None:
        command(timing=Timing(*map(given.pop, ("trace", "plot", "time_only"))), **given)

    decorated: Callable[..., None] = gathered
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
