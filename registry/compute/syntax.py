"""Parses the language with `ast`, under limits, into calls of the table's functions.

Mistakes that do not depend on the signature are found here: syntax, names and argument lists.
"""

import ast
import keyword
import math
import re
import warnings
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from opsmith.registry.common import limits
from opsmith.registry.common.errors import suggestion
from opsmith.registry.compute.primitive import REQUIRED
from opsmith.registry.compute.table import ALIASES, FUNCTIONS, PRIMITIVES
from opsmith.registry.datatypes.dtypes import DTYPES, find_dtype

_LONGEST_TEXT = 20 * limits.EXPRESSION_NODES
_TOO_DEEP = f"this nests past the limit of {limits.EXPRESSION_DEPTH} levels; name some of its parts"
_CONSTANTS = {"inf": math.inf, "nan": math.nan, "pi": math.pi, "e": math.e, "newaxis": None}
_MODULES = ("np", "numpy", "math")
_OWN_KEYWORDS = {"if", "else", "in", "is", "not", "and", "or", "None", "True", "False"}
_WORD = re.compile(r"""("[^"\n]*"|'[^'\n]*')|\b[a-z]+\b""")
_OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.FloorDiv: "floor_divide",
    ast.Mod: "mod",
    ast.Pow: "power",
    ast.MatMult: "matmul",
    ast.BitAnd: "bitwise_and",
    ast.BitOr: "bitwise_or",
    ast.BitXor: "bitwise_xor",
    ast.LShift: "left_shift",
    ast.RShift: "right_shift",
    ast.USub: "negative",
    ast.Invert: "invert",
    ast.Not: "logical_not",
    ast.And: "and",
    ast.Or: "or",
    ast.Eq: "equal",
    ast.NotEq: "not_equal",
    ast.Lt: "less",
    ast.LtE: "less_equal",
    ast.Gt: "greater",
    ast.GtE: "greater_equal",
    ast.In: "contains",
    ast.NotIn: "contains",
}
# `x.name`, as an operation on x with further constant arguments.
_PROPERTIES: dict[str, tuple[Any, ...]] = {
    **{name: (name,) for name in ("dtype", "format", "origin_format", "shape", "real", "imag")},
    **{name: (name,) for name in ("kind", "bits", "eps", "tiny")},
    "max": ("highest",),
    "min": ("lowest",),
    "T": ("transpose", None),
    "mT": ("swapaxes", -1, -2),
}
_OF_SHAPE: dict[str, tuple[Any, ...]] = {"ndim": ("len",), "size": ("prod", None, False)}
_ACCUMULATORS = ("sum", "prod", "mean", "cumsum", "cumprod")  # `dtype=` casts their operand
_KEYWORD_ALIASES = {"a_min": "min", "a_max": "max", "value": "fill_value", "dim": "axis"}


@dataclass(frozen=True, slots=True)
class Expr:
    """A primitive applied to all its parameters, or one of the language's own forms:

    literal, name, list, slice-item (`a:b:c`), unpack, if, and, or, dtype, format, origin_format.
    """

    op: str
    args: tuple["Expr", ...]
    line: int
    offset: int
    value: Any = None  # of a literal; a name's spelling; how many members `unpack` expects


class Mistake(NamedTuple):
    message: str
    line: int = 1
    offset: int = 0


class Parsed(NamedTuple):
    assignments: tuple[tuple[str, Expr], ...] = ()
    result: Expr | None = None  # the last line, where a bare expression is wanted
    mistakes: tuple[Mistake, ...] = ()


def split_lines(text: str) -> list[str]:
    """The lines as Python's parser counts them."""
    return re.split(r"\r\n|\r|\n", text)


@lru_cache(maxsize=2048)
def parse(
    text: str, given: tuple[str, ...], outputs: tuple[str, ...] = (), result: bool = False
) -> Parsed:
    """`given` names have values from the start; `result` asks for a final bare expression."""
    if len(text) > _LONGEST_TEXT:
        return Parsed(
            mistakes=(Mistake(f"the text is past the limit of {_LONGEST_TEXT} characters"),)
        )
    parser = _Parser(text, given, outputs)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(parser.source)
    except SyntaxError as error:
        cause = _TOO_DEEP if "too many nested" in error.msg else f"cannot read this: {error.msg}"
        where = (error.lineno or 1, max((error.offset or 1) - 1, 0))
        return Parsed(mistakes=(Mistake(cause, *where),))
    except ValueError:
        return Parsed(
            mistakes=(Mistake("cannot read this: it holds a character that is not text"),)
        )
    except (RecursionError, MemoryError):
        return Parsed(mistakes=(Mistake(_TOO_DEEP),))
    return parser.module(tree, result)


