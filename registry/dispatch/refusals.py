"""Saying why a call has no signature, and what would work."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from opsmith.registry.chips.model import Chip
from opsmith.registry.common.errors import UnsupportedError
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.datatypes.formats import ND, UNBLOCKED
from opsmith.registry.model.definition import ChipConfig, Signature, Slot
from opsmith.registry.operator import Operator


class Wanted(NamedTuple):
    """What a call needs of one port. None leaves it open."""

    port: str
    dtype: DType | None = None
    format: str | None = None
    is_output: bool = False

    def __str__(self) -> str:
        blocked = f"@{self.format}" if self.format not in (None, ND) else ""
        return f"{self.port}={self.dtype or 'any'}{blocked}"

    def accepts(self, slot: Slot) -> bool:
        return self.accepts_dtype(slot) and self.accepts_format(slot)

    def accepts_dtype(self, slot: Slot) -> bool:
        return self.dtype is None or self.dtype is slot.dtype

    def accepts_format(self, slot: Slot) -> bool:
        return self.format in (None, slot.format) or (
            slot.format == ND and self.format in UNBLOCKED
        )


def undeclared_chip(op: Operator, family: str) -> UnsupportedError:
    declared = ", ".join(chip.name for chip in op.chips) or "no chip"
    return UnsupportedError(
        f"{op.name} on {family} is not declared in this registry; it is declared for {declared}. "
        f"Run it on one of those or on reference, or add {family} under 'chips:'"
    )


def no_signature(
    op: Operator, chip: Chip, config: ChipConfig, wanted: Sequence[Wanted]
) -> UnsupportedError:
    given = [each for each in wanted if each.dtype or each.format]
    lines = [f"{op.name} on {config.name}: {_call(given)} is not declared in this registry"]
    if config.signatures:
        lines += (
            _input_advice(chip, config.signatures, wanted)
            or _output_advice(chip, config.signatures, wanted)
            or [_nearest_signature(config.signatures, wanted)]
        )
    others = [
        other.name
        for other in op.chips
        if any(
            len(signature) == len(wanted) and all(map(Wanted.accepts, wanted, signature))
            for signature in other.signatures
        )
    ]
    if others:
        lines.append(f"chips that have it: {', '.join(others)}")
    return UnsupportedError("\n  ".join(lines))


def _call(wanted: Iterable[Wanted]) -> str:
    inputs = ", ".join(str(each) for each in wanted if not each.is_output)
    outputs = ", ".join(str(each) for each in wanted if each.is_output)
    return f"{inputs} -> {outputs}" if outputs else inputs


def _input_advice(
    chip: Chip, signatures: Sequence[Signature], wanted: Sequence[Wanted]
) -> list[str]:
    """For inputs of a dtype that no row has: conversions that together lead to a row."""
    wrong = {
        place: each.dtype
        for place, each in enumerate(wanted)
        if each.dtype and not each.is_output and each.dtype not in _dtypes_at(signatures, place)
    }
    rest = [it._replace(dtype=None) if at in wrong else it for at, it in enumerate(wanted)]
    fitting = [signature for signature in signatures if all(map(Wanted.accepts, rest, signature))]
    lines = []
    for place, dtype in wrong.items():
        port, offered = wanted[place].port, _dtypes_at(signatures, place)
        lacking = "" if dtype in chip.dtypes else f"{chip.family} has no {dtype}, and "
        advice = f"'{port}' can be {_names(offered)}; {lacking}nothing is converted silently"
        target = _nearest_dtype(dtype, offered)
        # For a Cast to that very dtype, converting on the host leaves nothing to run.
        is_the_call = [it.dtype for it in wanted] == [dtype, target]
        if fitting and not is_the_call:
            target = _nearest_dtype(dtype, _dtypes_at(fitting, place))
            fitting = [signature for signature in fitting if signature[place].dtype is target]
        elif not is_the_call:
            return [advice, _nearest_signature(signatures, wanted)]
        lines.append(f"{advice}, so convert '{port}' to {target} on the host")
    return lines


def _output_advice(
    chip: Chip, signatures: Sequence[Signature], wanted: Sequence[Wanted]
) -> list[str]:
    """What would work, where only the outputs are at fault."""
    lines = []
    inputs = [each for each in wanted if not each.is_output]
    matching = [
        signature for signature in signatures if all(map(Wanted.accepts, inputs, signature))
    ]
    for place, each in enumerate(wanted):
        offered = _dtypes_at(matching, place)
        if matching and each.dtype and each.dtype not in offered:
            present = _call([it for it in inputs if it.dtype]) or "no inputs"
            lines.append(f"with {present}, '{each.port}' can be {_names(offered)}")
            if [it.dtype for it in inputs] == [each.dtype]:
                lines.append(f"'{inputs[0].port}' is {each.dtype} already")
            elif each.dtype not in chip.dtypes:
                lines.append(f"{chip.family} has no {each.dtype}; convert the result on the host")
    return lines


def _nearest_signature(signatures: Sequence[Signature], wanted: Sequence[Wanted]) -> str:
    def differences(signature: Signature) -> list[tuple[str, str, object, object]]:
        pairs = list(zip(wanted, signature, strict=True))
        dtypes = [(w.port, "dtype", w.dtype, s.dtype) for w, s in pairs if not w.accepts_dtype(s)]
        formats = [
            (w.port, "format", w.format, s.format) for w, s in pairs if not w.accepts_format(s)
        ]
        return [*dtypes, *formats]

    # A change of format loses nothing, so it counts as nearer than a change of dtype.
    signature = min(
        signatures,
        key=lambda candidate: sum(3 if d[1] == "dtype" else 2 for d in differences(candidate)),
    )
    shown = [
        Wanted(need.port, *slot, need.is_output)
        for need, slot in zip(wanted, signature, strict=True)
    ]
    fields = "; ".join(
        f"the {field} of '{port}' is {theirs} there, not {ours}"
        for port, field, ours, theirs in differences(signature)
    )
    return f"nearest row: {_call(shown)}\n  {fields}"


def _dtypes_at(signatures: Iterable[Signature], place: int) -> list[DType]:
    found = {signature[place].dtype for signature in signatures}
    return [dtype for dtype in DTYPES.values() if dtype in found]


def _names(dtypes: Iterable[DType]) -> str:
    return ", ".join(dtype.name for dtype in dtypes)


def _nearest_dtype(dtype: DType, offered: Sequence[DType]) -> DType:
    """The dtype to suggest: the next wider one of its kind (int32 for int8), else the widest."""
    alike = [it for it in offered if it.kind == dtype.kind or (it.is_integer and dtype.is_integer)]
    wider = [it for it in alike if it.bits > dtype.bits]
    if wider:
        return min(wider, key=lambda candidate: candidate.bits)
    return max(alike or offered, key=lambda candidate: (candidate.is_float, candidate.bits))
