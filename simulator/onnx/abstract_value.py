"""Stand-ins that let `check` follow a composition with no data and no shapes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, ParamSpec

from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.formats import ND

_Params = ParamSpec("_Params")


class _UnknownValue:
    """A value that `check` lacks. Arithmetic on it gives itself, and comparisons are false."""

    def _absorb(self, *_: object) -> "_UnknownValue":
        return self

    def _fail(self, *_: object) -> bool:
        return False

    __getattr__ = __getitem__ = __add__ = __radd__ = __sub__ = __rsub__ = _absorb
    __mul__ = __floordiv__ = _absorb
    __bool__ = __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = _fail
    __iter__ = None
    __hash__ = object.__hash__


UNKNOWN: Any = _UnknownValue()


@dataclass(frozen=True, slots=True)
class AbstractValue:
    """A tensor of which only the dtype, and perhaps the rank, is known."""

    dtype: DType
    ndim: Any = UNKNOWN
    format: str = ND

    @property
    def shape(self) -> Any:
        return UNKNOWN

    @property
    def size(self) -> Any:
        return UNKNOWN


def needs_data(function: Callable[_Params, Any]) -> Callable[_Params, Any]:
    """Marks host arithmetic on shapes or values. Where an argument lacks them, it gives UNKNOWN."""

    @wraps(function)
    def guarded(*args: _Params.args, **kwargs: _Params.kwargs) -> Any:
        return UNKNOWN if lacks_data([*args, *kwargs.values()]) else function(*args, **kwargs)

    return guarded


def lacks_data(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(map(lacks_data, value))
    return value is UNKNOWN or isinstance(value, AbstractValue)
