"""The ways to write ordered signatures: parallel lists, blocks, or a narrowing of others."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from opsmith.registry.datatypes.dtypes import DTYPES
from opsmith.registry.datatypes.formats import ND
from opsmith.registry.model.definition import Port, Signature, Slot

T = TypeVar("T")
Lists = dict[str, "Words | str"]  # a port's `dtype:` and `format:`


class Words(list[str]):
    """Dtype words that a named set may stand for."""

    def __init__(self, words: Sequence[str], port: str) -> None:
        super().__init__(words)
        self.port = port


def squeezed(values: Sequence[T]) -> Sequence[T]:
    return values[:1] if len(set(values)) == 1 else values


def one_or_list(words: Sequence[str], port: str = "") -> Words | str:
    return words[0] if len(words) == 1 else Words(words, port)


class SignatureWriter:
    def __init__(
        self, inputs: Sequence[Port], outputs: Sequence[Port], signatures: Sequence[Signature]
    ) -> None:
        self._ports = [*inputs, *outputs]
        self._signatures = signatures
        taken = {port.name for port in inputs}
        self._keys = [f"in.{it.name}" if it.name == "where" else it.name for it in inputs]
        self._keys += [
            f"out.{port.name}" if port.name in {*taken, "where"} else port.name for port in outputs
        ]
        self._columns = list(zip(*signatures, strict=True))

    def columns(self) -> list[tuple[Sequence[str], Sequence[str]]]:
        """Each port's dtypes and formats. One that never changes is given once."""
        columns = [
            (squeezed([it.dtype.name for it in slots]), squeezed([it.format for it in slots]))
            for slots in self._columns
        ]
        # When every signature is the same, one port lists its dtype in full to keep their count.
        if len(self._signatures) > 1 and len(set(self._signatures)) == 1:
            place = next((i for i, port in enumerate(self._ports) if not port.to), 0)
            columns[place] = [*columns[place][0]] * len(self._signatures), columns[place][1]
        return columns

    def lists(self, inherited: Sequence[tuple[Sequence[str], Sequence[str]] | None]) -> list[Lists]:
        """The keys of each port, leaving out what a chip inherits."""
        columns, written = self.columns(), []
        for place, (port, (dtypes, formats)) in enumerate(zip(self._ports, columns, strict=True)):
            had_dtypes, had_formats = inherited[place] or ((), ())
            twin = next(i for i, column in enumerate(columns) if column[0] == dtypes)
            copies = twin != place and len(dtypes) > 1 and self._can_name(twin)
            lists: Lists = {}
            if dtypes != had_dtypes and not port.to:
                lists["dtype"] = self._keys[twin] if copies else one_or_list(dtypes, port.name)
            implied = had_formats or (columns[twin][1] if copies and "dtype" in lists else [ND])
            if formats != implied:
                lists["format"] = one_or_list(formats)
            written.append(lists)
        return written

    def narrowings(self, wider: Sequence[Signature]) -> Iterator[Lists]:
        """Each `only:` on a single port that narrows `wider` to exactly these signatures."""
        for place, slots in enumerate(self._columns):
            kept = dict.fromkeys(slot.dtype for slot in slots)
            narrowed = [signature for signature in wider if signature[place].dtype in kept]
            if narrowed == list(self._signatures):
                yield {self._keys[place]: one_or_list([dtype.name for dtype in kept])}

    def blocks(self, default_formats: Sequence[str | None]) -> Iterator[list[Lists]]:
        """Two ways to write the signatures as blocks.

        In the first, a port refers to an earlier one (`y: x`) only if they agree in every
        signature. In the second, it does so in each signature where they agree.
        """
        always = [self._columns.index(column) for column in self._columns]
        ties: tuple[Callable[[Signature, int], int], ...] = (
            lambda signature, place: always[place],
            lambda signature, place: signature.index(signature[place]),
        )
        for tie in ties:
            words = [
                [
                    self._word(
                        signature[place], tie(signature, place), place, default_formats[place]
                    )
                    for place in range(len(signature))
                ]
                for signature in self._signatures
            ]
            yield [
                {
                    key: one_or_list(choices, port.name if DTYPES.keys() >= {*choices} else "")
                    for key, port, choices in zip(self._keys, self._ports, block, strict=True)
                    if not port.to
                }
                for block in _products(words)
            ]

    def _word(self, slot: Slot, twin: int, place: int, default_format: str | None) -> str:
        if self._ports[place].to:
            return ""
        copies = twin != place and self._can_name(twin) and len(set(self._columns[place])) > 1
        word = self._keys[twin] if copies else slot.dtype.name
        implied = default_format or (slot.format if copies else ND)
        return word if slot.format == implied else f"{word}@{slot.format}"

    def _can_name(self, place: int) -> bool:
        key = self._keys[place]
        return (
            key not in DTYPES and key.replace(".", "_").isidentifier() and not self._ports[place].to
        )


def _products(signatures: list[list[str]]) -> list[list[list[str]]]:
    """Joins neighbouring signatures into cross products in which the first port varies slowest."""
    blocks = [[[word] for word in signature] for signature in signatures]
    for place in reversed(range(len(signatures[0]))):
        joined = blocks[:1]
        for block in blocks[1:]:
            last = joined[-1]
            agree = last[:place] == block[:place] and last[place + 1 :] == block[place + 1 :]
            if agree and block[place][0] not in last[place]:
                last[place] += block[place]
            else:
                joined.append(block)
        blocks = joined
    return blocks
