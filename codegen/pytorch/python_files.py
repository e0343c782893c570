"""An operator's Python: its typed wrapper, and its test against the golden."""

import ast
import math
from collections.abc import Iterator, Sequence
from typing import Any

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.render import render
from opsmith.codegen.host.dtype_rules import dtype_rules
from opsmith.codegen.host.shapes.infer import ShapeInference
from opsmith.codegen.output.files import File, text_file
from opsmith.codegen.target import Target
from opsmith.codegen.testing.golden import golden
from opsmith.registry.datatypes.dtypes import DTYPES, DType
from opsmith.registry.dispatch.samples import Sample, samples
from opsmith.registry.printing.torch_schema import TORCH_DTYPES, TorchSchema

_TYPES = {"Tensor": "torch.Tensor", "ScalarType": "torch.dtype"}
_TESTED_DTYPES = TORCH_DTYPES.keys() - {DTYPES["complex32"]}  # which numpy lacks


def wrapper_file(target: Target, schema: TorchSchema, package: str) -> File:
    parameters, arguments = [], []
    for place, argument in enumerate(schema.arguments):
        default = "" if argument.default is None else f" = {_default(argument.default)!r}"
        parameters += ["*"] if place == schema.positional else []
        parameters.append(f"{argument.name}: {_annotation(argument.type, 'Sequence')}{default}")
        is_named = place >= schema.positional
        arguments.append(f"{argument.name}={argument.name}" if is_named else argument.name)
    results = [_annotation(it, "list") for it in schema.result_types] or ["None"]
    about = spelling.one_line(target.op.description) or f"{target.op.name} on the NPU."
    escaped = about.replace("\\", "\\\\").replace('"', '\\"')
    text = render(
        "wrapper.py.j2",
        package=package,
        function=schema.name,
        parameters=parameters,
        arguments=arguments,
        result=results[0] if len(results) == 1 else f"tuple[{', '.join(results)}]",
        docstring=f'"""{escaped}"""',
    )
    return text_file(f"{package}/_op_{schema.name}.py", text)


def _default(literal: str) -> object:
    value = ast.literal_eval(literal)
    return tuple(value) if isinstance(value, list) else value


def _annotation(type: str, sequence: str) -> str:
    if type.endswith("?"):
        return f"{_annotation(type[:-1], sequence)} | None"
    if type.endswith("[]"):
        return f"{sequence}[{_annotation(type[:-2], sequence)}]"
    return _TYPES.get(type, type)


def pytest_files(
    target: Target, schema: TorchSchema, shapes: ShapeInference, package: str, notes: list[str]
) -> Iterator[File]:
    op, stem = target.op, target.stem
    text, reason = golden(target, dtype_rules(target) or [])
    yield text_file(f"tests/{stem}/golden.py", text)
    if reason:
        notes.append(f"{op.name}: eject tests/{stem}/golden.py and write it, because {reason}")
    calls = samples(op, [parameter.port.name for parameter in shapes.values_read])
    skip = "" if all(it.is_checked for it in calls) else "eject this file, and give it real shapes"
    inputs = [it.port.name for it in target.inputs]
    test = render(
        "test.py.j2",
        name=op.name,
        stem=stem,
        package=package,
        function=schema.name,
        cases={
            "-".join(map(str, it.signature)): _case(target, schema, it)
            for it in calls
            if all(slot.dtype in _TESTED_DTYPES for slot in _required(it))
        },
        overwritten=[
            inputs.index(it.port.name) if it.port.name in inputs else None for it in target.outputs
        ],
        skip=skip and repr(skip),
    )
    yield text_file(f"tests/test_{stem}.py", test)


def _required(sample: Sample) -> list[Any]:
    ports = zip(sample.chip.inputs + sample.chip.outputs, sample.signature, strict=True)
    return [slot for port, slot in ports if port.kind != "optional"]


def _case(target: Target, schema: TorchSchema, sample: Sample) -> Sequence[str]:
    inputs: list[object] = []
    for port, slot, shape in zip(sample.chip.inputs, sample.signature, sample.shapes, strict=False):
        values = [sample.values[port.name]] if port.name in sample.values else []
        is_given = shape is not None and slot.dtype in _TESTED_DTYPES
        inputs.append((TORCH_DTYPES[slot.dtype].python, shape, *values) if is_given else None)
    meanings = {attr.name: attr.meaning(sample.attrs[attr.name]) for attr in target.op.attrs}
    count = len(inputs)
    described = {
        "input_formats": tuple(slot.format for slot in sample.signature[:count]),
        "output_dtypes": tuple(slot.dtype for slot in sample.signature[count:]),
    }
    return (
        repr(tuple(it.name for it in target.op.chips if sample.signature in it.signatures)),
        repr(inputs),
        _literal({it.name: meanings[it.source.name] for it in schema.attrs}, for_torch=True),
        _literal(meanings | described, for_torch=False),
    )


def _literal(value: Any, for_torch: bool) -> str:
    match value:
        case dict():
            pairs = (f"{name!r}: {_literal(it, for_torch)}" for name, it in value.items())
            return f"{{{', '.join(pairs)}}}"
        case tuple():
            return f"[{', '.join(_literal(it, for_torch) for it in value)}]"
        case DType() if for_torch:
            return f"torch.{TORCH_DTYPES[value].python}" if value in TORCH_DTYPES else "None"
        case DType():
            return repr(value.name)
        case float() if not math.isfinite(value):
            return f"float('{value}')"
    return repr(value)
