"""Both YAML forms, signature blocks and parallel lists, expanded into ordered signatures."""

import itertools
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from opsmith.registry.common import limits
from opsmith.registry.common.errors import DefinitionError, InputError, Problem
from opsmith.registry.datatypes.dtypes import DTYPES, DType, find_dtype
from opsmith.registry.datatypes.formats import FORMATS, ND, find_format
from opsmith.registry.declaration.row_filter import Predicate, row_filter
from opsmith.registry.declaration.validation import unknown_word
from opsmith.registry.declaration.yaml_source import Document, KeyPath
from opsmith.registry.model.definition import Port, Signature, Slot

# Stands in for a dtype already reported as wrong.
_MISTAKE = DType("?", "opaque", 0, None, None, None, None)


class DTypeSource(NamedTuple):
    """One word of a dtype list: a dtype, or the place in the signature of the port it copies."""

    source: DType | int
    format: str | None = None


@dataclass
class Column:
    """A port with the lists written on it."""

    port: Port
    is_output: bool
    path: KeyPath
    terms: Sequence[DTypeSource] = ()
    formats: Sequence[str] = ()


class Budget:
    """How many more slots one file may expand to, so that a small file cannot take long."""

    def __init__(self) -> None:
        self.slots = limits.SLOTS


class Vocabulary:
    """The words that can stand for dtypes in one declaration."""

    def __init__(self, document: Document, sets: Mapping[str, list[str]], budget: Budget) -> None:
        self.document = document
        self._budget = budget
        self.sets: dict[str, list[DTypeSource]] = {}
        for name, words in sets.items():
            if name in DTYPES:
                document.report(("sets", name), f"'{name}' is a dtype; rename the set", key=True)
            self.sets[name] = list(dict.fromkeys(self.terms(words, ("sets", name), {})))

    def terms(
        self, words: Sequence[str], path: KeyPath, ports: Mapping[str, int]
    ) -> list[DTypeSource]:
        terms: list[DTypeSource] = []
        for index, word in enumerate(words):
            name, at, spelling = word.partition("@")
            found = self._meaning(name.strip(), ports)
            if found is None:
                self._unknown((*path, index), "dtype", name, [*self.sets, *ports, *DTYPES])
                found = [DTypeSource(_MISTAKE)]
            if at:
                format = self.formats([spelling], (*path, index))[0]
                found = [DTypeSource(term.source, format) for term in found]
            terms += found
            if len(terms) > limits.ROWS:
                self.spend(len(terms), 1, path)
        if len(terms) > len(words):
            self.spend(len(terms), 1, path)
        return terms

    def _meaning(self, name: str, ports: Mapping[str, int]) -> list[DTypeSource] | None:
        if name not in DTYPES:
            if name in self.sets:
                return self.sets[name]
            if name in ports:
                return [DTypeSource(ports[name])]
        dtype = find_dtype(name)
        return [DTypeSource(dtype)] if dtype else None

    def dtypes(self, words: Sequence[str], path: KeyPath) -> tuple[DType, ...]:
        sources = (term.source for term in self.terms(words, path, {}))
        return tuple(it for it in sources if isinstance(it, DType) and it is not _MISTAKE)

    def formats(self, words: Sequence[str], path: KeyPath) -> tuple[str, ...]:
        found = [word if word in FORMATS else find_format(word) for word in words]
        for index, format in enumerate(found):
            if format is None:
                self._unknown((*path, index), "format", words[index], list(FORMATS))
        return tuple(format or ND for format in found)

    def _unknown(self, path: KeyPath, what: str, word: str, choices: list[str]) -> None:
        if len(self.document.problems) < limits.PROBLEMS:  # finding the nearest word is slow
            self.document.report(path, unknown_word(what, word, choices))

    def spend(self, signatures: int, width: int, path: KeyPath) -> None:
        """Refuse before expanding past the limits."""
        self._budget.slots -= signatures * width
        if signatures > limits.ROWS:
            cause = f"{signatures:,} rows are more than the limit of {limits.ROWS:,}; tie ports"
            cause += " together by giving a port's name as the value, or split the operator"
        elif self._budget.slots < 0:
            cause = f"the file's rows hold more than the limit of {limits.SLOTS:,} dtypes; split it"
        else:
            return
        raise DefinitionError(Problem(cause, self.document.locate(path)))


