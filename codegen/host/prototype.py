"""The REG_OP prototype, through which graphs are built."""

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.render import render
from opsmith.codegen.host.context import host_file
from opsmith.codegen.host.definition import attr_type_name, default_literal
from opsmith.codegen.output.files import File
from opsmith.codegen.target import Parameter, Target
from opsmith.registry.model.definition import Attr


def prototype_files(target: Target, notes: list[str]) -> list[File]:
    described = [(p.port.name, p.port.description) for p in target.parameters]
    described += [(attr.name, attr.description) for attr in target.op.attrs]
    # The macros only paste and quote a name, so it may be a C++ keyword but has no punctuation.
    if odd := [name for name, _ in described if not name.isidentifier()]:
        notes.append(f"{target.op.name} gets no REG_OP prototype, which cannot name {odd[0]!r}")
        return []
    remarks = [target.op.description, *(f"{name}: {text}" for name, text in described if text)]
    code = render(
        "prototype.h.j2",
        name=target.op.name,
        notes=[remark for remark in remarks if remark],
        clauses=[*(_port(target, p) for p in target.parameters), *map(_attr, target.op.attrs)],
    )
    section = spelling.Section(code, ('"graph/operator_reg.h"', '"graph/types.h"'))
    return [host_file(f"op_graph/{target.stem}_proto.h", section)]


def _port(target: Target, parameter: Parameter) -> str:
    kind = parameter.port.kind
    macro = "OUTPUT" if parameter.is_output else "INPUT"
    if kind == "dynamic":
        macro = f"DYNAMIC_{macro}"
    elif kind != "required" and not parameter.is_output:
        macro = "OPTIONAL_INPUT"
    opening = f".{macro}({parameter.port.name}, TensorType"
    dtypes = [spelling.ge_dtype(dtype).removeprefix("ge::") for dtype in target.dtypes(parameter)]
    return spelling.wrapped(f"{opening}({{", dtypes, "}))", 4) if dtypes else f"{opening}::ALL())"


def _attr(attr: Attr) -> str:
    head = f"{attr.name}, {attr_type_name(attr.type)}"
    return f".REQUIRED_ATTR({head})" if attr.required else f".ATTR({head}, {default_literal(attr)})"
