from collections import Counter
from pathlib import Path

import click

from opsmith.cli.build_options import build_options, with_build_options
from opsmith.cli.options import progress
from opsmith.cli.tables import counted
from opsmith.registry.chips.names import CANN_CHIPS
from opsmith.registry.common.errors import InputError
from opsmith.registry.common.files import path_inside, refuse_inputs, remove_abandoned, write_atomic
from opsmith.registry.importers.task.proto import PROTO


@click.command("import")
@click.argument("path", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for the YAML.",
)
@click.option("--force", is_flag=True, help="Overwrite YAML that is already there.")
@click.option(
    "--chip",
    "chips",
    multiple=True,
    metavar="FAMILY",
    type=click.Choice(CANN_CHIPS, case_sensitive=False),
    help="A chip for operators from msopgen's JSON or a task, which name none. May repeat.",
)
@with_build_options
def command(
    path: Path,
    output: Path,
    force: bool,
    chips: tuple[str, ...],
    include_dirs: tuple[Path, ...],
    defined: tuple[str, ...],
    undefined: tuple[str, ...],
) -> None:
    """Turn C++ OpDefs, msopgen JSON or cann-bench tasks into YAML. PATH is a file or a folder."""
    from opsmith.registry.importers.importer import Importer
    from opsmith.registry.importers.sources import definition_files

    importer = Importer(build_options(include_dirs, defined, undefined), chips)
    files = definition_files(path, with_json=True)
    names = _yaml_names(files, path)
    refuse_inputs((output / name for name in names), files)
    remove_abandoned(output)
    results = dict(progress(importer.convert_all(files), len(files), "Importing"))
    imported = refused = warnings = 0
    for name, file in zip(names, files, strict=True):
        result = results[file]
        for problem in result.problems:
            click.echo(str(problem), err=True)
        warnings += sum(1 for problem in result.problems if problem.severity == "warning")
        if result.is_refused or (result.yaml and not _write(output, name, result.yaml, force)):
            refused += 1
        else:
            imported += len(result.documents)
    click.echo(
        f"{counted(imported, 'operator')} imported to {output}, "
        f"{counted(refused, 'file')} refused, {counted(warnings, 'warning')}"
    )
    if refused:
        raise click.exceptions.Exit(1)


def _yaml_names(files: list[Path], root: Path) -> list[str]:
    """Each file's path under the root. It keeps its own suffix only where names would collide."""
    relative = [Path(file.name) if file == root else file.relative_to(root) for file in files]
    for place, file in enumerate(files):
        if file.name == PROTO:  # a task is named for its folder
            relative[place] = relative[place].parent.parent / f"{file.resolve().parent.name}.yaml"
    uses = Counter(each.with_suffix("") for each in relative)
    return [f"{it if uses[it.with_suffix('')] > 1 else it.with_suffix('')}.yaml" for it in relative]


def _write(folder: Path, name: str, text: str, force: bool) -> bool:
    try:
        target = path_inside(folder, name)
        if target.is_file() and target.read_bytes() == text.encode():
            return True
        if target.exists() and not force:
            raise InputError(f"{target}: already exists and differs; give --force to overwrite it")
        write_atomic(target, text)
    except InputError as error:
        click.echo(f"error: {error}", err=True)
        return False
    return True
