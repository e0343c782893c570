"""Running one case: the operator or its kernel, against a golden or `reference`."""

import dataclasses
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from opsmith.registry.catalog.plugins import run_plugin
from opsmith.registry.catalog.registry import Registry, load
from opsmith.registry.common import limits
from opsmith.registry.common.errors import Error, Fault, KernelError, UnsupportedError
from opsmith.registry.dispatch.resolve import chip_config, resolve
from opsmith.registry.operator import Operator
from opsmith.simulator.device import Device
from opsmith.simulator.evaluate.inputs import TensorSpec, slots_of
from opsmith.simulator.kernel.options import KernelOptions
from opsmith.simulator.numerics import Array
from opsmith.simulator.tensors.tensor import Tensor
from opsmith.simulator.tensors.tensor_files import tensor_text
from opsmith.simulator.testing.case import Case, CaseTensor, Result, Skip, each_tensor, map_tensors
from opsmith.simulator.testing.compare import Mismatch, compare, misses
from opsmith.simulator.testing.data import case_seed, make_inputs, make_tensor
from opsmith.simulator.testing.golden import Golden, GoldenFailure, from_golden, load_golden
from opsmith.simulator.testing.kernel_runs import KernelRuns
from opsmith.simulator.testing.shrink import shrink

_PROBE_ELEMENTS = 1 << 12  # up to this, a probe runs the case, which also checks indices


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
    max_elements: int = limits.CASE_ELEMENTS
    kernel_options: KernelOptions = dataclasses.field(default_factory=KernelOptions)


def run_in_worker(setup: Setup, case: Case, shrinking: bool) -> Result:
    return _runner(setup).run(case, shrinking=shrinking)


@cache
def _runner(setup: Setup) -> "CaseRunner":
    ops = load(*setup.ops_paths)
    for plugin in setup.plugins:
        run_plugin(plugin, ops)
    return CaseRunner(setup, ops)


