"""Finding calls that an operator accepts, knowing only its declaration.

A recipe says how each input follows from the first one's shape, and gives the attributes. `recipes`
lists likely ones, and the caller tries each until the operator accepts one. `opsmith test` tries
them on the simulator. `samples` only infers shapes, for the examples in a generated project.
"""

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from opsmith.registry.common.errors import Error
from opsmith.registry.compute import specialise
from opsmith.registry.datatypes.formats import ND, UNBLOCKED
from opsmith.registry.dispatch.mending import Guess, Mender
from opsmith.registry.dispatch.output_rules import selected_dtype
from opsmith.registry.model.definition import Attr, AttrValue, ChipConfig, Port, Signature, Slot
from opsmith.registry.operator import Operator

Dims: TypeAlias = tuple[int, ...]

LIST_LENGTH = 2  # of a dynamic input
_TRIES_BEFORE_MENDING = 100
# These repeat the length of a list. CANN's host code needs them even where they have a default.
COUNT_ATTRS = ("N", "num_split")


class InputGuess(NamedTuple):
    shape: Dims
    values: Dims | None = None  # every element, for axes and shapes
    bounds: tuple[tuple[str, float], ...] = ()  # "low" and "high", where the usual ones will not do


Relation: TypeAlias = Callable[[Dims], InputGuess]  # from the first input's shape


@dataclass(frozen=True)
class Recipe:
    probe: Dims  # the first input's shape, with which to try the recipe
    relations: tuple[Relation | None, ...]  # None leaves an input out
    attrs: Mapping[str, Any]  # without those that select a signature
    is_mended: bool = False  # `require:` corrects what it gives, for each signature and shape
    names_layout: bool = False  # its images are NCHW or the like, where the row says ND

    def call(
        self, op: Operator, config: ChipConfig, signature: Signature, shape: Dims, /, **attrs: Any
    ) -> tuple[list[InputGuess | None], dict[str, Any]]:
        """The inputs and attributes that go with the first input's shape and these attributes."""
        inputs = [relation(shape) if relation else None for relation in self.relations]
        fixed = {**signature_attrs(op, config, signature), **attrs}
        if not self.is_mended:
            return inputs, {**self.attrs, **fixed}
        named = dict(zip((port.name for port in config.inputs), inputs, strict=True))
        kept = {config.inputs[0].name, *fixed}
        kept |= {name for name, it in named.items() if it and it.values is not None}
        guess = Guess(
            {name: it and it.shape for name, it in named.items()}, {**self.attrs, **fixed}
        )
        shapes, values = Mender(op, config, signature, kept).mended(guess)
        pairs = zip(inputs, shapes.values(), strict=True)
        mended = [it._replace(shape=new) if it and new is not None else None for it, new in pairs]
        return mended, dict(values)


def _shaped(shape_of: Callable[[Dims], Dims], **bounds: float) -> Relation:
    return lambda shape: InputGuess(shape_of(shape), bounds=tuple(bounds.items()))


def _holding(values_of: Callable[[Dims], Sequence[int]]) -> Relation:
    return lambda shape: InputGuess((len(values_of(shape)),), tuple(values_of(shape)))


SAME = _shaped(lambda s: s)
_LAST_AXIS = _shaped(lambda s: s[-1:])
_ONE_ELEMENT = _shaped(lambda s: (1,))
_PER_CHANNEL = _shaped(lambda s: s[1:2], low=0.5)
_ZERO_PER_AXIS = _holding(lambda s: [0] * len(s))
_ONE_PER_AXIS = _holding(lambda s: [1] * len(s))
_THE_SHAPE = _holding(lambda s: s)


