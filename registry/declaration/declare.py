"""From a YAML document to an operator."""

import dataclasses
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from opsmith.registry.chips.names import CANN_CHIPS
from opsmith.registry.common import limits
from opsmith.registry.common.errors import DefinitionError, Problem
from opsmith.registry.datatypes.dtypes import DType
from opsmith.registry.declaration.declare_ports import check_name, declare_attr, declare_columns
from opsmith.registry.declaration.mapping_schema import onnx_mappings, tensorflow_mappings
from opsmith.registry.declaration.rows import (
    Budget,
    Column,
    DTypeSource,
    SignatureTable,
    Vocabulary,
)
from opsmith.registry.declaration.schema import ChipSpec, OperatorSpec
from opsmith.registry.declaration.validation import unknown_word, validate
from opsmith.registry.declaration.yaml_source import Document, KeyPath, parse_yaml
from opsmith.registry.model.definition import (
    DEFAULT_CONFIG,
    FLAG_KEYS,
    ChipConfig,
    CpuEntry,
    Port,
    Settings,
    Signature,
)
from opsmith.registry.operator import Operator

T = TypeVar("T")
# Gives the family that a name outside CANN's list means (a user's profile, a SoC), if any.
FamilyFinder = Callable[[str], str | None]


def parse_operators(text: str, file: str = "<yaml>") -> list[Operator]:
    """The operators in YAML text. Any error is a DefinitionError that lists them all."""
    budget, operators, errors = Budget(), [], []
    for document in parse_yaml(text, file):
        operators.append(declare(document, budget))
        errors += [problem for problem in document.problems if problem.severity == "error"]
    if errors:
        raise DefinitionError(*errors)
    return [op for op in operators if op]


def declare(
    document: Document, budget: Budget, find_family: FamilyFinder = lambda name: None
) -> Operator | None:
    """The document's operator, as far as its mistakes allow. They go to `document.problems`."""
    spec = validate(OperatorSpec, document)
    return None if spec is None else _Declaration(spec, document, budget, find_family).operator()


