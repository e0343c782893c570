"""Global variables whose value depends on the order in which they are initialised."""

import re
from collections import defaultdict

from opsmith.registry.common.errors import DefinitionError
from opsmith.registry.importers.cpp.budget import spend
from opsmith.registry.importers.cpp.macros import WORD
from opsmith.registry.importers.cpp.scope import TranslationUnit
from opsmith.registry.importers.cpp.syntax import Declaration

_NOT_A_VARIABLE = re.compile(r"(using|typedef|template|class|struct|enum|static_assert)\b")
_PROTOTYPE = re.compile(r"[^=(]*\(\s*(\)|[\w:<>]+[\s*&]+\w)")
_CONSTANT = re.compile(r"[^=(<]*\bconst(expr)?\b[^*]*(\*\s*const\b|$|[=(;])")
_STATIC_STATE = re.compile(r"\bstatic\s+(?!const)")


def initialise_globals(program: TranslationUnit) -> None:
    """Runs, in order, the initialisers that can read or change mutable state.

    All other globals are evaluated when first used, which gives the same values.
    """
    declarations = program.unit.declarations
    state = [each for each in declarations if _holds_state(each)]
    mentions: dict[str, list[Declaration]] = defaultdict(list)
    for declaration in declarations if state else ():
        for word in set(WORD.findall(declaration.text)):
            mentions[word].append(declaration)
    reached: dict[Declaration, list[Declaration]] = defaultdict(list)
    for owner in state:
        for user in _users(owner, mentions):
            reached[user].append(owner)
    for user in (each for each in declarations if each in reached and _is_variable(each)):
        try:
            for name in user.names:
                program.namespace(user.namespace).own(name)
        except DefinitionError as error:
            # The initialiser failed and may have changed the mutable globals, so any later use of
            # them is refused.
            for owner in reached[user]:
                program.namespace(owner.namespace).names |= dict.fromkeys(owner.names, error)


def _is_variable(declaration: Declaration) -> bool:
    return (
        declaration.text.endswith(";")
        and not _NOT_A_VARIABLE.match(declaration.head)
        and not _PROTOTYPE.match(declaration.head)
        and declaration.root.named_children[0].type == "declaration"
    )


def _holds_state(declaration: Declaration) -> bool:
    if _STATIC_STATE.search(declaration.text.partition("{")[2]):
        return True
    return not _CONSTANT.match(declaration.head[:400]) and _is_variable(declaration)


def _users(owner: Declaration, mentions: dict[str, list[Declaration]]) -> set[Declaration]:
    """The declarations that mention this one, directly or through others."""
    found, waiting = {owner}, [owner]
    while waiting:
        for name in waiting.pop().names:
            users = mentions[name.split(":")[-1]]
            spend(1 + len(users) / 16)
            waiting += [user for user in users if user not in found]
            found.update(users)
    return found - {owner}
