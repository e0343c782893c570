"""Classes and their objects, including classes derived from one of the library's."""

from dataclasses import dataclass, field, replace

from tree_sitter import Node

from opsmith.registry.importers.cpp.budget import Refusal
from opsmith.registry.importers.cpp.declarations import (
    initialise,
    initialisers,
    is_function,
    read_variable,
)
from opsmith.registry.importers.cpp.functions import Function, Overloads, as_function
from opsmith.registry.importers.cpp.scope import Scope, handles
from opsmith.registry.importers.cpp.syntax import (
    child,
    children,
    declarators,
    declared_names,
    has_word,
    text_of,
    unsupported,
    without_template,
)
from opsmith.registry.importers.cpp.values import (
    Braces,
    Cell,
    Object,
    ObjectType,
    Type,
    Value,
    copied,
    unwrap,
)


@dataclass(frozen=True, slots=True)
class InheritedMethod:
    """A method that a class has from its library base."""

    name: str


class Instance(Object):
    type: "Class"

    def __init__(self, kind: "Class") -> None:
        self.type = kind
        self.scope = kind.scope
        self.fields: dict[str, Cell] = {}
        self.base: Value = None  # the object of the library class that it derives from

    def copy(self) -> "Instance":
        twin = Instance(self.type)
        twin.fields = {name: Cell(copied(unwrap(c)), c.type) for name, c in self.fields.items()}
        twin.base = self.base and self.base.copy()
        return twin


@dataclass(eq=False)
class Class(Type):
    name: str
    scope: Scope
    base: "Class | ObjectType | None"
    fields: list[Node] = field(default_factory=list)
    constructors: list[Function] = field(default_factory=list)

    def convert(self, value: Value) -> Value:
        if isinstance(value, Braces):
            return self.from_braces(value)
        if not self.constructors and not self._is_own(value):
            raise self.mismatch(value)
        return self.construct([value])

    def from_braces(self, items: Braces) -> Value:
        takes_list = any(
            "initializer_list" in text_of(c.parameters[0])
            for c in self.constructors
            if len(c.parameters) == 1
        )
        return self.construct([items] if takes_list and items else items)

    def construct(self, arguments: list[Value]) -> Value:
        if len(arguments) == 1 and self._is_own(arguments[0]):
            return arguments[0].copy()
        instance = Instance(self)
        self._build(instance, arguments)
        return instance

    def _is_own(self, value: Value) -> bool:
        return isinstance(value, Instance) and value.scope is self.scope

    def _build(self, instance: Instance, arguments: list[Value]) -> None:
        if not self.constructors:
            passed_on = self.base is not None  # as with `using OpDef::OpDef`
            self._build_base(instance, arguments if passed_on else [])
            self._build_fields(instance, {}, self.scope, [] if passed_on else list(arguments))
            return
        overloads = Overloads(self.name, tuple(self.constructors), this=instance)
        constructor, frame = overloads.choose(arguments)
        listed = {
            text_of(each.named_children[-2]).split(":")[-1].strip(): each.named_children[-1]
            for clause in children(constructor.node, "field_initializer_list")
            for each in clause.named_children
        }
        if delegation := listed.pop(self.name, None):
            self._build(instance, [frame.evaluate(each) for each in delegation.named_children])
        else:
            for_base = listed.pop(self.base.name, None) if self.base else None
            written = for_base.named_children if for_base else []
            self._build_base(instance, [frame.evaluate(each) for each in written])
            self._build_fields(instance, listed, frame, [])
        if listed:
            raise Refusal(f"the initialiser of '{next(iter(listed))}', which is not a member")
        constructor.run(frame)

    def _build_base(self, instance: Instance, arguments: list[Value]) -> None:
        if isinstance(self.base, Class):
            self.base._build(instance, arguments)
        elif self.base:
            instance.base = self.base.construct([unwrap(each) for each in arguments])

    def _build_fields(
        self, instance: Instance, listed: dict[str, Node], frame: Scope, positional: list[Value]
    ) -> None:
        scope = self.scope.nested(instance.fields)
        for node in self.fields:
            for declarator, initialiser, direct in initialisers(node):
                variable = read_variable(node, declarator, scope, scope.type(child(node, "type")))
                name = text_of([*declarators(declarator)][-1])
                if positional:
                    cell = variable.holder(positional.pop(0))
                elif name in listed:
                    cell = initialise(variable, listed.pop(name), frame, direct=True)
                else:
                    cell = initialise(variable, initialiser, scope, direct)
                variable.bind(cell, scope)
        if positional:
            raise self.mismatch(Braces())


def bound(member: Value, this: Value) -> Value:
    """A method tied to its object. Anything else is returned as it is."""
    if isinstance(member, Overloads) and member.are_methods and member.this is None:
        return replace(member, this=this)
    return member


@handles("class_specifier", "struct_specifier")
def _class(node: Node, scope: Scope) -> Type:
    body, written = node.child_by_field_name("body"), node.child_by_field_name("name")
    if body is None:
        return scope.type(child(node, "name"))
    name = text_of(written) if written else "a struct"
    bases = [
        scope.type(each)
        for clause in children(node, "base_class_clause")
        for each in clause.named_children
        if each.type != "access_specifier"
    ]
    base = bases[0] if bases else None
    if len(bases) > 1 or not isinstance(base, Class | ObjectType | None):
        raise Refusal(f"the base classes of {name}", "derive it from one class")
    kind = Class(name, scope.nested(), base)
    if isinstance(base, Class):
        kind.scope.bases = (base.scope,)
    elif base:
        inherited = {method: InheritedMethod(method) for method in base.holder.inherited}
        kind.scope.bases = (Scope(scope.program, None, inherited),)
    if written:
        scope.define(name, kind)
    outside = [
        declaration.checked()
        for declaration in scope.program.unit.mentioning(name)
        if f"{name}::" in declaration.head.replace(" ", "")
        and any(each.split("::")[-2:-1] == [name] for each in declaration.names)
    ]
    for member in (*body.named_children, *outside):
        _add_member(kind, member)
    return kind


def _add_member(kind: Class, member: Node) -> None:
    node = without_template(member)
    layers = [*declarators(node.child_by_field_name("declarator"))]
    names = [name.split(":")[-1] for name in declared_names(member)]
    body = node.child_by_field_name("body")
    if node.type == "using_declaration" and kind.base and names == [kind.base.name]:
        return
    if node.type == "function_definition" and body is None:
        return  # = default, = delete
    if body and (names == [f"~{kind.name}"] or "operator=" in text_of(layers[-1]).replace(" ", "")):
        if body.named_child_count:
            raise unsupported(member).at(kind.scope.locate(member))
    elif names == [kind.name]:
        if body:
            kind.constructors.append(as_function(member, kind.scope))
    elif node.type == "field_declaration" and layers and not has_word(node, "static"):
        if not is_function(layers[0]):
            kind.fields.append(node)
    else:
        for name in names:
            kind.scope.members.setdefault(name, []).append(member)
