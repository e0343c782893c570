"""Expressions. Each gives a Cell if it can be assigned to, and a plain value otherwise."""

from tree_sitter import Node

from opsmith.registry.importers.cpp import arithmetic
from opsmith.registry.importers.cpp.arithmetic import binary, is_true
from opsmith.registry.importers.cpp.budget import Refusal, spend
from opsmith.registry.importers.cpp.classes import Class, InheritedMethod, Instance, bound
from opsmith.registry.importers.cpp.declarations import create, read_only_variable
from opsmith.registry.importers.cpp.library import call_method
from opsmith.registry.importers.cpp.scope import MISSING, Scope, handles
from opsmith.registry.importers.cpp.syntax import child, is_bare_braces, text_of, unsupported
from opsmith.registry.importers.cpp.values import (
    LONG,
    MOVED,
    Braces,
    Cell,
    Container,
    Enum,
    Number,
    Object,
    Pointer,
    SequenceType,
    Type,
    ULong,
    Value,
    type_of,
    unwrap,
)

_CASTS = ("static_cast", "const_cast")
_ENUM_BYTES = 4


@handles("number_literal")
def _number(node: Node, scope: Scope) -> Value:
    return arithmetic.number_literal(text_of(node))


@handles("string_literal", "concatenated_string")
def _string(node: Node, scope: Scope) -> str:
    pieces = node.named_children if node.type == "concatenated_string" else [node]
    for piece in pieces:
        if piece.type != "string_literal":
            raise scope.unknown(text_of(piece))
    return arithmetic.string_literal([text_of(piece) for piece in pieces])


@handles("true", "false", "null")
def _keyword(node: Node, scope: Scope) -> bool | None:
    return {"true": True, "false": False, "null": None}[node.type]


@handles("initializer_list")
def _braces(node: Node, scope: Scope) -> Braces:
    items = node.named_children
    if all(each.type == "qualified_identifier" for each in items):
        # Long lists repeat a few enumerators, and each needs looking up only once.
        values = {text: scope.value(it) for text, it in {it.text: it for it in items}.items()}
        return Braces(values[each.text] for each in items)
    return Braces(scope.value(each) for each in items)


@handles("compound_literal_expression")
def _typed_braces(node: Node, scope: Scope) -> Value:
    items = _braces(child(node, "value"), scope)
    return items if is_bare_braces(node) else scope.type(child(node, "type")).from_braces(items)


@handles("identifier", "type_identifier", "namespace_identifier", "primitive_type", "this")
def _name(node: Node, scope: Scope) -> Value:
    return scope.lookup(text_of(node), node.start_byte)


@handles("template_type", "template_function")
def _template(node: Node, scope: Scope) -> Value:
    return _instantiated(scope.evaluate(child(node, "name")), node, scope)


def _instantiated(template: Value, name: Node, scope: Scope) -> Value:
    arguments = name.child_by_field_name("arguments")
    if arguments is None:
        return template
    return template.instantiate(*(scope.value(each) for each in arguments.named_children))


def _bare(name: Node) -> str:
    """A name without its template arguments."""
    return text_of(name.child_by_field_name("name") or name)


@handles("qualified_identifier")
def _qualified(node: Node, scope: Scope) -> Value:
    first = node.child_by_field_name("scope")
    found = scope.evaluate(first) if first else scope.program.namespace(())
    rest: Node | None = child(node, "name")
    while rest is not None:
        more = rest.type == "qualified_identifier"
        name, rest = (child(rest, "scope"), child(rest, "name")) if more else (rest, None)
        found = _member(found, _bare(name))
        if found is MISSING or found is None:
            raise scope.unknown(text_of(node))
        found = _instantiated(found, name, scope)
    return found


def _member(owner: Value, name: str) -> Value:
    if isinstance(owner, Scope | Enum):
        return owner.member(name)
    if isinstance(owner, Class):
        return owner.scope.member(name)
    if isinstance(owner, dict):
        return owner.get(name)
    return InheritedMethod(name) if name in owner.holder.inherited else MISSING


