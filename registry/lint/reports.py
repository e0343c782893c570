"""Findings as text, as JSON and as SARIF."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from opsmith.registry.common.errors import Location
from opsmith.registry.importers.findings import Finding
from opsmith.registry.lint.kinds import KINDS, severity_of

_SARIF_LEVELS = {"high": "error", "medium": "warning", "low": "note"}


def as_text(findings: Sequence[Finding]) -> str:
    lines = []
    for finding in findings:
        severity = severity_of(finding)
        lines += [f"{finding.location}: {severity}: {_titled(finding)} [{finding.kind}]"]
        lines += [finding.location.excerpt()]
        if finding.other:
            lines += [f"  {finding.other}: the other place", finding.other.excerpt()]
    return "".join(f"{line}\n" for line in lines if line)


def as_json(findings: Sequence[Finding]) -> str:
    entries = [
        {
            "kind": finding.kind,
            "severity": severity_of(finding),
            "op": finding.op,
            **_place(finding.location),
            "message": finding.message,
            "chips": finding.chips,
            "other": finding.other and _place(finding.other),
        }
        for finding in findings
    ]
    return json.dumps(entries, indent=2) + "\n"


def as_sarif(findings: Sequence[Finding]) -> str:
    rules = [
        {
            "id": name,
            "shortDescription": {"text": kind.summary},
            "defaultConfiguration": {"level": _SARIF_LEVELS[kind.severity]},
        }
        for name, kind in KINDS.items()
    ]
    results = [
        {
            "ruleId": finding.kind,
            "level": _SARIF_LEVELS[severity_of(finding)],
            "message": {"text": _titled(finding)},
            "locations": [_sarif_place(finding.location)],
            "relatedLocations": [_sarif_place(finding.other)] if finding.other else [],
        }
        for finding in findings
    ]
    run = {"tool": {"driver": {"name": "opsmith", "rules": rules}}, "results": results}
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _titled(finding: Finding) -> str:
    return f"{finding.op}: {finding.message}" if finding.op else finding.message


def _place(location: Location) -> dict[str, Any]:
    return {"file": location.file, "line": max(location.line, 1)}


def _sarif_place(location: Location) -> dict[str, Any]:
    path = Path(location.file)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    region = {"startLine": max(location.line, 1)}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
