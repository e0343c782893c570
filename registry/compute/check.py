"""Type-checks `compute:` and `require:` for every signature of every chip."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeVar

from opsmith.registry.common.errors import DefinitionError, InputError, Problem, UnsupportedError
from opsmith.registry.common.limits import OPTIONAL_INPUTS
from opsmith.registry.compute import plain
from opsmith.registry.compute.ir import Node, Value
from opsmith.registry.compute.specialise import parse_operator, specialise
from opsmith.registry.compute.values import DependsOnCall
from opsmith.registry.model.definition import AttrValue, Port, Signature
from opsmith.registry.operator import Operator

_Ports = tuple[Port, ...]
_Member = TypeVar("_Member")


def check_operator(op: Operator) -> list[Problem]:
    """Every problem, once for each place, with the signatures that have it."""
    if op.compute is None and not op.require:
        return []
    found: dict[object, tuple[Problem, dict[str, None]]] = {}
    signatures_by_ports = _signatures_by_ports(op)
    for (inputs, outputs), signatures in signatures_by_ports.items():
        try:
            parse_operator(op, inputs, outputs)
        except DefinitionError as error:
            found |= {problem: (problem, {}) for problem in error.problems}
            continue
        for signature, present in itertools.product(signatures, _presences(op, inputs)):
            # One mistake is worded differently for each dtype, so problems are grouped by their
            # location and by their order at that location.
            turns: Counter[object] = Counter()
            for problem in dict.fromkeys(
                signature_problems(op, inputs, outputs, signature, present)
            ):
                place = problem.location
                turns[place] += 1
                _, labels = found.setdefault((place, turns[place]), (problem, {}))
                labels[signature_label((*inputs, *outputs), signature)] = None
    total = len(
        {signature for signatures in signatures_by_ports.values() for signature in signatures}
    )
    return [_with_signatures(problem, list(labels), total) for problem, labels in found.values()]


def signature_problems(
    op: Operator, inputs: _Ports, outputs: _Ports, signature: Signature, present: Sequence[bool]
) -> tuple[Problem, ...]:
    """With every attribute open, and then with each set of those that may be None."""
    call = inputs, outputs, signature, present
    nullable = [attr for attr in op.attrs if attr.nullable]
    given = {attr.name: Node("attr", (attr.name,), attr.type) for attr in nullable}
    cases = [given | {it.name: it.default for it in unset} for unset in _subsets(nullable) if unset]
    return next(filter(None, (_problems(op, call, attrs) for attrs in (None, *cases))), ())


def _problems(
    op: Operator,
    call: tuple[_Ports, _Ports, Signature, Sequence[bool]],
    attrs: dict[str, Value] | None,
) -> tuple[Problem, ...]:
    try:
        try:
            specialise(op, *call, attrs)
        except DependsOnCall:
            specialise(op, *call, _example_attrs(op) | (attrs or {}))
    except DefinitionError as error:
        return error.problems
    except (InputError, UnsupportedError):
        pass  # `require:` rules out this signature, or this set of absent inputs
    return ()


def signature_label(ports: Sequence[Port], signature: Signature) -> str:
    return ", ".join(f"{port.name}: {slot}" for port, slot in zip(ports, signature, strict=True))


def _signatures_by_ports(op: Operator) -> dict[tuple[_Ports, _Ports], dict[Signature, None]]:
    grouped: dict[tuple[_Ports, _Ports], dict[Signature, None]] = {}
    for config in op.chips or (op,):
        grouped.setdefault((config.inputs, config.outputs), {}).update(
            dict.fromkeys(config.signatures)
        )
    return grouped


def _presences(op: Operator, inputs: _Ports) -> Iterator[tuple[bool, ...]]:
    text = " ".join(snippet.text for snippet in (op.compute, *op.require) if snippet)
    optional = [port for port in inputs if port.kind == "optional" and port.name in text]
    for absent in _subsets(optional):
        yield tuple(port not in absent for port in inputs)


def _subsets(members: Sequence[_Member]) -> Iterator[tuple[_Member, ...]]:
    count = len(members)
    # Past the limit, each member is only tried as the one absent and as the one present.
    sizes = range(count + 1) if count <= OPTIONAL_INPUTS else (0, 1, count - 1, count)
    for size in sizes:
        yield from itertools.combinations(members, size)


def _example_attrs(op: Operator) -> dict[str, AttrValue]:
    return {
        attr.name: next(
            value
            for value in (attr.meaning(attr.default), *attr.choices, plain.SAMPLES[attr.type])
            if value is not None
        )
        for attr in op.attrs
        if not (attr.of and attr.type == "dtype")
    }


def _with_signatures(problem: Problem, labels: list[str], total: int) -> Problem:
    if len(labels) in (0, total):
        return problem
    others = f" and {len(labels) - 1} more" if len(labels) > 1 else ""
    return Problem(f"{problem.message} (in the row {{{labels[0]}}}{others})", problem.location)
