"""What `check` finds in a model."""

from dataclasses import dataclass, field
from typing import Any, Literal

from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.model.mappings import ONNX_DOMAIN
from opsmith.simulator.onnx.graph import OnnxNode

GapKind = Literal["no_mapping", "opset", "no_row", "meaning"]
# ABSENT: this registry lacks the operator, though an installed CANN may have it.
# REFUSED: the operator is declared, and its declaration rules the node out.
ABSENT, REFUSED = "not in this registry", "not supported"
_LISTED_APART = 2  # up to this many op types with one gap are each shown in full


@dataclass
class Gap:
    kind: GapKind
    status: str
    message: str
    remedy: str
    nodes: dict[str, None] = field(default_factory=dict)  # their names, in order
    summary: str = ""  # the message as it reads for several op types, where it names one

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "status": self.status,
            "message": self.message,
            "remedy": self.remedy,
            "nodes": [*self.nodes],
        }


@dataclass(frozen=True)
class Unmapped:
    """A node that needs an operator, with the dtypes that were found or assumed for it."""

    node: OnnxNode
    inputs: tuple[DType | None, ...]
    outputs: tuple[DType | None, ...]


@dataclass
class OpType:
    domain: str
    name: str
    nodes: int = 0
    on_host: int = 0
    operators: set[str] = field(default_factory=set)
    gaps: dict[object, Gap] = field(default_factory=dict)
    unmapped: list[Unmapped] = field(default_factory=list)

    def __str__(self) -> str:
        return self.name if self.domain == ONNX_DOMAIN else f"{self.domain}::{self.name}"


@dataclass
class GapReport:
    chip: str
    by_type: dict[tuple[str, str], OpType] = field(default_factory=dict)
    assumed: list[str] = field(default_factory=list)  # values whose dtype nothing states
    without_compute: set[str] = field(default_factory=set)  # operators that `run` would refuse
    domains: list[str] = field(
        default_factory=list
    )  # those that the model imports, as it spells them
    unused_domains: list[str] = field(default_factory=list)

    def of(self, node: OnnxNode) -> OpType:
        key = node.domain, node.op_type
        return self.by_type.setdefault(key, OpType(*key))

    @property
    def op_types(self) -> list[OpType]:
        return sorted(self.by_type.values(), key=str)

    def by_cause(self) -> list[list[tuple[OpType, Gap]]]:
        """The gaps, with those together that differ only in their op type."""
        groups: dict[object, list[tuple[OpType, Gap]]] = {}
        for each in self.op_types:
            for gap in each.gaps.values():
                cause = gap.kind, gap.status, gap.summary or gap.message, gap.remedy
                groups.setdefault(cause, []).append((each, gap))
        causes = []
        for group in groups.values():
            causes += [group] if len(group) > _LISTED_APART else [[it] for it in group]
        return sorted(causes, key=lambda group: str(group[0][0]))

    @property
    def ok(self) -> bool:
        return not any(each.gaps for each in self.op_types)

    def to_dict(self) -> dict[str, Any]:
        return {
            "version": 1,
            "chip": self.chip,
            "ok": self.ok,
            "gaps": [
                {"op_type": each.name, "domain": each.domain, **gap.to_dict()}
                for each in self.op_types
                for gap in each.gaps.values()
            ],
            "op_types": [
                {
                    "op_type": each.name,
                    "domain": each.domain,
                    "nodes": each.nodes,
                    "on_host": each.on_host,
                    "operators": sorted(each.operators),
                }
                for each in self.op_types
            ],
            "domains": self.domains,
            "unused_domains": self.unused_domains,
            "assumed": self.assumed,
            "without_compute": sorted(self.without_compute),
        }
