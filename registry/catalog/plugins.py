"""Running a user's Python file that implements operators. Only an explicit request does this."""

import runpy
import traceback
from pathlib import Path

from opsmith.registry.catalog.registry import Registry
from opsmith.registry.common.errors import InputError


def run_plugin(path: Path, ops: Registry) -> None:
    """Run the file with the registry as `ops`. It may also load a registry of its own."""
    if not path.is_file():
        raise InputError(f"{path}: no such plugin file; check the path")
    try:
        names = runpy.run_path(str(path), {"ops": ops}, run_name="opsmith_plugin")
    except (Exception, SystemExit) as error:
        raise InputError(f"the plugin failed: {describe_failure(error, path)}") from None
    for other in names.values():
        if isinstance(other, Registry) and other is not ops:
            for name in ops:
                if function := other.implementation(name):
                    ops.implement(name)(function)


def describe_failure(error: BaseException, path: Path) -> str:
    """An exception from a user's Python file, with the last line of that file that ran."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if Path(frame.filename) == path]
    line = lines[-1] if lines else getattr(error, "lineno", None)
    return f"{path}{f':{line}' if line else ''}: {type(error).__name__}: {error}"
