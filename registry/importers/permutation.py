"""One chip's signatures from its merged ports: length check, product of lists, forced values."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from opsmith.registry.common import limits
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.datatypes.formats import ND
from opsmith.registry.importers.cpp.budget import Refusal, spend
from opsmith.registry.importers.findings import Finding
from opsmith.registry.importers.opdef import Ports
from opsmith.registry.importers.opdef_ports import Lists, OpParamDef
from opsmith.registry.model.definition import Port, Signature, Slot

AXES = {"dtypes": "DataType", "formats": "Format"}


class PortChoices(NamedTuple):
    """One port's dtypes, or its formats."""

    side: int  # 0 for an input
    name: str
    axis: str


class ChipTable(NamedTuple):
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    signatures: tuple[Signature, ...]


def without_signatures(ports: Ports, *, keeps_lists: bool = False) -> ChipTable:
    """The ports alone. A CPU entry keeps their lists as written, beside them."""

    def port(param: OpParamDef) -> Port:
        formats = param.formats.values if keeps_lists else ()
        return _port(param, formats, param.dtypes.bin_query, param.formats.bin_query)

    inputs, outputs = (tuple(map(port, side.values())) for side in ports.sides)
    return ChipTable(inputs, outputs, ())


class Permutation:
    """`copies` gives each column that takes another's values, signature by signature."""

    def __init__(self, ports: Ports, copies: Mapping[PortChoices, PortChoices]) -> None:
        self.traps: list[Finding] = []
        self._ports = ports
        self._copies = copies
        self._params = {
            PortChoices(side, name, axis): param
            for side, params in enumerate(ports.sides)
            for name, param in params.items()
            for axis in AXES
        }
        self._lists: dict[PortChoices, Lists[Any]] = {
            column: getattr(param, column.axis)
            for column, param in self._params.items()
            if not _forced(param.port, column.axis)
        }

    def table(self) -> ChipTable:
        picks = self._picks()
        if not picks:
            return without_signatures(self._ports)
        values = {column: self._values(column, picks[column]) for column in self._params}
        for column, source in self._copies.items():
            values[column], picks[column] = values[source], picks[source]
        if empty := [column for column, own in values.items() if not own or None in own]:
            self.traps += map(self._missing, empty)
            return without_signatures(self._ports)
        self.traps += self._multiplied_twins()
        sides: tuple[list[Port], list[Port]] = [], []
        slots = []
        for dtypes, param in list(self._params.items())[::2]:
            formats = dtypes._replace(axis="formats")
            bin_dtypes = _picked(param.dtypes.bin_query, picks[dtypes])
            bin_formats = _picked(param.formats.bin_query, picks[formats])
            port = _port(
                param,
                values[formats],
                () if isinstance(param.port.to, DType) else bin_dtypes,
                bin_formats if formats in self._lists else (),
            )
            sides[dtypes.side].append(port)
            slots.append(map(Slot, values[dtypes], values[formats]))
        return ChipTable(tuple(sides[0]), tuple(sides[1]), tuple(zip(*slots, strict=True)))

    def _picks(self) -> dict[PortChoices, tuple[int, ...]]:
        """For each column, the index into its list of each signature.

        Empty if there are no signatures.
        """
        count = self._common_length()
        crossed = {c: len(it.choices) for c, it in self._lists.items() if it.given == "choices"}
        total = count * math.prod(crossed.values())
        if total > limits.ROWS:
            construct = f"lists that multiply past the limit of {limits.ROWS:,} rows"
            raise Refusal(construct, "pair them up with DataType or Follow")
        spend(total * len(self._params) // 4)
        if not (total and self._params):
            return {}
        signatures = itertools.product(range(count), *map(range, crossed.values()))
        by_signature, *by_choice = zip(*signatures, strict=True)
        return dict.fromkeys(self._params, by_signature) | dict(
            zip(crossed, by_choice, strict=True)
        )

    def _values(self, column: PortChoices, picks: tuple[int, ...]) -> tuple[Any, ...]:
        if column in self._lists:
            return _picked(self._lists[column].values, picks)
        port = self._params[column].port
        if column.axis == "dtypes" and isinstance(port.to, str):
            # `to` names an input that was not found, so CANN keeps the port's own list, unpermuted.
            own = self._params[column].dtypes.signatures
            return own if len(own) == len(picks) else ()
        return (_forced(port, column.axis),) * len(picks)

    def _common_length(self) -> int:
        lengths = {
            c: len(it.signatures) for c, it in self._lists.items() if it.given == "signatures"
        }
        count = Counter(lengths.values()).most_common(1)[0][0] if lengths else 1
        wrong = [column for column, length in lengths.items() if length != count]
        for column in wrong:
            usual = next(each for each, length in lengths.items() if length == count)
            message = (
                f"'{column.name}' lists {lengths[column]} {column.axis} but '{usual.name}' lists "
                f"{count} {usual.axis}, so CANN builds no rows; make the lengths equal"
            )
            here, there = (
                self._lists[each].location or self._params[each].location
                for each in (column, usual)
            )
            self.traps.append(Finding("list_length", message, here, there))
        return 0 if wrong else count

    def _missing(self, column: PortChoices) -> Finding:
        message = (
            f"'{column.name}' has no {column.axis}, so CANN builds no rows; "
            f"give it {AXES[column.axis]}, which even an override must repeat"
        )
        return Finding("missing_list", message, self._params[column].location)

    def _multiplied_twins(self) -> Iterator[Finding]:
        first: dict[tuple[DType, ...], PortChoices] = {}
        for column, own in self._lists.items():
            if column.axis == "dtypes" and own.given == "choices" and len(own.choices) > 1:
                twin = first.setdefault(own.choices, column)
                if twin != column and own.location:
                    message = (
                        f"the DataTypeLists of '{twin.name}' and '{column.name}' multiply; "
                        "to pair them up, use DataType or Follow"
                    )
                    yield Finding(
                        "lists_multiply", message, own.location, self._lists[twin].location
                    )


def _forced(port: Port, axis: str) -> DType | str | None:
    """What a port holds in every signature, whatever it lists."""
    if axis == "dtypes":
        return port.to
    return ND if port.scalar or port.scalar_list or port.value_depend else None


def _picked(values: tuple[Any, ...], picks: tuple[int, ...]) -> tuple[Any, ...]:
    return tuple(values[pick] for pick in picks) if max(picks) < len(values) else ()


def _port(
    param: OpParamDef,
    formats: tuple[str, ...],
    bin_dtypes: tuple[DType, ...],
    bin_formats: tuple[str, ...],
) -> Port:
    unknown = without_placeholders(param.unknown_shape_format or ())
    return replace(
        param.port,
        depend_scope=param.port.depend_scope if param.port.value_depend else "all",
        unknown_shape_format=None if unknown and unknown == formats else unknown,
        bin_query_dtype=without_placeholders(bin_dtypes),
        bin_query_format=without_placeholders(bin_formats),
    )


def without_placeholders(values: tuple[Any, ...]) -> tuple[Any, ...]:
    return () if None in values else values
