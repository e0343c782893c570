"""The order of work in a reduction: what each pass folds, and what is then spread over the rows."""

from collections.abc import Container
from typing import NamedTuple

from opsmith.codegen.kernel.graph.fuse import Anchor, Extent, Stage
from opsmith.codegen.kernel.graph.ir import ordered
from opsmith.codegen.kernel.select.graph import operands_of
from opsmith.registry.compute import Node

_SPREAD_BITS = 32  # a narrower value is made from its operands, so that every row starts on a block
_SLOW = ("exp", "log", "sqrt", "divide", "power", "tanh", "erf")
_CORE_TILES = {Anchor.SCAN: 1, Anchor.SCATTER: 2, Anchor.RANK: 6}  # that each skeleton takes


class Pass(NamedTuple):
    totals: list[Node]
    spreads: list[Node]  # known once it has ended, and needed by later passes


class Passes:
    """Numbers the buffers that Reduction keeps for a stage."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        terms = [it for node in (*stage.totals, *stage.cores) for it in operands_of(node)]
        inputs = self.inputs([*terms, *stage.stores])
        self.spreads = [it for it in inputs if not stage.is_load(it) and it not in stage.cores]
        self.passes = [
            Pass(*([it for it in nodes if stage.passes[it] == end] for nodes in self._kinds))
            for end in range(1, max(map(stage.passes.__getitem__, stage.totals), default=0) + 1)
        ]
        self.values = list(dict.fromkeys([*stage.totals, *stage.cores, *self.spreads]))
        term_tiles = [_CORE_TILES.get(stage.anchor, 0), *(len(it.totals) for it in self.passes)]
        self.first_spread = max(term_tiles)
        self.tiles = self.first_spread + len(self.spreads)
        self.element_bytes = max(value.dtype.bits for value in self.values) // 8

    @property
    def _kinds(self) -> tuple[list[Node], list[Node]]:
        return self._stage.totals, self.spreads

    def inputs(self, roots: list[Node], kept: Container[Node] = ()) -> list[Node]:
        """The loads, the core, the spread values and `kept`, from which tiles are computed."""

        def is_given(node: Node) -> bool:
            return node in kept or self._is_input(node)

        return list(filter(is_given, ordered(roots, is_given)))

    def terms_worth_keeping(self) -> dict[Node, int]:
        """The last pass's slow terms that the stores need too, each with its tile."""
        needed = ordered(self._stage.stores, self._is_input)
        terms = [total.args[1] for total in self.passes[-1].totals] if self.passes else []
        return {
            term: tile
            for tile, term in enumerate(terms)
            if term in needed
            and any(
                it.op in _SLOW for it in ordered([term], self._is_input) if not self._is_input(it)
            )
        }

    def totals_under(self, roots: list[Node]) -> list[Node]:
        is_total = self._stage.totals.__contains__
        return list(filter(is_total, ordered(roots, is_total)))

    def _is_input(self, node: Node) -> bool:
        stage = self._stage
        is_row = stage.extents[node] is Extent.ROW
        is_wide = _SPREAD_BITS <= node.dtype.bits <= 2 * _SPREAD_BITS or not operands_of(node)
        return stage.is_load(node) or node in stage.cores or (is_row and is_wide)
