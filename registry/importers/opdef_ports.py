"""CANN's builders for ports and attributes, as objects that evaluated C++ calls.

CANN logs a bad call and carries on. Here each such call is ignored too, and noted as a trap.
"""

import copy
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal, TypeVar

from opsmith.registry.common.errors import Location
from opsmith.registry.datatypes.dtypes import BY_CODE, DTYPES, DType
from opsmith.registry.datatypes.formats import FORMATS
from opsmith.registry.importers.cpp.budget import Refusal, spend
from opsmith.registry.importers.cpp.values import (
    BOOL,
    FLOAT,
    LONG,
    TEXT,
    UINT,
    ULONG,
    Braces,
    Container,
    Enum,
    Enumerator,
    Object,
    SequenceType,
    Type,
    Value,
)
from opsmith.registry.importers.findings import Finding
from opsmith.registry.model.attr_values import shortest_float32
from opsmith.registry.model.definition import AttrType, Follow, InitValue, Port

T = TypeVar("T")


def cann_enum(name: str, members: str) -> Enum:
    return Enum(name, {word: code for code, word in enumerate(members.split())}, True)


# DT_MAX and the last Format enumerator are placeholders, read as None. Definitions write them on
# the operator's ports when only the chips give real lists.
_DTYPES = {**BY_CODE, max(BY_CODE) + 1: None}
_FORMATS = {**{code: name for name, code in FORMATS.items()}, max(FORMATS.values()) + 1: None}
DATA_TYPE = Enum(
    "DataType", {it.ge if it and it.ge else "DT_MAX": n for n, it in _DTYPES.items()}, True
)
FORMAT = Enum("Format", {f"FORMAT_{name or 'END'}": n for n, name in _FORMATS.items()}, True)
OPTION = cann_enum("Option", "IGNORE OPTIONAL REQUIRED DYNAMIC VIRTUAL")
DEPEND_SCOPE = cann_enum("DependScope", "ALL TILING")
FOLLOW_TYPE = cann_enum("FollowType", "ALL DTYPE FORMAT SHAPE")
SCALAR_TYPE = cann_enum(
    "ScalarType", "UINT64 INT64 UINT32 INT32 UINT16 INT16 UINT8 INT8 FLOAT32 FLOAT16"
)
FORMAT_CHECK = cann_enum("FormatCheckOption", "DEFAULT STRICT")
HCCL_SERVER = cann_enum("HcclServerType", "AICPU AICORE CCU")
COMMENT_SECTION = cann_enum(
    "CommentSection", "CATEGORY BRIEF CONSTRAINTS RESTRICTIONS SEE THIRDPARTYFWKCOMPAT"
)
ATTR_SETTERS: dict[str, tuple[AttrType, Type]] = {
    "Bool": ("bool", BOOL),
    "Int": ("int", LONG),
    "Float": ("float", FLOAT),
    "String": ("str", TEXT),
    "ListBool": ("list_bool", SequenceType(BOOL)),
    "ListInt": ("list_int", SequenceType(LONG)),
    "ListFloat": ("list_float", SequenceType(FLOAT)),
    "ListListInt": ("list_list_int", SequenceType(SequenceType(LONG))),
}
PORT_FLAGS = {
    "AutoContiguous": "auto_contiguous",
    "IgnoreContiguous": "ignore_contiguous",
    "Scalar": "scalar",
    "ScalarList": "scalar_list",
    "OutputShapeDependOnCompute": "output_shape_depend_on_compute",
}


def word(enum: Enum, value: Value) -> Any:
    """An enumerator's name in lower case, which is how the model spells it."""
    code = enum.convert(value).code
    return _by_code({code: name.lower() for name, code in enum.codes.items()}, code, enum)


def _by_code(table: dict[int, T], code: int, enum: Enum) -> T:
    if code not in table:
        raise Refusal(f"{code}, which is not a {enum.name} that opsmith knows", "name one")
    return table[code]


