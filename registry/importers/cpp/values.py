"""C++ types and the values that they hold: how each is created, converted and copied."""

import math
import struct
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeAlias

from opsmith.registry.common.errors import Location
from opsmith.registry.importers.cpp.budget import NoConversion, Refusal, spend

Value: TypeAlias = Any


class Braces(list[Value]):
    """A braced list, which has no type until something receives it."""


class Type:
    name: str

    def convert(self, value: Value) -> Value:
        """A new value, as `T x = value` makes."""
        if isinstance(value, Braces):
            return self.from_braces(value)
        if type_of(value) != self:
            raise self.mismatch(value)
        return copied(value)

    def from_braces(self, items: Braces) -> Value:
        """As `T x{items}`."""
        if len(items) > 1:
            raise self.mismatch(items)
        return self.convert(items[0]) if items else self.default()

    def construct(self, arguments: list[Value]) -> Value:
        """As `T x(arguments)`, or a cast."""
        return Type.from_braces(self, Braces(arguments))

    def default(self) -> Value:
        return self.construct([])

    def mismatch(self, value: Value) -> NoConversion:
        given = "a braced list" if isinstance(value, Braces) else type_of(value).name
        return NoConversion(f"the conversion of {given} to {self.name}")


@dataclass(frozen=True)
class Auto(Type):
    """`auto`, a template parameter that is still to be deduced, or a function's type."""

    parameter: str = ""
    name = "auto"

    def convert(self, value: Value) -> Value:
        if isinstance(value, Braces) and value:
            return SequenceType(AUTO).convert(value)
        return copied(value)

    def construct(self, arguments: list[Value]) -> Value:
        raise Refusal("a value whose type cannot be deduced", "write the type out")


AUTO = Auto()


class Cell:
    """A variable or an element: something that can be assigned to, or referred to."""

    __slots__ = ("type", "value")

    def __init__(self, value: Value, declared: Type = AUTO) -> None:
        spend()
        self.value = value
        self.type = type_of(value) if isinstance(declared, Auto) else declared

    def assign(self, value: Value) -> None:
        new = self.type.convert(value)
        if isinstance(self.value, Object):
            # Library methods return references to the object itself, not to its cell.
            vars(self.value).update(vars(new))
        else:
            self.value = new


MOVED = object()  # what std::move leaves in a cell


def unwrap(result: Value) -> Value:
    if type(result) is not Cell:
        return result
    if result.value is MOVED:
        raise Refusal("a variable that is read after std::move", "remove the std::move")
    return result.value


# A number's Python class stands for its C++ type after promotion.
class UInt(int): ...


class Long(int): ...


class ULong(int): ...


class Single(float): ...


@dataclass(frozen=True)
class Number(Type):
    name: str
    holder: type
    bits: int
    signed: bool = True

    def default(self) -> Value:
        return self.holder()

    def convert(self, value: Value) -> Value:
        if isinstance(value, Braces):
            return self.from_braces(value)
        if self.holder is bool and (value is None or isinstance(value, str | Pointer)):
            return value is not None
        if isinstance(value, Enumerator):
            value = value.code
        if not isinstance(value, int | float):
            raise self.mismatch(value)
        if self.holder is Single:
            return Single(to_float32(value))
        if self.holder in (bool, float):
            return self.holder(value)
        low = -(1 << self.bits - 1) if self.signed else 0
        wrapped = (int(value) - low) % (1 << self.bits) + low
        if isinstance(value, float) and wrapped != int(value):
            raise Refusal(f"{value} as {self.name}, which cannot hold it", "use a wider type")
        return self.holder(wrapped)


def to_float32(value: float) -> float:
    try:
        return float(struct.unpack("=f", struct.pack("=f", value))[0])
    except OverflowError:
        return math.copysign(math.inf, value)


