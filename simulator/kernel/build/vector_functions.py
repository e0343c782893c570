"""Functions marked __simd_vf__, whose start and end the runtime has to see."""

import re

_MARK = "__opsmith_vector_function__"  # what reg/function.h makes of the keyword
_SCOPE = " const opsmith::reg::VectorFunction opsmithFunction;"
_PUNCTUATION = re.compile(r"^#.*|[(){;]", re.MULTILINE)


def with_function_scopes(source: str) -> str:
    """Preprocessed text, line for line, in which each such function opens a VectorFunction."""
    before, *marked = source.split(_MARK)
    return "".join([before, *(with_first_statement(it, _SCOPE) for it in marked)])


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
