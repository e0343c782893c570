"""The device compiler is a clang. This respells what g++ would read otherwise, line for line."""

import re

_VECTOR_TYPE = re.compile(
    r"typedef +([\w ]+?) +(\w+) +__attribute__ *\(\( *ext_vector_type *\((\w+)\) *\)\)"
)
_STATIC_SETTING = re.compile(r"static const(?:expr)? +[\w:]*(?:Config|Trait) +(\w+)\s*[={]")


def in_gcc_dialect(source: str) -> str:
    return _with_dependent_settings(_with_vector_sizes(source))


def _with_vector_sizes(source: str) -> str:
    """g++ ignores ext_vector_type, which would leave one element of the vector."""
    return _VECTOR_TYPE.sub(r"typedef \1 \2 __attribute__((vector_size(\3 * sizeof(\1))))", source)


def _with_dependent_settings(source: str) -> str:
    """g++ 12 crashes where a template passes its own static to another: `Sort<T, config>`.

    It binds the static before the template is instantiated, unless that is spelt `*&config`.
    """
    if names := "|".join(sorted(set(_STATIC_SETTING.findall(source)))):
        return re.sub(rf"([<,]\s*)({names})(?=\s*[,>])", r"\1*&\2", source)
    return source
