"""An operator put briefly, for `show` and the catalogue."""

import re

from opsmith.registry.dtypes import DTYPES, DType
from opsmith.registry.formats import ND
from opsmith.registry.model import Attr, AttrValue, ChipConfig, Operator

_ABBREVIATIONS = {
    "bfloat": "bf",
    "hifloat": "hif",
    "float": "f",
    "uint": "u",
    "int": "i",
    "complex": "c",
}


def short_name(dtype: DType) -> str:
    """A column heading: f32, i8, e5m2."""
    if dtype.is_float and "_" in dtype.name:
        return dtype.name.partition("_")[2].removesuffix("fn")
    return re.sub("^[a-z]+", lambda word: _ABBREVIATIONS.get(word[0], word[0]), dtype.name)


def chip_groups(op: Operator) -> list[list[ChipConfig]]:
    """The chips, those with the same ports and rows together, the largest table first."""
    groups: dict[object, list[ChipConfig]] = {}
    for chip in op.chips:
        names = tuple(port.name for port in chip.inputs + chip.outputs)
        groups.setdefault((names, frozenset(chip.rows), chip.inferred), []).append(chip)
    return sorted(groups.values(), key=lambda group: -len(group[0].rows))


def conversion_axes(chip: ChipConfig) -> tuple[list[DType], list[DType]] | None:
    """Sources and targets, if the rows read best as a source-by-target matrix."""
    if (len(chip.inputs), len(chip.outputs)) != (1, 1):
        return None
    sources, targets = ({row[place].dtype for row in chip.rows} for place in (0, 1))
    is_plain = all(slot.format == ND for row in chip.rows for slot in row)
    if not is_plain or len(set(chip.rows)) <= len(sources):
        return None
    order = DTYPES.values()
    return [it for it in order if it in sources], [it for it in order if it in targets]


def attr_summary(attr: Attr) -> str:
    parts = [attr.type, "required" if attr.default is None else f"default {_text(attr.default)}"]
    if attr.choices:
        parts.append(f"one of {' | '.join(map(_text, attr.choices))}")
    if attr.of:
        parts.append(f"selects the dtype of {' and '.join(attr.of)}")
    return ", ".join(parts)


def _text(value: AttrValue) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_text, value))}]"
    return str(value).lower() if isinstance(value, bool) else repr(value)


def mapping_summaries(op: Operator) -> list[tuple[str, str]]:
    onnx = [("ONNX", f"{it.domain}::{it.op}, opsets {opset_spans(it.opsets)}") for it in op.onnx]
    return onnx + [("TensorFlow", it.op) for it in op.tensorflow]


def opset_spans(opsets: tuple[int, ...]) -> str:
    """8-11, 13 for (8, 9, 10, 11, 13)."""
    firsts = [opset for opset in opsets if opset - 1 not in opsets]
    lasts = [opset for opset in opsets if opset + 1 not in opsets]
    return ", ".join(f"{a}" if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))
