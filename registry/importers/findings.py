"""An imported operator, with where its parts were written and what was odd about them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from opsmith.registry.common.errors import Location, Problem
from opsmith.registry.operator import Operator


@dataclass(frozen=True, slots=True)
class Finding:
    """Something that compiles, but that probably is not what its author meant."""

    kind: str  # one of lint's kinds
    cause: str
    location: Location
    other: Location | None = None  # the second place involved
    chips: tuple[str, ...] = ()
    op: str = ""
    is_minor: bool = False  # of low severity, whatever its kind

    @property
    def message(self) -> str:
        return f"on {', '.join(self.chips)}, {self.cause}" if self.chips else self.cause

    def problem(self, severity: Literal["error", "warning"]) -> Problem:
        return Problem(self.message, self.location, severity)


def across_chips(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Each finding once, with all the chips that it holds for."""
    chips: dict[Finding, dict[str, None]] = {}
    for finding in findings:
        chips.setdefault(replace(finding, chips=()), {}).update(dict.fromkeys(finding.chips))
    return tuple(replace(finding, chips=tuple(names)) for finding, names in chips.items())


@dataclass(frozen=True, slots=True)
class ImportedOperator:
    operator: Operator
    traps: tuple[Finding, ...] = ()
    # By ("input" | "output" | "attr" | "chip", name), and by (side, name, chip) for overrides.
    places: Mapping[tuple[str, ...], Location] = field(default_factory=dict)

    @property
    def location(self) -> Location:
        return self.operator.location or Location("")

    def place(self, what: str, name: str, chip: str = "") -> Location:
        return self.places.get((what, name, chip)) or self.places.get((what, name), self.location)
