"""Warnings about declarations that load and generate, but are probably not what was meant."""

from collections import Counter
from collections.abc import Iterator

from opsmith.registry.catalog.registry import Registry, defined_twice
from opsmith.registry.common.errors import Problem
from opsmith.registry.model.definition import ChipConfig
from opsmith.registry.operator import Operator


def advice(ops: Registry) -> list[Problem]:
    found = []
    first: dict[str, Operator] = {}
    for op in ops.user_definitions():
        if first.setdefault(op.name, op) is not op:
            twice = defined_twice(op, first[op.name])
            found.append(Problem(twice.message, twice.location, "warning"))
        found += [Problem(text, op.location, "warning") for text in _on_operator(op)]
        for chip in op.chips:
            found += [Problem(text, chip.location, "warning") for text in _on_chip(chip, ops)]
    return found


def _on_operator(op: Operator) -> Iterator[str]:
    if not op.name[:1].isupper():
        yield f"CANN expects operator names in UpperCamelCase; rename '{op.name}'"
    if not (op.chips or op.aicpu or op.host_cpu):
        yield f"{op.name} names no chip, so it runs only on reference; add 'chips: [ascend950]'"


def _on_chip(config: ChipConfig, ops: Registry) -> Iterator[str]:
    if chip := ops.chips.find(config.name):
        missing = {
            slot.dtype for signature in config.signatures for slot in signature
        } - chip.dtypes
        if missing:
            names = ", ".join(sorted(dtype.name for dtype in missing))
            yield (
                f"{config.name} has no {names}; the rows are kept, "
                "and 'only:' leaves them out for this chip"
            )
    repeated = [signature for signature, count in Counter(config.signatures).items() if count > 1]
    if repeated:
        example = ", ".join(map(str, repeated[0]))
        yield f"{len(repeated)} row(s) are on {config.name} twice, such as ({example}); keep one"
