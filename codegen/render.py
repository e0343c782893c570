"""The Jinja environment. Templates hold layout only: what they print is decided in Python."""

from contextlib import suppress
from functools import cache
from pathlib import Path

import jinja2

from opsmith.codegen import cpp

_ROOT = Path(__file__).parent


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
        loader=jinja2.FileSystemLoader([_ROOT / "templates", _ROOT / "lowering" / "templates"]),
        bytecode_cache=_bytecode_cache(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"comment": cpp.comment, "literal": cpp.literal}
    environment.globals["wrapped"] = cpp.wrapped
    return environment


def render(template: str, /, **values: object) -> str:
    """A template's text, with no line break at its end."""
    return _environment().get_template(template).render(values).rstrip("\n")
