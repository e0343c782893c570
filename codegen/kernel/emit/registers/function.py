"""A vector function as text, and the names of its registers."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from opsmith.codegen.cpp import spelling
from opsmith.codegen.kernel.emit.registers.calls import registers_for
from opsmith.codegen.kernel.select.vectors import MASK
from opsmith.registry.datatypes.dtypes import DType

# What every vector function declares.
OWN_NAMES = ("count", "steps", "active", "i", "once", "step")


class Register(NamedTuple):
    name: str
    dtype: DType
    port: str = ""  # the tile whose type it has


class VectorFunction(NamedTuple):
    name: str
    pointers: tuple[Register, ...]
    scalars: tuple[str, ...]  # as parameters
    registers: tuple[Register, ...]
    lines: tuple[str, ...]

    def text(self, port_types: Mapping[str, str]) -> str:
        """Types come last, so that rows which differ only in their macros share a function."""

        def element(it: Register) -> str:
            return port_types.get(it.port, str(it.dtype.ascend_c))

        pointers = (f"__ubuf__ {element(it)}* {it.name}" for it in self.pointers)
        parameters = [*pointers, *self.scalars, "uint32_t count"]
        by_type: dict[str, list[str]] = {}
        for register in self.registers:
            type = register_type(register.dtype, element(register))
            by_type.setdefault(type, []).append(register.name)
        declarations = (
            spelling.wrapped(f"{type} ", names, ";", len(spelling.INDENT)).replace(" \n", "\n")
            for type, names in by_type.items()
        )
        body = (spelling.INDENT + line for line in (*declarations, *self.lines))
        head = spelling.wrapped(f"__simd_vf__ inline void {self.name}(", parameters, ")")
        return "\n".join([head, "{", *body, "}"])


def register_type(dtype: DType, element: str = "") -> str:
    if dtype is MASK:
        return "Reg::MaskReg"
    trait = ", Reg::RegTraitNumTwo" if registers_for(dtype) == 2 else ""
    return f"Reg::RegTensor<{element or dtype.ascend_c}{trait}>"


class RegisterFile:
    """Hands out registers. One that is released serves the next value of its name and dtype."""

    def __init__(self, scope: spelling.NameScope) -> None:
        self.declared: list[Register] = []
        self._scope = scope
        self._wanted: dict[Register, tuple[str, DType]] = {}
        self._free: set[Register] = set()
        self._counts: Counter[str] = Counter()

    def new(self, name: str, dtype: DType, port: str = "") -> Register:
        self.declared.append(Register(self._scope.declare(name), dtype, port))
        return self.declared[-1]

    def take(self, name: str, dtype: DType) -> Register:
        alike = (it for it, wanted in self._wanted.items() if wanted == (name, dtype))
        register = next((it for it in alike if it in self._free), None)
        if register is None:
            register = self.new(name or self.numbered(_kind(dtype)), dtype)
            self._wanted[register] = name, dtype
        self._free.discard(register)
        return register

    def numbered(self, stem: str) -> str:
        self._counts[stem] += 1
        return f"{stem}{self._counts[stem] - 1}"

    def release(self, register: Register) -> None:
        self._free.add(register)


def _kind(dtype: DType) -> str:
    return "mask" if dtype is MASK else f"{str(dtype.ascend_c).removesuffix('_t')}Temp"
