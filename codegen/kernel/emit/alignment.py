"""Cuts similar functions at the statements that they all have."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import groupby

_LEAST_SHARED = 0.5  # of a function's statements
_LEAST_RUN = 3  # fewer shared statements are not worth the `#if` that would follow them
_STATEMENT = re.compile(r"(?:.*(?:,|\(|>)\n)*.*\n")  # a wrapped line is one with its continuations


class Family:
    """Texts that are much like the first."""

    def __init__(self, text: str) -> None:
        self._first = _statements(text)
        self._shared = list(range(len(self._first)))
        self._places = {text: dict(enumerate(self._shared))}  # of the first's statements, in each

    def adopts(self, text: str) -> bool:
        own = _statements(text)
        blocks = SequenceMatcher(None, self._first, own, autojunk=False).get_matching_blocks()
        places = {a + at: b + at for a, b, size in blocks for at in range(size)}
        shared = [at for at in self._shared if at in places]
        if len(shared) < _LEAST_SHARED * max(len(own), len(self._first)):
            return False
        self._shared, self._places[text] = shared, places
        return True

    def pieces(self) -> dict[str, list[str]]:
        """Each text in as many pieces, of which every second one is the same in all."""
        runs = [it for it in self._runs() if len(it) >= _LEAST_RUN]
        found = {}
        for text, places in self._places.items():
            own = _statements(text)
            cuts = [0, *(at for run in runs for at in (places[run[0]], places[run[-1]] + 1))]
            ends = zip(cuts, [*cuts[1:], len(own)], strict=True)
            found[text] = ["".join(own[start:end]).removesuffix("\n") for start, end in ends]
        return found

    def _runs(self) -> list[list[int]]:
        """The shared statements, in groups that follow one another in every text."""
        counted = groupby(
            enumerate(self._shared),
            key=lambda pair: [places[pair[1]] - pair[0] for places in self._places.values()],
        )
        return [[at for _, at in run] for _, run in counted]


def families(texts: Sequence[str]) -> list[Family]:
    found: list[Family] = []
    for text in texts:
        if not any(family.adopts(text) for family in found):
            found.append(Family(text))
    return found


def _statements(text: str) -> list[str]:
    return _STATEMENT.findall(text + "\n")
