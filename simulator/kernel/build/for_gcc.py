"""The device compiler is a clang. This respells what g++ would read otherwise, line for line."""

import re

_VECTOR_TYPE = re.compile(
    r"typedef +([\w ]+?) +(\w+) +__attribute__ *\(\( *ext_vector_type *\((\w+)\) *\)\)"
)
_CONFIG = re.compile(
    r"([;{}:]\s*(?:\n# \d.*\n\s*)?)(static constexpr|constexpr static) +"
    r"((?:\w+::)*(?:\w+Config|CastTrait)) +(\w+)(?= *[={])"
)


def respelt_for_gcc(source: str) -> str:
    return _with_dependent_configs(_with_vector_sizes(source))


def _with_vector_sizes(source: str) -> str:
    """g++ ignores ext_vector_type, which would leave one element of the vector."""
    return _VECTOR_TYPE.sub(r"typedef \1 \2 __attribute__((vector_size(\3 * sizeof(\1))))", source)


def _with_dependent_configs(source: str) -> str:
    """Makes the type of a template's static config name a class that is nested in the template.

    Otherwise g++ 12 takes `Sort<uint8_t, false, config>(...)` to depend on nothing, instantiates
    Sort with the template's arguments, and crashes.
    """
    return _CONFIG.sub(
        r"\1struct opsmithScopeOf\4; \2 ::std::conditional_t<true, \3, opsmithScopeOf\4> \4", source
    )
