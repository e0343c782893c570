"""Telling a mistake in a kernel from its use of something that CANN has and opsmith lacks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from opsmith.registry.common.errors import Fault, Problem
from opsmith.simulator.kernel.build.headers import table_headers

_HERE = Path(__file__).parent
# Each pattern has g++'s words, then clang's.
_UNDECLARED = re.compile(
    r"'(?:[\w:]+::)?(\w+)' (?:was not declared|has not been declared|does not name a"
    r"|is not a namespace-name|that depend on a template parameter|is not a (?:class )?template)"
    r"|(?:undeclared identifier|unknown type name|no template named) '(\w+)'"
)
_NO_MEMBER = (
    re.compile(r"'(?P<name>\w+)' is not a member of '(?P<owner>[^']+)'"),
    re.compile(r"'(?P<name>\w+)' in (?:namespace )?'(?P<owner>[^']+)'.* does not name a"),
    re.compile(r"'(?P<owner>[^']+)'(?: \{aka .*\})? has no member named '(?P<name>\w+)'"),
    re.compile(r"'(?P<owner>[\w:]+)::(?P<name>\w+)' has not been declared"),
    re.compile(r"no (?:member|type|template) named '(?P<name>\w+)' in [^']*'(?P<owner>[^']+)'"),
)
_NO_FORM = re.compile(r"no matching (?:member )?function for call to '([^(]*)(?:\((.*)\))?[^']*'")
_NO_OPERATOR = re.compile(
    r"no match for '(operator\S+)' \(operand types? \w+ '([^']*Tensor<[^']*)'"
)
_MISSING_HEADER = re.compile(r"'?([\w./-]+?)'?(?:: No such file| file not found)")
_VENDOR_SCOPE = re.compile(r"\b(?:AscendC|gert|ge|fe|platform_ascendc|matmul\w*)\b")
_PARTS_BY_PATTERN = {
    "the register API": r".*reg_compute.*",
    "SIMT": r"simt_api/.*|ASCRT_\w+",
    "the AI CPU": r"aicpu_api/.*|DataStoreBarrier",
    "communication between chips": r"(.*/)?hc(cl|omm)/.*",
    "the cube unit": r".*lib/(matmul|conv).*|adv_api/(matmul|conv).*|blaze/.*"
    r"|(basic_api/)?kernel_(operator|struct)_(aipp|conv2d|fixpipe|gemm|mm)\w*\.h",
    "the tensor API": r"tensor_api/.*",
    "the C API": r"asc_\w+|ASC_(DEFAULT_\w+|\w+_DEFAULT)_VALUE|c_api/.*"
    r"|copy_(gm|ubuf)_to_\w+|get_para_base",
    "the compiler's built-in instructions": r"v(conv|cmpvs?|cg?(add|max|min)|reduce|gather|sel"
    r"|(add|mul|max|min)s?|sub|div|abs|exp|ln|r?sqrt|rec|relu|and|or|not|brcb|copy|sh[lr])"
    r"(v2|_\w+)?|vector_dup|scatter_vnchwconv_\w+|set_atomic_\w+|(copy|load)_\w+_to_\w+|mad"
    r"|ffts_cross_core_sync|wait_flag_dev|set_(ffts_base_addr|fmatrix|padding|nd_para|fpc|cmpmask)",
    "the graph runtime": r"base/context_builder/.*|exe_graph/.*",
    "CANN's internals": r"impl/.*|utils/(context|log|stub)/.*|(basic_api/)?(core_mng|op_frame)/.*"
    r"|__builtin_cce_\w+",
    "ACL, if that is spelt right": r"acl(rt|mdl|op|prof)[A-Z]\w+",
    "the high-level API": r"(lib|adv_api)/.*",
}


@dataclass(frozen=True)
class _ApiName:
    part: str
    argument_counts: frozenset[int]


def refusals(errors: Sequence[Problem], *, may_lack_forms: bool) -> list[Fault]:
    """A fault for each error that is about the simulator, and not about the kernel."""
    faults: list[Fault] = []
    for error in errors:
        what = _lacking_name(error.message)
        # After any other error, a call fails to match only because its arguments are unknown.
        if what is None and may_lack_forms and error is errors[0]:
            what = _lacking_form(error.message)
        if error.location is None:
            continue
        place = error.location.file, error.location.line
        if match := re.search(r"this chip lacks [^\"]*", error.message):
            faults.append(Fault("unsupported_instruction", match[0], *place, rule="missing_call"))
        elif what:
            message = f"{what} is not modelled; docs/calls.md lists the calls that are"
            faults.append(Fault("unsupported_instruction", message, *place, rule="not_modelled"))
    return faults


def _lacking_name(message: str) -> str | None:
    if match := re.search(r"not modelled: ([^\"]*)", message):
        return match[1]
    if match := next(filter(None, (it.search(message) for it in _NO_MEMBER)), None):
        name, owner = match["name"], _plain(match["owner"].split(" = ")[-1])
        if not _VENDOR_SCOPE.search(match[0]):
            return None
        if part := _part_of(name):
            return f"{name if owner == 'AscendC' else f'{owner}::{name}'}, of {part},"
        return f"AscendC::{name}, if that is spelt right," if owner == "AscendC" else None
    if match := _UNDECLARED.search(message) or _MISSING_HEADER.match(message):
        name = next(filter(None, match.groups()))
        # A name that the stand-ins have is undeclared for want of its namespace.
        if (part := _part_of(name)) and name not in _declared_names():
            return f"{name}, of {part},"
    return None


def _lacking_form(message: str) -> str | None:
    if match := _NO_OPERATOR.search(message):
        return f"{match[1]} on {_plain(match[2])}, if CANN's reference has it,"
    if match := _NO_FORM.search(message):
        name = _without_brackets(match[1]).rpartition("::")[2]
        count = len([it for it in _without_brackets(match[2] or "").split(",") if it])
        known = _api_names().get(name)
        if known and (count in known.argument_counts or match[2] is None):
            return f"the form {name}({_plain(match[2] or '')}), if CANN's reference has it,"
    return None


def _plain(types: str) -> str:
    return re.sub(r"\b(?:AscendC::|opsmith::|const |class |struct )|&", "", types)


def _without_brackets(text: str) -> str:
    while (shorter := re.sub(r"<[^<>]*>|\([^()]*\)", "_", text)) != text:
        text = shorter
    return re.sub(r"(?<=\w)_$", "", text)


def _part_of(name: str) -> str | None:
    if known := _api_names().get(name):
        return known.part
    return next((it for it, names in _PARTS_BY_PATTERN.items() if re.fullmatch(names, name)), None)


@cache
def _api_names() -> dict[str, _ApiName]:
    parts = yaml.safe_load((_HERE / "api_names.yaml").read_bytes())
    entries = ((part, it.split("/")) for part, words in parts.items() for it in words.split())
    return {name: _ApiName(part, frozenset(map(int, counts))) for part, (name, *counts) in entries}


@cache
def _declared_names() -> frozenset[str]:
    texts = [it.read_text() for it in _HERE.parent.glob("include/**/*.h")]
    texts += table_headers().values()
    return frozenset(re.findall(r"\w+", re.sub(r'//.*|"[^"\n]*"', "", "\n".join(texts))))
