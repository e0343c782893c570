"""A vendor-style golden.py: finding its functions, and calling them as TTK does."""

import contextlib
import importlib
import inspect
import re
import runpy
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from opsmith.registry.catalog.plugins import describe_failure
from opsmith.registry.chips.model import Chip
from opsmith.registry.common import limits
from opsmith.registry.common.errors import Error, InputError
from opsmith.registry.common.text import read_text
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.model.definition import snake_case
from opsmith.simulator.numerics import Array, packed_size, unpack
from opsmith.simulator.numerics.storage import numpy_dtype
from opsmith.simulator.tensors.convert import convert
from opsmith.simulator.tensors.tensor import Tensor
from opsmith.simulator.tensors.torch_tensors import to_torch
from opsmith.simulator.testing.case import Case, folded_name, map_tensors

Function = Callable[..., Any]

_TORCH_TENSOR = re.compile(r"torch\.Tensor\b|(?<![\w.])Tensor\b")


class GoldenFailure(Error):
    """The golden is at fault, not the operator."""


@dataclass(frozen=True)
class Golden:
    function: Function
    customize_inputs: Function | None = None
    path: Path = Path("golden")

    def call(
        self,
        function: Function,
        case: Case,
        chip: Chip,
        inputs: Sequence[Any],
        outputs: Sequence[Any],
    ) -> list[Any]:
        """What one of the functions returns, as a list."""
        keywords = {**case.extra_attrs, **_keywords(case, chip, inputs, outputs)}
        with users_code(self.path):
            parameters = list(inspect.signature(function).parameters.values())
            if not any(it.kind is it.VAR_KEYWORD for it in parameters):
                keywords = {it.name: keywords[it.name] for it in parameters if it.name in keywords}
            attrs = {attr.name for attr in case.op.attrs}.union(keywords)
            if any(_TORCH_TENSOR.search(str(it.annotation)) for it in parameters):
                result = _call_with_torch(function, parameters, inputs, keywords, attrs)
            else:
                result = function(*_arrays(parameters, inputs, keywords), **keywords)
        return list(result) if isinstance(result, list | tuple) else [result]


def _converted(convert_one: Function, inputs: Sequence[Any]) -> list[Any]:
    return [list(it) if type(it) is tuple else it for it in map_tensors(convert_one, inputs)]


def _arrays(
    parameters: Sequence[inspect.Parameter], inputs: Sequence[Any], keywords: Mapping[str, Any]
) -> list[Any]:
    arrays = _converted(_as_array, inputs)
    slots = [it for it in parameters if it.kind in (it.POSITIONAL_ONLY, it.POSITIONAL_OR_KEYWORD)]
    # Some goldens leave out optional inputs that they never use.
    room = next((i for i, it in enumerate(slots) if it.name in keywords), len(slots))
    while len(arrays) > room and arrays[-1] is None:
        arrays.pop()
    return arrays


def _call_with_torch(
    function: Function,
    parameters: Sequence[inspect.Parameter],
    inputs: Sequence[Any],
    keywords: Mapping[str, Any],
    attrs: Collection[str],
) -> Any:
    """As in a torch schema, an attribute may stand between two tensors."""
    tensors = _converted(to_torch, inputs)
    if any(it.kind in (it.POSITIONAL_ONLY, it.VAR_POSITIONAL) for it in parameters):
        return function(*tensors, **keywords)
    names = [it.name for it in parameters if it.name not in attrs and it.kind is not it.VAR_KEYWORD]
    return function(**dict(zip(names, tensors, strict=False)), **keywords)


@contextlib.contextmanager
def users_code(path: Path) -> Iterator[None]:
    try:
        with contextlib.redirect_stdout(sys.stderr), np.errstate(all="ignore"):
            yield
    except (Exception, SystemExit) as error:
        raise GoldenFailure(f"the golden crashed: {describe_failure(error, path)}") from None


@cache
def _names_in(path: Path) -> Mapping[str, Any] | GoldenFailure:
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # goldens import their neighbours
    try:
        with users_code(path):
            return runpy.run_path(str(path), run_name="opsmith_golden")
    except GoldenFailure as failure:
        return failure


def golden_names(path: Path) -> Mapping[str, Any]:
    """What the file defines. It is run once."""
    names = _names_in(path)
    if isinstance(names, GoldenFailure):
        raise GoldenFailure(str(names))
    return names


def load_golden(path: Path, op_name: str) -> Golden:
    names = golden_names(path)
    spec = _registered(names, names.get("__spec__"), op_name)
    if hasattr(spec, "golden"):
        with users_code(path):
            if "self" in inspect.signature(spec.golden).parameters:
                spec = spec()
        customize = getattr(spec, "customize_inputs", None)
        return Golden(spec.golden, customize or _input_function(path, op_name), path)
    function = (
        _kernel_entry(names, "__golden__", op_name)
        or names.get(f"{snake_case(op_name)}_golden")
        or names.get("golden")
        or next((it for key, it in names.items() if _is_named_for(key, it, op_name)), None)
    )
    if not callable(function):
        raise GoldenFailure(
            f"{path}: has no golden for {op_name}; add "
            f"__golden__ = {{'kernel': {{'{snake_case(op_name)}': 'function_name'}}}}"
        )
    return Golden(function, _input_function(path, op_name), path)


