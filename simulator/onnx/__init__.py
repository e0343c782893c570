"""ONNX models on a simulated chip: which nodes it can take, and what they give."""

from importlib.util import find_spec

from opsmith.registry.common.errors import UnsupportedError


class _MissingExtra(UnsupportedError, ImportError):
    """Also an ImportError, as code that probes for the extra expects."""


if find_spec("onnx") is None:
    raise _MissingExtra("ONNX models need the onnx package; run: pip install 'opsmith[onnx]'")