class Search(ABC):
    """What to try, and in which order."""

    probes: tuple[Dims, ...]
    tries: int  # for each probe

    @abstractmethod
    def relations(
        self, port: Port, slot: Slot, probe: Dims, *, is_lead: bool
    ) -> Sequence[Relation | None]:
        """For one input. The lead input is the one whose shape the others follow."""

    @abstractmethod
    def attr_values(self, attr: Attr, signature: Signature) -> Sequence[AttrValue]:
        """Empty to leave the attribute out."""

    def is_read(self, port: Port) -> bool:
        """Whether the host reads the input's values."""
        return bool(port.value_depend)

    def combinations(self, options: Sequence[Sequence[Any]]) -> Iterable[tuple[Any, ...]]:
        return itertools.product(*options)

    def with_mended(self, plain: Iterator[Recipe]) -> Iterator[Recipe]:
        """Adds the first recipe as `require:` mends it, after all the others."""
        first = next(plain)
        yield first
        yield from plain
        yield replace(first, is_mended=True)


def recipes(
    op: Operator, config: ChipConfig, signature: Signature, search: Search
) -> Iterator[Recipe]:
    """Recipes for a signature, the likeliest first."""
    free = _attr_options(op, config, signature, search)
    count = len(config.inputs)
    can_mend = op.require and count and all(port.kind != "dynamic" for port in config.inputs)
    for probe in search.probes:
        options: list[Sequence[Any]] = [
            *_input_options(config, signature, search, probe),
            *free.values(),
        ]
        plain = (
            Recipe(probe, chosen[:count], dict(zip(free, chosen[count:], strict=True)))
            for chosen in itertools.islice(search.combinations(options), search.tries)
        )
        yield from search.with_mended(plain) if can_mend else plain


def neighbours(
    op: Operator, config: ChipConfig, signature: Signature, search: Search, recipe: Recipe
) -> Iterator[tuple[str, Recipe]]:
    """The recipes that differ from one in a single input or attribute, each after its name.

    Or a run of inputs become scalars, as an optimiser's rates are.
    """
    for place, options in enumerate(_input_options(config, signature, search, recipe.probe)):
        for relation in options:
            relations = (*recipe.relations[:place], relation, *recipe.relations[place + 1 :])
            if relations != recipe.relations:
                yield config.inputs[place].name, replace(recipe, relations=relations)
    for start, end in itertools.combinations(range(1, len(recipe.relations) + 1), 2):
        run = (it and _ONE_ELEMENT for it in recipe.relations[start:end])
        relations = (*recipe.relations[:start], *run, *recipe.relations[end:])
        if end - start > 1 and relations != recipe.relations:
            yield "scalar", replace(recipe, relations=relations)
    flags = {it.name: (False, True) for it in op.attrs if it.type == "bool" and not it.of}
    for name, values in {**flags, **_attr_options(op, config, signature, search)}.items():
        for value in values:
            if value != recipe.attrs.get(name):
                yield name, replace(recipe, attrs={**recipe.attrs, name: value})


def resized(config: ChipConfig, recipe: Recipe, size: int) -> Iterator[tuple[str, Recipe]]:
    """As `neighbours`, with this size for one axis of an input, or for a list attribute."""
    for place, (port, relation) in enumerate(zip(config.inputs, recipe.relations, strict=True)):
        for axis in reversed(range(len(relation(recipe.probe).shape))) if relation else ():
            if relation is SAME:  # the inputs that follow this one change with it
                yield port.name, replace(recipe, probe=_with_size(recipe.probe, axis, size))
            if relation and place:
                relations = list(recipe.relations)
                relations[place] = partial(_resized_guess, relation, axis, size)
                yield port.name, replace(recipe, relations=tuple(relations))
    for name, value in recipe.attrs.items():
        if isinstance(value, tuple) and value:
            yield name, replace(recipe, attrs={**recipe.attrs, name: value[:1] * size})


def _resized_guess(relation: Relation, axis: int, size: int, first: Dims) -> InputGuess:
    guess = relation(first)
    shape = _with_size(guess.shape, axis, size)
    return guess._replace(shape=shape, values=guess.values and (1,) * math.prod(shape))


def _with_size(shape: Dims, axis: int, size: int) -> Dims:
    return tuple(size if at == axis else it for at, it in enumerate(shape))


def _input_options(
    config: ChipConfig, signature: Signature, search: Search, probe: Dims
) -> list[Sequence[Relation | None]]:
    lead = next((port for port in config.inputs if not search.is_read(port)), None)
    return [
        search.relations(port, slot, probe, is_lead=port is lead)
        for port, slot in zip(config.inputs, signature, strict=False)
    ]