def _is_named_for(name: str, value: Any, op_name: str) -> bool:
    return inspect.isfunction(value) and folded_name(name) == folded_name(op_name)


def _input_function(golden: Path, op_name: str) -> Function | None:
    """The function that makes constrained inputs, in a file beside the golden or in its own."""
    files = filter(Path.is_file, (*map(golden.with_name, ("input.py", "inputs.py")), golden))
    path = next((it for it in files if "__input__" in read_text(it, limits.SOURCE_BYTES)), None)
    if path is None:
        return None
    names = _names_in(path)
    return None if isinstance(names, GoldenFailure) else _kernel_entry(names, "__input__", op_name)


def _kernel_entry(names: Mapping[str, Any], table: str, op_name: str) -> Any:
    entries = names.get(table)
    return _registered(names, entries.get("kernel"), op_name) if isinstance(entries, dict) else None


def _registered(names: Mapping[str, Any], table: Any, op_name: str) -> Any:
    """What a table gives for the operator, or for the only kernel that it has."""
    if not isinstance(table, dict):
        return None
    kernels = {folded_name(str(key)): it for key, it in table.items()}
    kernels = {key: it for key, it in kernels.items() if not key.startswith(("aclnn", "torch."))}
    only = next(iter(kernels.values())) if len(kernels) == 1 else None
    entry = kernels.get(folded_name(op_name), only)
    return names.get(entry) if isinstance(entry, str) else entry


def _keywords(
    case: Case, chip: Chip, inputs: Sequence[Any], outputs: Sequence[Any]
) -> dict[str, Any]:
    attrs = {attr.name: case.attrs.get(attr.name, attr.default) for attr in case.op.attrs}
    keywords = {name: _as_plain(value) for name, value in attrs.items() if value is not None}
    keywords |= {
        it.name: None for it in case.op.attrs if it.nullable and it.meaning(attrs[it.name]) is None
    }
    for side, tensors in (("input", inputs), ("output", outputs)):
        for key, describe in _DESCRIPTIONS.items():
            keywords[f"{side}_{key}"] = tuple(map_tensors(describe, tensors))
    return keywords | {
        "short_soc_version": "Ascend" + chip.family.removeprefix("ascend").upper(),
        "full_soc_version": chip.soc,
        "testcase_name": case.name,
    }


# Each takes a Tensor or a CaseTensor.
_DESCRIPTIONS: dict[str, Function] = {
    "dtypes": lambda tensor: tensor.dtype.name,
    "formats": lambda tensor: tensor.format,
    "ori_formats": lambda tensor: (
        tensor.format if tensor.origin_shape in (None, tensor.shape) else tensor.origin_format
    ),
    "ori_shapes": lambda tensor: tensor.origin_shape or tensor.shape,
}


def _as_plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_as_plain(item) for item in value]
    return value.code if isinstance(value, DType) else value


def _as_array(tensor: Tensor) -> Array:
    """A copy in the form that the vendor's goldens expect."""
    if tensor.dtype is DTYPES["complex32"]:
        return tensor.storage[..., np.newaxis].copy().view(np.float16)
    if numpy_dtype(tensor.dtype) is None:
        with contextlib.suppress(ImportError, AttributeError):
            own_type = getattr(importlib.import_module("en_dtypes"), tensor.dtype.name)
            return np.array(tensor.storage.view(own_type))
    return np.array(tensor)


def unpacked(value: Any, output: Tensor) -> Any:
    """For an output of under 8 bits, a golden may give the bytes that lie in memory."""
    is_bytes = isinstance(value, np.ndarray) and value.dtype == np.uint8
    if is_bytes and value.size == packed_size(output.size, output.dtype) < output.size:
        storage = unpack(value.ravel(), output.dtype, output.size)
        return Tensor(storage.reshape(output.shape), output.dtype)
    return value


def from_golden(value: Any, dtype: DType) -> Tensor:
    """A golden's array as a tensor of the dtype that the operator has there."""
    try:
        tensor = Tensor(value)
    except InputError as error:
        raise GoldenFailure(f"the golden returned no tensor: {error}") from None
    if dtype is DTYPES["complex32"] and tensor.dtype.is_float and tensor.shape[-1:] == (2,):
        parts = np.ascontiguousarray(convert(tensor, "float16").storage)
        return Tensor.from_bits(parts.view(np.uint32)[..., 0], dtype)
    if dtype.is_float and dtype.bits == 8 and tensor.dtype is DTYPES["uint8"]:
        return Tensor.from_bits(tensor.storage, dtype)
    return tensor if tensor.dtype is dtype else convert(tensor, dtype)
