"""Generated cases for every signature of an operator: edge sizes, broadcasts, special values."""

import dataclasses
import itertools
import math
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from opsmith.registry.chips.model import Chip
from opsmith.registry.common.errors import DefinitionError, Error, InputError, UnsupportedError
from opsmith.registry.datatypes.formats import ND, UNBLOCKED
from opsmith.registry.datatypes.layout_shapes import BLOCKINGS, blocked_shape, default_c0
from opsmith.registry.dispatch.resolve import chip_config
from opsmith.registry.dispatch.samples import (
    COUNT_ATTRS,
    LIST_LENGTH,
    SAME,
    CaseSearch,
    InputGuess,
    Recipe,
    neighbours,
    recipes,
    resized,
)
from opsmith.registry.model.definition import Attr, Port, Signature, Slot
from opsmith.registry.operator import Operator
from opsmith.simulator.testing.case import (
    Case,
    CaseTensor,
    InputSpec,
    Shape,
    each_tensor,
    map_tensors,
)
from opsmith.simulator.testing.conv_inputs import conv_recipes
from opsmith.simulator.testing.data import SPECIALS
from opsmith.simulator.testing.host_search import HostSearch
from opsmith.simulator.testing.product_inputs import product_recipes

_BLOCK_BYTES = 32
_MAX_ELEMENTS = 1 << 23
_FULL_SEARCHES = 3  # that may fail. They are slow, and signatures are mostly alike
_STARTS_FOR_EACH_PROBE = 4
_HOST_TRIES = 600
_BROADCASTS: dict[str, tuple[Shape, Shape]] = {
    "broadcast": ((3, 1, 9), (5, 1)),
    "broadcast_row": ((5, 33), (33,)),
    "broadcast_scalar": ((5, 33), ()),
}
_OTHER_VALUES: dict[str, tuple[Any, ...]] = {
    "bool": (False, True),
    "int": (0, 1, -1),
    "float": (0.5, -2.0),
}

# Gives the case with valid indices and divisors.
# Raises InputError for a case that the operator does not accept, and UnsupportedError for one
# whose meaning is not established.
Probe = Callable[[Case], Case]


def generated_cases(
    op: Operator,
    chip: Chip,
    chip_name: str,
    probe: Probe,
    names: Collection[str] = (),
    meaning: Operator | None = None,
    refusal: Callable[[Case], str] | None = None,
) -> Iterator[Case]:
    """With `names`, only the signatures that those cases belong to are worked out in full.

    `refusal` is why a kernel's host code refuses a case that the operator takes, or else empty.
    """
    config = chip_config(op, chip)
    maker = _Maker(op, chip, chip_name, probe, meaning, refusal)
    for signature in dict.fromkeys(config.signatures):
        is_wanted = not names or any(name.startswith(_name(signature, "")) for name in names)
        yield from itertools.islice(maker.for_signature(signature), None if is_wanted else 1)


