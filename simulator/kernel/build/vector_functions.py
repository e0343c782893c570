"""What the text of vector functions needs: their scope, and the namespace of some calls."""

import re

_MARK = "__opsmith_vector_function__"  # what reg/function.h makes of the keyword
_SCOPE = " const opsmith::reg::VectorFunction opsmithFunction;"
_PUNCTUATION = re.compile(r"^#.*|[(){;]", re.MULTILINE)
# The device compiler finds `StoreAlign<T, dist>(...)` by its arguments, which GCC does not before
# C++20. These are the register calls that share their name with no tensor call.
_BARE_CALL = re.compile(
    r"(?<=[\s;{}(])(?<!template )"
    r"((?:Load|Store)(?:Un)?Align(?:Post)?|Reduce(?:DataBlock)?|Move|Squeeze|ExpSub)(?=<)"
)


def with_function_scopes(source: str) -> str:
    """Preprocessed text, line for line, in which each such function opens a VectorFunction."""
    before, *marked = source.split(_MARK)
    return "".join([before, *(with_first_statement(it, _SCOPE) for it in marked)])


def with_register_namespace(source: str) -> str:
    if "RegTensor" not in source:
        return source
    names = set(_BARE_CALL.findall(source))
    own = {it for it in names if re.search(rf"\w[ &*]+{it}\s*[({{:=]", source)}
    return _BARE_CALL.sub(lambda it: it[0] if it[0] in own else f"AscendC::Reg::{it[0]}", source)


def with_first_statement(text: str, statement: str) -> str:
    """`text` starts inside the head of a function. A mere declaration stays as it is."""
    depth = 0
    for token in _PUNCTUATION.finditer(text):
        depth += {"(": 1, ")": -1}.get(token[0], 0)
        if depth == 0 and token[0] == ";":
            break
        if depth == 0 and token[0] == "{":
            return text[: token.end()] + statement + text[token.end() :]
    return text
