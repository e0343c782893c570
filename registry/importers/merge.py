"""CANN's rules for turning what an OpDef was told into each chip's ports and rows.

In order: Follow, the chip's overrides, ND by default, the length check, the permutation of lists,
and the values that scalar and value-dependent ports are forced to.
"""

import itertools
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any, NamedTuple

from opsmith.registry import limits
from opsmith.registry.dtypes import DType
from opsmith.registry.errors import DefinitionError, Location, Problem
from opsmith.registry.formats import ND
from opsmith.registry.importers.definition import Definition, Trap
from opsmith.registry.importers.opdef import OpCpuDef, OpDef, Ports
from opsmith.registry.importers.opdef_ports import Lists, OpAttrDef, OpParamDef
from opsmith.registry.model import Attr, ChipConfig, CpuEntry, Follow, Operator, Port, Row, Slot

_SIDES = ("input", "output")
_SETTERS = {"dtypes": "DataType", "formats": "Format"}
_FOLLOWED_BY = {"dtypes": ("all", "dtype"), "formats": ("all", "format")}
_SECTIONS = {
    "category": "category",
    "constraints": "constraints",
    "restrictions": "restrictions",
    "see": "see",
    "thirdpartyfwkcompat": "third_party_compat",
}


class _Column(NamedTuple):
    """One port's dtypes, or its formats."""

    side: int
    name: str
    axis: str


class _Table(NamedTuple):
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    rows: tuple[Row, ...]


def resolve(opdef: OpDef, location: Location) -> Definition:
    merger = _Merger(opdef, location)
    shared = merger.table(Ports(), None)
    chips = tuple(
        ChipConfig(name, *merger.table(config.ports, name), tuple(config.settings.items()))
        for name, config in sorted(opdef.core.chips.items())
    )
    if not chips and (opdef.aicpu or opdef.host_cpu):
        shared = merger.without_rows(opdef.ports)
    comments = {section: "\n".join(lines) for section, lines in opdef.comments.items()}
    operator = Operator(
        opdef.name,
        shared.inputs,
        shared.outputs,
        tuple(map(_attr, opdef.attrs.values())),
        shared.rows,
        chips,
        description=comments.get("brief", ""),
        comments=tuple((ours, comments[key]) for key, ours in _SECTIONS.items() if key in comments),
        aicpu=_cpu_entry(opdef.aicpu, opdef.ports),
        host_cpu=_cpu_entry(opdef.host_cpu, opdef.ports),
        format_match_mode=opdef.format_match_mode,
        enable_fallback=opdef.enable_fallback,
        launch_with_empty_outputs=opdef.core.launch_with_empty_outputs,
        hccl_groups=tuple(opdef.mc2.groups),
        hccl_servers=tuple(opdef.mc2.servers.items()),
        hooks=(*opdef.callbacks, *opdef.core.callbacks),
        location=location,
    )
    traps = dict.fromkeys([*_traps_of_calls(opdef), *merger.traps])
    return Definition(operator, tuple(traps), dict(_places(opdef)))


def _attr(attr: OpAttrDef) -> Attr:
    default = None if attr.required else attr.default
    return Attr(
        attr.name,
        attr.kind,
        attr.required,
        default,
        version=attr.version,
        description=attr.description,
    )


def _cpu_entry(entry: OpCpuDef | None, ports: Ports) -> CpuEntry | None:
    if entry is None:
        return None
    dtypes = tuple(each.dtypes.values for each in ports.all)
    formats = tuple(each.formats.values for each in ports.all)
    return CpuEntry(tuple(entry.settings.items()), dtypes, formats)


def _places(opdef: OpDef) -> Iterator[tuple[tuple[str, ...], Location]]:
    yield from ((("attr", name), attr.location) for name, attr in opdef.attrs.items())
    yield from ((("chip", name), where) for name, where in opdef.core.added_at.items())
    owners = [((), opdef.ports), *(((chip,), it.ports) for chip, it in opdef.core.chips.items())]
    for chip, ports in owners:
        for side, params in zip(_SIDES, ports.sides, strict=True):
            yield from (((side, name, *chip), it.location) for name, it in params.items())


