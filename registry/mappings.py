"""How a framework's node becomes an operator. Plugins and the ONNX front end both read this."""

from dataclasses import dataclass

ONNX_DOMAIN = "ai.onnx"


@dataclass(frozen=True, slots=True)
class OnnxMapping:
    op: str
    opsets: tuple[int, ...]
    domain: str = ONNX_DOMAIN
    attrs: tuple[tuple[str, str], ...] = ()  # (the node's attribute, the operator's)

    def origin(self, opset: int) -> str:
        """The string under which a CANN plugin registers this node."""
        return f"{self.domain}::{opset}::{self.op}"


@dataclass(frozen=True, slots=True)
class TensorFlowMapping:
    op: str