class CaseRunner:
    def __init__(self, setup: Setup, ops: Registry) -> None:
        self.setup, self.ops = setup, ops
        self._devices: dict[str, Device] = {"reference": Device("reference", ops)}
        self._operators: dict[Operator, Operator] = {}
        self._kernel = setup.kernel and KernelRuns(
            setup.kernel, setup.timeout, setup.kernel_options
        )

    def device(self, chip: str) -> Device:
        if chip not in self._devices:
            self._devices[chip] = Device(chip, self.ops, overflow=self.setup.overflow)
        return self._devices[chip]

    def meaning(self, op: Operator) -> Operator | None:
        """The operator that defines the result: `op`, or for a kernel the one of the same name."""
        if op.compute or self.ops.implementation(op.name):
            return op
        if self.setup.kernel and op.name in self.ops:
            other = self.ops[op.name]
            ports = [(len(it.inputs), len(it.outputs)) for it in (op, other)]
            names = [{attr.name for attr in it.attrs} for it in (op, other)]
            if other.compute and ports[0] == ports[1] and names[0] <= names[1]:
                return other
        return None

    def probe(self, case: Case) -> None:
        """Raise if the operator does not accept the case."""
        op = self.meaning(case.op)
        device = self.device(case.chip if op in (None, case.op) else "reference")
        is_small = all(math.prod(it.shape) <= _PROBE_ELEMENTS for it in each_tensor(case.inputs))
        if op and (is_small or not op.compute):
            _outputs(device, op, case, make_inputs(case, 0))
        else:
            inputs = map_tensors(_described, case.inputs)
            device.infer(op or case.op, *inputs, out_dtypes=case.out_dtypes, **case.attrs)

    def run(self, case: Case, *, shrinking: bool = False) -> Result:
        # One object for each operator, since caches compare a copy signature by signature.
        case = dataclasses.replace(case, op=self._operators.setdefault(case.op, case.op))
        if case.error:
            return case.result("failed", case.error)
        try:
            inputs = self._inputs(case)
            result = self._judge(case, inputs)
            if shrinking and result.status == "failed":
                result = self._shrunk(case, inputs, result)
        except (Skip, GoldenFailure) as reason:
            return case.result("skipped", str(reason))
        except MemoryError:
            return case.result("skipped", "out of memory")
        except Error as error:
            faults = error.faults if isinstance(error, KernelError) else []
            return dataclasses.replace(
                case.result("failed", str(error)), faults=_fault_dicts(faults)
            )
        except Exception as error:  # a bug that one case meets must not lose the others' results
            return case.result("failed", f"internal error in opsmith: {error!r}; please report it")
        return result

    def _golden(self, case: Case) -> Golden | None:
        golden = self.setup.golden
        if isinstance(golden, Path):
            return load_golden(golden, case.op.name)
        return Golden(golden) if golden else None

    def _inputs(self, case: Case) -> list[Any]:
        if case.skip:
            raise Skip(case.skip)
        cap = self.setup.max_elements
        for specs in (case.inputs, case.outputs):
            if sum(max(math.prod(it.shape), 0) for it in each_tensor(specs)) > cap:
                raise Skip(f"past the size cap of {cap:,} elements; raise --max-elements")
        inputs = make_inputs(case, self.setup.seed)
        golden = self._golden(case)
        if not (golden and golden.customize_inputs and case.source):
            return inputs
        np.random.seed(case_seed(case, self.setup.seed))
        chip = self.device(case.chip).chip
        customized = golden.call(golden.customize_inputs, case, chip, inputs, case.outputs)
        return [
            _replaced(old, new)
            for old, new in zip(inputs, customized + [None] * len(inputs), strict=False)
        ]

    def _judge(self, case: Case, inputs: Sequence[Any]) -> Result:
        device = self.device(case.chip)
        run = self._kernel.launch(device, case, inputs) if self._kernel else None
        actual = run.outputs if run else _supported_outputs(device, case, inputs)
        faults = run.faults if run else []
        try:
            expected, peer = self._expected(case, inputs, actual)
        except (Skip, GoldenFailure):
            if not faults:
                raise
            expected, peer = (), "nothing"
        mismatch, differences = self._compare(case, inputs, actual, expected)
        lines = [*map(str, faults), *([mismatch.text] if mismatch else [])]
        return dataclasses.replace(
            case.result("failed" if lines else "passed", "\n".join(lines)),
            compared_with=peer,
            documented_differences=differences,
            worst=mismatch.worst if mismatch else None,
            faults=_fault_dicts(faults),
            warnings=run.report.warnings if run else (),
        )

    def _expected(
        self, case: Case, inputs: Sequence[Any], actual: Sequence[Any]
    ) -> tuple[Sequence[Any], str]:
        if golden := self._golden(case):
            chip = self.device(case.chip).chip
            values = golden.call(golden.function, case, chip, inputs, actual)
            return _by_port(values, actual), "golden"
        op = self.meaning(case.op)
        if op is None:
            return (), "nothing"
        try:
            return _outputs(self.device("reference"), op, case, inputs), "reference"
        except UnsupportedError as error:
            raise Skip(error) from None

    def _compare(
        self, case: Case, inputs: Sequence[Any], actual: Sequence[Any], expected: Sequence[Any]
    ) -> tuple[Mismatch | None, int]:
        ports = chip_config(case.op, self.device(case.chip).chip).outputs
        differences = 0
        for place, (port, gots, wants) in enumerate(zip(ports, actual, expected, strict=False)):
            own = case.tolerances[place] if place < len(case.tolerances) else None
            gots, wants = list(each_tensor([gots])), list(each_tensor([wants]))
            if wants and len(gots) != len(wants) and (gots or port.kind != "optional"):
                return Mismatch(f"{port.name}: {len(gots)} tensors, expected {len(wants)}"), 0
            for member, (got, want) in enumerate(zip(gots, wants, strict=False)):
                if not _same_shape(got, want, case, place):
                    shapes = f"shape {list(got.shape)}, expected {list(want.shape)}"
                    return Mismatch(f"{port.name}: {shapes}"), 0
                mismatch = compare(got, want, own)
                if mismatch and not self.setup.strict:
                    excused = self._documented(case, inputs, (place, member), got, want)
                    differences += int(excused.sum())
                    mismatch = compare(got, want, own, excused)
                if mismatch:
                    worst = {"output": port.name, **(mismatch.worst or {})}
                    return Mismatch(f"{port.name}: {mismatch.text}", worst), differences
        return None, differences

    def _documented(
        self, case: Case, inputs: Sequence[Any], at: tuple[int, int], got: Tensor, want: Tensor
    ) -> Array:
        """The elements that differ only because of the chip's documented behaviour.

        At those, `reference` gives the expected value and the simulated chip gives the actual one.
        """
        excused = np.zeros(got.size, bool)
        if op := self.meaning(case.op):
            try:
                runs = [
                    _outputs(self.device(chip), op, case, inputs)
                    for chip in (case.chip, "reference")
                ]
            except Error:
                return excused
            model, ideal = (list(each_tensor([run[at[0]]]))[at[1]] for run in runs)
            if model.size == got.size:
                chip_differs = model.storage.ravel() != ideal.storage.ravel()
                agree = ~misses(got, model) & ~misses(ideal, want)
                excused = misses(got, want) & chip_differs & agree
        return excused

    def _shrunk(self, case: Case, inputs: Sequence[Any], result: Result) -> Result:
        kinds = {fault["kind"] for fault in result.faults}
        if "timeout" in kinds:  # each try would take the whole time limit
            return result

        def fails(smaller: Sequence[Any]) -> bool:
            try:
                other = self._judge(case, smaller)
            except (Error, Skip):
                return False
            return other.status == "failed" and {it["kind"] for it in other.faults} == kinds

        frozen = [isinstance(it, CaseTensor) and it.values is not None for it in case.inputs]
        small = shrink(inputs, frozen, fails)
        ports = chip_config(case.op, self.device(case.chip).chip).inputs
        lines = [
            tensor_text(port.name, tensor)
            for port, value in zip(ports, small, strict=False)
            for tensor in each_tensor([value])
        ]
        lines += [f"{name} = {value}" for name, value in case.attrs.items()]
        lines.append(self._judge(case, small).message)
        return dataclasses.replace(result, smallest="\n".join(lines))


