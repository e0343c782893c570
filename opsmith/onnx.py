"""ONNX models on a simulated chip. This needs the `onnx` extra; docs/onnx.md describes it."""

from collections.abc import Mapping
from typing import Any

from opsmith.registry.catalog.registry import Registry
from opsmith.registry.common.text import StrPath
from opsmith.simulator.device import Device
from opsmith.simulator.onnx.backend import Backend
from opsmith.simulator.onnx.execute import Execution
from opsmith.simulator.onnx.model_file import ModelSource, read_model

__all__ = ["Backend", "run"]


def run(
    model: ModelSource,
    feeds: Mapping[str, Any],
    chip: StrPath = "reference",
    ops: Registry | None = None,
    *,
    precision: object = None,
    overflow: str | None = None,
    ignore_opsets: bool = False,
) -> dict[str, Any]:
    """A model's outputs by name. `model` is a path or a ModelProto.

    `precision` is float16 or bfloat16, to run a float32 model in that dtype. `ignore_opsets` goes
    on past nodes whose opset no plugin of the chip registers.
    """
    device = Device(chip, ops, overflow=overflow)
    return Execution(read_model(model), feeds, device, precision, ignore_opsets).finish()
