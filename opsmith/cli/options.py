"""Options and arguments that several commands share."""

import dataclasses
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from opsmith.registry.common.errors import InputError

if TYPE_CHECKING:
    from opsmith.registry.catalog.registry import Registry
    from opsmith.registry.operator import Operator
    from opsmith.simulator.kernel.options import KernelOptions

T = TypeVar("T")


def complete_operator(ctx: click.Context, param: click.Parameter, start: str) -> list[str]:
    from opsmith.registry.catalog.registry import load

    files = [str(path) for path in Path().glob("*.y*ml")]
    return [name for name in (*load(), *files) if name.startswith(start)]


def complete_chip(ctx: click.Context, param: click.Parameter, start: str) -> list[str]:
    from opsmith.registry.catalog.registry import load

    profiles = list(load().chips)
    names = [it.default.family for it in profiles] + [soc.soc for it in profiles for soc in it.socs]
    return [name for name in dict.fromkeys(names) if name.startswith(start)]


ops_option = click.option(
    "--ops",
    "ops_paths",
    multiple=True,
    type=click.Path(path_type=Path),
    help="A YAML file or folder of operators and chip profiles to add. May repeat.",
)
plugin_option = click.option(
    "--plugin",
    "plugins",
    multiple=True,
    type=click.Path(path_type=Path),
    help="A Python file to run, which implements operators with @ops.implement. May repeat.",
)
chip_option = click.option(
    "--chip",
    required=True,
    shell_complete=complete_chip,
    help="A family, a SoC, a platform .ini, or reference.",
)
kernel_option = click.option(
    "--kernel",
    type=click.Path(path_type=Path),
    help="Build and run this project's C++ in place of compute. Then --chip may be 'all'.",
)
overflow_option = click.option(
    "--overflow",
    type=click.Choice(["inf_nan", "saturate"]),
    help="The float overflow mode, on a chip that has both.",
)
timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(0, 86400, min_open=True),
    help="Seconds that a kernel, or a test case with a golden, may take.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def load_registry(paths: Iterable[Path], plugins: Iterable[Path] = ()) -> "Registry":
    from opsmith.registry.catalog.plugins import run_plugin
    from opsmith.registry.catalog.registry import load

    ops = load(*paths)
    for plugin in plugins:
        run_plugin(plugin, ops)
    return ops


def names_a_path(op: str) -> bool:
    """Whether OP is a file or folder. A bare word that is an operator's name is that operator."""
    from opsmith.registry.catalog.loading import YAML_SUFFIXES

    return op.lower().endswith(YAML_SUFFIXES) or "/" in op or os.sep in op or op in (".", "..")


def is_folder_of_operators(op: str, ops: "Registry") -> bool:
    """Whether a bare word means the folder or file of that name, and not an operator."""
    from opsmith.registry.catalog.loading import read_paths

    if ops.claims(op) or not os.path.exists(op):
        return False
    if op not in ops:
        return True
    loaded = read_paths([op])  # it may only be a project that was generated from the built-in
    return bool(loaded.operators or loaded.errors)


def select(
    op: str, paths: Sequence[Path] = (), plugins: Iterable[Path] = ()
) -> "tuple[Registry, list[Operator]]":
    """The registry, and what OP means: a name, or every operator in a YAML file or folder."""
    if not names_a_path(op):
        ops = load_registry(paths, plugins)
        if not is_folder_of_operators(op, ops):
            return ops, [ops[op]]
    ops = load_registry([Path(op), *paths], plugins)
    return ops, _defined_under(op, ops)


def select_several(
    given: Sequence[str], paths: Sequence[Path] = ()
) -> "tuple[Registry, list[Operator]]":
    """The same for several OPs, which share one registry."""
    if len(given) == 1:
        return select(given[0], paths)
    named = load_registry(paths, ())
    files = [it for it in given if names_a_path(it) or (it not in named and os.path.exists(it))]
    ops = load_registry([*map(Path, files), *paths], ())
    groups = (_defined_under(it, ops) if it in files else [ops[it]] for it in given)
    return ops, list({op.name: op for group in groups for op in group}.values())


def _defined_under(op: str, ops: "Registry") -> "list[Operator]":
    root = Path(op).resolve()
    chosen = [
        each
        for each in ops.user_definitions()
        if each.location and Path(each.location.file).resolve().is_relative_to(root)
    ]
    if not chosen:
        raise InputError(f"{op}: holds no operator; `opsmith new NAME` writes a starter")
    return chosen


def select_one(
    op: str, paths: Sequence[Path] = (), plugins: Iterable[Path] = ()
) -> "tuple[Registry, Operator]":
    ops, chosen = select(op, paths, plugins)
    if len(chosen) > 1:
        raise InputError(
            f"{op}: holds {len(chosen)} operators; name one, as in: {chosen[0].name} --ops {op}"
        )
    return ops, chosen[0]


def select_for_kernel(
    op: str | None,
    kernel: Path | None,
    options: "KernelOptions",
    paths: Sequence[Path],
    plugins: Iterable[Path],
) -> "tuple[Registry, list[Operator]]":
    """As `select`, where a project's own definitions stand in for names that no YAML declares."""
    if kernel is None or (op and names_a_path(op)):
        return select(op or "", paths, plugins)
    from opsmith.simulator.kernel.launch import exec_hint, project_operators

    ops = load_registry(paths, plugins)
    declared = {each.name for each in ops.user_definitions()}
    own = [
        ops[defined.name] if defined.name in declared else _with_known_attrs(defined, ops)
        for defined in project_operators(kernel, options)
    ]
    if not own and not (op and op in ops):
        raise InputError(f"{kernel} has no OpDef; {exec_hint(kernel)}")
    return ops, [each for each in own if not op or each.name == op] or [ops[op or ""]]


def _with_known_attrs(op: "Operator", ops: "Registry") -> "Operator":
    """Takes the attributes of the registry's operator of the same name, if they match.

    C++ declares an attribute such as `dst_type` as a plain Int. Only the YAML says that it selects
    an output's dtype.
    """
    known = ops.counterpart(op)
    if known and all(known.to_dict()[key] == op.to_dict()[key] for key in ("outputs", "attrs")):
        return dataclasses.replace(op, attrs=known.attrs)
    return op


def named_inputs(*given: str | Path | None) -> list[Path]:
    """Those of a command's arguments that are files or folders: OP and --chip may be either."""
    return [Path(it) for it in given if it and os.path.exists(it)]


def progress(items: Iterable[T], total: int, label: str) -> Iterator[T]:
    """The items, with a progress bar on stderr if that is a terminal."""
    if not sys.stderr.isatty():
        return iter(items)
    from rich.console import Console
    from rich.progress import track

    return iter(track(items, label, total=total, console=Console(stderr=True), transient=True))
