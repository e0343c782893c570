"""Looking for a call that a project's host code takes, by what it prints when it refuses one.

Host code checks one thing after another. So a change that brings a later refusal has passed a
check, and is kept: "lr must be a scalar" gives way to "rho must be a scalar", and then to none.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from opsmith.registry.dispatch.samples import Recipe

# Also a log's process id, as in "[Check][4711]". Not the numbers of "file:12" or "input[3]".
_SIZES = re.compile(r"\[[^]]*,[^]]*\]|\]\[[0-9]+\]|(?<![:\w[])-?[0-9][0-9,.]*")
_WANTED_SIZE = re.compile(r"\b(?:be|equal|equals|to|expected|expect) ([1-9]\d{0,2})\b")

# Whether the refusal is the tiling function's, which runs last, and the line that printed it.
Progress = tuple[bool, int]
Change = tuple[str, Recipe]  # after the name of the input or attribute that differs


@dataclass(eq=False)
class _Refused:
    recipe: Recipe
    progress: Progress
    changes: Iterator[tuple[bool, Recipe]]  # those left to try, after whether the refusal names it


@dataclass
class HostSearch:
    # Empty if the host code takes the recipe's call, and None if the operator itself does not.
    refusal: Callable[[Recipe], str | None]
    neighbours: Callable[[Recipe], Iterator[Change]]
    resized: Callable[[Recipe, int], Iterator[Change]]
    input_names: Sequence[str]
    _refused: list[_Refused] = field(default_factory=list)
    _seen: set[tuple[int, str]] = field(default_factory=set)

    def taken(self, starts: Sequence[Recipe], tries: int) -> Recipe | None:
        """One of these, or else one that they lead to. Each try may cost a process."""
        if found := next(filter(self._is_taken, starts), None):
            return found
        exhausted: list[_Refused] = []
        for _ in range(tries):
            untried = [it for it in reversed(self._refused) if it not in exhausted]
            if not untried:
                break
            # Among equals the latest comes first, and a matrix before other ranks.
            best = max(untried, key=lambda it: (it.progress, -abs(len(it.recipe.probe) - 2)))
            is_named, recipe = next(best.changes, (False, None))
            if recipe is None:
                exhausted.append(best)
            # A check in a helper function may stand on an earlier line.
            elif self._is_taken(recipe, best.progress if is_named else (False, 0)):
                return recipe
        return None

    def furthest(self) -> Recipe:
        """Of the recipes that were refused, the one whose refusal says most."""
        return max(self._refused, key=lambda it: it.progress).recipe

    def _is_taken(self, recipe: Recipe, least: Progress = (False, 0)) -> bool:
        reason = self.refusal(recipe)
        if reason and (key := (len(recipe.probe), _SIZES.sub("", reason))) not in self._seen:
            self._seen.add(key)
            line = re.search(r"\.\w+:(\d+)(?:: |\])", reason)
            progress = "tiling function" in reason, int(line[1]) if line else 0
            changes = self._changes(recipe, reason)
            self._refused.append(_Refused(recipe, max(progress, least), changes))
        return reason == ""

    def _changes(self, recipe: Recipe, reason: str) -> Iterator[tuple[bool, Recipe]]:
        """Those to what the reason names come first, by name or as in "input[3]"."""
        words = set(re.findall(r"\w+", _folded(reason)))
        places = re.findall(r"\binput\W?(\d+)", reason, re.IGNORECASE)
        words |= {_folded(name) for at, name in enumerate(self.input_names) if str(at) in places}
        wanted = dict.fromkeys(map(int, _WANTED_SIZE.findall(reason)))
        options = [it for size in wanted for it in self.resized(recipe, size)]
        changes = [
            (_folded(name) in words, it) for name, it in (*options, *self.neighbours(recipe))
        ]
        yield from sorted(changes, key=lambda it: not it[0])


def _folded(text: str) -> str:
    return text.replace("_", "").lower()
