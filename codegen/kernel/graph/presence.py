"""One graph for a row, whichever of its optional inputs are given.

A precompiled kernel serves calls with and without them, so presence is a condition of the call.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, product
from typing import NamedTuple

from opsmith.codegen.kernel.errors import Unlowerable
from opsmith.codegen.kernel.graph.guarded import is_guarded
from opsmith.codegen.target import symbolic_program
from opsmith.registry.common.errors import Error, InputError, UnsupportedError
from opsmith.registry.common.limits import OPTIONAL_INPUTS
from opsmith.registry.compute import DependsOnCall, Node, Program, Value, is_tensor
from opsmith.registry.compute.builder import Builder
from opsmith.registry.compute.ir import Requirement, nodes_in, walk
from opsmith.registry.compute.specialise import specialise
from opsmith.registry.compute.table import PRIMITIVES
from opsmith.registry.model.definition import Signature
from opsmith.registry.operator import Operator


class RowProgram(NamedTuple):
    program: Program  # in which a `present(name)` node stands for an optional input
    facts: tuple[Value, ...]  # conditions that hold whenever the inputs that they read are given


def signature_program(op: Operator, signature: Signature) -> RowProgram:
    """Presence is a condition like any other, if the formulas test it before each use.

    Otherwise, as when an absent bias is passed on as None, each kind of call has its own program.
    """
    assert op.compute is not None
    optional = [p.name for p in op.inputs if p.kind == "optional" and p.name in op.compute.text]
    if len(optional) > OPTIONAL_INPUTS:
        raise Unlowerable(f"its compute: reads more than {OPTIONAL_INPUTS} optional inputs")
    required = " ".join(snippet.text for snippet in op.require)
    checked = [p.name for p in op.inputs if p.kind == "optional" and p.name in required]
    optional = list(dict.fromkeys(optional + checked))[:OPTIONAL_INPUTS]
    calls = (tuple(compress(optional, it)) for it in product((False, True), repeat=len(optional)))
    programs = {absent: _specialised(op, signature, absent) for absent in calls}
    whole = _with_open_presence(op, signature, optional) if optional else programs[()]
    facts = tuple(condition for _, condition in whole.requirements)
    supported = [absent for absent, it in programs.items() if not it.unsupported]
    is_whole = not whole.unsupported and is_guarded(whole, supported)
    if is_whole:
        programs = {
            absent: Program(requirements=it.requirements, unsupported=it.unsupported)
            for absent, it in programs.items()
        }
    merger = _Merger(programs, Builder({}, strict=False))
    program = merger.program(optional, ())
    if program.unsupported:
        raise Unlowerable(f"its compute: is unsupported there ({program.unsupported})")
    if is_whole:
        program = replace(merger.adopted(whole), requirements=program.requirements)
    return RowProgram(program, facts)


def _specialised(op: Operator, signature: Signature, absent: tuple[str, ...]) -> Program:
    try:
        return symbolic_program(op, op.inputs, op.outputs, signature, absent)
    except DependsOnCall as error:
        raise Unlowerable(str(error)) from None
    except (InputError, UnsupportedError) as error:
        return Program(unsupported=str(error))


def _with_open_presence(op: Operator, signature: Signature, optional: Sequence[str]) -> Program:
    present = [True] * len(op.inputs)
    try:
        return specialise(op, op.inputs, op.outputs, signature, present, undecided=optional)
    except (Error, DependsOnCall) as error:
        return Program(unsupported=str(error))


@dataclass(frozen=True, slots=True)
class _Merger:
    programs: Mapping[tuple[str, ...], Program]  # by the inputs that are absent
    builder: Builder
    merged: dict[tuple[Node, Node, Node], Node] = field(default_factory=dict)
    own: dict[Node, Node] = field(default_factory=dict)  # this builder's copy of each node
    sources: dict[Node, frozenset[Node]] = field(default_factory=dict)

    def program(self, undecided: Sequence[str], absent: tuple[str, ...]) -> Program:
        if not undecided:
            return self.adopted(self.programs[absent])
        name, *rest = undecided
        test = self.builder.node("present", (name,), "bool")
        given = self.program(rest, absent)
        missing = self.program(rest, (*absent, name))
        if missing.unsupported:
            demand = Requirement(missing.unsupported, test)
            return replace(given, requirements=(demand, *given.requirements))
        if given.unsupported:
            demand = Requirement(given.unsupported, self.builder.apply("logical_not", test))
            return replace(missing, requirements=(demand, *missing.requirements))
        pairs = zip(given.outputs, missing.outputs, strict=True)
        outputs = tuple(self._either(test, *pair) for pair in pairs)
        names = {**missing.names, **given.names}
        for (_, side, other), node in self.merged.items():
            if side in names and names[side] == names.get(other):
                names[node] = names.pop(side)
                del names[other]
        places = {**missing.places, **given.places}
        places |= {
            node: places[side] for (_, side, _), node in self.merged.items() if side in places
        }
        requirements = self._requirements(test, given, missing)
        return Program(walk(outputs), outputs, names, requirements, places=places)

    def adopted(self, program: Program) -> Program:
        """The program with this builder's nodes, so that equal expressions are one object."""
        own = self.own

        def adopt(value: Value) -> Value:
            if isinstance(value, tuple):
                members = map(adopt, value)
                return tuple(members) if type(value) is tuple else type(value)(*members)
            return own[value] if isinstance(value, Node) else value

        for it in walk((program.outputs, program.requirements)):
            if it not in own:
                more = {"shape": it.shape, "is_list": it.is_list}
                own[it] = self.builder.node(it.op, adopt(it.args), it.type, **more)
        return replace(
            program,
            nodes=adopt(program.nodes),
            outputs=adopt(program.outputs),
            names={own[node]: name for node, name in program.names.items() if node in own},
            requirements=adopt(program.requirements),
            places={own[node]: place for node, place in program.places.items() if node in own},
        )

    def _requirements(self, test: Node, *sides: Program) -> tuple[Requirement, ...]:
        given, missing = (dict(side.requirements) for side in sides)
        return tuple(
            Requirement(t, self.builder.choose(test, given.get(t, True), missing.get(t, True)))
            for t in given | missing
        )

    def _either(self, test: Node, a: Value, b: Value) -> Value:
        """`a if test else b`, with what the two sides share left outside the choice."""
        if a is b:
            return a
        if not (is_tensor(a) and is_tensor(b)):
            raise Unlowerable("an output is assigned only when an optional input is given")
        if (test, a, b) not in self.merged:
            if _differ_in_operands_only(a, b) and b not in self._read(a) and a not in self._read(b):
                pairs = zip(a.args, b.args, strict=True)
                args = [self._either(test, p, q) if is_tensor(p) else p for p, q in pairs]
                node = self.builder.node(a.op, args, a.type, is_list=a.is_list)
            else:
                node = self.builder.choose(test, a, b)
            self.merged[test, a, b] = node
        return self.merged[test, a, b]

    def _read(self, tensor: Node) -> frozenset[Node]:
        """The tensors that one is computed from."""
        pending = [tensor]
        while tensor not in self.sources:
            operands = [it for it in nodes_in(pending[-1].args) if is_tensor(it)]
            if fresh := [it for it in operands if it not in self.sources]:
                pending += fresh
            else:
                earlier = (self.sources[it] for it in operands)
                self.sources[pending.pop()] = frozenset(operands).union(*earlier)
        return self.sources[tensor]


def _differ_in_operands_only(a: Node, b: Node) -> bool:
    if a.op != b.op or not (a.op == "choose" or a.op in PRIMITIVES):
        return False
    return all(
        p is q or (is_tensor(q) and p.type is q.type if is_tensor(p) else p == q)
        for p, q in zip(a.args, b.args, strict=True)
    ) and "unsupported" not in (it.op for it in (*a.args, *b.args) if isinstance(it, Node))
