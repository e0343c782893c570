"""Pydantic validation of a YAML document, with each error located and put in plain words."""

import typing
from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, WithJsonSchema

from opsmith.registry.common import limits
from opsmith.registry.common.errors import nearest, suggestion
from opsmith.registry.common.text import lookalike_hint
from opsmith.registry.declaration.yaml_source import Document, KeyPath

FORMAT_VERSION = 1
_REPAIR_ROUNDS = 6

_EXPECTED = {
    "string_type": "a name or text",
    "list_type": "a list, such as [a, b]",
    "dict_type": "a mapping, such as {key: value}",
    "model_type": "a mapping, such as {key: value}",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
    "int_type": "a whole number",
    "int_parsing": "a whole number",
}


class Spec(BaseModel):
    """A piece of a YAML format. Unknown keys are errors."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


SpecT = TypeVar("SpecT", bound=Spec)


def one_or_many(value: Any) -> Any:
    return value if isinstance(value, list) else [] if value is None else [value]


def _lowercase(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _check_version(value: Any) -> Any:
    if str(value) not in ("1", "1.0"):
        raise ValueError(
            f"this opsmith reads format version {FORMAT_VERSION}, not '{value}'; "
            "upgrade opsmith or correct the version"
        )
    return FORMAT_VERSION


AnyCase = BeforeValidator(_lowercase)
Version = Annotated[int, BeforeValidator(_check_version), Field(description="The format version.")]
Text = Annotated[str, WithJsonSchema({"type": ["string", "number", "boolean"]})]
Words = Annotated[list[str], BeforeValidator(one_or_many, json_schema_input_type=str | list[str])]


def unknown_word(what: str, word: str, choices: typing.Iterable[str]) -> str:
    """The message for a word that is none of the choices."""
    hint = lookalike_hint(word)
    if not hint and ":" in word.replace("::", ""):
        hint = "; put a space after the colon"
    return f"unknown {what} '{word[:80]}'{hint or suggestion(word, choices)}"


def validate(spec: type[SpecT], document: Document) -> SpecT | None:
    """The document as a spec, with its problems reported.

    Each mistake is repaired or dropped and the rest validated again, so that later checks still
    run and one pass finds every problem.
    """
    if isinstance(document.data, dict) and "version" in document.data:
        try:
            _check_version(document.data["version"])
        except ValueError as error:
            document.report(("version",), str(error))
            return None
    for attempt in range(_REPAIR_ROUNDS):
        try:
            return spec.model_validate(document.data)
        except ValidationError as error:
            details = error.errors(include_url=False)[: limits.PROBLEMS]
        # A misspelt key (`ouputs`) also makes the right one look missing, so misspellings are
        # repaired first and reported only once.
        others = [detail for detail in details if detail["type"] != "missing"]
        repairs = [
            _report(spec, document, detail, quiet=not others and attempt > 0)
            for detail in others or details
        ]
        if len(document.problems) >= limits.PROBLEMS:
            break
        if not all([repair() for repair in repairs]):  # noqa: C419 - every repair must run
            break
    return None


def _report(
    spec: type[Spec], document: Document, detail: Mapping[str, Any], *, quiet: bool
) -> Callable[[], bool]:
    """Report one error, and return what repairs it."""
    path: KeyPath = tuple(detail["loc"])
    kind, given = detail["type"], detail["input"]
    parent, step = _container(document.data, path)
    if kind == "missing":
        place = document.locate(path)
        if not (
            quiet and any(p.location and p.location.line == place.line for p in document.problems)
        ):
            hint = lookalike_hint("".join(given)) if isinstance(given, dict) else ""
            document.report(path, f"'{path[-1]}' is missing{hint or '; add it'}")
        return lambda: False
    if kind == "extra_forbidden":
        keys = _keys_at(spec, path[:-1])
        document.report(path, unknown_word("key", str(path[-1]), keys), key=True)
        near = nearest(path[-1], keys)
        if near and isinstance(parent, dict) and near not in parent and parent[step] is not None:
            return partial(_rename, document, parent, str(step), near)
    elif kind == "literal_error":
        choices = detail["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        what = next((each for each in reversed(path) if isinstance(each, str)), "value")
        document.report(path, unknown_word(what, str(given), choices))
        near = nearest(given, choices)
        if near and parent is not None:
            return partial(_replace, parent, step, near)
    else:
        document.report(path, _plain_words(detail))
    return partial(_drop, parent, step)


def _plain_words(detail: Mapping[str, Any]) -> str:
    if detail["type"] == "value_error":
        return str(detail["ctx"]["error"])
    if detail["type"] not in _EXPECTED:
        return str(detail["msg"]).replace("Input should", "this should")
    given = detail["input"]
    found = {dict: "a mapping", list: "a list", type(None): "nothing"}.get(type(given))
    hint = lookalike_hint(given) if isinstance(given, str) else ""
    return f"expected {_EXPECTED[detail['type']]}, found {found or repr(str(given)[:80])}{hint}"


def _container(data: Any, path: KeyPath) -> tuple[Any, Any]:
    """The list or mapping that holds the deepest existing value on a path, and its key there."""
    parent, last = None, None
    for step in path:
        in_list = isinstance(data, list) and isinstance(step, int) and step < len(data)
        if in_list or (isinstance(data, dict) and step in data):
            parent, last, data = data, step, data[step]
    return parent, last


def _rename(document: Document, mapping: dict[str, Any], old: str, new: str) -> bool:
    if old in mapping:
        document.rename_key(mapping, old, new)
    return True


def _replace(parent: Any, step: Any, value: str) -> bool:
    parent[step] = value
    return True


def _drop(parent: Any, step: Any) -> bool:
    # Dropping a list's item would move the ones after it, and their positions with them.
    if not isinstance(parent, dict):
        return False
    parent.pop(step, None)
    return True


def _keys_at(spec: type[BaseModel], path: KeyPath) -> list[str]:
    """The keys that the mapping at a path may have."""
    for step in path:
        if isinstance(step, str) and step in spec.model_fields:
            spec = _spec_in(spec.model_fields[step].annotation) or spec
    return list(spec.model_fields)


def _spec_in(annotation: Any) -> type[BaseModel] | None:
    if typing.get_origin(annotation) is None and isinstance(annotation, type):
        return annotation if issubclass(annotation, BaseModel) else None
    return next(filter(None, map(_spec_in, typing.get_args(annotation))), None)
