"""Where a definition and its REG_OP prototype disagree."""

from collections.abc import Iterator

from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.importers.findings import Finding, ImportedOperator
from opsmith.registry.lint.ports import listing, sides
from opsmith.registry.lint.prototype import ProtoAttr, Prototype
from opsmith.registry.model.definition import Attr, Port
from opsmith.registry.operator import Operator
from opsmith.registry.printing.yaml_layout import inline


def check_prototype(definition: ImportedOperator, prototype: Prototype) -> Iterator[Finding]:
    op = definition.operator
    # An operator may leave all its ports to its chips.
    owner = op if sides(op) or not op.chips else op.chips[0]
    yield from _ports(definition, prototype, "input", owner.inputs)
    yield from _ports(definition, prototype, "output", owner.outputs)
    ours, theirs = [it.name for it in op.attrs], [it.name for it in prototype.attrs]
    if ours != theirs:
        cause = f"the attributes are {listing(ours)} here but {listing(theirs)} in the prototype"
        yield Finding("proto_attr_names", cause, definition.location, prototype.location)
    by_name = {attr.name: attr for attr in prototype.attrs}
    for attr in op.attrs:
        if attr.name in by_name and (difference := _attr_difference(attr, by_name[attr.name])):
            kind, here, there = difference
            cause = f"'{attr.name}' {here} here but {there} in the prototype"
            yield Finding(
                kind, cause, definition.place("attr", attr.name), by_name[attr.name].location
            )


def _ports(
    definition: ImportedOperator, prototype: Prototype, side: str, ours: tuple[Port, ...]
) -> Iterator[Finding]:
    theirs = prototype.ports[side]
    if len(ours) == len(theirs):
        pairs = list(zip(ours, theirs, strict=True))
    else:
        here, there = listing(it.name for it in ours), listing(it.name for it in theirs)
        cause = f"the {side}s are {here} here but {there} in the prototype"
        yield Finding("proto_port_count", cause, definition.location, prototype.location)
        pairs = [(port, other) for port in ours for other in theirs if port.name == other.name]
    for port, other in pairs:
        places = definition.place(side, port.name), other.location
        if port.name != other.name:
            cause = f"the {side} '{port.name}' is '{other.name}' in the prototype"
            yield Finding("proto_port_name", cause, *places)
        # REG_OP has no optional output and no virtual port.
        if port.kind not in (other.kind, "virtual") and (side, port.kind) != ("output", "optional"):
            cause = f"'{port.name}' is {port.kind} here but {other.kind} in the prototype"
            yield Finding("proto_param_type", cause, *places)
        used = _dtypes_of(definition.operator, side, port.name)
        extra = [] if other.dtypes is None else [it for it in used if it not in other.dtypes]
        if absent := [dtype for dtype in extra if dtype not in other.misplaced]:
            cause = f"'{port.name}' takes {listing(absent)}, which the prototype does not list"
            yield Finding("def_dtype_not_in_proto", cause, *places)
        elif extra:
            cause = (
                f"'{port.name}' takes {listing(extra)}, which the prototype gives only as a group "
                "inside a braced list; TensorType has no such form, so write the dtypes out"
            )
            yield Finding("def_dtype_not_in_proto", cause, *places, is_minor=True)


def _dtypes_of(op: Operator, side: str, name: str) -> dict[DType, None]:
    used: dict[DType, None] = {}
    for chip in op.chips:
        for place, (its_side, port) in enumerate(sides(chip)):
            if (its_side, port.name) == (side, name):
                used |= dict.fromkeys(signature[place].dtype for signature in chip.signatures)
    if cpu := op.aicpu or op.host_cpu:
        for (its_side, port), dtypes in zip(sides(op), cpu.dtypes, strict=True):
            if (its_side, port.name) == (side, name):
                used |= dict.fromkeys(dtypes)
    return used


def _attr_difference(ours: Attr, theirs: ProtoAttr) -> tuple[str, str, str] | None:
    """The kind of finding, and what each file says."""
    if ours.type != theirs.type:
        return "proto_attr_type", f"is {ours.type}", theirs.type
    if ours.required != theirs.required:
        here, there = ("required", "optional") if ours.required else ("optional", "required")
        return "proto_attr_required", f"is {here}", there
    # Through repr, so that NaN equals itself.
    if (
        theirs.default is not None
        and ours.default != theirs.default
        and repr(ours.default) != repr(theirs.default)
    ):
        return "proto_attr_default", f"defaults to {inline(ours.default)}", f"to {theirs.written}"
    return None