def _traps_of_calls(opdef: OpDef) -> Iterator[Trap]:
    yield from (*opdef.traps, *opdef.core.traps)
    for ports in (opdef.ports, *(config.ports for config in opdef.core.chips.values())):
        for param in ports.all:
            yield from param.traps
    for config in opdef.core.originals.values():
        if config.last_edit:
            message = "this edit reaches no chip, as AddConfig took its copy earlier; move it up"
            yield Trap("ignored_call", message, config.last_edit)
    for attr in opdef.attrs.values():
        yield from attr.traps
        if attr.required and attr.defaults.get(attr.kind):
            message = (
                f"'{attr.name}' is required, so CANN never uses its default; "
                "add AttrType(OPTIONAL) or remove the value"
            )
            yield Trap("unused_default", message, attr.location)


class _Merger:
    def __init__(self, opdef: OpDef, location: Location) -> None:
        self.traps: list[Trap] = []
        self._location = location
        self._slots = 0
        self._shared = opdef.ports.copy()
        self._followed: dict[str, Follow] = {}  # by name alone, as CANN keeps it
        self._tracking: list[_Column] = []  # the columns that follow a *List row by row
        for side, params in enumerate(self._shared.sides):
            for param in params.values():
                self._follow(side, param)

    def table(self, overrides: Ports, chip: str | None) -> _Table:
        """The ports and rows of a chip, or the operator's own if there is none."""
        before = len(self.traps)
        ports = self._merged(overrides, chip)
        table = self._permuted(ports, chip) or self.without_rows(ports)
        if chip is None:
            del self.traps[before:]  # CANN only ever builds rows for a chip
        return table

    def without_rows(self, ports: Ports) -> _Table:
        inputs, outputs = (
            tuple(
                _port(it, it.formats.values, it.dtypes.bin_query, it.formats.bin_query)
                for it in side.values()
            )
            for side in ports.sides
        )
        return _Table(inputs, outputs, ())

    def _follow(self, side: int, param: OpParamDef) -> None:
        name, follow = param.port.name, param.port.follow
        if follow is None:
            return
        target = self._shared.inputs.get(self._root(name, follow))
        if target is None or (target is param and name not in self._shared.outputs):
            message = (
                f"CANN ignores Follow on '{name}': '{follow.port}' must be another input, "
                "and a chain must keep to one follow type"
            )
            self.traps.append(Trap("ignored_call", message, param.location))
            param.port = replace(param.port, follow=None)
            return
        self._followed[name] = follow = Follow(target.port.name, follow.type)
        param.port = replace(param.port, follow=follow)
        for axis, follow_types in _FOLLOWED_BY.items():
            theirs, ours = getattr(target, axis), getattr(param, axis)
            if follow.type in follow_types and theirs.given == "rows":
                setattr(param, axis, replace(ours, given="rows", rows=theirs.rows))
            elif follow.type in follow_types and theirs.given == "choices":
                setattr(param, axis, replace(ours, given="choices", choices=theirs.choices[:1]))
                self._tracking.append(_Column(side, name, axis))

    def _root(self, name: str, follow: Follow) -> str:
        """The end of a chain of Follows; no name if it is a ring or changes type."""
        root, seen = follow.port, set()
        while follow.port != name and root in self._followed:
            if root in seen or self._followed[root].type != follow.type:
                return ""
            seen.add(root)
            root = self._followed[root].port
        return root

    def _merged(self, overrides: Ports, chip: str | None) -> Ports:
        ports = self._shared.copy()
        for side, params, changes in zip(_SIDES, ports.sides, overrides.sides, strict=True):
            for name, change in changes.items():
                if name in params:
                    params[name] = self._overridden(params[name], change, chip)
                    continue
                params[name] = change.copy()
                if self._shared.all:  # some operators declare all their ports chip by chip
                    message = f"the operator has no {side} '{name}', so this adds one at the end"
                    self.traps.append(Trap("chip_adds_port", message, change.location, chip=chip))
        for param in ports.all:
            if not (param.formats.rows or param.formats.choices):
                param.formats = replace(param.formats, given="choices", choices=(ND,))
        self._note_stranded_follows(overrides, chip)
        return ports

    def _overridden(self, old: OpParamDef, new: OpParamDef, chip: str | None) -> OpParamDef:
        merged = new.copy()
        merged.port = replace(new.port, value_depend=new.port.value_depend or old.port.value_depend)
        merged.dtypes = _inherited(old.dtypes, new.dtypes)
        merged.formats = _inherited(old.formats, new.formats)
        if new.unknown_shape_format is None:
            merged.unknown_shape_format = old.unknown_shape_format
        blank = Port(old.port.name)
        lost = [
            f"{key}={getattr(old.port, key)}"
            for key in (
                each.name for each in fields(Port) if each.name not in ("description", "follow")
            )
            if getattr(old.port, key) != getattr(merged.port, key) == getattr(blank, key)
            and not (key == "kind" and new.kind_is_given)
        ]
        if lost:
            message = f"'{blank.name}' loses {', '.join(lost)}; an override must repeat them"
            self.traps.append(Trap("override_resets", message, new.location, old.location, chip))
        return merged

    def _note_stranded_follows(self, overrides: Ports, chip: str | None) -> None:
        for side, (params, changes) in enumerate(
            zip(self._shared.sides, overrides.sides, strict=True)
        ):
            for name, change in changes.items():
                if change.port.follow:
                    message = (
                        f"CANN ignores Follow on '{name}' inside a chip's config; list its dtypes"
                    )
                    self.traps.append(Trap("ignored_call", message, change.location))
            for name, param in params.items():
                follow = param.port.follow
                target = (
                    overrides.inputs.get(follow.port) if follow and name not in changes else None
                )
                if (
                    follow
                    and target
                    and follow.type in _FOLLOWED_BY["dtypes"]
                    and _Column(side, name, "dtypes") not in self._tracking
                    and target.dtypes.values != param.dtypes.values
                ):
                    message = f"'{name}' follows the operator's port, not this; override it too"
                    self.traps.append(
                        Trap(
                            "follow_misses_override", message, target.location, param.location, chip
                        )
                    )

    def _permuted(self, ports: Ports, chip: str | None) -> _Table | None:
        params = {
            _Column(side, name, axis): param
            for side, named in enumerate(ports.sides)
            for name, param in named.items()
            for axis in _SETTERS
        }
        lists = {
            column: getattr(param, column.axis)
            for column, param in params.items()
            if not _forced(param.port, column.axis)
        }
        count = self._common_length(lists, params, chip)
        crossed = {column: len(it.choices) for column, it in lists.items() if it.given == "choices"}
        total = count * math.prod(crossed.values())
        self._check_size(total, len(params) // 2)
        if not (total and params):
            return None
        self._note_multiplied_twins(lists, chip)
        by_row, *by_choice = zip(
            *itertools.product(range(count), *map(range, crossed.values())), strict=True
        )
        picks = dict.fromkeys(params, by_row) | dict(zip(crossed, by_choice, strict=True))
        values = {column: _picked(it.values, picks[column]) for column, it in lists.items()}
        values |= {
            column: (_forced(params[column].port, column.axis),) * total
            for column in params.keys() - lists.keys()
        }
        for column, source in self._copies(params):
            values[column], picks[column] = values.get(source, ()), picks.get(source, ())
        if bare := [
            c
            for c in params
            if not values[c] or (c.axis == "dtypes" and not isinstance(values[c][0], DType))
        ]:
            for column in bare:
                message = (
                    f"'{column.name}' has no {column.axis}, so the chip has no rows; "
                    f"give it {_SETTERS[column.axis]}, which even an override must repeat"
                )
                self.traps.append(Trap("missing_list", message, params[column].location, chip=chip))
            return None
        sides: tuple[list[Port], list[Port]] = [], []
        slots = []
        for dtypes, formats in zip([*params][::2], [*params][1::2], strict=True):
            param = params[dtypes]
            bin_dtypes = (
                _picked(param.dtypes.bin_query, picks[dtypes])
                if not isinstance(param.port.to, DType)
                else ()
            )
            bin_formats = (
                _picked(param.formats.bin_query, picks[formats]) if formats in lists else ()
            )
            sides[dtypes.side].append(_port(param, values[formats], bin_dtypes, bin_formats))
            slots.append(map(Slot, values[dtypes], values[formats]))
        return _Table(tuple(sides[0]), tuple(sides[1]), tuple(zip(*slots, strict=True)))

    def _copies(self, params: dict[_Column, OpParamDef]) -> Iterator[tuple[_Column, _Column]]:
        """Each column that takes another's values, by To("x") or by following a *List."""
        for column, param in params.items():
            to = param.port.to
            if column.axis == "dtypes" and isinstance(to, str) and to in self._shared.inputs:
                source = _Column(0, to, "dtypes")
                if not isinstance(params[source].port.to, str):
                    yield column, source
        for column in self._tracking:
            yield column, _Column(0, self._followed[column.name].port, column.axis)

    def _common_length(
        self, lists: dict[_Column, Lists[Any]], params: dict[_Column, OpParamDef], chip: str | None
    ) -> int:
        lengths = {column: len(it.rows) for column, it in lists.items() if it.given == "rows"}
        count = Counter(lengths.values()).most_common(1)[0][0] if lengths else 1
        wrong = [column for column, length in lengths.items() if length != count]
        for column in wrong:
            usual = next(each for each, length in lengths.items() if length == count)
            message = (
                f"'{column.name}' lists {lengths[column]} {column.axis} but '{usual.name}' lists "
                f"{count} {usual.axis}, so the chip has no rows; make the lengths equal"
            )
            here, there = (lists[c].location or params[c].location for c in (column, usual))
            self.traps.append(Trap("list_length", message, here, there, chip))
        return 0 if wrong else count

    def _note_multiplied_twins(self, lists: dict[_Column, Lists[Any]], chip: str | None) -> None:
        first: dict[tuple[DType, ...], _Column] = {}
        for column, it in lists.items():
            if column.axis == "dtypes" and it.given == "choices" and len(it.choices) > 1:
                twin = first.setdefault(it.choices, column)
                if twin != column and it.location:
                    message = (
                        f"the DataTypeLists of '{twin.name}' and '{column.name}' multiply; "
                        "to pair them up, use DataType or Follow"
                    )
                    self.traps.append(
                        Trap("lists_multiply", message, it.location, lists[twin].location, chip)
                    )

    def _check_size(self, rows: int, width: int) -> None:
        self._slots += rows * width
        if rows > limits.ROWS or self._slots > limits.SLOTS:
            message = (
                f"its lists multiply to more than the limit of {limits.ROWS:,} rows, or "
                f"{limits.SLOTS:,} dtypes over all chips; pair them up with DataType or Follow"
            )
            raise DefinitionError(Problem(message, self._location))


def _inherited(old: Lists[Any], new: Lists[Any]) -> Lists[Any]:
    """Lists carry over, but which kind was given does not."""
    bin_query = new.bin_query or old.bin_query
    return replace(
        new, rows=new.rows or old.rows, choices=new.choices or old.choices, bin_query=bin_query
    )


def _forced(port: Port, axis: str) -> DType | str | None:
    """What a port holds in every row, whatever it lists."""
    if axis == "dtypes":
        return port.to
    return ND if port.scalar or port.scalar_list or port.value_depend else None


def _picked(values: tuple[Any, ...], picks: tuple[int, ...]) -> tuple[Any, ...]:
    return tuple(values[pick] for pick in picks) if max(picks, default=0) < len(values) else ()


def _port(
    param: OpParamDef,
    formats: tuple[str, ...],
    bin_dtypes: tuple[DType, ...],
    bin_formats: tuple[str, ...],
) -> Port:
    unknown = param.unknown_shape_format or ()
    return replace(
        param.port,
        unknown_shape_format=None if unknown and unknown == formats else unknown,
        bin_query_dtype=bin_dtypes,
        bin_query_format=bin_formats,
    )
