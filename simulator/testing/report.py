"""A run's results as text, JSON and JUnit XML."""

import dataclasses
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree import ElementTree

from opsmith.simulator.testing.case import Result

_SHOWN = 10
_NOT_IN_XML = re.compile("[^\t\n\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_PEERS = {
    "golden": "compared with the golden",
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
    if result.smallest:
        lines.append("smallest case that still fails:\n" + textwrap.indent(result.smallest, "  "))
    if result.command:
        lines.append(f"repeat: {result.command}")
    return "\n".join(lines)


def as_text(results: Sequence[Result]) -> Iterator[str]:
    failures = [it for it in results if it.status == "failed"]
    failures.sort(key=lambda result: not result.smallest)
    shown = [it for it in failures if it.smallest] or failures[:_SHOWN]
    for result in shown:
        yield f"FAILED {result.op} on {result.chip}: {result.name}"
        yield textwrap.indent(failure_text(result), "  ")
    for result in failures[len(shown) : len(shown) + _SHOWN]:
        yield f"FAILED {result.op} on {result.chip}: {result.name}: {_first_line(result.message)}"
    if len(failures) > len(shown) + _SHOWN:
        yield f"... and {len(failures) - len(shown) - _SHOWN:,} more; --json lists them all"
    skips = Counter((it.op, _first_line(it.message)) for it in results if it.status == "skipped")
    for (op, reason), count in skips.most_common(_SHOWN * 2):
        yield f"skipped {count:,} of {op}: {reason}"
    differing = Counter(
        result.chip
        for result in results
        if result.documented_differences and result.status == "passed"
    )
    if differing:
        chips = ", ".join(f"{count:,} on {chip}" for chip, count in differing.items())
        yield (
            f"some passed with a documented difference from reference ({chips}): saturation, "
            "flushed subnormals or Cast's routes; --strict fails and shows them"
        )
    yield from {f"warning: {text}": None for it in results for text in it.warnings}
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
