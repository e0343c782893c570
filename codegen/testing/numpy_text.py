"""The compute language printed as Python that needs only numpy and golden_helpers.py.j2.

Lists become tuples and dtypes become their names, so that both compare as they do in the language.
"""

import builtins
import json
import keyword
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from opsmith.codegen.cpp import spelling
from opsmith.registry.compute import PRIMITIVES, Value
from opsmith.registry.compute.primitive import REQUIRED
from opsmith.registry.compute.syntax import Expr, Parsed, parse
from opsmith.registry.datatypes.dtypes import DType

_CONDITIONAL, _COMPARISON, _ATOM = 0, 4, 12
# Each operator with its precedence.
_OPERATORS = {
    "or": ("or", 1),
    "and": ("and", 2),
    "equal": ("==", _COMPARISON),
    "not_equal": ("!=", _COMPARISON),
    "less": ("<", _COMPARISON),
    "less_equal": ("<=", _COMPARISON),
    "greater": (">", _COMPARISON),
    "greater_equal": (">=", _COMPARISON),
    "contains": ("in", _COMPARISON),
    "bitwise_or": ("|", 5),
    "bitwise_xor": ("^", 6),
    "bitwise_and": ("&", 7),
    "left_shift": ("<<", 8),
    "right_shift": (">>", 8),
    "add": ("+", 9),
    "subtract": ("-", 9),
    "multiply": ("*", 10),
    "divide": ("/", 10),
    "floor_divide": ("//", 10),
    "mod": ("%", 10),
}
_SPECIAL = ("erf", "erfc", "erfinv", "digamma", "gammaln")
# Each unary form, the least precedence that its operand may have, and its own precedence.
_UNARY = {
    "negative": ("-{}", _ATOM, 11),
    "invert": ("~{}", _ATOM, 11),
    "is_none": ("{} is None", 5, _COMPARISON),
    "present": ("{} is not None", 5, _COMPARISON),
    "lower": ("{}.lower()", _ATOM, _ATOM),
    "shape": ("np.shape({})", 0, _ATOM),
    "len": ("len({})", 0, _ATOM),
    "dtype": ("_dtype({})", 0, _ATOM),
    "finfo": ("_name_of({})", 0, _ATOM),
    "tolist": ("_tolist({})", 0, _ATOM),
    "tuple": ("tuple({})", 0, _ATOM),
    "unsupported": ("_unsupported({})", 0, _ATOM),
    "widen": ("_widen({})", 0, _ATOM),
    "unpack": ("{}", _ATOM, _ATOM),
    **{it: (f"_info({{}}).{it}", 0, _ATOM) for it in ("kind", "bits", "highest", "lowest")},
    **{it: (f"float(_finfo({{}}).{it})", 0, _ATOM) for it in ("eps", "tiny")},
    **{it: (f'_special("{it}", {{}})', 0, _ATOM) for it in _SPECIAL},
}
_EXTREMA = ("maximum", "minimum", "fmax", "fmin")
# On tensors, these need no help with a plain operand.
_TAKE_NUMBERS = ("where", "full_like", "cast", "convert", "view")
_OF_PLAIN = {
    "divide": "_ratio({}, {})",
    "reciprocal": "_ratio(1, {})",
    "rsqrt": '_ratio(1, _math("sqrt", {}))',
    "power": "_raised({}, {})",
    "abs": "abs({})",
    "sign": "_sign_of({})",
    "gcd": "math.gcd({}, {})",
    "invert": "_inverted({})",
    "logical_and": "all([{}, {}])",
    "logical_or": "any([{}, {}])",
    "logical_xor": "(bool({}) != bool({}))",
    "signbit": "(_with_sign(1, {}) < 0)",
    "copysign": "_with_sign({}, {})",
    "gammaln": '_item(_special("gammaln", float({})))',
    "rint": "_whole(round, {})",
    "int": "_whole(int, {})",
    **{name: f"_whole(math.{name}, {{}})" for name in ("floor", "ceil", "trunc")},
}
_MATH = {
    *("sqrt", "cbrt", "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "erf", "erfc"),
    *("hypot", "fmod", "arctan2", "isnan", "isinf", "isfinite"),
    *(f"{arc}{it}{h}" for arc in ("", "arc") for it in ("sin", "cos", "tan") for h in ("", "h")),
}
_SCALARS = ("int", "float", "bool")
_GIVE_PLAIN = (
    *(*_SCALARS, "dtype", "format", "shape", "len"),
    *("tolist", "present", "is_none", "same_pads"),
)
_GIVE_TENSOR = ("cast", "convert", "arange", "array", "full", "zeros", "ones")
_BUILT_IN = {
    "sum": "sum",
    "prod": "math.prod",
    "max": "max",
    "min": "min",
    "all": "all",
    "any": "any",
}
_TAKE_LISTS = ("concat", "stack", "len", "subscript", "present", "dtype", "cast", "unpack")


class NoNumpyForm(Exception):
    """The message completes "... because"."""


def variable(name: str, taken: set[str]) -> str:
    """A name that hides no builtin, module or helper."""
    result = spelling.identifier(name, "value")
    reserved = {"np", "math", "kwargs", *keyword.kwlist, *dir(builtins)}
    while result in reserved or result in taken:
        result += "_"
    taken.add(result)
    return result


def literal(value: Value) -> str:
    if isinstance(value, tuple):
        return tuple_of(map(literal, value))
    if isinstance(value, DType | str):
        return json.dumps(str(value))
    if isinstance(value, float) and not math.isfinite(value):
        return f'float("{value}")'
    return "..." if value is ... else repr(value)


def tuple_of(members: Iterable[str]) -> str:
    listed = list(members)
    return f"({', '.join(listed)}{',' if len(listed) == 1 else ''})"


class FunctionBody:
    """The statements of one function: an operator's, or one of the language's formulas."""

    def __init__(
        self,
        names: Mapping[str, str],
        tensors: Iterable[str],
        taken: set[str],
    ) -> None:
        self.names = dict(names)  # how each name in the language is written here
        self.properties: dict[tuple[str, str], str] = {}  # a port's dtype or format, likewise
        self.lists: set[str] = set()  # the names that hold lists of tensors
        self.formulas: dict[str, None] = {}  # those that have been called
        self.dtypes: set[DType] = set()
        self._tensors, self._taken = set(tensors), taken

    def statements(self, parsed: Parsed, results: Sequence[str]) -> Iterator[str]:
        needed = _always_needed(parsed, results)
        for name, expr in parsed.assignments:
            text, target = self.text(expr), variable(name, self._taken)
            if self._is_tensor(expr):
                self._tensors.add(name)
            if self._is_list(expr):
                self.lists.add(name)
            # A value that only one branch needs may fail in the other, so it is a lambda.
            self.names[name] = target if name in needed else f"{target}()"
            yield f"{target} = {text}" if name in needed else f"{target} = lambda: {text}"

    def text(self, expr: Expr, least: int = _CONDITIONAL) -> str:
        text, precedence = self._printed(expr)
        return text if precedence >= least else f"({text})"

    def _printed(self, expr: Expr) -> tuple[str, int]:
        op, args = expr.op, expr.args
        if op in ("dtype", "format") and (args[0].value, op) in self.properties:
            return self.properties[args[0].value, op], _ATOM
        if op not in (*_TAKE_LISTS, "if") and any(map(self._is_list, args)):
            raise NoNumpyForm(f"it applies {op} to a list of tensors")
        if op == "if":
            test, a = self.text(args[0], 1), self.text(args[1], 1)
            return f"{a} if {test} else {self.text(args[2])}", _CONDITIONAL
        if op in ("and", "or") and self._is_tensor(expr):
            raise NoNumpyForm(f"it applies `{op}` to tensors")
        if call := self._with_numbers(expr):
            return call, _ATOM
        if op in _OPERATORS:
            symbol, precedence = _OPERATORS[op]
            first = self.text(args[0], precedence + (precedence == _COMPARISON))
            rest = (self.text(arg, precedence + 1) for arg in args[1:])
            return f" {symbol} ".join([first, *rest]), precedence
        if op in _UNARY:
            form, least, precedence = _UNARY[op]
            return form.format(self.text(args[0], least)), precedence
        if op == "logical_not" and not self._is_tensor(expr):
            return f"not {self.text(args[0], _COMPARISON)}", 3
        return self._atom(expr), _ATOM

    def _with_numbers(self, expr: Expr) -> str:
        """A helper's call, where Python or numpy would treat a plain number in another way."""
        op, primitive = expr.op, PRIMITIVES.get(expr.op)
        is_pairwise = op in ("max", "min") and not _is_none(expr.args[1])
        if is_pairwise and not self._is_tensor(expr.args[0]):
            return self._with_numbers(replace(expr, op=f"{op}imum", args=expr.args[:2]))
        if op == "round" and not self._is_tensor(expr):
            return self._with_numbers(replace(expr, op="rint", args=expr.args[:1]))
        if op in _EXTREMA:
            return f"_extremum({self._listed(f'np.{op}', expr.args)})"
        if op != "int" and not (primitive and primitive.elementwise):
            return ""
        if not self._is_tensor(expr):
            if op in _OF_PLAIN:
                return _OF_PLAIN[op].format(*(self._plain(arg, "int") for arg in expr.args))
            if op in _MATH:
                return f"_math({self._listed(literal(op), expr.args)})"
            return ""
        numbers = [arg for arg in expr.args if not self._is_tensor(arg)]
        if all(map(_is_small_integer, numbers)) or op in _TAKE_NUMBERS:
            return ""
        if op in ("add", "subtract", "multiply", "divide") and all(map(_is_fraction, numbers)):
            return ""
        if op in _OPERATORS and _OPERATORS[op][1] == _COMPARISON:
            return f"_compare({self._listed(f'np.{op}', expr.args)})"
        return f"_apply({self._listed(_function(op), expr.args)})"

    def _listed(self, first: str, args: Sequence[Expr]) -> str:
        return ", ".join([first, *map(self.text, args)])

    def _atom(self, expr: Expr) -> str:
        args = expr.args
        match expr.op:
            case "literal":
                self.dtypes.update([expr.value] if isinstance(expr.value, DType) else [])
                return literal(expr.value)
            case "name":
                return self.names[expr.value]
            case "list":
                return tuple_of(map(self.text, args))
            case "slice-item":
                bounds = ["" if _is_none(arg) else self._plain(arg, "int") for arg in args]
                return ":".join(bounds).removesuffix(":")
            case "subscript" if args[1].op == "list":
                items = ", ".join(self._plain(item, "int") for item in args[1].args)
                return f"{self.text(args[0], _ATOM)}[{items or '()'}]"
            case "subscript":
                return f"{self.text(args[0], _ATOM)}[{self.text(args[1])}]"
            case "range":
                bounds = [self._plain(arg, "int") for arg in args if not _is_none(arg)]
                return f"tuple(range({', '.join(bounds[:-1] if bounds[-1] == '1' else bounds)}))"
            case name if name in _SCALARS:
                return f"{name}({self._plain(args[0], 'int')})"
            case name if name in _BUILT_IN and not self._is_tensor(expr):
                return f"{_BUILT_IN[name]}({self.text(args[0])})"
        return self._call(expr)

    def _call(self, expr: Expr) -> str:
        name = expr.op
        primitive = PRIMITIVES.get(name)
        if primitive is None:
            raise NoNumpyForm(f"it reads a computed tensor's {name}")
        if primitive.formula:
            self.formulas[name] = None
        arguments = [
            self._plain(a, p.kind) for p, a in zip(primitive.params, expr.args, strict=True)
        ]
        for param in reversed(primitive.params):
            if param.default is REQUIRED or arguments[-1] != literal(param.default):
                break
            arguments.pop()
        call = f"{_function(name)}({', '.join(arguments)})"
        # A Python number takes the dtype of the tensor beside it, which a numpy one would not.
        return call if self._is_tensor(expr) or name == "same_pads" else f"_item({call})"

    def _plain(self, expr: Expr, kind: str) -> str:
        """An argument. A tensor given for a plain parameter, such as axes, becomes its values."""
        reader = {"ints": "_tolist", "int": "_item", "bool": "_item"}.get(kind)
        is_read = reader and expr.op != "slice-item" and self._is_tensor(expr)
        return f"{reader}({self.text(expr)})" if is_read else self.text(expr)

    def _is_tensor(self, expr: Expr) -> bool:
        if expr.op == "name":
            return expr.value in self._tensors
        args = (
            expr.args[1:]
            if expr.op == "if"
            else expr.args[:1]
            if expr.op == "subscript"
            else expr.args
        )
        return expr.op in _GIVE_TENSOR or (
            expr.op not in _GIVE_PLAIN and any(map(self._is_tensor, args))
        )

    def _is_list(self, expr: Expr) -> bool:
        if expr.op == "name":
            return expr.value in self.lists
        is_part = expr.op == "subscript" and expr.args[1].op == "slice-item"
        keeps = expr.op in ("if", "cast") or is_part
        return expr.op == "split" or (keeps and any(map(self._is_list, expr.args)))


def formula_function(name: str) -> tuple[str, FunctionBody]:
    """One of the functions that the language defines in its own terms."""
    params = PRIMITIVES[name].params
    taken: set[str] = set()
    names = {param.name: variable(param.name, taken) for param in params}
    body = FunctionBody(names, [param.name for param in params if param.kind == "tensor"], taken)
    parsed = parse(PRIMITIVES[name].formula, tuple(names), result=True)
    assert parsed.result is not None
    lines = [*body.statements(parsed, []), f"return {body.text(parsed.result)}"]
    signature = ", ".join(
        names[p.name] + ("" if p.default is REQUIRED else f"={literal(p.default)}") for p in params
    )
    return "\n    ".join([f"def _{name}({signature}):", *lines]), body


def _function(name: str) -> str:
    is_numpy = PRIMITIVES[name].function == f"numpy.{name}" and name not in ("where", "concat")
    return f"np.{name}" if is_numpy or name in ("tril", "triu", "take_along_axis") else f"_{name}"


def _is_fraction(expr: Expr) -> bool:
    """Such a literal is allowed only beside floats, and numpy gives it their dtype."""
    return expr.op == "literal" and isinstance(expr.value, float) and expr.value % 1 > 0


def _is_small_integer(expr: Expr) -> bool:
    """numpy gives such a literal the dtype of any tensor beside it."""
    return expr.op == "literal" and type(expr.value) is int and expr.value < 128


def _is_none(expr: Expr) -> bool:
    return expr.op == "literal" and expr.value is None


def _always_needed(parsed: Parsed, results: Sequence[str]) -> set[str]:
    needed = {*results, *(_always_read(parsed.result) if parsed.result else ())}
    for name, expr in reversed(parsed.assignments):
        if name in needed:
            needed |= _always_read(expr)
    return needed


def _always_read(expr: Expr) -> set[str]:
    if expr.op == "name":
        return {expr.value}
    parts = [_always_read(arg) for arg in expr.args]
    if expr.op == "if":
        return parts[0] | (parts[1] & parts[2])
    return parts[0] if expr.op in ("and", "or") else set().union(*parts)