def _attr_options(
    op: Operator, config: ChipConfig, signature: Signature, search: Search
) -> dict[str, Sequence[AttrValue]]:
    fixed = signature_attrs(op, config, signature)
    return {
        attr.name: values
        for attr in op.attrs
        if attr.name not in fixed and (values := search.attr_values(attr, signature))
    }


def signature_attrs(op: Operator, config: ChipConfig, signature: Signature) -> dict[str, Any]:
    """The attributes that make a call choose this signature."""
    slots = {
        port.name: slot
        for port, slot in zip(config.inputs + config.outputs, signature, strict=True)
    }
    attrs: dict[str, Any] = {}
    for attr in op.attrs:
        if attr.format_of and attr.format_of[0] in slots:
            attrs[attr.name] = slots[attr.format_of[0]].format
        elif named := [it.format for it in signature if it.format in set(attr.choices) - {ND}]:
            attrs[attr.name] = named[0]
        elif attr.of and attr.of[0] in slots:
            dtype = slots[attr.of[0]].dtype
            # A flag such as half_to_float stays off in a row that converts nothing.
            is_off = attr.default is False and selected_dtype(attr, False) is None
            if is_off and dtype is signature[0].dtype:
                continue
            values = [dtype] if attr.type == "dtype" else [value for value, _ in attr.selects]
            if fitting := [it for it in values if selected_dtype(attr, it) is dtype]:
                attrs[attr.name] = fitting[0]
    return attrs


@dataclass(frozen=True)
class CaseSearch(Search):
    """For test cases: a wide search on small shapes, since each try runs the operator."""

    optionals: bool  # whether optional inputs may be given

    probes = ((4, 64), (2, 4, 6, 8), (64,), (2, 4, 64), (2, 4, 2, 6, 8))
    tries = 900
    _SHAPES = (
        SAME,
        _LAST_AXIS,
        _ONE_ELEMENT,
        _shaped(lambda s: (*s[:-2], *s[-1:], 5)),  # the right side of a matrix product
        _shaped(lambda s: (5,)),
        _PER_CHANNEL,
        _shaped(lambda s: s[:1]),
        _shaped(lambda s: (*s[:-1], 1)),
        _shaped(lambda s: (5, *s[1:2], *(1 for _ in s[2:]))),  # a convolution's filter
        _shaped(lambda s: s[:-1]),
        _shaped(lambda s: ()),
    )
    _INDICES = (_shaped(lambda s: (3,), low=0, high=0), _shaped(lambda s: s, low=0, high=0))
    _VALUES = (
        _holding(lambda s: [-1]),
        _ZERO_PER_AXIS,
        _THE_SHAPE,
        _ONE_PER_AXIS,
        _holding(lambda s: range(len(s))[::-1]),
        _holding(lambda s: [0]),
        _holding(lambda s: s[-1:]),
        _holding(lambda s: [1] * 2 * len(s)),
    )

    def relations(
        self, port: Port, slot: Slot, probe: Dims, *, is_lead: bool
    ) -> Sequence[Relation | None]:
        if port.kind == "virtual" or (port.kind == "optional" and not self.optionals):
            return (None,)
        if is_lead:
            return (SAME, _ONE_ELEMENT)
        if port.scalar:
            return (_ONE_ELEMENT,)
        relations: Sequence[Relation | None] = self._SHAPES
        if slot.dtype.is_integer and slot.dtype.bits >= 32:
            if self.is_read(port):
                relations = (*self._VALUES, *self._SHAPES)
            else:
                relations = (SAME, *self._INDICES, *self._SHAPES[1:], *self._VALUES)
        return (*relations[:6], None, *relations[6:]) if port.kind == "optional" else relations

    def attr_values(self, attr: Attr, signature: Signature) -> Sequence[AttrValue]:
        if attr.type == "int" and attr.name in COUNT_ATTRS and not attr.choices:
            return (LIST_LENGTH, *_CASE_ATTRS["int"], *filter(None, [attr.default]))
        if not attr.required:
            return ()
        return attr.choices or _CASE_ATTRS[attr.type]

    def combinations(self, options: Sequence[Sequence[Any]]) -> Iterator[tuple[Any, ...]]:
        """The cross product, ordered by the sum of the choices' positions in their lists."""

        def with_total(start: int, total: int) -> Iterator[tuple[Any, ...]]:
            if start == len(options):
                yield ()
                return
            room = sum(len(choices) - 1 for choices in options[start + 1 :])
            for index in range(max(0, total - room), min(total + 1, len(options[start]))):
                for rest in with_total(start + 1, total - index):
                    yield options[start][index], *rest

        for total in range(sum(len(choices) - 1 for choices in options) + 1):
            yield from with_total(0, total)

    def with_mended(self, plain: Iterator[Recipe]) -> Iterator[Recipe]:
        """Early, and before any recipe that leaves out more inputs than the first."""
        first = next(plain)
        yield first
        waiting = []
        for recipe in itertools.islice(plain, _TRIES_BEFORE_MENDING):
            if recipe.relations.count(None) > first.relations.count(None):
                waiting.append(recipe)
                break
            yield recipe
        yield from (replace(first, is_mended=True), *waiting)
        yield from plain


