"""A test case, and what came of it. Both are plain data that can cross to another process."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias

from opsmith.registry.common import limits
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.formats import ND
from opsmith.registry.dispatch.resolve import chip_config
from opsmith.registry.operator import Operator
from opsmith.simulator.device import Device
from opsmith.simulator.kernel.options import KernelOptions

Shape: TypeAlias = tuple[int, ...]
Status: TypeAlias = Literal["passed", "failed", "skipped"]


class Skip(Exception):
    """Why a case cannot be judged."""


@dataclass(frozen=True)
class CaseTensor:
    """How to make one input."""

    dtype: DType
    shape: Shape
    format: str = ND
    origin_shape: Shape | None = None  # what a blocked tensor is cut from
    origin_format: str = ND
    low: float = -2
    high: float = 2
    extras: tuple[float, ...] = ()  # values that must appear
    values: tuple[Any, ...] | None = None  # every element, for axes and shapes
    special: str | None = None  # a key of data.SPECIALS
    distinct_axis: int | None = None  # along which indices do not repeat, if there are enough
    is_divisor: bool = False


InputSpec: TypeAlias = CaseTensor | tuple[CaseTensor, ...] | None


@dataclass(frozen=True)
class CaseTolerance:
    """A case file's own tolerance for one output."""

    rtol: float
    miss_share: float
    atol: float


@dataclass(frozen=True)
class Case:
    name: str
    op: Operator
    chip: str
    inputs: tuple[InputSpec, ...] = ()
    attrs: Mapping[str, Any] = field(default_factory=dict)
    out_dtypes: tuple[DType | None, ...] | None = None
    # The rest is known only of a case from a file.
    source: str = ""  # its file and line
    outputs: tuple[InputSpec, ...] = ()
    tolerances: tuple[CaseTolerance | None, ...] = ()
    extra_attrs: Mapping[str, Any] = field(default_factory=dict)  # for the golden alone
    skip: str = ""  # why it is not to be run
    error: str = ""  # why it cannot be

    def __str__(self) -> str:
        return f"{self.op.name}-{self.chip}-{self.name}"

    def result(self, status: Status, message: str = "") -> "Result":
        return Result(self.op.name, self.chip, self.name, status, message)


@dataclass(frozen=True)
class Result:
    op: str
    chip: str
    name: str
    status: Status
    message: str = ""
    compared_with: str = ""  # golden, task, reference, or nothing where a kernel has neither
    # How many elements differ only as documented: saturation, flushing, cast routes, ties.
    documented_differences: int = 0
    worst: dict[str, Any] | None = None
    faults: tuple[dict[str, Any], ...] = ()
    warnings: tuple[str, ...] = ()
    smallest: str = ""  # the shrunk inputs that still fail
    command: str = ""
    shrunk: str = ""  # how a task's case was cut to fit --max-elements


@dataclass(frozen=True)
class Setup:
    """What a worker process needs to build the same CaseRunner."""

    ops_paths: tuple[Path, ...] = ()
    plugins: tuple[Path, ...] = ()
    golden: Path | Callable[..., Any] | None = None
    kernel: Path | None = None
    overflow: str | None = None
    timeout: float | None = None  # of one launch
    seed: int = 0
    strict: bool = False  # a documented difference fails too
    task: Path | None = None  # a cann-bench task, which has the cases and the golden
    rtol: float | None = None
    atol: float | None = None
    max_elements: int = limits.CASE_ELEMENTS
    kernel_options: KernelOptions = field(default_factory=KernelOptions)


def run_case(device: Device, op: Operator, case: Case, inputs: Sequence[Any]) -> Sequence[Any]:
    """An entry for each output."""
    result = device.run(op, *inputs, out_dtypes=case.out_dtypes, **case.attrs)
    return [result] if len(chip_config(op, device.chip).outputs) == 1 else list(result)


def folded_name(op_name: str) -> str:
    """An operator's name without case or underscores, since CANN has three rules for snake case."""
    return op_name.replace("_", "").lower()


def each_tensor(values: Sequence[Any]) -> Iterator[Any]:
    """The members of per-port values, each of which is one thing, a list of them, or None."""
    for value in values:
        if isinstance(value, list | tuple):
            yield from value
        elif value is not None:
            yield value


def map_tensors(function: Any, values: Sequence[Any]) -> list[Any]:
    """Per-port values with the function applied to each member."""
    return [
        tuple(map(function, value))
        if isinstance(value, list | tuple)
        else (None if value is None else function(value))
        for value in values
    ]
