"""What host functions share: reading attributes and inputs, and the helpers that they call."""

import re
from collections.abc import Container, Sequence

from opsmith.codegen.cpp import spelling
from opsmith.codegen.cpp.helpers import helpers_for
from opsmith.codegen.cpp.render import render
from opsmith.codegen.output.files import File, cpp_file
from opsmith.codegen.target import Attribute, Parameter

SUCCESS = "ge::GRAPH_SUCCESS"

_LIBRARIES = (
    "host_helpers.h",
    "list_helpers.h",
    "number_helpers.h",
    "shape_helpers.h",
    "onnx_helpers.h",
    "tiling_helpers.h",
)
_STANDARD_HEADERS = {
    "<algorithm>": r"std::(min|max|equal|find|copy|count|sort|remove|replace|swap|"
    r"transform)\w*[(<]",
    "<cmath>": r"std::(a?(sin|cos|tan)|abs|ceil|copysign|erf|exp|floor|fmod|hypot|is[fin]|log|"
    r"nearbyint|pow|sqrt|trunc|cbrt|fabs|lgamma|signbit)",
    "<cctype>": r"std::tolower",
    "<cstdint>": r"\bu?int\d+_t|INT64_M",
    "<cstdio>": r"std::fprintf",
    "<cstdlib>": r"std::(strtof|abs)",
    "<functional>": r"std::(bit_|plus|multiplies)",
    "<limits>": r"std::numeric_limits",
    "<numeric>": r"std::accumulate",
    "<stdexcept>": r"std::invalid_argument",
    "<string>": r"std::string",
    "<utility>": r"std::pair",
    "<vector>": r"std::vector",
}
# Each attribute type in C++, and how to read number {} of `attrs`.
_ATTRIBUTES = {
    "bool": ("bool", "*attrs->GetBool({})"),
    "int": ("int64_t", "*attrs->GetInt({})"),
    "float": ("float", "*attrs->GetFloat({})"),
    "str": ("std::string", "attrs->GetStr({})"),
    "dtype": ("ge::DataType", "static_cast<ge::DataType>(*attrs->GetInt({}))"),
    "list_bool": (
        "std::vector<bool>",
        "ToVector(*attrs->GetAttrPointer<gert::TypedContinuousVector<bool>>({}))",
    ),
    "list_int": ("std::vector<int64_t>", "ToVector(*attrs->GetListInt({}))"),
    "list_float": ("std::vector<float>", "ToVector(*attrs->GetListFloat({}))"),
    "list_list_int": ("std::vector<std::vector<int64_t>>", "ToVectors(*attrs->GetListListInt({}))"),
}


def attr_type(attribute: Attribute) -> str:
    return _ATTRIBUTES[attribute.attr.type][0]


def read_attrs(attributes: Sequence[Attribute]) -> list[str]:
    """Lines that put attributes into variables of their names, given a `context`.

    A float is widened, since the compute language works on plain numbers in double precision.
    """
    if not attributes:
        return []
    return [
        "const gert::RuntimeAttrs* attrs = context->GetAttrs();",
        f"if (attrs == nullptr || attrs->GetAttrNum() < {max(a.index for a in attributes) + 1}) {{",
        '    return Fail(context, "an attribute is missing");',
        "}",
        *(
            f"const {'double' if a.attr.type == 'float' else attr_type(a)} {a.name} = "
            f"{_ATTRIBUTES[a.attr.type][1].format(a.index)};"
            for a in attributes
        ),
    ]


def get_input(parameter: Parameter, what: str, member: str = "0") -> str:
    """The call for an input's Shape, Desc, Tensor or DataType. Of a list, it gets one member's.

    These calls count declared ports, so they stay right when an earlier optional input is absent.
    """
    if parameter.port.kind == "dynamic":
        return f"context->GetDynamicInput{what}({parameter.index}, {member})"
    kind = "Required" if parameter.port.kind == "required" else "Optional"
    return f"context->Get{kind}Input{what}({parameter.index})"


def function(
    name: str, context: str, lines: Sequence[str], result: str = SUCCESS
) -> spelling.Section:
    """A callback that takes a gert context."""
    code = render("callback.cpp.j2", name=name, context=context, lines=lines, result=result)
    return spelling.Section(code, ('"register/op_impl_registry.h"',))


def in_namespace(name: str, *sections: spelling.Section) -> spelling.Section:
    code = "\n\n".join(section.code.strip("\n") for section in sections)
    opening, closing = f"namespace {name}".strip(), f"}} // namespace {name}".strip()
    includes = tuple(header for section in sections for header in section.includes)
    return spelling.Section(f"{opening} {{\n{code}\n{closing}", includes)


def host_file(
    path: str,
    *sections: spelling.Section,
    is_stub: bool = False,
    held: Sequence[spelling.Section] = (),
) -> File:
    """A host source file, with the helpers and standard headers that its sections use.

    The `held` sections come first, and bring their own.
    """
    code = "\n".join(section.code for section in sections)
    head = spelling.Section("", _standard_headers(code)) if is_stub else helper_section(code)
    return cpp_file(path, head, *held, *sections, is_stub=is_stub)


def helper_section(code: str, provided: Container[str] = ()) -> spelling.Section:
    """The helpers and standard headers that some code needs, other than those `provided`."""
    helpers = helpers_for(code, _LIBRARIES, provided)
    head = in_namespace("", *map(spelling.Section, helpers)).code if helpers else ""
    return spelling.Section(head, _standard_headers(code + head))


def _standard_headers(code: str) -> tuple[str, ...]:
    return tuple(name for name, usage in _STANDARD_HEADERS.items() if re.search(usage, code))
