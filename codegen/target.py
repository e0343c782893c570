"""One operator as it is being generated: its layout, its chips, and its names in C++."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from opsmith.codegen.cpp import spelling
from opsmith.registry.chips.model import Chip
from opsmith.registry.compute import Program, specialise
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.model.definition import Attr, ChipConfig, Port, Signature, snake_case
from opsmith.registry.operator import Operator

Layout = Literal["standalone", "in-tree", "torch"]
LAYOUTS: tuple[Layout, ...] = ("standalone", "in-tree", "torch")

# Variables of the generated entry points, which ports and attributes must leave alone.
_OWN_NAMES = ("workspace", "tiling", "tilingData", "context", "attrs", "op", "pipe")


@dataclass(frozen=True, eq=False, slots=True)
class Parameter:
    """A port as the kernel sees it."""

    port: Port
    is_output: bool
    index: int  # among the inputs, or among the outputs
    name: str  # a legal C++ name, distinct from every other parameter and attribute
    macro: str | None  # the X of DTYPE_X; None where the port's name cannot make a macro


@dataclass(frozen=True, slots=True)
class Attribute:
    attr: Attr
    index: int
    name: str  # a legal C++ name, distinct from every other parameter and attribute


@dataclass(frozen=True, slots=True)
class Target:
    op: Operator  # with only the chips that are being generated
    layout: Layout
    profiles: Mapping[str, Chip]  # by family; a legal chip with no profile is absent
    inputs: tuple[Parameter, ...]  # of every chip together, as are the outputs
    outputs: tuple[Parameter, ...]
    attrs: tuple[Attribute, ...]

    @property
    def stem(self) -> str:
        """What the operator's file names start with."""
        return snake_case(self.op.name)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.inputs + self.outputs

    @property
    def tables(self) -> tuple[ChipConfig, ...]:
        """The ports and rows of each chip, or the operator's own if it names no chip."""
        return self.op.chips or (self._declared,)

    @property
    def _declared(self) -> ChipConfig:
        return ChipConfig("", self.op.inputs, self.op.outputs, self.op.signatures)

    @property
    def tiling_header(self) -> str:
        """The file under op_kernel/ that holds the generated kernel's tiling struct."""
        return f"{self.stem}_tiling{'.h' if self.layout == 'standalone' else '_data.h'}"

    def column(self, chip: ChipConfig, parameter: Parameter) -> int | None:
        """Where a port is in a chip's rows, if the chip has it."""
        names = [port.name for port in (chip.outputs if parameter.is_output else chip.inputs)]
        if parameter.port.name not in names:
            return None
        return names.index(parameter.port.name) + len(chip.inputs) * parameter.is_output

    def dtypes(self, parameter: Parameter) -> list[DType]:
        """Every dtype that a port takes on some chip, or on the AI CPU."""
        found: list[DType] = []
        for chip in self.tables:
            if (column := self.column(chip, parameter)) is not None:
                found += [signature[column].dtype for signature in chip.signatures]
        cpu = self.op.aicpu or self.op.host_cpu
        if cpu and (column := self.column(self._declared, parameter)) is not None:
            found += cpu.dtypes[column] if cpu.dtypes else ()
        return list(dict.fromkeys(found))

    def scope(self) -> spelling.NameScope:
        """A scope for more variables, in which the ports and attributes are already declared."""
        declared = [p.name for p in self.parameters] + [a.name for a in self.attrs]
        return spelling.NameScope([*_OWN_NAMES, *declared])


def make_target(op: Operator, layout: Layout, profiles: Mapping[str, Chip]) -> Target:
    inputs = _merged([op.inputs, *(chip.inputs for chip in op.chips)])
    outputs = _merged([op.outputs, *(chip.outputs for chip in op.chips)])
    input_names = {port.name for port in inputs}
    build_names = [port.name for port in inputs]
    build_names += [p.name + "_ref" if p.name in input_names else p.name for p in outputs]
    macros = [name.upper() for name in build_names]
    scope = spelling.NameScope(_OWN_NAMES)

    def parameters(ports: list[Port], is_output: bool) -> tuple[Parameter, ...]:
        start = len(inputs) if is_output else 0
        declared = []
        for index, port in enumerate(ports):
            name, macro = build_names[start + index], macros[start + index]
            variable = scope.declare(name, "Output" if is_output else "Input")
            usable = spelling.is_identifier(name) and macros.count(macro) == 1
            declared.append(Parameter(port, is_output, index, variable, macro if usable else None))
        return tuple(declared)

    return Target(
        op,
        layout,
        profiles,
        parameters(inputs, is_output=False),
        parameters(outputs, is_output=True),
        tuple(Attribute(a, i, scope.declare(a.name, "Attr")) for i, a in enumerate(op.attrs)),
    )


@lru_cache(maxsize=8192)
def symbolic_program(
    op: Operator,
    inputs: tuple[Port, ...],
    outputs: tuple[Port, ...],
    signature: Signature,
    absent: tuple[str, ...],
) -> Program:
    """A row's program for any call. Shape inference and lowering both need each one."""
    return specialise(op, inputs, outputs, signature, [port.name not in absent for port in inputs])


def _merged(port_lists: Iterable[tuple[Port, ...]]) -> list[Port]:
    by_name: dict[str, Port] = {}
    for ports in port_lists:
        for port in ports:
            by_name.setdefault(port.name, port)
    return list(by_name.values())
