"""What `opsmith onnx` prints."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from opsmith.cli.tables import counted, table
from opsmith.simulator.onnx.compare import Comparison, NodeError
from opsmith.simulator.onnx.report import GapReport, OpType
from opsmith.simulator.tensors.tensor import Tensor
from opsmith.simulator.tensors.tensor_files import plain_values, tensor_text

_NAMES_SHOWN = 3
_VALUES_SHOWN = 64


def report_text(report: GapReport, model: Path) -> str:
    types = report.op_types
    rows = [(each, each.nodes, each.on_host or "", _operators(each)) for each in types]
    lines = [table([("op type", "nodes", "on host", "operators"), *rows])]
    for each in types:
        lines += ["", str(each)] if each.gaps else []
        for gap in each.gaps.values():
            lines += [
                f"  {gap.kind.replace('_', ' ')} ({gap.status}): {gap.message}",
                f"    {counted(len(gap.nodes), 'node')}: {_some(gap.nodes)}",
                f"    remedy: {gap.remedy}",
            ]
    lines.append("")
    if report.assumed:
        lines.append(f"note: nothing states the dtype of {_some(report.assumed)}; it was assumed")
    if report.without_compute:
        lines.append(f"note: `run` needs compute: for {', '.join(sorted(report.without_compute))}")
    gaps = sum(len(each.gaps) for each in types)
    nodes = counted(sum(each.nodes for each in types), "node")
    lines.append(
        f"{model} on {report.chip}: {nodes}, {counted(gaps, 'gap') if gaps else 'no gaps'}"
    )
    return "\n".join(lines)


def _operators(op_type: OpType) -> str:
    return " ".join(sorted(op_type.operators)) + (" (gap)" if op_type.gaps else "")


def _some(names: Iterable[str]) -> str:
    every = list(names)
    more = len(every) - _NAMES_SHOWN
    return ", ".join(every[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def run_text(
    tensors: Mapping[str, Tensor], comparison: Comparison | None, written: Sequence[Path]
) -> str:
    lines = [_output(name, tensor) for name, tensor in tensors.items()]
    lines += _comparison_lines(comparison) if comparison else []
    return "\n".join([*lines, *(f"wrote {path}" for path in written)])


def _output(name: str, tensor: Tensor) -> str:
    if tensor.size <= _VALUES_SHOWN:
        return tensor_text(name, tensor)
    values = plain_values(tensor)
    return f"{name}: {tensor.dtype}{list(tensor.shape)}, from {values.min()!s} to {values.max()!s}"


def run_json(
    tensors: Mapping[str, Tensor], comparison: Comparison | None, written: Sequence[Path]
) -> str:
    outputs = {name: {"dtype": it.dtype.name, "shape": it.shape} for name, it in tensors.items()}
    compared = {"compare": comparison.to_dict()} if comparison else {}
    files = list(map(str, written))
    return json.dumps({"version": 1, "outputs": outputs, **compared, "files": files}, indent=2)


def _comparison_lines(comparison: Comparison) -> Iterator[str]:
    yield f"\neach node against reference:\n{_errors(comparison.nodes)}"
    if comparison.worst:
        yield f"\nworst nodes, by the error that they add:\n{_errors(comparison.worst)}"
    yield ""
    for what, node in (("overflow", comparison.first_overflow), ("NaN", comparison.first_nan)):
        cause = f": {node.cause}" if node and node.cause else ""
        yield f"first {what}: {node.node} ({node.op_type}){cause}" if node else f"no {what}"
    for name, error in comparison.outputs.items():
        yield f"relative error of {name}: {error:.1e}"


def _errors(nodes: Sequence[NodeError]) -> str:
    rows = [
        (
            *(f"{figure:.1e}" for figure in (measure.error, measure.added, measure.max_abs_error)),
            measure.overflows or "",
            measure.nans or "",
            measure.op_type,
            measure.node,
        )
        for measure in nodes
    ]
    return table([("error", "added", "max abs", "overflows", "NaNs", "op type", "node"), *rows])