@handles("parenthesized_expression")
def _parenthesised(node: Node, scope: Scope) -> Value:
    if node.named_children[0].type == "compound_statement":
        raise unsupported(node)
    return scope.evaluate(node.named_children[0])


@handles("comma_expression")
def _comma(node: Node, scope: Scope) -> Value:
    scope.evaluate(child(node, "left"))
    return scope.evaluate(child(node, "right"))


@handles("conditional_expression")
def _conditional(node: Node, scope: Scope) -> Value:
    holds = is_true(scope.value(child(node, "condition")))
    branches = [child(node, "consequence"), child(node, "alternative")]
    taken, other = branches if holds else reversed(branches)
    result = scope.evaluate(taken)
    if other.type == "number_literal" and isinstance(value := unwrap(result), int | float):
        return arithmetic.common_type(value, scope.value(other)).convert(value)
    return result


@handles("unary_expression")
def _unary(node: Node, scope: Scope) -> Value:
    return arithmetic.unary(child(node, "operator").type, scope.value(child(node, "argument")))


@handles("binary_expression")
def _binary(node: Node, scope: Scope) -> Value:
    spend()
    symbol, left = child(node, "operator").type, scope.value(child(node, "left"))
    if symbol in ("&&", "and"):
        return is_true(left) and is_true(scope.value(child(node, "right")))
    if symbol in ("||", "or"):
        return is_true(left) or is_true(scope.value(child(node, "right")))
    return binary(symbol, left, scope.value(child(node, "right")))


def _assignable(node: Node, scope: Scope) -> Cell:
    target = scope.evaluate(node)
    if not isinstance(target, Cell):
        raise Refusal(f"an assignment to '{text_of(node)[:60]}'", "assign to a variable")
    return target


@handles("assignment_expression")
def _assignment(node: Node, scope: Scope) -> Cell:
    value = scope.value(child(node, "right"))
    target = _assignable(child(node, "left"), scope)
    if symbol := child(node, "operator").type[:-1]:
        value = binary(symbol, unwrap(target), value)
    target.assign(value)
    return target


@handles("update_expression")
def _increment(node: Node, scope: Scope) -> Value:
    target = _assignable(child(node, "argument"), scope)
    before, operator = unwrap(target), child(node, "operator")
    target.assign(binary(operator.type[0], before, 1))
    return target if operator.start_byte == node.start_byte else before


@handles("pointer_expression")
def _pointer(node: Node, scope: Scope) -> Value:
    operand = scope.evaluate(child(node, "argument"))
    if child(node, "operator").type == "*":
        return unwrap(operand).target
    if callable(operand):
        return operand
    return Pointer([operand if isinstance(operand, Cell) else Cell(operand)])


@handles("subscript_expression")
def _subscript(node: Node, scope: Scope) -> Value:
    receiver = scope.value(child(node, "argument"))
    (index,) = (scope.value(each) for each in child(node, "indices").named_children)
    if isinstance(receiver, Pointer):
        return binary("+", receiver, LONG.convert(index)).target
    element = call_method(receiver, "[]", [index])
    if element is NotImplemented:
        raise unsupported(node)
    return element


@handles("cast_expression")
def _cast(node: Node, scope: Scope) -> Value:
    return _cast_to(child(node, "type"), scope.evaluate(child(node, "value")), scope)


def _cast_to(descriptor: Node, operand: Value, scope: Scope) -> Value:
    if text_of(descriptor) == "void":
        return None
    target = read_only_variable(descriptor, scope)
    return (
        target.holder(operand) if target.is_reference else target.type.construct([unwrap(operand)])
    )


@handles("sizeof_expression")
def _sizeof(node: Node, scope: Scope) -> ULong:
    operand = scope.value(node.named_children[0])
    return ULong(_size(operand if isinstance(operand, Type) else type_of(operand)))


