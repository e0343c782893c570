"""The public Operator: a definition that can print itself."""

from typing import Any

from opsmith.registry.model.definition import Definition
from opsmith.registry.printing.cann_view import cann_view
from opsmith.registry.printing.yaml import to_yaml


class Operator(Definition):
    __slots__ = ()

    def to_dict(self) -> dict[str, Any]:
        """CANN's view of the operator, as plain data."""
        return cann_view(self)

    def to_yaml(self) -> str:
        """A declaration that loads as this operator."""
        return to_yaml(self)
