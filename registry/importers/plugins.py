"""ONNX and TensorFlow mappings, from the parser plugins that register them."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from opsmith.registry.common.errors import DefinitionError, InputError, Location
from opsmith.registry.common.limits import SOURCE_BYTES
from opsmith.registry.common.text import read_text
from opsmith.registry.importers.cpp.preprocess import BuildOptions
from opsmith.registry.importers.cpp.program import macro_calls, open_program
from opsmith.registry.importers.cpp.values import TEXT, Braces, Enum, Object, SequenceType, Value
from opsmith.registry.importers.findings import Finding, ImportedOperator
from opsmith.registry.importers.opdef import CANN_NAMES
from opsmith.registry.importers.opdef_ports import cann_enum, word
from opsmith.registry.importers.sources import CPP_SUFFIXES, operator_folder
from opsmith.registry.model.mappings import OnnxMapping, TensorFlowMapping

_REGISTER = "REGISTER_CUSTOM_OP"
_SHARED_FOLDER = "common/src/framework"
_ONNX_ORIGIN = re.compile(r"(.+)::([1-9][0-9]{0,2})::(.+)")
_FRAMEWORK = cann_enum("FrameworkType", "CAFFE MINDSPORE RESERVED TENSORFLOW ANDROID_NN ONNX")
_IMPLY_TYPE = cann_enum("ImplyType", "BUILDIN TVM CUSTOM AI_CPU CCE GELOCAL HCCL")
_INPUT_EDITS = ("DelInputWithCond", "DelInputWithOriginalType", "InputReorderVector")


@dataclass
class Registration(Object):
    callback_setters = (
        "ParseParamsFn",
        "ParseParamsByOperatorFn",
        "FusionParseParamsFn",
        "ParseSubgraphPostFn",
        "ParseOpToGraphFn",
    )
    op: str
    framework: str = ""
    origins: dict[str, Location] = field(default_factory=dict)
    callbacks: list[str] = field(default_factory=list)

    @classmethod
    def create(cls, arguments: list[Value]) -> "Registration":
        return cls(TEXT.construct(arguments))

    def invoke(self, method: str, arguments: list[Value], where: Location) -> Value:
        match method, arguments:
            case "FrameworkType", [framework]:
                self.framework = word(_FRAMEWORK, framework)
            case "OriginOpType", [origins]:
                listed = Braces([origins]) if isinstance(origins, str) else origins
                self.origins |= dict.fromkeys(SequenceType(TEXT).convert(listed).values(), where)
            case _, [str(function)] if method in self.callback_setters:
                if not re.fullmatch(r"(domi::)?AutoMapping(ByOp)?Fn", function):
                    self.callbacks.append("a lambda" if function[0] == "[" else function)
            case _ if method in _INPUT_EDITS:
                self.callbacks.append(method)
            case _ if method != "ImplyType":
                return NotImplemented
        return self


def _members(enum: Enum) -> dict[str, Value]:
    return {name: enum.member(name) for name in enum.codes}


_NAMES = {
    **CANN_NAMES,
    **_members(_FRAMEWORK),
    "FrameworkType": _FRAMEWORK,
    "ImplyType": _IMPLY_TYPE,
    _REGISTER: Registration.type,
}


def _evaluate(file: Path, options: BuildOptions) -> list[Value]:
    with open_program(file, options, _NAMES) as program:
        return [scope.value(call) for call, scope in macro_calls(program, _REGISTER)]


@lru_cache(maxsize=64)
def _evaluate_alone(
    file: Path, text: str, defines: tuple[tuple[str, str | None], ...]
) -> list[Value]:
    """Evaluates a plugin without reading its headers, which a registration hardly ever needs.

    The result then depends only on the text. It is cached, since one plugin may serve many
    operators.
    """
    return _evaluate(file, BuildOptions(defines=dict(defines), reads_headers=False))


class Plugins:
    """Finds the plugins of a definition, reading each folder once."""

    def __init__(self, options: BuildOptions) -> None:
        self._options = options
        self._texts: dict[Path, dict[Path, str]] = {}

    def with_mappings(self, definition: ImportedOperator, path: Path) -> ImportedOperator:
        op, traps = definition.operator, list(definition.traps)
        opsets: dict[tuple[str, str], set[int]] = {}
        tensorflow: dict[TensorFlowMapping, None] = {}
        hooks = list(op.hooks)
        for found in self._registrations(op.name, path, traps):
            hooks += [f"{found.framework} plugin's {name}" for name in found.callbacks]
            for origin, where in found.origins.items():
                onnx = _ONNX_ORIGIN.fullmatch(origin)
                if found.framework == "tensorflow":
                    tensorflow[TensorFlowMapping(origin)] = None
                elif found.framework == "onnx" and onnx:
                    opsets.setdefault((onnx[1], onnx[3]), set()).add(int(onnx[2]))
                else:
                    message = (
                        f"'{origin}' is left out: it is not TensorFlow's, or domain::opset::op"
                    )
                    traps.append(Finding("unreadable", message, where))
        mapped = replace(
            op,
            onnx=tuple(
                OnnxMapping(name, tuple(sorted(numbers)), domain)
                for (domain, name), numbers in opsets.items()
            ),
            tensorflow=tuple(tensorflow),
            hooks=tuple(dict.fromkeys(hooks)),
        )
        return replace(definition, operator=mapped, traps=tuple(traps))

    def _registrations(self, op_name: str, path: Path, traps: list[Finding]) -> list[Registration]:
        found = []
        name = re.compile(rf"\b{re.escape(op_name)}\b")
        for file, text in self._candidates(path).items():
            if op_name not in text or not name.search(text):
                continue
            try:
                found += self._read(file, text)
            except DefinitionError as error:
                for problem in error.problems:
                    message = f"this plugin's mappings are left out: {problem.message}"
                    traps.append(
                        Finding("unreadable", message, problem.location or Location(str(file)))
                    )
        return [each for each in found if isinstance(each, Registration) and each.op == op_name]

    def _read(self, file: Path, text: str) -> list[Value]:
        if _REGISTER in text:
            with suppress(DefinitionError):
                return _evaluate_alone(file, text, tuple(self._options.defines.items()))
        return _evaluate(file, self._options)

    def _candidates(self, path: Path) -> dict[Path, str]:
        above = (folder / _SHARED_FOLDER for folder in Path(os.path.abspath(path)).parents)
        shared = next((folder for folder in above if folder.is_dir()), None)
        own = operator_folder(path)
        texts = self._plugin_texts(own, ("*plugin*", "op_graph/*plugin*", "framework/**/*"))
        return texts | (self._plugin_texts(shared, ("**/*",)) if shared else {})

    def _plugin_texts(self, folder: Path, patterns: tuple[str, ...]) -> dict[Path, str]:
        if folder not in self._texts:
            self._texts[folder] = {}
            for file in sorted(file for pattern in patterns for file in folder.glob(pattern)):
                if file.suffix in CPP_SUFFIXES and file.is_file():
                    with suppress(InputError):
                        self._texts[folder][file] = read_text(file, SOURCE_BYTES)
        return self._texts[folder]
