"""Outputs that a call does not ask for.

CANN lists every output that an operator can give, mostly as required, and its kernels skip those
that the call has no use for. Only the names in a definition show which these are.
"""

import re
from collections.abc import Iterator

from opsmith.registry.dispatch.resolve import Call
from opsmith.registry.model.definition import Port, snake_case

# As in additional_output, is_need_logits, dx_is_require and return_zloss.
_ASKING = {"output", "need", "require", "return"}
_EMPTY_WORDS = {"is", "has", "use", "for", "out", "x", "y", "optional"}


def unasked_outputs(call: Call) -> dict[str, str]:
    """Each with the reason. An operator with `compute:` says itself what every output holds."""
    if call.op.compute or len(call.outputs) < 2:
        return {}
    reasons = {port.name: next(_reasons(call, port), "") for port in call.outputs}
    return {name: reason for name, reason in reasons.items() if reason}


def _reasons(call: Call, port: Port) -> Iterator[str]:
    own, place = _words(port.name), call.outputs.index(port)
    for name, value in call.attrs.items():
        words = _words(name)
        is_about_it = words & own or name.startswith(f"{port.name}_")
        if value is False and (is_about_it or (place and words & _ASKING)):
            yield f"{name} is false"
        if isinstance(value, tuple) and "output" in words and value[place : place + 1] == (False,):
            yield f"{name}[{place}] is false"
    if not place:
        return
    given = dict(zip((it.name for it in call.inputs), call.present, strict=False))
    modes = [call.attrs.get(name) for name in ("quant_mode", "quant_type")]
    is_static = "static" in modes or 0 in modes
    for name, is_present in given.items():
        has_its_digit = name[-1].isdigit() and name[-1] == port.name[-1]
        if not is_present and (has_its_digit or set() < _words(name) <= own):
            yield f"'{name}' is absent"
        if is_present and is_static and "scale" in own & _words(name):
            yield f"'{name}' gives the scale"
    if "reserve" in own:
        yield "it is only reserved"


def _words(name: str) -> set[str]:
    """Without plurals and numbers: out_scales2 has only "scale"."""
    words = set(re.findall("[a-z]+", snake_case(name))) - _EMPTY_WORDS
    return {word.removesuffix("s") for word in words}
