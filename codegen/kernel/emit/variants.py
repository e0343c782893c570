"""Text that differs between builds, printed once for all the builds that share it.

Each `#if` tests only what decides between the variants, such as one port's dtype.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, product
from typing import TypeAlias

from opsmith.codegen.cpp import spelling
from opsmith.codegen.kernel.emit.alignment import families
from opsmith.codegen.kernel.emit.cases import LoweredCase
from opsmith.codegen.kernel.emit.guards import continued, joined
from opsmith.codegen.target import Parameter

NO_DTYPE = "NO_DTYPE"  # of an optional input that a build has no macro for
_MOST_REPEATED = 200  # lines of a function's variants; past that, `#if` goes inside the function

_Build: TypeAlias = tuple[str, ...]  # the value of each macro
_Test: TypeAlias = dict[int, tuple[str, ...]]  # the values that some of the macros may have


class Variants:
    def __init__(self, keys: Sequence[Parameter], groups: Sequence[Sequence[LoweredCase]]) -> None:
        """A build without an optional input's dtype belongs to the first group that fits it."""
        cases = [case for group in groups for case in group]
        certain = [key for key in keys if key.port.kind != "optional"]
        settled = len({_values(case, certain) for case in cases})
        self.optional = [
            key
            for key in keys
            if key not in certain and len({_values(it, [*certain, key]) for it in cases}) > settled
        ]
        self._macros = [
            "__NPU_ARCH__",
            *(f"ORIG_DTYPE_{key.macro}" for key in certain),
            *(f"ROW_DTYPE_{key.macro}" for key in self.optional),
        ]
        self._groups: dict[_Build, int] = {}
        for number, group in enumerate(groups):
            for case in group:
                open_ones = ((str(case.dtypes[key].ge), NO_DTYPE) for key in self.optional)
                for dtypes in product(*open_ones):
                    self._groups.setdefault((*_values(case, certain), *dtypes), number)

    def printed(self, parts: Iterable[Sequence[str]]) -> str:
        """Each part has a text for each group, which is empty if the group has no such part."""
        neighbours = groupby(parts, key=lambda texts: [it and texts.index(it) for it in texts])
        runs = (zip(*run, strict=True) for _, run in neighbours)
        return "\n\n".join(
            self._variants(["\n\n".join(filter(None, it)) for it in run]) for run in runs
        )

    def _variants(self, by_group: Sequence[str]) -> str:
        texts = {build: by_group[group] for build, group in self._groups.items()}
        distinct = list(filter(None, dict.fromkeys(texts.values())))
        for family in families(distinct) if _lines(distinct) > _MOST_REPEATED else ():
            pieces = family.pieces()
            own = {build: pieces[text] for build, text in texts.items() if text in pieces}
            columns = zip(*own.values(), strict=True)
            chains = (self._chain(dict(zip(own, it, strict=True))) for it in columns)
            merged = "\n".join(filter(None, chains))
            if 2 * _lines([merged]) < _lines(pieces):
                texts |= dict.fromkeys(own, merged)
        return self._chain(texts)

    def _chain(self, texts: Mapping[_Build, str]) -> str:
        left = dict(texts)
        lines: list[str] = []
        for text in filter(None, dict.fromkeys(left.values())):
            own = [build for build in left if left[build] == text]
            left = {build: other for build, other in left.items() if other != text}
            if left:
                lines.append(f"#{'elif' if lines else 'if'} {self._condition(own, list(left))}")
            elif lines:
                lines.append("#else")
            else:
                return text
            lines.append(text)
        return "\n".join([*lines, "#endif"]) if lines else ""

    def _condition(self, own: Sequence[_Build], others: Sequence[_Build]) -> str:
        tests = _merged(_separating(own, others), len(self._macros))
        words: list[str] = []
        for test in tests:
            terms = [
                joined([f"{self._macros[at]} == {it}" for it in values], "||", enclose)
                for at, values in test.items()
                for enclose in [len(values) > 1 and len(test) > 1]
            ]
            both = joined([" ".join(term) for term in terms], "&&", min(len(test), len(tests)) > 1)
            words += [*both[:-1], f"{both[-1]} ||"]
        broken = (it for word in words for it in _within_a_line(word))
        return continued(list(broken)).removesuffix(" ||")


def _lines(texts: Iterable[str]) -> int:
    return sum(text.count("\n") + 1 for text in texts)


def _within_a_line(word: str) -> list[str]:
    is_short = len(word) < spelling.WIDTH - len("#elif  \\")
    return [word] if is_short else word.replace("|| ", "||\n").split("\n")


def _values(case: LoweredCase, keys: Sequence[Parameter]) -> _Build:
    return str(case.chip.npu_arch), *(str(case.dtypes[key].ge) for key in keys)


def _separating(own: Sequence[_Build], others: Sequence[_Build]) -> Iterator[_Test]:
    """Tests of few macros. Each of `own` passes one, and none of `others` does."""
    while own:
        build, tested = own[0], list(range(len(own[0])))
        for macro in reversed(range(len(build))):
            rest = [at for at in tested if at != macro]
            if not any(all(other[at] == build[at] for at in rest) for other in others):
                tested = rest
        yield {at: (build[at],) for at in tested}
        own = [it for it in own if any(it[at] != build[at] for at in tested)]


def _merged(tests: Iterable[_Test], macros: int) -> list[_Test]:
    """Joins the tests that differ in the values of only one macro."""
    for macro in reversed(range(macros)):
        alike: dict[object, _Test] = {}
        for test in tests:
            key = tuple((at, None if at == macro else values) for at, values in test.items())
            if key in alike:
                test = {**test, macro: alike[key][macro] + test[macro]}
            alike[key] = test
        tests = alike.values()
    return list(tests)
