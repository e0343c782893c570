"""Where an operator's InferDataType function and its rows disagree.

Only a function without branches or loops is judged, such as the stub that the vendor's generator
writes, which gives the first output the dtype of the first input.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from opsmith.registry.common.errors import Location
from opsmith.registry.common.limits import SOURCE_BYTES
from opsmith.registry.common.text import read_text
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.importers.cpp.macros import STRING
from opsmith.registry.importers.findings import Finding, ImportedOperator
from opsmith.registry.importers.sources import mentions
from opsmith.registry.lint.ports import some_signatures
from opsmith.registry.model.definition import ChipConfig

_NOT_CODE = re.compile(rf"//[^\n]*|/\*.*?\*/|{STRING}", re.DOTALL)
_BRANCH = re.compile(r"\b(?:if|for|while|switch)\b|[?#{]")
_SETTER = re.compile(r"\bSetOutputDataType\s*\(\s*(\d+)\s*,\s*([^;]*?)\s*\)\s*;")
_GETTER = re.compile(r"\w+->GetInputDataType\s*\(\s*(\d+)\s*\)")
_REGISTERED = r"InferDataType\s*\(\s*(?:\w*::)*(\w+)\s*\)"
_BY_ENUMERATOR = {dtype.ge: dtype for dtype in DTYPES.values()}


def check_inferred_dtypes(definition: ImportedOperator, files: Iterable[Path]) -> Iterator[Finding]:
    op = definition.operator
    for file in (it for it in files if mentions(it, re.compile("InferDataType"))):
        text = _NOT_CODE.sub(
            lambda match: "\n" * match[0].count("\n"), read_text(file, SOURCE_BYTES)
        )
        name = _registered_function(op.name, text)
        function = name and re.search(rf"\b{name}\s*\([^;(){{}}]*\)\s*\{{([^}}]*)\}}", text)
        if not function or _BRANCH.search(function[1]):
            continue
        setters = {int(it[1]): it for it in _SETTER.finditer(function[1])}
        for output, setter in setters.items():
            if (source := _source(setter[2], function[1])) is None:
                continue
            here = Location(str(file), text.count("\n", 0, function.start(1) + setter.start()) + 1)
            for chip in op.chips:
                if cause := _disagreement(chip, output, source):
                    other = definition.place("output", chip.outputs[output].name, chip.name)
                    yield Finding("inferred_dtype_not_in_def", cause, here, other, (chip.name,))


def _registered_function(op: str, text: str) -> str | None:
    op = re.escape(op)
    through_macro = rf"\bIMPL_OP\w*\s*\(\s*{op}\s*\)[^;]*?\.\s*"
    # An OpDef's constructor comes after the previous operator's OP_ADD, and before its own.
    parts = re.split(r"\bOP_ADD\s*\(\s*(\w+)", text)
    own = next((before for before, name in pairwise(parts) if re.fullmatch(op, name)), "")
    match = re.search(through_macro + _REGISTERED, text) or re.search(rf"\bSet{_REGISTERED}", own)
    return match[1] if match else None


def _source(expression: str, body: str) -> int | DType | None:
    """The input whose dtype an expression is, or the dtype that it names."""
    if expression.isidentifier():
        values = re.findall(rf"\b{expression}\s*=\s*([^;]*?)\s*;", body)
        expression = values[0] if len(values) == 1 else expression
    if getter := _GETTER.fullmatch(expression):
        return int(getter[1])
    return _BY_ENUMERATOR.get(expression.rpartition("::")[2])


def _disagreement(chip: ChipConfig, output: int, source: int | DType) -> str | None:
    count = len(chip.inputs)
    read = source + 1 if isinstance(source, int) else 0
    # The getters count tensors, so an optional or dynamic port moves those after it.
    ports = [*chip.inputs[:read], *chip.outputs[: output + 1]]
    if len(ports) != read + output + 1 or any(port.kind != "required" for port in ports):
        return None
    listed: dict[tuple[DType, ...], set[DType]] = {}
    for signature in chip.signatures:
        inputs = tuple(slot.dtype for slot in signature[:count])
        listed.setdefault(inputs, set()).add(signature[count + output].dtype)
    inferred = {it: it[source] if isinstance(source, int) else source for it in listed}
    wrong = [inputs for inputs, dtype in inferred.items() if dtype not in listed[inputs]]
    if not wrong:
        return None
    what = f"the dtype of '{chip.inputs[source].name}'" if isinstance(source, int) else source
    return (
        f"InferDataType gives '{chip.outputs[output].name}' {what}, "
        f"which no row has for the inputs {some_signatures(wrong)}"
    )