def _listed(enum: Enum, value: Value) -> tuple[Any, ...]:
    table: dict[int, Any] = _DTYPES if enum is DATA_TYPE else _FORMATS
    return tuple(
        _by_code(table, member.code, enum) for member in SequenceType(enum).convert(value).values()
    )


def attr_default(value: Value) -> Any:
    if isinstance(value, Container):
        return tuple(map(attr_default, value.values()))
    if isinstance(value, float):
        return shortest_float32(float(value))
    return value if isinstance(value, bool | str) else int(value)


@dataclass(frozen=True, slots=True)
class Lists(Generic[T]):
    """What a port was told of its dtypes, or of its formats."""

    given: Literal["signatures", "choices"] | None = None
    signatures: tuple[T, ...] = ()  # DataType: one for each signature
    choices: tuple[T, ...] = ()  # DataTypeList: crossed with every other list
    bin_query: tuple[T, ...] = ()
    location: Location | None = field(default=None, compare=False)

    @property
    def values(self) -> tuple[T, ...]:
        return getattr(self, self.given) if self.given else ()


@dataclass
class ScalarVar(Object):
    value: InitValue

    @classmethod
    def create(cls, arguments: list[Value]) -> "ScalarVar":
        if len(arguments) != 2:
            raise cls.type.mismatch(Braces())
        dtype = DTYPES[word(SCALAR_TYPE, arguments[0])]
        number = FLOAT if dtype.is_float else ULONG if dtype.kind == "uint" else LONG
        return cls(InitValue(dtype, attr_default(number.convert(arguments[1]))))

    def copy(self) -> "ScalarVar":
        return replace(self)


