"""Types as they are written, variables, aliases and enums."""

from dataclasses import dataclass

from tree_sitter import Node

from opsmith.registry.importers.cpp.budget import spend
from opsmith.registry.importers.cpp.scope import Scope, handles
from opsmith.registry.importers.cpp.syntax import (
    child,
    children,
    declarators,
    has_word,
    text_of,
    unsupported,
)
from opsmith.registry.importers.cpp.values import (
    AUTO,
    CHAR,
    DOUBLE,
    LONG,
    POINTER,
    TEXT,
    Auto,
    Braces,
    Cell,
    Container,
    Enum,
    Object,
    SequenceType,
    Type,
    Value,
    type_of,
    unwrap,
)


@dataclass(slots=True)
class Declarator:
    """What a declaration says of one name, or of the names in `auto [a, b]`."""

    type: Type
    name: Node | None = None
    is_reference: bool = False
    is_const: bool = False

    def holder(self, initial: Value) -> Cell:
        """The cell that the variable names, given what initialises it."""
        value = unwrap(initial)
        if self.is_reference and not isinstance(value, Braces):
            same = self.type in (AUTO, type_of(value)) or isinstance(value, Object)
            if isinstance(initial, Cell) and (same or not self.is_const):
                return initial
            if same:
                return Cell(value)
        return Cell(self.type.convert(value), self.type)

    def bind(self, cell: Cell, scope: Scope) -> None:
        if self.name is None:
            return
        if self.name.type != "structured_binding_declarator":
            scope.define(text_of(self.name).split(":")[-1].strip(), cell)
            return
        value = unwrap(cell)
        parts = value.cells if isinstance(value, Container) else value.fields.values()
        for name, part in zip(self.name.named_children, parts, strict=True):
            scope.define(text_of(name), part)


def read_variable(
    declaration: Node, declarator: Node | None, scope: Scope, base: Type
) -> Declarator:
    spend(3)
    variable = Declarator(base, is_const=has_word(declaration, "const", "constexpr"))
    for layer in declarators(declarator):
        kind = layer.type.removeprefix("abstract_")
        if kind == "reference_declarator":
            variable.is_reference = True
        elif kind in ("pointer_declarator", "array_declarator") and variable.type is CHAR:
            variable.type = TEXT
        elif kind == "pointer_declarator":
            variable.type = POINTER
        elif kind == "array_declarator":
            written = layer.child_by_field_name("size")
            size = scope.value(written) if written else AUTO
            length = size if isinstance(size, Auto) else LONG.convert(size)
            variable.type = SequenceType(variable.type, length)
        elif kind.endswith("identifier") or kind == "structured_binding_declarator":
            variable.name = layer
        elif kind not in ("init_declarator", "function_declarator", "parenthesized_declarator"):
            raise unsupported(layer)
    return variable


def read_only_variable(node: Node, scope: Scope) -> Declarator:
    """The variable of a parameter, a range loop or a bare type."""
    base = scope.type(child(node, "type"))
    return read_variable(node, node.child_by_field_name("declarator"), scope, base)


def initialise(variable: Declarator, initialiser: Node | None, scope: Scope, direct: bool) -> Cell:
    """`direct` is for `T x(a)` and `T x{a}`, as against `T x = a`."""
    if initialiser is None:
        return Cell(variable.type.default(), variable.type)
    if not direct:
        return variable.holder(scope.evaluate(initialiser))
    arguments = [scope.evaluate(each) for each in initialiser.named_children]
    if len(arguments) == 1 and (variable.is_reference or variable.type == AUTO):
        return variable.holder(arguments[0])
    return Cell(create(variable.type, arguments, initialiser), variable.type)


def create(kind: Type, arguments: list[Value], written: Node) -> Value:
    values = [unwrap(argument) for argument in arguments]
    if written.type == "initializer_list":
        return kind.from_braces(Braces(values))
    return kind.construct(values)


def initialisers(declaration: Node) -> list[tuple[Node, Node | None, bool]]:
    """Each declarator, with its initialiser and whether that follows it with no `=`."""
    found = []
    for declarator in declaration.children_by_field_name("declarator"):
        parts = declarator.children if declarator.type == "init_declarator" else [declarator]
        follower = parts[0].next_sibling
        if follower is not None and follower.type == "=":
            found.append((parts[0], follower.next_sibling, False))
        else:
            direct = follower is not None and follower.type in ("argument_list", "initializer_list")
            found.append((parts[0], follower if direct else None, direct))
    return found


def is_function(declarator: Node) -> bool:
    layers = [layer.type for layer in declarators(declarator)]
    return layers[-2:-1] == ["function_declarator"]


