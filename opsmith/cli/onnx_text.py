"""What `opsmith onnx` prints."""

import json
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from opsmith.cli.tables import counted, table
from opsmith.simulator.onnx.compare import Comparison, NodeError
from opsmith.simulator.onnx.report import Gap, GapReport, OpType
from opsmith.simulator.tensors.tensor import Tensor
from opsmith.simulator.tensors.tensor_files import plain_values, tensor_text

_NAMES_SHOWN = 3
_VALUES_SHOWN = 64
_WIDTH = 100


def report_text(report: GapReport, model: Path) -> str:
    types = report.op_types
    rows = [(each, each.nodes, each.on_host or "", _operators(each)) for each in types]
    lines = [table([("op type", "nodes", "on host", "operators"), *rows])]
    heading = None
    for group in report.by_cause():
        names = ", ".join(dict.fromkeys(str(each) for each, _ in group))
        lines += ["", *textwrap.wrap(names, _WIDTH)] if names != heading else []
        lines += _gap_lines([gap for _, gap in group])
        heading = names
    lines += ["", *_domain_notes(report)]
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


def _gap_lines(gaps: Sequence[Gap]) -> list[str]:
    """Gaps that have one cause."""
    first, nodes = gaps[0], {name: None for gap in gaps for name in gap.nodes}
    message = first.summary if first.summary and len(gaps) > 1 else first.message
    return [
        f"  {first.kind.replace('_', ' ')} ({first.status}): {message}",
        f"    {counted(len(nodes), 'node')}: {_some(nodes)}",
        f"    remedy: {first.remedy}",
    ]


def _domain_notes(report: GapReport) -> list[str]:
    if len(report.domains) < 2:
        return []
    imports = f"note: the model imports {len(report.domains)} domains"
    refusal = "ATC has refused models with more than one (E16005)"
    if unused := ", ".join(report.unused_domains):
        return [f"{imports}, with {unused} unused. {refusal}; remove {unused} from opset_import"]
    names = ", ".join(domain or '""' for domain in report.domains)
    return [f"{imports} ({names}). {refusal}; if yours does, export every node in one domain"]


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
    if node := comparison.first_shape_change:
        yield f"first shape change: {node.node} ({node.op_type}) {node.shapes}"
    for name, error in comparison.outputs.items():
        if shapes := comparison.output_shapes.get(name):
            yield f"{name} {shapes}, so its values cannot be compared"
        else:
            yield f"relative error of {name}: {error:.1e}"


def _errors(nodes: Sequence[NodeError]) -> str:
    rows = [
        (
            *(f"{figure:.1e}" for figure in (measure.error, measure.added)),
            "shapes" if measure.shapes else f"{measure.max_abs_error:.1e}",
            measure.overflows or "",
            measure.nans or "",
            measure.op_type,
            measure.node,
        )
        for measure in nodes
    ]
    return table([("error", "added", "max abs", "overflows", "NaNs", "op type", "node"), *rows])
