"""Ports and attributes, from their YAML specs."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from typing import Any

from opsmith.registry.common import limits
from opsmith.registry.common.errors import DefinitionError, InputError, Problem
from opsmith.registry.common.text import lookalike_hint
from opsmith.registry.datatypes.dtypes import DTYPES, find_dtype, parse_dtype
from opsmith.registry.declaration.rows import Column, DTypeSource, Vocabulary, port_places
from opsmith.registry.declaration.schema import AttrSpec, ChipSpec, OperatorSpec, PortSpec
from opsmith.registry.declaration.validation import unknown_word
from opsmith.registry.declaration.yaml_source import Document, KeyPath
from opsmith.registry.model.attr_values import NONE_VALUES, as_stored, typed_value
from opsmith.registry.model.definition import Attr, AttrValue, Follow, InitValue, Port

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_SIGNATURE_KEYS = frozenset({"name", "dtype", "format"})


def check_name(name: str, what: str, document: Document, path: KeyPath) -> None:
    """An operator's name becomes a class and a file. CANN takes any text for the others."""
    if len(name) > limits.NAME_CHARACTERS:
        cause = f"is longer than the limit of {limits.NAME_CHARACTERS} characters; shorten it"
        document.report(path, f"this {what}'s name {cause}", key=what == "attribute")
    elif not _NAME.fullmatch(name):
        typo = lookalike_hint(name) or ("; put a list in brackets: [a, b]" if "," in name else "")
        is_usable = what != "operator" and name.strip() and "\0" not in name and not typo
        fix = typo or "; use ASCII letters, digits and '_', and start with a letter"
        document.report(
            path,
            f"the {what} name {name!r} is not an identifier{fix}",
            key=what == "attribute",
            severity="warning" if is_usable else "error",
        )


def declare_columns(
    spec: OperatorSpec | ChipSpec,
    path: KeyPath,
    vocabulary: Vocabulary,
    blank: Port,
    inherited: Sequence[Column] = (),
) -> list[Column]:
    """The ports of an operator, or of a chip that changes the inherited ones by name."""
    document = vocabulary.document
    if len(spec.inputs) + len(spec.outputs) > limits.PORTS:
        cause = f"more than the limit of {limits.PORTS} ports; use a dynamic port for a list"
        raise DefinitionError(Problem(cause, document.locate((*path, "inputs"))))
    columns: list[Column] = []
    written: list[tuple[Column, PortSpec]] = []
    for side, specs in (("inputs", spec.inputs), ("outputs", spec.outputs)):
        is_output = side == "outputs"
        by_name = {
            column.port.name: dataclasses.replace(column)
            for column in inherited
            if column.is_output == is_output
        }
        seen = set()
        for index, each in enumerate(specs):
            here = (*path, side, index)
            check_name(each.name, "port", document, (*here, "name"))
            if each.name in seen:
                document.report(
                    (*here, "name"), f"'{each.name}' is among the {side} twice; keep one"
                )
                continue
            seen.add(each.name)
            column = by_name.setdefault(each.name, Column(blank, is_output, here))
            column.path = here
            written.append((column, each))
        columns += by_name.values()
    inputs = [column.port.name for column in inherited if not column.is_output]
    inputs += [each.name for each in spec.inputs]
    for column, each in written:
        column.port = _port(each, column, inputs, vocabulary)
    places = port_places(columns)
    # A new input shifts the outputs, so inherited references to their places shift too.
    for column in columns:
        column.terms = [_moved(term, inherited, places) for term in column.terms]
    for column, each in written:
        if each.dtype:
            column.terms = vocabulary.terms(each.dtype, (*column.path, "dtype"), places)
        if each.format:
            column.formats = vocabulary.formats(each.format, (*column.path, "format"))
    return columns


def _moved(term: DTypeSource, old: Sequence[Column], places: Mapping[str, int]) -> DTypeSource:
    if isinstance(term.source, int) and old[term.source].is_output:
        return DTypeSource(places[f"out.{old[term.source].port.name}"], term.format)
    return term


def _port(spec: PortSpec, column: Column, inputs: list[str], vocabulary: Vocabulary) -> Port:
    """The column's port, with each key that the spec gives replaced."""
    report, path = vocabulary.document.report, column.path
    changes: dict[str, Any] = {
        key: getattr(spec, key) for key in spec.model_fields_set - _SIGNATURE_KEYS
    }
    if spec.follow:
        changes["follow"] = Follow(spec.follow.port, spec.follow.type)
        if spec.follow.port not in inputs:
            report((*path, "follow"), unknown_word("input", spec.follow.port, inputs))
    if spec.to and spec.to not in inputs:
        changes["to"] = find_dtype(spec.to)
        if changes["to"] is None:
            report((*path, "to"), unknown_word("dtype or input", spec.to, [*inputs, *DTYPES]))
    if spec.init_value is not None:
        try:
            changes["init_value"] = _init_value(spec.init_value)
        except InputError as error:
            report((*path, "init_value"), str(error))
            del changes["init_value"]
    for key in ("unknown_shape_format", "bin_query_format", "bin_query_dtype"):
        if key in changes:
            changes[key] = _listed(key, changes[key], vocabulary, (*path, key))
    port = dataclasses.replace(column.port, name=spec.name, **changes)
    is_scalar = port.scalar or port.scalar_list
    if is_scalar and column.is_output:
        report(path, f"the output '{port.name}' cannot be a scalar; remove that key")
    if port.to and not is_scalar:
        report((*path, "to"), "'to' is for scalars; add 'scalar: true' or remove it")
    if port.to and port.follow:
        report((*path, "to"), "'to' and 'follow' exclude each other; keep one")
    return port