class _Maker:
    def __init__(
        self,
        op: Operator,
        chip: Chip,
        chip_name: str,
        probe: Probe,
        meaning: Operator | None = None,
        refusal: Callable[[Case], str] | None = None,
    ) -> None:
        self._refusal = refusal
        self._op, self._chip, self._chip_name, self._probe = op, chip, chip_name, probe
        self._config = chip_config(op, chip)
        # A project's own definition has no `require:`, but the built-in of its name may.
        self._rules = meaning if meaning and _names(meaning) == _names(op) else op
        self._worked: dict[bool, list[Recipe]] = {True: [], False: []}
        self._failed_searches = 0

    def for_signature(self, signature: Signature) -> Iterator[Case]:
        try:
            recipe = self._recipe(signature, optionals=True)
        except Error as error:
            reason = str(error)
            if not isinstance(error, UnsupportedError):
                reason = f"found no inputs that it accepts, so give some with --cases: {error}"
            yield Case(_name(signature, "all"), self._op, self._chip_name, skip=reason)
            return
        yield self._typical(signature, recipe)
        cases = itertools.chain(
            self._sizes(signature, recipe),
            self._broadcasts(signature, recipe),
            self._specials(signature, recipe),
            self._attributes(signature, recipe),
            self._without_optionals(signature),
        )
        yield from filter(None, map(self._accepted, cases))

    def _recipe(self, signature: Signature, *, optionals: bool) -> Recipe:
        """One that runs and, if there is one, that the host code takes too."""
        running = self._running(signature, optionals=optionals)
        recipe = next(running)
        if self._refusal and self._host_refusal(signature, recipe):
            host = HostSearch(
                partial(self._host_refusal, signature),
                partial(neighbours, self._rules, self._config, signature, CaseSearch(optionals)),
                partial(resized, self._config),
                [port.name for port in self._config.inputs],
            )
            starts = [recipe, *running]
            starts += [
                dataclasses.replace(it, names_layout=True) for it in starts if len(it.probe) > 3
            ]
            tries = _HOST_TRIES if self._failed_searches < _FULL_SEARCHES else 0
            if not (taken := host.taken(starts, tries)):
                self._failed_searches += 1
                return host.furthest()
            recipe = taken
        if recipe not in self._worked[optionals]:
            self._worked[optionals].append(recipe)
        return recipe

    def _running(self, signature: Signature, *, optionals: bool) -> Iterator[Recipe]:
        """The recipes that run, from those of earlier signatures on. Raises if there is none."""
        fresh = recipes(self._rules, self._config, signature, CaseSearch(optionals))
        if self._failed_searches >= _FULL_SEARCHES:
            fresh = itertools.islice(fresh, 20)
        convolving = conv_recipes(self._op, self._config, signature, optionals=optionals)
        chained = product_recipes(self._op, self._config, signature, optionals=optionals)
        errors: list[Exception] = []
        found: Counter[Shape] = Counter()
        for recipe in itertools.chain(convolving, self._worked[optionals], fresh, chained):
            if found[recipe.probe] < _STARTS_FOR_EACH_PROBE:
                try:
                    self._typical(signature, recipe)
                except Error as error:
                    errors.append(error)
                    continue
                found[recipe.probe] += 1
                yield recipe
        if not found:
            self._failed_searches += 1
            raise next((it for it in errors if isinstance(it, UnsupportedError)), errors[0])

    def _typical(self, signature: Signature, recipe: Recipe) -> Case:
        return self._probe(self._case(signature, "typical", recipe, recipe.probe))

    def _host_refusal(self, signature: Signature, recipe: Recipe) -> str | None:
        assert self._refusal
        with suppress(Error):
            return self._refusal(self._typical(signature, recipe))
        return None

    def _accepted(self, case: Case) -> Case | None:
        try:
            return self._probe(case)
        except Error as error:
            # A Python implementation that breaks on the case is what the test should show.
            return case if isinstance(error, DefinitionError) else None

    def _case(
        self, signature: Signature, kind: str, recipe: Recipe, shape: Shape, /, **attrs: Any
    ) -> Case:
        attrs = {**self._dtype_codes(signature), **attrs}
        guesses, values = recipe.call(self._rules, self._config, signature, shape, **attrs)
        case = Case(
            _name(signature, kind),
            self._op,
            self._chip_name,
            _inputs(guesses, self._config.inputs, signature),
            values,
            tuple(slot.dtype for slot in signature[len(self._config.inputs) :]),
        )
        return _with_named_layout(case) if recipe.names_layout else case

    def _dtype_codes(self, signature: Signature) -> dict[str, Any]:
        """A project's own `dst_type` is a plain integer. It names the output that the rows vary."""
        names = [it.name for it in self._op.attrs if _is_dtype_code(it)]
        if self._op.compute or not names:
            return {}
        count = len(self._config.inputs)
        alike = [it for it in self._config.signatures if it[:count] == signature[:count]]
        outputs = range(count, len(signature))
        varied = (at for at in outputs if len({it[at].dtype for it in alike}) > 1)
        return {
            name: signature[at].dtype.code for at in itertools.islice(varied, 1) for name in names
        }

    def _sizes(self, signature: Signature, recipe: Recipe) -> Iterator[Case]:
        block = _BLOCK_BYTES * 8 // max(signature[0].dtype.bits, 1) or 1
        cores = self._chip.kernel_cores
        # A tile size that any tiling function must split: none puts a third of UB in one tile.
        tile = (self._chip.ub_size or 1 << 16) // 3 // _BLOCK_BYTES * block
        sizes = {
            "empty": (0, 8),
            "one": (1, 1),
            "block_minus_1": (1, max(block - 1, 1)),
            "block": (1, block),
            "block_plus_1": (1, block + 1),
            "rows": (7, 2 * block + 2),
            "cores_minus_1": (1, cores * block - 1),
            "cores_plus_1": (1, cores * block + 1),
            "row_for_each_core": (cores + 1, block),
            "tile_minus_1": (1, tile - 1),
            "tile_plus_1": (1, tile + 1),
        }
        if signature == self._config.signatures[0]:
            sizes["tile_for_each_core"] = (cores + 1, tile + 2)
        for kind, (rows, columns) in sizes.items():
            case = self._case(signature, kind, recipe, _of_rank(recipe.probe, rows, columns))
            # Padding makes some of these huge in a blocked format.
            if sum(math.prod(it.shape) for it in each_tensor(case.inputs)) <= _MAX_ELEMENTS:
                yield case
        yield self._case(signature, "scalar", recipe, ())

    def _broadcasts(self, signature: Signature, recipe: Recipe) -> Iterator[Case]:
        alike = [index for index, relation in enumerate(recipe.relations) if relation is SAME]
        if len(alike) < 2 or self._op.compute is None:
            return
        for kind, (first, others) in _BROADCASTS.items():
            case = self._case(signature, kind, recipe, first)
            smaller = self._case(signature, kind, recipe, others).inputs
            inputs = (smaller[i] if i in alike[1:] else it for i, it in enumerate(case.inputs))
            yield dataclasses.replace(case, inputs=tuple(inputs))

    def _specials(self, signature: Signature, recipe: Recipe) -> Iterator[Case]:
        for kind in SPECIALS:
            case = self._case(signature, kind, recipe, recipe.probe)
            inputs = tuple(_special(spec, kind) for spec in case.inputs)
            if any(spec.special for spec in each_tensor(inputs)):
                yield dataclasses.replace(case, inputs=inputs)

    def _attributes(self, signature: Signature, recipe: Recipe) -> Iterator[Case]:
        fixed = {*COUNT_ATTRS, *self._dtype_codes(signature)}
        for attr in self._op.attrs:
            if not (attr.of or attr.format_of or attr.name in fixed):
                used = recipe.attrs.get(attr.name, attr.default)
                for value in _other_values(attr, used):
                    kind = f"{attr.name}={value}"
                    yield self._case(signature, kind, recipe, recipe.probe, **{attr.name: value})

    def _without_optionals(self, signature: Signature) -> Iterator[Case]:
        if any(port.kind == "optional" for port in self._config.inputs):
            try:
                recipe = self._recipe(signature, optionals=False)
            except Error:
                return
            yield self._case(signature, "no_optionals", recipe, recipe.probe)


