"""A run's results as text, JSON and JUnit XML."""

import dataclasses
import re
import textwrap
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Any
from xml.etree import ElementTree

from opsmith.simulator.testing.case import Result

_SHOWN = 10
_NOT_IN_XML = re.compile("[^\t\n\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_SIZES = re.compile(r"\[[^]]*\]|(?<![:\w])[0-9][0-9,.]*")  # but not the line in "file:12"
_PEERS = {
    "golden": "compared with the golden",
    "task": "compared with the task's golden",
    "reference": "no golden was given, so compared with reference, which runs the same compute",
    "nothing": "no golden and no compute, so the kernel was checked for faults only",
}


def counts(results: Sequence[Result]) -> dict[str, int]:
    found = Counter(result.status for result in results)
    return {"passed": found["passed"], "failed": found["failed"], "skipped": found["skipped"]}


def succeeded(results: Sequence[Result]) -> bool:
    """A run in which nothing ran is no success."""
    found = counts(results)
    return found["passed"] > 0 and not found["failed"]


def failure_text(result: Result) -> str:
    lines = [result.message]
    if result.shrunk:
        lines.append(f"shrunk from {result.shrunk}")
    if result.smallest:
        lines.append("smallest case that still fails:\n" + textwrap.indent(result.smallest, "  "))
    if result.command:
        lines.append(f"repeat: {result.command}")
    return "\n".join(lines)


def by_cause(results: Sequence[Result]) -> list[list[int]]:
    """The places of the failures, grouped where they look like one mistake."""
    groups: dict[Hashable, list[int]] = {}
    for place, result in enumerate(results):
        if result.status == "failed":
            groups.setdefault((result.op, _cause(result)), []).append(place)
    return list(groups.values())


def _cause(result: Result) -> Hashable:
    if result.faults:
        return tuple(result.faults[0][key] for key in ("kind", "file", "line"))
    if result.worst and "actual" in result.worst:
        values = result.worst["actual"] + result.worst["expected"]
        return result.worst["output"], "nan" in values or "inf" in values
    return _SIZES.sub("", result.message.partition("\n")[0])


def _failure_lines(results: Sequence[Result]) -> Iterator[str]:
    groups = by_cause(results)
    for places in groups[: 2 * _SHOWN]:
        first, *others = (results[place] for place in places)
        yield f"FAILED {first.op} on {first.chip}: {first.name}"
        yield textwrap.indent(failure_text(first), "  ")
        if others:
            names = [
                f"{it.name} on {it.chip}" if it.chip != first.chip else it.name for it in others
            ]
            listed = textwrap.shorten("; ".join(names), 300, placeholder=" ...")
            yield f"  {len(others):,} more failed in the same way: {listed}"
    if rest := sum(map(len, groups[2 * _SHOWN :])):
        yield f"... and {rest:,} more; --json lists them all"


def _skip_lines(results: Sequence[Result]) -> Iterator[str]:
    """Reasons that differ only in sizes are shown once."""
    groups: dict[Hashable, list[Result]] = {}
    for result in results:
        if result.status == "skipped":
            reason = _SIZES.sub("", _first_line(result.message))
            groups.setdefault((result.op, reason), []).append(result)
    for group in sorted(groups.values(), key=len, reverse=True)[: 2 * _SHOWN]:
        yield f"skipped {len(group):,} of {group[0].op}: {_first_line(group[0].message)}"


def as_text(results: Sequence[Result]) -> Iterator[str]:
    yield from _failure_lines(results)
    yield from _skip_lines(results)
    differing = Counter(
        result.chip
        for result in results
        if result.documented_differences and result.status == "passed"
    )
    if differing:
        chips = ", ".join(f"{count:,} on {chip}" for chip, count in differing.items())
        yield (
            f"some passed with a documented difference from reference ({chips}): saturation, "
            "flushed subnormals, Cast's routes or a tie in rounding; --strict fails and shows them"
        )
    if shrunk := [result for result in results if result.shrunk]:
        yield (
            f"{len(shrunk):,} of {len(results):,} cases were shrunk to fit --max-elements, such as "
            f"case {shrunk[0].name}, from {_first_line(shrunk[0].shrunk)}; --json has them all"
        )
    warnings: dict[str, str] = {}
    for text in (text for result in results for text in result.warnings):
        warnings.setdefault(_SIZES.sub("", text.partition("; worst at")[0]), f"warning: {text}")
    yield from warnings.values()
    yield from (_PEERS[peer] for peer in sorted({it.compared_with for it in results} - {""}))
    found = counts(results)
    if not (found["passed"] or found["failed"]):
        yield "no case ran, which counts as a failure"
    yield ", ".join(f"{count} {status}" for status, count in found.items())


def _first_line(text: str) -> str:
    return textwrap.shorten(text.partition("\n")[0], 240)


def as_json(results: Sequence[Result], seed: int) -> dict[str, Any]:
    return {
        "ok": succeeded(results),
        **counts(results),
        "seed": seed,
        "cases": [
            {key: value for key, value in dataclasses.asdict(result).items() if value}
            for result in results
        ],
    }


def as_junit(results: Sequence[Result]) -> bytes:
    def clean(text: str) -> str:
        return _NOT_IN_XML.sub("\ufffd", text)

    found = counts(results)
    totals = {"tests": len(results), "failures": found["failed"], "skipped": found["skipped"]}
    attributes = {key: str(count) for key, count in totals.items()} | {"errors": "0"}
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", attributes, name="opsmith")
    for result in results:
        names = {"classname": clean(f"{result.op}.{result.chip}"), "name": clean(result.name)}
        element = ElementTree.SubElement(suite, "testcase", names)
        if result.status != "passed":
            tag = "failure" if result.status == "failed" else "skipped"
            detail = ElementTree.SubElement(
                element, tag, message=clean(_first_line(result.message))
            )
            detail.text = clean(failure_text(result))
    xml: bytes = ElementTree.tostring(root, "utf-8", xml_declaration=True)
    return xml
