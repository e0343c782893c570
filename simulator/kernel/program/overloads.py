"""A function may be defined once for the host and once for the device. To g++ that is twice."""

import re
from collections import defaultdict
from collections.abc import Collection

from opsmith.simulator.kernel.program.source_text import SourceText

_DEFINITION = re.compile(r"\b(?!(?:if|for|while|switch|constexpr)\b)(\w+)\s*\(([^(){};]*)\)\s*\{")
_PARAMETER_NAME = re.compile(r"(?<=[\s*&])\w+\s*(?=,|\Z)|\s")


def rename_device_overloads(source: SourceText, bodies: Collection[tuple[int, int]]) -> None:
    """`bodies` are those of the device's functions, in which the new names are used."""
    starts = {start for start, _ in bodies}
    alike = defaultdict(list)
    for it in _DEFINITION.finditer(source.code):
        alike[it[1], _PARAMETER_NAME.sub("", it[2])].append(it)
    renamed: list[re.Match[str]] = []
    for group in alike.values():
        hosts = [it for it in group if it.end() - 1 not in starts]
        devices = (it for it in group if it.end() - 1 in starts)
        renamed += (it for it in devices if any(_share_scope(source, it, host) for host in hosts))
    if not renamed:
        return
    names = "|".join({it[1] for it in renamed})
    calls = re.compile(rf"(?<![\w.])(?<!->)(?<!AscendC::)(?:{names})(?=\s*\()")
    uses = {call.end() for body in bodies for call in calls.finditer(source.code, *body)}
    for end in uses | {it.end(1) for it in renamed}:
        source.insert(end, "_on_device")


def _share_scope(source: SourceText, one: re.Match[str], other: re.Match[str]) -> bool:
    first, second = sorted((one.end() - 1, other.end() - 1))
    return any(it.start() == second for it in source.outside_brackets(r"\{", first))
