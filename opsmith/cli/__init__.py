"""The command line. Each command is the `command` of the module with its name."""

import importlib
import io
import os
import pkgutil
import sys

import click

from opsmith.registry.common.errors import DefinitionError, Error

_COMMANDS_PACKAGE = "opsmith.cli.commands"


class _LazyGroup(click.Group):
    """Imports a command only when it runs, so that `check` and `gen` never load numpy."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        package = importlib.import_module(_COMMANDS_PACKAGE)
        return sorted(module.name.rstrip("_") for module in pkgutil.iter_modules(package.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = "import_" if cmd_name == "import" else cmd_name
        command: click.Command = importlib.import_module(f"{_COMMANDS_PACKAGE}.{module}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # a terminal may lack a user's characters
                stream.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except DefinitionError as error:
            click.echo(str(error), err=True)
        except Error as error:
            click.echo(f"error: {error}", err=True)
        except MemoryError:
            click.echo("error: out of memory; try smaller tensors", err=True)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            click.echo(f"error: {error.filename or 'output'}: {error.strerror or error}", err=True)
        raise click.exceptions.Exit(1)


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="opsmith")
def main() -> None:
    """Declare an Ascend operator once, generate its CANN project, run it on a simulated chip."""
