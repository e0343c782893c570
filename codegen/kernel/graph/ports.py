"""Where a row's program meets its ports: the loads of inputs, and what each output gets."""

from opsmith.codegen.cpp.expressions import HostExpr, HostOp
from opsmith.codegen.host.shapes.plain import INT
from opsmith.codegen.kernel.errors import Unlowerable
from opsmith.codegen.kernel.graph import formats
from opsmith.codegen.kernel.graph.ir import Delivery, Graph, Size
from opsmith.codegen.kernel.graph.placing import Shaped, view_of
from opsmith.codegen.target import Parameter
from opsmith.registry.compute import PRIMITIVES, Node, Program, Value, is_tensor, walk
from opsmith.registry.datatypes.formats import ND, UNBLOCKED, parse_format
from opsmith.registry.datatypes.layout_shapes import BLOCKINGS
from opsmith.registry.model.definition import Signature


class Ports:
    def __init__(self, graph: Graph, program: Program, signature: Signature) -> None:
        self._graph, self._host = graph, graph.host
        target = graph.host.target
        self.slots = dict(zip(target.parameters, signature, strict=True))
        self._inputs = {it.port.name: it for it in target.inputs}
        tensors = [node for node in walk(program.outputs) if is_tensor(node)]
        read = [self._inputs[node.args[0]] for node in tensors if node.op == "input"]
        used = [*read, *target.outputs]
        layouts = {self.slots[it].format for it in used}
        # An elementwise formula works on tensors as they are stored, if they are stored alike.
        self.keeps_layout = all(map(_is_pointwise, tensors)) and (
            layouts <= UNBLOCKED or len(layouts) == 1
        )
        self.compared = used if self.keeps_layout and not layouts <= UNBLOCKED else []

    def input(self, name: str) -> Node:
        graph, host, parameter = self._graph, self._host, self._inputs[name]
        slot, shape = self.slots[parameter], host.input_shape(name)
        stored = host.call("StoredDims", host.ask(parameter, "Shape"))
        if slot.format in UNBLOCKED or self.keeps_layout:
            shape = stored if self.compared else shape
            view = self._whole(parameter, shape)
        else:
            view = formats.unblocked(graph, self._whole(parameter, stored), parameter, slot.format)
        return graph.load(view, shape, slot.dtype)

    def member(self, name: str, position: HostExpr) -> Node:
        graph, host, parameter = self._graph, self._host, self._inputs[name]
        slot, shapes = self.slots[parameter], host.input_shape(name)
        if slot.format not in UNBLOCKED:
            raise Unlowerable(f"the list {name} is in a blocked format")
        shape = host.call("At", shapes, position)
        if position.op is not HostOp.MEMBER:
            position = host.call("Axis", position, host.call("Count", shapes, type=INT), type=INT)
        view = graph.call("Member", slot.dtype, self._whole(parameter, shape), position)
        load = graph.load(view, shape, slot.dtype)
        graph.names.setdefault(load, name)
        return load

    def delivery(self, output: Parameter, shaped: Shaped, member: HostExpr | None) -> Delivery:
        graph, host, format = self._graph, self._host, self.slots[output].format
        if format not in UNBLOCKED and not self.keeps_layout:
            if member is not None:
                raise Unlowerable(f"the list {output.port.name} is in a blocked format")
            axes = host.axis_names(output, ND)
            view = formats.laid_out(graph, view_of(graph, shaped), shaped.shape, axes, format)
            return Delivery(output, view, host.call("StoredDims", host.ask(output, "Shape")))
        value = shaped.value
        view = graph.stored(value)
        if output.port.name in self._inputs and not _is_computed(view):
            view = graph.node("stored", value.dtype, value)  # before any input is overwritten
        return Delivery(output, view, graph.shape(value), member)

    def reformatted(self, output: Parameter, source: Node, format: Value, named: Value) -> Node:
        """The view for `to_format(source, format, named)`."""
        graph, parameter = self._graph, self._inputs[source.args[0]]
        own = self.slots[parameter].format
        target = parse_format(format) if isinstance(format, str) else self.slots[output].format
        if own in BLOCKINGS:
            named = ND if BLOCKINGS[own].is_matrix else BLOCKINGS[own].plain
        axes = self._host.axis_names(parameter, named if own == ND or own in BLOCKINGS else own)
        load = self.input(parameter.port.name)
        return formats.laid_out(graph, load.args[0], graph.shape(load), axes, target)

    def _whole(self, parameter: Parameter, shape: HostExpr) -> Node:
        dtype, place = self.slots[parameter].dtype, parameter.index
        bits = Size(f"{parameter.name}Bits", dtype.bits)
        return self._graph.call("Input", dtype, place, shape, bits)


def _is_computed(view: Node) -> bool:
    """Whether stages make all that a view shows."""
    if view.op == "call" and view.args[0] == "Joined":
        return view.args[2].op == "views" and all(map(_is_computed, view.args[2].args))
    return view.op == "stored"


def _is_pointwise(node: Node) -> bool:
    is_special = node.op in ("input", "scalar", "choose", "unsupported")
    return is_special or (node.op in PRIMITIVES and PRIMITIVES[node.op].elementwise)
