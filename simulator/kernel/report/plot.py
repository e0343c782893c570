"""The slowest core's timeline as one SVG file, which needs nothing else to be viewed."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from html import escape

from opsmith.simulator.kernel.report.advice import microseconds
from opsmith.simulator.kernel.report.estimate import PIPES, Estimate, Slice

_WIDTH, _LEFT, _RIGHT, _TOP, _ROW, _BAR = 960, 60, 900, 44, 28, 20
_LABEL_WIDTH = 100  # more on the left, where the cores have to be named
_NARROWEST = 2  # pixels; calls that take less are drawn together
_STYLE = """
text { font: 13px sans-serif; fill: #222 }
.title { font-size: 15px; font-weight: bold }
.note { fill: #666 }
.grid { stroke: #e3e3e3 }
rect[class] { stroke: #fff; stroke-width: 0.5 }
.S { fill: #718096 } .V, .M { fill: #2f855a } .MTE1 { fill: #6b46c1 }
.MTE2 { fill: #2b6cb0 } .MTE3, .FIX { fill: #c05621 }
"""


def timeline_svg(kernel: str, estimate: Estimate) -> str:
    cores = estimate.cores
    tracks: dict[tuple[int, int], list[Slice]] = {}
    for piece in estimate.slices:
        if cores.group_of(piece.core) == cores.slowest_group:
            tracks.setdefault((piece.core, PIPES.index(piece.pipe)), []).append(piece)
    is_mixed = bool(cores.cubes and cores.vectors)
    left, bottom = _LEFT + (_LABEL_WIDTH if is_mixed else 0), _TOP + _ROW * len(tracks)

    def x_of(time: float) -> float:
        return left + (_RIGHT - left) * time / (estimate.time_us or 1)

    where = f"block {cores.slowest_group}" if is_mixed else cores.name_of(cores.slowest_group)
    title = (
        f"{kernel} on {estimate.chip.soc}, {where}: an estimated {microseconds(estimate.time_us)}"
    )
    parts = [f'<text class="title" x="10" y="24">{escape(title)}</text>']
    for time in _ticks(estimate.time_us):
        x = f"{x_of(time):.1f}"
        parts += [
            f'<line class="grid" x1="{x}" x2="{x}" y1="{_TOP - 4}" y2="{bottom}"/>',
            f'<text class="note" x="{x}" y="{bottom + 16}" text-anchor="middle">{time:g} us</text>',
        ]
    for row, ((core, pipe), slices) in enumerate(sorted(tracks.items())):
        top = _TOP + _ROW * row
        label = f"{cores.name_of(core)} {PIPES[pipe]}" if is_mixed else PIPES[pipe]
        busy = sum(it.end - it.start for it in slices) / estimate.time_us
        share = f"{busy:.0%}" if all(it.is_one_call for it in slices) else ""
        parts += [
            f'<text x="{left - 8}" y="{top + 15}" text-anchor="end">{label}</text>',
            *_bars(slices, top, x_of),
            f'<text class="note" x="{_RIGHT + 8}" y="{top + 15}">{share}</text>',
        ]
    size = f'width="{_WIDTH}" height="{bottom + 28}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {_WIDTH} {bottom + 28}">',
            f'<style>{_STYLE}</style><rect {size} fill="#fff"/>',
            *parts,
            "</svg>\n",
        ]
    )


def _ticks(end: float) -> Iterator[float]:
    power = 10.0 ** math.floor(math.log10((end or 1) / 4))
    step = max(it * power for it in (1, 2, 5) if it * power <= (end or 1) / 4)
    return itertools.takewhile(lambda it: it <= end, itertools.count(0.0, step))


def _bars(slices: Sequence[Slice], top: int, x_of: Callable[[float], float]) -> Iterator[str]:
    """Short calls that lie close share a bar, which is as dark as they keep the pipe busy."""
    runs: list[list[Slice]] = []
    for piece in slices:
        if runs and x_of(piece.end) - x_of(runs[-1][0].start) < _NARROWEST:
            runs[-1].append(piece)
        else:
            runs.append([piece])
    for run in runs:
        first, span = run[0], run[-1].end - run[0].start
        busy = sum(it.end - it.start for it in run) / span if span else 1
        x, width = x_of(first.start), max(x_of(run[-1].end) - x_of(first.start), 1)
        shade = f' opacity="{max(busy, 0.2):.1f}"' if busy < 0.95 else ""
        hint = escape(_printable(f"{first.line.call} at {first.line.place}"))
        yield (
            f'<rect class="{first.pipe}" x="{x:.1f}" y="{top}" width="{width:.1f}" '
            f'height="{_BAR}"{shade}><title>{hint}</title></rect>'
        )


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in text)