def _size(kind: Type) -> int:
    if isinstance(kind, SequenceType) and isinstance(kind.size, int):
        return kind.size * _size(kind.element)
    # A char or a short is held as a plain int, so the size of what looks like one is unknown.
    if isinstance(kind, Number) and kind.holder is not int:
        return kind.bits // 8
    if isinstance(kind, Enum) and kind.is_from_library:
        return _ENUM_BYTES
    raise Refusal(f"the size of {kind.name}", "use std::size or .size()")


def _receiver(node: Node, scope: Scope) -> Value:
    owner = scope.evaluate(child(node, "argument"))
    return unwrap(owner).target if child(node, "operator").type == "->" else owner


def _member_name(node: Node) -> Node:
    name = child(node, "field")
    return name.named_children[0] if name.type == "dependent_name" else name


@handles("field_expression")
def _field(node: Node, scope: Scope) -> Value:
    return _field_of(unwrap(_receiver(node, scope)), _member_name(node), scope)


def _field_of(owner: Value, name: Node, scope: Scope) -> Value:
    word = _bare(name)
    if isinstance(owner, Container):
        return owner.cells[("first", "second").index(word)]
    if name.type == "qualified_identifier":
        return bound(scope.evaluate(name), owner)
    member = owner.fields.get(word) or owner.scope.member(word)
    if member is MISSING:
        raise Refusal(f"'{word}', which is not a member of {owner.type.name}", "check its spelling")
    return _instantiated(bound(member, owner), name, scope)


@handles("call_expression")
def _call(node: Node, scope: Scope) -> Value:
    spend(10)
    function, listed = child(node, "function"), child(node, "arguments")
    if function.type == "template_function" and _bare(function) in _CASTS:
        descriptor = child(function, "arguments").named_children[0]
        return _cast_to(descriptor, scope.evaluate(listed.named_children[0]), scope)
    if function.type == "field_expression":
        receiver, name = _receiver(function, scope), _member_name(function)
        if isinstance(receiver, Cell) and receiver.value is MOVED and text_of(name) == "clear":
            receiver.assign(Braces())
        this = unwrap(receiver)
        if not isinstance(this, Instance):
            return _call_library(this, name, listed, scope)
        callee = unwrap(_field_of(this, name, scope))
    else:
        name, callee, pointer = function, scope.value(function), scope.find("this")
        this = None if pointer is MISSING else pointer.target.value
    if isinstance(callee, InheritedMethod):
        return _call_library(this.base, name, listed, scope)
    arguments = [scope.evaluate(each) for each in listed.named_children]
    callee = getattr(callee, "deduced", None) or callee
    if isinstance(callee, Type):
        return create(callee, arguments, listed)
    result = bound(callee, this)(*arguments)
    if result is NotImplemented:
        raise unsupported(node)
    return result


def _call_library(receiver: Value, name: Node, listed: Node, scope: Scope) -> Value:
    method = text_of(name).split(":")[-1].strip()
    if isinstance(receiver, Instance):
        receiver = receiver.base
    try:
        if not isinstance(receiver, Object):
            result = call_method(receiver, method, [scope.value(a) for a in listed.named_children])
        elif method in receiver.callback_setters:
            result = receiver.invoke(
                method, [*map(_callback, listed.named_children)], scope.locate(name)
            )
        else:
            arguments = [scope.value(each) for each in listed.named_children]
            result = receiver.invoke(method, arguments, scope.locate(name))
        if result is NotImplemented:
            raise Refusal(
                f"{method}() with these arguments on {type_of(receiver).name}",
                "check its spelling and its arguments",
            )
    except Refusal as refusal:
        raise refusal.at(scope.locate(name)) from None
    return result


def _callback(node: Node) -> str | None:
    """A callback's name. Its body runs only in CANN, so it is never evaluated."""
    if node.type == "call_expression":
        raise unsupported(node)
    return None if node.type == "null" else text_of(node)
