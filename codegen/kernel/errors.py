"""Why a row is left to the user's kernel."""

from collections.abc import Sequence

from opsmith.codegen.kernel.result import Blocker


class Unlowerable(Exception):
    """The message reads on from "because"."""


class NeedsValues(Exception):
    """The tiling function reads inputs that have no value_depend on some chip."""

    def __init__(self, names: Sequence[str]) -> None:
        super().__init__()
        self.names = names


class Blocked(Exception):
    """Several reasons, each with its place."""

    def __init__(self, blockers: Sequence[Blocker]) -> None:
        super().__init__()
        self.blockers = blockers
