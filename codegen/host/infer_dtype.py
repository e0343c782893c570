"""The InferDataType function."""

from opsmith.codegen.cpp import spelling
from opsmith.codegen.host.context import function, get_input, read_attrs
from opsmith.codegen.host.dtype_rules import DTypeRule, DTypeTable
from opsmith.codegen.target import Parameter, Target
from opsmith.registry.datatypes.dtypes import DType


def infer_dtype(target: Target, rules: list[DTypeRule]) -> spelling.Section:
    selectors = [a for a in target.attrs if any(rule.selector is a for rule in rules)]
    read = [port for rule in rules if not rule.is_given for port in _ports_read(rule)]
    lines = read_attrs(selectors)
    lines += [
        f"const ge::DataType {p.name} = {get_input(p, 'DataType')};"
        for p in target.inputs
        if p in read
    ]
    has_lists = any(output.port.kind == "dynamic" for output in target.outputs)
    setter = "SetOutputDataTypes(context, " if has_lists else "context->SetOutputDataType("
    for rule in rules:
        if _is_plain(rule) and rule.output not in read:
            lines += [*_remark(rule), f"{setter}{rule.output.index}, {_value(rule)});"]
        else:
            lines += [*_remark(rule), *_declaration(rule)]
            lines.append(f"{setter}{rule.output.index}, {rule.output.name});")
    return function(f"InferDataType{target.op.name}", "InferDataTypeContext", lines)


def _is_plain(rule: DTypeRule) -> bool:
    return rule.is_given or not (rule.selector or isinstance(rule.otherwise, DTypeTable))


def _ports_read(rule: DTypeRule) -> tuple[Parameter, ...]:
    if isinstance(rule.otherwise, DTypeTable):
        return rule.otherwise.keys
    return () if isinstance(rule.otherwise, DType) else (rule.otherwise,)


def _remark(rule: DTypeRule) -> list[str]:
    if not rule.is_ambiguous:
        return []
    return [f"// Several rows differ only in {rule.output.name}; a graph gets the first of them."]


def _value(rule: DTypeRule) -> str:
    if rule.selector and rule.is_given:
        return rule.selector.name
    if isinstance(rule.otherwise, DType):
        return spelling.ge_dtype(rule.otherwise)
    if isinstance(rule.otherwise, Parameter):
        return rule.otherwise.name
    keys = ", ".join(port.name for port in rule.otherwise.keys)
    signatures = "".join(
        f"    {spelling.literal(signature)},\n" for signature in rule.otherwise.signatures
    )
    return f"FirstMatch({{{keys}}}, {{\n{signatures}}})"


def _declaration(rule: DTypeRule) -> list[str]:
    name = rule.output.name
    choices = rule.selector.attr.selects if rule.selector else ()
    value = _value(rule)
    if rule.selector and rule.selector.attr.type == "dtype" and not rule.is_given:
        value = f"{rule.selector.name} != ge::DT_UNDEFINED ? {rule.selector.name} : {value}"
    lines = f"{'' if choices else 'const '}ge::DataType {name} = {value};".splitlines()
    for number, (choice, dtype) in enumerate(choices):
        assert rule.selector
        test = f"if ({rule.selector.name} == {spelling.literal(choice)}) {{"
        lines += [
            f"}} else {test}" if number else test,
            f"    {name} = {spelling.ge_dtype(dtype)};",
        ]
    lines += ["}"] if choices else []
    if isinstance(rule.otherwise, DTypeTable) and not rule.is_given:
        failure = '    return Fail(context, "no declared row has these dtypes");'
        lines += [f"if ({name} == ge::DT_UNDEFINED) {{", failure, "}"]
    return lines
