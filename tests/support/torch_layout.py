"""Runs the launchers and tiling of a torch layout on the simulator, through `opsmith exec`."""

import contextlib
import json
import shutil
from pathlib import Path

from click.testing import CliRunner

import opsmith
from opsmith.cli import main
from opsmith.codegen.cpp.spelling import literal
from opsmith.registry.model.attr_values import attr_value
from opsmith.simulator.evaluate.inputs import members

BUILD = """
cmake_minimum_required(VERSION 3.16)
find_package(ASC REQUIRED)
project(calls LANGUAGES ASC CXX)
set(CMAKE_CXX_STANDARD 17)
file(GLOB_RECURSE sources csrc/*.asc csrc/ops/*.cpp)
add_executable(calls main.cpp ${sources})
target_include_directories(calls PRIVATE csrc)
"""
CPP_TYPES = {"dtype": "int64_t", "int": "int64_t", "str": "string"}


def cpp_type(name):
    if name.startswith("list_"):
        return f"vector<{cpp_type(name.removeprefix('list_'))}>"
    return CPP_TYPES.get(name, name)


def output_ports(op, result):
    return [members(it) for it in ([result] if len(op.outputs) == 1 else result)]


def statement(folder, label, op, inputs, attrs, expected):
    ports = []
    for place, port in enumerate([*inputs, *[None] * (len(op.inputs) - len(inputs))]):
        tensors = []
        for index, array in enumerate(members(tuple(port) if isinstance(port, list) else port)):
            tensor, file = opsmith.Tensor(array), f"{label}-{place}-{index}.in"
            (folder / file).write_bytes(tensor.tobytes())
            tensors.append(f'Input("{file}", {literal(tensor.dtype)}, {literal(tensor.shape)})')
        ports.append(f"Tensors{{{', '.join(tensors)}}}")
    values = []
    for attr in op.attrs:
        value = attr.default if attrs.get(attr.name) is None else attr_value(attr, attrs[attr.name])
        text = literal(value)
        values.append(cpp_type(attr.type) + (text if isinstance(value, tuple) else f"{{{text}}}"))
    widths = tuple(port[0].dtype.bits // 8 if port else 0 for port in expected)
    call = f"{{{{{', '.join(ports)}}}, {{{', '.join(values)}}}}}"
    return f'Run("{label}", Describe{op.name}(), {call}, {literal(widths)});'


def run_calls(folder, device, calls):
    """`calls` are (operator, inputs, attributes). Gives each one's outputs and `Device.run`'s."""
    expected = [output_ports(op, device.run(op, *inputs, **attrs)) for op, inputs, attrs in calls]
    lines = [
        statement(folder, f"call{number}", *call, expected[number])
        for number, call in enumerate(calls)
    ]
    shutil.copy(Path(__file__).with_name("direct_calls.h"), folder)
    body = "\n".join(["aclInit(nullptr);", "aclrtSetDevice(0);", *lines])
    includes = '#include "call.cpp"\n#include "direct_calls.h"'
    (folder / "main.cpp").write_text(f"{includes}\nint main()\n{{\n{body}\n}}\n")
    (folder / "CMakeLists.txt").write_text(BUILD)
    with contextlib.chdir(folder):
        done = CliRunner().invoke(main, ["exec", ".", "--chip", device.chip.family, "--json"])
    assert done.exit_code == 0, done.output
    report = json.loads(done.stdout)
    assert report["faults"] == report["warnings"] == []
    printed = [line.split() for line in report["stdout"].splitlines()]
    results = []
    for number, ports in enumerate(expected):
        wanted = [tensor for port in ports for tensor in port]
        shapes = [tuple(map(int, sizes)) for label, *sizes in printed if label == f"call{number}"]
        assert shapes == [tensor.shape for tensor in wanted], calls[number][0]
        data = (folder / f"call{number}.out").read_bytes()
        for tensor in wanted:
            own, data = data[: len(tensor.tobytes())], data[len(tensor.tobytes()) :]
            results.append((opsmith.Tensor.from_bytes(own, tensor.dtype, tensor.shape), tensor))
    return results, report["launches"]