def _listed(key: str, words: list[str], vocabulary: Vocabulary, path: KeyPath) -> Any:
    if key == "bin_query_dtype":
        return vocabulary.dtypes(words, path)
    if key == "unknown_shape_format" and words in (["same"], ["unset"]):
        return None if words == ["same"] else ()
    return vocabulary.formats(words, path)


def _init_value(value: Any) -> int | tuple[InitValue, ...]:
    if isinstance(value, str):
        return _whole_number(value)
    values = []
    for entry in value if isinstance(value, list) else [value]:
        if not isinstance(entry, dict):
            raise InputError("expected a number, or a list such as [{float32: 0.0}, {int32: 0}]")
        for name, text in entry.items():
            dtype = parse_dtype(name)
            if dtype.is_float:
                number = as_stored(typed_value("float", text, from_text=True))
                values.append(InitValue(dtype, number))
            else:
                values.append(InitValue(dtype, _whole_number(text)))
    return tuple(values)


def _whole_number(text: Any) -> int:
    if not isinstance(text, str) or not re.fullmatch(r"-?[0-9]{1,20}", text):
        raise InputError(f"expected a whole number, found '{str(text)[:40]}'")
    return int(text)


def declare_attr(
    name: str, spec: AttrSpec, inputs: list[str], outputs: list[str], document: Document
) -> Attr:
    path = ("attrs", name)
    check_name(name, "attribute", document, path)

    def value(given: Any, at: KeyPath) -> AttrValue | None:
        try:
            stored: AttrValue = as_stored(typed_value(spec.type, given, from_text=True))
        except InputError as error:
            document.report(at, f"'{name}' is of type {spec.type}: {error}")
            return None
        return stored

    nullable = _defaults_to_none(spec)
    if nullable:
        default = NONE_VALUES.get(spec.type)
        if default is None or spec.format_of:
            fix = (
                "give it a format" if spec.format_of else "CANN's Bool has no third value; use int"
            )
            document.report((*path, "default"), f"'{name}' cannot default to None: {fix}")
    else:
        default = None if spec.default is None else value(spec.default, (*path, "default"))
    listed = [value(it, (*path, "choices", index)) for index, it in enumerate(spec.choices)]
    choices = tuple(choice for choice in listed if choice is not None)
    if spec.required is False and spec.default is None and not nullable:
        document.report(path, f"the optional attribute '{name}' has no default; add 'default:'")
    if spec.required and spec.default is not None:
        document.report(
            path, f"'{name}' is required, so its default is never used; keep one of them"
        )
    if choices and default is not None and not nullable and default not in choices:
        document.report((*path, "default"), f"the default '{default}' is not among the choices")
    if spec.of and (spec.type == "dtype") == bool(spec.selects):
        document.report((*path, "of"), "'of' needs either 'type: dtype' or 'selects:'", key=True)
    if spec.selects and not spec.of:
        document.report((*path, "selects"), "'selects' needs 'of:' to name an output", key=True)
    if spec.format_of and spec.type != "str":
        document.report((*path, "format_of"), "'format_of' needs 'type: str'", key=True)
    for key, what, names in (("of", "output", outputs), ("format_of", "port", inputs + outputs)):
        for index, port in enumerate(getattr(spec, key)):
            if port not in names:
                document.report((*path, key, index), unknown_word(what, port, names))
    selects = []
    for text, word in spec.selects.items():
        chosen, dtype = value(text, (*path, "selects", text)), find_dtype(word)
        if dtype is None:
            document.report((*path, "selects", text), unknown_word("dtype", word, DTYPES))
        elif chosen is not None:
            selects.append((chosen, dtype))
    return Attr(
        name,
        spec.type,
        required=default is None,
        default=default,
        of=tuple(port for port in spec.of if port in outputs),
        selects=tuple(selects),
        format_of=tuple(spec.format_of),
        choices=choices,
        version=spec.version,
        description=spec.description,
        nullable=nullable,
    )


def _defaults_to_none(spec: AttrSpec) -> bool:
    """`default: null`, or `default: None` where that cannot be text."""
    is_null = spec.default is None and "default" in spec.model_fields_set
    return not spec.required and (is_null or (spec.default == "None" and spec.type != "str"))