class _Parser:
    def __init__(self, text: str, given: tuple[str, ...], outputs: tuple[str, ...]) -> None:
        self.given, self.outputs = given, outputs
        self.names = {name: name for name in (*given, *outputs)}  # by spelling
        self.assignments: dict[str, Expr] = {}
        self.mistakes: list[Mistake] = []
        self.depth = self.count = 0
        # A port named `from` is given a spelling of the same length that Python's parser takes.
        keywords = [name for name in self.names if keyword.iskeyword(name)]
        masks = {name: name[:-1].upper() + "_" for name in keywords if name not in _OWN_KEYWORDS}
        self.names = {f"{name}_": name for name in keywords} | self.names
        self.names |= {mask: name for name, mask in masks.items()}
        self.source = _WORD.sub(lambda word: masks.get(word[0], word[0]), text)
        self.lines = split_lines(self.source)

    def module(self, tree: ast.Module, wants_result: bool) -> Parsed:
        statements, result = tree.body, None
        last = statements.pop() if wants_result and statements else None
        for statement in statements:
            self.statement(statement)
        if isinstance(last, ast.Expr):
            result = self.expression(last.value)
        elif wants_result:
            self.mistakes.append(Mistake("expected a condition, such as `alpha > 0` or `n == 2`"))
        return Parsed(tuple(self.assignments.items()), result, tuple(dict.fromkeys(self.mistakes)))

    def make(self, at: Any, op: str, *args: Expr, value: Any = None) -> Expr:
        before = self.lines[at.lineno - 1].encode()[: at.col_offset]  # ast counts bytes
        return Expr(op, args, at.lineno, len(before.decode(errors="ignore")), value)

    def literal(self, at: Any, value: Any) -> Expr:
        return self.make(at, "literal", value=value)

    def refuse(self, at: Any, message: str) -> Expr:
        stand_in = self.literal(at, None)
        self.mistakes.append(Mistake(message, stand_in.line, stand_in.offset))
        return stand_in

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign(targets=[ast.Name() as target]):
                self.assign(target, self.expression(node.value))
            case ast.Assign(targets=[ast.Tuple(elts=targets) | ast.List(elts=targets)]):
                members = self.make(node, "unpack", self.expression(node.value), value=len(targets))
                for position, member in enumerate(targets):
                    at = self.literal(member, position)
                    self.assign(member, self.make(member, "subscript", members, at))
            case ast.If():
                self.refuse(node, "there are no `if` statements; write `y = a if condition else b`")
            case _:
                self.refuse(node, "each line must be one assignment, such as `y = x + 1`")

    def assign(self, target: ast.expr, value: Expr) -> None:
        if not isinstance(target, ast.Name):
            self.refuse(target, "only a name can be assigned")
            return
        name = self.names.setdefault(target.id, target.id)
        if name in self.assignments:
            self.refuse(target, f"'{name}' is assigned twice; give the new value a new name")
        elif name in self.given and name not in self.outputs:
            self.refuse(target, f"'{name}' is an input or attribute; give the new value a new name")
        self.assignments.setdefault(name, value)

    def expression(self, node: ast.expr) -> Expr:
        self.count += 1
        if self.count > limits.EXPRESSION_NODES:
            if self.count == limits.EXPRESSION_NODES + 1:
                self.refuse(node, f"the text is past the limit of {limits.EXPRESSION_NODES} terms")
            return self.literal(node, None)
        if self.depth >= limits.EXPRESSION_DEPTH:
            self.mistakes.append(Mistake(_TOO_DEEP, node.lineno))
            return self.literal(node, None)
        self.depth += 1
        found = self.form(node)
        self.depth -= 1
        return found

    def combine(self, at: ast.expr, op: str, *operands: ast.expr | None) -> Expr:
        args = (self.expression(part) if part else self.literal(at, None) for part in operands)
        return self.make(at, op, *args)

    def form(self, node: ast.expr) -> Expr:
        match node:
            case ast.Constant(value=int(value)) if value.bit_length() > 64:
                return self.refuse(node, "this integer is too large; write it as a float")
            case ast.Constant(value=value) if not isinstance(value, bytes | complex):
                return self.literal(node, value)
            case ast.Name(id=spelling) if spelling in self.names:
                return self.make(node, "name", value=self.names[spelling])
            case ast.Name(id=spelling):
                return self.constant(node, spelling)
            case ast.Tuple(elts=members) | ast.List(elts=members) | ast.Set(elts=members):
                return self.combine(node, "list", *members)
            case ast.UnaryOp(op=ast.UAdd()):
                return self.expression(node.operand)
            case ast.UnaryOp():
                return self.combine(node, _OPERATORS[type(node.op)], node.operand)
            case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=2)):
                return self.combine(node, "square", node.left)
            case ast.BinOp():
                return self.combine(node, _OPERATORS[type(node.op)], node.left, node.right)
            case ast.BoolOp():
                return self.combine(node, _OPERATORS[type(node.op)], *node.values)
            case ast.Compare():
                return self.comparison(node)
            case ast.IfExp():
                return self.combine(node, "if", node.test, node.body, node.orelse)
            case ast.Subscript():
                return self.combine(node, "subscript", node.value, node.slice)
            case ast.Slice():
                return self.combine(node, "slice-item", node.lower, node.upper, node.step)
            case ast.Attribute():
                return self.attribute(node)
            case ast.Call():
                return self.call(node)
        kind = re.sub(r"(?<=.)([A-Z])", r" \1", type(node).__name__).lower()
        return self.refuse(node, f"the language has no such form ({kind}); see docs/compute.md")

    def constant(self, at: ast.expr, spelling: str) -> Expr:
        if spelling in _CONSTANTS:
            return self.literal(at, _CONSTANTS[spelling])
        if dtype := find_dtype(spelling):
            return self.literal(at, dtype)
        known = (*self.given, *self.outputs, *self.assignments)
        near = suggestion(spelling, (*known, *_CONSTANTS, *DTYPES, "True", "False", "None"))
        return self.refuse(at, f"unknown name '{spelling}'{near or suggestion(spelling, known)}")

    def comparison(self, node: ast.Compare) -> Expr:
        left, tests = self.expression(node.left), []
        for op, operand in zip(node.ops, node.comparators, strict=True):
            right = self.expression(operand)
            if not isinstance(op, ast.Is | ast.IsNot):
                test = self.make(node, _OPERATORS[type(op)], left, right)
            elif right.op == "literal" and right.value is None:
                test = self.make(node, "is_none", left)
            else:
                test = self.make(node, "equal", left, right)
            negated = isinstance(op, ast.NotIn | ast.IsNot)
            tests.append(self.make(node, "logical_not", test) if negated else test)
            left = right
        return tests[0] if len(tests) == 1 else self.make(node, "and", *tests)

    def is_module(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id in _MODULES and node.id not in self.names

    def attribute(self, node: ast.Attribute) -> Expr:
        if self.is_module(node.value):
            return self.constant(node, node.attr)
        owner = self.expression(node.value)
        if node.attr in _OF_SHAPE:
            owner = self.make(node, "shape", owner)
        known = _PROPERTIES | _OF_SHAPE
        if node.attr not in known:
            return self.refuse(
                node, f"unknown property '{node.attr}'{suggestion(node.attr, known)}"
            )
        op, *constants = known[node.attr]
        return self.make(node, op, owner, *(self.literal(node, value) for value in constants))

    def call(self, node: ast.Call) -> Expr:
        args = [self.expression(arg) for arg in node.args]
        match node.func:
            case ast.Name(id=name):
                pass
            case ast.Attribute(attr=name, value=owner):
                if not self.is_module(owner):
                    if name in ("reshape", "transpose") and len(args) > 1:
                        args = [self.make(node, "list", *args)]
                    args.insert(0, self.expression(owner))
            case _:
                return self.refuse(node, "only the language's functions can be called")
        name = ALIASES.get(name, name)
        if name not in FUNCTIONS and (dtype := find_dtype(name)):
            name, args = "cast", [*args, self.literal(node, dtype)]
        if name not in FUNCTIONS:
            near = suggestion(name, (*FUNCTIONS, *ALIASES))
            return self.refuse(node, f"unknown function '{name}'{near}")
        return self.bind(node, name, args)

    def bind(self, node: ast.Call, name: str, args: list[Expr]) -> Expr:
        params = PRIMITIVES[name].params
        names = [param.name for param in params]
        usage = f"{name}({', '.join(names)})"
        if len(args) > len(params):
            return self.refuse(node, f"too many arguments for {usage}")
        bound = dict(zip(names, args, strict=False))
        for given in node.keywords:
            if given.arg == "dtype" and name in _ACCUMULATORS and "x" in bound:
                bound["x"] = self.make(given, "cast", bound["x"], self.expression(given.value))
                continue
            word = given.arg or "**"
            word = word if word in names else _KEYWORD_ALIASES.get(word, word)
            if word not in names:
                near = suggestion(word, names)
                return self.refuse(given, f"{name} has no argument '{given.arg or word}'{near}")
            if word in bound:
                return self.refuse(given, f"'{word}' is given twice to {usage}")
            bound[word] = self.expression(given.value)
        for param in params:
            if param.name not in bound and param.default is REQUIRED:
                return self.refuse(node, f"{usage} needs its argument '{param.name}'")
            bound.setdefault(param.name, self.literal(node, param.default))
        return self.make(node, name, *(bound[word] for word in names))
