"""The Jinja environment that renders a project's files."""

from contextlib import suppress
from functools import cache
from pathlib import Path

import jinja2

from opsmith.codegen.cpp import spelling

# Each template sits beside the module that uses it, and is known by its file name alone.
_FOLDERS = [
    Path(__file__).parents[1] / folder
    for folder in (
        *(f"{part}/templates" for part in ("host", "kernel", "project", "pytorch", "testing")),
        *(
            f"kernel/{part}"
            for part in ("emit/templates", "select/templates", "skeletons", "planner")
        ),
    )
]


class _BestEffortCache(jinja2.FileSystemBytecodeCache):
    """Compiling templates would dominate a run, but a full disk must not stop one."""

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def _bytecode_cache() -> jinja2.BytecodeCache | None:
    try:
        return _BestEffortCache(pattern="opsmith-%s.cache")
    except (OSError, RuntimeError):  # no private temporary folder
        return None


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDERS),
        bytecode_cache=_bytecode_cache(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"comment": spelling.comment, "literal": spelling.literal}
    environment.globals["wrapped"] = spelling.wrapped
    return environment


def source(template: str) -> str:
    """A template's own text."""
    environment = _environment()
    assert environment.loader is not None
    return environment.loader.get_source(environment, template)[0]


def render(template: str, /, **values: object) -> str:
    """A template's text, with no line break at its end."""
    return _environment().get_template(template).render(values).rstrip("\n")
