"""The compiler's -I, -D and -U for the commands that read C++, and the flags for kernels."""

import functools
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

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
_KERNEL_OPTIONS = (
    click.option(
        "--auto-sync/--no-auto-sync",
        default=None,
        help="Whether the compiler adds waits to the kernel. Default: as the project's CMake says.",
    ),
    click.option(
        "--allow",
        multiple=True,
        metavar="RULE",
        help="A rule or kind of fault to report as a warning. May repeat.",
    ),
    click.option(
        "--vendor",
        multiple=True,
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="A checkout of opbase or asc-devkit, or a CANN install. May repeat.",
    ),
)


def with_kernel_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the flags of a kernel's build and checks. The command gets them as `kernel_options`."""

    @functools.wraps(command)
    def gathered(**given: Any) -> None:
        from opsmith.simulator.kernel.options import kernel_options

        build = build_options(*map(given.pop, ("include_dirs", "defined", "undefined")))
        auto_sync, allow, vendor = map(given.pop, ("auto_sync", "allow", "vendor"))
        options = kernel_options(auto_sync, allow, vendor, build.include_dirs, build.defines)
        command(kernel_options=options, **given)

    decorated: Callable[..., None] = gathered
    for option in reversed((*_KERNEL_OPTIONS, *_OPTIONS)):
        decorated = option(decorated)
    return decorated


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
