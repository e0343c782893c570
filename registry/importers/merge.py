"""CANN's rules for turning what an OpDef was told into an operator.

Follow is resolved once. Then each chip's overrides are merged, ND is the default format, and the
lists are permuted into signatures.
"""

from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any

from opsmith.registry.common.errors import Location
from opsmith.registry.datatypes.formats import ND
from opsmith.registry.importers.findings import Finding, ImportedOperator, across_chips
from opsmith.registry.importers.opdef import OpCpuDef, OpDef, Ports
from opsmith.registry.importers.opdef_ports import Lists, OpAttrDef, OpParamDef
from opsmith.registry.importers.permutation import (
    ChipTable,
    Permutation,
    PortChoices,
    without_placeholders,
    without_signatures,
)
from opsmith.registry.model.definition import Attr, ChipConfig, CpuEntry, Follow, Port
from opsmith.registry.operator import Operator

_SIDES = ("input", "output")
_TRAITS = [each.name for each in fields(Port) if each.name not in ("description", "follow")]
_FOLLOWED_BY = {"dtypes": ("all", "dtype"), "formats": ("all", "format")}
_SECTIONS = {
    "category": "category",
    "constraints": "constraints",
    "restrictions": "restrictions",
    "see": "see",
    "thirdpartyfwkcompat": "third_party_compat",
}


def resolve(opdef: OpDef, location: Location) -> ImportedOperator:
    merger = _Merger(opdef.ports)
    chips = tuple(
        ChipConfig(name, *merger.chip_table(name, config.ports), tuple(config.settings.items()))
        for name, config in sorted(opdef.core.chips.items())
    )
    on_cpu = bool(opdef.aicpu or opdef.host_cpu)
    shared = merger.own_table(with_traps=not (chips or on_cpu))
    if on_cpu and not (chips and shared.signatures):
        shared = without_signatures(opdef.ports, keeps_lists=True)
    comments = {section: "\n".join(lines) for section, lines in opdef.comments.items()}
    operator = Operator(
        opdef.name,
        shared.inputs,
        shared.outputs,
        tuple(map(_attr, opdef.attrs.values())),
        shared.signatures,
        chips,
        description=comments.get("brief", ""),
        comments=tuple((ours, comments[key]) for key, ours in _SECTIONS.items() if key in comments),
        aicpu=_cpu_entry(opdef.aicpu, opdef.ports, shared),
        host_cpu=_cpu_entry(opdef.host_cpu, opdef.ports, shared),
        format_match_mode=opdef.format_match_mode,
        enable_fallback=opdef.enable_fallback,
        launch_with_empty_outputs=opdef.core.launch_with_empty_outputs,
        hccl_groups=tuple(opdef.mc2.groups),
        hccl_servers=tuple(opdef.mc2.servers.items()),
        hooks=(*opdef.callbacks, *opdef.core.callbacks),
        location=location,
    )
    traps = across_chips([*_traps_of_calls(opdef), *merger.traps])
    return ImportedOperator(operator, traps, dict(_places(opdef)))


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


def _cpu_entry(entry: OpCpuDef | None, ports: Ports, table: ChipTable) -> CpuEntry | None:
    if entry is None:
        return None
    if table.signatures:
        columns = list(zip(*table.signatures, strict=True))
        dtypes = tuple(tuple(slot.dtype for slot in column) for column in columns)
        formats = tuple(tuple(slot.format for slot in column) for column in columns)
    else:
        dtypes = tuple(without_placeholders(each.dtypes.values) for each in ports.all)
        formats = tuple(without_placeholders(each.formats.values) for each in ports.all)
    return CpuEntry(tuple(entry.settings.items()), dtypes, formats)


def _places(opdef: OpDef) -> Iterator[tuple[tuple[str, ...], Location]]:
    yield from ((("attr", name), attr.location) for name, attr in opdef.attrs.items())
    yield from ((("chip", name), where) for name, where in opdef.core.added_at.items())
    owners = [((), opdef.ports), *(((chip,), it.ports) for chip, it in opdef.core.chips.items())]
    for chip, ports in owners:
        for side, params in zip(_SIDES, ports.sides, strict=True):
            yield from (((side, name, *chip), it.location) for name, it in params.items())


def _traps_of_calls(opdef: OpDef) -> Iterator[Finding]:
    yield from (*opdef.traps, *opdef.core.traps)
    for ports in (opdef.ports, *(config.ports for config in opdef.core.chips.values())):
        for param in ports.all:
            yield from param.traps
    for config in opdef.core.originals.values():
        if config.last_edit:
            message = "this edit reaches no chip, as AddConfig took its copy earlier; move it up"
            yield Finding("ignored_call", message, config.last_edit)
    for attr in opdef.attrs.values():
        yield from attr.traps
        if attr.required and attr.defaults.get(attr.kind):
            message = (
                f"'{attr.name}' is required, so CANN never uses its default; "
                "add AttrType(OPTIONAL) or remove the value"
            )
            yield Finding("unused_default", message, attr.location)