BOOL = Number("bool", bool, 8, signed=False)
INT = Number("int", int, 32)
UINT = Number("uint32_t", UInt, 32, signed=False)
LONG = Number("int64_t", Long, 64)
ULONG = Number("uint64_t", ULong, 64, signed=False)
FLOAT = Number("float", Single, 32)
DOUBLE = Number("double", float, 64)
CHAR = Number("char", int, 8)
PROMOTION_ORDER = (INT, UINT, LONG, ULONG, FLOAT, DOUBLE)


class Text(Type):
    """`const char *` and std::string alike."""

    name = "a string"

    def default(self) -> Value:
        return ""

    def convert(self, value: Value) -> Value:
        return value if value is None else super().convert(value)


TEXT = Text()


@dataclass(eq=False)
class Enum(Type):
    name: str
    codes: dict[str, int] = field(default_factory=dict)
    is_from_library: bool = False

    def construct(self, arguments: list[Value]) -> Value:
        return Enumerator(self, LONG.construct(arguments))

    def member(self, name: str) -> "Enumerator | None":
        return Enumerator(self, self.codes[name]) if name in self.codes else None


@dataclass(frozen=True, slots=True)
class Enumerator:
    type: Enum
    code: int


@dataclass(frozen=True, slots=True)
class Pointer:
    """A pointer or an iterator: a position among cells."""

    cells: list[Cell]
    index: int = 0

    @property
    def target(self) -> Cell:
        if not 0 <= self.index < len(self.cells):
            raise Refusal(f"element {self.index} of {len(self.cells)}", "mend the index")
        return self.cells[self.index]


class PointerType(Type):
    name = "a pointer"

    def default(self) -> Value:
        return None

    def convert(self, value: Value) -> Value:
        if isinstance(value, Container):
            return Pointer(value.cells)
        if value is None or isinstance(value, Pointer | str) or callable(value):
            return value
        return super().convert(value)


POINTER = PointerType()