def port_places(columns: Sequence[Column]) -> dict[str, int]:
    """Each port's place in a signature. A bare name that is on both sides means the input."""
    places: dict[str, int] = {}
    for index, column in enumerate(columns):
        places.setdefault(column.port.name, index)
        places[f"{'out' if column.is_output else 'in'}.{column.port.name}"] = index
    return places


class SignatureTable:
    """Expands signatures over one list of ports."""

    def __init__(self, vocabulary: Vocabulary, columns: Sequence[Column]) -> None:
        self._vocabulary = vocabulary
        self._report = vocabulary.document.report
        self._columns = columns
        self._places = port_places(columns)
        self._forced_nd = [
            bool(column.port.scalar or column.port.scalar_list or column.port.value_depend)
            for column in columns
        ]

    def from_lists(self) -> tuple[Signature, ...]:
        """Position i across all ports is one signature, and a single value repeats."""
        terms = [self._own_terms(index) for index in range(len(self._columns))]
        for column, own in zip(self._columns, terms, strict=True):
            if not own:
                message = f"'{column.port.name}' has no dtype; give it 'dtype:', or add signatures"
                self._report(column.path, message)
        count = self._common_length(terms)
        if not (count and all(terms)):
            return ()
        self._vocabulary.spend(count, len(terms), self._columns[0].path)
        filled = []
        for column, own in zip(self._columns, terms, strict=True):
            own = own if len(own) == count else [own[0]] * count
            if column.formats:
                pairs = zip(own, itertools.cycle(column.formats))
                own = [DTypeSource(term.source, term.format or format) for term, format in pairs]
            filled.append(own)
        return self._resolved(filled, self._columns[0].path)

    def _common_length(self, terms: Sequence[Sequence[DTypeSource]]) -> int:
        """The number of signatures, or 0 where the lists disagree."""
        lengths = [
            (column, key, len(values))
            for column, own in zip(self._columns, terms, strict=True)
            for key, values in (("dtype", own), ("format", column.formats))
            if len(values) > 1
        ]
        if not lengths:
            return 1 if terms else 0
        count = Counter(length for _, _, length in lengths).most_common(1)[0][0]
        model, model_key, _ = next(entry for entry in lengths if entry[2] == count)
        wrong = [entry for entry in lengths if entry[2] != count]
        for column, key, length in wrong:
            self._report(
                (*column.path, key),
                f"'{column.port.name}' lists {length} {key}s but '{model.port.name}' lists {count} "
                f"{model_key}s; position i of every list is one row, so make the lengths equal",
            )
        return 0 if wrong else count

    def from_blocks(
        self, blocks: Sequence[Mapping[str, list[str]]], path: KeyPath
    ) -> tuple[Signature, ...]:
        """Each block is a cross product, the first port varying slowest."""
        signatures: list[Signature] = []
        for index, block in enumerate(blocks):
            signatures += self._block(block, (*path, index))
            if len(signatures) > limits.ROWS:
                self._vocabulary.spend(len(signatures), 0, (*path, index))
        return tuple(signatures)

    def _block(self, block: Mapping[str, list[str]], path: KeyPath) -> list[Signature]:
        given = self._by_place(block, path)
        choices = []
        for index, column in enumerate(self._columns):
            terms = given.get(index) or self._default_in_block(index, path)
            if column.formats:
                terms = [
                    DTypeSource(term.source, term.format or column.formats[0]) for term in terms
                ]
            choices.append(terms)
        keep = self._condition(block, path)
        self._vocabulary.spend(math.prod(map(len, choices)), len(choices), path)
        signatures = self._resolved(list(zip(*itertools.product(*choices), strict=True)), path)
        kept = [
            signature for signature in dict.fromkeys(signatures) if keep is None or keep(signature)
        ]
        if signatures and not kept:
            self._report((*path, "where"), "no row meets this condition; loosen or remove it")
        return kept

    def _default_in_block(self, index: int, path: KeyPath) -> Sequence[DTypeSource]:
        column = self._columns[index]
        own = self._own_terms(index)
        if len(own) == 1:
            return own
        if self._places[column.port.name] != index:
            return [DTypeSource(self._places[column.port.name])]
        self._report(path, f"this block gives no dtype for '{column.port.name}'; add it")
        return []

    def narrowed(
        self, signatures: Sequence[Signature], only: Mapping[str, list[str]], path: KeyPath
    ) -> tuple[Signature, ...]:
        """The signatures in which each named port holds one of its listed dtypes."""
        wanted = {place: set(terms) for place, terms in self._by_place(only, path).items()}
        self._vocabulary.spend(len(signatures), len(self._columns), path)
        keep = self._condition(only, path)

        def allows(signature: Signature, place: int) -> bool:
            dtype, format = signature[place]
            sources: list[DType | int] = [
                i for i, slot in enumerate(signature) if slot.dtype is dtype
            ]
            sources.append(dtype)
            return any(
                DTypeSource(source, form) in wanted[place]
                for source in sources
                for form in (None, format)
            )

        kept = tuple(
            signature
            for signature in signatures
            if all(allows(signature, place) for place in wanted)
            and (keep is None or keep(signature))
        )
        mistaken = any(term.source is _MISTAKE for terms in wanted.values() for term in terms)
        if signatures and not kept and not mistaken:
            self._report(path, "this leaves no row; list dtypes that the operator's rows have")
        return kept

    def _by_place(
        self, block: Mapping[str, list[str]], path: KeyPath
    ) -> dict[int, list[DTypeSource]]:
        given = {}
        for name, words in block.items():
            if name == "where":
                continue
            terms = self._vocabulary.terms(words, (*path, name), self._places)
            if name not in self._places:
                choices = [*(column.port.name for column in self._columns), "where"]
                self._report((*path, name), unknown_word("port", name, choices), key=True)
            elif not words:
                self._report((*path, name), f"'{name}' lists no dtype; give it at least one")
            else:
                given[self._places[name]] = terms
        return given

    def _condition(self, block: Mapping[str, list[str]], path: KeyPath) -> Predicate | None:
        if not block.get("where"):
            return None
        sets = {name: [it.source for it in terms] for name, terms in self._vocabulary.sets.items()}
        try:
            return row_filter(" and ".join(f"({it})" for it in block["where"]), self._places, sets)
        except InputError as error:
            self._report((*path, "where"), str(error))
            return None

    def _own_terms(self, index: int) -> Sequence[DTypeSource]:
        """A port's own dtypes, or those that `to` or `follow` imply."""
        column = self._columns[index]
        port = column.port
        if isinstance(port.to, DType):
            return [DTypeSource(port.to)]
        if port.to in self._places:
            return [DTypeSource(self._places[port.to])]
        if not column.terms and port.follow and port.follow.port in self._places:
            target = self._places[port.follow.port]
            if port.follow.type == "all":
                return [DTypeSource(target)]
            if port.follow.type == "dtype":
                return [DTypeSource(target, None if column.formats else ND)]
        return column.terms

    def _resolved(
        self, columns: Sequence[Sequence[DTypeSource]], path: KeyPath
    ) -> tuple[Signature, ...]:
        """Signatures from columns of terms, leaving out those with a reported mistake."""
        signatures = []
        for terms in zip(*columns, strict=True):
            signature = []
            for forced_nd, (source, format) in zip(self._forced_nd, terms, strict=True):
                hops = 0
                while type(source) is int:
                    if (hops := hops + 1) > len(terms):
                        self._report(path, "these ports copy each other; give one of them a dtype")
                        return ()
                    source, format = terms[source].source, format or terms[source].format
                if source is _MISTAKE or not isinstance(source, DType):
                    break
                signature.append(Slot(source, ND if forced_nd else format or ND))
            else:
                signatures.append(tuple(signature))
        return tuple(signatures)
