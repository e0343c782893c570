"""golden.py: the operator's meaning in numpy, in the convention of CANN's test kit."""

import re
from collections.abc import Iterable

from opsmith.codegen.cpp.helpers import helpers_for
from opsmith.codegen.cpp.render import render
from opsmith.codegen.cpp.spelling import dtype_name
from opsmith.codegen.host.dtype_rules import DTypeRule, DTypeTable
from opsmith.codegen.target import Parameter, Target
from opsmith.codegen.testing.numpy_text import (
    FunctionBody,
    NoNumpyForm,
    formula_function,
    literal,
    tuple_of,
    variable,
)
from opsmith.registry.compute.plain import highest, lowest
from opsmith.registry.compute.specialise import parse_operator
from opsmith.registry.datatypes.dtypes import DTYPES, DType

_ALWAYS = (
    "bool",
    "int8",
    "int32",
    "int64",
    "float16",
    "float32",
    "float64",
    "complex64",
    "complex128",
)
_PAIRED = DTYPES["complex32"]
# ml_dtypes' names, where they differ from ours.
_ML_DTYPES = {
    "float8_e8m0": "float8_e8m0fnu",
    **{name: f"{name}fn" for name in ("float4_e2m1", "float6_e2m3", "float6_e3m2")},
}


def golden(target: Target, rules: list[DTypeRule]) -> tuple[str, str]:
    """The file's body, and why its function only raises an error, if it does."""
    taken: set[str] = set()
    inputs = {p.port.name: variable(p.port.name, taken) for p in target.inputs}
    attrs = {attr.name: variable(attr.name, taken) for attr in target.op.attrs}
    body = FunctionBody(inputs | attrs, inputs, taken)
    try:
        lines = [*_arguments(target, body), *_computation(target, body, rules, taken)]
        helpers, dtypes = _helpers("\n".join(lines), body)
        reason = ""
    except NoNumpyForm as error:
        reason = str(error)
        message = f"write this golden after `opsmith gen --eject`: {reason}"
        lines, helpers, dtypes = [f"raise NotImplementedError({literal(message)})"], [], set()
    dtypes.update(dtype for port in target.parameters for dtype in target.dtypes(port))
    code = "\n".join([*helpers, *lines])
    text = render(
        "golden.py.j2",
        name=target.op.name,
        stem=target.stem,
        modules=[it for it in ("importlib", "math") if re.search(rf"\b{it}[.,]", code)],
        dtypes=_dtype_table(dtypes) if helpers else [],
        helpers=helpers,
        parameters=_parameters(target, inputs, attrs),
        lines=lines,
    )
    return text, reason


def _parameters(target: Target, inputs: dict[str, str], attrs: dict[str, str]) -> list[str]:
    """Inputs come by position and attributes by name, unless Python cannot have that name."""
    last_required = max((p.index for p in target.inputs if p.port.kind != "optional"), default=-1)
    positional = [
        inputs[p.port.name] + ("=None" if p.index > last_required else "") for p in target.inputs
    ]
    named = [
        attr.name + ("" if attr.default is None else f"={literal(attr.meaning(attr.default))}")
        for attr in target.op.attrs
        if attrs[attr.name] == attr.name
    ]
    return [*positional, *(["*", *named] if named else []), "**kwargs"]


def _arguments(target: Target, body: FunctionBody) -> Iterable[str]:
    for parameter in target.inputs:
        name = parameter.port.name
        body.properties[name, "format"] = _format("input", parameter)
        if _PAIRED in target.dtypes(parameter):
            yield f"{body.names[name]} = _from_pairs({body.names[name]}, kwargs, {parameter.index})"
        if parameter.port.kind == "dynamic":
            body.lists.add(name)
            yield f"{body.names[name]} = _tuples({body.names[name]})"
    for attr in target.op.attrs:
        value = name = body.names[attr.name]
        if name != attr.name:
            value = f"kwargs.get({literal(attr.name)}, {literal(attr.default)})"
        if attr.type in ("float", "list_float"):
            value = f"_single({value})"
        elif attr.type == "dtype" or attr.type.startswith("list"):
            value = f"{'_name_of' if attr.type == 'dtype' else '_tuples'}({value})"
        if attr.nullable and name == attr.name and value != name:
            value = f"None if {name} is None else {value}"
        if value != name:
            yield f"{name} = {value}"
        if attr.nullable:
            body.dtypes.update([attr.default] if isinstance(attr.default, DType) else [])
            unset = (
                f"_single({literal(attr.default)})"
                if attr.type == "float"
                else literal(attr.default)
            )
            yield f"{name} = None if {name} == {unset} else {name}"


def _format(side: str, parameter: Parameter) -> str:
    return f'kwargs.get("{side}_formats", ["ND"] * {parameter.index + 1})[{parameter.index}]'


