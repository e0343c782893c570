"""The device compiler is a clang. This respells what g++ would read otherwise, line for line."""

import re

# g++ ignores this attribute, which would leave one element of the vector.
_VECTOR_TYPE = re.compile(
    r"\btypedef +([\w ]+?) +(\w+) +__attribute__ *\(\( *ext_vector_type *\((\w+)\) *\)\)"
)


def in_gcc_dialect(source: str) -> str:
    if "ext_vector_type" not in source:
        return source
    return _VECTOR_TYPE.sub(r"typedef \1 \2 __attribute__((vector_size(\3 * sizeof(\1))))", source)
