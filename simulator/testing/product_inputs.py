"""Inputs for a chain of matrix products, as in an MLP, where each weight must fit the last one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from opsmith.registry.dispatch.samples import (
    CaseSearch,
    Dims,
    InputGuess,
    Recipe,
    Relation,
    recipes,
)
from opsmith.registry.model.definition import ChipConfig, Port, Signature, Slot
from opsmith.registry.operator import Operator
from opsmith.simulator.testing.operands import first_input, nodes_of


def product_recipes(
    op: Operator, config: ChipConfig, signature: Signature, *, optionals: bool
) -> Iterator[Recipe]:
    """Recipes in which the right side of every product is square."""
    products = nodes_of(op, config, signature, ("matmul",), optionals=optionals)
    if len(products) > 1:
        weights = frozenset(first_input(it.args[1]) for it in products)
        yield from recipes(op, config, signature, _ProductSearch(optionals, weights))


@dataclass(frozen=True)
class _ProductSearch(CaseSearch):
    weights: frozenset[str]

    tries = 100

    def relations(
        self, port: Port, slot: Slot, probe: Dims, *, is_lead: bool
    ) -> Sequence[Relation | None]:
        if is_lead or port.name not in self.weights:
            return super().relations(port, slot, probe, is_lead=is_lead)
        return (lambda s: InputGuess(s[-1:] * 2), lambda s: InputGuess(s[:-2] + s[-1:] * 2))
