"""A run on a chip beside one on `reference`, node by node."""

import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from scipy import linalg

from opsmith.registry.datatypes.float_formats import largest_finite
from opsmith.simulator.numerics import convert_array
from opsmith.simulator.onnx.context import FLOAT32
from opsmith.simulator.onnx.execute import Execution
from opsmith.simulator.onnx.graph import OnnxNode
from opsmith.simulator.tensors.tensor import Tensor
from opsmith.simulator.tensors.tensor_files import plain_values

_WORST_SHOWN = 10


@dataclass(frozen=True)
class NodeError:
    """How far a node's output is from the reference's."""

    node: str
    op_type: str
    error: float  # |chip - reference| / |reference|, in the 2-norm, over comparable elements
    added: float  # how much more that is than the error of its worst input
    max_abs_error: float
    overflows: int  # elements that became infinite, or that the dtype is too narrow for
    nans: int  # elements that are NaN on only one side
    cause: str = ""


@dataclass(frozen=True)
class Comparison:
    nodes: list[NodeError]
    outputs: dict[
        str, float
    ]  # the error of each of the model's outputs; 1 or more if it overflowed

    @property
    def first_overflow(self) -> NodeError | None:
        return next((it for it in self.nodes if it.overflows or it.cause), None)

    @property
    def first_nan(self) -> NodeError | None:
        return next((it for it in self.nodes if it.nans), None)

    @property
    def worst(self) -> list[NodeError]:
        """The nodes that add the most error, leaving out those that only pass it on."""
        adding = [it for it in self.nodes if it.added > 0]
        return sorted(adding, key=lambda measure: -measure.added)[:_WORST_SHOWN]

    def to_dict(self) -> dict[str, Any]:
        return {
            "outputs": self.outputs,
            "first_overflow": self.first_overflow and asdict(self.first_overflow),
            "first_nan": self.first_nan and asdict(self.first_nan),
            "worst": list(map(asdict, self.worst)),
            "nodes": list(map(asdict, self.nodes)),
        }


def compare_runs(run: Execution, reference: Execution) -> Comparison:
    """Runs the chip and `reference` in step, so that no tensor is kept longer than in one run."""
    errors: dict[str, float] = {}
    outputs, nodes = dict.fromkeys(run.graph.outputs, 0.0), []
    for (node, ours), (_, theirs) in zip(run, reference, strict=True):
        inherited = max((errors.get(name, 0.0) for name in node.proto.input), default=0.0)
        measured = []
        for name, got, expected in zip(node.proto.output, ours, theirs, strict=False):
            if name and isinstance(got.value, Tensor) and not got.on_host:
                measured.append(_measure(node, got.value, expected.value, inherited, run))
                errors[name] = measured[-1].error
                if name in outputs:
                    outputs[name] = max(errors[name], float(measured[-1].overflows > 0))
        run.clamped.clear()
        if measured:
            nodes.append(
                max(measured, key=lambda measure: (measure.nans, measure.overflows, measure.error))
            )
    return Comparison(nodes, outputs)


def _measure(
    node: OnnxNode, got: Tensor, expected: Tensor, inherited: float, run: Execution
) -> NodeError:
    cause = "; ".join(
        f"the constant '{name}' holds {value:.3g}, which was clamped to fit {run.precision}"
        for name, value in run.clamped.items()
    )
    if got.shape != expected.shape:  # a loop or a shape followed a value that came out otherwise
        return NodeError(node.name, node.op_type, 1.0, max(1 - inherited, 0), 0.0, 0, 0, cause)
    ours, theirs = _values(got), _values(expected)
    limit = largest_finite(got.dtype) if got.dtype.is_float else math.inf
    with np.errstate(all="ignore"):
        comparable = np.isfinite(ours) & (np.abs(theirs) <= limit)
        overflows = nans = 0
        error = 0.0
        if not comparable.all():
            nans = int(np.count_nonzero(np.isnan(ours) != np.isnan(theirs)))
            overflows = int(np.count_nonzero(~comparable & np.isfinite(theirs) & ~np.isnan(ours)))
            if nans or np.isinf(ours[np.abs(theirs) <= limit]).any():
                error = 1.0  # the remaining elements must not make the output look accurate
            ours, theirs = ours[comparable], theirs[comparable]
        difference = ours - theirs
        largest = float(np.abs(difference).max(initial=0))
        if largest:
            error = max(error, _norm(difference) / (_norm(theirs) or _norm(ours)))
    added = max(error - inherited, 0.0)
    return NodeError(node.name, node.op_type, error, added, largest, overflows, nans, cause)


def _values(tensor: Tensor) -> Any:
    if tensor.dtype.is_float and tensor.dtype.bits <= 32:
        return convert_array(tensor.storage, tensor.dtype, FLOAT32).ravel()
    values = plain_values(tensor)
    return values.astype(np.result_type(values, np.float64)).ravel()


def _norm(values: Any) -> float:
    """The 2-norm, from BLAS, which does not overflow when it squares."""
    return float(linalg.norm(values, check_finite=False))
