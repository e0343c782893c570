"""Maps and sets."""

from dataclasses import dataclass

from opsmith.registry.importers.cpp.budget import spend
from opsmith.registry.importers.cpp.values import (
    Braces,
    Cell,
    Container,
    Pointer,
    TupleType,
    Type,
    ULong,
    Value,
    plain,
)


@dataclass(frozen=True)
class TableType(Type):
    """A map, or a set if nothing is mapped."""

    key: Type
    mapped: Type | None
    ordered: bool
    name = "a map or set"

    @property
    def element(self) -> Type:
        return self.key if self.mapped is None else TupleType((self.key, self.mapped))

    def default(self) -> Value:
        return Container(self, [])

    def from_braces(self, items: Braces) -> Value:
        table = Container(self, [])
        for item in items:
            self._insert(table, item)
        return table

    def call_method(self, table: Container, method: str, arguments: list[Value]) -> Value:
        match method, arguments:
            case "find", [key]:
                return self._find(table, key)
            case (("count" | "contains"), [key]):
                return ULong(self._find(table, key).index < len(table.cells))
            case "at", [key]:
                return self._find(table, key).target.value.cells[1]
            case "[]", [key]:
                return self._insert(table, Braces([key, Braces()])).value.cells[1]
            case (("insert" | "emplace"), _):
                self._insert(table, Braces(arguments))
                return None
        return NotImplemented

    def _find(self, table: Container, key: Value) -> Pointer:
        keys = [self._key_of(entry) for entry in table.values()]
        spend(len(keys))
        wanted = plain(self.key.convert(key))
        return Pointer(table.cells, keys.index(wanted) if wanted in keys else len(keys))

    def _insert(self, table: Container, item: Value) -> Cell:
        """The entry with the item's key. One that is already there is kept."""
        entry = self.element.convert(item)
        key = self._key_of(entry)
        keys = [self._key_of(each) for each in table.values()]
        spend(len(keys))
        position = sum(1 for other in keys if other < key)
        if key not in keys:
            table.cells.insert(position, Cell(entry))
        return table.cells[position]

    def _key_of(self, entry: Value) -> Value:
        return plain(entry if self.mapped is None else entry.cells[0].value)