@dataclass
class OpParamDef(Object):
    port: Port
    location: Location = field(compare=False)
    dtypes: Lists[DType] = Lists()
    formats: Lists[str] = Lists()
    unknown_shape_format: tuple[str, ...] | None = None
    kind_is_given: bool = field(default=False, compare=False)
    traps: tuple[Finding, ...] = field(default=(), compare=False)

    def copy(self) -> "OpParamDef":
        spend()
        return copy.copy(self)

    def invoke(self, method: str, arguments: list[Value], where: Location) -> Value:
        ignored = None
        match method, arguments:
            case (("DataType" | "DataTypeList" | "DataTypeForBinQuery"), [listed]):
                ignored = self._give("dtypes", method, _listed(DATA_TYPE, listed), where)
            case (("Format" | "FormatList" | "FormatForBinQuery"), [listed]):
                ignored = self._give("formats", method, _listed(FORMAT, listed), where)
            case "UnknownShapeFormat", [listed]:
                self.unknown_shape_format = _listed(FORMAT, listed)
            case "ParamType", [option] if word(OPTION, option) != "ignore":
                self._set(kind=word(OPTION, option))
                self.kind_is_given = True
            case "ValueDepend", [option, *scope] if len(scope) <= 1:
                ignored = self._depend(word(OPTION, option), scope)
            case "To", [target]:
                ignored = self._to(target)
            case "Follow", [str(name), *how] if len(how) <= 1:
                if self.port.to:
                    ignored = "the port already has To"
                else:
                    self._set(follow=Follow(name, word(FOLLOW_TYPE, how[0]) if how else "all"))
            case "Version", [number]:
                self._set(version=int(UINT.convert(number)))
            case "InitValue", [value]:
                self._init_value(value)
            case "Comment", [str(text)]:
                self._set(description=text or self.port.description)
            case _, [] if method in PORT_FLAGS:
                self._set(**{PORT_FLAGS[method]: True})
            case _:
                return NotImplemented
        if ignored:
            message = f"CANN ignores this {method} on '{self.port.name}': {ignored}"

            self.traps += (Finding("ignored_call", message, where),)
        return self

    def _set(self, **changes: Any) -> None:
        self.port = replace(self.port, **changes)

    def _give(self, axis: str, method: str, values: tuple[Any, ...], where: Location) -> str | None:
        lists: Lists[Any] = getattr(self, axis)
        if not values:
            return "the list is empty"
        if method.endswith("ForBinQuery"):
            if lists.given and len(lists.values) != len(values):
                return f"it lists {len(values)} {axis} for {len(lists.values)}"
            setattr(self, axis, replace(lists, bin_query=values))
            return None
        given = "choices" if method.endswith("List") else "signatures"
        if lists.given not in (None, given):
            return f"the port's {axis} were already given the other way, and the first way wins"
        if given == "choices" and len(set(values)) < len(values):
            return "an element is repeated"
        if lists.bin_query and len(lists.bin_query) != len(values):
            return f"it lists {len(values)} {axis} and ForBinQuery lists {len(lists.bin_query)}"
        setattr(self, axis, replace(lists, given=given, location=where, **{given: values}))  # type: ignore[arg-type]
        return None

    def _depend(self, option: str, scope: list[Value]) -> str | None:
        if option not in ("required", "optional"):
            self._set(value_depend=None)
            return "only REQUIRED and OPTIONAL count, so the port is not value-dependent"
        self._set(
            value_depend=option, depend_scope=word(DEPEND_SCOPE, scope[0]) if scope else "all"
        )
        return None

    def _to(self, target: Value) -> str | None:
        if not (self.port.scalar or self.port.scalar_list):
            return "it needs Scalar() or ScalarList() before it"
        if self.port.follow:
            return "the port already has Follow"
        to = target if isinstance(target, str) else _listed(DATA_TYPE, Braces([target]))[0]
        if self.port.to and type(self.port.to) is not type(to):
            raise Refusal("To with both a dtype and an input", "keep one of them")
        self._set(to=None if to in ("", DTYPES["undefined"]) else to)
        return None

    def _init_value(self, value: Value) -> None:
        if isinstance(value, Braces) and len(value) == 1 and isinstance(value[0], int):
            value = value[0]
        new: int | tuple[InitValue, ...]
        if isinstance(value, int | float):
            new = int(ULONG.convert(value))
        else:
            is_one = isinstance(value, ScalarVar) or (
                isinstance(value, Braces) and any(isinstance(it, Enumerator) for it in value)
            )
            listed = SequenceType(ScalarVar.type).convert(Braces([value]) if is_one else value)
            new = tuple(each.value for each in listed.values())
        if self.port.init_value is not None and type(self.port.init_value) is not type(new):
            raise Refusal("InitValue with both a number and a typed value", "keep one of them")
        self._set(init_value=None if new == () else new)


@dataclass
class OpAttrDef(Object):
    name: str
    location: Location
    kind: AttrType = "bool"
    required: bool = True
    defaults: dict[AttrType, Any] = field(default_factory=dict)  # each type has its own
    version: int = 0
    description: str = ""
    traps: tuple[Finding, ...] = ()

    @property
    def default(self) -> Any:
        zero = next(cpp.default() for kind, cpp in ATTR_SETTERS.values() if kind == self.kind)
        return self.defaults.get(self.kind, attr_default(zero))

    def copy(self) -> "OpAttrDef":
        return replace(self, defaults=dict(self.defaults))

    def invoke(self, method: str, arguments: list[Value], where: Location) -> Value:
        match method, arguments:
            case "AttrType", [option] if word(OPTION, option) == "optional":
                self.required = False
            case "AttrType", [_]:
                if not self.required:
                    message = f"CANN ignores this AttrType: once optional, '{self.name}' stays so"
                    self.traps += (Finding("ignored_call", message, where),)
            case "Version", [number]:
                self.version = int(UINT.convert(number))
            case "Comment", [str(text)]:
                self.description = text or self.description
            case _, [*default] if method in ATTR_SETTERS and len(default) <= 1:
                self.kind, cpp_type = ATTR_SETTERS[method]
                if default:
                    self.defaults[self.kind] = attr_default(cpp_type.convert(default[0]))
            case _:
                return NotImplemented
        return self
