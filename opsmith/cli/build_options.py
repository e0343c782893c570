"""The compiler's -I, -D and -U, for the commands that read C++."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

if TYPE_CHECKING:
    from opsmith.registry.importers.cpp.preprocess import BuildOptions

Command = TypeVar("Command", bound=Callable[..., object])

_OPTIONS = (
    click.option(
        "-I",
        "include_dirs",
        multiple=True,
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="A folder of headers. May repeat.",
    ),
    click.option(
        "-D", "defined", multiple=True, metavar="NAME[=VALUE]", help="Define a macro. May repeat."
    ),
    click.option(
        "-U",
        "undefined",
        multiple=True,
        metavar="NAME",
        help="A macro that the build does not define.",
    ),
)


def with_build_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def build_options(
    include_dirs: Iterable[Path], defined: Iterable[str], undefined: Iterable[str]
) -> "BuildOptions":
    from opsmith.registry.importers.cpp.preprocess import BuildOptions

    defines: dict[str, str | None] = dict.fromkeys(undefined)
    for name, has_value, value in (each.partition("=") for each in defined):
        defines[name] = value if has_value else "1"
    for name in defines:
        if not name.isidentifier():
            raise click.UsageError(f"'{name}' is not a macro's name; write -D NAME or -D NAME=1")
    return BuildOptions(tuple(include_dirs), defines)
