"""How evaluation stops: at a construct that it does not know, or at the step limit."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from opsmith.registry.common.errors import DefinitionError, Location, Problem
from opsmith.registry.common.limits import CPP_STEPS

_steps_left: ContextVar[list[float]] = ContextVar("steps_left")


class Refusal(Exception):
    """A construct that cannot be evaluated. A caller that knows the location adds it with `at`."""

    def __init__(self, construct: str, fix: str = "write the values out as literal lists") -> None:
        super().__init__(f"cannot evaluate {construct}; {fix}")

    def at(self, location: Location | None) -> DefinitionError:
        return DefinitionError(Problem(str(self), location))


class NoConversion(Refusal):
    """A value that does not convert to a type. Another overload may still take it."""


@contextmanager
def step_budget() -> Iterator[None]:
    token = _steps_left.set([CPP_STEPS])
    try:
        yield
    finally:
        _steps_left.reset(token)


def spend(steps: float = 1) -> None:
    """Charges work to the step limit. Callers scale `steps` so that each takes about as long."""
    left = _steps_left.get()
    left[0] -= steps
    if left[0] < 0:
        raise Refusal(
            f"this within the limit of {CPP_STEPS:,} steps", "look for an endless loop or macro"
        )
