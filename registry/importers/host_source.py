"""The operators that a C++ file registers with OP_ADD."""

import re
from collections.abc import Iterator
from pathlib import Path

from opsmith.registry.common.errors import DefinitionError, Location, Problem
from opsmith.registry.importers.cpp.budget import Refusal
from opsmith.registry.importers.cpp.global_state import initialise_globals
from opsmith.registry.importers.cpp.preprocess import BuildOptions
from opsmith.registry.importers.cpp.program import macro_calls, open_program
from opsmith.registry.importers.cpp.scope import TranslationUnit
from opsmith.registry.importers.cpp.syntax import child, text_of
from opsmith.registry.importers.findings import ImportedOperator
from opsmith.registry.importers.merge import resolve
from opsmith.registry.importers.opdef import CANN_NAMES, OpAICoreConfig, OpAICoreDef, OpDef
from opsmith.registry.importers.sources import CPP_SUFFIXES, files_under, mentions

_REGISTER_CONFIG = "REGISTER_OP_AICORE_CONFIG"
_MACRO_CALL = re.compile(r"[A-Z][A-Z0-9_]*(?=\s*\()")
# CANN's macros that name an operator without touching its definition.
_HARMLESS_MACRO = re.compile(
    rf"OP_ADD$|{_REGISTER_CONFIG}$|IMPL|TILING|_TPL_|INFER|VERIFY|REG_OP|CUSTOM_OP|_FUNC|FACTORY"
)


def read_definitions(path: Path, options: BuildOptions) -> list[ImportedOperator]:
    with open_program(path, options, CANN_NAMES) as program:
        initialise_globals(program)
        definitions = []
        for call, scope in macro_calls(program, "OP_ADD"):
            with scope.locating_errors(call):
                written = child(call, "arguments").named_children[0]
                name, where = text_of(written), scope.locate(call)
                _refuse_unknown_macros(program, name)
                opdef = scope.type(written).construct([name]).base
                if not isinstance(opdef, OpDef):
                    raise Refusal(f"{name} as an operator", "derive it from OpDef")
                _add_registered_configs(opdef, program, path, options)
                definitions.append(resolve(opdef, _class_location(program, name) or where))
        if not definitions:
            _refuse_unregistered_classes(program)
        return definitions


def _class_location(program: TranslationUnit, name: str) -> Location | None:
    return next((it.location for it in program.unit.mentioning(name) if name in it.names), None)


def _refuse_unknown_macros(program: TranslationUnit, op_name: str) -> None:
    for declaration in program.unit.mentioning(op_name):
        macro = _MACRO_CALL.match(declaration.head)
        if macro and macro[0] != op_name and not _HARMLESS_MACRO.search(macro[0]):
            raise program.namespace(()).unknown(macro[0]).at(declaration.location)


def _refuse_unregistered_classes(program: TranslationUnit) -> None:
    if buried := re.search(rb"\bOP_ADD\s*\(\s*\w+\s*[,)]", program.unit.data):
        refusal = Refusal("an OP_ADD inside braces", "move it out of the function or class")
        raise refusal.at(program.unit.locate(buried.start()))
    for declaration in program.unit.mentioning("OpDef"):
        if derived := re.search(
            r"(\w+)(?:\s+final)?\s*:\s*public\s[\w\s:]*\bOpDef\b", declaration.head
        ):
            message = (
                f"no OP_ADD registers this class, so CANN never sees it; add OP_ADD({derived[1]});"
            )
            raise DefinitionError(Problem(message, declaration.location))


def _add_registered_configs(
    opdef: OpDef, program: TranslationUnit, path: Path, options: BuildOptions
) -> None:
    """CANN applies these before the constructor runs, so an AddConfig there replaces them."""
    own, core = opdef.core, OpAICoreDef()
    _register(core, opdef.name, program)
    for other in _config_files(path, opdef.name):
        with open_program(other, options, CANN_NAMES) as other_program:
            initialise_globals(other_program)
            _register(core, opdef.name, other_program)
    for chip, config in own.chips.items():
        core.add(chip, config, own.added_at[chip])
    own.chips, own.added_at = core.chips, core.added_at
    own.traps += core.traps


def _register(core: OpAICoreDef, op_name: str, program: TranslationUnit) -> None:
    for call, scope in macro_calls(program, _REGISTER_CONFIG):
        with scope.locating_errors(call):
            name, chip, function = child(call, "arguments").named_children
            if text_of(name) == op_name:
                config = OpAICoreConfig.type.convert(scope.value(function)())
                core.add(text_of(chip), config, scope.locate(call))


def _config_files(path: Path, op_name: str) -> Iterator[Path]:
    """The other host files that configure a chip for the operator, as op_host/<chip>/ may hold."""
    if path.resolve().parent.name != "op_host":
        return
    pattern = re.compile(rf"{_REGISTER_CONFIG}\s*\(\s*{re.escape(op_name)}\b")
    for other in files_under(path.parent, CPP_SUFFIXES):
        if other != path and mentions(other, pattern):
            yield other
