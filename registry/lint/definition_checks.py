"""What is wrong with a definition on its own, including what CANN's op_build would reject."""

from collections import Counter
from collections.abc import Iterator

from opsmith.registry.chips.names import CANN_CHIPS
from opsmith.registry.common.errors import suggestion
from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.registry.importers.findings import Finding, ImportedOperator
from opsmith.registry.lint.ports import listing, sides, some_signatures
from opsmith.registry.model.definition import ChipConfig, Port
from opsmith.registry.operator import Operator

_INT64 = DTYPES["int64"]
_WITHOUT_ACLNN_NAME = {DTYPES["undefined"], DTYPES["hifloat4"]}


def check_definition(definition: ImportedOperator, *, generates_aclnn: bool) -> Iterator[Finding]:
    op = definition.operator
    for chip in op.chips:
        here = definition.place("chip", chip.name)
        if chip.name not in CANN_CHIPS:
            cause = f"unknown chip '{chip.name}'{suggestion(chip.name, CANN_CHIPS)}"
            yield Finding("unknown_chip", cause, here)
        if repeated := [
            signature for signature, uses in Counter(chip.signatures).items() if uses > 1
        ]:
            cause = (
                f"{len(chip.signatures)} rows are only {len(set(chip.signatures))} distinct ones; "
                f"remove the repeats of {some_signatures(repeated)}"
            )
            yield Finding("duplicate_rows", cause, definition.location, chips=(chip.name,))
        for place, (side, port) in enumerate(sides(chip)):
            causes = [*_list_faults(chip, place, port)]
            if generates_aclnn:
                causes += [("aclnn_rejects", it) for it in _aclnn_faults(chip, place, side, port)]
            for kind, cause in causes:
                where = definition.place(side, port.name, chip.name)
                yield Finding(kind, f"'{port.name}' {cause}", where, chips=(chip.name,))
    if generates_aclnn and op.chips:
        for name, cause in _aclnn_attr_faults(op):
            yield Finding("aclnn_rejects", cause, definition.place("attr", name))


def _list_faults(chip: ChipConfig, place: int, port: Port) -> Iterator[tuple[str, str]]:
    count, initial = len(chip.signatures), port.init_value
    if count and port.unknown_shape_format and len(port.unknown_shape_format) != count:
        listed = len(port.unknown_shape_format)
        yield "unknown_shape_length", f"has {listed} unknown-shape formats for {count} rows"
    if isinstance(initial, int) and initial:
        yield "op_build_rejects", "has an InitValue other than 0; give it as a ScalarVar"
    if isinstance(initial, tuple) and len(initial) > 1 and count:
        if len(initial) != count:
            yield "op_build_rejects", f"has {len(initial)} InitValues for {count} rows"
        else:
            dtypes = [signature[place].dtype for signature in chip.signatures]
            if len(set(zip(dtypes, initial, strict=True))) > len(set(dtypes)):
                yield "op_build_rejects", "has two InitValues for one dtype; make them equal"


def _aclnn_faults(chip: ChipConfig, place: int, side: str, port: Port) -> Iterator[str]:
    is_input, is_scalar = side == "input", port.scalar or port.scalar_list
    dtypes = {signature[place].dtype for signature in chip.signatures}
    faults = {
        "is an output, which cannot have ValueDepend": not is_input and port.value_depend,
        "is an output, which cannot be a scalar": not is_input and is_scalar,
        "cannot have both ValueDepend and Scalar": is_input and is_scalar and port.value_depend,
        "is an input, which cannot have OutputShapeDependOnCompute": (
            is_input and port.output_shape_depend_on_compute
        ),
        "cannot have both AutoContiguous and IgnoreContiguous": (
            is_input and port.auto_contiguous and port.ignore_contiguous
        ),
        "has a Version, which only an optional input may": (
            port.version and not (is_input and port.kind == "optional")
        ),
        "has a dtype that aclnn has no name for": dtypes & _WITHOUT_ACLNN_NAME,
    }
    yield from (cause for cause, holds in faults.items() if holds)
    if not (is_input and port.value_depend and dtypes) or [it.name for it in dtypes] in (
        ["float32"],
        ["bool"],
    ):
        return
    if not all(dtype.is_integer and dtype.bits >= 8 for dtype in dtypes):
        yield "has ValueDepend, so its dtypes must be all float32, all bool or all integers"
    elif signature := _without_int64_twin(chip, place):
        yield f"has ValueDepend, so the row {signature} needs a twin with int64 there"


def _without_int64_twin(chip: ChipConfig, place: int) -> str | None:
    """aclnn passes value-dependent integers as int64, so that signature must exist too."""
    signatures = dict.fromkeys(
        tuple(slot.dtype for slot in signature) for signature in chip.signatures
    )
    widened = {i for i, port in enumerate(chip.inputs) if port.value_depend}
    for signature in signatures:
        twin = tuple(
            _INT64 if i in widened and dtype.is_integer else dtype
            for i, dtype in enumerate(signature)
        )
        if signature[place] is not _INT64 and twin not in signatures:
            return listing(signature)
    return None


def _aclnn_attr_faults(op: Operator) -> Iterator[tuple[str, str]]:
    """Each attribute's name with its fault."""
    for attr in op.attrs:
        if attr.type == "list_list_int":
            yield attr.name, f"aclnn cannot pass '{attr.name}', a ListListInt"
        if attr.version and attr.required:
            yield attr.name, f"'{attr.name}' has a Version, which only an optional attribute may"
    for group in op.hccl_groups:
        if not any(attr.name == group and attr.type == "str" for attr in op.attrs):
            yield group, f"the HcclGroup '{group}' must be the name of a String attribute"


def aclnn_accepts(op: Operator) -> bool:
    """Whether op_build could generate the operator's aclnn API."""
    return not any(_aclnn_attr_faults(op)) and not any(
        any(_aclnn_faults(chip, place, side, port))
        for chip in op.chips
        for place, (side, port) in enumerate(sides(chip))
    )
