"""What the checks share in naming ports and dtypes."""

from collections.abc import Iterable

from opsmith.registry.model.definition import ChipConfig, Port
from opsmith.registry.operator import Operator

_SHOWN = 4


def sides(owner: Operator | ChipConfig) -> list[tuple[str, Port]]:
    """Each port with its side, in the order of a signature."""
    return [("input", it) for it in owner.inputs] + [("output", it) for it in owner.outputs]


def listing(items: Iterable[object]) -> str:
    return f"[{', '.join(map(str, items))}]"


def some_signatures(signatures: Iterable[Iterable[object]]) -> str:
    texts = [listing(signature) for signature in signatures]
    more = f" and {len(texts) - _SHOWN} more" if len(texts) > _SHOWN else ""
    return ", ".join(texts[:_SHOWN]) + more
