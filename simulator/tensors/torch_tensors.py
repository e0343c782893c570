"""Tensors as torch's. torch is optional, and is imported only here and only when used."""

import importlib
from typing import Any

from opsmith.registry.common.errors import UnsupportedError
from opsmith.simulator.numerics import is_native
from opsmith.simulator.tensors.tensor import Tensor
from opsmith.simulator.tensors.tensor_files import plain_values


def import_torch() -> Any:
    try:
        return importlib.import_module("torch")
    except ImportError:
        raise UnsupportedError("this needs PyTorch; install opsmith's 'torch' extra") from None


def torch_dtype(name: str) -> Any:
    """None where torch has no such dtype, or can only store it."""
    is_usable = name in ("bfloat16", "complex32") or name.startswith("float8_e")
    return getattr(import_torch(), name, None) if is_usable else None


def to_torch(tensor: Tensor) -> Any:
    """A copy. A dtype that torch lacks is widened to one that holds its values."""
    values = import_torch().from_numpy(plain_values(tensor).copy())
    narrow = None if is_native(tensor.dtype) else torch_dtype(tensor.dtype.name)
    return values.to(narrow) if narrow else values
