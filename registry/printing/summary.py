"""An operator put briefly, for `show` and the catalogue."""

import re
from typing import NamedTuple

from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.datatypes.formats import ND
from opsmith.registry.model.definition import Attr, AttrValue, ChipConfig, Definition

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


def chip_groups(op: Definition) -> list[list[ChipConfig]]:
    """The chips, those with the same ports and signatures together, the largest table first."""
    groups: dict[object, list[ChipConfig]] = {}
    for chip in op.chips:
        names = tuple(port.name for port in chip.inputs + chip.outputs)
        groups.setdefault((names, frozenset(chip.signatures), chip.inferred), []).append(chip)
    return sorted(groups.values(), key=lambda group: -len(group[0].signatures))


class Matrix(NamedTuple):
    targets: list[DType]
    lines: list[tuple[DType, list[bool]]]  # each source, and which targets it has


def conversion_matrix(chip: ChipConfig) -> Matrix | None:
    """The signatures as a source-by-target matrix, if they read best so."""
    if (len(chip.inputs), len(chip.outputs)) != (1, 1):
        return None
    pairs = {(source.dtype, target.dtype) for source, target in chip.signatures}
    sources, targets = (
        [dtype for dtype in DTYPES.values() if any(pair[side] is dtype for pair in pairs)]
        for side in (0, 1)
    )
    if len(pairs) <= len(sources) or any(
        slot.format != ND for signature in chip.signatures for slot in signature
    ):
        return None
    return Matrix(targets, [(it, [(it, target) in pairs for target in targets]) for it in sources])


def attr_summary(attr: Attr) -> str:
    default = _text(attr.meaning(attr.default))
    parts = [attr.type, "required" if attr.required else f"default {default}"]
    if attr.choices:
        parts.append(f"one of {' | '.join(map(_text, attr.choices))}")
    if attr.of:
        parts.append(f"selects the dtype of {' and '.join(attr.of)}")
    return ", ".join(parts)


def _text(value: AttrValue | None) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_text, value))}]"
    return str(value).lower() if isinstance(value, bool) else repr(value)


def mapping_summaries(op: Definition) -> list[tuple[str, str]]:
    onnx = [("ONNX", f"{it.domain}::{it.op}, opsets {opset_spans(it.opsets)}") for it in op.onnx]
    return onnx + [("TensorFlow", it.op) for it in op.tensorflow]


def opset_spans(opsets: tuple[int, ...]) -> str:
    """8-11, 13 for (8, 9, 10, 11, 13)."""
    firsts = [opset for opset in opsets if opset - 1 not in opsets]
    lasts = [opset for opset in opsets if opset + 1 not in opsets]
    return ", ".join(f"{a}" if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True))