def _computation(
    target: Target, body: FunctionBody, rules: list[DTypeRule], taken: set[str]
) -> list[str]:
    op = target.op
    if op.compute is None or len(rules) != len(target.outputs):
        raise NoNumpyForm("it has no compute:")
    parsed, _ = parse_operator(
        op, [p.port for p in target.inputs], [p.port for p in target.outputs]
    )
    lines, dtypes = [], {}
    for rule in rules:
        name = rule.output.port.name
        dtypes[name] = variable(f"{name}_dtype", taken)
        usual = _usual_dtype(rule, body, dtypes)
        lines.append(f"{dtypes[name]} = _output_dtype(kwargs, {rule.output.index}, {usual})")
        if rule.selector and rule.selector.attr.type == "dtype" and not rule.is_given:
            lines.append(f"{body.names[rule.selector.attr.name]} = {dtypes[name]}")
        if name not in body.names:
            body.properties[name, "dtype"] = dtypes[name]
            body.properties[name, "format"] = _format("output", rule.output)
    names = [output.port.name for output in target.outputs]
    lines += body.statements(parsed, names)
    results = [_result(target, it, body, dtypes[it.port.name]) for it in target.outputs]
    if len(results) != 1:
        return [*lines, f"return [{', '.join(results)}]"]
    is_list = target.outputs[0].port.kind == "dynamic"
    return [*lines, f"return list({results[0]})" if is_list else f"return {results[0]}"]


def _result(target: Target, output: Parameter, body: FunctionBody, dtype: str) -> str:
    if output.port.name not in body.names:
        return "None"
    result = f"_cast({body.names[output.port.name]}, {dtype})"
    return f"_to_pairs({result}, {dtype})" if _PAIRED in target.dtypes(output) else result


def _usual_dtype(rule: DTypeRule, body: FunctionBody, outputs: dict[str, str]) -> str:
    """An output's dtype for a caller that does not say it."""

    def of(port: Parameter) -> str:
        name = port.port.name
        return outputs[name] if port.is_output else f"_dtype({body.names[name]})"

    if rule.is_given:
        assert rule.selector
        return body.names[rule.selector.attr.name]
    if isinstance(rule.otherwise, DTypeTable):
        keys = [at for at, key in enumerate(rule.otherwise.keys) if key.port.kind != "optional"]
        table = {
            tuple(signature[at] for at in keys): signature[-1]
            for signature in reversed(rule.otherwise.signatures)
        }
        items = "".join(f"    {literal(key)}: {literal(it)},\n" for key, it in table.items())
        usual = f"{{\n{items}}}.get({tuple_of(of(rule.otherwise.keys[at]) for at in keys)})"
    else:
        usual = literal(rule.otherwise) if isinstance(rule.otherwise, DType) else of(rule.otherwise)
    if rule.selector is None:
        return usual
    if rule.selector.attr.type == "dtype":
        return f"{body.names[rule.selector.attr.name]} or {usual}"
    selects = ", ".join(f"{literal(key)}: {literal(it)}" for key, it in rule.selector.attr.selects)
    return f"{{{selects}}}.get({body.names[rule.selector.attr.name]}, {usual})"


def _helpers(code: str, body: FunctionBody) -> tuple[list[str], set[DType]]:
    """The functions that the code calls, and the dtypes that it and they name."""
    formulas: dict[str, str] = {}
    pending, dtypes = list(body.formulas), set(body.dtypes)
    for name in pending:
        if name not in formulas:
            formulas[name], inner = formula_function(name)
            pending += inner.formulas
            dtypes |= inner.dtypes
    code = "\n".join([*formulas.values(), code])
    helpers = [*helpers_for(code, ("golden_helpers.py.j2",)), *formulas.values()]
    defined = set(re.findall(r"^def (\w+)", "\n".join(helpers), re.MULTILINE))
    bare = re.sub(r'"(?:\\.|[^"\\])*"', "", code)
    if missing := sorted(set(re.findall(r"(?<![\w.])(_\w+)[(,]", bare)) - defined):
        raise NoNumpyForm(f"opsmith cannot print {missing[0].removeprefix('_')} as numpy")
    return helpers, dtypes


def _dtype_table(dtypes: set[DType]) -> list[tuple[str, str]]:
    table = []
    for dtype in DTYPES.values():
        if dtype in dtypes or dtype.name in _ALWAYS:
            spellings = dict.fromkeys([dtype_name(dtype), _ML_DTYPES.get(dtype.name, dtype.name)])
            has_range = dtype.is_float or dtype.is_integer
            limits = (lowest(dtype), highest(dtype)) if has_range else (0, 1)
            fields = (dtype.code, dtype.kind, dtype.bits, *limits, tuple(spellings))
            table.append((dtype.name, literal(fields)))
    return table
