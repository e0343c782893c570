from collections import Counter
from functools import partial
from pathlib import Path

import click

from opsmith.cli.build_options import build_options, with_build_options
from opsmith.cli.options import progress
from opsmith.cli.tables import counted
from opsmith.registry.lint.kinds import KINDS, SEVERITIES, severity_of


@click.command(
    "lint",
    epilog="\b\nKinds:\n"
    + "\n".join(f"  {name:<24}{it.severity:<8}{it.summary}" for name, it in KINDS.items()),
)
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--json", "form", flag_value="json", help="Print JSON.")
@click.option("--sarif", "form", flag_value="sarif", help="Print SARIF 2.1.0.")
@click.option(
    "--ignore",
    "ignored",
    multiple=True,
    metavar="KIND",
    type=click.Choice(list(KINDS)),
    help="Leave out one kind of finding. May repeat.",
)
@click.option(
    "--min-severity",
    type=click.Choice(SEVERITIES),
    default="low",
    help="Leave out milder findings.",
)
@with_build_options
def command(
    folder: Path,
    form: str | None,
    ignored: tuple[str, ...],
    min_severity: str,
    include_dirs: tuple[Path, ...],
    defined: tuple[str, ...],
    undefined: tuple[str, ...],
) -> None:
    """Check a CANN repository's definitions against their prototypes and binary lists."""
    from opsmith.registry.importers.importer import in_parallel
    from opsmith.registry.importers.sources import definition_files
    from opsmith.registry.lint import reports
    from opsmith.registry.lint.linter import lint_file

    files = definition_files(folder, with_json=False)
    lint = partial(lint_file, build_options(include_dirs, defined, undefined))
    wanted = SEVERITIES[SEVERITIES.index(min_severity) :]
    findings = [
        finding
        for found in progress(in_parallel(lint, files), len(files), "Linting")
        for finding in found
        if finding.kind not in ignored and severity_of(finding) in wanted
    ]
    report = {"json": reports.as_json, "sarif": reports.as_sarif}.get(form or "", reports.as_text)
    click.echo(report(findings), nl=False)
    counts = Counter(severity_of(finding) for finding in findings)
    split = ", ".join(f"{counts[severity]} {severity}" for severity in reversed(wanted))
    summary = f"{counted(len(findings), 'finding')} in {counted(len(files), 'file')}"
    click.echo(f"{summary}: {split}" if findings else summary, err=True)
    if findings:
        raise click.exceptions.Exit(1)
