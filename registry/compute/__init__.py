"""The `compute:` and `require:` language: its parser, type checker and shape inference."""

from opsmith.registry.compute.check import check_operator
from opsmith.registry.compute.ir import Node, Program, Span, Value, is_tensor, walk
from opsmith.registry.compute.specialise import specialise
from opsmith.registry.compute.table import PRIMITIVES
from opsmith.registry.compute.values import DependsOnCall

__all__ = [
    "PRIMITIVES",
    "DependsOnCall",
    "Node",
    "Program",
    "Span",
    "Value",
    "check_operator",
    "is_tensor",
    "specialise",
    "walk",
]
