"""How a framework's node becomes an operator. Plugins and the ONNX front end both read this."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

ONNX_DOMAIN = "ai.onnx"


@dataclass(frozen=True, slots=True)
class OnnxMapping:
    op: str
    opsets: tuple[int, ...]
    domain: str = ONNX_DOMAIN
    # The node's attributes, each with the operator's attribute or input; None drops it.
    attrs: tuple[tuple[str, str | None], ...] = ()
    defaults: tuple[tuple[str, Any], ...] = ()  # of the node's attributes, typed as ours are
    inputs: tuple[str, ...] = ()  # the port that each of the node's inputs feeds; () is in order

    def origin(self, opset: int) -> str:
        """The string under which a CANN plugin registers this node."""
        return f"{self.domain}::{opset}::{self.op}"

    def targets(self, attr_names: Sequence[str]) -> dict[str, str | None]:
        """Where each of the node's attributes goes.

        One with the same name needs no entry in `attrs`.
        """
        listed = dict(self.attrs)
        return {name: name for name in attr_names if name not in listed.values()} | listed

    def fed_ports(self, port_names: Sequence[str]) -> list[str]:
        """The port that each of the node's inputs feeds."""
        from_attrs = dict(self.attrs).values()
        return list(self.inputs) or [name for name in port_names if name not in from_attrs]


@dataclass(frozen=True, slots=True)
class TensorFlowMapping:
    op: str
    attrs: tuple[tuple[str, str], ...] = ()  # (the node's attribute, the operator's)