def _outputs(device: Device, op: Operator, case: Case, inputs: Sequence[Any]) -> Sequence[Any]:
    """An entry for each output."""
    result = device.run(op, *inputs, out_dtypes=case.out_dtypes, **case.attrs)
    return [result] if len(chip_config(op, device.chip).outputs) == 1 else list(result)


def _supported_outputs(device: Device, case: Case, inputs: Sequence[Any]) -> Sequence[Any]:
    try:
        return _outputs(device, case.op, case, inputs)
    except UnsupportedError as error:
        # A case with no signature fails here. One whose signature has no meaning cannot be judged.
        resolve(case.op, device.chip, slots_of(inputs), case.attrs, case.out_dtypes)
        raise Skip(error) from None


def _described(spec: CaseTensor) -> Tensor | TensorSpec:
    if spec.values is not None:
        return make_tensor(spec, np.random.default_rng(0))
    return TensorSpec(spec.dtype, spec.shape, spec.format, spec.origin_shape, spec.origin_format)


def _replaced(old: Any, new: Any) -> Any:
    """An input as the golden's input function remade it."""
    if old is None or new is None:
        return old
    if isinstance(old, tuple):
        return tuple(map(_replaced, old, new))
    storage = from_golden(new, old.dtype).storage
    return old.with_storage(
        storage.reshape(old.shape) if storage.size == old.size else storage, old.dtype
    )


def _by_port(values: Sequence[Any], actual: Sequence[Any]) -> list[Any]:
    """A golden's results, nested or flat, in the form and dtypes of the outputs."""
    flat = list(each_tensor([[it] if it is None else it for it in values]))
    if all(it is None for it in flat):
        raise GoldenFailure("the golden returned nothing")
    expected: list[Any] = []
    for place, got in enumerate(actual):
        is_list = isinstance(got, list | tuple)
        count = len(got) if is_list else 1
        if is_list and place == len(actual) - 1:
            count = len(flat)
        taken, flat = flat[:count], flat[count:]
        dtype = next((it.dtype for it in each_tensor([got])), None)
        expected.append([from_golden(it, dtype) for it in taken if dtype and it is not None])
    return expected


def _same_shape(got: Tensor, want: Tensor, case: Case, place: int) -> bool:
    """Goldens are loose about axes of size 1, and TTK itself compares flat."""
    if got.size != want.size:
        return False
    stated = [it.shape for it in each_tensor(case.outputs[place : place + 1])]
    squeezed = [[size for size in it.shape if size != 1] for it in (got, want)]
    return squeezed[0] == squeezed[1] or got.shape in stated


def _fault_dicts(faults: Sequence[Fault]) -> tuple[dict[str, Any], ...]:
    return tuple(dataclasses.asdict(fault) for fault in faults)
