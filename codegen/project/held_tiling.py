"""Taking the tiling function out of a standalone host file that an earlier run wrote.

Every release sets that file out alike: includes, helpers in an unnamed namespace,
`namespace optiling`, then `namespace ops`. Nothing is assumed of what the namespaces hold.
"""

import re
from typing import NamedTuple

from opsmith.codegen.cpp.helpers import helpers_among
from opsmith.codegen.cpp.spelling import Section
from opsmith.codegen.host.context import in_namespace

_INCLUDE = re.compile(r"^#include (.+)$", re.MULTILINE)
_HELPERS = re.compile(r"^namespace \{\n(.*?)\n\} // namespace$", re.MULTILINE | re.DOTALL)
_TILING = re.compile(
    r"^namespace optiling \{\n(.*)\n\} // namespace optiling$", re.MULTILINE | re.DOTALL
)
_REGISTERED = re.compile(r"^ +this->AICore\(\)\.SetTiling\(optiling::(\w+)\);$", re.MULTILINE)


class HeldTiling(NamedTuple):
    function: str
    # `namespace optiling` with its own copy of each helper, which hides any that inference has.
    section: Section


def read_tiling(host_source: str, inference_header: str) -> HeldTiling | None:
    """`inference_header` is the one include that the tiling function must not keep alive."""
    tiling, registered = _TILING.search(host_source), _REGISTERED.search(host_source)
    if tiling is None or registered is None:
        return None
    head = host_source[: tiling.start()]
    includes = tuple(name for name in _INCLUDE.findall(head) if name != f'"{inference_header}"')
    sections = [Section(tiling[1], includes)]
    has_own_helpers = _HELPERS.match(tiling[1]) is not None
    shared = _HELPERS.search(head)
    if shared and not has_own_helpers and (helpers := helpers_among(tiling[1], shared[1])):
        sections.insert(0, in_namespace("", *map(Section, helpers)))
    return HeldTiling(registered[1], in_namespace("optiling", *sections))
