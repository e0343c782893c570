"""The table of Ascend C calls, opdefs/instructions.yaml."""

from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Literal

import yaml

Form = Literal["tensor", "library", "register", "thread"]


@dataclass(frozen=True, slots=True)
class Instruction:
    name: str
    group: str
    primitive: str | None = None  # of a call that works lane by lane
    operands: tuple[str, ...] = ()  # a, b, scalar or dst, in the primitive's order
    forms: tuple[Form, ...] = ("tensor",)
    regular: bool = True  # its signature follows from its operands

    @property
    def arity(self) -> Literal["unary", "binary", "scalar"]:
        """What its signature takes after the destination: a tensor, two, or one and a scalar."""
        if "scalar" in self.operands:
            return "scalar"
        return "binary" if "b" in self.operands else "unary"


@cache
def instructions() -> tuple[Instruction, ...]:
    text = (resources.files("opsmith.opdefs") / "instructions.yaml").read_text(encoding="utf-8")
    groups = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))["groups"]
    return tuple(
        Instruction(
            name,
            group,
            entry.get("primitive"),
            tuple(entry.get("operands", ())),
            tuple(entry.get("forms", ["tensor"])),
            entry.get("regular", True),
        )
        for group, calls in groups.items()
        for name, entry in ((name, given or {}) for name, given in calls.items())
    )