def _inputs(
    guesses: Sequence[InputGuess | None], ports: Sequence[Port], signature: Signature
) -> tuple[InputSpec, ...]:
    specs: list[InputSpec] = []
    for port, slot, guess in zip(ports, signature, guesses, strict=False):
        spec = _tensor(slot, guess) if guess else None
        specs.append((spec,) * LIST_LENGTH if spec and port.kind == "dynamic" else spec)
    return tuple(specs)


def _tensor(slot: Slot, guess: InputGuess) -> CaseTensor:
    shape = guess.shape
    fields: dict[str, Any] = {"low": -100, "high": 100} if slot.dtype.is_integer else {}
    fields.update(guess.bounds, values=guess.values)
    if slot.format in UNBLOCKED or slot.format not in BLOCKINGS:
        return CaseTensor(slot.dtype, shape, slot.format, **fields)
    plain = BLOCKINGS[slot.format].plain
    plain = plain if plain in UNBLOCKED else ND
    try:
        blocked = blocked_shape(shape, plain, slot.format, default_c0(slot.dtype, slot.format))
    except InputError:  # a wrong rank, which is refused again when the tensor is made
        blocked = ()
    return CaseTensor(slot.dtype, blocked, slot.format, shape, plain, **fields)


def _is_dtype_code(attr: Attr) -> bool:
    is_plain = attr.type == "int" and not attr.of
    return is_plain and bool(
        re.fullmatch(r"(dst|out|output|y)_?d?type|dtype", attr.name, re.IGNORECASE)
    )


def _with_named_layout(case: Case) -> Case:
    """ND images get the layout that an attribute such as data_format names, or else the usual."""
    values = (case.attrs.get(attr.name, attr.default) for attr in case.op.attrs)
    stated = [it for it in values if isinstance(it, str) and it in UNBLOCKED - {ND}]

    def named(spec: CaseTensor) -> CaseTensor:
        fitting = (it for it in (*stated, "NCHW", "NCDHW") if len(it) == len(spec.shape))
        return dataclasses.replace(spec, format=next(fitting, ND)) if spec.format == ND else spec

    return dataclasses.replace(case, inputs=tuple(map_tensors(named, case.inputs)))


def _names(op: Operator) -> list[str]:
    return [it.name for side in (op.inputs, op.outputs, op.attrs) for it in side]


def _name(signature: Signature, kind: str) -> str:
    return f"{','.join(map(str, signature))}/{kind}"


def _of_rank(probe: Shape, rows: int, columns: int) -> Shape:
    return (rows * columns,) if len(probe) == 1 else (*[1] * (len(probe) - 2), rows, columns)


def _special(spec: InputSpec, kind: str) -> InputSpec:
    if isinstance(spec, tuple):
        return tuple(
            special for each in spec if isinstance(special := _special(each, kind), CaseTensor)
        )
    if spec is None or spec.values is not None or spec.low == spec.high:
        return spec
    applies = spec.dtype.kind in ("float", "complex") or (
        spec.dtype.is_integer and kind == "limits"
    )
    return dataclasses.replace(spec, special=kind) if applies else spec


def _other_values(attr: Attr, used: Any) -> list[Any]:
    others = _OTHER_VALUES.get(attr.type, ())
    values = [value for value in attr.choices or others if value != used][
        : 8 if attr.choices else 2
    ]
    is_count = attr.required and attr.type == "int" and not attr.choices and used == 1
    return [*values, 2] if is_count else values
