"""A case file for TTK, CANN's test kit: one case for each row."""

import csv
import io
from collections.abc import Sequence
from typing import Any

from opsmith.codegen.cpp.spelling import dtype_name
from opsmith.codegen.output.files import BANNER
from opsmith.codegen.target import Target
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.dispatch.samples import Sample


def case_file(target: Target, samples: Sequence[Sample]) -> str:
    """csv has no comments, so the banner heads an empty last column, which TTK passes over."""
    signatures = {chip.name: set(chip.signatures) for chip in target.op.chips}
    cases = []
    for number, sample in enumerate(samples):
        socs = tuple(
            _soc_name(name) for name, declared in signatures.items() if sample.signature in declared
        )
        cases.append(
            _case(target, number, sample)
            | {"soc_series": socs if len(socs) < len(signatures) else ""}
        )
    text = io.StringIO()
    writer = csv.DictWriter(text, [*cases[0], BANNER], lineterminator="\n")
    writer.writeheader()
    writer.writerows(cases)
    return text.getvalue()


def _soc_name(family: str) -> str:
    letters = family.rstrip("_0123456789bpx") or family
    return letters.title() + family.removeprefix(letters).upper()


def _case(target: Target, number: int, sample: Sample) -> dict[str, object]:
    chip, count = sample.chip, len(sample.chip.inputs)
    dtypes = [dtype_name(slot.dtype) for slot in sample.signature]
    case: dict[str, object] = {
        "testcase_name": "_".join([target.stem, f"{number:03}", *dict.fromkeys(dtypes)]),
        "op_name": target.stem,
    }
    columns = {
        "shapes": [tuple(it) if isinstance(it, list) else it for it in sample.shapes],
        "dtypes": _by_member(sample, dtypes),
        "formats": _by_member(sample, [slot.format for slot in sample.signature]),
    }
    for side, part in (("input", slice(count)), ("output", slice(count, None))):
        case |= {f"{side}_{name}": tuple(cells[part]) for name, cells in columns.items()}
    is_signed = all(slot.dtype.kind != "uint" for slot in sample.signature[count:])
    names = [port.name for port in chip.inputs]
    return case | {
        "attributes": {k: _plain(v) for k, v in {**sample.attrs, **sample.values}.items()},
        "input_data_ranges": tuple(
            _range(slot.dtype, is_signed) for slot in sample.signature[:count]
        ),
        "output_inplace_indexes": tuple(
            names.index(p.name) for p in chip.outputs if p.name in names
        ),
        "remark": "" if sample.is_checked else "shapes and attributes are placeholders",
    }


def _by_member(sample: Sample, cells: Sequence[str]) -> list[Any]:
    pairs = zip(sample.shapes, cells, strict=True)
    return [(cell,) * len(shape) if isinstance(shape, list) else cell for shape, cell in pairs]


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(member) for member in value]
    return value.code if isinstance(value, DType) else value


def _range(dtype: DType, is_signed: bool) -> tuple[int, int]:
    """Small integers are sound as indices, divisors and exponents alike."""
    if dtype.kind == "bool" or dtype.bits == 1:
        return 0, 1
    if dtype.is_integer:
        return 1, 7
    return (-2, 2) if is_signed else (0, 4)
