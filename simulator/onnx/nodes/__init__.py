"""What ONNX's nodes mean, in terms of the library's operators. Importing a module registers it."""

from opsmith.simulator.onnx.nodes import (  # noqa: F401
    casts,
    elementwise,
    host,
    matrix,
    movement,
    norms,
    quantised,
    random,
    recurrent,
    reductions,
    resize,
    signal,
    windows,
)
from opsmith.simulator.onnx.nodes.table import COMPOSITIONS, Composition

__all__ = ["COMPOSITIONS", "Composition"]
