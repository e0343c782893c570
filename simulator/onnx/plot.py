"""A comparison as one SVG file, which needs nothing else to be viewed."""

import math
import re
from collections.abc import Iterator
from html import escape

from opsmith.simulator.onnx.compare import Comparison, NodeError

_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 960, 70, 930, 70, 350
_LINE_HEIGHT = 19
_LABELLED = 5
_LONGEST_LINE = 125
_STYLE = """
text { font: 13px sans-serif; fill: #222 }
.title { font-size: 16px; font-weight: bold }
.note { fill: #666 }
.grid { stroke: #e3e3e3 }
.trace { fill: none; stroke: #2b6cb0; stroke-width: 1.2 }
.node { fill: #2b6cb0 }
.worst { fill: #c05621; font-weight: bold }
.trouble { stroke: #c53030; stroke-dasharray: 4 3 }
.alarm { fill: #c53030 }
"""


class _Axes:
    """Plots nodes in running order against log10 of their error. Zero is drawn at the bottom."""

    def __init__(self, nodes: list[NodeError]) -> None:
        decades = [math.log10(it.error) for it in nodes if 0 < it.error < math.inf] or [-8]
        self.low, self.high = math.ceil(min(decades)) - 1, math.floor(max(decades)) + 1
        self._places = {id(it): (n + 0.5) / len(nodes) for n, it in enumerate(nodes)}

    def x(self, node: NodeError) -> float:
        return round(_LEFT + self._places[id(node)] * (_RIGHT - _LEFT), 1)

    def y(self, error: float) -> float:
        decade = min(math.log10(error), self.high) if error > 0 else self.low
        return round(_BOTTOM - (decade - self.low) / (self.high - self.low) * (_BOTTOM - _TOP), 1)


def comparison_svg(comparison: Comparison, title: str) -> str:
    axes = _Axes(comparison.nodes)
    legend = list(_legend(comparison))
    height = _BOTTOM + 60 + _LINE_HEIGHT * len(legend)
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}">',
        f"<style>{_STYLE}</style>",
        '<rect width="100%" height="100%" fill="white"/>',
        _text(_LEFT, 28, title, "title"),
        _text(_LEFT, 48, "Relative error of each node's output against reference", "note"),
        *_grid(axes, len(comparison.nodes)),
        *_marks(axes, comparison),
        *(_text(_LEFT, _BOTTOM + 56 + _LINE_HEIGHT * n, *it) for n, it in enumerate(legend)),
        "</svg>",
    ]
    return "\n".join(lines) + "\n"


def _grid(axes: _Axes, count: int) -> Iterator[str]:
    for decade in range(axes.low, axes.high + 1, 1 + (axes.high - axes.low) // 12):
        y = axes.y(10.0**decade)
        yield f'<line class="grid" x1="{_LEFT}" x2="{_RIGHT}" y1="{y}" y2="{y}"/>'
        yield _text(_LEFT - 8, y + 4, f"1e{decade}", "note", "end")
    label = f"{count:,} nodes in running order. On the floor: exact. Red: overflow or NaN."
    yield _text((_LEFT + _RIGHT) / 2, _BOTTOM + 24, label, "note", "middle")


def _marks(axes: _Axes, comparison: Comparison) -> Iterator[str]:
    for node in filter(None, (comparison.first_overflow, comparison.first_nan)):
        x = axes.x(node)
        yield f'<line class="trouble" x1="{x}" x2="{x}" y1="{_TOP}" y2="{_BOTTOM}"/>'
    points = " ".join(f"{axes.x(it)},{axes.y(it.error)}" for it in comparison.nodes)
    yield f'<polyline class="trace" points="{points}"/>'
    for node in comparison.nodes:
        yield _dot(axes, node, "alarm" if node.nans or node.overflows else "node", 2)
    for rank, node in enumerate(comparison.worst[:_LABELLED], 1):
        yield _dot(axes, node, "worst", 4)
        yield _text(axes.x(node), axes.y(node.error) - 8, str(rank), "worst", "middle")


def _legend(comparison: Comparison) -> Iterator[tuple[str, str]]:
    for what, first in (("overflow", comparison.first_overflow), ("NaN", comparison.first_nan)):
        if first:
            cause = first.cause and f": {first.cause}"
            yield f"First {what} (dashed): {_label(first)}{cause}"[:_LONGEST_LINE], "alarm"
    if first := comparison.first_shape_change:
        yield f"First shape change: {_label(first)} {first.shapes}"[:_LONGEST_LINE], "alarm"
    for rank, node in enumerate(comparison.worst[:_LABELLED], 1):
        yield f"{rank}. {_label(node)} adds {node.added:.1e}, for an error of {node.error:.1e}", ""


def _label(node: NodeError) -> str:
    return f"{node.node[-70:]} ({node.op_type})"


def _dot(axes: _Axes, node: NodeError, style: str, radius: int) -> str:
    return (
        f'<circle class="{style}" cx="{axes.x(node)}" cy="{axes.y(node.error)}" r="{radius}">'
        f"<title>{_escaped(_label(node))}: {node.error:.2e}</title></circle>"
    )


def _text(x: float, y: float, content: str, style: str, anchor: str = "start") -> str:
    return (
        f'<text class="{style}" x="{x}" y="{y}" text-anchor="{anchor}">{_escaped(content)}</text>'
    )


def _escaped(text: str) -> str:
    """XML has no way to write most control characters."""
    return escape(re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", "?", text))