class _Merger:
    def __init__(self, shared: Ports) -> None:
        self.traps: list[Finding] = []
        self._shared = shared.copy()
        self._followed: dict[str, Follow] = {}  # by name alone, as CANN keeps it
        # The columns that follow a *List, taking its value in each signature.
        self._tracking: list[PortChoices] = []
        for side, params in enumerate(self._shared.sides):
            for param in params.values():
                self._follow(side, param)

    def own_table(self, *, with_traps: bool) -> ChipTable:
        """The operator's own ports, and any signatures that its lists make. CANN builds none."""
        permutation = self._permutation(self._shared.copy())
        table = permutation.table()
        self.traps += permutation.traps if with_traps else []
        return table

    def chip_table(self, chip: str, overrides: Ports) -> ChipTable:
        ports, traps = self._shared.copy(), list(self._stranded_followers(overrides))
        for side, params, changes in zip(_SIDES, ports.sides, overrides.sides, strict=True):
            for name, change in changes.items():
                old = params.get(name)
                params[name] = _overridden(old, change) if old else change.copy()
                if change.port.follow and change.port.follow.port not in self._shared.inputs:
                    params[name].port = replace(params[name].port, follow=None)
                if old:
                    traps += _resets(old, params[name])
                elif self._shared.all:  # some operators declare all their ports chip by chip
                    message = f"the operator has no {side} '{name}', so this adds one at the end"
                    traps.append(Finding("chip_adds_port", message, change.location))
        permutation = self._permutation(ports)
        table = permutation.table()
        self.traps += [replace(trap, chips=(chip,)) for trap in traps + permutation.traps]
        return table

    def _permutation(self, ports: Ports) -> Permutation:
        for param in ports.all:
            if not (param.formats.signatures or param.formats.choices):
                param.formats = replace(param.formats, given="choices", choices=(ND,))
        copies = {
            PortChoices(0, name, "dtypes"): PortChoices(0, to, "dtypes")
            for name, param in ports.inputs.items()
            if isinstance(to := param.port.to, str)
            and to in self._shared.inputs
            and not isinstance(ports.inputs[to].port.to, str)
        }
        for column in self._tracking:
            copies[column] = PortChoices(0, self._followed[column.name].port, column.axis)
        return Permutation(ports, copies)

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
            self.traps.append(Finding("ignored_call", message, param.location))
            param.port = replace(param.port, follow=None)
            return
        self._followed[name] = follow = Follow(target.port.name, follow.type)
        param.port = replace(param.port, follow=follow)
        for axis, follow_types in _FOLLOWED_BY.items():
            theirs, ours = getattr(target, axis), getattr(param, axis)
            if follow.type in follow_types and theirs.given == "signatures":
                setattr(
                    param, axis, replace(ours, given="signatures", signatures=theirs.signatures)
                )
            elif follow.type in follow_types and theirs.given == "choices":
                setattr(param, axis, replace(ours, given="choices", choices=theirs.choices[:1]))
                self._tracking.append(PortChoices(side, name, axis))

    def _root(self, name: str, follow: Follow) -> str:
        """The end of a chain of Follows; no name if it is a ring or changes type."""
        root, seen = follow.port, set()
        while follow.port != name and root in self._followed:
            if root in seen or self._followed[root].type != follow.type:
                return ""
            seen.add(root)
            root = self._followed[root].port
        return root

    def _stranded_followers(self, overrides: Ports) -> Iterator[Finding]:
        for side, changes in enumerate(overrides.sides):
            for name, change in changes.items():
                if change.port.follow and not change.dtypes.given:
                    message = f"CANN ignores Follow on '{name}' in a chip's config; list its dtypes"
                    yield Finding("ignored_call", message, change.location)
            for name, param in self._shared.sides[side].items():
                follow = param.port.follow
                if (
                    not follow
                    or name in changes
                    or PortChoices(side, name, "dtypes") in self._tracking
                ):
                    continue
                target = overrides.inputs.get(follow.port, param)
                copies_dtypes = follow.type in _FOLLOWED_BY["dtypes"]
                if copies_dtypes and target.dtypes.values != param.dtypes.values:
                    message = f"'{name}' follows the operator's port, not this; override it too"
                    yield Finding(
                        "follow_misses_override", message, target.location, param.location
                    )


def _overridden(old: OpParamDef, new: OpParamDef) -> OpParamDef:
    merged = new.copy()
    merged.port = replace(new.port, value_depend=new.port.value_depend or old.port.value_depend)
    merged.dtypes = _inherited(old.dtypes, new.dtypes)
    merged.formats = _inherited(old.formats, new.formats)
    if new.unknown_shape_format is None:
        merged.unknown_shape_format = old.unknown_shape_format
    return merged


def _inherited(old: Lists[Any], new: Lists[Any]) -> Lists[Any]:
    """A chip's lists, with the operator's own in place of any that it leaves empty.

    Which setter was called (DataType or DataTypeList) is not inherited.
    """
    bin_query = new.bin_query or old.bin_query
    return replace(
        new,
        signatures=new.signatures or old.signatures,
        choices=new.choices or old.choices,
        bin_query=bin_query,
    )


def _resets(old: OpParamDef, merged: OpParamDef) -> Iterator[Finding]:
    blank = Port(old.port.name)
    lost = [
        trait if getattr(old.port, trait) is True else f"{trait}={getattr(old.port, trait)}"
        for trait in _TRAITS
        if getattr(old.port, trait) != getattr(merged.port, trait) == getattr(blank, trait)
        and not (trait == "kind" and merged.kind_is_given)
    ]
    if lost:
        message = f"'{blank.name}' loses {', '.join(lost)}; an override must repeat what it keeps"
        yield Finding("override_resets", message, merged.location, old.location)
