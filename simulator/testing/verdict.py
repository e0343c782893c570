"""Whether a case's outputs agree with its peer's."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from opsmith.registry.common.errors import Error
from opsmith.registry.model.definition import Port
from opsmith.registry.operator import Operator
from opsmith.simulator.device import Device
from opsmith.simulator.numerics import Array
from opsmith.simulator.tensors.tensor import Tensor
from opsmith.simulator.testing import excuses
from opsmith.simulator.testing.case import Case, Setup, each_tensor, run_case
from opsmith.simulator.testing.compare import (
    EXACT,
    Mismatch,
    Tolerance,
    chosen_tolerance,
    compare,
    relative_tolerance,
    scaled_tolerance,
    usual_tolerance,
)

_SHOWS_SCALE = 32  # fewer input elements may give a small output by chance


@dataclass
class Verdict:
    mismatch: Mismatch | None = None
    excused: int = 0
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Comparison:
    setup: Setup
    case: Case
    inputs: Sequence[Any]
    meaning: Operator | None  # the operator that defines the result
    device: Callable[[str], Device]

    def verdict(
        self, ports: Sequence[Port], actual: Sequence[Any], expected: Sequence[Any]
    ) -> Verdict:
        verdict = Verdict()
        for place, (port, gots, wants) in enumerate(zip(ports, actual, expected, strict=False)):
            gots, wants = list(each_tensor([gots])), list(each_tensor([wants]))
            if wants and len(gots) != len(wants) and (gots or port.kind != "optional"):
                return Verdict(Mismatch(f"{port.name}: {len(gots)} tensors, expected {len(wants)}"))
            for member, (got, want) in enumerate(zip(gots, wants, strict=False)):
                if not _same_shape(got, want, self.case, place):
                    shapes = f"shape {list(got.shape)}, expected {list(want.shape)}"
                    return Verdict(Mismatch(f"{port.name}: {shapes}"))
                mismatch, excused = self._compare((place, member), got, want)
                verdict.excused += excused
                if mismatch:
                    verdict.mismatch = mismatch.of_output(port.name)
                    return verdict
                if loss := self._lost_digits((place, member), got, want):
                    verdict.warnings.append(
                        f"{self.case.op.name}: {port.name} loses relative accuracy near zero, "
                        f"as log(1 + x) does beside log1p(x): {loss.text}"
                    )
        return verdict

    def _specials(self) -> set[str]:
        return {spec.special for spec in each_tensor(self.case.inputs) if spec.special}

    def _compare(
        self, at: tuple[int, int], got: Tensor, want: Tensor
    ) -> tuple[Mismatch | None, int]:
        """What is wrong, and how many elements are excused."""
        setup, case = self.setup, self.case
        if np.array_equal(got.storage.ravel(), want.storage.ravel()):
            return None, 0
        size = max((tensor.size for tensor in each_tensor(self.inputs)), default=_SHOWS_SCALE)
        is_scaled = not case.source and not self._specials() and size >= _SHOWS_SCALE
        default = scaled_tolerance(want) if is_scaled else usual_tolerance(want.dtype)
        tolerance = chosen_tolerance(default, want.dtype, setup.rtol, setup.atol)
        has_own = at[0] < len(case.tolerances) and setup.rtol is None and setup.atol is None
        own = case.tolerances[at[0]] if has_own else None
        mismatch = compare(got, want, tolerance, own)
        if mismatch is None or setup.strict:
            return mismatch, 0
        excused = self._chip_differences(at, got, want, tolerance)
        excused |= self._ties(at, got, want, tolerance)
        return compare(got, want, tolerance, own, excused), int(excused.sum())

    def _lost_digits(self, at: tuple[int, int], got: Tensor, want: Tensor) -> Mismatch | None:
        if "magnitudes" not in self._specials() or usual_tolerance(want.dtype) is EXACT:
            return None
        tolerance = relative_tolerance(want.dtype)
        if compare(got, want, tolerance) is None:
            return None
        excused = self._chip_differences(at, got, want, tolerance) | (want.storage.ravel() == 0)
        return compare(got, want, tolerance, excused=excused)

    def _chip_differences(
        self, at: tuple[int, int], got: Tensor, want: Tensor, tolerance: Tolerance
    ) -> Array:
        if self.meaning:
            with suppress(Error):
                devices = map(self.device, (self.case.chip, "reference"))
                runs = [run_case(it, self.meaning, self.case, self.inputs) for it in devices]
                model, ideal = (list(each_tensor([run[at[0]]]))[at[1]] for run in runs)
                if model.size == got.size:
                    return excuses.chip_differences(got, want, model, ideal, tolerance)
        return np.zeros(got.size, bool)

    def _ties(self, at: tuple[int, int], got: Tensor, want: Tensor, tolerance: Tolerance) -> Array:
        if self.meaning is None or self.meaning.compute is None:
            return excuses.likely_ties(got, want, self.inputs)
        with suppress(Error):
            chip = self.device("reference").chip
            others = list(
                excuses.rounded_either_way(self.meaning, chip, self.case, self.inputs, at)
            )
            if others and others[0].size == got.size:
                return excuses.ties(got, want, others, tolerance)
        return np.zeros(got.size, bool)


def _same_shape(got: Tensor, want: Tensor, case: Case, place: int) -> bool:
    """Goldens are loose about axes of size 1, and TTK itself compares flat."""
    if got.size != want.size:
        return False
    stated = [it.shape for it in each_tensor(case.outputs[place : place + 1])]
    squeezed = [[size for size in it.shape if size != 1] for it in (got, want)]
    return squeezed[0] == squeezed[1] or got.shape in stated