@dataclass(frozen=True)
class _ExampleSearch(Search):
    """For generated files. A change of order here changes the files in users' projects."""

    read: Collection[str]

    # The first is unaligned.
    probes = ((33, 130), (64, 64), (2, 16, 16, 16), (8,) * 5, (1,), (2, 33, 130))
    tries = 400
    _VALUES = (
        _holding(lambda s: [1]),
        _ZERO_PER_AXIS,
        _THE_SHAPE,
        _ONE_PER_AXIS,
        _holding(lambda s: [1, 0]),
        _holding(lambda s: [1, -1]),
    )

    def is_read(self, port: Port) -> bool:
        return port.name in self.read

    def relations(
        self, port: Port, slot: Slot, probe: Dims, *, is_lead: bool
    ) -> Sequence[Relation | None]:
        if self.is_read(port):
            return self._VALUES
        if is_lead:
            return (SAME,)
        distinct = {it(probe).shape: it for it in (_LAST_AXIS, _ONE_ELEMENT, _PER_CHANNEL)}
        given = (SAME, *distinct.values())
        return (*given, None) if port.kind == "optional" else given

    def attr_values(self, attr: Attr, signature: Signature) -> Sequence[AttrValue]:
        if attr.default is not None:
            return (attr.default,)
        first_dtype = signature[0].dtype if signature else 0
        return attr.choices[:1] or _EXAMPLE_ATTRS.get(attr.type) or (first_dtype,)


_WINDOWS = ((1,) * 4, (0,) * 4, (1,) * 5, (0,) * 6)  # strides and pads, in 2-D and 3-D
_EXAMPLE_ATTRS: dict[str, tuple[Any, ...]] = {
    "bool": (False,),
    "int": (1, 0, 2),
    "float": (0.5,),
    "str": ("",),
    "list_bool": ((False,),),
    "list_int": ((1,), (1, 0), (1, 1), *_WINDOWS),
    "list_float": ((0.5,),),
    "list_list_int": (((1, 1), (1, 1)),),
}
_CASE_ATTRS = _EXAMPLE_ATTRS | {
    "bool": (False, True),
    "int": (1, 0, -1, 2),
    "float": (1.5, 1.0, 0.5, 0.0),
    "dtype": ("float32",),
    "list_int": ((-1,), (0,), *_WINDOWS, (1, 1), (1, 0), ()),
    "list_float": ((1.5,), ()),
    "list_list_int": (*_EXAMPLE_ATTRS["list_list_int"], ()),
}


class Sample(NamedTuple):
    """One small call, described by its shapes."""

    chip: ChipConfig
    signature: Signature
    attrs: Mapping[str, AttrValue]
    values: Mapping[str, Dims]  # of the inputs that the host reads
    shapes: tuple[Any, ...]  # for each port: Dims, a list of them, or None if it is absent
    is_checked: bool = True  # False if no guess was accepted, or there is no compute: to ask
    recipe: Recipe | None = None


