"""Keeping g++ from crashing on a class template's own config as a call's template argument.

g++ 12 takes `Sort<uint8_t, false, config>(...)` to depend on nothing when `config` is a static
member of a known type, and then instantiates Sort with the class's arguments.
"""

import re

_CONFIG = re.compile(
    r"([;{}:]\s*(?:\n# \d.*\n\s*)?)(static constexpr|constexpr static) +"
    r"((?:\w+::)*\w+Config) +(\w+)(?= *[={])"
)


def with_dependent_configs(source: str) -> str:
    """Preprocessed text, line for line, in which such a config's type names a nested class."""
    return _CONFIG.sub(
        r"\1struct opsmithScopeOf\4; \2 ::std::conditional_t<true, \3, opsmithScopeOf\4> \4", source
    )
