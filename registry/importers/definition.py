"""An imported operator, with where its parts were written and what was odd about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from opsmith.registry.errors import Location, Problem
from opsmith.registry.model import Operator


@dataclass(frozen=True, slots=True)
class Trap:
    """C++ that CANN accepts, but that probably does not do what its author meant."""

    kind: str  # one of lint's kinds
    message: str
    location: Location
    other: Location | None = None  # the second place involved
    chip: str | None = None


@dataclass(frozen=True, slots=True)
class Definition:
    operator: Operator
    traps: tuple[Trap, ...] = ()
    # By ("input" | "output" | "attr" | "chip", name), and by (side, name, chip) for overrides.
    places: Mapping[tuple[str, ...], Location] = field(default_factory=dict)

    def place(self, what: str, name: str, chip: str = "") -> Location:
        found = self.places.get((what, name, chip)) or self.places.get((what, name))
        return found or self.operator.location or Location("")

    def problems(self, severity: Literal["error", "warning"], *kinds: str) -> list[Problem]:
        """Each trap once, with all the chips that it affects. With no kinds, of every kind."""
        chips: dict[tuple[Location, str], list[str]] = {}
        for trap in self.traps:
            if trap.kind in kinds or not kinds:
                affected = chips.setdefault((trap.location, trap.message), [])
                affected += [trap.chip] if trap.chip else []
        return [
            Problem(f"on {', '.join(names)}, {message}" if names else message, where, severity)
            for (where, message), names in chips.items()
        ]