@handles("declaration", "field_declaration")
def _declaration(node: Node, scope: Scope) -> None:
    statics = scope.program.static_locals
    if has_word(node, "static") and node.parent and node.parent.type == "compound_statement":
        if node.start_byte not in statics:
            inner = scope.nested()
            _declare_variables(node, inner)
            statics[node.start_byte] = inner.names
        scope.names.update(statics[node.start_byte])
    else:
        _declare_variables(node, scope)


def _declare_variables(node: Node, scope: Scope) -> None:
    wanted = []
    for declarator, initialiser, direct in initialisers(node):
        if is_function(declarator):
            initialiser, direct = _arguments_in(declarator, scope), True
            if initialiser is None:
                continue
        elif initialiser is None and _is_defined_elsewhere(node):
            continue
        wanted.append((declarator, initialiser, direct))
    if wanted or not node.child_by_field_name("declarator"):
        base = scope.type(child(node, "type"))
    for declarator, initialiser, direct in wanted:
        variable = read_variable(node, declarator, scope, base)
        variable.bind(initialise(variable, initialiser, scope, direct), scope)


def _is_defined_elsewhere(node: Node) -> bool:
    is_member = node.type == "field_declaration"
    return has_word(node, "extern") or (is_member and not has_word(node, "inline"))


def _arguments_in(declarator: Node, scope: Scope) -> Node | None:
    """The grammar reads `T x(a, b)` as a prototype. Its arguments, unless it really is one."""
    call = [*declarators(declarator)][-2]
    parameters = child(call, "parameters").named_children
    if not parameters or has_word(parameters[0], "const") or parameters[0].type == "...":
        return None
    first = parameters[0].child_by_field_name("type")
    if first is None or first.type not in ("type_identifier", "qualified_identifier"):
        return None
    is_named = [*declarators(parameters[0].child_by_field_name("declarator"))][:1]
    if [each.type for each in is_named] == ["identifier"] or isinstance(
        scope.evaluate(first), Type
    ):
        return None
    statement = scope.program.unit.parse(call.start_byte, call.end_byte).named_children[0]
    if statement.has_error:
        raise unsupported(declarator)
    return child(statement.named_children[0], "arguments")


@handles("type_descriptor")
def _type_descriptor(node: Node, scope: Scope) -> Value:
    if node.child_by_field_name("declarator"):
        return read_only_variable(node, scope).type
    return scope.evaluate(child(node, "type"))  # in <N>, the grammar takes a constant for a type


@handles("placeholder_type_specifier")
def _auto(node: Node, scope: Scope) -> Type:
    if children(node, "decltype"):
        raise unsupported(node)
    return AUTO


@handles("decltype")
def _decltype(node: Node, scope: Scope) -> Type:
    if node.named_children[0].type != "identifier":
        raise unsupported(node)
    return type_of(scope.value(node.named_children[0]))


@handles("sized_type_specifier")
def _sized_type(node: Node, scope: Scope) -> Value:
    words = text_of(node).split()
    if "double" in words:
        return DOUBLE
    bits = next((n for word, n in (("long", 64), ("short", 16), ("char", 8)) if word in words), 32)
    return scope.program.library[f"uint{bits}_t" if "unsigned" in words else f"int{bits}_t"]


@handles("alias_declaration", "type_definition")
def _alias(node: Node, scope: Scope) -> None:
    is_typedef = node.type == "type_definition"
    variable = read_only_variable(node if is_typedef else child(node, "type"), scope)
    if variable.is_reference:
        raise unsupported(node)
    name = variable.name if is_typedef and variable.name else child(node, "name")
    scope.define(text_of(name), variable.type)


@handles("namespace_alias_definition")
def _namespace_alias(node: Node, scope: Scope) -> None:
    first, *rest = text_of(node.named_children[-1]).replace("::", " ").split()
    namespace = scope.lookup(first)
    for name in rest:
        namespace = namespace.member(name)
    scope.define(text_of(child(node, "name")), namespace)


@handles("using_declaration")
def _using(node: Node, scope: Scope) -> None:
    if not children(node, "namespace"):  # Program has already recorded each `using namespace`
        name = node.named_children[-1]
        scope.define(text_of(name).split(":")[-1].strip(), scope.evaluate(name))


@handles("enum_specifier")
def _enum(node: Node, scope: Scope) -> Type:
    name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
    if body is None:
        return scope.type(child(node, "name"))
    enum = Enum(text_of(name) if name else "an enum")
    inner = scope.nested() if children(node, "class", "struct") else scope
    code = 0
    for member in children(body, "enumerator"):
        written = member.child_by_field_name("value")
        code = LONG.convert(inner.value(written)) if written else code
        word = text_of(child(member, "name"))
        enum.codes[word] = int(code)
        inner.define(word, enum.member(word))
        code += 1
    if name:
        scope.define(enum.name, enum)
    return enum
