"""One graph for a row, whichever of its optional inputs are given.

A precompiled kernel serves calls with and without them, so presence is a condition of the call.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from opsmith.codegen.kernel.errors import Unlowerable
from opsmith.codegen.target import symbolic_program
from opsmith.registry.common.errors import InputError, UnsupportedError
from opsmith.registry.common.limits import OPTIONAL_INPUTS
from opsmith.registry.compute import DependsOnCall, Node, Program, Value, is_tensor
from opsmith.registry.compute.builder import Builder
from opsmith.registry.compute.ir import Requirement, nodes_in, walk
from opsmith.registry.compute.table import PRIMITIVES
from opsmith.registry.model.definition import Signature
from opsmith.registry.operator import Operator


def signature_program(op: Operator, signature: Signature) -> Program:
    """The program of a row, in which a `present(name)` node stands for an optional input."""
    assert op.compute is not None
    optional = [p.name for p in op.inputs if p.kind == "optional" and p.name in op.compute.text]
    if len(optional) > OPTIONAL_INPUTS:
        raise Unlowerable(f"its compute: reads more than {OPTIONAL_INPUTS} optional inputs")
    required = " ".join(snippet.text for snippet in op.require)
    checked = [p.name for p in op.inputs if p.kind == "optional" and p.name in required]
    optional = list(dict.fromkeys(optional + checked))[:OPTIONAL_INPUTS]
    program = _Merger(op, signature, Builder({}, strict=False)).program(optional, ())
    if program.unsupported:
        raise Unlowerable(f"its compute: is unsupported there ({program.unsupported})")
    return program


@dataclass(frozen=True, slots=True)
class _Merger:
    op: Operator
    signature: Signature
    builder: Builder
    merged: dict[tuple[Node, Node, Node], Node] = field(default_factory=dict)
    own: dict[Node, Node] = field(default_factory=dict)  # this builder's copy of each node
    sources: dict[Node, frozenset[Node]] = field(default_factory=dict)

    def program(self, undecided: Sequence[str], absent: tuple[str, ...]) -> Program:
        if not undecided:
            return self._adopted(self._specialised(absent))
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

    def _specialised(self, absent: tuple[str, ...]) -> Program:
        op = self.op
        try:
            return symbolic_program(op, op.inputs, op.outputs, self.signature, absent)
        except DependsOnCall as error:
            raise Unlowerable(str(error)) from None
        except (InputError, UnsupportedError) as error:
            return Program(unsupported=str(error))

    def _adopted(self, program: Program) -> Program:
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