class _Declaration:
    def __init__(
        self, spec: OperatorSpec, document: Document, budget: Budget, find_family: FamilyFinder
    ) -> None:
        self._spec = spec
        self._document = document
        self._find_family = find_family
        self._vocabulary = Vocabulary(document, spec.sets, budget)
        unset = spec.unknown_shape_format == "unset"
        self._blank = Port("", unknown_shape_format=() if unset else None)
        self._columns = declare_columns(spec, (), self._vocabulary, self._blank)
        self._signatures = self._own_signatures()

    def operator(self) -> Operator:
        spec, document = self._spec, self._document
        check_name(spec.op, "operator", document, ("op",))
        for count, key in ((len(spec.attrs), "attrs"), (len(spec.chips), "chips")):
            if count > limits.PORTS:
                cause = f"more than the limit of {limits.PORTS} {key}; split the operator"
                raise DefinitionError(Problem(cause, document.locate((key,))))
        inputs, outputs = _sides(self._columns)
        chips = self._chips()
        input_names = [port.name for port in (*inputs, *(p for c in chips for p in c.inputs))]
        output_names = [port.name for port in (*outputs, *(p for c in chips for p in c.outputs))]
        for name in spec.sets.keys() & {column.port.name for column in self._columns}:
            document.report(("sets", name), f"'{name}' is a port; rename the set", key=True)
        op = Operator(
            spec.op,
            inputs,
            outputs,
            tuple(
                declare_attr(name, attr_spec, input_names, output_names, document)
                for name, attr_spec in spec.attrs.items()
            ),
            self._signatures,
            chips,
            compute=document.snippet(("compute",), spec.compute) if spec.compute else None,
            require=tuple(
                document.snippet(("require", i), line) for i, line in enumerate(spec.require)
            ),
            tensorflow=tensorflow_mappings(spec.tensorflow),
            description=spec.description,
            comments=tuple((section, text) for section, text in spec.comments or () if text),
            origin=spec.origin,
            aicpu=self._cpu_entry("aicpu"),
            host_cpu=self._cpu_entry("host_cpu"),
            format_match_mode=spec.format_match_mode,
            enable_fallback=spec.enable_fallback,
            launch_with_empty_outputs=spec.launch_with_empty_outputs,
            hccl_groups=tuple(spec.hccl_groups),
            hccl_servers=tuple(
                ("" if chip == "all" else chip, kind) for chip, kind in spec.hccl_servers.items()
            ),
            location=document.locate(("op",)),
        )
        if spec.onnx:
            op = dataclasses.replace(op, onnx=onnx_mappings(spec.onnx, op, document))
        return op

    def _own_signatures(self) -> tuple[Signature, ...]:
        spec, table = self._spec, SignatureTable(self._vocabulary, self._columns)
        if spec.signatures:
            self._refuse_lists_beside_blocks(self._columns)
            return table.from_blocks(spec.signatures, ("signatures",))
        if all(map(_sets_own_signatures, spec.chips.values())):
            # Every chip has its own signatures, so the operator's lists need not form any. They may
            # be incomplete, or belong to a CPU entry, whose lists may differ in length.
            is_cpu = not spec.model_fields_set.isdisjoint({"aicpu", "host_cpu"})
            if is_cpu or (spec.chips and not self._lists_are_complete()):
                return ()
        return table.from_lists()

    def _lists_are_complete(self) -> bool:
        return all(it.terms or it.port.to or it.port.follow for it in self._columns)

    def _refuse_lists_beside_blocks(self, columns: Sequence[Column]) -> None:
        for column in columns:
            for key, values in (("dtype", column.terms), ("format", column.formats)):
                if len(values) > 1:
                    self._document.report(
                        (*column.path, key),
                        f"a {key} list cannot be mixed with 'signatures:'; use one form",
                    )

    def _chips(self) -> tuple[ChipConfig, ...]:
        chips: dict[str, ChipConfig] = {}
        for name, spec in self._spec.chips.items():
            path = ("chips", name)
            family = self._family(name, spec, path)
            if family in chips:
                self._document.report(path, f"the chip {family} is given twice; keep one", key=True)
            chips[family] = self._chip(family, spec, path)
        return tuple(chips[family] for family in sorted(chips))

    def _family(self, name: str, spec: ChipSpec, path: KeyPath) -> str:
        if spec.unlisted:
            if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_-]{0,63}", name):
                message = f"{name[:80]!r} is not a chip name; use letters, digits, '_' and '-'"
                self._document.report(path, message, key=True)
            return name
        lower = name.strip().lower()
        family = lower if lower in CANN_CHIPS else self._find_family(lower)
        if family is None:
            message = unknown_word("chip", name, CANN_CHIPS)
            fix = " (for a new chip, load its profile too or add 'unlisted: true')"
            self._document.report(path, message + fix, key=True)
        return family or lower

    def _chip(self, family: str, spec: ChipSpec, path: KeyPath) -> ChipConfig:
        columns, signatures = self._columns, self._signatures
        if spec.inputs or spec.outputs or spec.signatures:
            inherited = self._inherited_columns(with_signatures=not spec.signatures)
            if spec.signatures:
                inherited = [_without_lists(column) for column in inherited]
            columns = declare_columns(spec, path, self._vocabulary, self._blank, inherited)
        if spec.signatures:
            self._refuse_lists_beside_blocks(columns)
            table = SignatureTable(self._vocabulary, columns)
            signatures = table.from_blocks(spec.signatures, (*path, "signatures"))
        elif columns is not self._columns:
            signatures = SignatureTable(self._vocabulary, columns).from_lists()
        if spec.only:
            signatures = SignatureTable(self._vocabulary, columns).narrowed(
                signatures, spec.only, (*path, "only")
            )
        place = self._document.locate(path, key=True)
        return ChipConfig(family, *_sides(columns), signatures, _config(spec), spec.inferred, place)

    def _inherited_columns(self, *, with_signatures: bool) -> list[Column]:
        """The operator's ports for a chip to change, each holding its column of the signatures."""
        if not (with_signatures and self._signatures):
            return self._columns
        return [
            dataclasses.replace(
                column,
                terms=_squeezed([DTypeSource(slot.dtype) for slot in slots]),
                formats=_squeezed([slot.format for slot in slots]),
            )
            for column, slots in zip(
                self._columns, zip(*self._signatures, strict=True), strict=True
            )
        ]

    def _cpu_entry(self, key: str) -> CpuEntry | None:
        if key not in self._spec.model_fields_set:
            return None
        config = tuple(getattr(self._spec, key).items())
        if self._signatures:
            by_port = list(zip(*self._signatures, strict=True))
            dtypes = tuple(tuple(slot.dtype for slot in slots) for slots in by_port)
            formats = tuple(tuple(slot.format for slot in slots) for slots in by_port)
            return CpuEntry(config, dtypes, formats)
        formats = tuple(tuple(column.formats) for column in self._columns)
        return CpuEntry(config, tuple(map(self._listed_dtypes, self._columns)), formats)

    def _listed_dtypes(self, column: Column) -> tuple[DType, ...]:
        dtypes = []
        for term in column.terms:
            terms = [term] if isinstance(term.source, DType) else self._columns[term.source].terms
            dtypes += [each.source for each in terms if isinstance(each.source, DType)]
        return tuple(dtypes)


def _sets_own_signatures(spec: ChipSpec) -> bool:
    return bool(spec.signatures) or any(port.dtype for port in (*spec.inputs, *spec.outputs))


def _without_lists(column: Column) -> Column:
    """The column with only what a signature block can take as a default: one dtype or format."""
    return dataclasses.replace(
        column,
        terms=column.terms if len(column.terms) == 1 else (),
        formats=column.formats if len(column.formats) == 1 else (),
    )


def _squeezed(values: list[T]) -> list[T]:
    return values[:1] if len(set(values)) == 1 else values


def _sides(columns: Sequence[Column]) -> tuple[tuple[Port, ...], tuple[Port, ...]]:
    inputs = tuple(column.port for column in columns if not column.is_output)
    return inputs, tuple(column.port for column in columns if column.is_output)


def _config(spec: ChipSpec) -> Settings:
    config = dict(DEFAULT_CONFIG if spec.defaults else ())
    for flag in spec.model_fields_set & FLAG_KEYS.keys():
        value = getattr(spec, flag)
        if value is None:
            config.pop(FLAG_KEYS[flag], None)
        else:
            config[FLAG_KEYS[flag]] = "true" if value else "false"
    return tuple((config | spec.extend).items())