@dataclass(slots=True)
class Container:
    """A vector, an array, a tuple, or a map or set with its cells sorted by key."""

    type: Type
    cells: list[Cell]

    def values(self) -> list[Value]:
        spend(len(self.cells) // 8)
        return [unwrap(cell) for cell in self.cells]


@dataclass(frozen=True)
class SequenceType(Type):
    element: Type
    size: "int | Auto | None" = None  # None for a vector; an array's length otherwise
    name = "a list"

    def default(self) -> Value:
        return self.from_braces(Braces())

    def convert(self, value: Value) -> Value:
        if not (isinstance(value, Container) and isinstance(value.type, SequenceType)):
            return super().convert(value)
        if isinstance(self.element, Number | Enum) and value.type.element != self.element:
            raise self.mismatch(value)
        return self.holding(value.values()) if value.cells else Container(value.type, [])

    def from_braces(self, items: Braces) -> Value:
        if self.element == AUTO and self.size is None and _is_one_sequence(items):
            return copied(items[0])
        try:
            if isinstance(self.size, int) and len(items) > self.size:
                raise self.mismatch(items)
            return self.holding(items)
        except NoConversion:
            if self.size is None or len(items) == 1:
                with suppress(NoConversion):
                    return self.construct(items)  # {3, FORMAT_ND} is three times ND
            raise

    def construct(self, arguments: list[Value]) -> Value:
        match arguments:
            case []:
                return self.default()
            case [Braces() | Container() as other]:
                return self.convert(other)
            case [count, *fill] if self.size is None and len(fill) <= 1 and _is_count(count):
                return self.holding(repeated(LONG.convert(count), *fill))
            case [Pointer() as first, Pointer() as last]:
                return self.holding([unwrap(cell) for cell in cells_between(first, last)])
        raise self.mismatch(arguments[0])

    def holding(self, items: list[Value]) -> Container:
        if isinstance(self.size, int):
            items = [*items, *repeated(self.size - len(items))]
        cells = [Cell(self.element.convert(item), self.element) for item in items]
        element = cells[0].type if cells else self.element
        return Container(SequenceType(element, None if self.size is None else len(cells)), cells)


def _is_count(value: Value) -> bool:
    return (
        not value.type.is_from_library if isinstance(value, Enumerator) else isinstance(value, int)
    )


def _is_one_sequence(items: Braces) -> bool:
    return len(items) == 1 and isinstance(type_of(items[0]), SequenceType)


def repeated(count: int, fill: Value = None) -> list[Value]:
    spend(abs(count) if count >= 0 else 1 << 62)
    return [Braces() if fill is None else fill] * count


def cells_between(first: Pointer, last: Pointer) -> list[Cell]:
    if first.cells is not last.cells or not 0 <= first.index <= last.index <= len(last.cells):
        raise Refusal("a range that is not within one list", "mend its ends")
    spend(last.index - first.index)
    return first.cells[first.index : last.index]


@dataclass(frozen=True)
class TupleType(Type):
    elements: tuple[Type, ...]
    name = "a pair or tuple"

    def convert(self, value: Value) -> Value:
        if isinstance(value, Container) and isinstance(value.type, TupleType):
            value = Braces(value.values())
        return super().convert(value)

    def from_braces(self, items: Braces) -> Value:
        return self.construct(items)

    def construct(self, arguments: list[Value]) -> Value:
        if len(arguments) == 1 != len(self.elements):
            return self.convert(arguments[0])
        arguments = arguments or repeated(len(self.elements))
        if len(arguments) != len(self.elements):
            raise self.mismatch(Braces())
        cells = [Cell(t.convert(v), t) for t, v in zip(self.elements, arguments, strict=True)]
        return Container(TupleType(tuple(cell.type for cell in cells)), cells)


class Object:
    """An object of the library that the program is written against, such as CANN's OpDef."""

    type: Type
    inherited: ClassVar[tuple[str, ...]] = ()  # the methods that a derived class may call bare
    callback_setters: ClassVar[tuple[str, ...]] = ()  # the methods that take only a function

    def __init_subclass__(cls) -> None:
        cls.type = ObjectType(cls.__name__, cls)

    @classmethod
    def create(cls, arguments: list[Value]) -> Value:
        raise Refusal(f"the creation of {cls.__name__}")

    def copy(self) -> "Object":
        raise Refusal(f"a copy of {self.type.name}", "take a reference to it")

    def invoke(self, method: str, arguments: list[Value], where: Location) -> Value:
        """What a method returns. NotImplemented if no method has that name and those arguments."""
        return NotImplemented


@dataclass(frozen=True)
class ObjectType(Type):
    name: str
    holder: type[Object]

    def convert(self, value: Value) -> Value:
        return self.from_braces(value) if isinstance(value, Braces) else self.construct([value])

    def from_braces(self, items: Braces) -> Value:
        return self.construct(items)

    def construct(self, arguments: list[Value]) -> Value:
        if len(arguments) == 1 and isinstance(arguments[0], self.holder):
            return arguments[0].copy()
        return self.holder.create(arguments)


_SCALAR_TYPES: dict[type, Type] = {str: TEXT} | {n.holder: n for n in (BOOL, *PROMOTION_ORDER)}


def type_of(value: Value) -> Type:
    declared = _SCALAR_TYPES.get(type(value)) or getattr(value, "type", None)
    return declared if isinstance(declared, Type) else AUTO


def copied(value: Value) -> Value:
    if isinstance(value, Container):
        return Container(value.type, [Cell(copied(unwrap(c)), c.type) for c in value.cells])
    if isinstance(value, Enumerator | int | float | str) or type_of(value) == AUTO:
        return value
    return type_of(value).convert(value)


def plain(value: Value) -> Value:
    """A value in a form that Python compares as C++ would."""
    if isinstance(value, Enumerator):
        return value.code
    if isinstance(value, Container):
        return [plain(each) for each in value.values()]
    if isinstance(value, int | float | str):
        return value
    raise Refusal(f"a comparison of {type_of(value).name}")
