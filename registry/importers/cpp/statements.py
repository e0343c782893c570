"""Statements. Each gives None, or the jump that it ends in."""

from enum import Enum, auto

from tree_sitter import Node

from opsmith.registry.importers.cpp.arithmetic import binary, is_true
from opsmith.registry.importers.cpp.budget import Refusal
from opsmith.registry.importers.cpp.declarations import read_only_variable
from opsmith.registry.importers.cpp.functions import Returned
from opsmith.registry.importers.cpp.library import ordered_cells
from opsmith.registry.importers.cpp.scope import Scope, handles
from opsmith.registry.importers.cpp.syntax import child, children, unsupported
from opsmith.registry.importers.cpp.values import Value


class _Jump(Enum):
    BREAK = auto()
    CONTINUE = auto()


def _run_all(statements: list[Node], scope: Scope) -> _Jump | Returned | None:
    for statement in statements:
        jump = scope.evaluate(statement)
        if isinstance(jump, _Jump | Returned):
            return jump
    return None


@handles("compound_statement")
def _block(node: Node, scope: Scope) -> Value:
    return _run_all(node.named_children, scope.nested())


@handles("expression_statement", "init_statement", "else_clause")
def _wrapper(node: Node, scope: Scope) -> Value:
    return _run_all(node.named_children, scope)


@handles("attributed_statement")
def _attributed(node: Node, scope: Scope) -> Value:
    return scope.evaluate(node.named_children[-1])


@handles("static_assert_declaration")
def _static_assert(node: Node, scope: Scope) -> None:
    """Skipped: the statement has no effect in a program that compiles."""


@handles("break_statement", "continue_statement")
def _jump(node: Node, scope: Scope) -> _Jump:
    return _Jump.BREAK if node.type == "break_statement" else _Jump.CONTINUE


@handles("return_statement")
def _return(node: Node, scope: Scope) -> Returned:
    return Returned(scope.evaluate(node.named_children[0]) if node.named_child_count else None)


@handles("throw_statement")
def _throw(node: Node, scope: Scope) -> None:
    raise Refusal("a definition that throws an exception", "mend what leads here")


@handles("condition_clause")
def _condition(node: Node, scope: Scope) -> Value:
    _run_all(node.children_by_field_name("initializer"), scope)
    if child(node, "value").type == "declaration":
        raise unsupported(node)
    return scope.value(child(node, "value"))


@handles("if_statement")
def _if(node: Node, scope: Scope) -> Value:
    scope = scope.nested()
    holds = is_true(scope.value(child(node, "condition")))
    return _run_all(node.children_by_field_name("consequence" if holds else "alternative"), scope)


@handles("switch_statement")
def _switch(node: Node, scope: Scope) -> Value:
    scope = scope.nested()
    subject = scope.value(child(node, "condition"))
    cases = child(node, "body").named_children
    if cases != children(child(node, "body"), "case_statement"):
        raise unsupported(node)
    labels = [case.child_by_field_name("value") for case in cases]
    matching = (i for i, v in enumerate(labels) if v and binary("==", subject, scope.value(v)))
    first = next(matching, labels.index(None) if None in labels else len(cases))
    for case, label in zip(cases[first:], labels[first:], strict=True):
        if jump := _run_all(case.named_children[1 if label else 0 :], scope):
            return None if jump is _Jump.BREAK else jump
    return None


@handles("for_statement", "while_statement", "do_statement")
def _loop(node: Node, scope: Scope) -> Returned | None:
    scope = scope.nested()
    _run_all(node.children_by_field_name("initializer"), scope)
    condition, body = node.child_by_field_name("condition"), child(node, "body")
    untested = node.type == "do_statement"
    while untested or condition is None or is_true(scope.value(condition)):
        untested = False
        jump = scope.nested().evaluate(body)
        if jump is _Jump.BREAK or isinstance(jump, Returned):
            return jump if isinstance(jump, Returned) else None
        _run_all(node.children_by_field_name("update"), scope)
    return None


@handles("for_range_loop")
def _range_loop(node: Node, scope: Scope) -> Returned | None:
    scope = scope.nested()
    _run_all(node.children_by_field_name("initializer"), scope)
    variable = read_only_variable(node, scope)
    for cell in tuple(ordered_cells(scope.value(child(node, "right")))):
        inner = scope.nested()
        variable.bind(variable.holder(cell), inner)
        jump = inner.evaluate(child(node, "body"))
        if jump is _Jump.BREAK or isinstance(jump, Returned):
            return jump if isinstance(jump, Returned) else None
    return None
