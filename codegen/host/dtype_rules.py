"""How each output's dtype follows from a call. As in the simulator, the first matching row wins."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from opsmith.codegen.target import Attribute, Parameter, Target
from opsmith.registry.datatypes.dtypes import DType

_Signature: TypeAlias = dict[int, DType]  # by position in target.parameters


class DTypeTable(NamedTuple):
    keys: tuple[Parameter, ...]
    signatures: tuple[tuple[DType, ...], ...]  # the keys' dtypes, then the output's


class DTypeRule(NamedTuple):
    output: Parameter
    selector: Attribute | None  # the attribute that is `of` this output
    # Used when no attribute selects the dtype: a fixed dtype, another port's, or a table.
    otherwise: DType | Parameter | DTypeTable
    is_ambiguous: bool  # rows differ in this output alone, and nothing says which is meant

    @property
    def is_given(self) -> bool:
        """Whether every call names the dtype."""
        attr = self.selector.attr if self.selector else None
        return attr is not None and attr.type == "dtype" and not attr.nullable


def dtype_rules(target: Target) -> list[DTypeRule] | None:
    """Each rule after those that it reads; None if some output is in no row."""
    ports = target.parameters
    signatures = _signatures(target)
    selectors = {name: a for a in reversed(target.attrs) for name in a.attr.of}
    known = list(range(len(target.inputs)))
    rules = []
    for output in sorted(target.outputs, key=lambda p: p.port.name not in selectors):
        place = len(target.inputs) + output.index
        own = [signature for signature in signatures if place in signature]
        if not own:
            return None
        keys = [key for key in known if all(key in signature for signature in own)]
        first: dict[tuple[DType, ...], _Signature] = {}
        for signature in own:
            first.setdefault(_key(signature, keys), signature)
        selector = selectors.get(output.port.name)
        is_ambiguous = selector is None and not _decides(own, keys, place)
        otherwise = _simplest(ports, list(first.values()), keys, place)
        rules.append(DTypeRule(output, selector, otherwise, is_ambiguous))
        if selector:
            known.append(place)
    return rules


def _signatures(target: Target) -> list[_Signature]:
    signatures = []
    for chip in sorted(target.tables, key=lambda chip: -len(chip.signatures)):
        columns = [(at, target.column(chip, port)) for at, port in enumerate(target.parameters)]
        signatures += [
            {at: signature[c].dtype for at, c in columns if c is not None}
            for signature in chip.signatures
        ]
    return signatures


def _key(signature: _Signature, keys: Sequence[int]) -> tuple[DType, ...]:
    return tuple(signature[key] for key in keys)


def _decides(signatures: list[_Signature], keys: Sequence[int], place: int) -> bool:
    return len({_key(signature, keys) for signature in signatures}) == len(
        {_key(r, [*keys, place]) for r in signatures}
    )


def _simplest(
    ports: Sequence[Parameter], signatures: list[_Signature], keys: list[int], place: int
) -> DType | Parameter | DTypeTable:
    certain = [key for key in keys if ports[key].is_output or ports[key].port.kind != "optional"]
    copied = [
        key
        for key in certain
        if all(signature[key] is signature[place] for signature in signatures)
    ]
    if copied:
        return ports[copied[0]]
    if _decides(signatures, [], place):
        return signatures[0][place]
    if _decides(signatures, certain, place):
        keys = certain
        for key in reversed(certain):
            if _decides(signatures, fewer := [other for other in keys if other != key], place):
                keys = fewer
    table = dict.fromkeys(_key(signature, [*keys, place]) for signature in signatures)
    return DTypeTable(tuple(ports[key] for key in keys), tuple(table))