def samples(op: Operator, values_read: Iterable[str]) -> list[Sample]:
    """One call for each distinct signature that has a meaning and no blocked format.

    `values_read` names inputs whose values the host needs although they lack `value_depend`.
    """
    chips = {signature: chip for chip in op.chips for signature in chip.signatures}
    unblocked = [
        (chip, signature)
        for signature, chip in chips.items()
        if all(slot.format in UNBLOCKED for slot in signature)
    ]
    declared = {port.name for chip in op.chips for port in chip.inputs if port.value_depend}
    search = _ExampleSearch(declared.union(values_read))
    found: list[Sample] = []
    for index, (chip, signature) in enumerate(unblocked if op.compute else ()):
        if found and found[-1].chip.inputs == chip.inputs:
            sample = _adapted(op, found[-1], chip, signature, search)
        else:
            tried = (_completed(op, it) for it in _guesses(op, chip, signature, search))
            sample = next(filter(None, tried), None)
            if sample is None and index >= 2:
                break  # a full search is slow, and signatures are mostly alike
        if sample:
            found.append(sample)
    return found or [_unchecked(next(_guesses(op, *it, search))) for it in unblocked]


def _guesses(
    op: Operator, chip: ChipConfig, signature: Signature, search: Search
) -> Iterator[Sample]:
    return (_sample(op, chip, signature, it) for it in recipes(op, chip, signature, search))


def _sample(op: Operator, chip: ChipConfig, signature: Signature, recipe: Recipe) -> Sample:
    inputs, attrs = recipe.call(op, chip, signature, recipe.probe)
    values, shapes = {}, []
    for port, guess in zip(chip.inputs, inputs, strict=True):
        shapes.append(_for_port(port, guess.shape if guess else None))
        if guess and guess.values is not None:
            values[port.name] = guess.values
    in_order = {attr.name: attrs[attr.name] for attr in op.attrs}
    return Sample(chip, signature, in_order, values, tuple(shapes), recipe=recipe)


def _adapted(
    op: Operator, other: Sample, chip: ChipConfig, signature: Signature, search: Search
) -> Sample | None:
    """Another signature's sample, with the attributes that select this one."""
    selecting = [attr for attr in op.attrs if attr.of or attr.format_of]
    fallbacks = {attr.name: search.attr_values(attr, signature)[0] for attr in selecting}
    attrs = {**other.attrs, **fallbacks, **signature_attrs(op, chip, signature)}
    sample = other._replace(chip=chip, signature=signature, attrs=attrs)
    may_refuse = op.require or (op.compute and "unsupported" in op.compute.text)
    if other.recipe and other.recipe.is_mended:
        sample = _sample(op, chip, signature, other.recipe)
    return _completed(op, sample) if may_refuse else sample


def _unchecked(guess: Sample) -> Sample:
    outputs = (_for_port(port, _ExampleSearch.probes[0]) for port in guess.chip.outputs)
    return guess._replace(shapes=(*guess.shapes, *outputs), is_checked=False)


def _completed(op: Operator, sample: Sample) -> Sample | None:
    """The sample with its outputs' shapes, if the operator accepts it and no output is empty."""
    chip = sample.chip
    shapes = sample.shapes[: len(chip.inputs)]
    present = [shape is not None for shape in shapes]
    call = (sample.signature, present, sample.attrs, shapes, sample.values)
    with suppress(Error):
        program = specialise(op, chip.inputs, chip.outputs, *call)
        outputs = [
            [member.shape for member in node] if isinstance(node, tuple) else node and node.shape
            for node in program.outputs
        ]
        tensors = [shape for it in outputs for shape in (it if isinstance(it, list) else [it])]
        given = [shape for shape in tensors if shape is not None]
        if given and all(size > 0 for shape in given for size in shape):
            return sample._replace(shapes=(*shapes, *outputs))
    return None


def _for_port(port: Port, shape: Dims | None) -> Any:
    if port.scalar and shape is not None:
        return ()
    return [shape] * LIST_LENGTH if port.kind == "dynamic" else shape
