"""A run on a chip beside one on `reference`, node by node."""

import math
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
from scipy import linalg

from opsmith.registry.common.errors import InputError
from opsmith.registry.datatypes.float_formats import largest_finite
from opsmith.simulator.numerics import convert_array
from opsmith.simulator.onnx.context import FLOAT32, Value
from opsmith.simulator.onnx.execute import Execution
from opsmith.simulator.onnx.graph import OnnxNode
from opsmith.simulator.tensors.tensor import Tensor
from opsmith.simulator.tensors.tensor_files import plain_values

_WORST_SHOWN = 10


@dataclass(frozen=True)
class ShapeChange:
    """A loop or a shape followed a value that came out otherwise on the chip."""

    chip: tuple[int, ...]
    reference: tuple[int, ...]
    is_sequence: bool = False  # then each side is the number of its tensors

    def __str__(self) -> str:
        if self.is_sequence:
            return f"has {self.chip[0]} tensors on the chip and {self.reference[0]} on reference"
        ours, theirs = math.prod(self.chip), math.prod(self.reference)
        return (
            f"has {ours:,} element{'' if ours == 1 else 's'} on the chip and {theirs:,} on "
            f"reference (shapes {list(self.chip)} and {list(self.reference)})"
        )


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
    shapes: ShapeChange | None = None  # if set, no element was compared, and `error` is 1


@dataclass(frozen=True)
class Comparison:
    nodes: list[NodeError]
    outputs: dict[
        str, float
    ]  # the error of each of the model's outputs; 1 or more if it overflowed
    output_shapes: dict[str, ShapeChange] = field(default_factory=dict)

    @property
    def first_overflow(self) -> NodeError | None:
        return next((it for it in self.nodes if it.overflows or it.cause), None)

    @property
    def first_nan(self) -> NodeError | None:
        return next((it for it in self.nodes if it.nans), None)

    @property
    def first_shape_change(self) -> NodeError | None:
        return next((it for it in self.nodes if it.shapes), None)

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
            "first_shape_change": self.first_shape_change and asdict(self.first_shape_change),
            "output_shapes": {name: asdict(it) for name, it in self.output_shapes.items()},
            "worst": list(map(asdict, self.worst)),
            "nodes": list(map(asdict, self.nodes)),
        }


def compare_runs(run: Execution, reference: Execution) -> Comparison:
    """Runs the chip and `reference` in step, so that no tensor is kept longer than in one run."""
    comparison = Comparison([], dict.fromkeys(run.graph.outputs, 0.0))
    try:
        _compare_nodes(run, reference, comparison)
    except InputError as error:
        if node := comparison.first_shape_change:
            raise InputError(f"{error}; before it, node '{node.node}' {node.shapes}") from None
        raise
    return comparison


def _compare_nodes(run: Execution, reference: Execution, comparison: Comparison) -> None:
    errors: dict[str, float] = {}
    for (node, ours), (_, theirs) in zip(run, reference, strict=True):
        inherited = max((errors.get(name, 0.0) for name in node.proto.input), default=0.0)
        measured = []
        for name, got, expected in zip(node.proto.output, ours, theirs, strict=False):
            # What the host works out can differ only once a shape has.
            if not name or (got.on_host and not inherited):
                continue
            measure = _measure(node, got.value, expected.value, inherited, run)
            errors[name] = measure.error
            if measure.error or not got.on_host:
                measured.append(measure)
            if name in comparison.outputs:
                comparison.outputs[name] = max(measure.error, 1.0 if measure.overflows else 0.0)
                if measure.shapes:
                    comparison.output_shapes[name] = measure.shapes
        run.clamped.clear()
        if measured:
            comparison.nodes.append(max(measured, key=_severity))


def _severity(measure: NodeError) -> tuple[bool, int, int, float]:
    return measure.shapes is not None, measure.nans, measure.overflows, measure.error


def _measure(
    node: OnnxNode, got: Value, expected: Value, inherited: float, run: Execution
) -> NodeError:
    """The error of a tensor, or of the worst one in a sequence or an optional."""
    cause = "; ".join(
        f"the constant '{name}' holds {value:.3g}, which was clamped to fit {run.precision}"
        for name, value in run.clamped.items()
    )
    exact = NodeError(node.name, node.op_type, 0.0, 0.0, 0.0, 0, 0, cause)
    ours, theirs = _tensors(got), _tensors(expected)
    if shapes := _shape_change(ours, theirs):
        return replace(exact, error=1.0, added=max(1 - inherited, 0), shapes=shapes)
    measures = (_difference(exact, *pair, inherited) for pair in zip(ours, theirs, strict=True))
    return max(measures, key=_severity, default=exact)


def _tensors(value: Value) -> list[Tensor]:
    if isinstance(value, list):
        return [tensor for member in value for tensor in _tensors(member)]
    return [] if value is None else [value]


def _shape_change(ours: list[Tensor], theirs: list[Tensor]) -> ShapeChange | None:
    if len(ours) != len(theirs):
        return ShapeChange((len(ours),), (len(theirs),), is_sequence=True)
    pairs = zip(ours, theirs, strict=True)
    return next((ShapeChange(a.shape, b.shape) for a, b in pairs if a.shape != b.shape), None)


def _difference(exact: NodeError, got: Tensor, expected: Tensor, inherited: float) -> NodeError:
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
    return replace(
        exact, error=error, added=added, max_abs_error=largest, overflows=overflows, nans=nans
    )


def _values(tensor: Tensor) -> Any:
    if tensor.dtype.is_float and tensor.dtype.bits <= 32:
        return convert_array(tensor.storage, tensor.dtype, FLOAT32).ravel()
    values = plain_values(tensor)
    return values.astype(np.result_type(values, np.float64)).ravel()


def _norm(values: Any) -> float:
    """The 2-norm, from BLAS, which does not overflow when it squares."""
    return float(linalg.norm(values, check_finite=False))
