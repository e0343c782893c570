"""Running one case: the operator or its kernel, against a golden or `reference`."""

import dataclasses
import math
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from opsmith.registry.catalog.plugins import run_plugin
from opsmith.registry.catalog.registry import Registry, load
from opsmith.registry.common.errors import Error, Fault, InputError, KernelError, UnsupportedError
from opsmith.registry.dispatch.resolve import chip_config, resolve
from opsmith.registry.operator import Operator
from opsmith.simulator.device import Device
from opsmith.simulator.evaluate.call import prepare
from opsmith.simulator.evaluate.inputs import TensorSpec, slots_of
from opsmith.simulator.kernel.run.host import HostRefusal
from opsmith.simulator.tensors.tensor import Tensor
from opsmith.simulator.tensors.tensor_files import tensor_text
from opsmith.simulator.testing.case import (
    Case,
    CaseTensor,
    Result,
    Setup,
    Skip,
    each_tensor,
    map_tensors,
    run_case,
)
from opsmith.simulator.testing.data import case_seed, make_inputs, make_tensor
from opsmith.simulator.testing.golden import (
    Golden,
    GoldenFailure,
    from_golden,
    load_golden,
    unpacked,
)
from opsmith.simulator.testing.kernel_runs import KernelRuns
from opsmith.simulator.testing.shrink import shrink
from opsmith.simulator.testing.task.fit import describe_cut
from opsmith.simulator.testing.task.judge import TaskJudge
from opsmith.simulator.testing.valid_inputs import has_free_integers, valid_variants
from opsmith.simulator.testing.verdict import Comparison, Verdict

NO_MEANING = "it has no compute; add one, or give --plugin or --kernel"
_PROBE_ELEMENTS = 1 << 12  # up to this, a probe runs the case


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
        if self.setup.kernel and (other := self.ops.counterpart(op)):
            ports = [(len(it.inputs), len(it.outputs)) for it in (op, other)]
            names = [{attr.name for attr in it.attrs} for it in (op, other)]
            if other.compute and ports[0] == ports[1] and names[0] <= names[1]:
                return other
        return None

    def probe(self, case: Case) -> Case:
        """The case with valid indices and divisors. Raises if the operator does not accept it."""
        op = self.meaning(case.op)
        device = self.device(case.chip if op in (None, case.op) else "reference")
        if not has_free_integers(case):
            return _tried(device, op, case)
        program = None
        if op and op.compute:
            inputs = map_tensors(_described, case.inputs)
            program = prepare(op, device.chip, inputs, case.attrs, case.out_dtypes).program
        ports = [port.name for port in chip_config(op or case.op, device.chip).inputs]
        *wide, narrowest = valid_variants(case, ports, program)
        for variant in wide:
            with suppress(InputError):
                return _tried(device, op, variant, always_runs=True)
        return _tried(device, op, narrowest)

    def refusal(self, case: Case) -> str:
        """Why a kernel's host code refuses a made case, where that is its right. Or else empty."""
        if not (self._kernel and self._host_decides(case)):
            return ""
        return self._kernel.refusal(self.device(case.chip), case, make_inputs(case, 0))

    def _host_decides(self, case: Case) -> bool:
        """With no declaration or case file, only the host code says which calls are valid."""
        return not (case.source or self.setup.task or self.meaning(case.op) is case.op)

    def run(self, case: Case, *, shrinking: bool = False) -> Result:
        # One object for each operator, since caches compare a copy signature by signature.
        case = dataclasses.replace(case, op=self._operators.setdefault(case.op, case.op))
        if case.error:
            return case.result("failed", case.error)
        try:
            if self._task:
                return self._run_task_case(self._task, case)
            inputs = self._inputs(case)
            result = self._judge(case, inputs)
            if shrinking and result.status == "failed":
                result = self._shrunk(case, inputs, result)
        except (Skip, GoldenFailure) as reason:
            return case.result("skipped", str(reason))
        except MemoryError:
            return case.result("skipped", "out of memory")
        except Error as error:
            if (
                isinstance(error, HostRefusal)
                and self._host_decides(case)
                and not self.setup.strict
            ):
                return case.result("skipped", error.reason)
            faults = error.faults if isinstance(error, KernelError) else []
            return dataclasses.replace(
                case.result("failed", str(error)), faults=_fault_dicts(faults)
            )
        except Exception as error:  # a bug that one case meets must not lose the others' results
            return case.result("failed", f"internal error in opsmith: {error!r}; please report it")
        return result

    @cached_property
    def _task(self) -> TaskJudge | None:
        return TaskJudge(self.setup.task, self.setup) if self.setup.task else None

    def _run_task_case(self, task: TaskJudge, whole: Case) -> Result:
        op = self.meaning(whole.op)
        if op is None and not self._kernel:
            raise Skip(NO_MEANING)
        case = task.fit(whole, op, self.device(whole.chip if op is whole.op else "reference").chip)
        result = self._judge(case, task.inputs(case))
        return dataclasses.replace(result, shrunk=describe_cut(whole, case))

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
            verdict, peer = self._verdict(case, inputs, actual, run.skipped_outputs if run else ())
        except (Skip, GoldenFailure):
            if not faults:
                raise
            verdict, peer = Verdict(), "nothing"
        mismatch = verdict.mismatch
        lines = [*map(str, faults), *([mismatch.text] if mismatch else [])]
        return dataclasses.replace(
            case.result("failed" if lines else "passed", "\n".join(lines)),
            compared_with=peer,
            documented_differences=verdict.excused,
            worst=mismatch.worst if mismatch else None,
            faults=_fault_dicts(faults),
            warnings=(*map(str, run.warnings if run else ()), *verdict.warnings),
        )

    def _verdict(
        self, case: Case, inputs: Sequence[Any], actual: Sequence[Any], skipped: Sequence[str]
    ) -> tuple[Verdict, str]:
        """With the name of the peer."""
        if self._task:
            return Verdict(self._task.mismatch(case, inputs, actual)), "task"
        expected, peer = self._expected(case, inputs, actual)
        ports = chip_config(case.op, self.device(case.chip).chip).outputs
        pairs = zip(ports, expected, strict=False)
        expected = [None if port.name in skipped else values for port, values in pairs]
        comparison = Comparison(self.setup, case, inputs, self.meaning(case.op), self.device)
        return comparison.verdict(ports, actual, expected), peer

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
            return run_case(self.device("reference"), op, case, inputs), "reference"
        except UnsupportedError as error:
            raise Skip(error) from None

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


def _tried(device: Device, op: Operator | None, case: Case, *, always_runs: bool = False) -> Case:
    """Runs a small case, and only infers the shapes of others."""
    is_small = all(math.prod(spec.shape) <= _PROBE_ELEMENTS for spec in each_tensor(case.inputs))
    if op and (always_runs or is_small or not op.compute):
        run_case(device, op, case, make_inputs(case, 0))
    else:
        inputs = map_tensors(_described, case.inputs)
        device.infer(op or case.op, *inputs, out_dtypes=case.out_dtypes, **case.attrs)
    return case


def _supported_outputs(device: Device, case: Case, inputs: Sequence[Any]) -> Sequence[Any]:
    try:
        return run_case(device, case.op, case, inputs)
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
        first: Any = next(each_tensor([got]), None)
        taken = [it for it in taken if first is not None and it is not None]
        expected.append([from_golden(unpacked(it, first), first.dtype) for it in taken])
    return expected


def _fault_dicts(faults: Sequence[Fault]) -> tuple[dict[str, Any], ...]:
    return tuple(dataclasses.asdict(fault) for fault in faults)
