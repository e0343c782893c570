"""Functions, methods and lambdas: choosing an overload, deducing its template, and calling it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from tree_sitter import Node

from opsmith.registry.importers.cpp.budget import NoConversion, Refusal, spend
from opsmith.registry.importers.cpp.declarations import (
    Declarator,
    read_only_variable,
    read_variable,
)
from opsmith.registry.importers.cpp.macros import WORD
from opsmith.registry.importers.cpp.scope import MISSING, Scope, handles
from opsmith.registry.importers.cpp.syntax import (
    child,
    children,
    declarators,
    has_word,
    text_of,
    unsupported,
    without_template,
)
from opsmith.registry.importers.cpp.values import (
    AUTO,
    POINTER,
    Auto,
    Cell,
    Pointer,
    SequenceType,
    Type,
    ULong,
    Value,
    copied,
    type_of,
    unwrap,
)


@dataclass(frozen=True, slots=True)
class Returned:
    """How a `return` statement leaves its function."""

    result: Value


@dataclass(frozen=True, slots=True)
class Function:
    node: Node  # a function definition or a lambda
    scope: Scope
    template: tuple[Node, ...] = ()

    @property
    def signature(self) -> Node | None:
        layers = declarators(self.node.child_by_field_name("declarator"))
        return next((each for each in layers if each.type.endswith("function_declarator")), None)

    @property
    def parameters(self) -> list[Node]:
        listed = child(self.signature, "parameters").named_children if self.signature else []
        return [each for each in listed if text_of(each) != "void"]

    def enter(
        self, arguments: Sequence[Value], template_arguments: Sequence[Value], this: Value
    ) -> tuple[Scope, int]:
        """The scope that the body runs in, and how many arguments needed a conversion."""
        parameters = self.parameters
        if any(each.type.startswith("variadic") for each in (*parameters, *self.template)):
            raise Refusal("a function with a parameter pack")
        required = sum(1 for each in parameters if each.type == "parameter_declaration")
        if not required <= len(arguments) <= len(parameters):
            raise NoConversion(f"a call with {len(arguments)} arguments", "mend the call")
        outer = self.scope
        if this is not None and not has_word(self.node, "static"):
            outer = outer.nested(this.fields).nested({"this": Pointer([Cell(this)])})
        frame = self._instantiate(outer.nested(), arguments, template_arguments).nested()
        conversions = 0
        for index, parameter in enumerate(parameters):
            variable = _read_parameter(parameter, frame)
            if index < len(arguments):
                argument = arguments[index]
                if variable.type != type_of(unwrap(argument)):
                    conversions += 1
            else:
                argument = outer.evaluate(child(parameter, "default_value"))
            variable.bind(variable.holder(argument), frame)
        return frame, conversions

    def run(self, frame: Scope) -> Value:
        if has_word(self.node, "virtual") or children(self.signature, "virtual_specifier"):
            raise Refusal("a call of a virtual method", "make the method an ordinary one")
        jump = frame.evaluate(child(self.node, "body"))
        if not isinstance(jump, Returned) or jump.result is None:
            return None
        returned = self._return_type(frame)
        cell = returned.holder(jump.result)
        return cell if returned.is_reference else cell.value

    def _return_type(self, frame: Scope) -> Declarator:
        if trailing := children(self.signature, "trailing_return_type"):
            return read_only_variable(trailing[0].named_children[0], frame)
        written = self.node.child_by_field_name("type")
        if written is None:
            return Declarator(AUTO)
        declarator = child(self.node, "declarator")
        return read_variable(self.node, declarator, frame, frame.type(written))

    def _instantiate(
        self, scope: Scope, arguments: Sequence[Value], given: Sequence[Value]
    ) -> Scope:
        if not self.template:
            return scope
        names = [WORD.findall(text_of(each).partition("=")[0])[-1] for each in self.template]
        scope.names |= {name: Auto(name) for name in names} | dict(zip(names, given, strict=False))
        for parameter, argument in zip(self.parameters, arguments, strict=False):
            _deduce(read_only_variable(parameter, scope).type, type_of(unwrap(argument)), scope)
        for name, parameter in zip(names, self.template, strict=True):
            if children(parameter, "=") and isinstance(scope.names[name], Auto):
                scope.names[name] = scope.evaluate(parameter.named_children[-1])
        return scope


def _read_parameter(node: Node, scope: Scope) -> Declarator:
    variable = read_only_variable(node, scope)
    declarator = node.child_by_field_name("declarator")
    if declarator and declarator.type == "array_declarator" and not variable.is_reference:
        variable.type = POINTER
    return variable


def _deduce(pattern: Type | int | None, actual: Type | int | None, scope: Scope) -> None:
    if isinstance(pattern, Auto) and pattern.parameter and actual is not None:
        scope.names[pattern.parameter] = ULong(actual) if isinstance(actual, int) else actual
    elif isinstance(pattern, SequenceType) and isinstance(actual, SequenceType):
        _deduce(pattern.element, actual.element, scope)
        _deduce(pattern.size, actual.size, scope)


@dataclass(frozen=True, slots=True)
class Overloads:
    """The functions of one name."""

    name: str
    functions: tuple[Function, ...]
    template_arguments: tuple[Value, ...] = ()
    this: Value = None  # the object of a method
    are_methods: bool = False

    def __call__(self, *arguments: Value) -> Value:
        function, frame = self.choose(arguments)
        return function.run(frame)

    def instantiate(self, *template_arguments: Value) -> "Overloads":
        return replace(self, template_arguments=template_arguments)

    def choose(self, arguments: Sequence[Value]) -> tuple[Function, Scope]:
        """The only overload that fits, or the only one that fits with no conversion."""
        fitting, mismatch = [], NoConversion(f"'{self.name}', which has no body")
        for function in self.functions:
            try:
                fitting.append(
                    (function, *function.enter(arguments, self.template_arguments, self.this))
                )
            except NoConversion as error:
                mismatch = error
        if not fitting:
            raise mismatch
        best = fitting if len(fitting) == 1 else [each for each in fitting if each[2] == 0]
        if len(best) != 1 or (len(fitting) > 1 and any(each[0].template for each in fitting)):
            raise Refusal(f"which overload of '{self.name}' is meant", "give each its own name")
        return best[0][:2]


def as_function(node: Node, scope: Scope) -> Function:
    definition = without_template(node)
    template = child(node, "parameters").named_children if definition != node else None
    if definition.type != "function_definition" or template == []:
        raise unsupported(node)
    return Function(definition, scope, tuple(template or ()))


@handles("function_definition", "template_declaration")
def _function(node: Node, scope: Scope) -> None:
    definition = without_template(node)
    layers = [*declarators(definition.child_by_field_name("declarator"))]
    if definition.type != "function_definition" and any("function" in e.type for e in layers):
        return  # a prototype
    function = as_function(node, scope)
    name = text_of(layers[-1]).split(":")[-1].strip()
    known = scope.names.get(name) or Overloads(name, (), are_methods=scope.path is None)
    scope.names[name] = replace(known, functions=(*known.functions, function))


@handles("lambda_expression")
def _lambda(node: Node, scope: Scope) -> Overloads:
    if node.child_by_field_name("template_parameters"):
        raise unsupported(node)
    spend(len(text_of(node)) / 8)
    captures = child(node, "captures")
    listed = [each.strip() for each in text_of(captures)[1:-1].split(",")]
    if "*this" in (each.replace(" ", "") for each in listed):
        raise unsupported(captures)
    by_value = WORD.findall(text_of(child(node, "body"))) if "=" in listed else listed
    by_reference = {each[1:].strip() for each in listed if each.startswith("&")}
    copies = {
        name: Cell(copied(unwrap(cell)), cell.type)
        for name in set(by_value) - by_reference
        if isinstance(cell := _local(name, scope), Cell)
    }
    for capture in children(captures, "lambda_capture_initializer"):
        variable = Declarator(AUTO, is_reference=bool(children(capture, "&")))
        initial = scope.evaluate(child(capture, "right"))
        copies[text_of(child(capture, "left"))] = variable.holder(initial)
    return Overloads("a lambda", (Function(node, scope.nested(copies)),))


def _local(name: str, scope: Scope | None) -> Value:
    """A variable of the enclosing function, which is all that a lambda copies."""
    while scope is not None and scope.path is None and "this" not in scope.names:
        if name in scope.names:
            is_static = any(
                scope.names[name] in s.values() for s in scope.program.static_locals.values()
            )
            return MISSING if is_static else scope.names[name]
        scope = scope.parent
    return MISSING
